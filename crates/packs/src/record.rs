//! What reading a pack gives. It serialises to the JSON of `affiant pack`.

use affiant_core::{Error, Evidence, Outcome, Warning};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// One document of a pack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listed {
    /// The path that was given.
    pub file: String,
    /// Which part of the file, where it holds several files.
    pub part: Option<String>,
    /// The SHA-256 of the innermost file, if it could be opened.
    pub sha256: Option<String>,
    /// Its type in the schema. It is `unknown` if the file could not be read.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its first and last pages, in formats that have them.
    pub pages: Option<[u32; 2]>,
    /// Why it could not be read.
    pub error: Option<Error>,
}

/// A value as one document states it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stated {
    /// The value.
    pub value: Value,
    /// The document's path.
    pub file: String,
    /// The document's type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Where it is written. It is never empty.
    pub evidence: Vec<Evidence>,
}

/// Why a pack's field has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unstated {
    /// No document has it.
    Missing,
    /// Its label is printed, with nothing beside it.
    Blank,
    /// No readable page has it, and some page could not be read.
    Unreadable,
    /// Something is written there, and it could not be made out.
    Unparsed,
}

impl Unstated {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Blank => "blank",
            Self::Unreadable => "unreadable",
            Self::Unparsed => "unparsed",
        }
    }
}

/// What the pack says of one field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldResult {
    /// Whether it has a value, is declared to be nil, or is not stated.
    pub outcome: Outcome,
    /// Why it is not stated.
    pub reason: Option<Unstated>,
    /// Null if it is not stated.
    pub value: Value,
    /// What the reader had to guess at.
    pub doubts: Vec<String>,
    /// Its place in the winning document.
    pub evidence: Vec<Evidence>,
}

/// A field on which documents disagree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The field's path.
    pub field: String,
    /// The document whose value the record has.
    pub winner: String,
    /// Every document's value, the winner's first.
    pub values: Vec<Stated>,
}

/// One record from several documents. It serialises to the JSON that `affiant pack` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pack {
    /// The path of its folder, or of its first file.
    pub source: String,
    /// The schema's name.
    pub schema: String,
    /// The documents, in the order given.
    pub documents: Vec<Listed>,
    /// The disagreements.
    pub conflicts: Vec<Conflict>,
    /// What a handler should know about this reading.
    pub warnings: Vec<Warning>,
    /// Each field by its path, in the schema's order.
    pub fields: IndexMap<String, FieldResult>,
    /// The values alone, nested by their paths.
    pub record: Value,
    /// Where a model was asked, the value that it gave for each field before grounding.
    #[doc(hidden)]
    #[serde(skip)]
    pub ungrounded: Option<Vec<(String, Value)>>,
}

/// The place of a field's value in a nested record, which is made if it is not there.
pub fn slot<'v>(record: &'v mut Value, path: &str) -> &'v mut Value {
    fn step<'v>(parent: &'v mut Value, step: &str) -> &'v mut Value {
        let Some((name, index)) = step.strip_suffix(']').and_then(|it| it.split_once('[')) else {
            return &mut parent[step];
        };
        let list = &mut parent[name];
        *list = Value::Array(list.as_array_mut().map(std::mem::take).unwrap_or_default());
        let (items, index) = (list.as_array_mut().expect("it was just made"), index.parse().unwrap_or(0));
        items.resize(items.len().max(index + 1), Value::Null);
        &mut items[index]
    }
    path.split('.').fold(record, step)
}

/// The fields' values, nested by their paths. The schema's list is there even when it is empty.
pub(crate) fn nested(fields: &[(String, FieldResult)], list: Option<&str>) -> Value {
    let mut record = json!({});
    for (path, field) in fields {
        *slot(&mut record, path) = field.value.clone();
    }
    if let Some(list) = list.map(|path| slot(&mut record, path)).filter(|it| it.is_null()) {
        *list = json!([]);
    }
    record
}
