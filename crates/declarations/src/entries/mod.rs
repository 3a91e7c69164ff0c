//! A document's blocks as one sequence of lines and records, whatever their layout was.

mod header;
mod lettered;
mod line;
mod reported;
mod sideways;
mod speakers;
mod table;

use affiant_document::{Block, Kind};

pub(crate) use self::header::{column, guess_column};
pub(crate) use self::line::{Line, Origin, column_of, field_of};
use crate::context::Cx;
use crate::legend::Legend;
use crate::profile::Column;
use affiant_layout::{Phrase, PhraseExt};

/// A form's letterhead and title are among this many of its first lines.
const TITLE_LINES: usize = 3;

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

    pub(crate) fn words(&self, cx: &Cx<'a>) -> Phrase<'a> {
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
    pub(crate) alone: Option<Box<Line<'a>>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Entry<'a> {
    Line(Line<'a>),
    Record(Record<'a>),
}

impl<'a> Entry<'a> {
    /// All its words.
    pub(crate) fn words(&self, cx: &Cx<'a>) -> Phrase<'a> {
        match self {
            Entry::Line(line) => line.whole,
            Entry::Record(record) => cx.join(record.values.iter().map(|value| value.words(cx))),
        }
    }

    /// The entry as a line, if it can be read as one.
    pub(crate) fn line(&self) -> Option<&Line<'a>> {
        match self {
            Entry::Line(line) => Some(line),
            Entry::Record(record) => record.alone.as_deref(),
        }
    }
}

/// A document's entries, each with the declarant whose row it came from, if any.
#[derive(Default)]
pub(crate) struct Entries<'a> {
    list: Vec<(Option<usize>, Entry<'a>)>,
    /// What tells each declarant's part from the others.
    parts: Vec<String>,
    owner: Option<usize>,
    /// Whether the first lines are a table's header, and so no title.
    starts_with_table: bool,
    /// Whether they are what somebody else wrote down, put into the first person.
    pub(crate) is_reported: bool,
    /// Every paragraph and cell, whatever became of it.
    pub(crate) printed: Vec<Phrase<'a>>,
}

impl<'a> Entries<'a> {
    fn push(&mut self, entry: Entry<'a>) {
        self.list.push((self.owner, entry));
    }

    fn push_lines(&mut self, lines: impl IntoIterator<Item = Line<'a>>) {
        lines.into_iter().for_each(|line| self.push(Entry::Line(line)));
    }

    /// Whether the words are the form's first lines again, as at the top of a typed page.
    fn repeats_title(&self, words: Phrase<'a>) -> bool {
        let is_title = |line: &Phrase<'a>| line.len() == words.len() && line.same_words(words);
        !self.starts_with_table
            && self.printed.len() > TITLE_LINES
            && words.size() >= 3
            && self.printed[..TITLE_LINES]
                .iter()
                .take_while(|line| {
                    !line.has(":") && !line[..line.len().min(1)].iter().any(|word| word.is_number())
                })
                .any(is_title)
    }

    /// The entries of each declarant, with those that belong to all of them.
    pub(crate) fn by_declarant(self) -> impl Iterator<Item = (Option<String>, Vec<Entry<'a>>)> {
        let several = self.parts.len() > 1;
        let (mut shared, mut own) = (Vec::new(), vec![Vec::new(); self.parts.len().max(1)]);
        for (at, (owner, entry)) in self.list.into_iter().enumerate() {
            match owner {
                None if several => shared.push((at, entry)),
                _ => own[owner.unwrap_or(0)].push((at, entry)),
            }
        }
        let mut parts = self.parts.into_iter().filter(move |_| several);
        own.into_iter().map(move |mut entries| {
            if !shared.is_empty() {
                entries.extend(shared.iter().cloned());
                entries.sort_by_key(|entry| entry.0);
            }
            (parts.next(), entries.into_iter().map(|entry| entry.1).collect())
        })
    }
}

pub(crate) fn read<'a>(cx: &Cx<'a>, legend: &mut Legend<'a>) -> Entries<'a> {
    let mut entries = Entries::default();
    let mut tables = table::Tables::default();
    // The last heading that is no term of a definition list, and the number of entries when a term was last added.
    let (mut section, mut terms_end): (Phrase, _) = (&[], None);
    let mut blocks = cx.blocks.iter().peekable();
    while let Some(block) = blocks.next() {
        match block {
            Block::Paragraph(paragraph) => {
                let mut line = Line::of(cx, paragraph);
                if let Some(rest) = legend.take(cx, line.whole) {
                    line = line.with_words(cx, rest);
                }
                if cx.rules.ends_at.any(line.text) {
                    break;
                }
                if entries.repeats_title(line.whole) {
                    continue;
                }
                entries.printed.push(line.whole);
                let follows_term = terms_end == Some(entries.list.len());
                if line.is_term(cx, section, follows_term) {
                    let is_definition = |it: &&Block| matches!(it, Block::Paragraph(it) if it.kind == Kind::Body && !it.after_gap);
                    let value = match blocks.next_if(is_definition) {
                        Some(Block::Paragraph(definition)) => cx.tokens(&definition.spans),
                        _ => &[],
                    };
                    entries.printed.push(value);
                    let term = Line {
                        text: line.label.unwrap_or(line.text),
                        kind: Kind::Body,
                        after_gap: !follows_term,
                        ..line
                    };
                    entries.push_lines([Line::pair(cx, &term, value, Origin::Answer)]);
                    terms_end = Some(entries.list.len());
                    continue;
                }
                if matches!(line.kind, Kind::Heading(..6)) {
                    section = line.text;
                }
                // "Question 2 of 4" is the number of the line under it.
                if let Some((_, Entry::Line(above))) = entries.list.last()
                    && line.marker.is_none()
                    && let Some(marker) = above.counter(cx)
                {
                    (line.marker, line.after_gap) = (Some(marker), above.after_gap);
                    entries.list.pop();
                }
                // After "Q:", "A:" marks the answer and no lettered section.
                let is_marked =
                    |line: &Line, letter| line.marker.as_ref().is_some_and(|it| it.number == letter);
                if is_marked(&line, "a")
                    && entries.list.last().and_then(|it| it.1.line()).is_some_and(|it| is_marked(it, "q"))
                {
                    (line.origin, line.marker) = (Origin::Answer, None);
                }
                if !line.whole.is_blank() {
                    entries.push_lines(line.split_pairs(cx));
                }
            }
            Block::Table(table) => tables.read(cx, table, legend, &mut entries),
        }
    }
    speakers::strip(cx, &mut entries.list);
    if cx.rules.moves_items() {
        let parts = lettered::parts(cx, &entries);
        reported::retell(cx, &mut entries);
        lettered::spell_out(cx, &mut entries, &parts);
    }
    entries
}
