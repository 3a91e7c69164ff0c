//! Finds printed text out of its place: a header on each page, a block that was copied, a row that a page cut.

use std::ops::Range;

use super::owner::Owner;
use crate::lines::Layout;
use crate::template::{GRAM, Template, hash};

/// A line of this many terms that is mostly the template's own runs is printed.
const SENTENCE: usize = 6;
/// A bare word is a label again only this many pieces from where the reading has got to.
const NEAR: usize = 16;

/// A part of a piece is looked for this many pieces from there.
const REACH: usize = 6;

/// `is_paired` says which of the template's terms were found in their place.
pub(super) fn find(
    template: &Template,
    layout: &Layout,
    is_paired: &[bool],
    owners: &mut [Owner],
    found: &mut [bool],
) {
    let (terms, mut last, mut start) = (&layout.terms, 0, 0);
    // The column that each piece was found in, and whether its line has a box. A typed "None" has none.
    let mut columns = vec![None; template.pieces.len()];
    for line in terms.chunk_by(|a, b| a.line == b.line) {
        let (end, own) = (start + line.len(), &layout.lines[line[0].line]);
        let column = own.cell.map(|it| (it.column, own.words.iter().any(|it| it.is_tick())));
        let (mut at, mut free_end) = (start, start);
        while at < end {
            if let Some((piece, is_repeat)) = owners[at] {
                if !is_repeat {
                    (last, columns[piece]) = (piece, column);
                }
                at += 1;
                continue;
            }
            if free_end <= at {
                free_end = (at..end).find(|&it| owners[it].is_some() || terms[it].is_entered).unwrap_or(end);
            }
            let free = at..free_end;
            let is_line = free == (start..end);
            let is_label = |piece: usize, length: usize| {
                let is_near = column.is_some() && columns[piece] == column && piece.abs_diff(last) <= NEAR;
                let has_colon = terms[at + length - 1].token.is(":")
                    && (terms[at].opens || terms[at].token.is_capitalised());
                (length > 1 && has_colon) || (is_line && length == line.len() && (length >= GRAM || is_near))
            };
            let again = whole_piece(template, layout, free.clone(), last, is_label)
                .or_else(|| Some((is_line.then(|| rewrapped(template, layout, free.clone()))??, free.len())));
            if let Some((piece, length)) =
                cut_off(template, layout, is_paired, free.clone(), is_line, last).filter(|_| again.is_none())
            {
                owners[at..at + length].fill(Some((piece, found[piece])));
                (found[piece], at) = (true, at + length);
                continue;
            }
            let Some((piece, length)) = again else {
                at += 1;
                continue;
            };
            let is_moved = !found[piece] && length == template.pieces[piece].terms.len() && length >= GRAM;
            found[piece] |= is_moved;
            owners[at..at + length].fill(Some((piece, !is_moved)));
            at += length;
        }
        start = end;
    }
}

/// The longest piece that the terms open with, and its length. Of equal ones, the nearest before `last`.
fn whole_piece(
    template: &Template,
    layout: &Layout,
    free: Range<usize>,
    last: usize,
    fits: impl Fn(usize, usize) -> bool,
) -> Option<(usize, usize)> {
    let terms = &layout.terms[free];
    let opens = |&piece: &usize| {
        let extent = &template.pieces[piece];
        let printed = &template.terms[extent.terms.clone()];
        let is_same = printed.len() <= terms.len() && printed.iter().zip(terms).all(|(a, b)| a.key == b.key);
        (extent.repeats && is_same && fits(piece, printed.len())).then_some((piece, printed.len()))
    };
    let pieces = template.by_first.get(&terms.first()?.key)?.iter().filter_map(opens);
    pieces.max_by_key(|&(piece, length)| (length, piece <= last, std::cmp::Reverse(piece.abs_diff(last))))
}

/// The piece nearby whose missing start or end the terms open with, and how many of them do. A page may cut a
/// heading in two, and so may the boxes that a PDF prints beside its first line.
fn cut_off(
    template: &Template,
    layout: &Layout,
    is_paired: &[bool],
    free: Range<usize>,
    is_line: bool,
    last: usize,
) -> Option<(usize, usize)> {
    let terms = &layout.terms[free];
    let opens_with = |printed: Range<usize>| {
        printed.len() <= terms.len()
            && printed.zip(terms).all(|(at, term)| !is_paired[at] && template.terms[at].key == term.key)
    };
    let part = |piece: usize| {
        let Range { start, end } = template.pieces[piece].terms;
        let rest = (start..end).rfind(|&it| is_paired[it]).map(|it| it + 1..end);
        let length = terms.len();
        let is_edge = is_line
            && (GRAM..end - start).contains(&length)
            && (opens_with(start..start + length) || opens_with(end - length..end));
        let is_long = |it: &Range<usize>| it.len() >= GRAM && opens_with(it.clone());
        let head = || (start..end).rev().map(|it| start..it).find(|it| it.len() >= SENTENCE && is_long(it));
        let tail = || (start + 1..end).map(|it| it..end).find(|it| it.len() >= SENTENCE && is_long(it));
        let length = match rest {
            _ if is_edge => length,
            Some(rest) => Some(rest).filter(is_long)?.len(),
            None => head().or_else(tail)?.len(),
        };
        Some((piece, length))
    };
    let near = last.saturating_sub(REACH)..template.pieces.len().min(last + REACH);
    near.filter(|&piece| template.pieces[piece].repeats && terms.len() >= GRAM).find_map(part)
}

/// The piece that a line is a part of.
fn rewrapped(template: &Template, layout: &Layout, line: Range<usize>) -> Option<usize> {
    let grams = layout.terms[line.clone()].windows(GRAM);
    let known: Vec<usize> = grams
        .filter_map(|gram| template.grams.get(&hash(gram.iter().map(|term| term.key))))
        .map(|it| template.terms[it.0].piece)
        .filter(|&piece| template.pieces[piece].repeats)
        .collect();
    (line.len() >= SENTENCE && known.len() * 4 >= (line.len() + 1 - GRAM) * 3).then(|| known[known.len() / 2])
}
