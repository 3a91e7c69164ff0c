//! Tells a document's type from its content, and where one file holds several documents.

use std::ops::Range;

use affiant_document::Style;
use affiant_layout::Text;
use affiant_layout::rows::Row;

use crate::schema::{DocumentType, Rules};
use crate::words::words;

/// A title is among this many first rows of its page.
const TITLE_ROWS: usize = 8;
const LONGEST_TITLE: usize = 12;
const SIGN: i32 = 2;
/// A type needs a title, or three signs.
const ENOUGH: i32 = 6;
/// A document that is to supply values has at least this many.
const FEWEST_VALUES: usize = 3;

/// How strongly the first rows call the document this type: more for larger type, and for coming first.
fn title(kind: &DocumentType, rows: &[Row]) -> i32 {
    let score = |(at, row): (usize, &Row)| {
        let lines = row.cells.iter().flat_map(|cell| cell.lines.iter().map(move |line| (cell, line)));
        let is_title = |line: &Text| {
            line.word_count() <= LONGEST_TITLE && !line.string.ends_with('.') && !line.string.contains(": ")
                || row.heading.is_some()
        };
        let (cell, line) = lines.into_iter().find(|(_, line)| {
            is_title(line) && kind.titles.iter().any(|it| it.is_match(&words(&line.string)))
        })?;
        let is_label = ["number", "no", "ref", "date"]
            .iter()
            .any(|word| words(&line.string).split(' ').skip(1).any(|it| it == *word));
        let size = row.heading.map_or(i32::from(cell.style.contains(Style::BOLD)) * 2, |level| {
            8 - i32::from(level.min(3)) * 2 + 1
        });
        Some(if is_label { SIGN } else { ENOUGH + size + i32::from(at < 3) * 2 })
    };
    // An address may stand above a heading.
    let opening = rows.iter().take(2 * TITLE_ROWS).enumerate();
    opening
        .filter(|(at, row)| *at < TITLE_ROWS || row.heading.is_some_and(|level| level <= 2))
        .filter_map(score)
        .max()
        .unwrap_or(0)
}

/// `running` is the page headers, which may carry the title. `values` is how many fields were found.
pub(crate) fn classify(rules: &Rules, rows: &[Row], running: &str, values: usize) -> usize {
    let body = words(&rows.iter().map(|row| row.text().string).collect::<Vec<_>>().join(" "));
    let running = words(running);
    let score = |kind: &DocumentType| {
        let count = |signs: &[regex::Regex]| signs.iter().filter(|sign| sign.is_match(&body)).count() as i32;
        let in_header = if kind.titles.iter().any(|it| it.is_match(&running)) { ENOUGH } else { 0 };
        let score =
            title(kind, rows).max(in_header) + SIGN * count(&kind.signs) - 2 * SIGN * count(&kind.against);
        if kind.supplies && values < FEWEST_VALUES { 0 } else { score }
    };
    let scores = rules.types.iter().map(score).enumerate().filter(|&(_, score)| score >= ENOUGH);
    scores.rev().max_by_key(|&(_, score)| score).map_or(rules.unknown(), |(at, _)| at)
}

/// The rows of each page that opens with a title, with the pages that follow it.
pub(crate) fn openings(rules: &Rules, rows: &[Row]) -> Vec<Range<usize>> {
    /// A title that starts another document is a heading, and among this many first rows.
    const OPENING_ROWS: usize = 3;
    let opens = |&at: &usize| {
        let page = &rows[at..(at + OPENING_ROWS).min(rows.len())];
        at == 0
            || rows[at].page != rows[at - 1].page
                && rules.types.iter().any(|kind| title(kind, page) >= ENOUGH + 4)
    };
    let starts: Vec<usize> = (0..rows.len()).filter(opens).chain([rows.len()]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
