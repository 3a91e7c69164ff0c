//! The three things that a document can do with a question.

use serde::{Deserialize, Serialize};

use crate::evidence::{Cited, Evidence};

/// What a row or a field records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Outcome {
    /// An interest with its entity named, or a field's value.
    Extracted,
    /// Something is declared, but no entity can be given.
    Ambiguous,
    /// The document says that there is nothing to declare.
    NilDeclared,
    /// The document does not answer. This is never a nil.
    NotStated,
}

impl Outcome {
    /// Every outcome.
    #[doc(hidden)]
    pub const ALL: &[Self] = &[Self::Extracted, Self::Ambiguous, Self::NilDeclared, Self::NotStated];

    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Extracted => "EXTRACTED",
            Self::Ambiguous => "AMBIGUOUS",
            Self::NilDeclared => "NIL_DECLARED",
            Self::NotStated => "NOT_STATED",
        }
    }
}

/// Why a document gives no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Absence {
    /// The question is printed and its answer is empty.
    Blank,
    /// The question is not in the document.
    Missing,
    /// The form itself says that no answer is required.
    NotRequired,
    /// The person declined to answer.
    Refused,
    /// The answer is promised, or said to be elsewhere.
    Deferred,
    /// The answer is blacked out.
    Redacted,
    /// There is ink, and it could not be read.
    Unreadable,
    /// Only relatives' interests are printed here.
    FamilyOnly,
}

impl Absence {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Missing => "missing",
            Self::NotRequired => "not_required",
            Self::Refused => "refused",
            Self::Deferred => "deferred",
            Self::Redacted => "redacted",
            Self::Unreadable => "unreadable",
            Self::FamilyOnly => "family_only",
        }
    }
}

/// What a document says to one question. A value or a nil can't be built without evidence.
#[derive(Debug, Clone, PartialEq)]
pub enum Finding<T> {
    /// It gives a value.
    Stated(T, Cited),
    /// It says that there is nothing.
    Nil(Cited),
    /// It does not say. The evidence, if any, is the question or the words that stand in for an answer.
    NotStated(Absence, Option<Cited>),
}

impl<T> Finding<T> {
    /// Where this is written.
    pub fn evidence(&self) -> &[Evidence] {
        match self {
            Self::Stated(_, cited) | Self::Nil(cited) => cited,
            Self::NotStated(_, cited) => cited.as_deref().unwrap_or_default(),
        }
    }

    /// The value, if one is stated.
    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Stated(value, _) => Some(value),
            _ => None,
        }
    }
}
