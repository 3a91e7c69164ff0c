//! The word lists in `data/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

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

#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrases(Vec<Vec<String>>);

impl From<String> for Phrases {
    fn from(list: String) -> Self {
        Self(list.split(',').map(|phrase| phrase.split_whitespace().map(str::to_owned).collect()).collect())
    }
}

impl Phrases {
    pub(crate) fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|phrase| phrase == words)
    }

    /// The length of the longest phrase that the words start with.
    pub(crate) fn starts(&self, words: &[&str]) -> Option<usize> {
        self.0
            .iter()
            .filter(|phrase| words.get(..phrase.len()).is_some_and(|start| *phrase == start))
            .map(Vec::len)
            .max()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    pub(crate) male_titles: Set,
    pub(crate) female_titles: Set,
    pub(crate) other_titles: Set,
    pub(crate) generations: Set,
    pub(crate) particles: Set,
    pub(crate) relatives: Set,
    pub(crate) common: Set,
    pub(crate) everyday: Set,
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
    pub(crate) months: Set,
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

impl Words {
    pub(crate) fn is_title(&self, word: &str) -> bool {
        [&self.male_titles, &self.female_titles, &self.other_titles].iter().any(|titles| titles.has(word))
    }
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
