//! A profile as it is written in TOML.

use std::collections::BTreeMap;

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use serde::Deserialize;
use toml::Spanned;

use super::form_list::ElementFile;
use super::keys::{Column, Cue, Field, List};
use crate::record::{Holder, InterestType};

pub(super) type Written = Vec<Spanned<String>>;

/// A mistake in a profile, and the byte at which it stands.
#[derive(Debug)]
pub(super) struct Mistake {
    pub(super) offset: usize,
    pub(super) message: String,
}

impl Mistake {
    pub(super) fn at<T>(value: &Spanned<T>, message: String) -> Self {
        Self { offset: value.span().start, message }
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        Self { offset: error.span().map_or(0, |span| span.start), message: error.message().to_owned() }
    }
}

/// Where an item goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Placement {
    /// It stays in the section where it is printed.
    #[default]
    Printed,
    /// Its holder decides, then its type, wherever it is printed.
    HolderThenType,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProfileFile {
    pub(super) name: Spanned<String>,
    #[serde(default)]
    pub(super) title: String,
    #[serde(default)]
    pub(super) recognise: Vec<String>,
    pub(super) date_order: Option<DateOrder>,
    pub(super) dollar: Option<Currency>,
    #[serde(default)]
    pub(super) placement: Placement,
    #[serde(default)]
    pub(super) own_headings: bool,
    #[serde(default)]
    pub(super) per_holder: Vec<Holder>,
    #[serde(default)]
    pub(super) closes_at: Written,
    #[serde(default)]
    pub(super) ends_at: Written,
    #[serde(default)]
    pub(super) notes_at: Written,
    #[serde(default, rename = "section")]
    pub(super) sections: Vec<SectionFile>,
    #[serde(default)]
    pub(super) lines: Vec<LinesFile>,
    #[serde(default)]
    pub(super) form: Vec<Spanned<ElementFile>>,
    #[serde(default)]
    pub(super) export: bool,
    #[serde(default)]
    pub(super) vocabulary: WordsFile,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SectionFile {
    pub(super) name: Spanned<String>,
    pub(super) number: Option<String>,
    pub(super) about: Option<String>,
    pub(super) headings: Written,
    #[serde(default)]
    pub(super) hints: Written,
    #[serde(default)]
    pub(super) types: Vec<InterestType>,
    #[serde(default)]
    pub(super) relatives: bool,
    #[serde(default)]
    pub(super) optional: bool,
    #[serde(default)]
    pub(super) printed: Vec<String>,
    pub(super) holder: Option<Holder>,
    #[serde(default)]
    pub(super) columns: BTreeMap<Column, Written>,
}

/// Fields that stand, unlabelled, on the lines after a heading.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LinesFile {
    pub(super) after: Written,
    pub(super) hold: Vec<Field>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WordsFile {
    pub(super) children: Written,
    pub(super) words: BTreeMap<Cue, Written>,
    pub(super) lists: BTreeMap<List, String>,
    pub(super) types: BTreeMap<InterestType, Written>,
    pub(super) type_hints: BTreeMap<InterestType, Written>,
    pub(super) holders: BTreeMap<Holder, Written>,
    pub(super) columns: BTreeMap<Column, Written>,
    pub(super) labels: BTreeMap<Field, Written>,
    pub(super) label_words: BTreeMap<Field, Written>,
    pub(super) subjects: BTreeMap<InterestType, Written>,
    pub(super) phrases: BTreeMap<Field, Written>,
}

impl ProfileFile {
    /// Every pattern and word that it lists.
    pub(super) fn wordings(&self) -> impl Iterator<Item = &str> {
        let own = &self.vocabulary;
        let sections = self
            .sections
            .iter()
            .flat_map(|it| [&it.headings, &it.hints].into_iter().chain(it.columns.values()));
        let lists = [&self.closes_at, &self.ends_at, &self.notes_at, &own.children]
            .into_iter()
            .chain(sections)
            .chain(self.lines.iter().map(|it| &it.after))
            .chain(own.words.values())
            .chain([&own.types, &own.type_hints, &own.subjects].into_iter().flat_map(BTreeMap::values))
            .chain([&own.labels, &own.label_words, &own.phrases].into_iter().flat_map(BTreeMap::values))
            .chain(own.holders.values())
            .chain(own.columns.values());
        lists
            .flatten()
            .map(|it| it.get_ref().as_str())
            .chain(own.lists.values().flat_map(|it| it.split_whitespace()))
    }
}

impl WordsFile {
    pub(super) fn is_empty(&self) -> bool {
        let tables =
            [self.words.len(), self.lists.len(), self.types.len(), self.type_hints.len(), self.holders.len()];
        self.children.is_empty()
            && tables == [0; 5]
            && [self.columns.len(), self.labels.len(), self.phrases.len()] == [0; 3]
            && [self.label_words.len(), self.subjects.len()] == [0; 2]
    }
}
