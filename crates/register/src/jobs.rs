//! The queue of uploaded files, which is apalis's, and the workers that take from it.
//!
//! A job holds only an id, and the register says what is left to do. So a job can be run twice, and one that
//! never reached the queue can be sent again.

use std::sync::Arc;
use std::time::Duration;

use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{PgPool, SqlitePool};
use tokio::sync::watch;

use crate::clock::after;
use crate::db::turns::{Turn, in_turn};
use crate::db::{Location, Register, make_private_file, sql};
use crate::engine::Engine;
use crate::fault::{Cause, Fault, Result};
use crate::incoming::Incoming;
use crate::words::word;

const QUEUE: &str = "affiant";
/// A worker that misses `MISSED` of its heartbeats is dead, and its jobs are taken over.
const HEARTBEAT: Duration = Duration::from_secs(2);
const MISSED: usize = 4;
const POLL: Duration = Duration::from_millis(200);
const SWEEP: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_secs(1);
/// An upload that has had no file for this many seconds was abandoned, and is closed.
const ABANDONED: i64 = 60 * 60;
/// After this many, its forms are learned from what has come, and its files no longer wait for the rest.
const STALLED: i64 = 60;
/// How many files are put in the queue with one statement.
const AT_ONCE: usize = 1000;
/// Where very many files wait, this many small ones are read and stored together.
const TOGETHER: usize = 25;
const MANY: usize = 8 * TOGETHER;
const SMALL: i64 = 64 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Job {
    /// An arrival.
    Read(i64),
    /// Small arrivals of one upload.
    Together(Vec<i64>),
    /// An upload, whose forms are to be learned or whose files have all been read.
    Finish(i64),
    /// The returns whose forms have been edited.
    Stale,
}

#[derive(Clone)]
enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// Runs `$work` with the storage of either kind, whose types differ.
macro_rules! with_storage {
    ($jobs:expr, $batch:expr, |$storage:pat_param| $work:expr) => {
        match &$jobs.pool {
            Pool::Sqlite(pool) => with_storage!(SqliteStorage, apalis_sqlite, pool, $batch, $storage, $work),
            Pool::Postgres(pool) => {
                with_storage!(PostgresStorage, apalis_postgres, pool, $batch, $storage, $work)
            }
        }
    };
    ($kind:ident, $from:ident, $pool:expr, $batch:expr, $storage:pat_param, $work:expr) => {{
        let config = $from::Config::default().queue(QUEUE).batch_size($batch);
        let $storage = $kind::<Job>::new($pool)
            .with_config(config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED));
        $work
    }};
}

/// A register's queue.
#[derive(Clone)]
pub struct Jobs {
    register: Register,
    pool: Pool,
}

/// What a worker needs.
#[derive(Clone)]
pub struct Worker {
    /// What reads.
    pub engine: Arc<dyn Engine>,
    /// How many files it reads at once.
    pub at_once: usize,
    /// It ends its jobs and stops when this changes.
    pub stop: watch::Receiver<()>,
}

fn unavailable(error: impl std::fmt::Display) -> Fault {
    Fault::new(Cause::Unavailable, format!("the queue can't be used: {error}"))
}

impl Jobs {
    /// Opens a register's queue, and makes it if there is none.
    pub async fn open(register: &Register) -> Result<Self> {
        // Two processes that start together must not both set the queue up.
        let turn = register.write().await?;
        let pool = match register.location() {
            Location::Folder(folder) => {
                make_private_file(&folder.join("jobs.sqlite"))?;
                let file = SqliteConnectOptions::new().filename(folder.join("jobs.sqlite"));
                let file = file.journal_mode(SqliteJournalMode::Wal).busy_timeout(Duration::from_secs(30));
                let pool = SqlitePoolOptions::new().max_connections(1).connect_with(file).await?;
                SqliteStorage::migrations().run(&pool).await.map_err(unavailable)?;
                Pool::Sqlite(pool)
            }
            Location::Postgres(url) => {
                let pool = PgPoolOptions::new()
                    .max_connections(3)
                    .acquire_timeout(Duration::from_secs(5))
                    .connect(url)
                    .await?;
                PostgresStorage::setup(&pool).await.map_err(unavailable)?;
                Pool::Postgres(pool)
            }
        };
        drop(turn);
        Ok(Self { register: register.clone(), pool })
    }

