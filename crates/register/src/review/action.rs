//! What a reviewer asks for, and what is kept of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::Place;

/// What a review does. It is about a reading, and never about a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The `item` is read right. Without one, every item that has no review yet is.
    Verify,
    /// The `item` is misread.
    Flag,
    /// The `item` should have these `values`.
    Correct,
    /// A row with these `values` was missed. For a pack, the field `name` was.
    Add,
    /// The row `item` is not in the document.
    Remove,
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

/// A review as it is asked for.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// What to do.
    pub action: Action,
    /// The record's `version` when the reviewer looked at it.
    pub seen: String,
    /// An item's `key`.
    pub item: Option<String>,
    /// The path of a pack's field.
    pub name: Option<String>,
    /// A row's fields as `extract` names them, with `amount` for a sum in words; for a pack, `value`.
    #[serde(default)]
    #[schema(value_type = Object)]
    pub values: Map<String, Value>,
    /// Where it is written.
    pub place: Option<Place>,
    /// Where it was learnt, if it is in no document.
    pub source: Option<String>,
    /// For other reviewers.
    pub note: Option<String>,
    /// Which of a conflict's values, from 0.
    pub choice: Option<usize>,
    /// A review's id.
    pub review: Option<i64>,
    /// A person's id.
    pub person: Option<i64>,
    /// An id in the roster.
    pub roster_id: Option<String>,
    /// A declaration's id.
    pub by: Option<i64>,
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
    pub evidence: Vec<Value>,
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
        }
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
