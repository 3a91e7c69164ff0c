//! Turns the lines of a typed table into rows, joining cells that wrap.

use affiant_core::Span;

use super::wrap;
use crate::model::{Cell, Paragraph, Row, Table};

/// One typed line of a table: a span per column, empty where the cell is.
pub(super) struct GridLine {
    pub(super) cells: Vec<Span>,
    /// Whether a ruled line stands just above it.
    pub(super) ruled: bool,
    /// Whether a blank line stands just above it.
    pub(super) spaced: bool,
}

/// `widths` is the room in each column, in characters; `None` for a table whose cells never wrap.
pub(super) fn table(text: &str, lines: &[GridLine], widths: Option<&[usize]>) -> Table {
    let rules: Vec<usize> = (1..lines.len()).filter(|&at| lines[at].ruled).collect();
    let header_lines =
        rules.first().copied().filter(|&at| at == 1 || (at <= 3 && widths.is_some())).unwrap_or(0);
    // With a rule between all rows, whatever lies between two rules is one row.
    let boxed = widths.is_some() && rules.len() >= 2;
    let mut rows: Vec<Row> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let wraps = at > 0
            && !line.ruled
            && !line.spaced
            && widths.is_some_and(|widths| {
                wraps(text, &lines[at - 1], line, &rows[rows.len() - 1], widths, boxed, header_lines > 0)
            });
        let first_is_empty = line.cells.first().is_some_and(|cell| cell.is_empty());
        let in_header = at > 0
            && at < header_lines
            && !lines[0].cells.iter().any(|cell| text[cell.range()].contains(':'));
        if !(wraps
            || in_header
            || (boxed && at > 0 && !line.ruled && first_is_empty && line.cells.len() == 2))
        {
            rows.push(Row {
                cells: Vec::new(),
                is_header: at == 0 && header_lines > 0 && (!boxed || line.cells.len() > 2),
            });
        }
        let cells = &mut rows.last_mut().expect("the first line starts a row").cells;
        cells.resize_with(cells.len().max(line.cells.len()), Cell::default);
        for (cell, &span) in cells.iter_mut().zip(&line.cells).filter(|(_, span)| !span.is_empty()) {
            add(text, cell, span, wraps || in_header);
        }
    }
    Table { rows }
}

fn add(text: &str, cell: &mut Cell, span: Span, mut wraps: bool) {
    let mut start = span.start;
    for part in text[span.range()].split('¶') {
        let piece = Span::new(start, start + part.len()).trim(text);
        start += part.len() + '¶'.len_utf8();
        match cell.paragraphs.last_mut() {
            _ if piece.is_empty() => {}
            Some(last) if wraps => last.spans.push(piece),
            _ => cell.paragraphs.push(Paragraph { spans: vec![piece], ..Paragraph::default() }),
        }
        wraps = false;
    }
}

/// Whether `line` holds only the overflow of the cells above it.
fn wraps(
    text: &str,
    above: &GridLine,
    line: &GridLine,
    row: &Row,
    widths: &[usize],
    boxed: bool,
    headed: bool,
) -> bool {
    let filled = line.cells.iter().filter(|cell| !cell.is_empty()).count();
    let filled_above = row.cells.iter().filter(|cell| !cell.paragraphs.is_empty()).count();
    let (mut sure, mut against, mut full) = (0, 0, 0);
    for (column, cell) in line.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let Some(before) = above.cells.get(column).filter(|it| !it.is_empty()).map(|it| &text[it.range()])
        else {
            return false;
        };
        let next = &text[cell.range()];
        let needed =
            before.chars().count() + 1 + next.split(' ').next().map_or(0, |word| word.chars().count());
        match wrap::continues_cell(before, next) {
            Some(true) => sure += 1,
            Some(false) => against += 1,
            None => {
                full += usize::from(
                    needed + 4 > widths.get(column).copied().unwrap_or(0)
                        && (column > 0 || filled_above > 2 || boxed || (headed && filled_above > 1)),
                )
            }
        }
    }
    let has_lower =
        |line: &GridLine| line.cells.iter().any(|cell| text[cell.range()].contains(char::is_lowercase));
    let has_boxes = above.cells.iter().any(|cell| crate::ticks::starts(&text[cell.range()]));
    let under_capitals = !has_lower(above) && has_lower(line);
    let is_sparse = filled * 2 <= filled_above + usize::from(sure > 0 || filled == 1);
    let fits = (sure == filled && (filled > 1 || filled < filled_above))
        || (is_sparse && (sure + full == filled || sure > 0));
    filled > 0 && against == 0 && (boxed || (fits && !under_capitals && (sure > 0 || !has_boxes)))
}