    async fn push(&self, jobs: Vec<Job>) -> Result<()> {
        with_storage!(self, 1, |mut storage| storage.push_bulk(jobs).await.map_err(unavailable))
    }

    async fn enqueue(&self, arrivals: Vec<i64>) -> Result<()> {
        let mut small: Vec<(i64, i64)> = Vec::new();
        if arrivals.len() >= MANY {
            let select = sql!(
                "SELECT id, upload FROM arrivals JOIN files ON sha256 = file WHERE size <= ? AND id IN",
                SMALL
            );
            small = select
                .list(arrivals.iter().copied())
                .join(sql!("ORDER BY id"))
                .all(&mut *self.register.read().await?)
                .await?;
        }
        let groups = small.chunk_by(|a, b| a.1 == b.1).flat_map(|it| it.chunks(TOGETHER));
        let alone = arrivals.iter().filter(|id| small.binary_search_by_key(*id, |it| it.0).is_err());
        let groups = groups.map(|it| Job::Together(it.iter().map(|it| it.0).collect()));
        self.push(groups.chain(alone.copied().map(Job::Read)).collect()).await?;
        let queued = sql!("UPDATE arrivals SET queued = 1 WHERE id IN").list(arrivals);
        in_turn!(self.register, Turn::Beside, |db, _| queued.clone().run(db).await);
        Ok(())
    }

    /// Stores files of an open upload. Once this returns, they will be read whatever happens.
    pub async fn receive(&self, upload: i64, mut files: Vec<Incoming>) -> Result<()> {
        let arrivals = self.register.receive(upload, &mut files).await?;
        if !arrivals.is_empty()
            && let Err(fault) = self.enqueue(arrivals).await
        {
            tracing::warn!(upload, cause = %fault, "a file will be queued later");
        }
        Ok(())
    }

    /// Says that all of an upload's files have come.
    pub async fn close(&self, upload: i64) -> Result<()> {
        self.register.upload(upload).await?;
        self.register
            .change(sql!("UPDATE uploads SET state = 'closed' WHERE id = ? AND state = 'open'", upload))
            .await?;
        if let Err(fault) = self.push(vec![Job::Finish(upload)]).await {
            tracing::warn!(upload, cause = %fault, "an upload will be finished later");
        }
        Ok(())
    }

    /// Has the returns on an edited form read again. If that can't be queued now, it is later.
    pub async fn read_stale(&self) {
        if let Err(fault) = self.push(vec![Job::Stale]).await {
            tracing::warn!(cause = %fault, "an edited form's returns will be read later");
        }
    }

    /// How many jobs are yet to end.
    async fn unfinished(&self) -> Result<i64> {
        const LIVE: &str =
            "status IN ('Pending', 'Queued', 'Running') OR status = 'Failed' AND attempts < max_attempts";
        let count = |table: &str| {
            sqlx::AssertSqlSafe(format!(
                "SELECT COUNT(*) FROM (SELECT 1 FROM {table} WHERE {LIVE} LIMIT 1) AS live"
            ))
        };
        Ok(match &self.pool {
            Pool::Sqlite(pool) => sqlx::query_scalar(count("Jobs")).fetch_one(pool).await?,
            Pool::Postgres(pool) => sqlx::query_scalar(count("apalis.jobs")).fetch_one(pool).await?,
        })
    }

    /// Queues whatever a process that died left undone.
    async fn sweep(&self) -> Result<()> {
        let is_idle = self.unfinished().await? == 0;
        let mut db = self.register.read().await?;
        let lost = sql!(
            "SELECT id FROM arrivals WHERE state = 'waiting' AND queued <= ? AND EXISTS \
             (SELECT 1 FROM uploads u WHERE u.id = upload AND latest_form IS NOT NULL) ORDER BY id LIMIT ?",
            is_idle,
            AT_ONCE
        );
        let lost: Vec<i64> = lost.column(&mut db).await?;
        let due =
            "SELECT id FROM uploads WHERE state = 'closed' AND ? > 0 OR state = 'open' AND touched_at < ?";
        let due: Vec<i64> = sql!(due, is_idle, after(-ABANDONED)).column(&mut db).await?;
        let stalled = "SELECT id FROM uploads WHERE state = 'open' AND latest_form IS NULL AND ? > 0 AND touched_at < ? \
            AND id IN (SELECT upload FROM arrivals WHERE state = 'waiting')";
        let stalled: Vec<i64> = sql!(stalled, is_idle, after(-STALLED)).column(&mut db).await?;
        let has_stale =
            is_idle && sql!("SELECT id FROM records WHERE stale > 0 LIMIT 1").number(&mut db).await? > 0;
        drop(db);
        if has_stale {
            self.read_stale().await;
        }
        if !stalled.is_empty() {
            self.push(stalled.into_iter().map(Job::Finish).collect()).await?;
        }
        if !lost.is_empty() {
            self.enqueue(lost).await?;
        }
        for upload in due {
            self.close(upload).await?;
        }
        Ok(())
    }

