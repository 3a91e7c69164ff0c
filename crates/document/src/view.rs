//! A document's structure for outsiders: offsets in Unicode scalar values, with the text spelled out.

use affiant_core::{BBox, Span};
use serde::Serialize;

use crate::model::{Block, Document, Format, Kind, Notice, Page, Paragraph, Style};

#[derive(Serialize)]
struct View<'a> {
    format: Format,
    text: &'a str,
    pages: &'a [Page],
    blocks: Vec<BlockView>,
    running: Vec<Stretch>,
    marks: Vec<Marked>,
    words: Vec<Word>,
    notices: &'a [Notice],
}

#[derive(Serialize)]
struct Stretch {
    start: usize,
    end: usize,
}

#[derive(Serialize)]
struct Marked {
    kind: String,
    #[serde(flatten)]
    stretch: Stretch,
}

#[derive(Serialize)]
struct Word {
    #[serde(flatten)]
    stretch: Stretch,
    page: u32,
    bbox: BBox,
}

#[derive(Serialize)]
#[serde(untagged)]
enum BlockView {
    Text {
        kind: &'static str,
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        level: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        spans: Vec<Stretch>,
    },
    Table {
        kind: &'static str,
        rows: Vec<RowView>,
    },
}

#[derive(Serialize)]
struct RowView {
    header: bool,
    cells: Vec<Vec<BlockView>>,
}

impl Document {
    /// The shape that `affiant read --format json` prints.
    pub fn view(&self) -> impl Serialize + '_ {
        let styled = self.marks.iter().flat_map(|mark| {
            Style::iter_names(&mark.style).map(|(name, _)| (name.to_lowercase(), mark.span))
        });
        let ticks = self
            .ticks
            .iter()
            .map(|tick| (if tick.checked { "ticked" } else { "unticked" }.to_owned(), tick.span));
        let words = self.source.places(Span::new(0, self.source.text().len())).iter();
        View {
            format: self.format,
            text: self.source.text(),
            pages: &self.pages,
            blocks: self.blocks.iter().map(|block| self.block_view(block)).collect(),
            running: self.running.iter().map(|&span| self.stretch(span)).collect(),
            marks: styled
                .chain(ticks)
                .map(|(kind, span)| Marked { kind, stretch: self.stretch(span) })
                .collect(),
            words: words
                .map(|word| Word { stretch: self.stretch(word.span), page: word.page, bbox: word.bbox })
                .collect(),
            notices: &self.notices,
        }
    }

    /// A paragraph's visible text on one line.
    pub fn text_of(&self, paragraph: &Paragraph) -> String {
        paragraph
            .spans
            .iter()
            .flat_map(|&span| self.source.slice(span).split_whitespace())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn stretch(&self, span: Span) -> Stretch {
        Stretch { start: self.source.char_offset(span.start), end: self.source.char_offset(span.end) }
    }

    fn block_view(&self, block: &Block) -> BlockView {
        match block {
            Block::Paragraph(paragraph) => self.paragraph_view(paragraph),
            Block::Table(table) => {
                let rows = table.rows.iter().map(|row| RowView {
                    header: row.is_header,
                    cells: row
                        .cells
                        .iter()
                        .map(|cell| cell.paragraphs.iter().map(|it| self.paragraph_view(it)).collect())
                        .collect(),
                });
                BlockView::Table { kind: "table", rows: rows.collect() }
            }
        }
    }

    fn paragraph_view(&self, paragraph: &Paragraph) -> BlockView {
        let (kind, level) = match paragraph.kind {
            Kind::Heading(level) => ("heading", Some(level)),
            Kind::Item => ("item", None),
            Kind::Quote => ("quote", None),
            Kind::Body => ("paragraph", None),
        };
        let label = paragraph
            .separator
            .map(|at| self.source.slice(Span::new(paragraph.spans[0].start, at.start)).trim().to_owned());
        BlockView::Text {
            kind,
            text: self.text_of(paragraph),
            level,
            label,
            spans: paragraph.spans.iter().map(|&span| self.stretch(span)).collect(),
        }
    }
}
