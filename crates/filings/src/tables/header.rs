//! What the lines above a table say: its columns and their years, its title and its scale.

use std::sync::LazyLock;

use affiant_core::money::Currency;
use affiant_core::money::scale_named;
use affiant_layout::printed::{PrintedLine, Word, text_of};
use regex::Regex;

use super::cells::PrintedNumber;
use crate::regexes::regex;
use crate::{currency, words};

/// A header has no more lines than this, and a line of it no more words in one phrase than that.
const TALLEST: usize = 12;
const LONGEST_PHRASE: usize = 13;

static SCALE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)\b(thousand|million|billion)s(?:$|[,)]| of (?:dollars|u)| except| and)|\b(?:in )?[$']?000'?s\b",
    )
});
static SHARE_SCALE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^.*\bshares?(?: data| amounts)?(?:,? which are [a-z]+)? in (thousand|million)s|except (?:for )?(?:number of )?shares?\b",
    )
});

#[derive(Debug, Clone, Default)]
pub(super) struct Column {
    pub(super) left: f32,
    pub(super) right: f32,
    /// Its heading, from the top down.
    pub(super) text: String,
}

#[derive(Debug, Default)]
pub(super) struct Header {
    /// The index of its first line.
    pub(super) start: usize,
    /// The first of the lines between it and the figures, which belong to the rows.
    pub(super) end: usize,
    pub(super) columns: Vec<Column>,
    /// The short lines above it and the words in its corner, the nearest first.
    pub(super) titles: Vec<String>,
    /// The sentence that leads to it.
    pub(super) intro: String,
    pub(super) scale: Option<i64>,
    pub(super) share_scale: Option<i64>,
    /// The currency that its notes name.
    pub(super) currency: Option<Currency>,
}

/// Whether some words give a table's scale or its currency.
fn is_scale(said: &str) -> bool {
    SCALE.is_match(said) || currency::noted(said, false).is_some()
}

/// The stretches across the page that hold figures.
pub(super) fn columns<'a>(cells: impl Iterator<Item = &'a PrintedNumber>) -> Vec<Column> {
    let mut cells: Vec<&PrintedNumber> = cells.collect();
    cells.sort_by(|a, b| a.right.total_cmp(&b.right));
    let mut columns: Vec<Column> = Vec::new();
    for cell in cells {
        match columns.last_mut() {
            Some(last) if cell.left + (cell.right - cell.left) / 4.0 < last.right => {
                (last.left, last.right) = (last.left.min(cell.left), cell.right);
            }
            _ => columns.push(Column { left: cell.left, right: cell.right, text: String::new() }),
        }
    }
    columns
}

impl Column {
    /// How far some words are from it; less than zero if they stand over it.
    pub(super) fn distance(&self, left: f32, right: f32) -> f32 {
        self.left.max(left) - self.right.min(right)
    }
}

