//! Mends a table's columns before it is read: parts two that nearly touch, and drops those that are not the price.

use affiant_core::Place;
use affiant_layout::Text;
use affiant_layout::rows::{Cell, Row};

use super::Reader;
use super::figure::has_figure;

/// Words whose left edges are this close, as a share of the page, start one column.
const FLUSH: f32 = 0.002;

impl Reader<'_> {
    fn places(&self, cell: &Cell) -> Vec<&Place> {
        let source = &self.document.source;
        cell.text.spans(source).into_iter().flat_map(|span| source.places(span)).collect()
    }

    /// A cell's words to the left of an edge, and the others.
    fn halves(&self, cell: &Cell, edge: f32) -> [Text; 2] {
        [true, false].map(|is_left| {
            let words =
                self.places(cell).into_iter().filter(|word| (word.bbox.0[0] < edge - FLUSH) == is_left);
            Text::join(&words.map(|word| cell.text.within(word.span)).collect::<Vec<_>>())
        })
    }

    /// Where a heading is two labels, and the value under it has a word flush with the second.
    fn seam(&self, heading: &Cell, below: &Row) -> Option<f32> {
        let value = below
            .cells
            .iter()
            .find(|it| it.column == heading.column)
            .filter(|_| heading.text.word_count() <= 5)?;
        self.places(heading).iter().skip(1).map(|word| word.bbox.0[0]).find(|&edge| {
            self.places(value).iter().any(|word| (word.bbox.0[0] - edge).abs() < FLUSH)
                && self
                    .halves(heading, edge)
                    .iter()
                    .all(|it| it.string.starts_with(char::is_uppercase) && self.is_label(&self.label(it)))
        })
    }

    pub(super) fn part_columns(&self, rows: &mut [Row]) {
        for at in 1..rows.len() {
            let (header, below) = (&rows[at - 1], &rows[at]);
            let is_header =
                header.cells.len() > 2 && header.block == below.block && !header.cells.iter().any(has_figure);
            let seams = header
                .cells
                .iter()
                .rev()
                .filter(|_| is_header)
                .filter_map(|cell| Some((cell.column, self.seam(cell, below)?)));
            for (block, (column, edge)) in seams.map(|seam| (header.block, seam)).collect::<Vec<_>>() {
                let part = |cell: Cell| match cell.column == column {
                    true => (column..)
                        .zip(self.halves(&cell, edge))
                        .filter_map(|(at, it)| Cell::new(self.document, at, vec![it]))
                        .collect(),
                    false => vec![Cell { column: cell.column + usize::from(cell.column > column), ..cell }],
                };
                for row in
                    rows[at - 1..].iter_mut().take_while(|row| row.block == block && row.cells.len() > 2)
                {
                    row.cells = std::mem::take(&mut row.cells).into_iter().flat_map(part).collect();
                }
            }
        }
    }

    /// A renewal may print the last term's prices beside this one's, and a broker each price before its tax.
    pub(super) fn drop_columns(&self, rows: &mut [Row]) {
        let mut dropped = Vec::new();
        for row in rows.iter_mut().filter(|row| row.cells.len() > 1) {
            let words: Vec<String> = row.cells.iter().map(|cell| self.label(&cell.text).words).collect();
            let has_gross = words.iter().any(|it| it == "gross" || it.starts_with("total"));
            let is_other = |words: &str| {
                let is_past =
                    ["last year", "previous", "expiring", "prior "].iter().any(|it| words.starts_with(it));
                is_past && words.split(' ').count() <= 3
                    || has_gross && ["net", "net premium", "ipt", "tax", "provider"].contains(&words)
            };
            let own = row.cells.iter().zip(&words).filter(|(cell, words)| cell.column > 0 && is_other(words));
            let is_header = !row.cells.iter().any(has_figure);
            dropped.extend(own.filter(|_| is_header).map(|(cell, _)| (row.block, cell.column)));
            row.cells.retain(|cell| !dropped.contains(&(row.block, cell.column)));
        }
    }
}
