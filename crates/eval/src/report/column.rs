//! What every table of the report has: a column for each run, and names in words.

use crate::run::finished::Run;
use crate::run::reply::Reply;

/// A run under the name that tells it from the others in the report.
pub(super) struct Column<'a> {
    pub(super) name: String,
    pub(super) run: &'a Run,
    pub(super) replies: &'a [Reply],
}

pub(super) fn spaced(name: &str) -> String {
    name.replace('_', " ")
}
