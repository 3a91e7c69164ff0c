//! The kinds of record.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a record is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One person's declaration of interests.
    #[serde(alias = "declarations")]
    Declaration,
    /// Several documents, merged.
    #[serde(alias = "packs")]
    Pack,
    /// A 10-K.
    #[serde(alias = "filings")]
    Filing,
    /// A file that gave none of these.
    #[serde(alias = "failures")]
    Failure,
}
