//! A table's rows as entries: which header each stands under, and whose it is.

mod cells;
pub(crate) mod columns;
mod find_header;
mod headed;
mod header;
mod plain;
mod sideways;

use affiant_document::Table;
use affiant_layout::PhraseExt;
use rustc_hash::FxHashMap;

use self::cells::RowCells;
use self::headed::{holders_row, record_row, wide_row};
use self::header::{Header, Holds, TableLayout};
use self::plain::plain_row;
use super::line::{EntryLine, Origin};
use super::list::{Entries, TITLE_LINES};
use crate::context::Context;
use crate::legend::Legend;
use crate::names::collapse::collapse;
use crate::phrase::label::field_of;
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue, Field};

/// What carries from one table to the next.
#[derive(Default)]
pub(super) struct TableReader<'a> {
    header: Option<Header<'a>>,
    /// Whether the header is the open table's own.
    is_own: bool,
    declarants: FxHashMap<String, usize>,
}

impl<'a> TableReader<'a> {
    pub(super) fn read(
        &mut self,
        cx: &Context<'a>,
        table: &Table,
        legend: &mut Legend<'a>,
        entries: &mut Entries<'a>,
    ) {
        let rows: Vec<RowCells> = table.rows.iter().map(|row| RowCells::of(cx, row)).collect();
        if cx.rules.moves_items() && sideways::by_holder(cx, &rows, entries) {
            return;
        }
        let (rows, marked): (Vec<RowCells>, Vec<bool>) = match sideways::upright(cx, &rows) {
            Some(turned) => turned.into_iter().unzip(),
            None => (rows, table.rows.iter().map(|it| it.is_header).collect()),
        };
        // A header holds for a later table of the same width, as when headings or blank lines part its rows.
        self.header = self.header.take().filter(|header| {
            header.cells.len() > 2 && rows.first().is_some_and(|row| row.len() == header.cells.len())
        });
        self.is_own = false;
        let mut skip = false;
        for (at, row) in rows.iter().enumerate() {
            let words = row.all_words(cx);
            if std::mem::take(&mut skip) || words.iter().all(|cell| cell.is_empty()) {
                continue;
            }
            if words.iter().all(|cell| cell.size() <= 2)
                && rows.get(at + 1).is_some_and(|next| legend.take_rows(&words, &next.all_words(cx)))
            {
                skip = true;
            } else if words.iter().any(|cell| cell.iter().any(|word| word.money().is_some()))
                && legend.take(cx, cx.join(words)).is_some_and(|rest| rest.is_blank())
            {
                continue;
            } else {
                self.row(cx, &rows[at..], marked[at], at, entries);
            }
        }
        entries.owner = None;
        self.header = self.header.take().filter(|header| header.layout != TableLayout::Wide);
    }

