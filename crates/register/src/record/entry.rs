//! What a list shows of a record.

use affiant_core::Error;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use crate::db::{Sql, parsed, sql, variant};
use crate::form::FormFacts;
use crate::kind::Kind;
use crate::roster::matching::LinkedBy;
use crate::words::{capital, spaced};

/// How far a record's review has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Some items have no review.
    Open,
    /// A newer reading changed something that had been reviewed.
    Reopened,
    /// Every item has a review, and some are misread.
    Flagged,
    /// Every item has a review.
    Reviewed,
    /// There is nothing to review, as in a filing.
    Stored,
}

impl Status {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Open => "to review",
            Self::Reopened => "reopened",
            Self::Flagged => "misread",
            Self::Reviewed => "reviewed",
            Self::Stored => "stored",
        }
    }
}

/// One section of a declaration, in short.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Cell {
    /// Its name.
    pub section: String,
    /// Its heading, if it has one.
    pub heading: Option<String>,
    /// How many named interests it has.
    pub named: usize,
    /// Whether it has a nil.
    pub nil: bool,
    /// The reasons of its unanswered rows.
    pub unanswered: Vec<String>,
    /// `unnamed`, `unparsed` or `misread`, where it has such rows.
    pub unclear: Vec<String>,
    /// Whether a reviewer has changed it.
    pub corrected: bool,
}

impl Cell {
    /// The reasons why it could hide a name.
    pub fn holes(&self) -> impl Iterator<Item = &String> {
        self.unanswered.iter().chain(&self.unclear)
    }
}

/// The counts of a record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Summary {
    /// Which part of its file it is.
    pub part: Option<String>,
    /// The form that a declaration was made on.
    pub form: Option<FormFacts>,
    /// A declaration's sections.
    pub cells: Vec<Cell>,
    /// Whether the reader warns that some of an answer is in no row.
    pub words_left_out: bool,
    /// How many documents came with a declaration, such as a covering e-mail. They give no rows.
    pub attachments: usize,
    /// How many of them could not be opened, and so are not searched.
    pub unopened: usize,
    /// Why it should be looked at, in words.
    pub doubts: Vec<String>,
    /// How many items it has.
    pub items: usize,
    /// How many of them have a review.
    pub reviewed: usize,
    /// A failure's `code` and `message`.
    #[schema(value_type = Option<Value>)]
    pub error: Option<Error>,
}

impl Summary {
    /// The reasons why it could hide a name outside its sections.
    pub fn holes(&self) -> impl Iterator<Item = &'static str> {
        let all = [(self.words_left_out, "words_left_out"), (self.unopened > 0, "attachment")];
        all.into_iter().filter_map(|(is_so, reason)| is_so.then_some(reason))
    }
}

/// A record in a list.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Entry {
    /// It is never given to another record.
    pub id: i64,
    /// What it is.
    pub kind: Kind,
    /// The declarant, the pack's number, the company, or else the file's name.
    pub title: String,
    /// The name that its file or folder came under.
    pub source: String,
    /// When it was added, in UTC.
    pub added_at: String,
    /// The id of the person whose declaration it is.
    pub person: Option<i64>,
    /// That person's id in the roster, in capitals and digits.
    pub roster_id: Option<String>,
    /// What the link to the roster rests on.
    pub linked_by: Option<LinkedBy>,
    /// Such as `2025` or `2024/25`.
    pub period: Option<String>,
    /// The day of signing.
    pub dated: Option<String>,
    /// The id of the declaration that replaces it.
    pub superseded_by: Option<i64>,
    /// How far its review has come.
    pub status: Status,
    /// The queue puts higher numbers first.
    pub doubt: i64,
    /// Its counts.
    #[serde(flatten)]
    pub summary: Summary,
}

impl Entry {
    pub(crate) const COLUMNS: &str = "r.id, kind, title, source, added_at, person, roster_id, linked_by, period, dated, superseded_by, status, doubt, summary";

    /// The heading of one of its sections, or else the section's name in words.
    pub fn heading(&self, section: &str) -> String {
        let cell = self.summary.cells.iter().find(|it| it.section == section);
        cell.and_then(|it| it.heading.clone()).unwrap_or_else(|| capital(&spaced(section)))
    }

    /// The start of a query for entries, to be followed by a condition.
    pub(crate) fn select() -> Sql {
        sql!(&format!("SELECT {} FROM records r WHERE", Self::COLUMNS))
    }
}

impl FromRow<'_, AnyRow> for Entry {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            kind: variant(row, "kind")?,
            title: row.try_get("title")?,
            source: row.try_get("source")?,
            added_at: row.try_get("added_at")?,
            person: row.try_get("person")?,
            roster_id: row.try_get("roster_id")?,
            linked_by: variant(row, "linked_by")?,
            period: row.try_get("period")?,
            dated: row.try_get("dated")?,
            superseded_by: row.try_get("superseded_by")?,
            status: variant(row, "status")?,
            doubt: row.try_get("doubt")?,
            summary: parsed(row, "summary")?,
        })
    }
}
