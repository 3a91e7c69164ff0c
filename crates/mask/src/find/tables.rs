//! Values that a table's headings, row labels and captions give away.

use std::ops::Range;

use affiant_core::Span;

use super::detection::Detection;
use super::labels::{kind, values};
use super::lower;
use crate::flat::Grid;
use crate::kind::Kind;
use crate::lists::is_title;
use crate::lists::{LABELS, WORDS};
use crate::text::{Gap, Text, Word};

/// What the rows so far say about one column.
#[derive(Clone, Copy, Default)]
struct Column {
    /// From the table's own headings.
    heading: Option<Kind>,
    /// From a later row of labels, for as long as values follow it.
    above: Option<Kind>,
    /// From the row before, where a label may be merged over several columns.
    over: Option<Kind>,
    /// Its heading is one such as "Child", which may be over a name or over something else.
    is_role: bool,
}

fn words<'a>(text: &'a Text, cell: Span) -> &'a [Word] {
    &text.words[text.within(cell)]
}

fn is_relative(text: &Text, cell: Span) -> bool {
    matches!(words(text, cell), [one] if WORDS.relatives.has(&one.key))
}

fn is_role(text: &Text, cell: Span) -> bool {
    let (_, keys) = text.keys(text.within(cell));
    let ends_in_role = (1..=2).contains(&keys.len()) && LABELS.roles.has(&keys[keys.len() - 1..]);
    ends_in_role || keys.first() == Some(&"who") || is_relative(text, cell)
}

/// A cell of words that can hardly be anything but a name.
fn plain_name(text: &Text, cell: Span) -> Option<Detection> {
    let words = words(text, cell);
    let is_name = |word: &Word| !word.in_body && (word.is_rare || lower::is_everyday_name(word));
    (words.len() <= 4
        && words.iter().any(is_name)
        && words.iter().all(|word| is_name(word) || word.is_initial()))
    .then(|| Detection { span: text.span(text.within(cell)), kind: Kind::Person })
}

