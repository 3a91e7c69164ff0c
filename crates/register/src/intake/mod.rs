//! Stores files with what was read from them. Each file is stored whole or not at all.

mod learn;
mod packs;
mod phrases;
pub(crate) mod recast;
pub(crate) mod reread;
pub(crate) mod rows;
mod write;

use std::collections::HashMap;

use affiant_core::{Error, ErrorCode};
use serde::Serialize;
use serde_json::json;

use self::rows::Shared;
use self::write::{Draft, document};
use crate::batch::{Arrival, Batch};
use crate::db::turns::{Turn, claim, in_turn};
use crate::db::{Db, Register, sql};
use crate::digest::sha256;
use crate::engine::{Body, Found, How, Sheet};
use crate::fault::{Cause, Fault, Result};
use crate::kind::Kind;
use crate::record::document::{Document, Relation};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::record::reading::Failure;
use crate::words::word;
use crate::{erase, files};

/// What became of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It is stored, and all of it was read.
    Added,
    /// It was there already, and nothing was added.
    Duplicate,
    /// It is stored, and some or all of it could not be read.
    Failed,
}

/// A return in a file that the register had already, from another.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub struct Duplicate {
    /// Which part of the file it is.
    pub part: Option<String>,
    /// The record that it duplicates.
    pub of: Entry,
}

/// What became of a file, or of the files of a pack.
#[derive(Debug, Clone, Serialize)]
pub struct Stored {
    /// Its name.
    pub source: String,
    /// In short.
    pub outcome: Outcome,
    /// The records that it gave or joined. A document of a pack has none until its batch is gathered.
    pub records: Vec<Entry>,
    /// Its returns that were there already, and were not added again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub duplicates: Vec<Duplicate>,
    /// What was asked for and not done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

impl Stored {
    fn new(source: &str, records: Vec<Entry>) -> Self {
        let has_failed = records.iter().any(|it| it.kind == Kind::Failure);
        Self {
            source: source.to_owned(),
            outcome: if has_failed { Outcome::Failed } else { Outcome::Added },
            records,
            duplicates: Vec::new(),
            notice: None,
        }
    }

    /// Says so if a declaration did not get the person or the period that its batch names.
    fn against(self, how: &How) -> Self {
        let given = how.roster_id();
        let notice = |it: &Entry| match () {
            () if given.is_some() && it.roster_id != given => Some(format!(
                "record {} ({}) is not linked to {}, since {}; link it if it is theirs",
                it.id,
                it.title,
                how.person.as_ref()?,
                if self.outcome == Outcome::Duplicate { "it was there already" } else { "the names differ" }
            )),
            () if how.period.is_some() && it.period != how.period => Some(format!(
                "record {0} was there already, and keeps its period; `affiant review {0} period --period` changes it",
                it.id
            )),
            () => None,
        };
        Self {
            notice: self.records.iter().filter(|it| it.kind == Kind::Declaration).find_map(notice),
            ..self
        }
    }