    /// Reads some arrivals. If that fails, it waits for the store and notes why.
    async fn read(&self, engine: &Arc<dyn Engine>, arrivals: &[i64]) -> Result<()> {
        let started = std::time::Instant::now();
        let (upload, outcomes) = match self.register.take_in(engine, arrivals).await {
            Ok(None) => return Ok(()),
            Ok(Some(done)) => done,
            Err(fault) => {
                if fault.cause == Cause::Unavailable {
                    tracing::warn!(cause = %fault, "a job waits for the database");
                }
                while self
                    .register
                    .note_attempt(arrivals, &fault)
                    .await
                    .is_err_and(|it| it.cause == Cause::Unavailable)
                {
                    tokio::time::sleep(PAUSE).await;
                }
                return Err(fault);
            }
        };
        let ms = started.elapsed().as_millis() as u64 / arrivals.len() as u64;
        for (arrival, outcome) in outcomes {
            tracing::info!(upload, arrival, outcome = word(outcome), ms, "read a file");
        }
        self.register.finish(engine, upload).await
    }

    async fn attempt(&self, engine: &Arc<dyn Engine>, job: &Job) -> Result<()> {
        match job {
            Job::Stale => self.register.read_stale(engine).await.map(drop),
            &Job::Finish(upload) => {
                for some in self.register.prepare(engine, upload).await?.chunks(AT_ONCE) {
                    self.enqueue(some.to_vec()).await?;
                }
                self.register.finish(engine, upload).await
            }
            &Job::Read(arrival) => self.read(engine, &[arrival]).await,
            Job::Together(arrivals) => {
                self.read(engine, arrivals).await?;
                for arrival in self.register.still_waiting(arrivals).await? {
                    self.read(engine, &[arrival]).await?;
                }
                Ok(())
            }
        }
    }

    /// Runs a job. An error sends it back to the queue.
    ///
    /// A worker that loses the queue drops its jobs, which would look like a crash. So each has a task of its own.
    async fn run(self, engine: Arc<dyn Engine>, job: Job) -> Result<()> {
        let work = async move {
            let Err(fault) = self.attempt(&engine, &job).await else { return Ok(()) };
            tracing::warn!(?job, cause = %fault, "a job failed, and will be tried again");
            tokio::time::sleep(PAUSE).await;
            Err(fault)
        };
        tokio::spawn(work).await.map_err(Fault::internal)?
    }

    /// Works until told to stop. If the database goes away, it waits for it.
    pub async fn work(&self, worker: Worker) {
        let Worker { engine, at_once, stop } = worker;
        let sweeping = async {
            loop {
                if let Err(fault) = self.sweep().await {
                    tracing::warn!(cause = %fault, "the queue could not be checked");
                }
                tokio::time::sleep(SWEEP).await;
            }
        };
        let working = async {
            while !stop.has_changed().unwrap_or(true) {
                let name = format!("{QUEUE}-{:016x}", getrandom::u64().unwrap_or(std::process::id().into()));
                let (jobs, engine, mut stop) = (self.clone(), engine.clone(), stop.clone());
                let run = move |job: Job| jobs.clone().run(engine.clone(), job);
                let stopped = async move {
                    let _ = stop.changed().await;
                    Ok::<(), std::io::Error>(())
                };
                let ended = with_storage!(self, at_once, |storage| {
                    let builder = WorkerBuilder::new(name.as_str()).backend(storage.poll_with_interval(POLL));
                    builder.concurrency(at_once).build(run).run_until(stopped).await
                });
                if let Err(error) = ended {
                    tracing::warn!(cause = %error, "the worker lost the queue, and starts again");
                    tokio::time::sleep(PAUSE).await;
                }
            }
        };
        tokio::select! {
            () = sweeping => {}
            () = working => {}
        }
    }
}
