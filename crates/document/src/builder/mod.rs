//! Writes a document's text and its structure together, for formats whose text is not the file itself.

mod insert;

use affiant_core::{BBox, Place, SourceText, Span};
use affiant_scan::REDACTED;

use crate::assemble::assemble;
use crate::model::{Block, Cell, Document, Format, Kind, Mark, Notice, Page, Paragraph, Row, Style, Table};
use crate::text;
use crate::text::wrap::{self, Room};

/// Calls come in reading order. Text written outside a paragraph opens a plain one.
#[derive(Default)]
pub(crate) struct Builder {
    text: String,
    places: Vec<Place>,
    locators: Vec<(Span, String)>,
    marks: Vec<Mark>,
    running: Vec<Span>,
    spaces: Vec<usize>,
    blocks: Vec<Block>,
    table: Option<Table>,
    paragraph: Paragraph,
    /// Whether the open paragraph has any text yet, visible or not.
    started: bool,
    /// Whether the open cell has any text yet.
    cell_started: bool,
    /// Whether the last text written belongs to the open paragraph's last span.
    contiguous: bool,
    /// White space that is owed before the next text.
    owed: Option<char>,
    /// A list number that is owed before the next paragraph's text.
    lead: Option<String>,
    locator: Option<String>,
    /// The open item's bullet, where it could be a tick box.
    pub(crate) bullet: Option<char>,
    quotations: Vec<Span>,
    /// How many quoted messages the text now being written is inside.
    pub(crate) quoted: usize,
    pub(crate) pages: Vec<Page>,
    pub(crate) notices: Vec<Notice>,
}

impl Builder {
    /// Ends the open paragraph and starts another, in the open cell if there is one.
    pub(crate) fn paragraph(&mut self, kind: Kind, indent: u16, after_gap: bool) {
        let after_gap = after_gap || (!self.started && self.paragraph.after_gap);
        self.end_paragraph();
        self.paragraph = Paragraph { kind, indent, after_gap, ..Paragraph::default() };
    }

    /// Starts a plain paragraph, unless one that has no text yet is open, as in `<li><p>`.
    pub(crate) fn block(&mut self, indent: u16, after_gap: bool) {
        if self.started || self.paragraph.kind == Kind::Body {
            self.paragraph(Kind::Body, indent, after_gap);
        }
    }

    /// Starts a new line, which is a paragraph of its own unless it is part of a heading.
    pub(crate) fn line_break(&mut self) {
        match self.paragraph.kind {
            Kind::Heading(_) => self.space(),
            _ => self.paragraph(Kind::Body, self.paragraph.indent, !self.started),
        }
    }

    /// Puts a list number before the next text.
    pub(crate) fn lead(&mut self, number: String) {
        self.lead = Some(number);
    }

    /// Makes the open paragraph's text, if it has any, the label of what follows.
    pub(crate) fn end_label(&mut self) {
        if self.started && self.text.ends_with(|c: char| c.is_alphanumeric() || c == ')' || c == '*') {
            self.owed = None;
            self.word(":", Style::empty(), None);
        }
        self.space();
    }

