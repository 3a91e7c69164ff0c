//! Reads and stores the uploaded files that wait, and counts the attempts on each.

use std::sync::Arc;

use affiant_core::{Error, ErrorCode};

use crate::batch::{Arrival, Batch};
use crate::db::turns::{Turn, claim, in_turn};
use crate::db::{Db, Register, sql};
use crate::engine::{Engine, Found, Part, blocking};
use crate::fault::{Cause, Fault, Result};
use crate::intake::{self, Outcome, for_turn, turn_for};
use crate::uploads::{MOST_ATTEMPTS, batch_of};
use crate::words::word;
use crate::{files, forms};

const LARGE: i64 = 32 << 20;

/// A file that a worker has begun.
#[derive(sqlx::FromRow)]
struct Begun {
    id: i64,
    upload: i64,
    name: String,
    file: String,
    attempts: i64,
    error: Option<String>,
}

fn set_aside(last: Option<String>) -> Part {
    let cause = last.unwrap_or_else(|| "the worker died each time".to_owned());
    let error = Error::new(
        ErrorCode::Crashed,
        format!("the file was set aside after {MOST_ATTEMPTS} attempts: {cause}"),
    );
    Part { name: None, text: None, found: vec![Found::Failure(None, error)], replies: Vec::new() }
}

async fn waiting(db: &mut Db, ids: &[i64]) -> Result<Vec<i64>> {
    sql!("SELECT id FROM arrivals WHERE state = 'waiting' AND id IN")
        .list(ids.iter().copied())
        .column(db)
        .await
}

/// Stores those of some files that still wait.
async fn store(
    db: &mut Db,
    ids: &[i64],
    arrivals: Vec<Arrival>,
    batch: &Batch,
) -> Result<Vec<(i64, Outcome)>> {
    claim(db, &arrivals.iter().map(|it| it.sha256.as_str()).collect::<Vec<_>>()).await?;
    let (waiting, mut done) = (waiting(db, ids).await?, Vec::new());
    for (&id, arrival) in ids.iter().zip(arrivals).filter(|it| waiting.contains(it.0)) {
        let (file, outcome) = (arrival.sha256.clone(), intake::store(db, arrival, batch).await?.outcome);
        sql!("UPDATE arrivals SET state = ? WHERE id = ?", word(outcome), id).run(db).await?;
        if outcome == Outcome::Duplicate {
            files::drop_unused(db, &file).await?;
        }
        done.push((id, outcome));
    }
    Ok(done)
}

impl Register {
    /// Reads and stores files of one upload together, and gives the upload with what became of each. Doing so twice stores
    /// them once. A file that has been tried before is taken only alone, so that a bad one costs the others nothing more.
    pub(crate) async fn take_in(
        &self,
        engine: &Arc<dyn Engine>,
        ids: &[i64],
    ) -> Result<Option<(i64, Vec<(i64, Outcome)>)>> {
        let size = sql!("SELECT MAX(size) FROM arrivals JOIN files ON sha256 = file WHERE id IN")
            .list(ids.iter().copied());
        let is_large = size.number(&mut *self.read().await?).await? > LARGE;
        let _turn = if is_large { Some(self.reading.lock().await) } else { None };
        let begin = sql!(
            "UPDATE arrivals SET attempts = attempts + 1 WHERE state = 'waiting' AND (attempts = 0 OR ? > 0) AND id IN",
            ids.len() == 1
        );
        let begin =
            begin.list(ids.iter().copied()).join(sql!("RETURNING id, upload, name, file, attempts, error"));
        let mut begun: Vec<Begun> = in_turn!(self, Turn::Beside, |db, _| begin.clone().all(db).await);
        begun.sort_by_key(|it| it.id);
        let Some(upload) = begun.first().map(|it| it.upload) else { return Ok(None) };
        let (ids, mut db): (Vec<i64>, _) = (begun.iter().map(|it| it.id).collect(), self.read().await?);
        let (mut batch, mut loaded) = (batch_of(&mut db, upload).await?.0, Vec::new());
        batch.how.forms = forms::all(&mut db).await?;
        for Begun { name, file, attempts, error, .. } in begun {
            let parts = match attempts > MOST_ATTEMPTS {
                true => Some(vec![set_aside(error)]),
                false => intake::is_known(&mut db, &batch, &name, &file).await?.then(Vec::new),
            };
            batch.target.take_if(|_| attempts > MOST_ATTEMPTS);
            loaded.push((name, files::content(&mut db, &file).await?, file, parts));
        }
        drop(db);
        let (engine, settings) = (engine.clone(), batch.clone());
        let read = move |(name, bytes, sha256, parts)| match parts {
            Some(parts) => Arrival { name, sha256, bytes, parts },
            None => settings.read(&*engine, name, bytes, sha256),
        };
        let mut arrivals: Vec<Arrival> = blocking(move || loaded.into_iter().map(read).collect()).await?;
        let turn = turn_for(&arrivals, &batch);
        Ok(Some((
            upload,
            in_turn!(self, turn, |db, now| store(db, &ids, for_turn(&mut arrivals, now), &batch).await),
        )))
    }

    /// Those of some files that still wait.
    pub(crate) async fn still_waiting(&self, ids: &[i64]) -> Result<Vec<i64>> {
        waiting(&mut *self.read().await?, ids).await
    }

    /// Notes why an attempt failed. One that the store's absence or a full disk spoilt is not held against the files.
    pub(crate) async fn note_attempt(&self, ids: &[i64], fault: &Fault) -> Result<u64> {
        let note = match fault.cause {
            Cause::Unavailable | Cause::Full => {
                sql!("UPDATE arrivals SET attempts = attempts - 1 WHERE attempts > 0 AND")
            }
            _ => sql!("UPDATE arrivals SET error = ? WHERE", &fault.message),
        };
        self.change(note.join(sql!("state = 'waiting' AND id IN").list(ids.iter().copied()))).await
    }
}
