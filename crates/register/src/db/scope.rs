//! Limits what an account reads to some units of the roster.
//!
//! Temporary views take the names of the tables, so no query needs to know of the limit, and none can forget it.

use super::sql::{Db, insert};
use crate::fault::Result;

/// The tables whose rows each belong to one `record`.
pub(crate) const OF_RECORDS: [&str; 9] =
    ["sources", "readings", "reviews", "repeats", "names", "holes", "answers", "passages", "checks"];

/// The forms of some units' people, and what the account itself has added that is linked to no one.
pub(super) struct Scope {
    pub(super) account: String,
    pub(super) units: Vec<String>,
}

/// The statements that set a connection up. `schema` stands before the name of a real table.
pub(super) fn views(schema: &str) -> String {
    let own = [
        ("roster", "lower(unit) IN (SELECT lower(unit) FROM seen)"),
        (
            "records",
            "roster_id IN (SELECT id_key FROM roster) OR roster_id IS NULL AND added_by IN (SELECT account FROM seen)",
        ),
        ("uploads", "made_by IN (SELECT account FROM seen)"),
        ("arrivals", "upload IN (SELECT id FROM uploads)"),
        ("earlier_roster", "1 = 0"),
    ];
    let all =
        own.into_iter().chain(OF_RECORDS.map(|table| {
            (table, "EXISTS (SELECT 1 FROM records seen_record WHERE seen_record.id = record)")
        }));
    let views = all.map(|(table, condition)| {
        format!("CREATE TEMP VIEW {table} AS SELECT * FROM {schema}{table} WHERE {condition};")
    });
    format!("CREATE TEMP TABLE seen (account TEXT, unit TEXT); {}", views.collect::<String>())
}

impl Scope {
    /// Fills the views for one transaction. A reader's is never committed, so the next finds them empty.
    pub(super) async fn enter(&self, db: &mut Db) -> Result<()> {
        insert(db, "seen", self.units.iter().map(|unit| vec![(&self.account).into(), unit.into()]).collect())
            .await
    }
}