    /// Writes typed lines, as in a spreadsheet's cell: each is a paragraph unless it carries on the last.
    pub(crate) fn lines(&mut self, text: &str, style: Style) {
        let mut before = None;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match before.replace(line) {
                Some(before) if wrap::continues(before, line, Room::default()) => self.wrap(),
                Some(_) => self.paragraph(Kind::Body, self.paragraph.indent, false),
                None => {}
            }
            self.text(line, style);
        }
    }

    /// Writes preformatted text as it is, and reads its structure as plain text's.
    pub(crate) fn verbatim(&mut self, typed: &str) {
        self.end_table();
        self.new_line(true);
        let start = self.text.len();
        self.text.push_str(typed.trim_end());
        self.blocks.extend(text::blocks(&self.text, start));
        self.text.push('\n');
    }

    /// Ends the open paragraph. An empty one leaves no trace.
    pub(crate) fn end_paragraph(&mut self) {
        let mut paragraph = std::mem::take(&mut self.paragraph);
        (self.started, self.contiguous, self.owed) = (false, false, None);
        if self.quoted > 0 {
            paragraph.kind = Kind::Quote;
            self.quotations.extend(&paragraph.spans);
        }
        self.bullet = None;
        paragraph.spans.shrink_to_fit();
        if paragraph.spans.is_empty() {
            return;
        }
        match self.open_cell() {
            Some(cell) => {
                // Most cells have one, and a sheet may have a million cells.
                cell.paragraphs.reserve_exact(usize::from(cell.paragraphs.is_empty()));
                cell.paragraphs.push(paragraph);
            }
            None => self.blocks.push(Block::Paragraph(paragraph)),
        }
    }

    /// Writes text that has no white space at its ends, and where it is printed.
    pub(crate) fn word(&mut self, word: &str, style: Style, place: Option<(u32, BBox)>) {
        if word.is_empty() || style.is_left_out() && place.is_none() && self.is_inside_word() {
            return;
        }
        if style.contains(Style::REDACTED) && word != REDACTED {
            if !(self.started && self.text.ends_with(REDACTED)) {
                self.word(REDACTED, style - Style::MARKED, place);
            }
            return;
        }
        if !self.started {
            self.open();
            if let Some(number) = self.lead.take_if(|_| !style.is_left_out()) {
                self.word(&number, Style::empty(), None);
                self.text.push(' ');
            }
        } else if let Some(space) = self.owed.take() {
            self.text.push(space);
        }
        let span = self.append(word, place);
        self.mark(span, style);
        match self.paragraph.spans.last_mut() {
            _ if style.is_left_out() => {}
            Some(last) if self.contiguous => last.end = span.end,
            _ => self.paragraph.spans.push(span),
        }
        self.contiguous = !style.is_left_out();
    }

    /// Whether the next text would go on with a word. A letter that was deleted there must not cut the word in two.
    fn is_inside_word(&self) -> bool {
        let word = self.text.trim_end_matches([',', '.']);
        let is_open = if word.len() < self.text.len() { char::is_numeric } else { char::is_alphanumeric };
        self.contiguous && self.owed.is_none() && word.ends_with(is_open)
    }

    /// Writes running text, folding its white space.
    pub(crate) fn text(&mut self, text: &str, style: Style) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.space();
            }
            self.word(word, style, None);
        }
    }

    /// Separates two words.
    pub(crate) fn space(&mut self) {
        if self.started {
            self.owed.get_or_insert(' ');
        }
    }

    /// Separates two words where a line wraps. In a table it is a space, so that a row stays on one line.
    pub(crate) fn wrap(&mut self) {
        if self.started {
            self.owed = Some(if self.table.is_some() { ' ' } else { '\n' });
        }
    }

    /// Writes one line of a running header or footer. An open table stays open; the open row ends.
    pub(crate) fn running<'a>(&mut self, words: impl IntoIterator<Item = (&'a str, Option<(u32, BBox)>)>) {
        self.end_paragraph();
        self.new_line(false);
        let start = self.text.len();
        for (word, place) in words {
            if self.text.len() > start {
                self.text.push(' ');
            }
            self.append(word, place);
        }
        self.running.push(Span::new(start, self.text.len()));
    }

    /// Starts a table. Tables don't nest: an open one ends.
    pub(crate) fn table(&mut self) {
        self.end_table();
        self.new_line(true);
        self.table = Some(Table::default());
    }

    /// Starts a row of the open table.
    pub(crate) fn row(&mut self, is_header: bool) {
        self.end_paragraph();
        self.new_line(self.table.is_none());
        self.table.get_or_insert_default().rows.push(Row { cells: Vec::new(), is_header });
    }

    /// Starts the next cell of the open row.
    pub(crate) fn cell(&mut self) {
        self.end_paragraph();
        self.cell_started = false;
        if let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) {
            if !row.cells.is_empty() {
                self.text.push_str(if self.text.ends_with(' ') { "| " } else { " | " });
            }
            row.cells.push(Cell::default());
        }
    }

    /// Ends the open table, if any.
    pub(crate) fn end_table(&mut self) {
        self.end_paragraph();
        self.locator = None;
        if let Some(table) = self.table.take().filter(|table| !table.rows.is_empty()) {
            self.blocks.push(Block::Table(table));
            self.paragraph.after_gap = true;
        }
    }

    /// Names the place, such as a cell, of the text that follows.
    pub(crate) fn locate(&mut self, locator: String) {
        self.locator = Some(locator);
    }

    /// Where the text so far ends, without the white space after it.
    pub(crate) fn end(&self) -> usize {
        self.text.trim_end().len()
    }

    /// Notes that a place for writing stands empty here, unless it can't be seen.
    pub(crate) fn unfilled(&mut self, style: Style) {
        let end = self.end();
        if !style.is_left_out() && self.spaces.last() != Some(&end) {
            self.spaces.push(end);
        }
    }

    /// The text so far.
    pub(crate) fn written(&self) -> &str {
        &self.text
    }

    /// The finished document.
    pub(crate) fn finish(mut self, format: Format) -> Document {
        self.end_table();
        self.new_line(false);
        let source = SourceText::new(self.text, self.places, self.locators);
        let mut document = assemble(source, format, self.blocks, self.marks);
        (document.running, document.pages, document.notices) = (self.running, self.pages, self.notices);
        document.spaces = self.spaces;
        document.quoted = crate::quoted::find(&document, self.quotations);
        document
    }

    fn open_cell(&mut self) -> Option<&mut Cell> {
        self.table.as_mut()?.rows.last_mut()?.cells.last_mut()
    }

    fn open(&mut self) {
        if self.open_cell().is_none() {
            self.new_line(self.paragraph.after_gap);
            if self.paragraph.kind == Kind::Item {
                self.text.extend([self.bullet.unwrap_or('•'), ' ']);
            }
        } else if self.cell_started {
            self.text.push_str(" ¶ ");
        }
        (self.started, self.cell_started) = (true, true);
    }

    fn new_line(&mut self, blank: bool) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        let wanted = if blank { "\n\n" } else { "\n" };
        while !self.text.is_empty() && !self.text.ends_with(wanted) {
            self.text.push('\n');
        }
    }

    fn append(&mut self, word: &str, place: Option<(u32, BBox)>) -> Span {
        let span = Span::new(self.text.len(), self.text.len() + word.len());
        self.text.push_str(word);
        if let Some((page, bbox)) = place {
            self.places.push(Place { span, page, bbox });
        }
        match (&self.locator, self.locators.last_mut()) {
            (Some(name), Some((named, last))) if name == last => named.end = span.end,
            (Some(name), _) => self.locators.push((span, name.clone())),
            (None, _) => {}
        }
        span
    }

    fn mark(&mut self, span: Span, style: Style) {
        match self.marks.last_mut() {
            _ if style.is_empty() => {}
            Some(last)
                if last.style == style
                    && matches!(&self.text[last.span.end..span.start], "" | " " | "\n") =>
            {
                last.span.end = span.end;
            }
            _ => self.marks.push(Mark { span, style }),
        }
    }
}
