//! Files that are stored at once and read later, by a worker.
//!
//! An upload's forms are learned before any of its files is read, so the order of reading does not matter.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::batch::Batch;
use crate::clock::now;
use crate::db::turns::{Turn, claim, in_turn};
use crate::db::{Db, Register, parsed, sql, variant};
use crate::engine::Engine;
use crate::fault::{Cause, Fault, Result};
use crate::files;
use crate::forms::found::{FormsFound, of_batch};
use crate::incoming::{Incoming, MOST_HELD};
use crate::list::{Page, Paging};
use crate::record::entry::Entry;

/// A file is set aside once this many workers have died on it, or failed to store it.
pub(crate) const MOST_ATTEMPTS: i64 = 3;

/// How far an upload has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum UploadState {
    /// More files may come.
    Open,
    /// All have come, and some are yet to be read.
    Closed,
    /// All are read, and packs are gathered.
    Done,
}

/// Some files that came together.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Upload {
    /// Its id.
    pub id: i64,
    /// When it began.
    pub at: String,
    /// Who sent it.
    pub by: String,
    /// How far it has come.
    pub state: UploadState,
    /// How many files are stored and yet to be read.
    pub waiting: i64,
    /// How many are read.
    pub added: i64,
    /// How many the register had already.
    pub duplicate: i64,
    /// How many could not be read, in whole or in part.
    pub failed: i64,
    /// The first hundred failures, each with its cause.
    pub failures: Vec<Entry>,
    /// The first hundred records that its files gave.
    pub records: Vec<Entry>,
    /// The forms of the declarations that it added.
    pub forms: FormsFound,
}

fn batch_name(upload: i64) -> String {
    format!("upload {upload}")
}

/// The serial of the latest form when an upload's forms were learned. Until then its files are not read.
async fn latest_form(db: &mut Db, upload: i64) -> Result<Option<i64>> {
    Ok(sql!("SELECT latest_form FROM uploads WHERE id = ?", upload).column(db).await?.pop().flatten())
}

async fn upload(db: &mut Db, id: i64) -> Result<Upload> {
    let row = sql!("SELECT * FROM uploads WHERE id = ?", id).rows(db).await?.pop();
    let row = row.ok_or_else(|| Fault::absent(format!("upload {id}")))?;
    let counts: Vec<(String, i64)> =
        sql!("SELECT state, COUNT(*) FROM arrivals WHERE upload = ? GROUP BY state", id).all(db).await?;
    let count = |state: &str| counts.iter().find(|it| it.0 == state).map_or(0, |it| it.1);
    let state = variant(&row, "state")?;
    let of_files = |states: &str, condition: &str| {
        let files = format!(
            "SELECT file FROM arrivals WHERE upload = ? AND state IN ({states}) ORDER BY id LIMIT 100"
        );
        Entry::select().join(sql!(&format!("id IN (SELECT record FROM sources WHERE file IN ({files})) AND {condition} ORDER BY id LIMIT 100"), id))
    };
    // A document of a pack has not failed while the rest may still come.
    let failed =
        if state == UploadState::Done { "kind = 'failure'" } else { "kind = 'failure' AND held IS NULL" };
    Ok(Upload {
        id,
        at: sqlx::Row::try_get(&row, "made_at")?,
        by: sqlx::Row::try_get(&row, "made_by")?,
        state,
        waiting: count("waiting"),
        added: count("added"),
        duplicate: count("duplicate"),
        failed: count("failed"),
        failures: of_files("'failed'", failed).all(db).await?,
        records: of_files("'added', 'duplicate', 'failed'", "kind <> 'failure'").all(db).await?,
        forms: of_batch(db, &batch_name(id)).await?,
    })
}

pub(crate) async fn batch_of(db: &mut Db, id: i64) -> Result<(Batch, UploadState)> {
    let row = sql!("SELECT * FROM uploads WHERE id = ?", id).rows(db).await?.pop();
    let row = row.ok_or_else(|| Fault::absent(format!("upload {id}")))?;
    let (by, target) = (sqlx::Row::try_get(&row, "made_by")?, sqlx::Row::try_get(&row, "target")?);
    Ok((Batch { name: batch_name(id), by, how: parsed(&row, "how")?, target }, variant(&row, "state")?))
}

async fn receive(db: &mut Db, upload: i64, incoming: &mut [Incoming]) -> Result<Vec<i64>> {
    if batch_of(db, upload).await?.1 != UploadState::Open {
        return Err(Fault::new(Cause::Conflict, format!("upload {upload} is closed; begin another")));
    }
    let (hashes, mut ids): (Vec<String>, _) = (incoming.iter().map(Incoming::sha256).collect(), Vec::new());
    claim(db, &hashes).await?;
    for (file, sha256) in incoming.iter_mut().zip(&hashes) {
        // A client that heard no answer sends the file again.
        let again = sql!(
            "SELECT id FROM arrivals WHERE file = ? AND upload = ? AND name = ?",
            sha256,
            upload,
            &file.name
        );
        if let Some(id) = again.column(db).await?.pop() {
            ids.push(id);
            continue;
        }
        files::keep(db, sha256, file.size, file.content()?).await?;
        let arrive =
            "INSERT INTO arrivals (upload, name, file, state) VALUES (?, ?, ?, 'waiting') RETURNING id";
        ids.push(sql!(arrive, upload, &file.name, sha256).number(db).await?);
    }
    sql!("UPDATE uploads SET touched_at = ? WHERE id = ?", now(), upload).run(db).await?;
    Ok(if latest_form(db, upload).await?.is_some() { ids } else { Vec::new() })
}

