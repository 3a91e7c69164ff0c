//! Adds a doubt to a section's rows.

use crate::record::Row;

/// More reasons than this tell a reviewer nothing new.
const MOST_DOUBTS: usize = 4;

pub(super) fn doubt(rows: &mut [Row], reason: String) {
    if let Some(row) =
        rows.last_mut().filter(|row| !row.doubts.contains(&reason) && row.doubts.len() < MOST_DOUBTS)
    {
        row.doubts.push(reason);
    }
}
