//! One document of a set, with its key.

use std::collections::BTreeMap;

use crate::record::Object;
use crate::score::mistake::Severity;

/// One document and its key.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Its name in the set.
    pub id: String,
    /// The document, as the key names it.
    pub file: String,
    /// Which part of the file, where it holds several.
    pub part: Option<String>,
    /// The SHA-256 of the file.
    pub sha256: String,
    /// What kind of case it is.
    pub family: Option<String>,
    /// How much a mistake on it matters, if the key says.
    pub severity: Option<Severity>,
    /// False for a case that nobody has checked yet.
    pub confirmed: bool,
    /// The slices that the key gives.
    pub slices: BTreeMap<String, String>,
    /// Its entry in the key, with its `rows`.
    pub key: Object,
    /// Where that entry starts.
    pub line: usize,
}
