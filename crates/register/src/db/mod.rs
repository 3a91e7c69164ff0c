//! Opens a store, and gives out its transactions.

mod copy;
mod location;
mod migrate;
mod scope;
pub(crate) mod sql;
pub(crate) mod turns;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, AnyPool, ConnectOptions, Connection, Executor, Transaction};

pub use self::location::Location;
pub use self::migrate::FORMAT;
pub(crate) use self::scope::OF_RECORDS;
use self::scope::Scope;
pub(crate) use self::sql::{Arg, Db, Packed, Sql, insert, parsed, sql, variant};
use crate::fault::{Cause, Fault, Result};

const DATABASE: &str = "register.sqlite";
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
    PRAGMA secure_delete = ON; PRAGMA cache_size = -16384; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 16777216";

pub(crate) type Tx = Transaction<'static, Any>;

/// Stored documents, their readings and their reviews. Clones share their connections.
#[derive(Clone)]
pub struct Register {
    pool: AnyPool,
    /// Connections whose tables show only what a [`Scope`] may see.
    scoped: AnyPool,
    scope: Option<Arc<Scope>>,
    location: Location,
    /// Large uploads are stored one at a time, so that they leave connections for pages.
    pub(crate) storing: Arc<tokio::sync::Mutex<()>>,
    /// Very large ones are read one at a time too, since each is held in memory meanwhile.
    pub(crate) reading: Arc<tokio::sync::Mutex<()>>,
}

/// Makes a folder that only its owner can read, unless it is there.
fn make_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Makes sure that there is a file for a database, and that it is not readable by all. SQLite gives its logs the same mode.
pub(crate) fn make_private_file(path: &Path) -> std::io::Result<()> {
    // Closing a file that SQLite has open would drop its locks, so one that is there is never opened.
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        options.mode(0o600);
        if path.metadata().is_ok_and(|it| it.permissions().mode() & 0o777 == 0o644) {
            let _ = std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o600));
        }
    }
    match options.write(true).create_new(true).open(path) {
        Err(error) if !path.exists() => Err(error),
        _ => Ok(()),
    }
}

/// A connection to a folder's database. SQLite does not wait for another process that is starting the log, so this does.
async fn first_connection(url: &str) -> Result<Db> {
    let mut db = Db::connect(url).await?;
    for _ in 0..100 {
        match db.execute(SQLITE_SETTINGS).await.map_err(Fault::from) {
            Err(fault) if fault.cause == Cause::Unavailable => {
                tokio::time::sleep(Duration::from_millis(50)).await
            }
            _ => break,
        }
    }
    db.execute(SQLITE_SETTINGS).await?;
    Ok(db)
}

/// Makes a pool run some statements on each new connection.
fn starting_with(options: AnyPoolOptions, statements: String) -> AnyPoolOptions {
    options.after_connect(move |db, _| {
        let statements = sqlx::raw_sql(sqlx::AssertSqlSafe(statements.clone()));
        Box::pin(async move { db.execute(statements).await.map(drop) })
    })
}

impl Register {
    /// Connects to a store, unless it is a folder with no register that may not be given one.
    pub(crate) async fn connect(location: &Location, may_create: bool) -> Result<Option<Self>> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().max_connections(8).acquire_timeout(Duration::from_secs(70));
        let (pool, scoped) = match location {
            Location::Folder(folder) if !may_create && !folder.join(DATABASE).exists() => {
                return Ok(None);
            }
            Location::Folder(folder) => {
                let unusable = |error| Fault::invalid(format!("{location} can't hold a register: {error}"));
                make_private(folder).map_err(unusable)?;
                let path = std::path::absolute(folder.join(DATABASE))?;
                make_private_file(&path).map_err(unusable)?;
                // A URL's path is decoded, and sqlx does not encode a `%` that is in it.
                let url = SqliteConnectOptions::new()
                    .filename(path.to_string_lossy().replace('%', "%25"))
                    .to_url_lossy();
                // A pool would try a damaged file until its time ran out, and then not say why.
                let (first, options) =
                    (first_connection(url.as_str()).await?, options.test_before_acquire(false));
                let pool =
                    starting_with(options.clone(), SQLITE_SETTINGS.into()).connect(url.as_str()).await?;
                first.close().await?;
                let views = format!("{SQLITE_SETTINGS}; {}", scope::views("main."));
                (pool, starting_with(options, views).connect_lazy(url.as_str())?)
            }
            Location::Postgres(url) => {
                // A pool would try until its time ran out, and then not say why.
                let refused =
                    |error| Fault::new(Cause::Unavailable, format!("{location} can't be opened: {error}"));
                Db::connect(url).await.map_err(refused)?.close().await?;
                let options = options.acquire_timeout(Duration::from_secs(10));
                (
                    options.clone().connect_lazy(url)?,
                    starting_with(options, scope::views("")).connect_lazy(url)?,
                )
            }
        };
        Ok(Some(Self {
            pool,
            scoped,
            scope: None,
            location: location.clone(),
            storing: Arc::default(),
            reading: Arc::default(),
        }))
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
        let Some(scope) = &self.scope else { return Ok(self.pool.begin_with(begin).await?) };
        let mut tx = self.scoped.begin_with(begin).await?;
        scope.enter(&mut tx).await?;
        Ok(tx)
    }

    /// The same register, in which an account reads only some units' records. With no units it reads all.
    ///
    /// Writing is not narrowed, so whatever writes must first read its record.
    #[must_use]
    pub fn seen_by(&self, account: &str, units: &[String]) -> Self {
        let scope = (!units.is_empty())
            .then(|| Arc::new(Scope { account: account.to_owned(), units: units.to_vec() }));
        Self { scope, ..self.clone() }
    }

    /// Whether it shows only some units.
    pub fn is_limited(&self) -> bool {
        self.scope.is_some()
    }

    pub(crate) fn whole(&self) -> Self {
        self.seen_by("", &[])
    }

    /// Refuses what only someone who sees every record may do.
    pub fn check_whole(&self) -> Result<()> {
        match self.scope {
            Some(_) => {
                Err(Fault::new(Cause::Forbidden, "this needs an account that is not limited to some units"))
            }
            None => Ok(()),
        }
    }

    /// The only transaction that may write, until it ends.
    pub(crate) async fn write(&self) -> Result<Tx> {
        self.write_in(turns::Turn::Alone).await
    }

    pub(crate) async fn write_in(&self, turn: turns::Turn) -> Result<Tx> {
        if !self.is_shared() {
            return Ok(self.pool.begin_with("BEGIN IMMEDIATE").await?);
        }
        let mut tx = self.pool.begin().await?;
        turn.take(&mut tx).await?;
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

    /// Writes SQLite's file afresh, since its pages keep stale copies of rows that have moved.
    pub(crate) async fn compact(&self) -> Result<()> {
        Ok(self.pool.execute("VACUUM").await.map(drop)?)
    }

    /// Empties SQLite's log into its file, unless someone is reading an older state. It holds writers up only briefly.
    pub(crate) async fn empty_log(&self) -> Result<bool> {
        if self.is_shared() {
            return Ok(true);
        }
        let mut db = self.pool.acquire().await?.detach();
        db.execute("PRAGMA busy_timeout = 100").await?;
        let is_busy = sql!("PRAGMA wal_checkpoint(TRUNCATE)").number(&mut db).await;
        db.close().await?;
        Ok(is_busy? == 0)
    }

    /// Closes the connections, which leaves a folder's register as one file.
    pub async fn close(&self) {
        self.scoped.close().await;
        self.pool.close().await;
    }
}
