//! The pattern language of profiles. `docs/profiles.md` describes it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::{ANY_NUMBER, Element, WIDEST_GAP, sieve_bit, walk};
use super::token::{Key, Token, key};
use super::tokenize::keys;

/// A match: which tokens, what they mean, and what `{...}` took.
#[derive(Debug, Clone, PartialEq)]
pub struct Hit<T> {
    /// The first token.
    pub start: usize,
    /// One past the last token.
    pub end: usize,
    /// The pattern's meaning.
    pub value: T,
    /// The tokens that `{...}` took.
    pub captured: Option<Range<usize>>,
}

/// Patterns, each with a meaning. Of those that match at one place the longest wins, then the last added.
#[derive(Debug, Clone)]
pub struct Patterns<T = ()> {
    patterns: Vec<(Vec<Element>, T)>,
    by_first: FxHashMap<Key, Vec<usize>>,
    /// A bit for each key of `by_first`. Most words open no pattern, and this says so without a look-up.
    sieve: [u64; 32],
    opens_with_number: bool,
}

#[inline]
fn sieve_slot(key: Key) -> usize {
    (key >> 20) as usize % 32
}

impl<T> Default for Patterns<T> {
    fn default() -> Self {
        Self {
            patterns: Vec::new(),
            by_first: FxHashMap::default(),
            sieve: [0; 32],
            opens_with_number: false,
        }
    }
}

/// "share(s)" as "share" and "shares"; "compan(y/ies)" as "company" and "companies".
pub(super) fn spellings(written: &str) -> Vec<String> {
    let Some((stem, (endings, rest))) =
        written.split_once('(').and_then(|(stem, rest)| Some((stem, rest.split_once(')')?)))
    else {
        return vec![written.replace('_', " ")];
    };
    let endings = if endings.contains('/') { endings.split('/').collect() } else { vec!["", endings] };
    endings.iter().flat_map(|ending| spellings(&format!("{stem}{ending}{rest}"))).collect()
}

fn element(written: &str) -> Result<Element, String> {
    Ok(match written {
        "^" => Element::Start,
        "$" => Element::End,
        "<code>" => Element::Code,
        "..." => Element::Gap { captures: false },
        "{...}" => Element::Gap { captures: true },
        _ => {
            let choice = written.strip_suffix('?').filter(|rest| !rest.is_empty() && !rest.ends_with('|'));
            if written.split('|').any(|option| {
                option.len() > 1
                    && option.matches('(').count() != option.matches(')').count()
                    && option != "(?"
                    && option != ")?"
            }) {
                return Err(format!("`{written}` has a bracket that is not closed"));
            }
            let (mut words, mut phrases) = (Vec::new(), Vec::new());
            for option in choice.unwrap_or(written).split('|') {
                if option.bytes().all(|byte| byte.is_ascii_lowercase()) && option.len() > 6 {
                    words.push(key(option));
                    continue;
                }
                for spelling in spellings(option) {
                    match keys(&spelling) {
                        keys if keys.is_empty() => return Err(format!("`{written}` has an empty choice")),
                        keys if keys.len() == 1 => words.push(keys[0]),
                        keys => phrases.push(keys),
                    }
                }
            }
            Element::one_of(words, phrases, choice.is_some())
        }
    })
}

impl<T: Copy> Patterns<T> {
    /// Adds a pattern. The error says what is wrong with it.
    pub fn add(&mut self, pattern: &str, value: T) -> Result<(), String> {
        let elements = pattern.split_whitespace().map(element).collect::<Result<Vec<_>, _>>()?;
        let mut firsts = Vec::new();
        let mut opening = elements.iter().filter(|element| !matches!(element, Element::Start));
        loop {
            let next = opening.next();
            if let Some(Element::Code) = next {
                firsts.push(key("("));
                break;
            }
            let Some(Element::OneOf { words, phrases, optional, .. }) = next else {
                return Err(format!("`{pattern}` must open with a word that is not optional"));
            };
            firsts.extend(words.iter().copied().chain(phrases.iter().map(|phrase| phrase[0])));
            if !optional {
                break;
            }
        }
        for first in firsts {
            self.opens_with_number |= first == ANY_NUMBER;
            self.sieve[sieve_slot(first)] |= sieve_bit(first);
            let listed = self.by_first.entry(first).or_default();
            if listed.last() != Some(&self.patterns.len()) {
                listed.push(self.patterns.len());
            }
        }
        self.patterns.push((elements, value));
        Ok(())
    }

