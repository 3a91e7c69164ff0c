//! The word lists in `data/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use affiant_layout::Wordings;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::kind::Kind;

pub(crate) static WORDS: LazyLock<Words> =
    LazyLock::new(|| toml::from_str(include_str!("../data/words.toml")).expect("the lists are valid"));
pub(crate) static LABELS: LazyLock<Labels> =
    LazyLock::new(|| toml::from_str(include_str!("../data/labels.toml")).expect("the lists are valid"));

#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Set(FxHashSet<String>);

impl From<String> for Set {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}

impl Set {
    pub(crate) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    /// Whether a word is one of these with at least three letters before it.
    pub(crate) fn ends(&self, word: &str) -> bool {
        word.char_indices().skip(3).any(|(at, _)| self.has(&word[at..]))
    }
}

/// Phrases with commas between them.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrases(Wordings);

impl From<String> for Phrases {
    fn from(list: String) -> Self {
        Self(Wordings::parse(&list, |word| vec![word.to_owned()], str::to_owned))
    }
}

impl Phrases {
    pub(crate) fn has(&self, words: &[&str]) -> bool {
        self.0.rank(words).is_some()
    }

    /// The length of the longest phrase that the words start with.
    pub(crate) fn starts(&self, words: &[&str]) -> Option<usize> {
        Some(self.0.opening(words)).filter(|&it| it > 0)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    pub(crate) relatives: Set,
    pub(crate) common: Set,
    pub(crate) everyday: Set,
    #[serde(default = "legal_forms")]
    pub(crate) legal_forms: Set,
    pub(crate) bodies: Set,
    pub(crate) wide_places: Set,
    pub(crate) streets: Set,
    pub(crate) plain_streets: Set,
    pub(crate) streets_before: Set,
    pub(crate) streets_after: Set,
    pub(crate) street_endings: Set,
    pub(crate) units: Set,
    pub(crate) buildings: Set,
    pub(crate) homes: Set,
    pub(crate) fillers: Set,
    pub(crate) measures: Set,
    pub(crate) impersonal: Set,
    pub(crate) days: Set,
    pub(crate) events: Set,
    pub(crate) prepositions: Set,
    pub(crate) determiners: Set,
    pub(crate) before_people: Set,
    pub(crate) modals: Set,
    pub(crate) blanks: Set,
    pub(crate) everyday_given: Set,
    pub(crate) everyday_surnames: Set,
    pub(crate) suffixes: Set,
    pub(crate) endings: Set,
    pub(crate) prefixes: Set,
    pub(crate) ordinals: Set,
}

/// The shared ones, and two that are everyday words only in lower case.
fn legal_forms() -> Set {
    Set(affiant_core::name::legal_forms().chain(["co", "corporation"]).map(str::to_owned).collect())
}

pub(crate) fn is_title(word: &str) -> bool {
    affiant_core::person::title(word).is_some()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Labels {
    pub(crate) people: Phrases,
    pub(crate) roles: Phrases,
    pub(crate) before_names: Phrases,
    pub(crate) before_addresses: Phrases,
    pub(crate) before_junctions: Phrases,
    pub(crate) births: Phrases,
    pub(crate) cues: BTreeMap<Kind, Phrases>,
    pub(crate) labels: BTreeMap<Kind, Phrases>,
}
