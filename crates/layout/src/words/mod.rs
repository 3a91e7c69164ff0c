//! Text as tokens, and the patterns that profiles match against them.

pub(crate) mod glossary;
mod matcher;
pub(crate) mod memo;
pub(crate) mod pattern;
pub(crate) mod phrase;
pub(crate) mod token;
pub(crate) mod tokenize;
pub(crate) mod wordings;
