//! What reading a pack gives. It serialises to the JSON of `affiant pack`.

use affiant_core::{Error, Evidence, Warning};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Value, json};

/// One document of a pack.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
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
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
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

/// What the pack says of one field.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct FieldResult {
    /// `EXTRACTED`, `NIL_DECLARED` or `NOT_STATED`.
    pub outcome: &'static str,
    /// Why it is not stated: `missing`, `blank` or `unparsed`.
    pub reason: Option<&'static str>,
    /// Null if it is not stated.
    pub value: Value,
    /// What the reader had to guess at.
    pub doubts: Vec<String>,
    /// Its place in the winning document.
    pub evidence: Vec<Evidence>,
}

/// A field on which documents disagree.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Conflict {
    /// The field's path.
    pub field: String,
    /// The document whose value the record has.
    pub winner: String,
    /// Every document's value, the winner's first.
    pub values: Vec<Stated>,
}

/// One record from several documents.
#[derive(Debug, Clone, PartialEq)]
pub struct Pack {
    /// The schema's name.
    pub schema: String,
    /// The documents, in the order given.
    pub documents: Vec<Listed>,
    /// Each field by its path, in the schema's order.
    pub fields: Vec<(String, FieldResult)>,
    /// The disagreements.
    pub conflicts: Vec<Conflict>,
    /// What a handler should know about this reading.
    pub warnings: Vec<Warning>,
    /// Where a model was asked, the value that it gave for each field before grounding.
    pub ungrounded: Option<Vec<(String, Value)>>,
    /// The path of the schema's list, which the record has even when it is empty.
    pub(crate) list: Option<String>,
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

impl Pack {
    /// The values alone, nested by their paths.
    pub fn record(&self) -> Value {
        let mut record = json!({});
        for (path, field) in &self.fields {
            *slot(&mut record, path) = field.value.clone();
        }
        if let Some(list) = self.list.as_ref().map(|path| slot(&mut record, path)).filter(|it| it.is_null()) {
            *list = json!([]);
        }
        record
    }
}

struct Fields<'a>(&'a [(String, FieldResult)]);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(path, field)| (path, field)))
    }
}

impl Serialize for Pack {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serializer.serialize_struct("Pack", 6)?;
        json.serialize_field("schema", &self.schema)?;
        json.serialize_field("documents", &self.documents)?;
        json.serialize_field("conflicts", &self.conflicts)?;
        json.serialize_field("warnings", &self.warnings)?;
        json.serialize_field("fields", &Fields(&self.fields))?;
        json.serialize_field("record", &self.record())?;
        json.end()
    }
}