    /// The causes of its failures, each after its part.
    pub fn errors(&self) -> Vec<String> {
        let error = |it: &Entry| {
            let part = it.summary.part.as_ref().map_or(String::new(), |part| format!("{part}: "));
            Some(format!("{part}{}", it.summary.error.as_ref()?))
        };
        self.records.iter().filter_map(error).collect()
    }
}

/// Whether reading a file again would add nothing. A file that failed is tried again.
pub(crate) async fn is_known(db: &mut Db, batch: &Batch, name: &str, sha256: &str) -> Result<bool> {
    let uses = sql!(
        "SELECT record, kind, role, name FROM sources JOIN records ON id = record WHERE file = ?",
        sha256
    );
    let uses: Vec<(i64, String, String, String)> = uses.all(db).await?;
    Ok(match batch.target {
        Some(target) => uses.iter().any(|it| it.0 == target),
        None if uses.is_empty() => false,
        None => {
            // A file that was deleted with one of the people in it has no text, and can come back.
            let is_kept = sql!("SELECT COUNT(*) FROM texts WHERE file = ?", sha256).number(db).await? > 0;
            (is_kept || uses.iter().all(|it| it.2 == word(Relation::Attachment)))
                && uses.iter().all(|it| it.1 != word(Kind::Failure))
                && uses
                    .iter()
                    .any(|(_, _, role, known_as)| *role != word(Relation::Shared) || known_as == name)
        }
    })
}

/// The record that something found in a document gives, if it gives one by itself.
fn draft(found: &Found, mut document: Document, shared: &mut Shared, batch: &Batch) -> Result<Option<Draft>> {
    let (name, mut held, mut own) = (&document.name, None, Default::default());
    let failure = |part: &Option<String>, error: &Error| {
        Body::of(&Failure { source: name.clone(), part: part.clone(), error: error.clone() })
    };
    let (kind, body) = match found {
        Found::Declaration(body) => {
            own = shared.own(&body.declaration()?, &batch.how);
            (Kind::Declaration, body.clone())
        }
        Found::Filing(body) => (Kind::Filing, body.clone()),
        Found::Failure(part, error) => (Kind::Failure, failure(part, error)),
        Found::Attachment | Found::Sheet(_) => return Ok(None),
        Found::Piece(identity) => {
            let waiting = "this document of a pack waits for the others; add them, or add its folder again";
            let body = failure(&document.part, &Error::new(ErrorCode::IncompletePack, waiting));
            document.role = if identity.is_keyed() { Relation::Main } else { Relation::Shared };
            (document.identity, held) = (Some(identity.clone()), Some(batch.name.clone()));
            (Kind::Failure, body)
        }
    };
    // Two people can send the same empty file, and one booklet can wait in two folders.
    let told_apart = if kind == Kind::Failure { json!([body.tree(), held]) } else { body.part() };
    let identity = sha256(format!("{} {} {told_apart}", word(kind), document.file));
    Ok(Some(Draft { kind, identity, documents: vec![document], body, held, own }))
}

/// The records that a file's documents give, apart from those of packs, and its long sheets with their documents.
async fn drafts(
    db: &mut Db,
    arrival: &mut Arrival,
    batch: &Batch,
) -> Result<(Vec<Draft>, Vec<(Sheet, Document, Shared)>)> {
    let (mut drafts, mut sheets, mut attachments) = (Vec::new(), Vec::new(), Vec::new());
    for part in &mut arrival.parts {
        let (opened, mut shared) = document(db, &arrival.name, &arrival.sha256, part).await?;
        for found in &part.found {
            match found {
                Found::Attachment => {
                    attachments.push(Document { role: Relation::Attachment, ..opened.clone() })
                }
                Found::Sheet(sheet) => {
                    sheets.push((sheet.clone(), opened.clone(), std::mem::take(&mut shared)))
                }
                _ => drafts.extend(draft(found, opened.clone(), &mut shared, batch)?),
            }
        }
    }
    let declarations = drafts.iter_mut().filter(|it| it.kind == Kind::Declaration);
    for Draft { documents, .. } in declarations {
        let own: Vec<Document> =
            attachments.iter().filter(|it| it.came_with(&documents[0])).cloned().collect();
        documents.extend(own);
    }
    Ok((drafts, sheets))
}

/// The ids of what a file gave. Their entries are fetched once a long sheet has left memory.
#[derive(Default)]
struct Gave {
    records: Vec<i64>,
    duplicates: Vec<(Option<String>, i64)>,
}

impl Gave {
    /// Stores a draft, unless it is a return that came in another file. That one then gains its attachments.
    async fn take(&mut self, db: &mut Db, draft: Draft, batch: &Batch) -> Result<()> {
        claim(db, draft.own.fingerprint.as_slice()).await?;
        let same = sql!(
            "SELECT id FROM records WHERE fingerprint = ? AND identity <> ? LIMIT 1",
            &draft.own.fingerprint,
            &draft.identity
        );
        let Some(id) = same.column::<i64>(db).await?.pop() else {
            let is_held = draft.held.is_some();
            self.records.extend(Some(draft.create(db, batch).await?.id).filter(|_| !is_held));
            return Ok(());
        };
        let part = draft.body.part().as_str().map(str::to_owned);
        let repeat = "INSERT INTO repeats VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        if sql!(repeat, id, &draft.documents[0].file, part.as_deref().unwrap_or("")).run(db).await? > 0
            && draft.documents.len() > 1
        {
            let person = sql!("SELECT person FROM records WHERE id = ?", id).number(db).await?;
            claim(db, &[format!("person {person}")]).await?;
            let mut record = Loaded::one(db, id).await?;
            let (body, documents) =
                (record.body.clone(), [&record.documents, &draft.documents[1..]].concat());
            record.append_reading(db, body, documents).await?;
        }
        self.duplicates.push((part, id));
        Ok(())
    }

