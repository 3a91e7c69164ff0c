//! What every format is read into. No reader of a [`Document`] needs to know where it came from.

use affiant_core::{SourceText, Span};
use serde::{Deserialize, Serialize};

/// The type of file that a document was read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Plain text.
    Text,
    /// Markdown.
    Markdown,
    /// HTML.
    Html,
    /// Values separated by commas, semicolons or tabs.
    Csv,
    /// PDF.
    Pdf,
    /// A PNG, JPEG or TIFF picture.
    Image,
    /// A Word document.
    Docx,
    /// A Word 97-2003 document.
    Doc,
    /// An OpenDocument text.
    Odt,
    /// Rich Text Format.
    Rtf,
    /// An Excel workbook.
    Xlsx,
    /// An Excel 97-2003 workbook.
    Xls,
    /// An OpenDocument spreadsheet.
    Ods,
}

/// One file's text and structure.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// The text, with the place of each word.
    pub source: SourceText,
    /// The type of file.
    pub format: Format,
    /// The body, in reading order.
    pub blocks: Vec<Block>,
    /// Running headers, footers, page numbers and watermarks: in the text, and no part of the body.
    pub running: Vec<Span>,
    /// Styled stretches, in text order and without overlaps.
    pub marks: Vec<Mark>,
    /// Tick boxes, in text order.
    pub ticks: Vec<Tick>,
    /// The pages, in formats that have them.
    pub pages: Vec<Page>,
    /// What went wrong in reading without stopping it.
    pub notices: Vec<Notice>,
    /// Inline XBRL facts, in text order.
    pub tags: Vec<Tag>,
    /// Where a new page would start in print, in a format without pages.
    pub page_breaks: Vec<usize>,
    /// Where a place for writing stands empty and leaves no text, as an empty box or field does. In text order.
    pub spaces: Vec<usize>,
    /// The earlier messages that a reply quotes, in text order.
    pub quoted: Vec<Span>,
}

impl Document {
    /// The styled stretches that touch a span.
    pub fn marks_in(&self, span: Span) -> &[Mark] {
        let first = self.marks.partition_point(|mark| mark.span.end <= span.start);
        let last = self.marks.partition_point(|mark| mark.span.start < span.end);
        &self.marks[first..last.max(first)]
    }

    /// The paragraphs of the body and of its cells, in order.
    pub fn paragraphs(&self) -> impl Iterator<Item = &Paragraph> {
        self.blocks.iter().flat_map(|block| {
            let (own, rows) = match block {
                Block::Paragraph(paragraph) => (Some(paragraph), &[][..]),
                Block::Table(table) => (None, &table.rows[..]),
            };
            own.into_iter().chain(rows.iter().flat_map(|it| &it.cells).flat_map(|it| &it.paragraphs))
        })
    }

    /// Whether a byte offset is in an earlier message that a reply quotes.
    pub fn is_quoted(&self, at: usize) -> bool {
        self.quoted.get(self.quoted.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at)
    }

    /// The tick box that starts at a byte offset.
    pub fn tick_at(&self, start: usize) -> Option<Tick> {
        self.ticks.binary_search_by_key(&start, |tick| tick.span.start).ok().map(|at| self.ticks[at])
    }
}

/// A part of the body.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Block {
    /// A heading, paragraph, list item or labelled value.
    Paragraph(Paragraph),
    /// A table, whole even if it crosses pages.
    Table(Table),
}

/// What the file's own markup or typography says a paragraph is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Ordinary text.
    #[default]
    Body,
    /// A heading; level 1 is the largest.
    Heading(u8),
    /// A bulleted item. The bullet is outside the paragraph's spans; a printed number is inside them.
    Item,
    /// Quoted from another message, as the `>` lines of a reply are.
    Quote,
}

/// Lines that are read as one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paragraph {
    /// Its visible text. There are several spans where other text lies between its lines, as in a wrapped
    /// cell of a fixed-width table, or where hidden or struck-out words are left out.
    pub spans: Vec<Span>,
    /// What it is.
    pub kind: Kind,
    /// How far it stands from the left margin, in characters or their equivalent.
    pub indent: u16,
    /// Whether a blank line or like space stands before it.
    pub after_gap: bool,
    /// If it reads "Label: value", the separator between the two, with any dot leader.
    pub separator: Option<Span>,
}

/// Rows of cells. Rows may differ in length.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The rows, without a header repeated after a page break.
    pub rows: Vec<Row>,
}

/// One row of a table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// One cell per column. A merged cell stands in its first column and leaves the others empty. A short label
    /// that is merged down stands in each of its rows.
    pub cells: Vec<Cell>,
    /// Whether markup or typography marks it as a header. An unmarked row may be one all the same.
    pub is_header: bool,
}

/// One cell of a table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// Its text; none if it is empty. Wrapped lines are one paragraph, listed lines are one each.
    pub paragraphs: Vec<Paragraph>,
}

bitflags::bitflags! {
    /// How a stretch of text is shown.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Style: u16 {
        /// Bold.
        const BOLD = 1;
        /// Italic.
        const ITALIC = 1 << 1;
        /// Small print: plainly smaller or greyer than the text around it.
        const SMALL = 1 << 2;
        /// A person can't see it. It is in no paragraph.
        const HIDDEN = 1 << 3;
        /// Struck out. It is in no paragraph.
        const STRUCK = 1 << 4;
        /// Entered into a form field, and so no part of the printed form.
        const ENTERED = 1 << 5;
        /// Read by OCR with little confidence.
        const UNCERTAIN = 1 << 6;
        /// Underlined, highlighted or circled, as one of several printed choices may be.
        const MARKED = 1 << 7;
        /// Set in a typewriter's face, as the answers on a flattened PDF form often are.
        const TYPEWRITER = 1 << 8;
        /// The form's own default, in a field that nobody changed.
        const PRESET = 1 << 9;
        /// Blacked out. The text has `[redacted]` in its place.
        const REDACTED = 1 << 10;
    }
}

impl Style {
    /// Whether text in this style is left out of paragraphs.
    pub fn is_left_out(self) -> bool {
        self.intersects(Self::HIDDEN | Self::STRUCK)
    }
}

/// A styled stretch of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The stretch.
    pub span: Span,
    /// Its style.
    pub style: Style,
}

/// A tick box or radio button. One that is drawn, not typed, stands in the text as `☐` or `☒`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    /// The box.
    pub span: Span,
    /// Whether it is ticked.
    pub checked: bool,
}

/// A page as displayed, after rotation and cropping.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// Width in points.
    pub width: f32,
    /// Height in points.
    pub height: f32,
    /// Whether it shows something, such as a scanned picture, that could not be read as text.
    pub unread: bool,
    /// Whether its text was read from a picture, by OCR.
    pub scanned: bool,
}

/// A fact that the filer tagged with inline XBRL.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tag {
    /// Where it is printed. It is empty for a fact that is not shown.
    pub span: Span,
    /// Its concept, such as `us-gaap:Revenues`.
    pub name: String,
    /// Its text, or a number with the tag's own scale and sign, which may not be the printed one.
    pub value: String,
    /// Such as `USD` or `USD/shares`; empty for text.
    pub unit: String,
    /// The first day of its period; empty for an instant.
    pub start: String,
    /// The last day of its period.
    pub end: String,
    /// The segments, products or other parts that it is limited to.
    pub members: Vec<String>,
}

/// A problem met while reading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    /// A stable name for its kind.
    pub code: String,
    /// What happened.
    pub message: String,
}
