//! Tables typed with bars or tabs between their cells.

use affiant_core::Span;

use super::grid::{self, GridLine};
use super::line::{BARS, Shape, TypedLine};
use super::marker::marker;
use crate::model::Table;

fn is_tabbed(text: &str, line: &TypedLine) -> bool {
    let content = &text[line.span.range()];
    content.contains('\t') && content[marker(content).map_or(0, |it| it.length)..].contains('\t')
}

fn has_bar(content: &str) -> bool {
    if content.is_ascii() { content.contains('|') } else { content.contains(BARS) }
}

pub(super) fn is_row(text: &str, line: &TypedLine) -> bool {
    line.shape == Shape::Words && (has_bar(&text[line.span.range()]) || is_tabbed(text, line))
}

fn cells(text: &str, line: &TypedLine, bordered: bool) -> Vec<Span> {
    let barred = text[line.span.range()].contains(BARS);
    let span = if barred { line.span } else { Span::new(line.origin, line.span.end) };
    let content = &text[span.range()];
    let (mut cells, mut start) = (Vec::new(), 0);
    for (at, c) in content.char_indices() {
        if if barred { BARS.contains(&c) && !content[..at].ends_with('\\') } else { c == '\t' } {
            cells.push(Span::new(span.start + start, span.start + at).trim(text));
            start = at + c.len_utf8();
        }
    }
    if start < content.len() || !bordered {
        cells.push(Span::new(span.start + start, span.end).trim(text));
    }
    if bordered && content.starts_with(BARS) {
        cells.remove(0);
    }
    cells
}

/// The table that starts at the first line, and the number of lines it takes.
pub(super) fn table(text: &str, lines: &[TypedLine]) -> (Table, usize) {
    let first = &text[lines[0].span.range()];
    let bordered = first.starts_with(BARS) && first.ends_with(BARS);
    let (mut grid, mut taken, mut ruled) = (Vec::new(), 0, false);
    for (at, line) in lines.iter().enumerate() {
        if is_row(text, line) && (at == 0 || !bordered || text[line.span.range()].starts_with(BARS)) {
            grid.push(GridLine { cells: cells(text, line, bordered), ruled, spaced: false });
            (taken, ruled) = (at + 1, false);
        } else if matches!(line.shape, Shape::Rule(_)) {
            ruled = true;
        } else {
            break;
        }
    }
    // Cells wrap only where they are padded to a fixed width, and never in Markdown's own tables.
    let bars = |line: &TypedLine| {
        text[line.origin..line.span.end]
            .chars()
            .enumerate()
            .filter(|(_, c)| BARS.contains(c))
            .map(|(at, _)| at)
            .collect::<Vec<_>>()
    };
    let edges = bars(&lines[0]);
    let padded = !edges.is_empty()
        && lines[..taken].iter().filter(|line| line.shape == Shape::Words).all(|line| bars(line) == edges);
    let starts = (!bordered).then_some(0).into_iter().chain(edges.iter().copied());
    let widths: Vec<usize> =
        starts.zip(edges.iter().skip(usize::from(bordered))).map(|(start, end)| end - start).collect();
    let mut table = grid::table(text, &grid, padded.then_some(&widths));
    if let [only] = &mut table.rows[..] {
        only.is_header =
            ruled && lines.get(1).is_some_and(|line| text[line.span.range()].contains(['|', '+']));
    }
    (table, taken)
}
