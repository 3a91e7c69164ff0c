//! A document as lines of tokens, whatever its format.

use std::ops::Range;

use affiant_core::{BBox, Place, money};
use affiant_document::{Block, Document, Kind, Paragraph, Style};
use bumpalo::Bump;

use crate::words::glossary::Gloss;
use crate::words::phrase::Phrase;
use crate::words::token::{Key, Token, TokenKind, key};
use crate::words::tokenize::tokenize;

/// Words further apart than this many times their height stand in different columns.
const COLUMN_GAP: f32 = 1.6;

/// Where a line stands in a table. Words that are set far apart on one printed line are a table of one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// The table, counted through the document.
    pub table: usize,
    /// The row, from 0.
    pub row: usize,
    /// The column, from 0.
    pub column: usize,
    /// How many cells the row has, empty ones too.
    pub width: usize,
    /// How many rows the table has, empty ones too.
    pub height: usize,
    /// Whether markup or typography marks the row as a header.
    pub is_header: bool,
}

impl Cell {
    /// Whether the two are in one row.
    pub fn is_beside(self, other: Cell) -> bool {
        (self.table, self.row) == (other.table, other.row)
    }
}

/// A paragraph of the body or of a cell.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// Its tokens, of which there is at least one.
    pub words: Phrase<'a>,
    /// What the file's markup says it is.
    pub kind: Kind,
    /// Whether a blank line or like space stands before it.
    pub after_gap: bool,
    /// Whether an empty box or field stands between it and the next line.
    pub before_space: bool,
    /// Its cell, if it is in a table.
    pub cell: Option<Cell>,
    /// Its block, among those that the layout was made from.
    pub block: usize,
    /// How many tokens the lines before it have.
    pub(crate) offset: usize,
}

/// A token that counts when two texts are compared.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term<'a> {
    pub(crate) key: Key,
    pub(crate) token: &'a Token<'a>,
    pub(crate) line: usize,
    /// Its place among all the layout's tokens.
    pub(crate) at: usize,
    /// How many of those it is. A glossary may make several of one word.
    pub(crate) count: usize,
    /// Whether it opens its line, or follows a dotted line or a wide gap.
    pub(crate) opens: bool,
    pub(crate) closes: bool,
    /// Whether the file says that it was typed into a field.
    pub(crate) is_entered: bool,
}

/// What a token is compared by: a value by its text, and a tick box whether or not it is ticked.
pub(crate) fn term_key(token: &Token) -> Option<Key> {
    match token.kind {
        TokenKind::Word | TokenKind::Number | TokenKind::Tick(_) => Some(token.key),
        TokenKind::Punct => token.is_any(&[":", "?"]).then_some(token.key),
        TokenKind::Break | TokenKind::Tail | TokenKind::Name(_) => None,
        _ => Some(key(&token.text.chars().filter(|c| c.is_alphanumeric()).collect::<String>())),
    }
}

/// A document's lines in reading order.
#[derive(Debug)]
pub struct Layout<'a> {
    /// The document.
    pub document: &'a Document,
    /// The lines.
    pub lines: Vec<Line<'a>>,
    pub(crate) terms: Vec<Term<'a>>,
    pub(crate) tokens: usize,
    /// The styles that show a word to have been typed into the form.
    typed: Style,
}

impl<'a> Layout<'a> {
    /// The layout of some of a document's blocks.
    pub fn new(document: &'a Document, blocks: &[Block], money: &money::Context, arena: &'a Bump) -> Self {
        Self::glossed(document, blocks, money, None, arena)
    }

    /// The same with the lines' words in English. Texts are still compared as they are written.
    pub fn glossed(
        document: &'a Document,
        blocks: &[Block],
        money: &money::Context,
        gloss: Option<Gloss>,
        arena: &'a Bump,
    ) -> Self {
        let english = |words: Phrase<'a>| gloss.map_or(words, |it| it.apply(words, money, arena));
        let in_typewriter = document.marks.iter().filter(|it| it.style.contains(Style::TYPEWRITER));
        let is_minority =
            in_typewriter.map(|it| it.span.len()).sum::<usize>() * 3 < document.source.text().len();
        let typed = if is_minority { Style::ENTERED | Style::TYPEWRITER } else { Style::ENTERED };
        let mut layout = Layout { document, lines: Vec::new(), terms: Vec::new(), tokens: 0, typed };
        let words = |paragraph: &Paragraph| tokenize(document, &paragraph.spans, money, arena);
        for (at, block) in blocks.iter().enumerate() {
            let cell = Cell { table: at, row: 0, column: 0, width: 0, height: 1, is_header: false };
            match block {
                Block::Paragraph(paragraph) => {
                    let parts = layout.columns(words(paragraph));
                    for (column, part) in parts.iter().enumerate() {
                        let cell = (parts.len() > 1).then_some(Cell { column, width: parts.len(), ..cell });
                        layout.push(part, english(part), paragraph, cell, at);
                    }
                }
                Block::Table(table) => {
                    for (row, cells) in table.rows.iter().enumerate() {
                        let (width, height, is_header) =
                            (cells.cells.len(), table.rows.len(), cells.is_header);
                        for (column, content) in cells.cells.iter().enumerate() {
                            let cell = Cell { row, column, width, height, is_header, ..cell };
                            for paragraph in &content.paragraphs {
                                let written = words(paragraph);
                                layout.push(written, english(written), paragraph, Some(cell), at);
                            }
                        }
                    }
                }
            }
        }
        for &space in &document.spaces {
            let after = layout.lines.partition_point(|line| line.words[0].span.start < space);
            if let Some(line) = after.checked_sub(1) {
                layout.lines[line].before_space = true;
            }
        }
        layout
    }