pub(super) fn find(text: &Text, grid: &Grid) -> Vec<Detection> {
    let mut columns = vec![Column::default(); grid.rows.iter().map(Vec::len).max().unwrap_or(0)];
    let (mut finds, mut has_headings) = (Vec::new(), false);
    for (index, row) in grid.rows.iter().enumerate() {
        // A cell with a caption and its value is no label for its neighbours, and takes none from them.
        let captioned: Vec<Vec<Detection>> =
            row.iter().map(|&cell| within_cell(text, text.within(cell))).collect();
        let own: Vec<Option<Kind>> = row.iter().map(|&cell| kind(text, text.within(cell))).collect();
        // Beside a date of birth, a number is a person's.
        let personal = own.contains(&Some(Kind::BirthDate)).then_some(Kind::Id);
        let label_at = |at: usize| {
            let words = words(text, row[at]);
            // As "Number" is under "Licence".
            let is_lower_tier =
                !words.is_empty() && words.iter().all(|word| word.is_mark() || WORDS.fillers.has(&word.key));
            let inherited =
                columns[at].over.or(personal).filter(|&kind| is_lower_tier && kind < Kind::Address);
            own[at].or(inherited).filter(|_| captioned[at].is_empty())
        };
        let kinds: Vec<Option<Kind>> = (0..row.len()).map(label_at).collect();
        let has_titled_name = row.iter().any(|&cell| {
            matches!(words(text, cell), [title, .., last] if is_title(&title.key) && last.is_proper() && !last.is_ordinary)
        });
        // As in "Name | Ada Quill | Staff number | 40112".
        let has_labelled_number = (1..row.len()).any(|at| {
            kinds[at - 1].is_some()
                && words(text, row[at]).first().is_some_and(|it| it.has_digit() && it.key.len() > 1)
        });
        let is_marked = grid.headers.contains(&index);
        let (mut label, mut over, mut has_values) = (None, None, false);
        for (at, &cell) in row.iter().enumerate() {
            let (within, words, column) = (text.within(cell), words(text, cell), &mut columns[at]);
            over = if cell.is_empty() { over } else { kinds[at] };
            column.over = over;
            let is_by_relative = row.get(at + 1).is_some_and(|&next| is_relative(text, next));
            if column.is_role || is_by_relative || at > 0 && is_role(text, row[at - 1]) {
                finds.extend(plain_name(text, cell));
            }
            column.is_role |= (is_marked || index < 3) && is_role(text, cell);
            if !captioned[at].is_empty() {
                finds.extend(&captioned[at]);
                (label, has_values, column.above) = (None, true, None);
                // What looks like a caption may be part of a value, as in "Ada Quill" over "Main driver".
                if column.heading.is_none() {
                    continue;
                }
            }
            // Beside a heading stands another heading, unless the drivers or the like are in columns.
            let may_be_heading = (is_marked || index == 0)
                && !has_labelled_number
                && (row.len() > 2 || words.len() == 1 && is_marked);
            let is_plain = |kind| {
                !matches!(kind, Kind::Person | Kind::Address | Kind::Place)
                    || words
                        .iter()
                        .any(|word| word.has_digit() || word.odds.person > 0.5 || is_title(&word.key))
            };
            let beside = label
                .filter(|&kind| {
                    !may_be_heading
                        || has_titled_name
                        || is_plain(kind)
                        || words.len() > 1 && plain_name(text, cell).is_some()
                })
                .map_or(Vec::new(), |kind| values(text, kind, within.clone()));
            // One doubtful word is hidden, and its row may hold headings all the same.
            has_values |= beside
                .iter()
                .any(|find| row.len() <= 2 || is_plain(find.kind) || text.within(find.span).len() > 1);
            let over_it = column.above.or(column.heading).filter(|_| !is_marked);
            let below = over_it.map_or(Vec::new(), |kind| values(text, kind, within));
            if beside.is_empty() && (kinds[at].is_some() || !cell.is_empty()) || label == Some(Kind::Address)
            {
                label = kinds[at].filter(|_| column.heading.is_none() || below.is_empty() || at == 0);
            }
            finds.extend(beside);
            if over_it.is_some() {
                let is_blank = words.iter().all(|word| word.is_mark() || WORDS.blanks.has(&word.key));
                column.above = column.above.filter(|_| !below.is_empty() || is_blank && kinds[at].is_none());
                has_values |= !below.is_empty() && kinds[at].is_none();
                finds.extend(below);
            }
        }
        if has_values {
            continue;
        }
        let labels = kinds.iter().flatten().count();
        let filled = row.iter().filter(|cell| !cell.is_empty()).count();
        let is_unbroken =
            row.iter().skip_while(|cell| cell.is_empty()).take(filled).all(|cell| !cell.is_empty());
        if labels > 0 && (filled > 2 && is_unbroken || filled > 1 && labels == filled) {
            columns.iter_mut().zip(&kinds).for_each(|(column, &kind)| column.above = kind);
        }
        let is_first_full = index == 0 || (!has_headings && filled == row.len() && index < 3);
        if is_marked || (is_first_full && labels > 0 && (row.len() > 2 || filled == row.len())) {
            columns.iter_mut().zip(&kinds).for_each(|(column, &kind)| column.heading = kind);
            has_headings = true;
        }
    }
    // They end a label's reach here, and `births` decides which to hide.
    finds.retain(|find| find.kind != Kind::BirthDate);
    finds
}

/// The values of a cell that holds its own captions, each over its value or else under it.
fn within_cell(text: &Text, cell: Range<usize>) -> Vec<Detection> {
    let mut starts: Vec<usize> =
        cell.clone().filter(|&at| at == cell.start || text.words[at].gap == Gap::Line).collect();
    starts.push(cell.end);
    let lines: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let is_caption = |line: &Range<usize>| {
        !text.words[line.clone()].iter().any(|word| word.has_digit() && word.key.len() > 1)
    };
    let captions: Vec<(usize, Kind)> = (0..lines.len())
        .filter(|&at| is_caption(&lines[at]))
        .filter_map(|at| Some((at, kind(text, lines[at].clone())?)))
        .collect();
    let mut finds = Vec::new();
    for (index, &(at, kind)) in captions.iter().enumerate() {
        let end = captions.get(index + 1).map_or(cell.end, |next| lines[next.0].start);
        let is_under = index == 0 && lines[at].end == cell.end;
        finds.extend(values(
            text,
            kind,
            if is_under { cell.start..lines[at].start } else { lines[at].end..end },
        ));
    }
    // A heading may be wrapped, as "Driver" over "experience" is.
    finds.retain(|find| {
        let words = &text.words[text.within(find.span)];
        find.kind != Kind::Person || words.len() > 1 || words[0].is_rare || lower::is_everyday_name(&words[0])
    });
    finds
}
