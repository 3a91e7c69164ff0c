//! What reviewers have made of an item, as it is shown and exported.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

/// What reviewers have made of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is read right.
    Verified,
    /// It is misread, and not yet corrected.
    Flagged,
    /// A reviewer changed it.
    Corrected,
    /// A reviewer added it.
    Added,
    /// A reviewer took it out.
    Removed,
    /// A reviewer chose it from values in conflict.
    Chosen,
}

/// The mark that a reviewed item carries into every export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mark {
    /// What was made of it.
    pub status: Verdict,
    /// By whom.
    pub by: String,
    /// When.
    pub at: String,
    /// The reviewer's note.
    pub note: Option<String>,
    /// Where a correction was learnt, if it is in no document.
    pub source: Option<String>,
    /// The reader's values for the fields that were changed.
    #[schema(value_type = Object)]
    pub was: Map<String, Value>,
}

/// What an officer decided about publishing an entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Decision {
    /// Whether it is withheld. If not, it is released.
    pub withheld: bool,
    /// The words that are published in place of its entity.
    pub wording: Option<String>,
    /// By whom.
    pub by: String,
    /// When.
    pub at: String,
}

/// A row or a pack's field with its corrections. In JSON, `review` follows the value's own fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reviewed<T> {
    /// The row or the field.
    #[serde(flatten)]
    pub inner: T,
    /// Its review, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Mark>,
}

impl<T> Reviewed<T> {
    /// What reviewers have made of it.
    pub fn verdict(&self) -> Option<Verdict> {
        self.review.as_ref().map(|it| it.status)
    }
}

impl<T> From<T> for Reviewed<T> {
    fn from(inner: T) -> Self {
        Self { inner, review: None }
    }
}

impl<T> Deref for Reviewed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}
