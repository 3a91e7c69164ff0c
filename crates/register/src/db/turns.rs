//! How writers share PostgreSQL.
//!
//! Most writes are rare and run alone. Adding files runs beside other adding, and claims each thing that two writers could
//! both decide on: a file, a return, a staff number or a person. A claim never waits, so writers can't deadlock. One that
//! finds its claim taken starts again alone.

use super::sql::{Db, sql};
use crate::fault::{Cause, Fault, Result};

/// The advisory lock that every writer takes, alone or shared.
const WRITERS: i64 = 0x61_66_66_69_61_6E_74;
const TAKEN: &str = "another writer has the same file or person";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Alone,
    Beside,
}

impl Turn {
    pub(super) async fn take(self, db: &mut Db) -> Result<()> {
        let lock = match self {
            Self::Alone => "SELECT 1 FROM pg_advisory_xact_lock(?)",
            Self::Beside => {
                "SELECT set_config('affiant.beside', 'on', true) FROM pg_advisory_xact_lock_shared(?)"
            }
        };
        sql!(lock, WRITERS).rows(db).await.map(drop)
    }
}

pub(crate) fn is_taken(fault: &Fault) -> bool {
    fault.cause == Cause::Conflict && fault.message == TAKEN
}

/// Keeps other writers from these keys until the transaction ends. Read what depends on a key only after claiming it.
pub(crate) async fn claim(db: &mut Db, keys: &[impl AsRef<str> + Sync]) -> Result<()> {
    if keys.is_empty() || db.backend_name() != "PostgreSQL" {
        return Ok(());
    }
    let taken = "SELECT COUNT(*) FROM unnest(string_to_array(?, chr(10))) AS key WHERE CASE \
        WHEN current_setting('affiant.beside', true) = 'on' THEN NOT pg_try_advisory_xact_lock(hashtextextended(key, 0)) END";
    let keys = keys.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("\n");
    match sql!(taken, keys).number(db).await {
        Ok(0) => Ok(()),
        Err(fault) if fault.cause == Cause::Unavailable => Err(fault),
        // The server may also have no room for more locks.
        _ => Err(Fault::new(Cause::Conflict, TAKEN)),
    }
}

/// Runs `$work` in a transaction of `$turn` and commits it. If a claim is taken, it runs once more, alone.
macro_rules! in_turn {
    ($register:expr, $turn:expr, |$db:ident, $now:pat_param| $work:expr) => {{
        let mut turn = if $register.is_shared() { $turn } else { $crate::db::turns::Turn::Alone };
        loop {
            let (mut tx, $now) = ($register.write_in(turn).await?, turn);
            let $db: &mut $crate::db::Db = &mut tx;
            match $work {
                Err(fault)
                    if turn == $crate::db::turns::Turn::Beside && $crate::db::turns::is_taken(&fault) =>
                {
                    tx.rollback().await?;
                    turn = $crate::db::turns::Turn::Alone;
                }
                done => {
                    let done = done?;
                    tx.commit().await?;
                    break done;
                }
            }
        }
    }};
}
pub(crate) use in_turn;
