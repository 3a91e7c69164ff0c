//! Reads stored originals again. Reviews are kept, and those whose reading changed are reopened.

use std::collections::HashMap;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::packs::documents_of;
use super::write::document;
use super::{Outcome, store};
use crate::batch::{Arrival, Batch};
use crate::db::{Db, Register, sql};
use crate::engine::{Body, Engine, Found, How, Sheet, blocking};
use crate::fault::{Cause, Fault, Result};
use crate::item::aliases::Aliases;
use crate::kind::Kind;
use crate::record::document::Document;
use crate::record::entry::Status;
use crate::record::loaded::Loaded;
use crate::record::reading::Reading;
use crate::record::whose;
use crate::text::excerpt::is_row;

const CUT: &str = "its file was cut when another person was deleted";

/// What reading again came to.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Reread {
    /// How many records are read as before.
    pub unchanged: usize,
    /// The records that are read differently, or for the first time.
    pub changed: Vec<i64>,
    /// Those of them in which a review was reopened.
    pub reopened: Vec<i64>,
    /// The records that keep their earlier reading, each with the reason.
    #[schema(value_type = Vec<Vec<Value>>)]
    pub kept: Vec<(i64, String)>,
}

impl AddAssign for Reread {
    fn add_assign(&mut self, other: Self) {
        self.unchanged += other.unchanged;
        self.changed.extend(other.changed);
        self.reopened.extend(other.reopened);
        self.kept.extend(other.kept);
    }
}

impl Reread {
    async fn note(
        &mut self,
        db: &mut Db,
        mut record: Loaded,
        body: Value,
        documents: Vec<Document>,
        how: &How,
    ) -> Result<()> {
        sql!("UPDATE records SET how = ? WHERE id = ?", serde_json::to_string(how)?, record.entry.id)
            .run(db)
            .await?;
        let stored: Value = serde_json::from_str(&record.body)?;
        if (&body, &documents, &how.period) == (&stored, &record.documents, &record.how.period) {
            self.unchanged += 1;
            return Ok(());
        }
        record.how = how.clone();
        if record.is_stale {
            let (old, new) = (record.read.items(), Reading::parse(record.kind, &body.to_string())?.items());
            let step = Aliases::between(&old, &new, &record.items, &record.reviews);
            step.apply(&mut record.reviews);
            let all = serde_json::to_string(&std::mem::take(&mut record.aliases).then(&step))?;
            sql!("UPDATE records SET aliases = ? WHERE id = ?", all, record.entry.id).run(db).await?;
        }
        let whose = (record.name_key(), record.reference());
        record.append_reading(db, body.to_string(), documents).await?;
        if record.kind == Kind::Declaration && whose != (record.name_key(), record.reference()) {
            whose::identify_again(db, &mut record).await?;
        }
        self.changed.push(record.entry.id);
        self.reopened.extend((record.entry.status == Status::Reopened).then_some(record.entry.id));
        Ok(())
    }

    /// Gives each of a file's records the new reading of the same part.
    async fn file(&mut self, db: &mut Db, arrival: &mut Arrival, ids: &[i64], how: &How) -> Result<()> {
        let mut waiting: HashMap<Option<String>, Vec<i64>> = HashMap::new();
        let mut is_cut = false;
        for &id in ids {
            match Loaded::one(db, id).await? {
                record if record.is_typed() => self.unchanged += 1,
                record if record.documents[0].cut && !is_row(record.read.part()) => {
                    self.kept.push((id, CUT.to_owned()))
                }
                record => {
                    is_cut |= record.documents[0].cut;
                    waiting.entry(record.read.part().map(str::to_owned)).or_default().push(id);
                }
            }
        }
        let mut why = "its part of the file is no longer found".to_owned();
        for part in &mut arrival.parts {
            let is_wanted = |it: &Option<String>| {
                part.name.is_none()
                    || it.as_ref().zip(part.name.as_ref()).is_some_and(|(own, part)| own.starts_with(part))
            };
            if !waiting.keys().any(is_wanted) {
                continue;
            }
            let (opened, mut shared) = document(db, &arrival.name, &arrival.sha256, part).await?;
            for step in part.sheet().map_or(0..1, Sheet::steps) {
                let found = match part.sheet() {
                    Some(sheet) => sheet.read(step).await?,
                    None => part.found.clone(),
                };
                for found in found {
                    let mut own = Default::default();
                    let body = match found {
                        Found::Declaration(body) => {
                            own = shared.own(&body.declaration()?, how);
                            body
                        }
                        Found::Filing(body) => body,
                        Found::Failure(_, error) => {
                            why = error.to_string();
                            continue;
                        }
                        _ => continue,
                    };
                    let (mut tree, mut part) = (body.tree(), body.part().as_str().map(str::to_owned));
                    // A sheet from which all the others have been deleted no longer numbers its one row.
                    if let Some(row) = waiting.keys().next().filter(|it| {
                        waiting.len() == 1 && is_row(it.as_deref()) && !is_row(part.as_deref()) && is_cut
                    }) {
                        (tree["part"], part) = (row.clone().into(), row.clone());
                    }
                    for id in waiting.remove(&part).unwrap_or_default() {
                        let record = Loaded::one(db, id).await?;
                        let mut documents = record.documents.clone();
                        let name = |body: &Value| body["declarant"].clone();
                        if documents[0].cut && name(&tree) != name(&serde_json::from_str(&record.body)?) {
                            self.kept.push((id, CUT.to_owned()));
                            continue;
                        }
                        documents[0] = Document { cut: documents[0].cut, ..opened.clone() };
                        own.keep(db, &mut documents[0]).await?;
                        self.note(db, record, tree.clone(), documents, how).await?;
                    }
                }
            }
        }
        let mut lost: Vec<i64> = waiting.into_values().flatten().collect();
        lost.sort_unstable();
        self.kept.extend(lost.into_iter().map(|id| (id, why.clone())));
        Ok(())
    }
}

