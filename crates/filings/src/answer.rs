//! What a question gets: an answer made of cited evidence, or an abstention that says what is missing.

use affiant_core::{Evidence, Warning};
use serde::{Deserialize, Serialize};

use crate::amount::Unit;

/// Evidence from a filing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    /// The words and their place.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The registrant.
    pub company: String,
    /// That of the filing, which for an earlier year's figure is not the figure's.
    pub fiscal_year: i16,
    /// Such as `10-K`.
    pub form: String,
    /// The Item that it stands under.
    pub item: Option<String>,
    /// The number at the foot of its page, in HTML.
    pub printed_page: Option<String>,
    /// For a figure in a table, its row's label.
    pub label: Option<String>,
}

/// A piece of evidence that a search gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// The passage.
    #[serde(flatten)]
    pub citation: Citation,
    /// From 0 to 1. One that holds a cited figure has 1.
    pub score: f32,
    /// Which of the question's terms it holds.
    pub terms: Vec<String>,
}

/// One figure of an answer, which has several if the question names several companies or years.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The registrant.
    pub company: String,
    /// The year that it is of, or the last of them.
    pub fiscal_year: i16,
    /// What it measures.
    pub label: String,
    /// A decimal in whole units.
    pub value: String,
    /// Its unit.
    pub unit: Unit,
}

/// Whether there is an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// There is.
    Answered,
    /// There is a reason instead.
    #[default]
    Abstained,
}

/// What kind of thing an abstention lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lack {
    /// No filing could be read.
    EmptyCorpus,
    /// The question is about a company that has no filing here.
    CompanyAbsent,
    /// It could be about several.
    AmbiguousCompany,
    /// No filing covers the period.
    PeriodAbsent,
    /// It names no year, and there are filings for several.
    AmbiguousYear,
    /// A figure that the answer needs was not found.
    OperandAbsent,
    /// Several figures fit, and they differ.
    AmbiguousFigure,
    /// The statements are in a document that was not given.
    DocumentAbsent,
    /// The parts of a total do not add up to it.
    Mismatch,
    /// The arithmetic can't be done, as for growth from a loss.
    Undefined,
    /// No passage scored well enough.
    NotFound,
}

/// Why there is no answer.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Missing(pub(crate) Lack, pub(crate) String);

/// The result for one question.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// As it was asked.
    pub question: String,
    /// Whether there is an answer.
    pub status: Status,
    /// In words, with a number in square brackets for each citation.
    pub answer: Option<String>,
    /// A decimal in whole units, if the answer is one figure.
    pub value: Option<String>,
    /// Its unit.
    pub unit: Option<Unit>,
    /// Each operand, and each piece of arithmetic.
    pub steps: Vec<String>,
    /// What is missing.
    pub reason: Option<String>,
    /// The kind of thing that is.
    pub reason_code: Option<Lack>,
    /// Every figure that the answer states.
    pub figures: Vec<Figure>,
    /// For a question that passages answer, the score that is held against the threshold.
    pub confidence: Option<f32>,
    /// What ranked the passages.
    pub search: String,
    /// What a reader should know.
    pub warnings: Vec<Warning>,
    /// The evidence for the answer.
    pub citations: Vec<Citation>,
    /// The ten best passages, the cited ones first.
    pub passages: Vec<Ranked>,
}

impl Answer {
    pub(crate) fn say(&mut self, words: String) {
        (self.status, self.answer, self.reason, self.reason_code) =
            (Status::Answered, Some(words), None, None);
    }

    pub(crate) fn abstain(&mut self, Missing(lack, reason): Missing) {
        (self.status, self.answer, self.reason, self.reason_code) =
            (Status::Abstained, None, Some(reason), Some(lack));
        (self.citations, self.figures, self.steps) = Default::default();
    }

    /// The citation's number in square brackets. One that is cited twice has one number.
    pub(crate) fn cite(&mut self, citation: Citation) -> String {
        let at = self.citations.iter().position(|it| *it == citation).unwrap_or(self.citations.len());
        self.citations.extend((at == self.citations.len()).then_some(citation));
        format!("[{}]", at + 1)
    }

    pub(crate) fn warn(&mut self, code: &str, message: impl Into<String>) {
        let warning = Warning::new(code, message, None);
        self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
    }
}