    /// Reads the first of `rows`.
    fn row(
        &mut self,
        cx: &Context<'a>,
        rows: &[RowCells<'a>],
        marked: bool,
        index: usize,
        entries: &mut Entries<'a>,
    ) {
        let row = &rows[0];
        if row.filled() <= 2 && row.first(0).is_some_and(|line| entries.repeats_title(line.whole)) {
            return;
        }
        let is_first = entries.printed.len() < TITLE_LINES;
        entries.printed.extend(row.0.iter().flatten().map(|line| line.whole));
        let is_answers = |header: &Header| {
            header.layout == TableLayout::Wide
                && header.cells.len() == row.len()
                && row.filled() * 2 > row.len()
        };
        let is_nil = self.header.as_ref().is_some_and(|it| is_section_nil(cx, row, it));
        let found = if is_nil || self.is_own && self.header.as_ref().is_some_and(is_answers) {
            None
        } else {
            Header::read(cx, row, marked, &rows[1..], self.is_own)
        };
        let header = self.header.take();
        match &header {
            _ if found.is_some() => {
                (self.is_own, entries.starts_with_table) = (true, entries.starts_with_table || is_first)
            }
            Some(header) if is_section_nil(cx, row, header) => plain_row(cx, row, entries),
            Some(header)
                if header.layout == TableLayout::Questions
                    && header.position(Column::Section).is_some_and(|at| row.has(at))
                    || !is_particulars(cx, row, header) =>
            {
                self.headed_row(cx, header, row, index, entries)
            }
            _ => plain_row(cx, row, entries),
        }
        self.header = found.or(header);
    }

    fn headed_row(
        &mut self,
        cx: &Context<'a>,
        header: &Header<'a>,
        row: &RowCells<'a>,
        index: usize,
        entries: &mut Entries<'a>,
    ) {
        if row.first(0).is_some_and(|line| cx.words[Cue::Total].whole(line.whole).is_some()) {
            return entries.printed.truncate(entries.printed.len() - row.0.iter().flatten().count());
        }
        self.choose_declarant(cx, header, row, index, entries);
        for (at, holds) in header.holds.iter().enumerate() {
            if let (Holds::Particular(_), Some(label), true) = (holds, header.cells.first(at), row.has(at)) {
                entries.push_lines([EntryLine::pair(cx, label, row.words(cx, at), Origin::Particular)]);
            }
        }
        let holders = header.holder_columns(cx);
        match header.layout {
            _ if !holders.is_empty() => holders_row(cx, header, &holders, row, entries),
            TableLayout::Wide if row.is_note(cx) => plain_row(cx, &RowCells(row.0[..1].to_vec()), entries),
            TableLayout::Wide => wide_row(cx, header, row, entries),
            TableLayout::Questions => {
                let section = header.position(Column::Section).filter(|&at| at < row.len());
                let number = |at: usize| header.position(Column::Number).filter(|&it| it < at);
                let is_answer = |at: usize| {
                    Some(at) != section
                        && (header.holds.len() == 2
                            || !matches!(
                                header.holds.get(at),
                                Some(Holds::Item(Column::Other | Column::Number))
                            ))
                };
                plain_row(
                    cx,
                    &RowCells(
                        section
                            .into_iter()
                            .flat_map(|at| number(at).into_iter().chain([at]))
                            .chain((0..row.len()).filter(|&at| is_answer(at)))
                            .map(|at| row.0[at].clone())
                            .collect(),
                    ),
                    entries,
                );
            }
            TableLayout::Records => record_row(cx, header, row, entries),
        }
    }

    /// Notes whose row this is, in a table that says.
    fn choose_declarant(
        &mut self,
        cx: &Context<'a>,
        header: &Header<'a>,
        row: &RowCells<'a>,
        index: usize,
        entries: &mut Entries<'a>,
    ) {
        let cells = |fields: &[Field]| {
            let columns = (0..header.holds.len())
                .filter(|&at| fields.iter().any(|&field| header.holds[at] == Holds::Particular(field)));
            columns
                .map(|at| cx.printed(row.words(cx, at)))
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let name = cells(&[Field::Declarant, Field::GivenName, Field::FamilyName]);
        let asks = header.holds.iter().any(|holds| matches!(holds, Holds::Item(_)));
        let key = match header.layout {
            TableLayout::Wide if asks && row.filled() > 1 => format!("row {}", index + 1),
            // One person may have made two declarations, so the date tells them apart too.
            TableLayout::Records if !name.is_empty() && !row.is_note(cx) => {
                format!("{} {}", name.to_lowercase(), cells(&[Field::DeclaredOn]))
            }
            _ => return,
        };
        let next = entries.parts.len();
        let owner = *self.declarants.entry(key).or_insert(next);
        if owner == next {
            entries.parts.push(format!("row {}", index + 1));
        }
        entries.owner = Some(owner);
    }
}

/// Whether a row under a header is "Outside work | None", and no record.
fn is_section_nil<'a>(cx: &Context<'a>, row: &RowCells<'a>, header: &Header<'a>) -> bool {
    cx.rules.moves_items()
        && header.layout == TableLayout::Records
        && row.len() > 2
        && row.filled() == 2
        && row.has(1)
        && matches!(header.holds[0], Holds::Item(Column::Number | Column::Entity | Column::Name))
        && subject(cx, collapse(cx, row.words(cx, 0))).is_some_and(|it| it.strong)
        && cx.words[Cue::Negation].any(row.words(cx, 1))
}

/// Whether a row under a header is "Signed | A. Quill" or the like, and no record.
fn is_particulars<'a>(cx: &Context<'a>, row: &RowCells<'a>, header: &Header<'a>) -> bool {
    let Some(first) = (0..row.len()).find(|&at| row.has(at)).and_then(|at| row.first(at)) else {
        return false;
    };
    let field = field_of(cx, first.text).or_else(|| Some(first.field(cx)?.0));
    let is_own_column = matches!(header.holds[0], Holds::Item(Column::Type | Column::Holder | Column::Name))
        && field == Some(Field::Declarant);
    field.is_some() && !is_own_column && row.filled() <= 4 && subject(cx, first.text).is_none()
}