    async fn stored(self, db: &mut Db, source: &str) -> Result<Stored> {
        let (ids, mut entries): (Vec<i64>, _) = (
            self.records.iter().copied().chain(self.duplicates.iter().map(|it| it.1)).collect(),
            HashMap::new(),
        );
        for some in ids.chunks(500) {
            let these: Vec<Entry> =
                Entry::select().join(sql!("id IN").list(some.iter().copied())).all(db).await?;
            entries.extend(these.into_iter().map(|it| (it.id, it)));
        }
        let duplicate =
            |(part, id): (Option<String>, i64)| Some(Duplicate { part, of: entries.get(&id)?.clone() });
        let duplicates: Vec<Duplicate> = self.duplicates.into_iter().filter_map(duplicate).collect();
        let stored = Stored::new(source, self.records.iter().filter_map(|id| entries.remove(id)).collect());
        Ok(match stored.records.is_empty() && !duplicates.is_empty() {
            true => Stored {
                outcome: Outcome::Duplicate,
                records: duplicates.iter().map(|it| it.of.clone()).collect(),
                duplicates,
                ..stored
            },
            false => Stored { duplicates, ..stored },
        })
    }
}

async fn attach(db: &mut Db, mut record: Loaded, arrival: &mut Arrival) -> Result<Stored> {
    let mut documents = record.documents.clone();
    for part in &mut arrival.parts {
        let (opened, _) = document(db, &arrival.name, &arrival.sha256, part).await?;
        documents.push(Document { role: Relation::Attachment, ..opened });
    }
    let body = record.body.clone();
    record.append_reading(db, body, documents).await?;
    Ok(Stored::new(&arrival.name, vec![record.entry]))
}

/// Deletes what a file failed as before and no longer does, and leaves the file.
async fn clear_failures(db: &mut Db, arrival: &Arrival, drafts: &[Draft]) -> Result<()> {
    let earlier = "SELECT id, identity, name, role FROM sources JOIN records ON id = record WHERE file = ? AND kind = 'failure' \
        AND summary NOT LIKE '%\"code\":\"set_aside\"%'";
    let earlier: Vec<(i64, String, String, String)> = sql!(earlier, &arrival.sha256).all(db).await?;
    let is_read = drafts.iter().all(|it| it.kind != Kind::Failure || it.held.is_some());
    let is_outdated = |(_, identity, name, role): &&(i64, String, String, String)| {
        (*name == arrival.name || is_read && *role != word(Relation::Shared))
            && drafts.iter().all(|it| it.identity != *identity)
    };
    erase::delete_records(db, &earlier.iter().filter(is_outdated).map(|it| it.0).collect::<Vec<_>>()).await
}

pub(crate) async fn store(db: &mut Db, arrival: Arrival, batch: &Batch) -> Result<Stored> {
    if is_known(db, batch, &arrival.name, &arrival.sha256).await? {
        let records =
            sql!("id IN (SELECT record FROM sources WHERE file = ?) ORDER BY id LIMIT 100", &arrival.sha256);
        let records = Entry::select().join(records).all(db).await?;
        return Ok(Stored { outcome: Outcome::Duplicate, ..Stored::new(&arrival.name, records) });
    }
    if arrival.parts.is_empty() {
        return Err(Fault::new(Cause::Conflict, "a file was deleted while it was being added; add it again"));
    }
    store_new(db, arrival, batch, false).await
}

/// Stores a file that has been read. If `is_partial`, only some of its parts were, and the others' failures stand.
async fn store_new(db: &mut Db, mut arrival: Arrival, batch: &Batch, is_partial: bool) -> Result<Stored> {
    let is_new = files::keep(db, &arrival.sha256, arrival.bytes.len(), &arrival.bytes[..]).await?;
    if let Some(target) = batch.target.filter(|_| batch.how.kind == Some(Kind::Declaration)) {
        clear_failures(db, &arrival, &[]).await?;
        let record = Loaded::one(db, target).await?;
        return attach(db, record, &mut arrival).await;
    }
    let (drafts, sheets) = drafts(db, &mut arrival, batch).await?;
    if !is_new && !is_partial {
        clear_failures(db, &arrival, &drafts).await?;
    }
    let mut gave = Gave::default();
    for draft in drafts {
        gave.take(db, draft, batch).await?;
    }
    drop((arrival.parts, arrival.bytes));
    for (sheet, document, mut shared) in sheets {
        for step in sheet.steps() {
            for found in sheet.read(step).await? {
                if let Some(draft) = draft(&found, document.clone(), &mut shared, batch)? {
                    gave.take(db, draft, batch).await?;
                }
            }
        }
    }
    gave.stored(db, &arrival.name).await
}

/// Files are stored beside other writers' unless they change a stored record, or are too large to be kept for a second try.
pub(crate) fn turn_for(arrivals: &[Arrival], batch: &Batch) -> Turn {
    let is_small =
        |it: &Arrival| it.bytes.len() < 32 << 20 && it.parts.iter().all(|part| part.sheet().is_none());
    if batch.target.is_none() && arrivals.iter().all(is_small) { Turn::Beside } else { Turn::Alone }
}

/// The files, or copies of them if there may be a second try.
pub(crate) fn for_turn<T: Clone>(arrivals: &mut Vec<T>, turn: Turn) -> Vec<T> {
    if turn == Turn::Beside { arrivals.clone() } else { std::mem::take(arrivals) }
}

async fn store_all(db: &mut Db, arrivals: Vec<Arrival>, batch: &Batch) -> Result<Vec<Stored>> {
    claim(db, &arrivals.iter().map(|it| it.sha256.as_str()).collect::<Vec<_>>()).await?;
    let mut all = Vec::new();
    for arrival in arrivals {
        let (file, stored) = (arrival.sha256.clone(), store(db, arrival, batch).await?);
        if !stored.duplicates.is_empty() {
            files::drop_unused(db, &file).await?;
        }
        all.push(stored.against(&batch.how));
    }
    Ok(all)
}

impl Register {
    /// A batch. Files for a `target` are read as that record was.
    pub async fn batch(&self, name: String, by: &str, how: How, target: Option<i64>) -> Result<Batch> {
        if let Some(id) = &how.person {
            let counts = "SELECT COUNT(*), COUNT(CASE WHEN id_key = ? THEN 1 END) FROM roster";
            if let Some((1.., 0)) =
                sql!(counts, &how.roster_id()).first::<(i64, i64)>(&mut *self.read().await?).await?
            {
                return Err(Fault::invalid(format!("no one in the roster has the id {id}")));
            }
        }
        let how = match target {
            None if how.kind == Some(Kind::Failure) => {
                return Err(Fault::invalid("files are declarations, packs or filings"));
            }
            None => how,
            Some(id) => match Loaded::one(&mut *self.read().await?, id).await? {
                Loaded { kind: kind @ (Kind::Pack | Kind::Declaration), how, .. } => {
                    How { kind: Some(kind), ..how }
                }
                _ => {
                    return Err(Fault::invalid(format!(
                        "record {id} is no pack or declaration, so no file can join it"
                    )));
                }
            },
        };
        Ok(Batch { name, by: by.to_owned(), how, target })
    }

    /// Whether a file is stored already, so that it need not be read.
    pub async fn knows(&self, batch: &Batch, name: &str, sha256: &str) -> Result<bool> {
        is_known(&mut *self.read().await?, batch, name, sha256).await
    }

    /// Whether no file has been stored yet.
    pub async fn is_empty(&self) -> Result<bool> {
        Ok(sql!("SELECT id FROM records LIMIT 1").number(&mut *self.read().await?).await? == 0)
    }

    /// Stores files in one transaction. When this returns, they are on the disk.
    pub async fn store(&self, mut arrivals: Vec<Arrival>, batch: &Batch) -> Result<Vec<Stored>> {
        let turn = turn_for(&arrivals, batch);
        Ok(in_turn!(self, turn, |db, now| store_all(db, for_turn(&mut arrivals, now), batch).await))
    }
}
