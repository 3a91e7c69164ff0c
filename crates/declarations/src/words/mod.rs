//! Text as tokens, and the patterns that profiles match against them.

mod memo;
mod pattern;
mod phrase;
mod token;
mod tokenize;

pub(crate) use memo::Memo;
pub(crate) use pattern::{Hit, Patterns, WordSet};
pub(crate) use phrase::{Phrase, PhraseExt, depths};
pub(crate) use token::{Case, Key, Token, TokenKind};
pub(crate) use tokenize::{plain_tokens, tokenize};
