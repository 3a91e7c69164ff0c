//! Puts text where it belongs in the body, when the file keeps it somewhere else.

use affiant_core::{BBox, Span};

use super::Builder;
use crate::model::{Block, Cell, Document, Kind, Paragraph, Style};

/// A label that is merged down over several rows has at most this many words.
const LONGEST_LABEL: usize = 6;

impl Builder {
    /// Whether nothing but a title has been written to the body.
    pub(crate) fn is_at_top(&self) -> bool {
        self.blocks.is_empty() && self.table.as_ref().is_none_or(|it| it.rows.len() <= 1)
    }

    /// Lets the open cell share a label that is merged down from the row above, as "Spouse" may be. A figure
    /// would be counted twice, and a column's heading is no part of the next row.
    pub(crate) fn cell_as_above(&mut self) {
        let Some([.., above, row]) = self.table.as_mut().map(|it| &mut it.rows[..]) else { return };
        let Some(cell) = row.cells.len().checked_sub(1).and_then(|at| above.cells.get(at)) else { return };
        let [Paragraph { spans, .. }] = &cell.paragraphs[..] else { return };
        let text = &self.text[spans[0].range()];
        let is_label = text.split_whitespace().count() <= LONGEST_LABEL && !text.contains(char::is_numeric);
        if let Some(own) = row.cells.last_mut().filter(|_| is_label && !above.is_header) {
            own.paragraphs.clone_from(&cell.paragraphs);
        }
    }

    /// Writes what can be seen of another document, such as an embedded sheet. In a cell its rows are lines.
    pub(crate) fn embed(&mut self, other: &Document, style: Style) {
        let is_in_cell = self.open_cell().is_some();
        let locator = self.locator.clone();
        for block in &other.blocks {
            match block {
                Block::Paragraph(paragraph) => {
                    self.paragraph(Kind::Body, 0, false);
                    self.copy(other, paragraph, style);
                }
                Block::Table(table) => {
                    for row in &table.rows {
                        if is_in_cell {
                            self.paragraph(Kind::Body, 0, false)
                        } else {
                            self.row(row.is_header)
                        }
                        for cell in &row.cells {
                            if !is_in_cell {
                                self.cell();
                            } else if self.started && !cell.paragraphs.is_empty() {
                                self.text(" | ", style);
                            }
                            cell.paragraphs.iter().for_each(|it| self.copy(other, it, style));
                        }
                    }
                    if !is_in_cell {
                        self.end_table();
                        self.locator.clone_from(&locator);
                    }
                }
            }
        }
        // A snippet has no margins, so what looked like a header or a footer is a part of it.
        for &line in other.running.iter().filter(|_| !other.pages.is_empty()) {
            self.paragraph(Kind::Body, 0, false);
            self.text(other.source.slice(line), style);
        }
        self.end_paragraph();
    }

    fn copy(&mut self, other: &Document, paragraph: &Paragraph, style: Style) {
        for &span in &paragraph.spans {
            let mut start = span.start;
            for word in other.source.slice(span).split(char::is_whitespace) {
                let marks = other.marks_in(Span::new(start, start + word.len()));
                self.space();
                self.word(word, marks.iter().fold(style, |all, it| all | it.style), None);
                start += word.len() + 1;
            }
        }
    }

    /// Writes a note that is pinned to a page. It follows the paragraph, or joins the cell, that is nearest to it.
    pub(crate) fn pin(&mut self, text: &str, page: u32, place: BBox) {
        self.end_table();
        let [left, top, ..] = place.0;
        // A note's icon hangs from its top left corner, and goes with the line that it is beside or under.
        let distance = |word: &BBox| {
            let [start, above, end, below] = word.0;
            let across = (start - left).max(left - end).max(0.0);
            (4.0 * (above - top - 0.012).max(0.0) + (top + 0.004 - below).max(0.0)) * 20.0 + across
        };
        let on_page = self
            .places
            .iter()
            .filter(|it| it.page == page && !self.running.iter().any(|own| own.overlaps(it.span)));
        let nearest =
            on_page.min_by(|a, b| distance(&a.bbox).total_cmp(&distance(&b.bbox))).map(|it| it.span);
        let count = self.blocks.len();
        self.paragraph(Kind::Body, 0, false);
        for word in text.split_whitespace() {
            self.space();
            self.word(word, Style::empty(), Some((page, place)));
        }
        self.end_paragraph();
        let Some((nearest, Block::Paragraph(note))) =
            nearest.and_then(|it| Some((it, self.blocks.get(count)?.clone())))
        else {
            return;
        };
        let holds = |it: &Paragraph| it.spans.iter().any(|span| span.overlaps(nearest));
        let cell_holds = |it: &&mut Cell| it.paragraphs.iter().any(holds);
        for at in 0..count {
            match &mut self.blocks[at] {
                Block::Paragraph(own) if holds(own) => return self.blocks[at + 1..].rotate_right(1),
                Block::Table(table) => {
                    if let Some(cell) = table.rows.iter_mut().flat_map(|it| &mut it.cells).find(cell_holds) {
                        cell.paragraphs.push(note);
                        return self.blocks.truncate(count);
                    }
                }
                Block::Paragraph(_) => {}
            }
        }
    }
}
