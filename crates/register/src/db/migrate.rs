//! The stored format, and the steps from each earlier one.

use sqlx::AssertSqlSafe;

use super::sql::{Db, sql};
use crate::clock::now;
use crate::fault::{Fault, Result};

/// A step is never edited once it is released. Add another, and a fixture of the format that it leaves.
const STEPS: [&str; 3] = [include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql")];

/// The format that this version writes.
pub const FORMAT: i64 = STEPS.len() as i64;

/// The format of what is stored, which is 0 for a store that is no register yet.
pub(super) async fn format(db: &mut Db, is_shared: bool) -> Result<i64> {
    let tables = match is_shared {
        true => sql!("SELECT COUNT(to_regclass('migrations'))"),
        false => sql!("SELECT COUNT(*) FROM sqlite_master WHERE name = 'migrations'"),
    };
    if tables.number(db).await? == 0 {
        return Ok(0);
    }
    match sql!("SELECT MAX(format) FROM migrations").number(db).await? {
        format if format > FORMAT => Err(Fault::invalid(format!(
            "the register is in format {format}, and this affiant knows formats up to {FORMAT}; use a newer affiant"
        ))),
        format => Ok(format),
    }
}

/// Takes every step that is due, within the caller's transaction.
pub(super) async fn migrate(db: &mut Db, is_shared: bool) -> Result<i64> {
    let (id, bytes) = match is_shared {
        true => ("BIGSERIAL PRIMARY KEY", "BYTEA"),
        false => ("INTEGER PRIMARY KEY AUTOINCREMENT", "BLOB"),
    };
    let from = format(db, is_shared).await?;
    sql!("CREATE TABLE IF NOT EXISTS migrations (format BIGINT PRIMARY KEY, made_at TEXT NOT NULL)")
        .run(db)
        .await?;
    for format in from + 1..=FORMAT {
        let step = STEPS[format as usize - 1].replace("{id}", id).replace("{bytes}", bytes);
        sqlx::Executor::execute(&mut *db, sqlx::raw_sql(AssertSqlSafe(step))).await?;
        sql!("INSERT INTO migrations VALUES (?, ?)", format, now()).run(db).await?;
    }
    Ok(from)
}
