//! The parts of a reading that are reviewed one by one.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::Kind;

/// The name of the item that holds a declaration's particulars.
pub(crate) const ABOUT: &str = "about";
/// The particulars that stand at the top of a declaration's JSON. The others are in its `about`.
pub(crate) const HEAD: [&str; 2] = ["declarant", "declared_on"];
/// What a reader may change without saying anything different. Stored keys were made without these.
const INCIDENTAL: [&str; 9] = [
    "evidence",
    "doubts",
    "confidence",
    "entity_norm",
    "match_key",
    "section_number",
    "heading",
    "answer",
    "email",
];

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

/// A row, a pack's field, or a declaration's particulars.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Item {
    /// It stays the same for as long as the reader says the same.
    pub key: String,
    /// The row's section, the field's path, or `about`.
    pub name: String,
    /// As `extract` or `pack` prints it, with corrections.
    pub value: Value,
    /// What each document says, where they disagree.
    pub conflict: Vec<Value>,
    /// Its review.
    pub review: Option<Mark>,
    /// Whether it is left out of the record: a removed row, or a silence that a reviewer's row has filled.
    pub hidden: bool,
}

/// A short hash of what some JSON says.
pub(crate) fn fingerprint(said: &Value) -> String {
    crate::sha256(said.to_string())[..10].to_owned()
}

impl Item {
    pub(crate) fn new(name: &str, value: Value, conflict: Vec<Value>) -> Self {
        // Nulls are left out, so that a reader that gains a field does not reopen every review.
        let fields = value.as_object().into_iter().flatten();
        let mut said: Vec<_> = fields
            .filter(|(field, value)| !value.is_null() && !INCIDENTAL.contains(&field.as_str()))
            .collect();
        said.sort_by_key(|(field, _)| *field);
        let others: Vec<&Value> = conflict.iter().map(|it| &it["value"]).collect();
        let key = format!("{name}@{}", fingerprint(&json!([said, others])));
        Self { key, name: name.to_owned(), value, conflict, review: None, hidden: false }
    }

    pub(crate) fn text(&self, field: &str) -> Option<&str> {
        self.value[field].as_str()
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.review.as_ref().map(|it| it.status)
    }

    pub(crate) fn is_row(&self) -> bool {
        self.value.get("section").is_some()
    }

    /// Whether it declares something, named or not.
    pub(crate) fn is_interest(&self) -> bool {
        matches!(self.text("outcome"), Some("EXTRACTED" | "AMBIGUOUS"))
    }

    /// Whether a reviewer has a hand in its values.
    pub(crate) fn is_amended(&self) -> bool {
        self.review.as_ref().is_some_and(|it| it.status == Verdict::Added || !it.was.is_empty())
    }

    /// Whether this nil or silence covers the holder of `interest`.
    pub(crate) fn covers(&self, interest: &Item) -> bool {
        let is_for_holder =
            self.value["holder"].is_null() || self.value["holder"] == interest.value["holder"];
        self.name == interest.name && !self.is_interest() && interest.is_interest() && is_for_holder
    }

    /// Its value, with its review if it has one.
    pub(crate) fn marked(&self) -> Value {
        let mut value = self.value.clone();
        if let Some(mark) = &self.review {
            value["review"] = json!(mark);
        }
        value
    }

    /// Such as "securities: Tarn Water plc".
    pub(crate) fn label(&self) -> String {
        self.text("entity").map_or_else(|| self.name.clone(), |entity| format!("{}: {entity}", self.name))
    }
}

pub(crate) fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a reading, as the reader gave them.
pub(crate) fn items(kind: Kind, body: &Value) -> Vec<Item> {
    let mut items = Vec::new();
    match kind {
        Kind::Declaration => {
            let mut about: Map<_, _> =
                HEAD.iter().map(|&field| (field.to_owned(), body[field].clone())).collect();
            about.extend(body["about"].as_object().cloned().unwrap_or_default());
            let places = body["about_evidence"].as_object().into_iter().flat_map(Map::values);
            about.insert("evidence".into(), places.flat_map(elements).cloned().collect());
            items.push(Item::new(ABOUT, about.into(), Vec::new()));
            let row = |row: &Value| Item::new(row["section"].as_str().unwrap_or(""), row.clone(), Vec::new());
            items.extend(elements(&body["rows"]).iter().map(row));
        }
        Kind::Pack => items.extend(body["fields"].as_object().into_iter().flatten().map(|(path, field)| {
            let conflict = elements(&body["conflicts"]).iter().find(|it| it["field"] == **path);
            Item::new(path, field.clone(), conflict.map_or(&[][..], |it| elements(&it["values"])).to_vec())
        })),
        Kind::Filing | Kind::Failure => {}
    }
    // Equal rows are told apart by their order.
    let mut seen = std::collections::HashMap::<String, usize>::new();
    for item in &mut items {
        let count = seen.entry(item.key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            item.key = format!("{}.{count}", item.key);
        }
    }
    items
}
