//! One word, value or punctuation mark, and where it is written.

use affiant_core::Span;
use affiant_core::date::Written;
use affiant_core::money::Money;
use rust_decimal::Decimal;

/// A word's identity, whatever its letter case.
pub type Key = u64;

/// The key of a word (FNV-1a). Points are skipped, so "S.A." and "SA" are one word.
pub(crate) const fn key(word: &str) -> Key {
    let bytes = word.as_bytes();
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < bytes.len() {
        if bytes[at] != b'.' || bytes.len() == 1 {
            hash = (hash ^ bytes[at].to_ascii_lowercase() as u64).wrapping_mul(0x0100_0000_01b3);
        }
        at += 1;
    }
    // The low byte is the first letter, so that most words can be told apart without hashing them.
    (hash << 8) | if bytes.is_empty() { 0 } else { bytes[0].to_ascii_lowercase() as u64 }
}

/// What a token is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TokenKind<'a> {
    /// Letters, perhaps with digits.
    Word,
    /// Digits alone.
    Number,
    /// A sum or a range of sums.
    Money(&'a Money),
    /// A percentage.
    Percent(&'a Decimal),
    /// A full date.
    Date(Written),
    /// An e-mail or web address.
    Address,
    /// A tick box, and whether it is ticked.
    Tick(bool),
    /// A punctuation mark.
    Punct,
    /// The edge of a cell, or a dotted line.
    Break,
    /// The part of the value before it that wrapped onto another line.
    Tail,
    /// A proper name, standing for its words so that none of them is read as vocabulary.
    Name(&'a [Token<'a>]),
}

impl TokenKind<'_> {
    /// The key of every sum, percentage, date or tick box.
    pub(crate) fn value_key(self) -> Key {
        key(match self {
            TokenKind::Money(_) => "<money>",
            TokenKind::Percent(_) => "<percent>",
            TokenKind::Date(_) => "<date>",
            _ => "<tick>",
        })
    }
}

/// A word's letter case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Case {
    /// It has no capital.
    Lower,
    /// It has a capital, as "Tarn" and "eTarn" do.
    Title,
    /// Two or more letters, all capitals.
    Upper,
}

/// One word, value or punctuation mark.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token<'a> {
    /// What it is compared by.
    pub key: Key,
    /// As written.
    pub text: &'a str,
    /// Where it is in the document, with any quotation marks against it.
    pub span: Span,
    /// What it is.
    pub kind: TokenKind<'a>,
    /// Its letter case.
    pub case: Case,
    /// No space stands before it, as in the second half of "part-time".
    pub glued: bool,
    /// A line break or a wide gap stands before it.
    pub apart: bool,
}

impl<'a> Token<'a> {
    /// The edge of a cell, at a byte offset.
    pub fn edge(at: usize) -> Self {
        let span = Span::new(at, at);
        Token {
            key: key("<break>"),
            text: "",
            span,
            kind: TokenKind::Break,
            case: Case::Lower,
            glued: false,
            apart: false,
        }
    }

    /// The token as another word, in the same place and with the same text.
    pub fn reworded(self, word: &str) -> Self {
        Token { key: key(word), kind: TokenKind::Word, ..self }
    }

    /// A punctuation mark that is not written, just after this token.
    pub fn mark_after(self, mark: &'a str) -> Self {
        Token {
            key: key(mark),
            kind: TokenKind::Punct,
            glued: true,
            ..Token { text: mark, ..Token::edge(self.span.end) }
        }
    }

    /// One token for a name's words.
    pub fn name(words: &'a [Token<'a>]) -> Self {
        let span = Span::new(words[0].span.start, words[words.len() - 1].span.end);
        Token { key: key("<name>"), span, kind: TokenKind::Name(words), ..words[0] }
    }

    /// `word` must be in lower case.
    #[inline]
    pub fn is(&self, word: &str) -> bool {
        word.as_bytes().first() == Some(&(self.key as u8)) && self.key == key(word)
    }

    /// Whether it is one of these words, which must be in lower case.
    #[inline]
    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    /// Whether it is a word.
    #[inline]
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word)
    }

    /// Whether it is a bare number.
    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self.kind, TokenKind::Number)
    }

    /// Whether it is a cell's edge or a dotted line.
    #[inline]
    pub fn is_break(&self) -> bool {
        matches!(self.kind, TokenKind::Break)
    }

    /// Whether it is a tick box.
    #[inline]
    pub fn is_tick(&self) -> bool {
        matches!(self.kind, TokenKind::Tick(_))
    }

    /// Whether it says something, unlike punctuation.
    #[inline]
    pub fn is_content(&self) -> bool {
        !matches!(self.kind, TokenKind::Punct | TokenKind::Break)
    }

    /// Whether it is a sum of money or a percentage.
    #[inline]
    pub fn is_figure(&self) -> bool {
        matches!(self.kind, TokenKind::Money(_) | TokenKind::Percent(_))
    }

    /// Whether it is a word with a capital.
    #[inline]
    pub fn is_capitalised(&self) -> bool {
        self.is_word() && self.case != Case::Lower
    }

    /// Its words, if it stands for a name.
    #[inline]
    pub fn name_words(&self) -> Option<&'a [Token<'a>]> {
        match self.kind {
            TokenKind::Name(words) => Some(words),
            _ => None,
        }
    }

    /// The sum that it is.
    pub fn money(&self) -> Option<&'a Money> {
        match self.kind {
            TokenKind::Money(money) => Some(money),
            _ => None,
        }
    }

    /// The percentage that it is.
    pub fn percent(&self) -> Option<Decimal> {
        match self.kind {
            TokenKind::Percent(percent) => Some(*percent),
            _ => None,
        }
    }

    /// The date that it is.
    #[inline]
    pub fn date(&self) -> Option<Written> {
        match self.kind {
            TokenKind::Date(date) => Some(date),
            _ => None,
        }
    }
}
