//! One word, name, number or mark of a question.

use affiant_core::date::Date;
use rust_decimal::Decimal;

use super::english::{Cue, ENGLISH};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TokenKind {
    Word,
    /// A word of one of the filing's own labels, which is therefore no cue.
    Label,
    Measure(usize),
    Company(usize),
    Cue(Cue),
    Year(i16),
    Date(Date),
    /// A number of years.
    Years(i16),
    Number(Decimal),
    Scale(i64),
    Sign(char),
    Open,
    Close,
    Comma,
    Colon,
    Stop,
}

#[derive(Debug, Clone)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    /// As the question has it.
    pub(crate) text: String,
    pub(crate) stems: Vec<String>,
}

impl Token {
    pub(super) fn new(kind: TokenKind, text: &str) -> Self {
        Self { kind, text: text.to_owned(), stems: Vec::new() }
    }

    pub(crate) fn is(&self, cue: Cue) -> bool {
        self.kind == TokenKind::Cue(cue)
    }

    pub(crate) fn says(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub(crate) fn says_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.says(word))
    }

    /// Whether it helps to say which figure is meant.
    pub(crate) fn is_content(&self) -> bool {
        match self.kind {
            TokenKind::Measure(_) => true,
            TokenKind::Word | TokenKind::Label => !ENGLISH.is_filler(&self.stems[0]),
            _ => false,
        }
    }
}
