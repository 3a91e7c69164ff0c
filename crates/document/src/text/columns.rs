//! Fixed-width tables, whose columns are lined up with spaces.

use affiant_core::Span;

use super::grid::{self, GridLine};
use super::line::{Shape, TypedLine};
use super::marker::marker;
use crate::model::{Kind, Table};
use crate::pairs::arrow;
use crate::ticks;

/// A stretch of a line between wide gaps, with the character columns it covers.
#[derive(Debug, Clone, Copy)]
struct Segment {
    span: Span,
    left: usize,
    right: usize,
}

fn join(first: Segment, last: Segment) -> Segment {
    Segment { span: Span::new(first.span.start, last.span.end), left: first.left, right: last.right }
}

/// Splits at each gap of two spaces or more, and at a single space that ends on one of `stops`.
fn segments(text: &str, line: &TypedLine, stops: &[usize]) -> Vec<Segment> {
    let mut found: Vec<Segment> = Vec::new();
    let offset = text[line.origin..line.span.start].chars().count();
    for (column, (at, c)) in
        text[line.span.range()].char_indices().enumerate().filter(|(_, (_, c))| !c.is_whitespace())
    {
        let (column, at) = (column + offset, at + line.span.start);
        let end = at + c.len_utf8();
        match found.last_mut() {
            Some(last) if column == last.right || (column == last.right + 1 && !stops.contains(&column)) => {
                (last.span.end, last.right) = (end, column + 1)
            }
            _ => found.push(Segment { span: Span::new(at, end), left: column, right: column + 1 }),
        }
    }
    found
}

/// The segments of a line that could head a table. A gap after a number, a tick box or a sentence is none.
fn opening(text: &str, line: &TypedLine) -> Option<Vec<Segment>> {
    let content = &text[line.span.range()];
    if line.shape != Shape::Words
        || line.kind != Kind::Body
        || !content.contains("  ")
        || ticks::starts(content)
    {
        return None;
    }
    let mut found = segments(text, line, &[]);
    let numbered = marker(content)
        .is_some_and(|it| found.get(1).is_some_and(|next| next.span.start <= line.span.start + it.length));
    if numbered && found.len() == 2 {
        return None;
    }
    found.dedup_by(|next, last| {
        let ends_sentence = text[last.span.range()].ends_with(['.', ','])
            && next.left - last.right == 2
            && last.span.len() > 20;
        let in_box = text[last.span.range()].ends_with(['[', '(']);
        if ends_sentence || in_box {
            (last.span.end, last.right) = (next.span.end, next.right);
        }
        ends_sentence || in_box
    });
    // Colons or arrows lined up under each other end labels; they start no column.
    let second = &text[found.get(1)?.span.range()];
    (!second.starts_with([':', '=']) && arrow(second).is_none()).then_some(found)
}

/// The column of each segment, if they all line up with `columns`.
fn place(found: &[Segment], columns: &[Segment]) -> Option<Vec<usize>> {
    let mut places: Vec<usize> = Vec::new();
    for segment in found {
        let starts = columns.iter().position(|column| column.left.abs_diff(segment.left) <= 1);
        let overlap =
            |column: &Segment| segment.right.min(column.right).saturating_sub(segment.left.max(column.left));
        let best = (0..columns.len())
            .rev()
            .max_by_key(|&at| overlap(&columns[at]))
            .filter(|&at| overlap(&columns[at]) > 0);
        let within = columns.iter().rposition(|column| column.left <= segment.left);
        let column = starts.or(best).or(within)?;
        if places.last().is_some_and(|&last| last >= column) {
            return None;
        }
        places.push(column);
    }
    Some(places)
}

fn cells(text: &str, line: &TypedLine, columns: &[Segment], spaced: bool) -> Option<Vec<Span>> {
    let content = &text[line.span.range()];
    let mut found = segments(text, line, &[]);
    // A row's number stands in the cell of its label.
    if found.len() > columns.len()
        && marker(content).is_some_and(|it| found[1].span.start <= line.span.start + it.length)
    {
        let number = found.remove(0);
        found[0] = join(number, found[0]);
    }
    let overruns = |segment: &Segment| {
        columns.iter().any(|column| segment.left + 1 < column.left && column.left < segment.right)
    };
    if !spaced && found.len() > 1 && found.iter().any(overruns) && found.len() < columns.len() {
        found = segments(text, line, &columns.iter().map(|column| column.left).collect::<Vec<_>>());
    }
    let aligned = |segment: &Segment| {
        columns.iter().any(|column| column.left.abs_diff(segment.left) <= 1 || column.right == segment.right)
    };
    let is_numbered = marker(content).is_some_and(|it| {
        found.len() == 1 || (found.len() == 2 && found[1].span.start <= line.span.start + it.length)
    });
    let fits = match &found[..] {
        _ if line.kind != Kind::Body || (is_numbered && found[0].left <= columns[0].left) => false,
        [only] => !spaced && !overruns(only) && only.left >= columns[0].left && !content.contains(": "),
        _ if spaced => found.iter().all(aligned) && !found.iter().any(overruns),
        _ => found.len() == columns.len() || found.iter().skip(1).any(aligned) || !found.iter().any(overruns),
    };
    if !fits {
        return None;
    }
    let places =
        if found.len() == columns.len() { (0..found.len()).collect() } else { place(&found, columns)? };
    let mut cells = vec![Span::default(); columns.len()];
    places.into_iter().zip(found).for_each(|(column, segment)| cells[column] = segment.span);
    Some(cells)
}

/// The table that starts at the first line, if one does, and the number of lines it takes.
pub(super) fn table(text: &str, lines: &[TypedLine]) -> Option<(Table, usize)> {
    let mut columns = opening(text, &lines[0])?;
    let mut head: Vec<Span> = columns.iter().map(|column| column.span).collect();
    // A ruler such as "------  ----" gives the columns their full widths, even one with no heading.
    if let Some(ruler) = lines.get(1).filter(|line| matches!(line.shape, Shape::Rule(_))) {
        let stops = (0..text[ruler.origin..ruler.span.end].chars().count()).collect::<Vec<_>>();
        let ruled = segments(text, ruler, &stops);
        if let Some(cells) = cells(text, &lines[0], &ruled, false).filter(|_| ruled.len() >= columns.len()) {
            (head, columns) = (cells, ruled);
        }
    }
    // The column of row labels often has no heading.
    let labels = lines.iter().skip(1).take(3).filter(|line| line.shape == Shape::Words).find_map(|line| {
        opening(text, line)?.into_iter().filter(|it| it.right < columns[0].left).reduce(join)
    });
    if let Some(labels) = labels {
        columns.insert(0, labels);
        head.insert(0, Span::default());
    }
    let mut grid = vec![GridLine { cells: head, ruled: false, spaced: false }];
    let (mut taken, mut ruled, mut spaced) = (1, false, false);
    for (at, line) in lines.iter().enumerate().skip(1) {
        match line.shape {
            Shape::Blank => spaced = true,
            Shape::Rule(_) => ruled = true,
            Shape::Words => {
                let Some(cells) =
                    cells(text, line, &columns, spaced).filter(|_| !super::pipes::is_row(text, line))
                else {
                    break;
                };
                grid.push(GridLine { cells, ruled, spaced });
                (taken, ruled, spaced) = (at + 1, false, false);
            }
        }
    }
    let last = columns.len() - 1;
    let widest = grid.iter().map(|line| text[line.cells[last].range()].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> =
        columns.windows(2).map(|pair| pair[1].left - pair[0].left).chain([widest + 2]).collect();
    Some((grid::table(text, &grid, Some(&widths)), taken))
}
