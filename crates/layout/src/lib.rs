//! Tokens, lines and patterns of a document, and which of its words are printed and which were entered.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod words;

pub use crate::words::{
    Case, Hit, Key, Memo, Patterns, Phrase, PhraseExt, Token, TokenKind, WordSet, depths, plain_tokens,
    tokenize,
};
