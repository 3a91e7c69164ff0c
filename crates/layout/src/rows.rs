//! A document as rows of cells, whatever its layout was. A paragraph is a row of one.

use affiant_core::{BBox, Place, Span};
use affiant_document::{Block, Document, Kind, Paragraph, Style};

use crate::text::Text;

/// Edges closer than this, as a share of the page, are in line.
const IN_LINE: f32 = 0.008;

/// A cell that holds something.
#[derive(Debug, Clone)]
pub struct Cell {
    /// Its paragraphs. There is at least one.
    pub lines: Vec<Text>,
    /// All its words.
    pub text: Text,
    /// Its column in its table.
    pub column: usize,
    /// Left, top, right and bottom, on a page.
    pub edges: Option<[f32; 4]>,
    /// How its first word is set.
    pub style: Style,
}

/// A row of a table, or a paragraph.
#[derive(Debug, Clone)]
pub struct Row {
    /// Only those that hold something, so there is at least one.
    pub cells: Vec<Cell>,
    /// Which block it comes from.
    pub block: usize,
    /// Whether that block is a table.
    pub is_table: bool,
    /// Its level, if it is a heading.
    pub heading: Option<u8>,
    /// From 1; 1 where the format has no pages.
    pub page: u32,
}

/// How the text at an offset is set.
pub fn style_at(document: &Document, at: usize) -> Style {
    let marks = document.marks_in(Span::new(at, at + 1));
    marks.first().map_or(Style::empty(), |mark| mark.style & (Style::BOLD | Style::SMALL | Style::ITALIC))
}

fn edges(document: &Document, text: &Text) -> Option<[f32; 4]> {
    let places = text.spans(&document.source).into_iter().flat_map(|span| document.source.places(span));
    places.map(|place| place.bbox).reduce(BBox::union).map(|all| all.0)
}

impl Cell {
    /// A cell of these paragraphs, unless they are empty.
    pub fn new(document: &Document, column: usize, lines: Vec<Text>) -> Option<Self> {
        let text = Text::join(&lines);
        Some(Self {
            style: style_at(document, text.origin(0)?),
            edges: edges(document, &text),
            lines,
            text,
            column,
        })
    }

    /// How far out of line another cell is with this one, if it can be in the same column.
    pub fn offset(&self, other: &Self) -> Option<f32> {
        match self.edges.zip(other.edges) {
            Some(([left, _, right, _], [start, _, end, _])) => {
                (start < right && left < end).then(|| (left - start).abs().min((right - end).abs()))
            }
            None => (self.column == other.column).then_some(0.0),
        }
    }

    /// The cells that stand under this one on its page, the nearest first. Other columns' rows may come between.
    pub fn column_below<'r>(&self, page: u32, below: &'r [Row]) -> impl Iterator<Item = (&'r Row, &'r Cell)> {
        /// No value is further below its label than this many rows.
        const REACH: usize = 8;
        let own = self.clone();
        below.iter().take(REACH).filter_map(move |row| {
            let is_turned = row.page != page && row.cells.len() == 1;
            let is_under = |cell: &&Cell| {
                own.offset(cell).is_some() || own.edges.is_none() && row.cells.len() == 1 || is_turned
            };
            Some((row, row.cells.iter().find(is_under)?))
        })
    }
}

impl Row {
    /// The cell that stands under or over another row's.
    pub fn in_line(&self, cell: &Cell, row: &Row) -> Option<&Cell> {
        let same = self.cells.iter().find(|it| self.block == row.block && it.column == cell.column);
        let near = self
            .cells
            .iter()
            .filter_map(|it| Some((it, cell.offset(it)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        same.or(near.map(|(it, _)| it))
    }

    /// All its words.
    pub fn text(&self) -> Text {
        Text::join(self.cells.iter().map(|cell| &cell.text))
    }

    /// The row as several, each starting at one of these heights on the page.
    pub fn cut(&self, document: &Document, tops: &[f32]) -> Vec<Self> {
        let part = |cell: &Cell, at: usize| {
            let is_here = |top: f32| tops.partition_point(|&start| start - IN_LINE <= top).max(1) == at + 1;
            let own = |line: &Text| {
                Text::join(printed_lines(document, line).iter().filter(|it| is_here(it.0)).map(|it| &it.1))
            };
            Cell::new(document, cell.column, cell.lines.iter().map(own).filter(|it| !it.is_empty()).collect())
        };
        let rows = (0..tops.len()).map(|at| Self {
            cells: self.cells.iter().filter_map(|cell| part(cell, at)).collect(),
            ..self.clone()
        });
        rows.filter(|row| !row.cells.is_empty()).collect()
    }
}

/// Whether two edges on a page are in line.
pub fn is_level(one: f32, other: f32) -> bool {
    (one - other).abs() < IN_LINE
}

/// A text line by line as it is printed, each with its top. There are none in a format without pages.
pub fn printed_lines(document: &Document, text: &Text) -> Vec<(f32, Text)> {
    let words: Vec<_> =
        text.spans(&document.source).into_iter().flat_map(|span| document.source.places(span)).collect();
    let lines = words.chunk_by(|one, next| is_level(one.bbox.0[1], next.bbox.0[1]));
    let line = |words: &[&Place]| {
        (words[0].bbox.0[1], Text::join(&words.iter().map(|word| text.within(word.span)).collect::<Vec<_>>()))
    };
    lines.map(line).filter(|(_, line)| !line.is_empty()).collect()
}

/// A paragraph's words, parted wherever a typed rule runs through it.
fn unruled(document: &Document, paragraph: &Paragraph) -> Vec<Text> {
    let text = Text::new(&document.source, &paragraph.spans);
    let is_rule = |word: &str| word.len() > 5 && word.bytes().all(|byte| b"-=_*".contains(&byte));
    let (mut parts, mut from, mut at) = (Vec::new(), 0, 0);
    for word in text.string.split(' ') {
        if is_rule(word) {
            parts.push(text.slice(from..at));
            from = at + word.len();
        }
        at += word.len() + 1;
    }
    parts.into_iter().chain([text.after(from)]).filter(|part| !part.is_empty()).collect()
}

/// A document's rows, in order.
pub fn rows(document: &Document) -> Vec<Row> {
    let row = |block: usize, is_table: bool, heading: Option<u8>, cells: Vec<Cell>| {
        let start = cells.first()?.text.origin(0)?;
        let page = document.source.places(Span::new(start, start + 1)).first().map_or(1, |place| place.page);
        Some(Row { cells, block, is_table, heading, page })
    };
    let cell = |(column, cell): (usize, &affiant_document::Cell)| {
        Cell::new(document, column, cell.paragraphs.iter().flat_map(|it| unruled(document, it)).collect())
    };
    let rows = |(at, block): (usize, &Block)| match block {
        Block::Paragraph(paragraph) => {
            let heading = if let Kind::Heading(level) = paragraph.kind { Some(level) } else { None };
            let own =
                |text| row(at, false, heading, Cell::new(document, 0, vec![text]).into_iter().collect());
            unruled(document, paragraph).into_iter().filter_map(own).collect::<Vec<_>>()
        }
        Block::Table(table) => {
            let rows = table.rows.iter().filter_map(|it| {
                row(
                    at,
                    true,
                    None,
                    it.cells.iter().enumerate().filter_map(cell).filter(|it| it.text.string != ":").collect(),
                )
            });
            rows.collect()
        }
    };
    document.blocks.iter().enumerate().flat_map(rows).collect()
}
