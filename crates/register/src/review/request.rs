//! What a reviewer asks for.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::item::review::Action;
use crate::text::Place;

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
    /// The path of a pack's field, or a section.
    pub name: Option<String>,
    /// A row's fields as `extract` names them, with `amount` for a sum in words; for a pack, `value`.
    #[serde(default)]
    #[schema(value_type = Object)]
    pub values: Map<String, Value>,
    /// Where it is written.
    pub place: Option<Place>,
    /// The words that say it, in place of `place`. They are looked for in the documents.
    pub quote: Option<String>,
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
    /// A round's name, or another period.
    pub period: Option<String>,
    /// What is published in place of a released row's entity.
    pub wording: Option<String>,
    /// Make the same correction or removal in each return that has the same answer, and no review of it.
    #[serde(default)]
    pub alike: bool,
}
