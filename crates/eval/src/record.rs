//! A record of a key or of a reading, ready to compare.

use std::collections::BTreeMap;

use affiant_core::name::entity_norm;
use serde_json::Value;

use crate::rubric::{DECLARATIONS, Rubric, text_of};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;

pub(crate) const EXTRACTED: &str = "EXTRACTED";
pub(crate) const AMBIGUOUS: &str = "AMBIGUOUS";
pub(crate) const NIL: &str = "NIL_DECLARED";
pub(crate) const SILENT: &str = "NOT_STATED";

pub(crate) struct Record<'a> {
    rubric: &'a Rubric,
    pub(crate) given: &'a Object,
    /// Normalised, and without the nulls.
    values: BTreeMap<&'a str, String>,
}

/// The `rows` of a key's line or of a reading.
pub(crate) fn rows(form: &Object) -> impl Iterator<Item = &Object> {
    form.get("rows").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object)
}

pub(crate) fn text(object: &Object, field: &str) -> Option<String> {
    text_of(object.get(field)?)
}

/// A declaration's derived field, so that neither a key nor another tool has to work it out.
fn derived(row: &Object, field: &str) -> Option<String> {
    let has = |field| text(row, field).is_some();
    match field {
        "entity_norm" => text(row, "entity").map(|name| entity_norm(&name)),
        "held_via" => match text(row, "holder")?.as_str() {
            "self" | "joint" => Some("direct".to_owned()),
            _ => Some("family_member".to_owned()),
        },
        "amount_basis" if has("amount_cents") => Some("exact".to_owned()),
        "amount_basis" if has("amount_low_cents") || has("amount_high_cents") => Some("range".to_owned()),
        _ => None,
    }
}

impl<'a> Record<'a> {
    pub(crate) fn new(rubric: &'a Rubric, given: &'a Object) -> Self {
        let value = |field: &'a String| {
            let value = match given.get(field) {
                Some(value) => rubric.normalised(field, value).unwrap_or_else(|_| text_of(value)),
                None if rubric.kind == DECLARATIONS => derived(given, field),
                None => None,
            };
            Some((field.as_str(), value?))
        };
        Self { rubric, given, values: rubric.fields().filter_map(value).collect() }
    }

    pub(crate) fn all(rubric: &'a Rubric, form: &'a Object) -> Vec<Self> {
        rows(form).map(|row| Self::new(rubric, row)).collect()
    }

    pub(crate) fn get(&self, field: &str) -> Option<&str> {
        self.values.get(field).map(String::as_str)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.get(self.rubric.name.as_ref()?)
    }

    pub(crate) fn group(&self) -> Option<&str> {
        self.get(self.rubric.group.as_ref()?)
    }

    /// Where the rubric has no outcomes, every record states something.
    pub(crate) fn outcome(&self) -> &str {
        self.rubric.outcome.as_ref().map_or(EXTRACTED, |field| self.get(field).unwrap_or_default())
    }

    pub(crate) fn is_absence(&self) -> bool {
        matches!(self.outcome(), NIL | SILENT)
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        self.given.get("reason")?.as_str()
    }

    /// Whether the reader asked for this record to be checked.
    pub(crate) fn is_doubted(&self) -> bool {
        let doubts = self.given.get("doubts");
        self.reason() == Some("unparsed")
            || doubts.is_some_and(|it| {
                it.as_array().map_or_else(|| text_of(it).is_some(), |list| !list.is_empty())
            })
    }

    pub(crate) fn differences<'f>(
        &self,
        other: &Self,
        fields: impl IntoIterator<Item = &'f String>,
    ) -> Vec<String> {
        fields.into_iter().filter(|field| self.get(field) != other.get(field)).cloned().collect()
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.rubric.identity.iter().all(|field| self.get(field) == other.get(field))
    }

    pub(crate) fn is_equal(&self, other: &Self) -> bool {
        self.rubric.record_fields().all(|field| self.get(field) == other.get(field))
    }

    /// The fields that have a value, as a person should see them.
    pub(crate) fn shown<'f>(&self, fields: impl IntoIterator<Item = &'f String>) -> Object {
        let shown = |field: &String| {
            let value = self.get(field)?;
            Some((field.clone(), text(self.given, field).unwrap_or_else(|| value.to_owned()).into()))
        };
        fields.into_iter().filter_map(shown).collect()
    }

    /// Where its evidence stands in the document's text, in Unicode scalar values.
    pub(crate) fn spans(&self) -> impl Iterator<Item = [usize; 2]> {
        let entries = self.given.get("evidence").and_then(Value::as_array).into_iter().flatten();
        entries.filter_map(|entry| Some([entry["start"].as_u64()? as usize, entry["end"].as_u64()? as usize]))
    }
}
