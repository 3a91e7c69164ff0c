//! Takes deleted records' parts out of a file that other records need, and moves those records to what is left.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use affiant_declarations::DeclarationData;

use super::rewrite::{Parts, Plan};
use super::traces::Subject;
use crate::db::{Db, sql};
use crate::digest::sha256;
use crate::engine::{Engine, Original, blocking};
use crate::fault::{Cause, Result};
use crate::files;
use crate::record::document::{Document, Relation};
use crate::record::loaded::Loaded;
use crate::text::Text;
use crate::text::excerpt::{is_bundled, is_row};
use crate::text::share::Share;

/// What deleted records had of one file.
pub(super) struct Cut {
    pub(super) file: String,
    /// Whether the file is one return with what came with it, and no bundle.
    pub(super) is_one_persons: bool,
    parts: Parts,
    records: Vec<Theirs>,
}

struct Theirs {
    subject: Subject,
    read: Option<DeclarationData>,
    part: Option<String>,
    /// Their lines, if they are of a sheet.
    rows: Option<Vec<Vec<String>>>,
}

async fn text_of(db: &mut Db, record: &Loaded, position: usize) -> Result<Option<Text>> {
    match record.text(db, position).await {
        Err(fault) if fault.cause == Cause::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// A declarant's own lines, if they are of a sheet. They are the last of their text, one to an excerpt.
async fn own_rows(db: &mut Db, record: &Loaded) -> Result<Option<Vec<Vec<String>>>> {
    if !is_row(record.read.part()) {
        return Ok(None);
    }
    let text = text_of(db, record, 0).await?.unwrap_or_default();
    let mut rows = text.rows();
    Ok(Some(rows.split_off(rows.len().saturating_sub(text.excerpts.len().saturating_sub(1)))))
}

/// The document that a declaration's part is in, which leaves out a last step such as `row 4`.
fn document_part(part: &str) -> Option<String> {
    let outer = part.rsplit_once(" > ").map(|it| it.0);
    let is_inner = part.is_empty() || is_row(Some(part)) || is_bundled(Some(part));
    if is_inner { outer } else { Some(part) }.map(str::to_owned)
}

impl Cut {
    /// The files of some records, and the other files that the same returns came in.
    pub(super) async fn all(db: &mut Db, gone: &[Loaded]) -> Result<Vec<Self>> {
        let mut all: BTreeMap<String, Self> = BTreeMap::new();
        for record in gone {
            let repeats: Vec<(String, String)> =
                sql!("SELECT file, part FROM repeats WHERE record = ?", record.entry.id).all(db).await?;
            let (rows, read) = (own_rows(db, record).await?, record.read.declaration());
            let is_alone = record.read.part() == record.documents[0].part.as_deref();
            let own = record
                .documents
                .iter()
                .enumerate()
                .map(|(at, it)| (it.file.clone(), it.part.clone(), at == 0));
            for (file, part, is_read) in
                own.chain(repeats.into_iter().map(|(file, part)| (file, document_part(&part), true)))
            {
                let new = || Self {
                    file: file.clone(),
                    is_one_persons: false,
                    parts: Parts::new(),
                    records: Vec::new(),
                };
                let cut = all.entry(file.clone()).or_insert_with(new);
                cut.is_one_persons |= read.is_some()
                    && is_alone
                    && part.as_deref().is_none_or(|it| it == affiant_document::MESSAGE);
                cut.parts.insert(part.clone());
                let (read, rows) =
                    (read.filter(|_| is_read && !is_row(record.read.part())).cloned(), rows.clone());
                cut.records.push(Theirs { subject: Subject::of([record]), read, part, rows });
            }
        }
        Ok(all.into_values().collect())
    }

    fn names(&self, text: &str) -> bool {
        self.records.iter().any(|it| it.subject.is_named_in(text))
    }

    /// What must go from a text that deleted declarants share with others: their shares, and other lines that name them.
    fn out_of(&self, text: &Text, part: &Option<String>, staying: &[&DeclarationData]) -> Share {
        let gone: Vec<&DeclarationData> =
            self.records.iter().filter(|it| it.part == *part).filter_map(|it| it.read.as_ref()).collect();
        let mut shares = text.shares(&[&gone[..], staying].concat());
        let kept = shares.split_off(gone.len());
        let stray = text
            .line_stretches()
            .filter(|(line, words)| !kept.iter().any(|it| it.has(line.start)) && self.names(words));
        Share(shares.into_iter().flat_map(|it| it.0).chain(stray.map(|it| it.0)).collect())
    }

    /// Leaves in `users` only the documents that stay, and says what the file is to lose.
    async fn plan(&self, db: &mut Db, users: &mut [Loaded]) -> Result<Plan> {
        let subjects = self.records.iter().map(|it| it.subject.clone()).collect();
        let mut plan = Plan { gone: self.parts.clone(), subjects, ..Plan::default() };
        plan.their_rows.extend(self.records.iter().flat_map(|it| it.rows.clone()).flatten());
        for record in users.iter_mut() {
            for at in (0..record.documents.len()).rev() {
                let it = &record.documents[at];
                let is_theirs = it.file == self.file
                    && it.role == Relation::Attachment
                    && self.parts.contains(&it.part)
                    && (!it.came_with(&record.documents[0])
                        || text_of(db, record, at).await?.is_some_and(|it| self.names(&it.text)));
                if is_theirs {
                    record.documents.remove(at);
                } else if it.file == self.file
                    && (it.role != Relation::Attachment || it.came_with(&record.documents[0]))
                {
                    plan.kept.insert(it.part.clone());
                }
            }
            let number = record.read.part().and_then(|it| it.rsplit("row ").next()?.parse().ok());
            let rows = if record.documents[0].file == self.file { own_rows(db, record).await? } else { None };
            plan.kept_rows.extend(
                rows.into_iter().flatten().enumerate().map(|(at, row)| (row, number.filter(|_| at == 0))),
            );
        }
        for part in self.parts.intersection(&plan.kept.clone()) {
            let is_here = |it: &&Loaded| it.documents[0].file == self.file && it.documents[0].part == *part;
            let staying: Vec<&DeclarationData> =
                users.iter().filter(is_here).filter_map(|it| it.read.declaration()).collect();
            let here = || self.records.iter().filter(|it| it.part == *part);
            if here().any(|it| it.rows.is_some()) {
                continue;
            }
            match users.iter().find(is_here).filter(|_| here().any(|it| it.read.is_some())) {
                Some(first) => {
                    let text = text_of(db, first, 0).await?.unwrap_or_default();
                    plan.out.insert(part.clone(), (self.out_of(&text, part, &staying), text));
                }
                // It is no one's alone, as a booklet or a covering message is not.
                None => drop(plan.gone.remove(part)),
            }
        }
        Ok(plan)
    }

    /// Writes the file afresh, and gives its name unless it has nothing to lose.
    pub(super) async fn apply(
        self,
        db: &mut Db,
        engine: &Arc<dyn Engine>,
        is_trial: bool,
    ) -> Result<Option<String>> {
        let mut users =
            Loaded::all(db, sql!("r.id IN (SELECT record FROM sources WHERE file = ?)", &self.file)).await?;
        let counts: Vec<usize> = users.iter().map(|it| it.documents.len()).collect();
        let first = users.iter().flat_map(|it| &it.documents).find(|it| it.file == self.file).cloned();
        let plan = self.plan(db, &mut users).await?;
        let Some(first) = first.filter(|_| !plan.gone.is_empty()) else { return Ok(None) };
        if is_trial {
            return Ok(Some(first.name));
        }
        let original = match first.original(db).await {
            Err(fault) if fault.cause == Cause::NotFound => return Ok(None),
            original => Original { part: None, ..original? },
        };
        let engine = engine.clone();
        let (plan, rewritten) =
            blocking(move || plan.rewrite(&*engine, &original).map(|it| (plan, it))).await??;
        let (file, mut blanked) = (sha256(&rewritten.bytes), HashMap::new());
        files::keep(db, &file, rewritten.bytes.len(), &rewritten.bytes[..]).await?;
        for (part, (out, text)) in plan.out {
            blanked.insert(part, files::keep_text(db, &file, Some(&text.blanked(|at| out.has(at)))).await?);
        }
        let mut texts = HashSet::new();
        for (mut record, count) in users.into_iter().zip(counts) {
            let is_held = |it: &Document| it.file != self.file || plan.kept.contains(&it.part);
            record.documents.retain(is_held);
            for it in record.documents.iter_mut().filter(|it| it.file == self.file) {
                (it.file, it.cut) = (file.clone(), it.cut || rewritten.cut.contains(&it.part));
                it.text = blanked.get(&it.part).unwrap_or(&it.text).clone();
                texts.extend(it.text.clone());
            }
            record.move_to_files(db).await?;
            if record.documents.len() < count {
                record.save(db).await?;
            }
        }
        for some in texts.into_iter().collect::<Vec<_>>().chunks(500) {
            sql!("UPDATE texts SET file = ? WHERE id IN", &file).list(some).run(db).await?;
        }
        if file != self.file {
            sql!("DELETE FROM repeats WHERE file = ?", &file).run(db).await?;
            for table in ["repeats", "arrivals"] {
                sql!(&format!("UPDATE {table} SET file = ? WHERE file = ?"), &file, &self.file)
                    .run(db)
                    .await?;
            }
            files::delete(db, &self.file).await?;
        }
        Ok(Some(first.name))
    }
}
