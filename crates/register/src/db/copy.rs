//! Copies one register into another store.

use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{Column, Row};

use super::Register;
use super::sql::{Arg, insert, sql};
use crate::fault::{Fault, Result};

/// Each table, and the column that numbers its rows. Sign-in attempts and kept lists are left behind.
const TABLES: [(&str, Option<&str>); 24] = [
    ("files", None),
    ("chunks", None),
    ("texts", None),
    ("replies", None),
    ("people", Some("id")),
    ("roster", None),
    ("records", Some("id")),
    ("sources", None),
    ("readings", Some("id")),
    ("reviews", Some("id")),
    ("names", None),
    ("holes", None),
    ("uploads", Some("id")),
    ("arrivals", Some("id")),
    ("accounts", None),
    ("tokens", Some("id")),
    ("erasures", Some("id")),
    ("forms", Some("serial")),
    ("rounds", None),
    ("earlier_roster", None),
    ("repeats", None),
    ("answers", None),
    ("passages", None),
    ("checks", None),
];

fn values(row: &AnyRow) -> Result<Vec<Arg>, sqlx::Error> {
    let value = |column: &<sqlx::Any as sqlx::Database>::Column| {
        Ok(match column.type_info().kind() {
            AnyTypeInfoKind::Text => Arg::Text(row.try_get(column.ordinal())?),
            AnyTypeInfoKind::Blob => Arg::Bytes(row.try_get(column.ordinal())?),
            _ => Arg::Int(row.try_get(column.ordinal())?),
        })
    };
    row.columns().iter().skip(1).map(value).collect()
}

impl Register {
    /// Copies all of a folder's register into an empty one in PostgreSQL, or else nothing. Ids are kept.
    /// Gives the number of records.
    pub async fn copy_to(&self, other: &Register) -> Result<i64> {
        if self.is_shared() || !other.is_shared() {
            return Err(Fault::invalid("a register is copied from a folder to a postgres:// URL"));
        }
        let (mut from, mut to) = (self.read().await?, other.write().await?);
        for (table, numbered) in TABLES {
            if sql!(&format!("SELECT COUNT(*) FROM {table}")).number(&mut to).await? > 0 {
                return Err(Fault::invalid(format!(
                    "{} is not empty, so nothing was copied",
                    other.location()
                )));
            }
            let (mut last, at_once) = (0, if ["files", "chunks"].contains(&table) { 1_i64 } else { 200 });
            loop {
                let next = format!("SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?");
                let rows = sql!(&next, last, at_once).rows(&mut from).await?;
                let Some(end) = rows.last() else { break };
                last = end.try_get::<i64, _>(0)?;
                insert(&mut to, table, rows.iter().map(values).collect::<Result<_, _>>()?).await?;
            }
            let used =
                sql!("SELECT seq FROM sqlite_sequence WHERE name = ?", table).number(&mut from).await?;
            if numbered.is_some() && used > 0 {
                sql!("SELECT setval(pg_get_serial_sequence(?, ?), ?)", table, numbered, used)
                    .number(&mut to)
                    .await?;
            }
        }
        // The folder's queue stays behind, so its waiting files join the new one.
        sql!("UPDATE arrivals SET queued = 0 WHERE state = 'waiting'").run(&mut to).await?;
        let records = sql!("SELECT COUNT(*) FROM records").number(&mut to).await?;
        to.commit().await?;
        Ok(records)
    }
}
