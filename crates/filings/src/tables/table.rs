//! A table of figures, as the index stores it.

use affiant_core::Span;
use serde::{Deserialize, Serialize};

use crate::amount::Amount;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Statement {
    Income,
    Balance,
    CashFlow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    CurrentAssets,
    OtherAssets,
    CurrentLiabilities,
    OtherLiabilities,
    Operating,
    Investing,
    Financing,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct FigureCell {
    pub(crate) span: Span,
    pub(crate) column: usize,
    /// None in a column for a quarter or for a change.
    pub(crate) year: Option<i16>,
    /// With its scale, and the sign that is printed.
    pub(crate) amount: Amount,
    /// What its last digit is worth, unless the table does not give its scale.
    pub(crate) scale: Option<i64>,
    /// Its place among the filing's tags.
    pub(crate) tag: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) label: String,
    pub(crate) words: Vec<String>,
    /// The sub-heading that it stands under.
    pub(crate) section: Vec<String>,
    pub(crate) part: Option<Part>,
    pub(crate) cells: Vec<FigureCell>,
}

impl Row {
    /// The ways in which its label can be read: alone, and with its sub-heading.
    pub(crate) fn names(&self) -> impl Iterator<Item = Vec<String>> {
        let joined = match &self.words[..] {
            [] => [&["total".to_owned()], &self.section[..]].concat(),
            [only] if only == "total" => [&self.words[..], &self.section[..]].concat(),
            _ => [&self.section[..], &self.words[..]].concat(),
        };
        [self.words.clone(), joined].into_iter()
    }

    pub(crate) fn cell(&self, year: i16) -> Option<&FigureCell> {
        self.cells.iter().find(|cell| cell.year == Some(year))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Table {
    /// With its titles and header.
    pub(crate) span: Span,
    pub(crate) statement: Option<Statement>,
    /// Whether its title says so, and not only its rows.
    pub(crate) is_titled: bool,
    /// The nearest first.
    pub(crate) titles: Vec<String>,
    pub(crate) intro: String,
    /// The words of each column's heading, apart from its period.
    pub(crate) columns: Vec<Vec<String>>,
    pub(crate) rows: Vec<Row>,
}
