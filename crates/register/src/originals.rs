//! Gives out a record's texts, files and pages. An account that is limited to some units gets only the declarant's own
//! share of a file that holds other people's too.

use std::sync::Arc;

use crate::db::{Db, Register, sql};
use crate::engine::{Engine, Original, blocking};
use crate::fault::{Cause, Fault, Result};
use crate::record::document::{Document, Relation, is_within};
use crate::record::loaded::Loaded;
use crate::text::Text;
use crate::text::share::Share;

/// The parts of a file that other records than this one are read from.
async fn others_parts(db: &mut Db, record: i64, file: &str) -> Result<Vec<Option<String>>> {
    sql!("SELECT DISTINCT part FROM sources WHERE file = ? AND record <> ? AND role = 'main'", file, record)
        .column(db)
        .await
}

impl Register {
    async fn document(&self, id: i64, position: usize) -> Result<(Loaded, Document)> {
        let record = Loaded::one(&mut *self.read().await?, id).await?;
        let document = record.document(position)?.clone();
        Ok((record, document))
    }

    /// All that this account may see of a document's text, unless that is the whole.
    pub(crate) async fn share(
        &self,
        record: &Loaded,
        document: &Document,
        text: &Text,
    ) -> Result<Option<Share>> {
        if !self.is_limited() || !text.excerpts.is_empty() {
            return Ok(None);
        }
        let same = "kind = 'declaration' AND r.id IN (SELECT record FROM sources WHERE file = ? AND COALESCE(part, '') = ? AND role = 'main')";
        let same = sql!(same, &document.file, document.part.as_deref().unwrap_or(""));
        let all = Loaded::all(&mut *self.whole().read().await?, same).await?;
        if document.role != Relation::Main || all.iter().all(|it| it.entry.id == record.entry.id) {
            return Ok(None);
        }
        let shares = text.shares(&all.iter().filter_map(|it| it.read.declaration()).collect::<Vec<_>>());
        Ok(Some(
            all.iter()
                .zip(shares)
                .find(|it| it.0.entry.id == record.entry.id)
                .map(|it| it.1)
                .unwrap_or_default(),
        ))
    }

    /// The text of one of a record's documents.
    pub async fn text(&self, id: i64, position: usize) -> Result<Text> {
        let (record, document) = self.document(id, position).await?;
        let text = record.text(&mut *self.read().await?, position).await?;
        Ok(match self.share(&record, &document, &text).await? {
            Some(share) => text.blanked(|at| !share.has(at)),
            None => text,
        })
    }

    /// The whole file that one of a record's documents is, or is part of. It may hold other people's too.
    pub async fn original(&self, id: i64, position: usize) -> Result<Original> {
        self.document(id, position).await?.1.original(&mut *self.read().await?).await
    }

    /// The name and content of a document's file. Of a ZIP file it is only the member.
    pub async fn download(&self, id: i64, position: usize) -> Result<(String, Vec<u8>)> {
        let (_, document) = self.document(id, position).await?;
        let mut others = others_parts(&mut *self.whole().read().await?, id, &document.file).await?;
        let Original { name, part, bytes, .. } = document.original(&mut *self.read().await?).await?;
        let (mut name, bytes, member) = blocking(move || {
            let members = if part.is_some() && bytes.starts_with(b"PK") {
                affiant_document::members(&bytes)
            } else {
                Vec::new()
            };
            match members.into_iter().find(|it| is_within(part.as_deref(), Some(&it.0))) {
                Some((member, bytes)) => (member.clone(), bytes, Some(member)),
                None => (name, bytes, None),
            }
        })
        .await?;
        others.retain(|it| is_within(it.as_deref(), member.as_deref()));
        // A row that came before in another file has no source in this one.
        let has_repeats = self.is_limited()
            && member.is_none()
            && sql!("SELECT COUNT(*) FROM repeats WHERE file = ?", &document.file)
                .number(&mut *self.whole().read().await?)
                .await?
                > 0;
        if self.is_limited()
            && (has_repeats
                || !others.is_empty()
                || !self.text(id, position).await.map_or(true, |it| it.excerpts.is_empty()))
        {
            let text = self.text(id, position).await?.text;
            return Ok((format!("{name}.txt"), text.trim().into()));
        }
        let ending = match &bytes[..] {
            [b'%', b'P', b'D', b'F', ..] => ".pdf",
            [b'P', b'K', ..] => ".xlsx",
            _ if name.to_lowercase().ends_with(".csv") => "",
            _ => ".txt",
        };
        if document.cut && !name.to_lowercase().ends_with(ending) {
            name += ending;
        }
        Ok((name, bytes))
    }

    /// A page of a document as a PNG file.
    pub async fn page(
        &self,
        engine: &Arc<dyn Engine>,
        id: i64,
        position: usize,
        page: u32,
        width: u32,
    ) -> Result<Vec<u8>> {
        let (record, document) = self.document(id, position).await?;
        if self.is_limited() {
            let text = record.text(&mut *self.read().await?, position).await;
            let is_open = match &text {
                Ok(text) => self.share(&record, &document, text).await?.is_none_or(|own| {
                    text.pages_with(|at| own.has(at)).contains(&page)
                        && !text.pages_with(|at| !own.has(at)).contains(&page)
                }),
                Err(fault) if fault.cause == Cause::NotFound => true,
                Err(fault) => return Err(fault.clone()),
            };
            if !is_open {
                return Err(Fault::absent("such page in this person's return"));
            }
        }
        let (file, engine) = (document.original(&mut *self.read().await?).await?, engine.clone());
        Ok(blocking(move || engine.draw(&file, page, width)).await??)
    }
}
