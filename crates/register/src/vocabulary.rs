//! The words of rosters and of lists of names, which `vocabulary/lists.toml` explains.

use std::sync::LazyLock;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    pub(crate) id: Vec<String>,
    pub(crate) name: Vec<String>,
    pub(crate) first_name: Vec<String>,
    pub(crate) last_name: Vec<String>,
    pub(crate) person: Vec<String>,
    pub(crate) unit: Vec<String>,
    pub(crate) email: Vec<String>,
    pub(crate) left_on: Vec<String>,
    pub(crate) other: Vec<String>,
    pub(crate) has_left: Vec<String>,
    pub(crate) sought: Vec<String>,
    pub(crate) no_initial: Vec<String>,
}

pub(crate) static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("../vocabulary/lists.toml")).expect("the built-in vocabulary is valid")
});
