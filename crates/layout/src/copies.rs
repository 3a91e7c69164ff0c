//! Finds the copies of one form in a file that holds several.

use std::ops::Range;

use crate::lines::{Layout, Line};
use crate::round::Fingerprint;
use crate::words::phrase::PhraseExt;

/// The line that marks a new copy is among this many of the first.
const OPENING: usize = 8;
/// A copy of no more lines than this is told by its lines, of which it shares at least that many.
const SHORT: usize = 24;
const FEWEST_LINES: usize = 4;

/// The blocks of each copy, if the layout is one form several times over.
pub fn copies(layout: &Layout) -> Option<Vec<Range<usize>>> {
    let lines = &layout.lines;
    let blocks = lines.last()?.block + 1;
    let page = |at: usize| layout.bounds(lines[at].words).map(|it| it.0);
    let cut_at = |mark: usize| {
        let words = lines[mark].words;
        let again = (mark + 1..lines.len()).filter(|&at| {
            lines[at].words.len() == words.len()
                && lines[at].block != lines[mark].block
                && lines[at].words.same_words(words)
        });
        // A copy starts with its page, or else as far before the line as the first does.
        let start = |at: usize| match page(at) {
            Some(own) if page(mark) != Some(own) => {
                (at.saturating_sub(2 * OPENING)..=at).find(|&it| page(it) == Some(own)).unwrap_or(at)
            }
            _ => at - mark,
        };
        let mut starts = vec![0];
        starts.extend(again.map(|at| lines[start(at)].block));
        starts.dedup();
        if starts.len() < 2 || !starts.is_sorted() {
            return None;
        }
        let ranges: Vec<Range<usize>> =
            starts.iter().zip(starts[1..].iter().chain([&blocks])).map(|(&start, &end)| start..end).collect();
        let print = |range: &Range<usize>| {
            let from = |block: usize| layout.terms.partition_point(|term| lines[term.line].block < block);
            let terms = &layout.terms[from(range.start)..from(range.end)];
            Fingerprint::of_keys(terms.iter().filter(|it| !it.is_entered).map(|it| it.key))
        };
        // A title may stand on every page of a copy, and then only some of its pages are like the first.
        let (first, mut copies) = (print(&ranges[0]), Vec::<Range<usize>>::new());
        // A short form has few runs of words, but its headings stand on lines of their own.
        let within = |range: Range<usize>| {
            lines.iter().filter(move |it| range.contains(&it.block) && it.words.size() > 1)
        };
        let opening = ranges[0].clone();
        let has_lines = |range: &Range<usize>| {
            let own = || within(opening.clone());
            let count = own().take(SHORT + 1).count();
            let is_there = |line: &&Line| {
                within(range.clone()).take(2 * SHORT).any(|it| it.words.same_words(line.words))
            };
            count <= SHORT && own().filter(is_there).count() * 2 >= count.max(2 * FEWEST_LINES)
        };
        for range in ranges {
            match copies.last_mut() {
                Some(copy) if !print(&range).is_like(&first) && !has_lines(&range) => copy.end = range.end,
                _ => copies.push(range),
            }
        }
        (copies.len() > 1).then_some(copies)
    };
    (0..lines.len().min(OPENING)).filter(|&at| lines[at].words.size() >= 2).find_map(cut_at)
}
