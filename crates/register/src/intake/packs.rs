//! Gathers the documents that wait for their packs.

use std::collections::BTreeMap;
use std::sync::Arc;

use affiant_core::Error;
use affiant_packs::Identity;
use serde_json::json;

use super::write::{Draft, keep_replies};
use super::{Outcome, Stored};
use crate::batch::Batch;
use crate::db::{Db, Register, sql};
use crate::digest::sha256;
use crate::engine::{Body, Engine, How, PackReading, blocking};
use crate::erase;
use crate::fault::Result;
use crate::files::keep_text;
use crate::kind::Kind;
use crate::record::document::{Document, Relation};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::record::reading::Failure;

/// A document that waits, and the record that stands for it until then.
#[derive(Clone)]
struct Piece {
    record: i64,
    document: Document,
}

fn identity(document: &Document) -> Identity {
    document.identity.clone().unwrap_or_default()
}

/// The folder that a document is in, which may be one inside an archive.
fn folder(document: &Document) -> String {
    let parent = |path: &str| path.rsplit_once(['/', '\\']).map_or("", |it| it.0).to_owned();
    match document.part.as_deref().map(parent) {
        Some(inner) if inner.is_empty() => document.name.clone(),
        Some(inner) => format!("{}/{inner}", document.name),
        None => parent(&document.name),
    }
}

/// The packs among the documents of one folder. Those that name no pack go with each.
fn groups(pieces: &[Piece]) -> Vec<Vec<Piece>> {
    let identities: Vec<Identity> = pieces.iter().map(|it| identity(&it.document)).collect();
    let groups = affiant_packs::groups(&identities.iter().collect::<Vec<_>>());
    let members = |group: &Vec<usize>| {
        let own = (0..pieces.len()).filter(|at| group.contains(at) || !identities[*at].is_keyed());
        own.map(|at| pieces[at].clone()).collect()
    };
    if groups.len() < 2 { vec![pieces.to_vec()] } else { groups.iter().map(members).collect() }
}

/// The one stored pack with the same number that lacks all of these types of document.
async fn awaiting(db: &mut Db, pieces: &[Piece]) -> Result<Option<i64>> {
    let keyed: Vec<Identity> =
        pieces.iter().map(|it| identity(&it.document)).filter(Identity::is_keyed).collect();
    let same = Loaded::all(
        db,
        sql!("reference = ? AND kind = 'pack' LIMIT 2", keyed.iter().find_map(Identity::key)),
    )
    .await?;
    let is_new =
        |kind: &String| same.iter().flat_map(|it| &it.documents).all(|it| !identity(it).types.contains(kind));
    Ok((same.len() == 1 && keyed.iter().flat_map(|it| &it.types).all(is_new)).then(|| same[0].entry.id))
}

/// Stores the texts of a pack's reading, and gives its documents.
pub(super) async fn documents_of(
    db: &mut Db,
    mut documents: Vec<Document>,
    reading: &PackReading,
) -> Result<Vec<Document>> {
    for (document, (text, identity)) in documents.iter_mut().zip(&reading.documents) {
        document.text = keep_text(db, &document.file, text.as_ref()).await?;
        document.pages = text.as_ref().map_or(0, |it| it.pages.len());
        document.role = if identity.is_keyed() { Relation::Main } else { Relation::Shared };
        document.identity = Some(identity.clone());
        keep_replies(db, &document.file, &reading.replies).await?;
    }
    Ok(documents)
}

impl Register {
    pub(super) async fn read_pack(
        &self,
        engine: &Arc<dyn Engine>,
        source: &str,
        documents: &[Document],
        how: &How,
    ) -> Result<Result<PackReading, Error>> {
        let (mut db, mut files) = (self.read().await?, Vec::new());
        for document in documents {
            files.push(document.original(&mut db).await?);
        }
        drop(db);
        let (engine, source, how) = (engine.clone(), source.to_owned(), how.clone());
        blocking(move || engine.read_pack(&source, &files, &how)).await
    }

