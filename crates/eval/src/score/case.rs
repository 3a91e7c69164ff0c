//! The score of one document.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mistake::{Class, Mistake};
use super::pairing::{Pairing, value_class};
use crate::rate::Rate;
use crate::record::{EXTRACTED, NIL, Object, Record, SILENT};
use crate::rubric::Rubric;
use crate::run::reply::Reply;
use crate::set::case::Case;

/// How one document fared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseScore {
    /// The case.
    pub id: String,
    /// Its document.
    pub file: String,
    /// Its family in the key.
    pub family: Option<String>,
    /// The slices that it is in.
    pub slices: BTreeMap<String, String>,
    /// Whether its records are the key's, by identity.
    pub row_exact: bool,
    /// Whether every value agrees too.
    pub value_exact: bool,
    /// Whether the reader marked any row for checking.
    pub flagged: bool,
    /// Whether it gave any warning.
    #[serde(default)]
    pub warned: bool,
    /// Why it was not read, if it was not.
    pub error: Option<String>,
    /// What went wrong.
    pub mistakes: Vec<Mistake>,
}

/// Hits and totals by name, added up over a set.
#[derive(Default)]
pub(super) struct Tally {
    counts: BTreeMap<(&'static str, String), (usize, usize)>,
    /// Each row that has a confidence, and whether it is right.
    pub(super) confidences: Vec<(f64, bool)>,
}

impl Tally {
    fn add(&mut self, measure: &'static str, of: &str, hit: bool) {
        let (hits, total) = self.counts.entry((measure, of.to_owned())).or_default();
        (*hits, *total) = (*hits + usize::from(hit), *total + 1);
    }

