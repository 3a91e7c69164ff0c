//! Opens a store, and gives out its transactions.

mod copy;
mod location;
mod migrate;
pub(crate) mod sql;

use std::path::Path;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, AnyPool, ConnectOptions, Connection, Executor, Transaction};

pub use self::location::Location;
pub use self::migrate::FORMAT;
pub(crate) use self::sql::{Arg, Db, Packed, Sql, insert, parsed, sql, variant};
use crate::fault::{Cause, Fault, Result};

const DATABASE: &str = "register.sqlite";
/// PostgreSQL's advisory lock that writers take, so that they take turns as they do in SQLite.
const WRITERS: i64 = 0x61_66_66_69_61_6E_74;
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
    PRAGMA secure_delete = ON; PRAGMA cache_size = -16384; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 16777216";

pub(crate) type Tx = Transaction<'static, Any>;

/// Stored documents, their readings and their reviews. Clones share their connections.
#[derive(Clone)]
pub struct Register {
    pool: AnyPool,
    location: Location,
}

/// Makes a folder that only its owner can read, unless it is there.
fn make_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

impl Register {
    /// Connects to a store, unless it is a folder with no register that may not be given one.
    pub(crate) async fn connect(location: &Location, may_create: bool) -> Result<Option<Self>> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().max_connections(8).acquire_timeout(Duration::from_secs(70));
        let pool = match location {
            Location::Folder(folder) if !may_create && !folder.join(DATABASE).exists() => {
                return Ok(None);
            }
            Location::Folder(folder) => {
                let unusable = |error| Fault::invalid(format!("{location} can't hold a register: {error}"));
                make_private(folder).map_err(unusable)?;
                let path = std::path::absolute(folder.join(DATABASE))?;
                let url = SqliteConnectOptions::new().filename(path).create_if_missing(true).to_url_lossy();
                // A pool would try a damaged file until its time ran out, and then not say why.
                let mut first = Db::connect(url.as_str()).await?;
                first.execute(SQLITE_SETTINGS).await?;
                let options = options.test_before_acquire(false).after_connect(|db, _| {
                    Box::pin(async move { db.execute(SQLITE_SETTINGS).await.map(drop) })
                });
                let pool = options.connect(url.as_str()).await?;
                first.close().await?;
                pool
            }
            Location::Postgres(url) => {
                // A pool would try until its time ran out, and then not say why.
                let refused =
                    |error| Fault::new(Cause::Unavailable, format!("{location} can't be opened: {error}"));
                Db::connect(url).await.map_err(refused)?.close().await?;
                options.acquire_timeout(Duration::from_secs(10)).connect_lazy(url)?
            }
        };
        Ok(Some(Self { pool, location: location.clone() }))
    }

    /// The format of what is stored, which is 0 for a store that is no register yet.
    pub(crate) async fn format(&self) -> Result<i64> {
        migrate::format(&mut *self.read().await?, self.is_shared()).await
    }

    /// Brings the tables up to date within a transaction, and gives the format that they had.
    pub(crate) async fn migrate(&self, db: &mut Db) -> Result<i64> {
        migrate::migrate(db, self.is_shared()).await
    }

    /// Where it is kept.
    pub fn location(&self) -> &Location {
        &self.location
    }

    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.location, Location::Postgres(_))
    }

    /// A view of the register at one moment.
    pub(crate) async fn read(&self) -> Result<Tx> {
        let begin =
            if self.is_shared() { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" } else { "BEGIN" };
        Ok(self.pool.begin_with(begin).await?)
    }

    /// The only transaction that may write, until it ends.
    pub(crate) async fn write(&self) -> Result<Tx> {
        if !self.is_shared() {
            return Ok(self.pool.begin_with("BEGIN IMMEDIATE").await?);
        }
        let mut tx = self.pool.begin().await?;
        sql!("SELECT 1 FROM pg_advisory_xact_lock(?)", WRITERS).rows(&mut tx).await?;
        Ok(tx)
    }

    /// Runs one statement as a transaction, and gives the number of rows that changed.
    pub(crate) async fn change(&self, statement: Sql) -> Result<u64> {
        let mut tx = self.write().await?;
        let changed = statement.run(&mut tx).await?;
        tx.commit().await?;
        Ok(changed)
    }

    /// Whether the store answers.
    pub async fn ping(&self) -> Result<()> {
        sql!("SELECT MAX(format) FROM migrations").number(&mut *self.read().await?).await.map(drop)
    }

    /// Looks for damage, which in a folder means reading the whole database.
    pub async fn check(&self) -> Result<()> {
        if self.is_shared() {
            return self.ping().await;
        }
        let damage = sql!("SELECT COUNT(*) FROM pragma_quick_check WHERE quick_check != 'ok'");
        match damage.number(&mut *self.read().await?).await? {
            0 => Ok(()),
            _ => Err(Fault::new(
                Cause::Unavailable,
                format!("{} is damaged; restore it from a backup", self.location),
            )),
        }
    }

    /// Leaves nothing that was deleted in SQLite's log.
    pub(crate) async fn scrub(&self) -> Result<()> {
        if !self.is_shared() {
            sql!("PRAGMA wal_checkpoint(TRUNCATE)").rows(&mut *self.pool.acquire().await?).await?;
        }
        Ok(())
    }

    /// Closes the connections, which leaves a folder's register as one file.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}