/// Stores what a file gives in the place of its failure, in the failure's batch and upload. Gives the new ids.
async fn store_instead(db: &mut Db, arrival: Arrival, batch: &Batch, failure: i64) -> Result<Vec<i64>> {
    let came_in: Option<String> =
        sql!("SELECT batch FROM records WHERE id = ?", failure).column(db).await?.pop().flatten();
    let file = arrival.sha256.clone();
    let stored = store(db, arrival, batch).await?;
    sql!("UPDATE records SET batch = ? WHERE batch = ?", &came_in, &batch.name).run(db).await?;
    if stored.outcome == Outcome::Added && !stored.records.is_empty() {
        sql!("UPDATE arrivals SET state = 'added' WHERE file = ? AND state = 'failed'", file).run(db).await?;
    }
    Ok(stored.records.iter().map(|it| it.id).collect())
}

/// The stored settings, with those that are given now in their place.
fn overlaid(stored: &How, given: &How) -> Result<How> {
    let mut how = serde_json::to_value(stored)?;
    for (name, value) in
        serde_json::to_value(given)?.as_object().into_iter().flatten().filter(|it| !it.1.is_null())
    {
        how[name] = value.clone();
    }
    Ok(serde_json::from_value(how)?)
}

impl Register {
    /// The ids of all records, in groups that are read from one file.
    pub async fn rereadable(&self, only: &[i64]) -> Result<Vec<Vec<i64>>> {
        let mut db = self.read().await?;
        let all = sql!(
            "SELECT file, kind, how, id FROM records JOIN sources ON record = id AND position = 0 WHERE held IS NULL"
        );
        let all = if only.is_empty() { all } else { all.join(sql!("AND id IN")).list(only.iter().copied()) };
        let all: Vec<(String, String, String, i64)> =
            all.join(sql!("ORDER BY file, kind, how, id")).all(&mut db).await?;
        if let Some(id) = only.iter().find(|&&id| all.iter().all(|it| it.3 != id)) {
            return Err(Fault::absent(format!("record {id} that can be read again")));
        }
        let groups = all.chunk_by(|a, b| (&a.0, &a.1, &a.2) == (&b.0, &b.1, &b.2) && a.1 != "pack");
        Ok(groups.map(|group| group.iter().map(|it| it.3).collect()).collect())
    }

    /// Reads one of those groups again, with its stored settings except where `given` has others, and against the
    /// forms that are remembered.
    pub async fn reread(
        &self,
        engine: &Arc<dyn Engine>,
        ids: &[i64],
        given: &How,
        by: &str,
    ) -> Result<Reread> {
        let mut done = Reread::default();
        let first = Loaded::one(&mut *self.read().await?, ids[0]).await?;
        if first.read.error().is_some_and(|it| it.code() == affiant_core::ErrorCode::SetAside) {
            done.unchanged += ids.len();
            return Ok(done);
        }
        let mut how = overlaid(&first.how, given)?;
        how.kind = Some(first.kind).filter(|it| *it != Kind::Failure).or(how.kind);
        how.forms = self.forms().await?;
        let original = first.documents[0].original(&mut *self.read().await?).await;
        let original = match engine.check(&how).map_err(Into::into).and(original) {
            Ok(original) => original,
            Err(fault) if matches!(fault.cause, Cause::Invalid | Cause::NotFound) => {
                done.kept.extend(ids.iter().map(|&id| (id, fault.message.clone())));
                return Ok(done);
            }
            Err(fault) => return Err(fault),
        };
        if first.kind == Kind::Pack {
            let read = self.read_pack(engine, &first.entry.source, &first.documents, &how).await?;
            let mut tx = self.write().await?;
            match (read, Loaded::one(&mut tx, ids[0]).await?) {
                (Ok(reading), now) if now.reading == first.reading => {
                    let documents = documents_of(&mut tx, first.documents, &reading).await?;
                    done.note(&mut tx, now, Body::of(&reading.pack).tree(), documents, &how).await?;
                }
                (Ok(_), _) => done.kept.push((ids[0], "a file joined it meanwhile".into())),
                (Err(error), _) => done.kept.push((ids[0], error.to_string())),
            }
            tx.commit().await?;
            return Ok(done);
        }
        let batch = Batch { name: format!("again {}", ids[0]), by: by.to_owned(), how, target: None };
        let (reader, settings) = (engine.clone(), batch.clone());
        let mut arrival =
            blocking(move || settings.read(&*reader, original.name, original.bytes, original.sha256)).await?;
        let mut tx = self.write().await?;
        let failures = arrival
            .parts
            .iter()
            .flat_map(|it| &it.found)
            .filter(|it| matches!(it, Found::Failure(..)))
            .count();
        match first.kind {
            Kind::Failure if failures >= ids.len() => done.unchanged += ids.len(),
            Kind::Failure => done.changed.extend(store_instead(&mut tx, arrival, &batch, ids[0]).await?),
            _ => done.file(&mut tx, &mut arrival, ids, &batch.how).await?,
        }
        tx.commit().await?;
        if first.kind == Kind::Failure {
            done.changed
                .extend(self.gather(engine, &batch).await?.iter().flat_map(|it| &it.records).map(|it| it.id));
        }
        Ok(done)
    }
}
