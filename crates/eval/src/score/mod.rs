//! Scores readings against a key. There is no partial credit, and a failure stays in every denominator.

mod calibration;
pub(crate) mod case;
pub(crate) mod mistake;
mod pairing;
pub(crate) mod slices;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::calibration::{Band, Calibration};
pub use self::case::CaseScore;
use self::case::Tally;
pub use self::mistake::{Class, Family, Mistake, Severity};
pub use self::slices::{Cell, Slice, Support};
use crate::rate::Rate;
use crate::record::{AMBIGUOUS, EXTRACTED, NIL, Object, SILENT};
use crate::rubric::Rubric;
use crate::run::reply::Reply;
use crate::set::case::Case;
use crate::set::golden::Set;

/// Raised whenever the same readings would get another score. Runs of two versions are not compared.
pub const VERSION: u32 = 1;

/// The headline rates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    /// Documents whose records all match by identity.
    pub row_exact: Rate,
    /// Documents whose values all match too.
    pub value_exact: Rate,
    /// Documents with the right number of records.
    pub record_count: Rate,
    /// The key's records that were read with every field right.
    pub records: Rate,
    /// Records read that are in the key, by identity.
    pub precision: Rate,
    /// The key's records that were read, by identity.
    pub recall: Rate,
    /// Documents with a wrong row that the reader had marked for checking.
    pub wrong_flagged: Rate,
    /// Documents with no wrong row that it had marked all the same.
    pub right_flagged: Rate,
}

impl Rates {
    /// Each rate with its name in JSON and its title.
    pub fn named(&self) -> [(&'static str, &'static str, Rate); 8] {
        [
            ("row_exact", "Forms with every row right", self.row_exact),
            ("value_exact", "Forms with every value right", self.value_exact),
            ("record_count", "Forms with the right number of rows", self.record_count),
            ("records", "Rows with every field right", self.records),
            ("precision", "Row precision", self.precision),
            ("recall", "Row recall", self.recall),
            ("wrong_flagged", "Wrong forms marked for checking", self.wrong_flagged),
            ("right_flagged", "Right forms marked for checking", self.right_flagged),
        ]
    }
}

/// How often one field is right, of the key's records in which the key or the reading gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldScore {
    /// The field.
    pub field: String,
    /// How often it is right.
    #[serde(flatten)]
    pub right: Rate,
}

/// Precision and recall for one outcome.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutcomeScore {
    /// Such as `NIL_DECLARED`.
    pub outcome: String,
    /// Of the records read with it, those that are in the key.
    pub precision: Rate,
    /// Of the key's records with it, those that were read.
    pub recall: Rate,
}

/// Mistakes, counted in several ways.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MistakeCounts {
    /// By family, with the zeros.
    pub families: BTreeMap<Family, usize>,
    /// By class.
    pub classes: BTreeMap<Class, usize>,
    /// By severity, with the zeros.
    pub severities: BTreeMap<Severity, usize>,
    /// Those on a row that the reader had marked, of them all.
    pub doubted: Rate,
}

/// A reader's score on a set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// How many documents the set has.
    pub forms: usize,
    /// How many were not read.
    pub failed: usize,
    /// The share whose records all match by identity.
    pub row_exact: Option<f64>,
    /// The share whose values all match too.
    pub value_exact: Option<f64>,
    /// The share of records read that are in the key.
    pub precision: Option<f64>,
    /// The share of the key's records that were read.
    pub recall: Option<f64>,
    /// Sections with a nil that the key does not have.
    pub false_nil: usize,
    /// Of those, the ones that the key has as not stated.
    pub silence_as_nil: usize,
    /// Nils read as not stated.
    pub nil_as_silence: usize,
    /// Sections with an interest that were read as blank or missing.
    pub interests_called_blank: usize,
    /// The rates with their denominators and intervals.
    pub rates: Rates,
    /// Each field.
    pub fields: Vec<FieldScore>,
    /// Each outcome.
    pub outcomes: Vec<OutcomeScore>,
    /// The mistakes, counted.
    pub mistakes: MistakeCounts,
    /// How well the confidence and the doubts tell right rows from wrong.
    #[serde(default)]
    pub calibration: Calibration,
    /// Each slice.
    pub slices: Vec<Slice>,
    /// Each case family in each slice.
    pub coverage: Vec<Cell>,
    /// Each document.
    pub cases: Vec<CaseScore>,
}

