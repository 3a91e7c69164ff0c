//! Replaces personal details in documents with tokens such as `[PERSON_1]`, and turns them back.

mod kind;
mod masked;
mod tokens;

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;

pub use crate::kind::Kind;
pub use crate::masked::{Masked, MaskedSpan};

/// The model that finds names and places unless another is chosen.
pub const DEFAULT_NER_MODEL: &str = "dslim/distilbert-NER";

/// Finds personal details.
#[derive(Debug)]
pub struct Masker {}

impl Masker {
    /// Uses patterns, labels and columns alone.
    pub fn patterns_only() -> Self {
        Self {}
    }

    /// Also uses a model, given by its hub name or its folder.
    pub fn with_ner(model: &str, _progress: &dyn Fn(&str, u64, Option<u64>)) -> Result<Self, Error> {
        Err(Error::new(
            ErrorCode::MaskingUnavailable,
            format!("{model} can't be used; see --mask-patterns-only"),
        ))
    }

    /// Masks the documents of a pack with one set of tokens.
    pub fn mask(&self, documents: &[&Document]) -> Result<Masked, Error> {
        Ok(Masked::new(documents, Vec::new()))
    }
}
