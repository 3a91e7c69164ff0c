//! Pairs a template's terms with a layout's, in order.
//!
//! Runs that stand once in the template are anchors, and the best chain of them is kept. What lies between two
//! anchors is short, and is aligned exactly.

use std::ops::Range;

use crate::lines::{Layout, Term};
use crate::template::{GRAM, Template, hash};

/// What a pair of terms gains, and what it costs to start a run of pairs. A word alone is not worth its run.
const PAIR: i32 = 2;
const NEW_RUN: i32 = 3;
/// What a pair gains where a piece and a line start together, and where they end together.
const SAME_START: i32 = 3;
const SAME_END: i32 = 2;
/// A stretch between two anchors with more pairs of terms than this is no part of the form.
const LARGEST_GAP: usize = 1 << 21;
/// An anchor's best forerunner is among this many before it.
const CHAIN_REACH: usize = 200;

#[derive(Clone, Copy)]
struct Run {
    found: usize,
    printed: usize,
    length: usize,
}

/// Whether two words could be one that OCR read in two ways.
pub(super) fn is_misreading(one: &str, other: &str) -> bool {
    let (short, long) = (one.len().min(other.len()), one.len().max(other.len()));
    short >= 3
        && long - short <= 2
        && strsim::levenshtein(&one.to_lowercase(), &other.to_lowercase()) * 3 <= long
}

/// For each of the layout's terms, the template's term that it is.
pub(crate) fn pairs(template: &Template, layout: &Layout) -> Vec<Option<usize>> {
    let mut paired = vec![None; layout.terms.len()];
    let (mut found, mut printed) = (0, 0);
    let end = Run { found: layout.terms.len(), printed: template.terms.len(), length: 0 };
    for run in chain(&anchors(template, &layout.terms)).into_iter().chain([end]) {
        between(template, layout, found..run.found, printed..run.printed, &mut paired);
        (0..run.length).for_each(|step| paired[run.found + step] = Some(run.printed + step));
        (found, printed) = (run.found + run.length, run.printed + run.length);
    }
    paired
}

fn anchors(template: &Template, terms: &[Term]) -> Vec<Run> {
    let (mut runs, mut at, mut floor) = (Vec::new(), 0, 0);
    while at + GRAM <= terms.len() {
        let gram = &terms[at..at + GRAM];
        let known = template.grams.get(&hash(gram.iter().map(|term| term.key)));
        let Some(&(start, _)) = known.filter(|it| it.1 && gram.iter().all(|term| !term.is_entered)) else {
            at += 1;
            continue;
        };
        let piece = &template.pieces[template.terms[start].piece].terms;
        let agree = |&(found, printed): &(usize, usize)| {
            terms[found].key == template.terms[printed].key && !terms[found].is_entered
        };
        let back = (floor..at).rev().zip((piece.start..start).rev()).take_while(agree).count();
        let on = (at..terms.len()).zip(start..piece.end).take_while(agree).count().max(1);
        runs.push(Run { found: at - back, printed: start - back, length: back + on });
        at += on;
        floor = at;
    }
    runs
}

/// The runs that pair the most terms in one order.
fn chain(runs: &[Run]) -> Vec<Run> {
    let mut best: Vec<(usize, Option<usize>)> = Vec::with_capacity(runs.len());
    for (at, run) in runs.iter().enumerate() {
        let fits = |&before: &usize| runs[before].printed + runs[before].length <= run.printed;
        let before = (at.saturating_sub(CHAIN_REACH)..at).rev().filter(fits).max_by_key(|&it| best[it].0);
        best.push((run.length + before.map_or(0, |it| best[it].0), before));
    }
    let last = (0..runs.len()).rev().max_by_key(|&at| best[at].0);
    let mut chain: Vec<Run> = std::iter::successors(last, |&at| best[at].1).map(|at| runs[at]).collect();
    chain.reverse();
    chain
}

fn between(
    template: &Template,
    layout: &Layout,
    found: Range<usize>,
    printed: Range<usize>,
    paired: &mut [Option<usize>],
) {
    const NONE: i32 = i32::MIN / 2;
    let (rows, columns) = (found.len(), printed.len());
    if rows == 0 || columns == 0 || rows * columns > LARGEST_GAP {
        return;
    }
    let is_scanned = layout.is_scanned();
    let gain = |row: usize, column: usize| {
        let (term, at) = (&layout.terms[found.start + row], printed.start + column);
        let wanted = &template.terms[at];
        let pair = match () {
            () if term.is_entered && !wanted.is_box => return None,
            () if term.key == wanted.key => PAIR,
            // A typed X stands where the box was.
            () if wanted.is_box && term.token.is("x") => PAIR - 1,
            () if is_scanned && is_misreading(term.token.text, &wanted.text) => PAIR - 1,
            () => return None,
        };
        let leads_on = (row + 1, column + 1) == (rows, columns) && found.end < layout.terms.len();
        Some(
            pair + SAME_START * i32::from(term.opens && template.opens(at))
                + SAME_END * i32::from(term.closes && template.closes(at))
                + NEW_RUN * i32::from(leads_on && !template.pieces[wanted.piece].is_exact),
        )
    };
    // For each prefix of the two: the best score, and the best that ends in a pair.
    let at = |row: usize, column: usize| row * (columns + 1) + column;
    let mut scores = vec![(0, NONE); (rows + 1) * (columns + 1)];
    scores[0].1 = if found.start > 0 { 0 } else { NONE };
    for row in 0..rows {
        for column in 0..columns {
            let (any, running) = scores[at(row, column)];
            let pair = gain(row, column).map_or(NONE, |gain| gain + running.max(any - NEW_RUN));
            let skip = scores[at(row, column + 1)].0.max(scores[at(row + 1, column)].0);
            scores[at(row + 1, column + 1)] = (pair.max(skip), pair);
        }
    }
    let (mut row, mut column, mut in_run) = (rows, columns, false);
    while row > 0 && column > 0 {
        let best = scores[at(row, column)].0;
        // Of equal pairings the earliest is taken, since an answer comes after its label.
        if !in_run && scores[at(row - 1, column)].0 == best {
            row -= 1;
        } else if !in_run && scores[at(row, column - 1)].0 == best {
            column -= 1;
        } else {
            (row, column) = (row - 1, column - 1);
            paired[found.start + row] = Some(printed.start + column);
            let (any, running) = scores[at(row, column)];
            // An entry under an example may end as the example does.
            let is_example =
                column > 0 && template.pieces[template.terms[printed.start + column - 1].piece].is_exact;
            in_run = running >= any - NEW_RUN + i32::from(is_example);
        }
    }
}
