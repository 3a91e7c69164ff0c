//! The cells of one row of a table.

use affiant_document::{Row, marker};
use affiant_layout::{Phrase, PhraseExt};

use crate::context::Context;
use crate::entries::line::EntryLine;

/// One row: the lines of each cell.
#[derive(Clone)]
pub(super) struct RowCells<'a>(pub(super) Vec<Vec<EntryLine<'a>>>);

impl<'a> RowCells<'a> {
    pub(super) fn of(cx: &Context<'a>, row: &Row) -> Self {
        RowCells(
            row.cells
                .iter()
                .map(|cell| cell.paragraphs.iter().map(|paragraph| EntryLine::of(cx, paragraph)).collect())
                .collect(),
        )
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// One column of some rows, as a row.
    pub(super) fn column(rows: &[Self], at: usize) -> Self {
        RowCells(rows.iter().map(|it| it.lines(at).to_vec()).collect())
    }

    pub(super) fn lines(&self, at: usize) -> &[EntryLine<'a>] {
        self.0.get(at).map_or(&[], Vec::as_slice)
    }

    pub(super) fn first(&self, at: usize) -> Option<&EntryLine<'a>> {
        self.lines(at).first()
    }

    pub(super) fn words(&self, cx: &Context<'a>, at: usize) -> Phrase<'a> {
        cx.join(self.lines(at).iter().map(|line| line.whole))
    }

    pub(super) fn has(&self, at: usize) -> bool {
        self.lines(at).iter().any(|line| !line.whole.is_blank())
    }

    pub(super) fn filled(&self) -> usize {
        (0..self.len()).filter(|&at| self.has(at)).count()
    }

    /// Whether the row is one sentence in its first cell, which says nothing about that column.
    pub(super) fn is_note(&self, cx: &Context<'a>) -> bool {
        self.filled() == 1 && self.words(cx, 0).size() > 4
    }

    pub(super) fn all_words(&self, cx: &Context<'a>) -> Vec<Phrase<'a>> {
        (0..self.len()).map(|at| self.words(cx, at)).collect()
    }

    /// A cell's first line, numbered by the cell before it if that holds only a number.
    pub(super) fn numbered(&self, cx: &Context<'a>, at: usize) -> Option<EntryLine<'a>> {
        let mut line = self.first(at)?.clone();
        let number = at
            .checked_sub(1)
            .map(|before| self.words(cx, before))
            .filter(|words| (1..=2).contains(&words.size()));
        if let Some(number) = number.filter(|_| line.marker.is_none()) {
            let text = format!("{}. X", cx.printed(number).trim_end_matches(['.', ')']));
            line.marker = marker(&text).filter(|marker| marker.length + 1 == text.len());
        }
        Some(line)
    }
}