impl Register {
    /// Begins an upload, and gives its id.
    pub async fn begin_upload(&self, batch: &Batch) -> Result<i64> {
        let (mut tx, how) = (self.write().await?, serde_json::to_string(&batch.how)?);
        let begin = "INSERT INTO uploads (made_at, made_by, touched_at, how, target, state, latest_form) \
            VALUES (?, ?, ?, ?, ?, 'open', ?) RETURNING id";
        let latest_form = (!batch.learns()).then_some(0_i64);
        let id = sql!(begin, now(), &batch.by, now(), how, batch.target, latest_form).number(&mut tx).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// Stores files of an open upload, and gives the ids of their arrivals if they can be read at once.
    pub(crate) async fn receive(&self, upload: i64, files: &mut [Incoming]) -> Result<Vec<i64>> {
        let is_large = files.iter().any(|it| it.size > MOST_HELD);
        let _turn = if is_large { Some(self.storing.lock().await) } else { None };
        Ok(in_turn!(self, Turn::Beside, |db, _| receive(db, upload, files).await))
    }

    /// Refuses an upload that is not there, or is not this account's to see.
    pub async fn check_upload(&self, id: i64) -> Result<()> {
        batch_of(&mut *self.read().await?, id).await.map(drop)
    }

    /// Learns an upload's forms unless that is done, and gives the arrivals that can be read now.
    pub(crate) async fn prepare(&self, engine: &Arc<dyn Engine>, id: i64) -> Result<Vec<i64>> {
        let mut tx = self.write().await?;
        let begin = "UPDATE uploads SET attempts = attempts + 1 WHERE id = ? AND latest_form IS NULL RETURNING attempts";
        let attempts = sql!(begin, id).number(&mut tx).await?;
        tx.commit().await?;
        let latest = match attempts {
            0 => return Ok(Vec::new()),
            1..=MOST_ATTEMPTS => self.learn_upload(engine, id).await?,
            // Read one by one, the file that workers die on is set aside, and the rest are learned from afterwards.
            _ => self.remember(&[]).await?,
        };
        self.change(sql!(
            "UPDATE uploads SET latest_form = ? WHERE id = ? AND latest_form IS NULL",
            latest,
            id
        ))
        .await?;
        let waiting =
            "SELECT id FROM arrivals WHERE upload = ? AND state = 'waiting' AND queued = 0 ORDER BY id";
        sql!(waiting, id).column(&mut *self.read().await?).await
    }

    /// How far an upload has come.
    pub async fn upload(&self, id: i64) -> Result<Upload> {
        upload(&mut *self.read().await?, id).await
    }

    /// Uploads, the latest first.
    pub async fn uploads(&self, paging: Paging) -> Result<Page<Upload>> {
        let (mut db, mut uploads) = (self.read().await?, Vec::new());
        for id in sql!("SELECT id FROM uploads ORDER BY id DESC").join(paging.sql()).column(&mut db).await? {
            uploads.push(upload(&mut db, id).await?);
        }
        Ok(paging.page(uploads, sql!("SELECT COUNT(*) FROM uploads").number(&mut db).await? as usize))
    }

    /// Gathers an upload's packs and looks again at its returns on no form, if it is closed and all of its files are read.
    pub(crate) async fn finish(&self, engine: &Arc<dyn Engine>, id: i64) -> Result<()> {
        let mut db = self.read().await?;
        let (batch, state) = batch_of(&mut db, id).await?;
        let waiting = sql!("SELECT id FROM arrivals WHERE upload = ? AND state = 'waiting' LIMIT 1", id)
            .number(&mut db)
            .await?;
        let seen = latest_form(&mut db, id).await?.unwrap_or(0);
        drop(db);
        if state != UploadState::Closed || waiting > 0 {
            return Ok(());
        }
        match self.gather(engine, &batch).await {
            // The pack that the files were for has been deleted, and they stay as failures.
            Err(fault) if fault.cause == Cause::NotFound => {}
            gathered => drop(gathered?),
        }
        if batch.learns() {
            for (record, _) in self.catch_up(engine, &batch, seen).await?.kept {
                tracing::warn!(record, "a return could not be read again against its form");
            }
        }
        let mut tx = self.write().await?;
        let unplaced = "UPDATE arrivals SET state = 'failed' WHERE upload = ? AND file IN \
            (SELECT file FROM sources JOIN records r ON r.id = record WHERE held = ?)";
        sql!(unplaced, id, &batch.name).run(&mut tx).await?;
        sql!("UPDATE uploads SET state = 'done' WHERE id = ?", id).run(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}
