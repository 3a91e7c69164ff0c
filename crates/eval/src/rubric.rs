//! Which fields of a record are compared, and how. A set declares it in `set.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::normalise::Step;
use crate::problem::{Problem, parse_toml, read_text};

pub(crate) const DECLARATIONS: &str = "declarations";
pub(crate) const PACKS: &str = "packs";
const BUILT_IN: [(&str, &str); 2] = [
    (DECLARATIONS, include_str!("../rubrics/declarations.toml")),
    (PACKS, include_str!("../rubrics/packs.toml")),
];

/// How a set's records are compared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rubric {
    /// What the documents are.
    pub kind: String,
    /// Two records are the same when these fields agree.
    pub identity: Vec<String>,
    /// The further fields that the stricter score needs.
    pub values: Vec<String>,
    /// Fields that a document has once, and that the stricter score needs.
    pub form_values: Vec<String>,
    /// Fields that a document has once, and that fail no document.
    pub also_report: Vec<String>,
    /// The identity field that holds words from the document.
    pub(crate) name: Option<String>,
    /// The identity field that says which question a record answers.
    pub(crate) group: Option<String>,
    /// The identity field that holds an outcome such as `NIL_DECLARED`.
    pub(crate) outcome: Option<String>,
    /// Values that are the same as null.
    pub(crate) no_value: Vec<String>,
    pub(crate) normalise: BTreeMap<String, Vec<Step>>,
    /// The only values that a field may have in the key.
    pub(crate) labels: BTreeMap<String, Vec<String>>,
    /// A field may have other values than these, but not a misspelling of one.
    pub(crate) usual_labels: BTreeMap<String, Vec<String>>,
}

impl Rubric {
    /// The rubric for a kind of document that affiant reads.
    pub fn built_in(kind: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(name, _)| *name == kind)?;
        Some(toml::from_str(text).expect("a built-in rubric is valid"))
    }

    /// A file that names no identity fields adjusts the built-in rubric of its kind.
    pub(crate) fn load(file: &Path) -> Result<Self, Problem> {
        let text = if file.exists() { read_text(file)? } else { String::new() };
        let mut own: Self = parse_toml(file, &text)?;
        if own.identity.is_empty() {
            let kind = if own.kind.is_empty() { DECLARATIONS } else { &own.kind };
            let unknown = || {
                Problem::in_file(file, format!("`{kind}` is no built-in kind, so list its `identity` fields"))
            };
            own = Self::built_in(kind).ok_or_else(unknown)?.adjusted(own);
        } else if own.kind.is_empty() {
            own.kind = "records".to_owned();
        }
        let line_of =
            |word: &str| text.lines().position(|line| line.trim_start().starts_with(word)).map(|at| at + 1);
        let fault =
            |word: &str, message: String| Problem { line: line_of(word), ..Problem::in_file(file, message) };
        for (role, field) in [("name", &own.name), ("group", &own.group), ("outcome", &own.outcome)] {
            if let Some(field) = field.as_ref().filter(|field| !own.identity.contains(field)) {
                return Err(fault(
                    role,
                    format!("`{role}` is `{field}`, which is not one of the `identity` fields"),
                ));
            }
        }
        let unused = own.normalise.keys().find(|field| !own.fields().any(|known| known == *field));
        match unused.filter(|field| line_of(field).is_some()) {
            Some(field) => {
                Err(fault(field, format!("`{field}` is normalised and never compared; check its spelling")))
            }
            None => Ok(own),
        }
    }

    fn adjusted(mut self, own: Self) -> Self {
        let lists = [
            (&mut self.values, own.values),
            (&mut self.form_values, own.form_values),
            (&mut self.also_report, own.also_report),
            (&mut self.no_value, own.no_value),
        ];
        lists.into_iter().filter(|(_, given)| !given.is_empty()).for_each(|(list, given)| *list = given);
        self.normalise.extend(own.normalise);
        self.labels.extend(own.labels);
        self.usual_labels.extend(own.usual_labels);
        self
    }

    /// The fields of a record.
    pub fn record_fields(&self) -> impl Iterator<Item = &String> {
        self.identity.iter().chain(&self.values)
    }

    /// The fields that a document has once.
    pub(crate) fn form_fields(&self) -> impl Iterator<Item = &String> {
        self.form_values.iter().chain(&self.also_report)
    }

    /// Every field that is compared.
    pub fn fields(&self) -> impl Iterator<Item = &String> {
        self.record_fields().chain(self.form_fields())
    }

    /// How a field is compared, in words.
    pub fn comparison(&self, field: &str) -> String {
        let steps: Vec<&str> = self.steps(field).iter().map(|step| step.meaning()).collect();
        if steps.is_empty() { "exactly".to_owned() } else { steps.join("; ") }
    }

    fn steps(&self, field: &str) -> &[Step] {
        self.normalise.get(field).map_or(&[], Vec::as_slice)
    }

    /// A value as it is compared, or what it should have been.
    pub(crate) fn normalised(&self, field: &str, value: &Value) -> Result<Option<String>, &'static str> {
        let Some(text) = text_of(value).filter(|text| !self.no_value.contains(text)) else { return Ok(None) };
        self.steps(field).iter().try_fold(text, |text, step| step.apply(&text)).map(Some)
    }

    /// Why a value can't stand in a key, if it can't.
    pub(crate) fn fault(&self, field: &str, value: &Value) -> Option<String> {
        let text = text_of(value)?;
        if let Err(expected) = self.normalised(field, value) {
            return Some(format!("`{field}` is `{text}`, and must be {expected}"));
        }
        if let Some(labels) = self.labels.get(field) {
            let known = labels.contains(&text);
            return (!known)
                .then(|| format!("`{text}` is an unknown `{field}`; use one of {}", labels.join(", ")));
        }
        let usual = self.usual_labels.get(field).filter(|usual| !usual.contains(&text))?;
        let near =
            usual.iter().find(|label| strsim::damerau_levenshtein(label, &text.to_lowercase()) <= 3)?;
        Some(format!(
            "`{text}` is an unknown `{field}`; write `{near}`, or list it under [labels] in set.toml"
        ))
    }
}

/// A value as text. Null and empty text are no value.
pub(crate) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}
