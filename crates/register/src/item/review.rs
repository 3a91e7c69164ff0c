//! What is kept of a review.

use affiant_core::Evidence;
use affiant_declarations::RowData;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use crate::db::parsed;

/// What a review does. It is about a reading, and never about a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The `item` is read right. Without one, every item that has no review yet is.
    Verify,
    /// The `item` is misread.
    Flag,
    /// The `item` should have these `values`, or with none this place. Another `section` moves a row.
    Correct,
    /// A row with these `values` was missed. For a pack, the field `name` was.
    Add,
    /// The row `item` is not in the document.
    Remove,
    /// The section `name` is not in the document.
    RemoveSection,
    /// The row `item` refers back, so the person's earlier rows for its question take its place.
    Carry,
    /// The `item` may be published, perhaps with a `wording` in place of its entity.
    Release,
    /// The `item` may not be published. If it is the particulars, none of the return may.
    Withhold,
    /// The declaration is for `period`. Without it, its own dates decide.
    Period,
    /// Of the values in conflict for `item`, `choice` stands.
    Choose,
    /// The earlier `review` no longer counts.
    Undo,
    /// The declaration is that of `person`, or of whoever has `roster_id`. With neither, it is of someone new.
    Link,
    /// The declaration is not that of `person`, who has the same name.
    Distinguish,
    /// The declaration `by` replaces this one. Without it, none does.
    Supersede,
}

/// A review as it is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Change {
    /// What was done.
    pub action: Action,
    /// The keys of the items that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// What it is about, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// The fields that it sets.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Object)]
    pub values: Map<String, Value>,
    /// What those fields were.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Object)]
    pub was: Map<String, Value>,
    /// Where it is written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Value>)]
    pub evidence: Vec<Evidence>,
    /// Where it was learnt, if it is in no document.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// For other reviewers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The review that is undone, the person who is meant, or the declaration that supersedes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<i64>,
    /// The roster id that a link gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_id: Option<String>,
    /// The period that is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The rows that are carried forward.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Value>)]
    pub rows: Vec<RowData>,
}

impl Change {
    pub(crate) fn new(action: Action) -> Self {
        Self {
            action,
            items: Vec::new(),
            about: String::new(),
            values: Map::new(),
            was: Map::new(),
            evidence: Vec::new(),
            source: None,
            note: None,
            other: None,
            roster_id: None,
            period: None,
            rows: Vec::new(),
        }
    }

    /// The sections whose rows it adds to, takes from or makes into something else.
    pub(crate) fn reshaped(&self) -> impl Iterator<Item = &str> {
        let sets = |field: &&str| self.values.contains_key(*field);
        let reshapes = match self.action {
            Action::Correct => ["outcome", "section", "holder"].iter().any(sets),
            action => matches!(action, Action::Add | Action::Remove | Action::RemoveSection | Action::Carry),
        };
        let own = self.items.iter().filter_map(|key| Some(key.rsplit_once('@')?.0));
        own.chain(self.values.get("section").and_then(Value::as_str)).filter(move |_| reshapes)
    }

    /// Whether two reviews are about one thing, so that the later must have seen the earlier.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.items.iter().any(|key| other.items.contains(key))
    }
}

/// Whether a review counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It does.
    #[default]
    Stands,
    /// It was undone.
    Undone,
    /// What it was about has since been read differently, and no one has looked again.
    Reopened,
    /// What it was about has since been read differently, and the new reading has been reviewed.
    Outdated,
}

/// A change, with who made it and when.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Review {
    /// Later reviews have higher ids.
    pub id: i64,
    /// The record's id.
    pub record: i64,
    /// The id of the reading that the reviewer saw.
    pub reading: i64,
    /// When, in UTC.
    pub at: String,
    /// The reviewer.
    pub by: String,
    /// Whether it counts.
    pub standing: Standing,
    /// What was done.
    #[serde(flatten)]
    pub change: Change,
}

impl Review {
    /// Whether it made the item with this key.
    pub fn added(&self, key: &str) -> bool {
        let made =
            key.rsplit_once("@added").or(key.rsplit_once("@left")).and_then(|it| it.1.split('.').next());
        made.is_some_and(|it| it.parse() == Ok(self.id))
    }

    /// Whether it is neither undone nor an undo.
    pub fn can_be_undone(&self) -> bool {
        self.standing != Standing::Undone && self.change.action != Action::Undo
    }
}

impl FromRow<'_, AnyRow> for Review {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            record: row.try_get("record")?,
            reading: row.try_get("reading")?,
            at: row.try_get("made_at")?,
            by: row.try_get("made_by")?,
            standing: Standing::Stands,
            change: parsed(row, "body")?,
        })
    }
}
