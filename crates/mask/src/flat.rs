//! A document's visible text in reading order, with the way back to its own text.
//!
//! Wrapped lines are joined by a space, cells are parted by a tab, and all else by a line break. So a value is
//! found whole even where another column lies between its lines.

use affiant_core::Span;
use affiant_document::{Block, Document, Paragraph, Table};

/// A line of fewer bytes than this was ended by its writer, not by the margin.
const WRAPPED: usize = 50;

/// A stretch copied from the document.
struct Piece {
    at: usize,
    source: Span,
    paragraph: usize,
}

pub(crate) struct Grid {
    pub(crate) rows: Vec<Vec<Span>>,
    /// The rows that are marked as headers.
    pub(crate) headers: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Flat {
    pub(crate) text: String,
    pub(crate) grids: Vec<Grid>,
    /// The label and the value of each paragraph that has both.
    pub(crate) pairs: Vec<(Span, Span)>,
    pieces: Vec<Piece>,
}

impl Flat {
    pub(crate) fn new(document: &Document) -> Self {
        let (mut flat, source) = (Self::default(), document.source.text());
        for block in &document.blocks {
            match block {
                Block::Paragraph(paragraph) => {
                    flat.paragraph(source, paragraph, false);
                    flat.text.push('\n');
                }
                Block::Table(table) => flat.table(source, table),
            }
        }
        // Running headers, repeated table headers and whatever else is in no block may be sent too.
        let left_out = document.marks.iter().filter(|mark| mark.style.is_left_out()).map(|mark| mark.span);
        let mut taken: Vec<Span> = flat.pieces.iter().map(|piece| piece.source).chain(left_out).collect();
        taken.push(Span::new(source.len(), source.len()));
        taken.sort();
        let mut at = 0;
        for span in taken {
            let rest = Span::new(at, span.start.max(at));
            if source[rest.range()].contains(char::is_alphanumeric) {
                flat.lines(source, &[rest], usize::MAX);
                flat.text.push('\n');
            }
            at = at.max(span.end);
        }
        flat
    }

    fn table(&mut self, source: &str, table: &Table) {
        let mut rows = Vec::new();
        for row in &table.rows {
            let mut cells = Vec::new();
            for cell in &row.cells {
                let start = self.text.len();
                for paragraph in &cell.paragraphs {
                    if self.text.len() > start {
                        self.text.push('\n');
                    }
                    self.paragraph(source, paragraph, true);
                }
                cells.push(Span::new(start, self.text.len()));
                self.text.push('\t');
            }
            self.text.push('\n');
            rows.push(cells);
        }
        let headers = (0..rows.len()).filter(|&at| table.rows[at].is_header).collect();
        self.grids.push(Grid { rows, headers });
    }

    fn paragraph(&mut self, source: &str, paragraph: &Paragraph, is_cell: bool) {
        let (start, first) = (self.text.len(), self.pieces.len());
        self.lines(source, &paragraph.spans, if is_cell { 0 } else { WRAPPED });
        let end = self.text.len();
        let place = |offset: usize| {
            let piece = self.pieces[first..].iter().find(|piece| offset <= piece.source.end);
            piece.map_or(end, |piece| piece.at + offset.saturating_sub(piece.source.start))
        };
        if let Some(separator) = paragraph.separator {
            self.pairs.push((Span::new(start, place(separator.start)), Span::new(place(separator.end), end)));
        }
    }

    fn lines(&mut self, source: &str, spans: &[Span], wrapped: usize) {
        let (paragraph, mut last) = (self.pieces.len(), None::<Span>);
        for span in spans {
            let mut at = span.start;
            for line in source[span.range()].split_inclusive('\n') {
                let piece = Span::new(at, at + line.len()).trim(source);
                at += line.len();
                if piece.is_empty() {
                    continue;
                }
                if let Some(last) = last {
                    let between = source.get(last.end..piece.start).unwrap_or("\n");
                    if between.contains('\n') && last.len() < wrapped {
                        self.text.push('\n');
                    } else if between.contains(char::is_whitespace) {
                        self.text.push(' ');
                    }
                }
                self.pieces.push(Piece { at: self.text.len(), source: piece, paragraph });
                self.text.push_str(&source[piece.range()]);
                last = Some(piece);
            }
        }
    }

    /// The document's own spans for a stretch. None crosses a paragraph, a cell, or text that lies between.
    pub(crate) fn sources(&self, span: Span, source: &str) -> Vec<Span> {
        let first = self.pieces.partition_point(|piece| piece.at + piece.source.len() <= span.start);
        let (mut spans, mut paragraph) = (Vec::<Span>::new(), usize::MAX);
        for piece in self.pieces[first..].iter().take_while(|piece| piece.at < span.end) {
            let start = piece.source.start + span.start.saturating_sub(piece.at);
            let end = piece.source.end.min(piece.source.start + span.end - piece.at);
            let is_wrap = |last: &Span| {
                paragraph == piece.paragraph
                    && self.text[..piece.at].ends_with(' ')
                    && source.get(last.end..start).is_some_and(|between| between.trim().is_empty())
            };
            match spans.last_mut() {
                Some(last) if is_wrap(last) => last.end = end,
                _ => spans.push(Span::new(start, end)),
            }
            paragraph = piece.paragraph;
        }
        spans
    }
}