pub(super) fn nearest(columns: &[Column], left: f32, right: f32) -> usize {
    let distance = |at: &usize| columns[*at].distance(left, right);
    (0..columns.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

fn years(text: &str, words: &[Word]) -> usize {
    words
        .iter()
        .filter(|word| words::year(text[word.span.range()].trim_matches([',', '*'])).is_some())
        .count()
}

pub(super) fn is_prose(text: &str, line: &PrintedLine) -> bool {
    let last = &text[line.words[line.words.len() - 1].span.range()];
    let is_note = last.ends_with(')')
        && is_scale(&text_of(text, &line.words))
        && text[line.words[0].span.range()].starts_with('(');
    let is_sentence =
        last.ends_with('.') && last.len() > 5 && line.words.len() > 3 && last.contains(char::is_lowercase);
    !is_note
        && years(text, &line.words) < 2
        && (line.phrases().any(|it| it.len() > LONGEST_PHRASE) || is_sentence || last.ends_with("):"))
        || line.phrases().count() == 1
            && line.words.len() > LONGEST_PHRASE
            && !is_note
            && (last.ends_with([':', '.']) || !line.is_flat)
}

/// Whether a line has headings over the columns.
pub(super) fn heads(text: &str, line: &PrintedLine, columns: &[Column]) -> bool {
    let last = line.phrases().last().expect("a line has words");
    let is_over = last[0].left > line.words[0].right.min(columns[0].left / 2.0)
        && last[last.len() - 1].right > columns[0].left;
    if line.is_flat && line.words[0].left == 0.0 {
        years(text, &line.words) > 1
    } else {
        is_over && !is_prose(text, line)
    }
}

impl Header {
    /// The words of each column's heading, apart from its period.
    pub(super) fn headings(&self) -> Vec<Vec<String>> {
        self.columns.iter().map(|column| undated(&column.text)).collect()
    }

    fn put(&mut self, at: usize, words: &str) {
        let column = &mut self.columns[at].text;
        *column = format!("{words} {column}").trim().to_owned();
    }

    /// Gives each phrase of a line to the columns under it. Lines come from the bottom up.
    fn read(&mut self, text: &str, line: &PrintedLine, is_flat: bool) {
        let has_year = |column: &Column| column.text.split(' ').any(|word| words::year(word).is_some());
        let edges = |words: &[Word]| (words[0].left, words[words.len() - 1].right);
        let (mut over, first) = (Vec::<&[Word]>::new(), self.columns[0].left);
        for phrase in line.phrases() {
            let said = text_of(text, phrase);
            if years(text, phrase) > 1
                && !said.contains(" v")
                && !said.contains(" to ")
                && !said.contains('/')
            {
                over.extend(phrase.split_inclusive(|word| years(text, &[*word]) > 0));
            } else if !is_flat
                && (edges(phrase).1 <= first && edges(phrase).0 < first * 0.75
                    || edges(phrase).0 < first / 4.0)
            {
                self.titles.push(said);
            } else {
                over.push(phrase);
            }
        }
        if is_flat {
            over.retain(|phrase| years(text, phrase) == 1);
            self.titles.push(text_of(text, &line.words));
            if over.len() <= self.columns.len() && !self.columns.iter().any(has_year) {
                over.iter().enumerate().for_each(|(at, phrase)| self.put(at, &text_of(text, phrase)));
            }
            return;
        }
        let lacking: Vec<usize> =
            (0..self.columns.len()).filter(|&at| !has_year(&self.columns[at])).collect();
        let mut given = vec![String::new(); self.columns.len()];
        for &phrase in &over {
            let ((left, right), said) = (edges(phrase), text_of(text, phrase));
            let mut under: Vec<usize> =
                (0..given.len()).filter(|&at| self.columns[at].distance(left, right) < 0.0).collect();
            if is_scale(&said) && years(text, phrase) == 0 {
                self.titles.push(said);
            } else if under.len() > 1
                && over.len() * 2 > given.len()
                && phrase[0].left < phrase[phrase.len() - 1].left
            {
                // Headings that nearly touch.
                for word in phrase {
                    given[nearest(&self.columns, word.left, word.right)] +=
                        &format!(" {}", &text[word.span.range()]);
                }
            } else {
                under.extend(under.is_empty().then(|| nearest(&self.columns, left, right)));
                under.into_iter().for_each(|at| given[at] += &format!(" {said}"));
            }
        }
        // A period is centred over all its columns, and may reach only the middle one.
        let is_period = |phrase: &&[Word]| {
            years(text, phrase) == 1 || text_of(text, phrase).to_lowercase().contains(" ended")
        };
        let spans = over.iter().all(is_period)
            && (over.len() * 2 <= given.len() || over.iter().all(|it| years(text, it) == 0));
        for (at, column) in self.columns.iter().enumerate().filter(|_| spans) {
            let distance = |phrase: &[Word]| column.distance(edges(phrase).0, edges(phrase).1);
            let near = over.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if let Some(phrase) =
                near.filter(|it| given[at].is_empty() && (lacking.contains(&at) || years(text, it) == 0))
            {
                given[at] = text_of(text, phrase);
            }
        }
        given.iter().enumerate().for_each(|(at, words)| self.put(at, words));
    }

    /// Reads upwards from the end of `lines`, which is where the figures start.
    pub(super) fn new(text: &str, lines: &[PrintedLine], columns: Vec<Column>, is_flat: bool) -> Self {
        let mut header = Self { start: lines.len(), end: lines.len(), columns, ..Self::default() };
        let window = lines.len().saturating_sub(TALLEST)..lines.len();
        let is_heading = |at: &usize| heads(text, &lines[*at], &header.columns);
        let lowest = window.clone().rev().take(5).find(is_heading);
        header.end = lowest.map_or(lines.len(), |at| at + 1);
        for at in (window.start..header.end).rev() {
            let line = &lines[at];
            let said = text_of(text, &line.words);
            let is_rest = said.starts_with(char::is_lowercase) && said.ends_with([':', '.'])
                || said.starts_with("The following");
            if is_prose(text, line) || is_rest {
                let lead: Vec<String> =
                    lines[at.saturating_sub(2)..=at].iter().map(|it| text_of(text, &it.words)).collect();
                header.intro = lead.join(" ").rsplit(". ").next().unwrap_or_default().to_owned();
                break;
            }
            let is_title = super::statement::titled(&said).is_some()
                || header.titles.iter().any(|it| super::statement::titled(it).is_some());
            // A page's own header may be centred over the columns.
            let is_banner = line.phrases().count() == 1
                && years(text, &line.words) == 0
                && !said.to_lowercase().contains(" ended")
                && (line.words.len() > 4 || line.words.len() > 2 && !said.contains(char::is_lowercase));
            match !is_title && !is_banner && heads(text, line, &header.columns) {
                true => header.read(text, line, is_flat),
                false => header.titles.push(said),
            }
            header.start = at;
        }
        let below = lines[header.end..].iter().map(|line| text_of(text, &line.words));
        let own = header.columns.iter().map(|column| column.text.clone());
        let notes: Vec<String> =
            below.chain(header.titles.iter().cloned()).chain(own).chain([header.intro.clone()]).collect();
        let scale = |found: regex::Captures, otherwise| {
            let name = found.get(1).map(|it| it.as_str().to_lowercase());
            name.as_deref().and_then(scale_named).unwrap_or(otherwise)
        };
        let is_statement = header.titles.iter().any(|it| super::statement::titled(it).is_some());
        let noted = notes.iter().find_map(|it| currency::noted(it, is_statement));
        header.currency = noted.map(|it| it.0);
        header.scale = noted
            .and_then(|it| it.1)
            .or_else(|| notes.iter().find_map(|it| SCALE.captures(it)).map(|it| scale(it, 1_000)));
        header.share_scale =
            notes.iter().find_map(|it| SHARE_SCALE.captures(it)).map(|it| scale(it, 1)).or(header.scale);
        header
    }
}

const OF_PERIODS: &str =
    "as year fiscal ended ending month week twelve fy million thousand billion amount dollar";

/// A heading's words without those that give its period or scale.
pub(crate) fn undated(text: &str) -> Vec<String> {
    let mut words = words::content(text);
    words.retain(|word| {
        !word.starts_with(|c: char| c.is_ascii_digit())
            && !affiant_core::date::is_month(word)
            && !OF_PERIODS.split_whitespace().any(|it| it == word)
    });
    words
}
