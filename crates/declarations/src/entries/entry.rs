//! One entry of a document: a line, or a record of labelled values.

use affiant_layout::{Phrase, PhraseExt};

use super::line::EntryLine;
use crate::context::Context;
use crate::profile::keys::Column;

/// One cell of a record, or one labelled value of a block.
#[derive(Debug, Clone)]
pub(crate) struct Value<'a> {
    pub(crate) column: Column,
    pub(crate) label: Phrase<'a>,
    pub(crate) paragraphs: Vec<Phrase<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn is_blank(&self) -> bool {
        self.paragraphs.iter().all(|words| words.is_blank())
    }

    pub(crate) fn words(&self, cx: &Context<'a>) -> Phrase<'a> {
        cx.join(self.paragraphs.iter().copied())
    }
}

/// Values that describe one thing: a table's row, or a block of labelled lines.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record<'a> {
    pub(crate) values: Vec<Value<'a>>,
    /// Whether it is a table's row, and not a block of labelled lines.
    pub(crate) is_row: bool,
    /// Its only filled cell, which may be a heading set across the table.
    pub(crate) alone: Option<Box<EntryLine<'a>>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Entry<'a> {
    Line(EntryLine<'a>),
    Record(Record<'a>),
}

impl<'a> Entry<'a> {
    /// All its words.
    pub(crate) fn words(&self, cx: &Context<'a>) -> Phrase<'a> {
        match self {
            Entry::Line(line) => line.whole,
            Entry::Record(record) => cx.join(record.values.iter().map(|value| value.words(cx))),
        }
    }

    /// The entry as a line, if it can be read as one.
    pub(crate) fn line(&self) -> Option<&EntryLine<'a>> {
        match self {
            Entry::Line(line) => Some(line),
            Entry::Record(record) => record.alone.as_deref(),
        }
    }
}

/// The values of one column that are not blank.
pub(crate) fn in_column<'r, 'a>(
    values: &'r [Value<'a>],
    column: Column,
) -> impl Iterator<Item = &'r Value<'a>> {
    values.iter().filter(move |value| value.column == column && !value.is_blank())
}
