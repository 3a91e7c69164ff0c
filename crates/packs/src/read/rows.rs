//! A document as rows of cells, whatever its layout was. A paragraph is a row of one.

use affiant_core::Span;
use affiant_document::{Block, Document, Kind, Paragraph, Style};

use crate::text::Text;

#[derive(Debug, Clone)]
pub(crate) struct Cell {
    /// Its paragraphs. There is at least one.
    pub(crate) lines: Vec<Text>,
    pub(crate) text: Text,
    pub(crate) column: usize,
    /// Its left and right edges, on a page.
    pub(crate) edges: Option<[f32; 2]>,
    pub(crate) style: Style,
}

#[derive(Debug, Clone)]
pub(crate) struct Row {
    /// Only those that hold something, so there is at least one.
    pub(crate) cells: Vec<Cell>,
    /// Which block it comes from.
    pub(crate) block: usize,
    pub(crate) is_table: bool,
    pub(crate) heading: Option<u8>,
    /// From 1; 1 where the format has no pages.
    pub(crate) page: u32,
}

/// How the text at an offset is set.
pub(crate) fn style_at(document: &Document, at: usize) -> Style {
    let marks = document.marks_in(Span::new(at, at + 1));
    marks.first().map_or(Style::empty(), |mark| mark.style & (Style::BOLD | Style::SMALL | Style::ITALIC))
}

impl Cell {
    pub(crate) fn new(document: &Document, column: usize, lines: Vec<Text>) -> Option<Self> {
        let text = Text::join(&lines);
        let boxes = text
            .spans(&document.source)
            .into_iter()
            .flat_map(|span| document.source.places(span))
            .map(|it| it.bbox);
        let edges = boxes.reduce(|all, next| all.union(next)).map(|all| [all.0[0], all.0[2]]);
        Some(Self { style: style_at(document, text.origin(0)?), lines, text, column, edges })
    }

    /// How far out of line another cell is with this one, if it can be in the same column.
    pub(crate) fn offset(&self, other: &Self) -> Option<f32> {
        match self.edges.zip(other.edges) {
            Some(([left, right], [start, end])) => {
                (start < right && left < end).then(|| (left - start).abs().min((right - end).abs()))
            }
            None => (self.column == other.column).then_some(0.0),
        }
    }
}

impl Row {
    /// The cell that stands under or over another row's.
    pub(crate) fn in_line(&self, cell: &Cell, row: &Row) -> Option<&Cell> {
        let same = self.cells.iter().find(|it| self.block == row.block && it.column == cell.column);
        let near = self
            .cells
            .iter()
            .filter_map(|it| Some((it, cell.offset(it)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        same.or(near.map(|(it, _)| it))
    }

    pub(crate) fn text(&self) -> Text {
        Text::join(self.cells.iter().map(|cell| &cell.text))
    }
}

pub(crate) fn rows(document: &Document) -> Vec<Row> {
    let source = &document.source;
    let cell = |column: usize, paragraphs: &[Paragraph]| {
        Cell::new(
            document,
            column,
            paragraphs.iter().map(|it| Text::new(source, &it.spans)).filter(|it| !it.is_empty()).collect(),
        )
    };
    let row = |block: usize, is_table: bool, heading: Option<u8>, cells: Vec<Cell>| {
        let start = cells.first()?.text.origin(0)?;
        let page = source.places(Span::new(start, start + 1)).first().map_or(1, |place| place.page);
        Some(Row { cells, block, is_table, heading, page })
    };
    let rows = |(at, block): (usize, &Block)| match block {
        Block::Paragraph(paragraph) => {
            let heading = if let Kind::Heading(level) = paragraph.kind { Some(level) } else { None };
            row(at, false, heading, cell(0, std::slice::from_ref(paragraph)).into_iter().collect())
                .into_iter()
                .collect::<Vec<_>>()
        }
        Block::Table(table) => {
            let cells = |it: &affiant_document::Row| {
                it.cells.iter().enumerate().filter_map(|(column, it)| cell(column, &it.paragraphs)).collect()
            };
            table.rows.iter().filter_map(|it| row(at, true, None, cells(it))).collect()
        }
    };
    document.blocks.iter().enumerate().flat_map(rows).collect()
}
