//! Knowing a form: its printed text, and how it came to be known.
//!
//! [`blank`] works a form out from printed text. That text is a whole blank form, or what all the returns of a round
//! share, or what [`lone`] takes for print in a single file. [`matching`] says which known form a return is on.

pub(crate) mod blank;
pub(crate) mod edit;
pub(crate) mod labels;
pub(crate) mod lone;
pub(crate) mod matching;
pub(crate) mod print;
pub(crate) mod standard;

use crate::profile::Profile;
use crate::profile::form::Form;
use crate::record::KnownFrom;

/// A form whose printed text is known, and how it came to be.
#[derive(Debug, Clone)]
pub struct KnownForm {
    profile: Profile,
    known_from: KnownFrom,
    returns: usize,
}

impl KnownForm {
    /// The form of a profile, if that has a `form` list.
    pub fn new(profile: Profile, known_from: KnownFrom) -> Option<Self> {
        profile.0.form.is_some().then_some(Self { profile, known_from, returns: 0 })
    }

    /// A form that was learned from this many returns.
    pub(crate) fn learned(profile: Profile, returns: usize) -> Self {
        Self { profile, known_from: KnownFrom::Round, returns }
    }

    /// The form as a profile, which can be saved and edited.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// How it came to be known.
    pub fn known_from(&self) -> KnownFrom {
        self.known_from
    }

    /// The `form.id` of the declarations that are read with it.
    pub fn id(&self) -> String {
        self.form().id()
    }

    /// How many questions about interests it has.
    pub fn questions(&self) -> usize {
        self.form().questions.len()
    }

    /// How many of the documents that it was learned among are on it.
    pub fn returns(&self) -> usize {
        self.returns
    }

    /// Its profile as TOML, under another name.
    pub fn toml_named(&self, name: &str) -> String {
        let rest = self.profile.toml().lines().filter(|line| !line.starts_with("name = "));
        rest.fold(format!("name = {}\n", toml::Value::from(name)), |all, line| all + line + "\n")
    }

    pub(crate) fn form(&self) -> &Form {
        self.profile.0.form.as_ref().expect("checked in `new`")
    }
}