/// One document's score.
pub(crate) fn one(case: &Case, reply: &Reply, rubric: &Rubric) -> CaseScore {
    case::score(case, reply, reply.output.as_ref(), rubric, &mut Tally::default())
}

fn count<K: Ord>(known: impl IntoIterator<Item = K>, seen: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts: BTreeMap<K, usize> = known.into_iter().map(|key| (key, 0)).collect();
    seen.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

impl Score {
    /// Scores the reading that `reading` takes from each reply. A case with no reply has failed.
    pub fn new(set: &Set, replies: &[Reply], reading: impl Fn(&Reply) -> Option<&Object>) -> Self {
        let by_id: BTreeMap<&str, &Reply> = replies.iter().map(|reply| (reply.id.as_str(), reply)).collect();
        let (mut tally, absent) = (Tally::default(), Reply::default());
        let score = |case: &Case| {
            let reply = by_id.get(case.id.as_str()).copied().unwrap_or(&absent);
            case::score(case, reply, reading(reply), &set.rubric, &mut tally)
        };
        let cases: Vec<CaseScore> = set.cases.iter().map(score).collect();
        let flagged =
            |right| cases.iter().filter(|case| case.row_exact == right).map(|case| case.flagged).collect();
        let rates = Rates {
            row_exact: cases.iter().map(|case| case.row_exact).collect(),
            value_exact: cases.iter().map(|case| case.value_exact).collect(),
            record_count: tally.rate("record_count", ""),
            records: tally.rate("records", ""),
            precision: tally.rate("precision", ""),
            recall: tally.rate("recall", ""),
            wrong_flagged: flagged(false),
            right_flagged: flagged(true),
        };
        let outcome = |outcome: &str| OutcomeScore {
            outcome: outcome.to_owned(),
            precision: tally.rate("precision", outcome),
            recall: tally.rate("recall", outcome),
        };
        let field = |field: &String| FieldScore { field: field.clone(), right: tally.rate("field", field) };
        let mistakes = || cases.iter().flat_map(|case| &case.mistakes);
        let slices = slices::slices(&cases);
        Self {
            forms: cases.len(),
            failed: cases.iter().filter(|case| case.error.is_some()).count(),
            row_exact: rates.row_exact.rate,
            value_exact: rates.value_exact.rate,
            precision: rates.precision.rate,
            recall: rates.recall.rate,
            false_nil: tally.rate("false_nil", "").hits,
            silence_as_nil: tally.rate("silence_as_nil", "").hits,
            nil_as_silence: tally.rate("nil_as_silence", "").hits,
            interests_called_blank: tally.rate("called_blank", "").hits,
            rates,
            fields: set.rubric.fields().map(field).collect(),
            outcomes: set
                .rubric
                .outcome
                .iter()
                .flat_map(|_| [EXTRACTED, AMBIGUOUS, NIL, SILENT].map(outcome))
                .collect(),
            mistakes: MistakeCounts {
                families: count(Family::ALL, mistakes().map(|mistake| mistake.family)),
                classes: count([], mistakes().map(|mistake| mistake.class)),
                severities: count(Severity::ALL, mistakes().map(|mistake| mistake.severity)),
                doubted: mistakes().map(|mistake| mistake.doubted).collect(),
            },
            calibration: Calibration::new(&tally.confidences, &cases),
            coverage: slices::coverage(&cases, &slices),
            slices,
            cases,
        }
    }

    /// The counts that should be zero, each with its name in JSON and its title.
    pub fn counts(&self) -> [(&'static str, &'static str, usize); 5] {
        [
            ("false_nil", "False nils", self.false_nil),
            ("silence_as_nil", "Silences read as nil", self.silence_as_nil),
            ("nil_as_silence", "Nils read as silence", self.nil_as_silence),
            ("interests_called_blank", "Interests called blank", self.interests_called_blank),
            ("failed", "Forms not read", self.failed),
        ]
    }
}
