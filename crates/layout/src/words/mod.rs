//! Text as tokens, and the patterns that profiles match against them.

mod glossary;
mod memo;
mod pattern;
mod phrase;
mod token;
mod tokenize;

pub use glossary::{Gloss, Glossary};
pub use memo::Memo;
pub use pattern::{Hit, Patterns, WordSet};
pub use phrase::{Phrase, PhraseExt, depths};
pub(crate) use token::key;
pub use token::{Case, Key, Token, TokenKind};
pub(crate) use tokenize::printed_tokens;
pub use tokenize::{plain_tokens, tokenize};
