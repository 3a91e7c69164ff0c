//! A schema as it is written in TOML.

use std::collections::BTreeMap;

use affiant_core::date::DateOrder;
use serde::Deserialize;
use toml::Spanned;

pub(super) type Written = Spanned<String>;

/// What a field's words are read as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Type {
    /// A few words.
    #[default]
    Text,
    /// Up to several sentences.
    Passage,
    /// A reference, in which spacing and punctuation mean nothing.
    Code,
    Money,
    /// Something that can be bought: its price, or that it is included or not selected.
    Option,
    Integer,
    Boolean,
    Date,
    /// A date, with its time where one is printed.
    Moment,
    /// The name of a list's member.
    #[serde(skip)]
    Person,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Compare {
    #[default]
    Meaning,
    /// As the name of a company.
    Name,
    Never,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SchemaFile {
    pub(super) name: Written,
    #[serde(default)]
    pub(super) title: String,
    pub(super) date_order: Option<DateOrder>,
    pub(super) order: Vec<Written>,
    #[serde(default)]
    pub(super) needs: Vec<Written>,
    pub(super) issued: Option<Written>,
    #[serde(default)]
    pub(super) in_force_from: Vec<Written>,
    #[serde(default)]
    pub(super) identity: Vec<Written>,
    #[serde(default)]
    pub(super) filler: String,
    #[serde(default)]
    pub(super) other_labels: Vec<Written>,
    #[serde(rename = "document")]
    pub(super) documents: Vec<DocumentFile>,
    #[serde(rename = "field")]
    pub(super) fields: Vec<FieldFile>,
    #[serde(default, rename = "list")]
    pub(super) lists: Vec<ListFile>,
    #[serde(default)]
    pub(super) macros: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DocumentFile {
    #[serde(rename = "type")]
    pub(super) name: Written,
    #[serde(default)]
    pub(super) about: String,
    pub(super) supplies: Option<bool>,
    pub(super) titles: Vec<Written>,
    #[serde(default)]
    pub(super) signs: Vec<Written>,
    #[serde(default)]
    pub(super) against: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PartFile {
    pub(super) label: Written,
    pub(super) take: Written,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FieldFile {
    pub(super) path: Written,
    #[serde(default, rename = "type")]
    pub(super) kind: Type,
    pub(super) about: Option<String>,
    #[serde(default)]
    pub(super) labels: Vec<Written>,
    #[serde(default)]
    pub(super) parts: Vec<PartFile>,
    #[serde(default)]
    pub(super) sentences: Vec<Written>,
    #[serde(default)]
    pub(super) yes_sentences: Vec<Written>,
    #[serde(default)]
    pub(super) no_sentences: Vec<Written>,
    pub(super) pattern: Option<Written>,
    pub(super) needs: Option<Written>,
    pub(super) describes: Option<Written>,
    pub(super) words: Option<Written>,
    pub(super) yes: Option<Written>,
    pub(super) no: Option<Written>,
    pub(super) order: Option<Vec<Written>>,
    #[serde(default)]
    pub(super) compare: Compare,
    #[serde(default)]
    pub(super) meanings: Vec<Written>,
    #[serde(rename = "unmeant")]
    pub(super) exclusions: Option<Written>,
    pub(super) single: Option<String>,
    #[serde(default)]
    pub(super) names_a_member: bool,
    #[serde(default)]
    pub(super) never_negative: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListFile {
    pub(super) path: Written,
    pub(super) listed_by: Vec<Written>,
    pub(super) under: Written,
    pub(super) labels: Vec<Written>,
    #[serde(default)]
    pub(super) person_labels: Vec<Written>,
    pub(super) stands_for_first: Option<Written>,
}
