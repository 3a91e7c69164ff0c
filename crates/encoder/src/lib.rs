//! Fetches BERT-family models and runs them on the CPU.
//!
//! [`Hub`] gives a model's [`Files`]. [`Tokenizer`] and [`Encoder`] turn words into vectors, and know nothing
//! of what the vectors are for. [`Tagger`] is the head that labels words.

mod bert;
mod hub;
mod layers;
mod tagger;
mod tokenizer;
mod weights;

use std::fmt;

pub use crate::bert::Encoder;
pub use crate::hub::{Files, Hub, Progress, cache_dir};
pub use crate::tagger::Tagger;
pub use crate::tokenizer::{Tokenizer, words};

/// Why a model could not be had or used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
