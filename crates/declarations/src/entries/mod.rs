//! A document's blocks as one sequence of lines and records, whatever their layout was.

pub(crate) mod entry;
mod lettered;
pub(crate) mod line;
mod list;
mod reported;
mod speakers;
pub(crate) mod table;

use affiant_document::{Block, Kind};
use affiant_layout::{Phrase, PhraseExt};

use self::entry::Entry;
use self::line::{EntryLine, Origin};
use self::list::Entries;
use crate::context::Context;
use crate::legend::Legend;

pub(crate) fn read<'a>(cx: &Context<'a>, legend: &mut Legend<'a>) -> Entries<'a> {
    let mut entries = Entries::default();
    let mut tables = table::TableReader::default();
    // The last heading that is no term of a definition list, and the number of entries when a term was last added.
    let (mut section, mut terms_end): (Phrase, _) = (&[], None);
    let mut blocks = cx.blocks.iter().peekable();
    while let Some(block) = blocks.next() {
        match block {
            Block::Paragraph(paragraph) => {
                let mut line = EntryLine::of(cx, paragraph);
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
                    let term = EntryLine {
                        text: line.label.unwrap_or(line.text),
                        kind: Kind::Body,
                        after_gap: !follows_term,
                        ..line
                    };
                    entries.push_lines([EntryLine::pair(cx, &term, value, Origin::Answer)]);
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
                    |line: &EntryLine, letter| line.marker.as_ref().is_some_and(|it| it.number == letter);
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
