//! Learns forms from stored originals, and reads the returns that were read alone against them.

use std::collections::HashSet;
use std::sync::Arc;

use super::phrases::Phrases;
use super::reread::Reread;
use crate::batch::Batch;
use crate::db::{Db, Register, Sql, sql};
use crate::engine::{Engine, How, Original, blocking};
use crate::fault::{Cause, Result};
use crate::form::Form;
use crate::record::loaded::Loaded;
use crate::{files, forms};

/// Forms are learned from no more files than this, and no more bytes.
const SAMPLE: usize = 96;
const SAMPLE_BYTES: usize = 96 << 20;
/// A form is learned from no fewer returns than this.
const FEWEST: usize = 3;
/// How many of the latest records that were read alone are compared with a batch's own.
const COMPARED: usize = 200;
/// How many of them are tried against a new form.
const TRIED: usize = 1_000;

/// The first document of a record that was read alone.
struct Stray {
    record: i64,
    name: String,
    file: String,
    phrases: Phrases,
}

/// The records that were read alone and meet a condition, which ends with an order and a limit.
async fn strays(db: &mut Db, condition: Sql) -> Result<Vec<Stray>> {
    let select = sql!(
        "SELECT id, name, file FROM records JOIN sources ON record = id AND position = 0 WHERE alone = 1 AND"
    );
    let (found, mut strays): (Vec<(i64, String, String)>, _) =
        (select.join(condition).all(db).await?, Vec::new());
    for (record, name, file) in found {
        match Loaded::one(db, record).await?.text(db, 0).await {
            Ok(text) => strays.push(Stray { record, name, file, phrases: Phrases::of(&text.text) }),
            // The file was deleted with another person's documents.
            Err(fault) if fault.cause == Cause::NotFound => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(strays)
}

/// The names and hashes of the files that are like enough others to show a form with one of `own`.
fn alike(own: &[Stray], earlier: &[Stray]) -> Vec<(String, String)> {
    let everyone = || own.iter().chain(earlier);
    let has_company =
        |it: &&Stray| everyone().filter(|other| it.phrases.is_like(&other.phrases)).nth(FEWEST - 1).is_some();
    let seeds: Vec<&Stray> = own.iter().filter(has_company).collect();
    let (near, mut seen) =
        (everyone().filter(|it| seeds.iter().any(|seed| seed.phrases.is_like(&it.phrases))), HashSet::new());
    near.filter(|it| seen.insert(&it.file))
        .take(SAMPLE)
        .map(|it| (it.name.clone(), it.file.clone()))
        .collect()
}

impl Register {
    /// Learns and remembers the forms of some files, each given by its name and hash. Gives the latest serial.
    async fn learn(&self, engine: &Arc<dyn Engine>, files: Vec<(String, String)>) -> Result<i64> {
        let (mut db, mut originals, mut room) = (self.read().await?, Vec::new(), SAMPLE_BYTES);
        for (name, sha256) in files {
            let size =
                sql!("SELECT size FROM files WHERE sha256 = ?", &sha256).number(&mut db).await? as usize;
            if (1..=room).contains(&size) {
                room -= size;
                let bytes = files::content(&mut db, &sha256).await?;
                originals.push(Original { name, sha256, part: None, bytes });
            }
        }
        let (engine, forms) = (engine.clone(), forms::all(&mut db).await?);
        drop(db);
        self.remember(&blocking(move || engine.learn(&originals, &forms)).await?).await
    }

    /// Learns the forms of the files that wait in an upload, and gives the latest serial.
    ///
    /// Their hashes decide the sample, so the order in which they came does not.
    pub(crate) async fn learn_upload(&self, engine: &Arc<dyn Engine>, upload: i64) -> Result<i64> {
        let new = "SELECT MIN(name), file FROM arrivals a WHERE upload = ? AND state = 'waiting' AND NOT EXISTS \
            (SELECT 1 FROM sources s JOIN records r ON r.id = s.record WHERE s.file = a.file AND kind <> 'failure') \
            GROUP BY file ORDER BY file LIMIT ?";
        let files = sql!(new, upload, SAMPLE).all(&mut *self.read().await?).await?;
        self.learn(engine, files).await
    }

    /// Learns the forms of these records, or with none of all, where they are on no form that is remembered.
    pub async fn learn_again(&self, engine: &Arc<dyn Engine>, only: &[i64], given: &How) -> Result<()> {
        let select = sql!(
            "SELECT name, file, how FROM records JOIN sources ON record = id AND position = 0 \
             WHERE kind IN ('declaration', 'failure') AND (form IS NULL OR form NOT IN (SELECT id FROM forms))"
        );
        let select =
            if only.is_empty() { select } else { select.join(sql!("AND id IN")).list(only.iter().copied()) };
        let found: Vec<(String, String, String)> =
            select.join(sql!("ORDER BY file, id")).all(&mut *self.read().await?).await?;
        let learns = |how: &str| {
            let stored = serde_json::from_str::<How>(how).ok();
            stored.is_some_and(|it| {
                How { profile: given.profile.clone().or(it.profile.clone()), ..it }.learns()
            })
        };
        let mut files: Vec<_> = found.into_iter().filter(|it| learns(&it.2)).map(|it| (it.0, it.1)).collect();
        files.dedup_by(|a, b| a.1 == b.1);
        files.truncate(SAMPLE);
        self.learn(engine, files).await.map(drop)
    }

    /// Learns from the returns of a batch that were read alone, together with the latest that were before it.
    /// Then reads again those that are on a form which is new to them.
    ///
    /// The batch was read with the forms up to the serial `seen`. It can be run again at any time.
    pub async fn catch_up(&self, engine: &Arc<dyn Engine>, batch: &Batch, seen: i64) -> Result<Reread> {
        let latest =
            |most: usize| sql!("COALESCE(batch, '') <> ? ORDER BY id DESC LIMIT ?", &batch.name, most);
        let mut db = self.read().await?;
        let own =
            strays(&mut db, sql!("batch = ? ORDER BY file, part LIMIT ?", &batch.name, 2 * SAMPLE)).await?;
        let earlier = if own.is_empty() { Vec::new() } else { strays(&mut db, latest(COMPARED)).await? };
        drop(db);
        let files = blocking(move || alike(&own, &earlier)).await?;
        if !files.is_empty() {
            self.learn(engine, files).await?;
        }

        let mut db = self.read().await?;
        let (forms, last) = (forms::all(&mut db).await?, forms::latest(&mut db).await?);
        let new: Vec<Form> = sql!("SELECT * FROM forms WHERE applied = 0").all(&mut db).await?;
        let mut due: Vec<i64> = Vec::new();
        if !new.is_empty() {
            let printed: Vec<Phrases> = new.iter().map(|it| Phrases::of_profile(&it.profile)).collect();
            let earlier = strays(&mut db, latest(TRIED)).await?.into_iter().rev();
            due.extend(
                earlier.filter(|it| printed.iter().any(|form| form.is_like(&it.phrases))).map(|it| it.record),
            );
        }
        if last > seen {
            let own = sql!("SELECT id FROM records WHERE batch = ? AND alone = 1 ORDER BY id", &batch.name);
            due.extend(own.column::<i64>(&mut db).await?);
        }
        let mut files: Vec<(String, String, String, i64)> = Vec::new();
        for some in due.chunks(500) {
            let select = "SELECT file, kind, how, id FROM records JOIN sources ON record = id AND position = 0 WHERE id IN";
            files.extend(
                sql!(select).list(some.iter().copied()).join(sql!("ORDER BY id")).all(&mut db).await?,
            );
        }
        drop(db);
        let mut done = Reread::default();
        for group in files.chunk_by(|a, b| (&a.0, &a.1, &a.2) == (&b.0, &b.1, &b.2)) {
            let ids: Vec<i64> = group.iter().map(|it| it.3).collect();
            match self.read_against(engine, &ids, &forms, &batch.by).await {
                // Another worker has put a declaration in the place of a failure, or the record was deleted.
                Err(fault) if fault.cause == Cause::NotFound => {}
                read => done += read?,
            }
        }
        if !new.is_empty() {
            self.change(sql!("UPDATE forms SET applied = 1 WHERE serial <= ?", last)).await?;
        }
        Ok(done)
    }

    /// Reads the records of one file again if it is on one of the forms. Otherwise they stay as they are.
    async fn read_against(
        &self,
        engine: &Arc<dyn Engine>,
        ids: &[i64],
        forms: &Arc<[Form]>,
        by: &str,
    ) -> Result<Reread> {
        let mut db = self.read().await?;
        let original = Loaded::one(&mut db, ids[0]).await?.document(0)?.original(&mut db).await?;
        drop(db);
        let (reader, known) = (engine.clone(), forms.clone());
        if !blocking(move || reader.is_on(&original, &known)).await? {
            return Ok(Reread::default());
        }
        self.reread(engine, ids, &How::default(), by).await
    }
}
