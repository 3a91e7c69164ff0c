//! Writes originals, texts, records and readings.

use std::path::PathBuf;

use super::rows::{Own, Shared};
use crate::batch::Batch;
use crate::clock::now;
use crate::db::{Db, sql};
use crate::engine::{Body, Found, Part};
use crate::fault::Result;
use crate::files::keep_text;
use crate::kind::Kind;
use crate::record::document::{Document, Relation};
use crate::record::entry::{Entry, Status};
use crate::record::loaded::{Loaded, Matched};
use crate::record::reading::Reading;
use crate::record::whose;
use crate::rounds::Rounds;
use crate::text::excerpt::is_row;
use crate::words::word;

pub(super) async fn keep_replies(db: &mut Db, file: &str, replies: &[PathBuf]) -> Result<()> {
    for path in replies {
        sql!("INSERT INTO replies VALUES (?, ?) ON CONFLICT DO NOTHING", file, &*path.to_string_lossy())
            .run(db)
            .await?;
    }
    Ok(())
}

/// Stores what belongs to a part of a file, and describes it. A shared sheet's text is not stored, but handed on to be cut.
pub(super) async fn document(
    db: &mut Db,
    name: &str,
    file: &str,
    part: &mut Part,
) -> Result<(Document, Shared)> {
    keep_replies(db, file, &part.replies).await?;
    let has_rows = |it: &Found| {
        matches!(it, Found::Sheet(_))
            || matches!(it, Found::Declaration(body) if is_row(body.part().as_str()))
    };
    let shared =
        part.text.take_if(|it| it.pages.is_empty() && part.found.iter().any(has_rows)).map(Shared::of);
    let document = Document {
        name: name.to_owned(),
        part: part.name.clone(),
        file: file.to_owned(),
        text: keep_text(db, file, part.text.as_ref()).await?,
        pages: part.text.as_ref().map_or(0, |it| it.pages.len()),
        role: Relation::Main,
        identity: None,
        cut: false,
    };
    Ok((document, shared.unwrap_or_default()))
}

/// A record that is yet to be stored.
pub(super) struct Draft {
    pub(super) kind: Kind,
    pub(super) identity: String,
    pub(super) documents: Vec<Document>,
    pub(super) body: Body,
    pub(super) held: Option<String>,
    pub(super) own: Own,
}

impl Draft {
    /// Stores it, unless it is there already.
    pub(super) async fn create(self, db: &mut Db, batch: &Batch) -> Result<Entry> {
        let Self { kind, identity, mut documents, body, held, own } = self;
        own.keep(db, &mut documents[0]).await?;
        if let Some(stored) = Entry::select().join(sql!("identity = ?", &identity)).first(db).await? {
            return Ok(stored);
        }
        let entry = Entry {
            id: 0,
            kind,
            title: String::new(),
            source: String::new(),
            added_at: now(),
            person: None,
            roster_id: None,
            linked_by: None,
            period: None,
            dated: None,
            superseded_by: None,
            status: Status::Open,
            doubt: 0,
            summary: Default::default(),
        };
        let (how, matched) = (batch.how.clone(), Matched::default());
        let body = body.text().to_owned();
        let mut record = Loaded {
            entry,
            kind,
            how,
            reading: 0,
            documents,
            read: Reading::parse(kind, &body)?,
            body,
            items: Vec::new(),
            reviews: Vec::new(),
            matched,
            rounds: Rounds::stored(db).await?.into(),
            is_stale: false,
            aliases: Default::default(),
        };
        record.fold()?;
        record.derive();
        let is_known = kind == Kind::Declaration && whose::identify(db, &mut record).await?;
        let create = sql!(
            "INSERT INTO records (kind, identity, added_at, added_by, how, matched_person, matched_roster_id, matched_by, held, batch, fingerprint) \
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            word(kind),
            identity,
            &record.entry.added_at,
            &batch.by,
            serde_json::to_string(&batch.how)?,
            record.matched.person,
            &record.matched.roster_id,
            &record.matched.by.map(word),
            &held,
            &batch.name,
            &own.fingerprint,
        );
        record.entry.id = create.number(db).await?;
        record.write_reading(db).await?;
        record.derive();
        record.index(db).await?;
        if is_known {
            whose::succeed(db, &mut record).await?;
        }
        Ok(record.entry)
    }
}

impl Loaded {
    async fn write_reading(&mut self, db: &mut Db) -> Result<()> {
        let (id, reader) = (self.entry.id, concat!("affiant ", env!("CARGO_PKG_VERSION")));
        let documents = serde_json::to_string(&self.documents)?;
        let columns = "INSERT INTO readings (record, made_at, reader, documents, body) VALUES (?, ?, ?, ?, ?) RETURNING id";
        self.reading = sql!(columns, id, now(), reader, documents, &self.body).number(db).await?;
        self.write_sources(db).await
    }

    /// Makes another reading the current one. The earlier stays, with its texts.
    pub(super) async fn append_reading(
        &mut self,
        db: &mut Db,
        body: String,
        documents: Vec<Document>,
    ) -> Result<()> {
        self.read = Reading::parse(self.kind, &body)?;
        (self.body, self.documents) = (body, documents);
        sql!("DELETE FROM sources WHERE record = ?", self.entry.id).run(db).await?;
        self.write_reading(db).await?;
        self.fold()?;
        self.save(db).await
    }
}