    /// Makes a pack of some documents, or adds them to one. If they are no pack, each keeps the reason.
    async fn assemble(
        &self,
        engine: &Arc<dyn Engine>,
        batch: &Batch,
        source: &str,
        pieces: &[Piece],
    ) -> Result<Stored> {
        loop {
            let mut db = self.read().await?;
            let pack = match batch.target.or(awaiting(&mut db, pieces).await?) {
                Some(id) => Some(Loaded::one(&mut db, id).await?),
                None => None,
            };
            drop(db);
            let mut documents = pack.as_ref().map_or(Vec::new(), |it| it.documents.clone());
            for Piece { document, .. } in pieces {
                if !documents.iter().any(|it| (&it.file, &it.part) == (&document.file, &document.part)) {
                    documents.push(document.clone());
                }
            }
            let (name, how) = pack.as_ref().map_or((source, &batch.how), |it| (&it.entry.source, &it.how));
            let read = self.read_pack(engine, name, &documents, how).await?;

            let mut tx = self.write().await?;
            let records = match (read, pack) {
                (Ok(reading), Some(seen)) => {
                    let mut pack = Loaded::one(&mut tx, seen.entry.id).await?;
                    // Another late file came first.
                    if pack.reading != seen.reading {
                        continue;
                    }
                    let documents = documents_of(&mut tx, documents, &reading).await?;
                    pack.append_reading(&mut tx, serde_json::to_string(&reading.pack)?, documents).await?;
                    vec![pack.entry]
                }
                (Ok(reading), None) => {
                    let documents = documents_of(&mut tx, documents, &reading).await?;
                    let mut files: Vec<_> = documents.iter().map(|it| (&it.file, &it.part)).collect();
                    files.sort();
                    let identity = sha256(format!("pack {}", json!(files)));
                    let draft = Draft {
                        kind: Kind::Pack,
                        identity,
                        documents,
                        body: Body::of(&reading.pack),
                        held: None,
                        own: Default::default(),
                    };
                    vec![draft.create(&mut tx, batch).await?]
                }
                (Err(error), _) => refuse(&mut tx, pieces, &error).await?,
            };
            let stored = Stored::new(source, records);
            if stored.outcome == Outcome::Added {
                let own = pieces.iter().filter(|it| it.document.role == Relation::Main);
                erase::delete_records(&mut tx, &own.map(|it| it.record).collect::<Vec<_>>()).await?;
            }
            tx.commit().await?;
            return Ok(stored);
        }
    }

    /// Makes packs of the documents that wait in a batch. It can be run again at any time.
    pub async fn gather(&self, engine: &Arc<dyn Engine>, batch: &Batch) -> Result<Vec<Stored>> {
        let piece =
            |it: Loaded| Some(Piece { record: it.entry.id, document: it.documents.into_iter().next()? });
        let mut db = self.read().await?;
        let held = Loaded::all(&mut db, sql!("held = ? ORDER BY source, r.id", &batch.name)).await?;
        let mut folders: BTreeMap<String, Vec<Piece>> = BTreeMap::new();
        for piece in held.into_iter().filter_map(piece) {
            let folder = if batch.target.is_some() { String::new() } else { folder(&piece.document) };
            folders.entry(folder).or_default().push(piece);
        }
        let earlier = sql!(
            "held IS NOT NULL AND held <> ? AND ? > 0 ORDER BY r.id LIMIT 1000",
            &batch.name,
            folders.len()
        );
        let mut strays: Vec<Piece> =
            Loaded::all(&mut db, earlier).await?.into_iter().filter_map(piece).collect();
        drop(db);
        let mut all = Vec::new();
        for (folder, pieces) in folders {
            let shared: Vec<&Piece> =
                pieces.iter().filter(|it| it.document.role == Relation::Shared).collect();
            // Booklets whose packs are all stored already are only the same files again.
            let mut is_placed =
                batch.target.is_none() && shared.len() == pieces.len() && self.has_packed(&shared).await?;
            let groups = match batch.target {
                _ if is_placed => Vec::new(),
                Some(_) => vec![pieces.clone()],
                None => groups(&pieces),
            };
            for mut group in groups {
                let key = group.iter().find_map(|it| identity(&it.document).key().map(str::to_owned));
                group
                    .extend(strays.extract_if(.., |it| {
                        key.is_some() && identity(&it.document).key() == key.as_deref()
                    }));
                let source = if folder.is_empty() { &group[0].document.name } else { &folder };
                let stored = self.assemble(engine, batch, source, &group).await?;
                is_placed |= stored.outcome == Outcome::Added;
                all.push(stored);
            }
            if is_placed {
                let mut tx = self.write().await?;
                erase::delete_records(&mut tx, &shared.iter().map(|it| it.record).collect::<Vec<_>>())
                    .await?;
                tx.commit().await?;
            }
        }
        Ok(all)
    }

    async fn has_packed(&self, pieces: &[&Piece]) -> Result<bool> {
        let mut db = self.read().await?;
        for piece in pieces {
            let uses =
                "SELECT COUNT(*) FROM sources JOIN records ON id = record WHERE file = ? AND kind = 'pack'";
            if sql!(uses, &piece.document.file).number(&mut db).await? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Gives each document the reason why it is in no pack. It goes on waiting.
async fn refuse(db: &mut Db, pieces: &[Piece], error: &Error) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for mut record in Loaded::all(db, sql!("r.id IN").list(pieces.iter().map(|it| it.record))).await? {
        let (source, part) = (record.read.source().to_owned(), record.read.part().map(str::to_owned));
        let body = serde_json::to_string(&Failure { source, part, error: error.clone() })?;
        let documents = record.documents.clone();
        record.append_reading(db, body, documents).await?;
        entries.push(record.entry);
    }
    Ok(entries)
}