    /// One printed line, cut where its words stand far apart. A number keeps its text and a box its label.
    fn columns(&self, words: Phrase<'a>) -> Vec<Phrase<'a>> {
        let is_one_line = words.first().zip(words.last()).is_some_and(|(a, b)| self.are_level(a, b));
        if !is_one_line {
            return vec![words];
        }
        let (mut parts, mut start) = (Vec::new(), 0);
        for at in 1..words.len() {
            let Some((left, right)) = self.place(&words[at - 1]).zip(self.place(&words[at])) else {
                continue;
            };
            let page = self.document.pages[left.page as usize - 1];
            let end = self.document.source.places(words[at - 1].span).last().unwrap_or(&left).bbox.0[2];
            let is_wide = (right.bbox.0[0] - end) * page.width
                > COLUMN_GAP * (left.bbox.0[3] - left.bbox.0[1]) * page.height;
            let has_word = words[start..at].iter().any(|it| it.is_content() && it.text.len() > 3);
            if is_wide && has_word && !words[at].is_tick() && !words[at - 1].is_tick() {
                parts.push(&words[start..at]);
                start = at;
            }
        }
        parts.push(&words[start..]);
        parts
    }

    fn push(
        &mut self,
        written: Phrase<'a>,
        words: Phrase<'a>,
        paragraph: &Paragraph,
        cell: Option<Cell>,
        block: usize,
    ) {
        if words.is_empty() {
            return;
        }
        let (line, offset, first) = (self.lines.len(), self.tokens, self.terms.len());
        let mut opens = true;
        for (index, token) in written.iter().enumerate() {
            let Some(key) = term_key(token) else {
                opens |= token.is_break();
                continue;
            };
            let is_entered = self.is_typed(token);
            let opens = std::mem::take(&mut opens) || token.apart;
            let (at, end) = match std::ptr::eq(written, words) {
                true => (index, index + 1),
                false => (
                    words.partition_point(|it| it.span.end <= token.span.start).min(words.len() - 1),
                    words.partition_point(|it| it.span.start < token.span.end),
                ),
            };
            self.terms.push(Term {
                key,
                token,
                line,
                at: offset + at,
                count: end.saturating_sub(at).max(1),
                opens,
                closes: false,
                is_entered,
            });
        }
        if let Some(last) = self.terms[first..].last_mut() {
            last.closes = true;
        }
        self.tokens += words.len();
        let (kind, after_gap) = (paragraph.kind, paragraph.after_gap);
        self.lines.push(Line { words, kind, after_gap, before_space: false, cell, block, offset });
    }

    /// The styles that a token has anywhere in it.
    pub fn style_of(&self, token: &Token) -> Style {
        self.document.marks_in(token.span).iter().fold(Style::empty(), |all, mark| all | mark.style)
    }

    /// Whether the file shows that a word was entered: it is in a field, or in a typewriter's face among print.
    pub fn is_typed(&self, token: &Token) -> bool {
        !token.is_tick() && self.style_of(token).intersects(self.typed)
    }

    fn place(&self, token: &Token) -> Option<Place> {
        self.document.source.places(token.span).first().copied()
    }

    /// Whether two tokens are printed on one line of one page. In a format without pages they never are.
    pub fn are_level(&self, one: &Token, other: &Token) -> bool {
        self.place(one).zip(self.place(other)).is_some_and(|(a, b)| {
            let middle = (b.bbox.0[1] + b.bbox.0[3]) / 2.0;
            a.page == b.page && a.bbox.0[1] <= middle && middle <= a.bbox.0[3]
        })
    }

    /// The page of the first of some words, and the box round those on that page.
    pub fn bounds(&self, words: Phrase) -> Option<(u32, BBox)> {
        let mut places = words.iter().flat_map(|word| self.document.source.places(word.span));
        let first = places.next()?;
        let bbox = places.filter(|it| it.page == first.page).fold(first.bbox, |all, it| all.union(it.bbox));
        Some((first.page, bbox))
    }

    /// Whether any page was read from a picture.
    pub fn is_scanned(&self) -> bool {
        self.document.pages.iter().any(|page| page.scanned)
    }

    /// The lines of the table row that a line is in, or else that line alone.
    pub fn row(&self, line: usize) -> Range<usize> {
        let Some(cell) = self.lines[line].cell else { return line..line + 1 };
        let is_beside = |other: &&Line| other.cell.is_some_and(|it| it.is_beside(cell));
        let before = self.lines[..line].iter().rev().take_while(is_beside).count();
        line - before..line + self.lines[line..].iter().take_while(is_beside).count()
    }

    /// The rows of tables and the lines outside them, in order.
    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let from = |start: usize| (start < self.lines.len()).then(|| self.row(start));
        std::iter::successors(from(0), move |row| from(row.end))
    }
}