    /// Every word that the patterns use.
    pub fn words(&self) -> impl Iterator<Item = Key> + '_ {
        self.patterns
            .iter()
            .flat_map(|(elements, _)| elements)
            .flat_map(|element| match element {
                Element::OneOf { words, phrases, .. } => {
                    Some(words.iter().chain(phrases.iter().flatten()).copied())
                }
                _ => None,
            })
            .flatten()
    }

    /// Whether there is no pattern.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// The best match that starts at a token.
    #[inline(always)]
    pub fn at(&self, tokens: &[Token], start: usize) -> Option<Hit<T>> {
        let token = tokens.get(start)?;
        let may_open = self.sieve[sieve_slot(token.key)] & sieve_bit(token.key) != 0
            || (self.opens_with_number && token.is_number());
        if may_open { self.longest(tokens, start) } else { None }
    }

    #[inline(never)]
    fn longest(&self, tokens: &[Token], start: usize) -> Option<Hit<T>> {
        self.all_at(tokens, start).max_by_key(|hit| hit.end)
    }

    /// Every match that starts at a token.
    pub fn all_at<'p>(&'p self, tokens: &'p [Token<'p>], start: usize) -> impl Iterator<Item = Hit<T>> + 'p {
        let token = &tokens[start];
        let numeric =
            if self.opens_with_number && token.is_number() { self.by_first.get(&ANY_NUMBER) } else { None };
        let listed = self.by_first.get(&token.key).into_iter().chain(numeric).flatten();
        listed.filter_map(move |&index| {
            let ((elements, value), mut captured) = (&self.patterns[index], None);
            let end = walk(elements, tokens, start, &mut captured).filter(|&end| end > start)?;
            Some(Hit { start, end, value: *value, captured })
        })
    }

    /// Matches from left to right, without overlaps.
    pub fn find<'p>(&'p self, tokens: &'p [Token<'p>]) -> impl Iterator<Item = Hit<T>> + 'p {
        let mut next = 0;
        std::iter::from_fn(move || {
            let hit = (next..tokens.len()).find_map(|start| self.at(tokens, start))?;
            next = hit.end;
            Some(hit)
        })
    }

    /// The leftmost match.
    pub fn first(&self, tokens: &[Token]) -> Option<Hit<T>> {
        (0..tokens.len()).find_map(|start| self.at(tokens, start))
    }

    /// Whether anything matches.
    pub fn any(&self, tokens: &[Token]) -> bool {
        self.first(tokens).is_some()
    }

    /// The match that the tokens open with, punctuation aside.
    pub fn opening(&self, tokens: &[Token]) -> Option<Hit<T>> {
        self.at(tokens, tokens.iter().position(Token::is_content)?)
    }

    /// The meaning of a pattern that covers all the tokens, punctuation aside.
    pub fn whole(&self, tokens: &[Token]) -> Option<T> {
        self.opening(tokens)
            .filter(|hit| !tokens[hit.end..].iter().any(Token::is_content))
            .map(|hit| hit.value)
    }

    /// Whether a match ends exactly at the end of the tokens.
    pub fn closes(&self, tokens: &[Token]) -> bool {
        (tokens.len().saturating_sub(WIDEST_GAP)..tokens.len())
            .any(|start| self.at(tokens, start).is_some_and(|hit| hit.end == tokens.len()))
    }
}

/// Single words.
#[derive(Debug, Clone, Default)]
pub struct WordSet(FxHashSet<Key>);

impl WordSet {
    /// Adds words that are separated by white space.
    pub fn add(&mut self, words: &str) {
        for written in words.split_whitespace() {
            match written.contains('(') || !written.is_ascii() {
                true => self.0.extend(spellings(written).iter().map(|word| key(&word.to_lowercase()))),
                false => self.0.extend([key(written)]),
            }
        }
    }

    /// Adds words by their keys.
    pub fn extend(&mut self, keys: impl Iterator<Item = Key>) {
        self.0.extend(keys);
    }

    /// Whether the token is one of the words.
    #[inline]
    pub fn has(&self, token: &Token) -> bool {
        self.0.contains(&token.key)
    }
}
