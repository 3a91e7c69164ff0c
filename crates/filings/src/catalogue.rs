//! The measures that can be asked for: their names, where to find them, and their formulas.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use crate::amount::Unit;
use crate::pattern::Phrases;
use crate::tables::table::{Part, Statement};

const BUILT_IN: &str = include_str!("../data/measures.toml");

/// How a printed sign becomes the measure's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sign {
    #[default]
    Printed,
    /// It is never less than zero, with brackets or without.
    #[serde(alias = "outflow")]
    Cost,
    /// A charge is positive and a benefit negative, whichever has the brackets.
    Tax,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Measure {
    #[serde(skip)]
    pub(crate) name: String,
    names: Phrases,
    #[serde(deserialize_with = "plain_unit")]
    pub(crate) unit: Unit,
    pub(crate) statements: Vec<Statement>,
    pub(crate) part: Option<Part>,
    pub(crate) tags: Vec<String>,
    pub(crate) rows: Phrases,
    pub(crate) not: Phrases,
    pub(crate) with: Phrases,
    /// Labels that make a figure negative where it is printed with no sign, as "Net loss" does.
    pub(crate) negative: Phrases,
    pub(crate) sum: bool,
    pub(crate) sign: Sign,
    pub(crate) in_notes: bool,
    pub(crate) stands_for: Option<String>,
    pub(crate) in_dollars: Option<String>,
    pub(crate) in_shares: Option<String>,
    pub(crate) formulas: Vec<Spanned<String>>,
}

/// A measure names no currency, since that is each filing's own.
fn plain_unit<'d, D: serde::Deserializer<'d>>(deserializer: D) -> Result<Unit, D::Error> {
    match Unit::deserialize(deserializer)? {
        Unit::Other(_) | Unit::OtherPerShare(_) => {
            Err(serde::de::Error::custom("write USD or USD/share, which stand for a filing's own currency"))
        }
        unit => Ok(unit),
    }
}

impl Measure {
    /// Whether it is a formula, and no line of a statement.
    pub(crate) fn is_made(&self) -> bool {
        self.statements.is_empty() && !self.formulas.is_empty()
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    pub(crate) words: Phrases,
    pub(crate) measures: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CatalogueFile {
    nicknames: BTreeMap<String, String>,
    topic: Vec<Topic>,
    pub(crate) measure: BTreeMap<String, Measure>,
}

/// The built-in measures, and any that a user has added.
#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    pub(crate) measures: Vec<Measure>,
    pub(crate) topics: Vec<Topic>,
    pub(crate) nicknames: BTreeMap<String, String>,
}

impl Catalogue {
    /// The measures that ship with affiant.
    pub fn built_in() -> Self {
        let mut catalogue = Self::default();
        catalogue.merge(toml::from_str(BUILT_IN).expect("the built-in measures are valid"));
        catalogue
    }

    /// The text of the built-in measures.
    pub fn built_in_toml() -> &'static str {
        BUILT_IN
    }

    pub(crate) fn merge(&mut self, file: CatalogueFile) {
        self.nicknames.extend(file.nicknames);
        self.topics.extend(file.topic);
        for (name, mut new) in file.measure {
            new.names.prepend(name.replace(',', " ").into());
            let Some(known) = self.measures.iter_mut().find(|it| it.name.eq_ignore_ascii_case(&name)) else {
                self.measures.push(Measure { name, ..new });
                continue;
            };
            known.names.prepend(new.names);
            known.rows.prepend(new.rows);
            known.tags.splice(..0, new.tags);
            if !new.formulas.is_empty() {
                known.formulas = new.formulas;
            }
        }
    }

    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.measures.iter().position(|measure| measure.name == name)
    }

    /// The measure with the longest name that some words start with, and that name's length.
    pub(crate) fn opening(&self, words: &[String]) -> Option<(usize, usize)> {
        let lengths = self.measures.iter().map(|measure| measure.names.opening(words)).enumerate();
        lengths.filter(|it| it.1 > 0).rev().max_by_key(|it| it.1)
    }

    /// Each measure that some words name, with the words that do.
    pub(crate) fn mentions(&self, words: &[String]) -> Vec<(usize, Range<usize>)> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let here = self.opening(&words[at..]);
            found.extend(here.map(|(measure, length)| (measure, at..at + length)));
            at += here.map_or(1, |it| it.1);
        }
        found
    }

    /// The measure that a name such as "gross margin" stands for where dollars are meant.
    pub(crate) fn in_dollars(&self, measure: usize) -> usize {
        self.measures[measure].in_dollars.as_ref().and_then(|name| self.named(name)).unwrap_or(measure)
    }
}