    pub(super) fn rate(&self, measure: &'static str, of: &str) -> Rate {
        let (hits, total) = self.counts.get(&(measure, of.to_owned())).copied().unwrap_or_default();
        Rate::new(hits, total)
    }
}

fn slices(case: &Case, reply: &Reply, rubric: &Rubric) -> BTreeMap<String, String> {
    let length = reply.text.as_ref().map(|text| match text.chars().count() {
        ..1_000 => "short",
        1_000..5_000 => "medium",
        _ => "long",
    });
    let ending = case.file.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    let defaults = [
        ("document_type", Some(rubric.kind.strip_suffix('s').unwrap_or(&rubric.kind))),
        ("layout", case.slices.get("style").or(ending.as_ref()).map(String::as_str)),
        ("length", length),
        ("source", reply.source.as_deref()),
        ("locale", None),
    ];
    let defaults = defaults.map(|(name, value)| (name.to_owned(), value.unwrap_or("unknown").to_owned()));
    defaults.into_iter().chain(case.slices.clone()).collect()
}

/// Counts the groups whose state was mistaken for another.
fn confusions(want: &[Record], got: &[Record], tally: &mut Tally) {
    let groups: BTreeSet<_> = want.iter().chain(got).map(Record::group).collect();
    for group in groups {
        let count = |records: &[Record], outcome| {
            records.iter().filter(|record| record.group() == group && record.outcome() == outcome).count()
        };
        let [want_nil, want_silent, got_nil, got_silent] =
            [(want, NIL), (want, SILENT), (got, NIL), (got, SILENT)]
                .map(|(records, outcome)| count(records, outcome));
        let is_called_blank = got.iter().any(|got| {
            got.group() == group
                && got.outcome() == SILENT
                && matches!(got.reason(), None | Some("blank" | "missing"))
        });
        // A form that asks holder by holder has several absences in a group.
        tally.add("false_nil", "", got_nil > want_nil);
        tally.add("silence_as_nil", "", got_nil > want_nil && got_silent < want_silent);
        tally.add("nil_as_silence", "", got_nil < want_nil && got_silent > want_silent);
        tally.add(
            "called_blank",
            "",
            is_called_blank && got_silent > want_silent && count(want, EXTRACTED) > 0,
        );
    }
}

pub(super) fn score(
    case: &Case,
    reply: &Reply,
    output: Option<&Object>,
    rubric: &Rubric,
    tally: &mut Tally,
) -> CaseScore {
    let nothing = Object::new();
    let reading = output.unwrap_or(&nothing);
    let (want, got) = (Record::all(rubric, &case.key), Record::all(rubric, reading));
    let pairing = Pairing::new(rubric, &want, &got, reply.text.as_deref());
    let partner = |at: usize| pairing.partners[at].map(|other| &got[other]);
    let is_hit = |at: usize| partner(at).is_some_and(|got| got.is_same(&want[at]));

    for (at, record) in want.iter().enumerate() {
        ["", record.outcome()].into_iter().for_each(|outcome| tally.add("recall", outcome, is_hit(at)));
        tally.add("records", "", partner(at).is_some_and(|got| got.is_equal(record)));
        for field in rubric.record_fields() {
            let read = partner(at).and_then(|got| got.get(field));
            if record.get(field).or(read).is_some() {
                tally.add("field", field, record.get(field) == read);
            }
        }
    }
    for (other, record) in got.iter().enumerate() {
        let hit = pairing.partners.iter().position(|&partner| partner == Some(other)).is_some_and(is_hit);
        ["", record.outcome()].into_iter().for_each(|outcome| tally.add("precision", outcome, hit));
        let is_whole =
            (0..want.len()).all(|at| want[at].group() != record.group() || pairing.partners[at].is_some());
        tally
            .confidences
            .extend(record.given.get("confidence").and_then(Value::as_f64).map(|it| (it, hit && is_whole)));
    }
    tally.add("record_count", "", output.is_some() && want.len() == got.len());
    confusions(&want, &got, tally);

    let mistake = |class: Class, want: &[&Record], read: &[&Record], fields: &[&String]| Mistake {
        class,
        family: class.family(),
        severity: case.severity.unwrap_or(class.severity()),
        // A dropped record has no row to carry a doubt, so its neighbours' count.
        doubted: match (read, want) {
            ([], [want, ..]) => got.iter().any(|got| got.group() == want.group() && got.is_doubted()),
            _ => read.iter().any(|got| got.is_doubted()),
        },
        fields: match (want, read) {
            ([want], [got]) => want.differences(got, fields.iter().copied()),
            _ => Vec::new(),
        },
        want: want.iter().map(|record| record.shown(fields.iter().copied())).collect(),
        got: read.iter().map(|record| record.shown(fields.iter().copied())).collect(),
        spans: read.iter().flat_map(|record| record.spans()).collect(),
    };
    let record_fields: Vec<&String> = rubric.record_fields().collect();
    let mut mistakes: Vec<Mistake> = pairing
        .differences
        .iter()
        .map(|difference| {
            let want: Vec<&Record> = difference.want.iter().map(|&at| &want[at]).collect();
            let got: Vec<&Record> = difference.got.iter().map(|&at| &got[at]).collect();
            mistake(difference.class, &want, &got, &record_fields)
        })
        .collect();

    let (want_form, got_form) = (Record::new(rubric, &case.key), Record::new(rubric, reading));
    for field in rubric.form_fields().filter(|field| case.key.contains_key(*field)) {
        let agrees = output.is_some() && want_form.get(field) == got_form.get(field);
        tally.add("field", field, agrees);
        if !agrees && rubric.form_values.contains(field) {
            let class = value_class(&want_form, &got_form, std::slice::from_ref(field));
            mistakes.push(mistake(class, &[&want_form], &[&got_form], &[field]));
        }
    }
    if output.is_none() {
        let unread = mistake(Class::Unread, &want.iter().collect::<Vec<_>>(), &[], &record_fields);
        mistakes = vec![Mistake { doubted: true, ..unread }];
    }
    CaseScore {
        id: case.id.clone(),
        file: case.file.clone(),
        family: case.family.clone(),
        slices: slices(case, reply, rubric),
        row_exact: output.is_some() && want.len() == got.len() && (0..want.len()).all(is_hit),
        value_exact: mistakes.is_empty(),
        flagged: output.is_none() || got.iter().any(Record::is_doubted),
        warned: reading.get("warnings").and_then(Value::as_array).is_some_and(|it| !it.is_empty()),
        error: output
            .is_none()
            .then(|| reply.error.clone().unwrap_or_else(|| "there is no reading".to_owned())),
        mistakes,
    }
}
