//! Lines of words, and what can be told from one line alone.

use std::collections::BTreeMap;

use super::sheet::{Rect, Word};
use crate::model::Style;

/// A gap wider than this, in ems, is more than a space.
pub(super) const WIDE_GAP: f32 = 0.9;
const BULLETS: &str = "•●▪■◦‣⁃·∙➢➤►▶◆❖–-*";

#[derive(Clone, Default)]
pub(super) struct PrintedLine<'a> {
    /// From left to right.
    pub(super) words: Vec<&'a Word>,
    pub(super) rect: Rect,
    pub(super) baseline: f32,
    pub(super) size: f32,
    /// The left and right edges of the column or cell that it is set in.
    pub(super) margins: (f32, f32),
    /// Whether a rule or the edge of a shaded band lies between it and the line above.
    pub(super) is_ruled_off: bool,
    /// Whether its margins are those of a table cell, and so known closely.
    pub(super) is_in_cell: bool,
    /// The ruled grid that it stands for, if it has no words.
    pub(super) grid: Option<usize>,
}

impl<'a> PrintedLine<'a> {
    pub(super) fn new(words: Vec<&'a Word>) -> Self {
        let rect = words.iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default();
        let main = words.iter().max_by_key(|word| word.text.len());
        let (baseline, size) = main.map_or((0.0, 0.0), |word| (word.baseline, word.size));
        Self { words, rect, baseline, size, margins: (rect.left, rect.right), ..Self::default() }
    }

    pub(super) fn for_grid(index: usize, rect: Rect) -> Self {
        Self { rect, baseline: rect.top, grid: Some(index), ..Self::default() }
    }

    pub(super) fn page(&self) -> u32 {
        self.words.first().map_or(0, |word| word.page)
    }

    pub(super) fn first(&self) -> &'a str {
        self.words.first().map_or("", |word| &word.text)
    }

    pub(super) fn last(&self) -> &'a str {
        self.words.last().map_or("", |word| &word.text)
    }

    /// Whether all its words are bold, apart from a leading number and bare punctuation.
    pub(super) fn is_bold(&self) -> bool {
        let words = self.words.iter().skip(usize::from(self.has_marker()));
        let mut words = words.filter(|word| word.text.contains(char::is_alphanumeric)).peekable();
        words.peek().is_some() && words.all(|word| word.style.contains(Style::BOLD))
    }

    pub(super) fn has_bullet(&self) -> bool {
        self.words.len() > 1 && is_bullet(self.first())
    }

    /// Whether it starts with a bullet or a list number.
    pub(super) fn has_marker(&self) -> bool {
        self.words.len() > 1 && (is_bullet(self.first()) || is_number(self.first()))
    }

    /// Its stretches of words between wide gaps.
    pub(super) fn phrases(&self) -> impl Iterator<Item = &[&'a Word]> {
        self.words.chunk_by(|a, b| b.rect.left - a.rect.right < WIDE_GAP * a.size.max(b.size))
    }

    /// Whether the first word of `next` would not have fitted on this line.
    pub(super) fn is_full(&self, next: &PrintedLine<'_>) -> bool {
        let word = next.words.first().map_or(0.0, |word| word.rect.width());
        self.margins.1 - self.rect.right < word + 0.6 * self.size
    }
}

pub(super) fn is_bullet(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|c| !c.is_ascii_alphanumeric() && BULLETS.contains(c)) && chars.next().is_none()
}

/// Whether a word is a list number such as "1.", "2.3", "(ii)" or "b)".
pub(super) fn is_number(text: &str) -> bool {
    if text.len() > 8 {
        return false;
    }
    let digits = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.strip_suffix(['.', ')']).map(|rest| rest.trim_start_matches('(')) {
        Some("") => false,
        Some(core) => {
            core.split('.').all(digits)
                || digits(core.trim_end_matches(|c: char| c.is_ascii_alphabetic()))
                || (core.len() == 1 && core.as_bytes()[0].is_ascii_alphabetic())
                || core.bytes().all(|byte| b"ivx".contains(&byte))
                || core.bytes().all(|byte| b"IVX".contains(&byte))
        }
        None => text.contains('.') && text.split('.').all(digits),
    }
}

/// The left and right ends of some words of one line.
pub(super) fn extent(words: &[&Word]) -> (f32, f32) {
    (words.first().map_or(0.0, |word| word.rect.left), words.last().map_or(0.0, |word| word.rect.right))
}

/// Groups words into lines, from the top down. Superscripts and subscripts stay on their line.
pub(super) fn group(mut words: Vec<&Word>) -> Vec<PrintedLine<'_>> {
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines = Vec::new();
    let mut rest = &words[..];
    while let Some(&(mut main)) = rest.first() {
        let mut count = 1;
        for &word in &rest[1..] {
            let (small, large) = (main.size.min(word.size), main.size.max(word.size));
            let reach = if small < 0.85 * large { (0.5 * large).min(0.85 * small) } else { 0.35 * large };
            if word.baseline - main.baseline > reach {
                break;
            }
            if word.size > main.size * 1.05 {
                main = word;
            }
            count += 1;
        }
        let mut line = rest[..count].to_vec();
        line.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
        lines.push(PrintedLine::new(line));
        rest = &rest[count..];
    }
    lines
}

/// The size and darkness of some text.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub(super) size: f32,
    pub(super) contrast: f32,
}

impl Type {
    /// The type that most of the letters are set in.
    pub(super) fn usual<'a>(words: impl IntoIterator<Item = &'a Word>) -> Type {
        let mut counts: BTreeMap<(u32, u32), usize> = BTreeMap::new();
        for word in words {
            let key = ((word.size * 4.0).round() as u32, (word.contrast * 20.0).round() as u32);
            *counts.entry(key).or_default() += word.text.len();
        }
        let (size, contrast) =
            counts.into_iter().max_by_key(|entry| entry.1).map_or((40, 20), |entry| entry.0);
        Type { size: size as f32 / 4.0, contrast: contrast as f32 / 20.0 }
    }

    /// Whether a word is small print beside this type.
    pub(super) fn dwarfs(self, word: &Word) -> bool {
        word.size < 0.9 * self.size || (word.contrast < self.contrast - 0.3 && word.size < 1.05 * self.size)
    }
}
