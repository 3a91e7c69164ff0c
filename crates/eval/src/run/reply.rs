//! What a reader gave for one document, kept so that it can be scored again with no call.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::usage::Tokens;
use crate::record::{AMBIGUOUS, EXTRACTED, Object, Record};
use crate::set::case::Case;
use crate::set::golden::Set;

/// A reader's answer to one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// The case.
    pub id: String,
    /// The SHA-256 of the file that was read.
    pub sha256: String,
    /// The reading, with its `rows`.
    pub output: Option<Object>,
    /// Why there is no reading.
    pub error: Option<String>,
    /// What a model said, before it was checked against the document.
    pub ungrounded: Option<Object>,
    /// The endpoint's replies, as they came.
    pub raw: Vec<String>,
    /// What the calls used.
    pub usage: Tokens,
    /// How long the reading took.
    pub latency_ms: Option<f64>,
    /// The document's text, which the evidence refers to.
    pub text: Option<String>,
    /// How the document was made: `native`, `scan`, `typed` or `e-mail`.
    pub source: Option<String>,
}

impl Reply {
    /// How many warnings of one kind the reading has.
    pub(super) fn warnings(&self, code: &str) -> usize {
        let all = self.output.as_ref().and_then(|output| output.get("warnings")?.as_array());
        all.into_iter().flatten().filter(|warning| warning["code"] == code).count()
    }

    /// This reply as the one to a case.
    #[must_use]
    pub fn to(self, case: &Case) -> Self {
        Self { id: case.id.clone(), sha256: case.sha256.clone(), ..self }
    }
}

/// The null reader, which answers every section with the key's commonest outcome. It is the floor.
pub fn null_replies(set: &Set) -> Vec<Reply> {
    let rubric = &set.rubric;
    let states = |case: &Case| -> BTreeSet<(String, String)> {
        let state = |record: &Record| {
            let outcome = if record.outcome() == AMBIGUOUS { EXTRACTED } else { record.outcome() };
            Some((record.group()?.to_owned(), outcome.to_owned()))
        };
        Record::all(rubric, &case.key).iter().filter_map(state).collect()
    };
    let mut counts = BTreeMap::<String, usize>::new();
    set.cases.iter().flat_map(states).for_each(|(_, outcome)| *counts.entry(outcome).or_default() += 1);
    let commonest = counts.into_iter().max_by_key(|&(_, count)| count).map(|(outcome, _)| outcome);
    let reply = |case: &Case| {
        let groups: BTreeSet<String> = states(case).into_iter().map(|(group, _)| group).collect();
        let row = |group| Some(json!({ rubric.group.as_ref()?: group, rubric.outcome.as_ref()?: commonest }));
        let rows: Vec<Value> = groups.into_iter().filter_map(row).collect();
        Reply { output: Some(Object::from_iter([("rows".to_owned(), rows.into())])), ..Reply::default() }
            .to(case)
    };
    set.cases.iter().map(reply).collect()
}
