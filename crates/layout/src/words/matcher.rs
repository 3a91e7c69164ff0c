//! Matches a pattern against words. Profiles, measures and masking labels are all compiled to these elements.

use std::ops::Range;

use super::token::{Key, Token, key};

/// The most tokens that `...` passes over.
pub(super) const WIDEST_GAP: usize = 8;
pub(super) const ANY_NUMBER: Key = key("<number>");

/// What a pattern asks of a word.
pub(super) trait Word {
    fn key(&self) -> Key;

    fn text(&self) -> &str {
        ""
    }

    fn is_number(&self) -> bool {
        false
    }

    fn is_content(&self) -> bool {
        true
    }
}

impl Word for Key {
    fn key(&self) -> Key {
        *self
    }
}

impl Word for Token<'_> {
    #[inline]
    fn key(&self) -> Key {
        self.key
    }

    fn text(&self) -> &str {
        self.text
    }

    #[inline]
    fn is_number(&self) -> bool {
        Token::is_number(self)
    }

    #[inline]
    fn is_content(&self) -> bool {
        Token::is_content(self)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Element {
    Start,
    End,
    /// A few words, as few as will do.
    Gap {
        captures: bool,
    },
    /// Any words or none, as many as will do.
    Any,
    /// Two capitals or digits in square brackets.
    Code,
    OneOf {
        words: Vec<Key>,
        phrases: Vec<Vec<Key>>,
        optional: bool,
        /// A bit for the first key of each choice, so that most words are turned away at once.
        sieve: u64,
    },
}

#[inline]
pub(super) fn sieve_bit(key: Key) -> u64 {
    1 << ((key >> 32) % 64)
}

impl Element {
    pub(super) fn one_of(words: Vec<Key>, mut phrases: Vec<Vec<Key>>, optional: bool) -> Self {
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        let firsts = words.iter().chain(phrases.iter().map(|phrase| &phrase[0]));
        let sieve =
            firsts.fold(0, |sieve, &key| sieve | if key == ANY_NUMBER { u64::MAX } else { sieve_bit(key) });
        Self::OneOf { words, phrases, optional, sieve }
    }
}

fn fits(wanted: Key, word: &impl Word) -> bool {
    wanted == word.key() || (wanted == ANY_NUMBER && word.is_number())
}

/// Where a match of `elements` from `at` ends.
pub(super) fn walk<W: Word>(
    elements: &[Element],
    tokens: &[W],
    at: usize,
    captured: &mut Option<Range<usize>>,
) -> Option<usize> {
    let Some((first, rest)) = elements.split_first() else { return Some(at) };
    match first {
        Element::Start => {
            (!tokens[..at].iter().any(W::is_content)).then(|| walk(rest, tokens, at, captured))?
        }
        Element::End => (!tokens[at..].iter().any(W::is_content)).then_some(at),
        Element::Gap { captures } => (at + usize::from(*captures)..=tokens.len().min(at + WIDEST_GAP))
            .find_map(|next| {
                let end = walk(rest, tokens, next, captured)?;
                if *captures {
                    *captured = Some(at..next);
                }
                Some(end)
            }),
        Element::Any => (at..=tokens.len()).rev().find_map(|next| walk(rest, tokens, next, captured)),
        Element::Code => {
            let is_code = matches!(&tokens[at..], [open, code, close, ..] if open.text() == "[" && code.text().len() == 2 && close.text() == "]");
            is_code.then(|| walk(rest, tokens, at + 3, captured))?
        }
        Element::OneOf { words, phrases, optional, sieve } => {
            let here = &tokens[at..];
            if here.first().is_none_or(|token| sieve & sieve_bit(token.key()) == 0) {
                return optional.then(|| walk(rest, tokens, at, captured))?;
            }
            let long = phrases.iter().filter(|phrase| {
                phrase.len() <= here.len() && phrase.iter().zip(here).all(|(&key, token)| fits(key, token))
            });
            let single = here.first().is_some_and(|token| {
                words.contains(&token.key()) || (token.is_number() && words.contains(&ANY_NUMBER))
            });
            if phrases.is_empty() && !optional {
                return single.then(|| walk(rest, tokens, at + 1, captured))?;
            }
            let lengths = long.map(Vec::len).chain(single.then_some(1)).chain(optional.then_some(0));
            lengths.into_iter().find_map(|length| walk(rest, tokens, at + length, captured))
        }
    }
}
