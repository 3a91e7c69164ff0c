//! Runs of tokens.

use affiant_core::name::fold_spaces;
use affiant_core::{SourceText, Span};

use super::token::Token;

/// A run of tokens. They need not be neighbours in the document.
pub type Phrase<'a> = &'a [Token<'a>];

/// What can be asked of a [`Phrase`].
pub trait PhraseExt<'a>: Copy {
    /// Whether it holds nothing but punctuation, dashes and dotted lines.
    fn is_blank(self) -> bool;
    /// How many words and values it holds.
    fn size(self) -> usize;
    /// Without the punctuation at its ends. Brackets stay.
    fn trimmed(self) -> Phrase<'a>;
    /// The stretches of the document that it covers.
    fn spans(self, source: &SourceText) -> Vec<Span>;
    /// As printed, with line wraps folded.
    fn printed(self, source: &SourceText) -> String;
    /// Whether any token is this word.
    fn has(self, word: &str) -> bool;
    /// Whether it has letters, and all are capitals.
    fn is_capitals(self) -> bool;
    /// Whether one pair of brackets holds all of it.
    fn is_bracketed(self) -> bool;
    /// Whether the two hold the same words.
    fn same_words(self, other: Phrase) -> bool;
}

impl<'a> PhraseExt<'a> for Phrase<'a> {
    #[inline]
    fn is_blank(self) -> bool {
        !self.iter().any(Token::is_content)
    }

    #[inline]
    fn size(self) -> usize {
        self.iter().filter(|token| token.is_content() && !token.is("'s")).count()
    }

    #[inline]
    fn trimmed(self) -> Phrase<'a> {
        let Some(first) = self.iter().position(|token| token.is_content() || token.is_any(&["(", "#", "%"]))
        else {
            return &[];
        };
        let last = self
            .iter()
            .rposition(|token| token.is_content() || token.is_any(&[")", "#", "%"]))
            .unwrap_or(first);
        &self[first..=last.max(first)]
    }

    fn spans(self, source: &SourceText) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let words = self.iter().flat_map(|token| token.name_words().unwrap_or(std::slice::from_ref(token)));
        for span in words.map(|token| token.span).filter(|span| !span.is_empty()) {
            let is_foreign = |c: char| c.is_alphanumeric() || "|│║>¶☐☒".contains(c);
            match spans.last_mut() {
                // One word of another language may be several tokens.
                Some(last) if last.start <= span.start && span.end == last.end => {}
                Some(last)
                    if last.end <= span.start
                        && !source.slice(Span::new(last.end, span.start)).contains(is_foreign) =>
                {
                    last.end = span.end
                }
                _ => spans.push(span),
            }
        }
        spans
    }

    fn printed(self, source: &SourceText) -> String {
        self.spans(source)
            .into_iter()
            .map(|span| fold_spaces(source.slice(span)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[inline]
    fn has(self, word: &str) -> bool {
        self.iter().any(|token| token.is(word))
    }

    fn is_capitals(self) -> bool {
        let mut words = self.iter().filter(|token| token.is_word() && !token.is("'s")).peekable();
        words.peek().is_some() && words.all(|token| !token.text.contains(char::is_lowercase))
    }

    fn is_bracketed(self) -> bool {
        let phrase = self.trimmed();
        phrase.len() > 2 && phrase[0].is("(") && depths(phrase).all(|depth| depth > 0)
    }

    fn same_words(self, other: Phrase) -> bool {
        let content = |phrase: Phrase| {
            phrase.iter().filter(|token| token.is_content()).map(|token| token.key).collect::<Vec<_>>()
        };
        content(self) == content(other)
    }
}

/// How many brackets are open at each token. A bracket counts as inside itself.
pub fn depths(phrase: Phrase) -> impl Iterator<Item = usize> {
    phrase.iter().scan(0_usize, |depth, token| {
        *depth += usize::from(token.is("("));
        let here = *depth;
        *depth = depth.saturating_sub(usize::from(token.is(")")));
        Some(here)
    })
}
