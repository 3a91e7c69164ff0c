//! Flat text as words, with what is known about each.

use std::ops::Range;

use affiant_core::{Span, date, money};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::lists::WORDS;
use crate::lists::is_title;

/// What parts a word from the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
    /// A cell's edge, or a gap as wide as one between columns.
    Cell,
}

/// The model's probabilities; all zero without one.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Odds {
    pub(crate) person: f32,
    pub(crate) place: f32,
    pub(crate) body: f32,
    pub(crate) other: f32,
}

/// A word, a number or a mark of punctuation. "O'Neill-Obi" is one word.
#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) span: Span,
    /// In lower case and without accents.
    pub(crate) key: String,
    pub(crate) gap: Gap,
    /// It has a capital, is in a script without them, or would have one if its line had any.
    pub(crate) is_capital: bool,
    /// It is letters, all written in lower case.
    pub(crate) is_lower: bool,
    pub(crate) odds: Odds,
    /// The odds of a word in lower case when it is given a capital, if it could be a name.
    pub(crate) odds_as_name: Odds,
    /// The model knows neither it nor its stem as an everyday word.
    pub(crate) is_rare: bool,
    /// The model knows it better in lower case.
    pub(crate) is_ordinary: bool,
    /// It is part of a date or an amount.
    pub(crate) is_figure: bool,
    /// It is part of the name of a company or other body.
    pub(crate) in_body: bool,
}

impl Word {
    pub(crate) fn is(&self, key: &str) -> bool {
        self.key == key
    }

    pub(crate) fn is_mark(&self) -> bool {
        !self.key.starts_with(char::is_alphanumeric)
    }

    pub(crate) fn has_digit(&self) -> bool {
        self.key.contains(|c: char| c.is_ascii_digit())
    }

    pub(crate) fn is_year(&self) -> bool {
        self.key.parse().is_ok_and(|year: u32| (1900..2100).contains(&year))
    }

    pub(crate) fn is_letters(&self) -> bool {
        !self.is_mark() && !self.has_digit()
    }

    pub(crate) fn is_initial(&self) -> bool {
        self.is_capital && self.is_letters() && self.key.chars().count() == 1
    }

    /// Whether the lists rule it out as a name.
    pub(crate) fn is_common(&self) -> bool {
        WORDS.common.has(&self.key) || WORDS.relatives.has(&self.key) || is_title(&self.key)
    }

    /// Whether it could be a word of a proper name.
    pub(crate) fn is_proper(&self) -> bool {
        self.is_capital && self.is_letters() && !self.is_figure && !self.is_common()
    }
}

pub(crate) fn fold(text: &str) -> String {
    let plain =
        text.nfkd().filter(|&c| !is_combining_mark(c) && !matches!(c, '\u{AD}' | '\u{200B}'..='\u{200D}'));
    plain.flat_map(char::to_lowercase).map(|c| if c == '’' { '\'' } else { c }).collect()
}

/// Letters and digits only, so that spacing and case don't tell two values apart.
pub(crate) fn squash(text: &str) -> String {
    fold(text).replace(|c: char| !c.is_alphanumeric(), "")
}

pub(crate) struct Text<'a> {
    pub(crate) text: &'a str,
    pub(crate) words: Vec<Word>,
    pub(crate) dates: Vec<affiant_core::Found<date::Written>>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut this = Self { text, words: words(text), dates: date::find(text) };
        let amounts = money::find(text, &money::Context::default()).into_iter().map(|found| found.span);
        for span in amounts.chain(this.dates.iter().map(|found| found.span)).collect::<Vec<_>>() {
            let within = this.within(span);
            this.words[within].iter_mut().for_each(|word| word.is_figure = true);
        }
        this
    }

    /// The words that a span touches.
    pub(crate) fn within(&self, span: Span) -> Range<usize> {
        let first = self.words.partition_point(|word| word.span.end <= span.start);
        first..self.words.partition_point(|word| word.span.start < span.end).max(first)
    }

    /// The span of one word or more.
    pub(crate) fn span(&self, words: Range<usize>) -> Span {
        Span::new(self.words[words.start].span.start, self.words[words.end - 1].span.end)
    }

    /// The word at `at`, if it goes on from the one before in the same line and cell.
    pub(crate) fn next(&self, at: usize) -> Option<&Word> {
        self.words.get(at).filter(|word| word.gap <= Gap::Space)
    }

    /// The word before `at`, if it is in the same line and cell.
    pub(crate) fn before(&self, at: usize) -> Option<&Word> {
        self.next(at).and(self.words.get(at.checked_sub(1)?))
    }

    pub(crate) fn next_is(&self, at: usize, key: &str) -> bool {
        self.next(at).is_some_and(|word| word.is(key))
    }

    /// The words of each line of each cell.
    pub(crate) fn lines(&self) -> Vec<Range<usize>> {
        let mut at = 0;
        let lines = self.words.chunk_by(|_, next| next.gap <= Gap::Space).map(|line| {
            at += line.len();
            at - line.len()..at
        });
        lines.collect()
    }

    /// The places and keys of all words but punctuation, for matching phrases.
    pub(crate) fn keys(&self, words: Range<usize>) -> (Vec<usize>, Vec<&str>) {
        words.filter(|&at| !self.words[at].is_mark()).map(|at| (at, &*self.words[at].key)).unzip()
    }
}

fn words(text: &str) -> Vec<Word> {
    let (parts, mut spans) = (affiant_encoder::words(text), Vec::<Span>::new());
    let is_letters = |range: &Range<usize>| {
        text[range.clone()].starts_with(char::is_alphabetic)
            && !text[range.clone()].contains(char::is_numeric)
    };
    let mut at = 0;
    while at < parts.len() {
        let start = parts[at].start;
        while let [left, mark, right, ..] = &parts[at..]
            && (left.end, mark.end) == (mark.start, right.start)
            && is_letters(left)
            && is_letters(right)
            && match &text[mark.clone()] {
                "-" | "‐" | "‑" => true,
                // Not a possessive or a contraction.
                "'" | "’" => {
                    right.len() > 2 || (right.len() == 2 && left.len() == 1 && &text[left.clone()] != "I")
                }
                _ => false,
            }
        {
            at += 2;
        }
        spans.push(Span::new(start, parts[at].end));
        at += 1;
    }
    let mut end = None;
    let word = |span: Span| {
        let (written, between) =
            (&text[span.range()], end.replace(span.end).map_or("\n", |end| &text[end..span.start]));
        let gap = match between {
            _ if between.contains('\t') || written == "|" => Gap::Cell,
            _ if between.contains('\n') => Gap::Line,
            "" => Gap::None,
            _ if between.chars().count() > 2 => Gap::Cell,
            _ => Gap::Space,
        };
        let starts_high = |part: &str| part.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
        // As in "al-Rashid" and "d'Souza".
        let is_capital = starts_high(written)
            || written
                .split_once(['-', '\'', '’'])
                .is_some_and(|(first, rest)| first.len() <= 2 && starts_high(rest));
        Word {
            span,
            key: fold(written),
            gap,
            is_capital,
            is_lower: !is_capital
                && written.starts_with(char::is_lowercase)
                && !written.contains(char::is_numeric),
            odds: Odds::default(),
            odds_as_name: Odds::default(),
            is_rare: false,
            is_ordinary: false,
            is_figure: false,
            in_body: false,
        }
    };
    spans.into_iter().map(word).collect()
}
