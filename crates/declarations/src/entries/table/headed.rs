//! A row under a header, as entries.

use affiant_layout::PhraseExt;

use super::cells::RowCells;
use super::header::{Header, Holds};
use super::plain::{labelled_lines, split_sections};
use crate::context::Context;
use crate::entries::entry::{Entry, Record, Value};
use crate::entries::line::{EntryLine, Origin, section_line};
use crate::entries::list::Entries;
use crate::profile::keys::Column;

pub(super) fn record_row<'a>(
    cx: &Context<'a>,
    header: &Header<'a>,
    row: &RowCells<'a>,
    entries: &mut Entries<'a>,
) {
    let section = header.position(Column::Section);
    if let Some(line) = section.and_then(|at| row.numbered(cx, at)).filter(|line| !line.whole.is_blank()) {
        let (own, swallowed) = split_sections(cx, &line);
        entries.push_lines([EntryLine {
            origin: Origin::SectionCell,
            label: Some(own),
            text: if own.is_empty() { line.whole } else { own },
            value: &[],
            ..line.clone()
        }]);
        push_record(cx, header, row, None, entries);
        entries.push_lines(swallowed.map(|text| section_line(&line, text)));
        return;
    }
    let alone = (row.filled() == 1)
        .then(|| row.0.iter().take(2).flatten().find(|line| !line.whole.is_blank()))
        .flatten();
    push_record(cx, header, row, alone.cloned(), entries);
}

/// A row that asks one section of each holder, whose columns are `holders`.
pub(super) fn holders_row<'a>(
    cx: &Context<'a>,
    header: &Header<'a>,
    holders: &[usize],
    row: &RowCells<'a>,
    entries: &mut Entries<'a>,
) {
    let heading = header.position(Column::Section).and_then(|at| row.numbered(cx, at));
    entries.push_lines(heading.map(|line| EntryLine {
        origin: Origin::SectionCell,
        label: Some(line.text),
        value: &[],
        ..line
    }));
    for &at in holders {
        let label = header.cells.words(cx, at);
        let answers = row.lines(at).iter().map(|line| line.whole).collect();
        let values = vec![
            Value { column: Column::Holder, label: &[], paragraphs: vec![label] },
            Value { column: Column::Answer, label, paragraphs: answers },
        ];
        entries.push(Entry::Record(Record { values, is_row: true, alone: None }));
    }
}

fn push_record<'a>(
    cx: &Context<'a>,
    header: &Header<'a>,
    row: &RowCells<'a>,
    alone: Option<EntryLine<'a>>,
    entries: &mut Entries<'a>,
) {
    let values = (0..row.len().max(header.holds.len())).filter_map(|at| {
        let Holds::Item(column) = header.holds.get(at).copied().unwrap_or(Holds::Item(Column::Other)) else {
            return None;
        };
        Some(Value {
            column,
            label: header.cells.words(cx, at),
            paragraphs: row.lines(at).iter().map(|line| line.whole).collect(),
        })
    });
    entries.push(Entry::Record(Record {
        values: values.collect(),
        is_row: true,
        alone: alone.map(Box::new),
    }));
}

/// A row whose columns are the form's questions.
pub(super) fn wide_row<'a>(
    cx: &Context<'a>,
    header: &Header<'a>,
    row: &RowCells<'a>,
    entries: &mut Entries<'a>,
) {
    for at in (0..header.holds.len()).filter(|&at| matches!(header.holds[at], Holds::Item(_))) {
        header
            .cells
            .first(at)
            .into_iter()
            .for_each(|label| labelled_lines(cx, label, row.lines(at), entries));
    }
}
