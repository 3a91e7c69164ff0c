//! What the rows of a form's tables are: column headings, examples, choices, or labels with room beside them.

use std::ops::Range;

use affiant_document::{Style, marker};
use affiant_layout::{Cell, Layout, Phrase, PhraseExt, Token};

use super::pieces::{Piece, is_box};
use crate::context::Context;
use crate::form::labels;
use crate::phrase::label::{column, column_of, field_of};
use crate::profile::form::{Means, Role, Slot};
use crate::profile::keys::{Column, Cue, Field};

/// The first line of a column's heading has at most this many words outside brackets.
const LONGEST_HEADING: usize = 24;

/// A table's row: the pieces of each cell that has any.
struct PrintedRow {
    at: Cell,
    cells: Vec<(usize, Range<usize>)>,
    /// The columns that hold something entered, or only a box.
    entered: Vec<usize>,
    boxes: Vec<usize>,
}

impl PrintedRow {
    fn pieces(&self) -> Range<usize> {
        self.cells.first().zip(self.cells.last()).map_or(0..0, |(first, last)| first.1.start..last.1.end)
    }

    fn has(&self, column: usize) -> bool {
        self.cells.iter().any(|cell| cell.0 == column)
    }
}

fn rows(layout: &Layout, pieces: &[Piece]) -> Vec<PrintedRow> {
    let row = |lines: Range<usize>| {
        let mut row = PrintedRow {
            at: layout.lines[lines.start].cell?,
            cells: Vec::new(),
            entered: Vec::new(),
            boxes: Vec::new(),
        };
        for line in lines {
            let (own, words) = (layout.lines[line].cell?.column, layout.lines[line].words);
            let found =
                pieces.partition_point(|it| it.line < line)..pieces.partition_point(|it| it.line <= line);
            match row.cells.last_mut() {
                _ if found.is_empty()
                    && words.iter().any(|it| is_box(it) || it.is("x"))
                    && words.size() == 1 =>
                {
                    row.boxes.push(own)
                }
                _ if found.is_empty() => row.entered.extend((!words.is_blank()).then_some(own)),
                Some((column, cell)) if *column == own => cell.end = found.end,
                _ => row.cells.push((own, found)),
            }
        }
        Some(row)
    };
    layout.rows().filter_map(row).collect()
}

struct PrintedTables<'a, 'c> {
    cx: &'c Context<'a>,
    layout: &'c Layout<'a>,
    pieces: &'c mut [Piece<'a>],
}

impl<'a> PrintedTables<'a, '_> {
    /// The words of a cell's first line.
    fn label(&self, cell: &Range<usize>) -> Phrase<'a> {
        let line = self.pieces[cell.start].line;
        self.cx.keep(
            self.pieces[cell.clone()].iter().filter(|it| it.line == line).flat_map(|it| it.words).copied(),
        )
    }

    /// A cell that holds only a number gives it to the next.
    fn number(&mut self, row: &PrintedRow) -> bool {
        let Some((_, cell)) = row.cells.first().filter(|it| it.1.len() == 1) else { return false };
        let words = self.pieces[cell.start].words;
        let text = format!(
            "{}. X",
            self.cx.printed(words).trim_end_matches(['.', ')', ':']).trim_start_matches('(')
        );
        let found = marker(&text).filter(|it| it.length + 1 == text.len() && !words[0].is_any(&["y", "n"]));
        let is_number = found.is_some();
        if is_number {
            self.pieces[cell.start].marker = None;
            if let Some(next) = row.cells.get(1) {
                self.pieces[next.1.start].marker = found;
            }
            self.pieces[cell.start].opens_line = false;
        }
        is_number
    }

    /// A first cell that only names the group of some numbered rows heads none of them.
    fn group(&mut self, row: &PrintedRow) -> bool {
        let [(_, own), (_, next), ..] = &row.cells[..] else { return false };
        let is_group = own.len() == 1
            && self.pieces[own.start].marker.is_none()
            && self.pieces[own.start].words.size() <= 4
            && self.pieces[next.start].marker.is_some()
            && self.pieces[next.start].text.size() > 1;
        self.pieces[own.start].opens_line &= !is_group;
        is_group
    }

    fn is_header(
        &self,
        row: &PrintedRow,
        above: Option<(&PrintedRow, bool)>,
        below: Option<&PrintedRow>,
    ) -> bool {
        let (cx, all) = (self.cx, &self.pieces[row.pieces()]);
        let labels: Vec<Phrase> = row.cells.iter().map(|cell| self.label(&cell.1)).collect();
        let has_box = !row.boxes.is_empty() || all.iter().any(|it| it.words.iter().any(is_box));
        let is_over_answers = row.at.row == 0 && row.cells[0].0 > 0 && below.is_some_and(|it| it.has(0));
        let is_counted = labels[0].size() == 1
            && (labels[0].iter().any(Token::is_number) || all[0].marker.is_some() && labels[0].has(")"));
        if labels.len() < 2 && !is_over_answers
            || is_counted
            || has_box
            || !row.entered.is_empty() && !all.iter().all(|it| it.stands_out)
        {
            return false;
        }
        let first = &all[0];
        let is_letterhead = row.pieces().start < 4 && labels.iter().any(|it| cx.words[Cue::Title].any(it));
        // "Response | Yes / No"
        let is_slot = matches!(labels[..], [label, value] if column_of(cx, label.trimmed()) == Some(Column::Answer) && labels::slot(cx, value).holds == Column::YesNo);
        let asks = is_slot
            || is_letterhead
            || labels.len() == 2 && labels[1].iter().any(|it| it.date().is_some()) && labels[1].size() <= 5
            || first.marker.as_ref().is_some_and(|it| !first.text.is_blank() || !it.word.is_empty())
            || labels[0].has("?")
            || cx.words[Cue::Example].opening(labels[0]).is_some();
        // "Category", beside an instruction of any length.
        if !asks
            && row.at.row == 0
            && labels.len() == 2
            && column_of(cx, labels[0]) == Some(Column::Section)
            && below.is_some()
        {
            return true;
        }
        if asks || labels.iter().any(|it| cx.unbracketed(it).size() > LONGEST_HEADING) {
            return false;
        }
        let is_known = |label: &Phrase<'a>| {
            let bare = cx.unbracketed(label);
            bare.size() <= 12
                && (column(cx, label).is_some()
                    || labels::slot(cx, label) != Slot { holds: Column::Other, holder: None })
        };
        let known = labels.iter().filter(|it| is_known(it)).count();
        let is_open_below = row.at.row + 1 < row.at.height
            && below.is_none_or(|it| it.at.row > row.at.row + 1 || it.cells.is_empty());
        let is_over_labels =
            row.at.row == 0 && labels.len() > 2 && below.is_some_and(|it| it.cells.len() == 1 && it.has(0));
        let is_spaced = row.cells.windows(2).all(|pair| pair[1].0 > pair[0].0 + 1)
            && row.cells[row.cells.len() - 1].0 + 1 < row.at.width;
        let is_choices = all[row.cells[0].1.len()..].iter().any(|it| {
            matches!(it.role, Role::Choice(_)) || cx.words[Cue::YesChoice].whole(it.words).is_some()
        });
        let stands_out =
            row.at.is_header || row.cells.iter().all(|cell| self.pieces[cell.1.start].stands_out);
        match above {
            Some((_, true)) => {
                labels.iter().all(|it| it.size() <= 5)
                    && (row.cells[0].0 > 0 || stands_out && known == labels.len())
            }
            _ if labels.iter().all(|it| it.last().is_some_and(|it| it.is(":"))) && !is_open_below => false,
            // A label beside a value that is printed too.
            _ if matches!(labels[..], [label, value] if label.last().is_some_and(|it| it.is(":")) && !value.has(":"))
                && !is_open_below =>
            {
                false
            }
            _ if is_spaced
                && labels.len() < 3
                && !labels.iter().any(|it| labels::holder(cx, it).is_some()) =>
            {
                is_open_below
            }
            _ if is_choices => {
                (stands_out || known == labels.len())
                    && (is_known(&labels[0]) || row.cells[0].0 > 0 || row.at.row == 0 && stands_out)
            }
            _ => {
                let starts =
                    above.is_none_or(|(above, _)| above.cells.len() < 2 || above.at.row + 1 < row.at.row);
                (stands_out || starts) && (known * 2 >= labels.len() || is_open_below)
                    || stands_out && starts && (known > 0 || is_over_labels)
            }
        }
    }

    /// Gives the cells of a header row their roles. Returns whether they head columns of answers.
    fn header(&mut self, row: &PrintedRow, is_last: bool) -> bool {
        let cx = self.cx;
        let labels: Vec<Phrase> = row.cells.iter().map(|cell| self.label(&cell.1)).collect();
        let slots: Vec<Slot> = labels.iter().map(|it| labels::slot(cx, it)).collect();
        let fields: Vec<Option<Field>> = labels.iter().map(|it| labels::particular(cx, it)).collect();
        let has_relative = slots.iter().any(|it| it.holder.is_some_and(|it| !it.is_direct()));
        // "Name | Activity", over nothing but spare rows.
        let is_list = is_last && fields.iter().any(Option::is_none);
        let is_plainly_own = |at: usize| {
            matches!(
                fields[at],
                Some(Field::Signature | Field::GivenName | Field::FamilyName | Field::StaffNumber)
            ) || fields[at] == Some(Field::Declarant)
                && !(row.at.height > row.at.row + 2
                    && (is_list || cx.words[Cue::PersonColumn].any(labels[at])))
                && field_of(cx, labels[at].trimmed()).is_some()
        };
        let is_counted = slots[0].holds == Column::Number;
        let asks_interest = (0..slots.len()).any(|at| {
            fields[at].is_none()
                && matches!(
                    slots[at].holds,
                    Column::Entity | Column::Answer | Column::Holder | Column::Amount | Column::Type
                )
        });
        let is_signed = row.cells.len() < 4
            && self.pieces[row.pieces()]
                .iter()
                .any(|it| field_of(cx, it.text.trimmed()) == Some(Field::Signature));
        let are_particulars = fields.iter().all(Option::is_some)
            && fields.iter().flatten().any(|it| matches!(it, Field::Declarant | Field::FamilyName))
            && row.at.height <= row.at.row + 2;
        if !has_relative
            && (is_signed
                || are_particulars
                || !asks_interest && !is_counted && (0..slots.len()).any(is_plainly_own))
        {
            row.cells.iter().for_each(|cell| self.pieces[cell.1.end - 1].has_room = true);
            return false;
        }
        let has_yes = slots.iter().any(|it| it.holds == Column::YesBox);
        let holders = slots.iter().filter(|it| it.holder.is_some()).count();
        for (at, (cell, mut slot)) in row.cells.iter().zip(slots).enumerate() {
            slot = match slot {
                Slot { holder: Some(holder), .. } if holders < 2 || !has_relative => Slot {
                    holds: if holder.is_direct() { Column::Answer } else { Column::Holder },
                    holder: None,
                },
                Slot { holds: Column::NilBox, .. } if !has_yes && at == 0 => {
                    Slot { holds: Column::Number, ..slot }
                }
                Slot { holds: Column::Number, .. } if has_yes && at > 0 => {
                    Slot { holds: Column::NilBox, ..slot }
                }
                _ => slot,
            };
            for piece in &mut self.pieces[cell.1.clone()] {
                (piece.role, piece.has_room) = (Role::Column(slot), false);
            }
        }
        true
    }

    fn holds(&self, header: &PrintedRow, column: usize) -> Option<Column> {
        let cell = header.cells.iter().rfind(|cell| cell.0 <= column)?;
        if let Role::Column(slot) = self.pieces[cell.1.start].role { Some(slot.holds) } else { None }
    }

    /// Whether a row under a header is filled in as a return's would be.
    fn is_example(&self, row: &PrintedRow, header: &PrintedRow) -> bool {
        let cx = self.cx;
        let is_marked = |cell: &(usize, Range<usize>)| {
            let words = self.label(&cell.1);
            cx.words[Cue::Example].opening(words).is_some()
                || words.size() <= 12 && words.iter().any(|it| cx.is_cue(Cue::Specimen, it))
        };
        let first = &self.pieces[row.cells[0].1.start];
        let is_labelled =
            first.marker.is_some() && !first.text.is_blank() || first.stands_out || first.words.has("?");
        let is_set_apart = cx.style(first.words).intersects(Style::ITALIC | Style::SMALL);
        let is_full = row.cells.len() > 1
            && row.cells.len() + usize::from(is_set_apart) >= header.cells.len().min(4)
            && self.pieces[row.pieces()].iter().all(|it| it.role == Role::Text && !it.has_room);
        is_marked(&row.cells[0])
            || !is_labelled && (is_full || row.cells.len() > 2 && row.cells.iter().any(is_marked))
    }

    /// A cell beside a lone box is a choice, and so are a Yes and a No in cells of their own.
    fn choices(&mut self, row: &PrintedRow, header: Option<&PrintedRow>) {
        let cx = self.cx;
        let short = |it: &(usize, Range<usize>)| {
            let words = self.pieces[it.1.start].words;
            it.1.len() == 1
                && words.size() <= 3
                && matches!(labels::means(cx, words), Means::Yes | Means::No | Means::Nil)
        };
        let mut chosen: Vec<usize> = row.cells.iter().filter(|it| short(it)).map(|it| it.1.start).collect();
        let is_headed = |column: usize| {
            header
                .and_then(|it| self.holds(it, column))
                .is_some_and(|it| matches!(it, Column::YesBox | Column::NilBox))
        };
        let has_choice = self.pieces[row.pieces()].iter().any(|it| matches!(it.role, Role::Choice(_)));
        if chosen.is_empty() && !has_choice && row.cells.len() == 1 && !self.label(&row.cells[0].1).has("?") {
            let (own, first) = (row.cells[0].0, row.cells[0].1.start);
            let is_boxed = matches!(row.boxes[..], [only] if !is_headed(only));
            let means = labels::means(cx, self.label(&row.cells[0].1));
            let has_room = row.at.width == 2
                || own > 0
                || !row.entered.is_empty()
                || self.label(&row.cells[0].1).iter().any(|it| cx.is_cue(Cue::TickVerb, it));
            let is_statement = means == Means::Nil
                && has_room
                && self.pieces[first].marker.is_none()
                && !self.pieces[first].words[0].is("any")
                && header.is_none()
                && cx.words[Cue::Instruction].opening(self.pieces[first].words).is_none_or(|_| {
                    !self.pieces[first].words.iter().any(|it| cx.is_cue(Cue::WriteVerb, it))
                        || self.pieces[first].words.has("x")
                });
            chosen.extend((is_boxed || is_statement).then_some(first));
        }
        for at in chosen {
            let words =
                self.label(&(at..row.cells.iter().find(|it| it.1.start == at).map_or(at + 1, |it| it.1.end)));
            self.pieces[at].role = Role::Choice(labels::means(cx, words));
        }
    }

    fn body(&mut self, row: &PrintedRow, header: Option<&PrintedRow>, is_numbered: bool) {
        self.choices(row, header);
        let Some((own, cell)) = row.cells.get(usize::from(is_numbered)) else { return };
        let is_sheet = matches!(
            self.layout.document.format,
            affiant_document::Format::Xlsx
                | affiant_document::Format::Xls
                | affiant_document::Format::Ods
                | affiant_document::Format::Csv
        );
        for (column, cell) in &row.cells {
            let is_open = column + 1 < row.at.width && !row.has(column + 1);
            let is_short = self.label(cell).size() <= labels::LONGEST_LABEL || self.label(cell).has("?");
            // A cell that is merged across the table looks the same as a label beside empty cells.
            let may_be_merged = (is_sheet || row.at.width > 2) && row.cells.len() == 1;
            let is_heading = may_be_merged && (self.pieces[cell.start].stands_out || !is_short);
            self.pieces[cell.end - 1].has_room |=
                is_open && !is_heading || row.entered.contains(&(column + 1));
        }
        let holds = header.map(|it| self.holds(it, *own));
        let is_labelled = matches!(
            holds,
            Some(None | Some(Column::Type | Column::Number | Column::Other | Column::Holder))
        ) || holds == Some(Some(Column::Answer))
            && header.is_some_and(|it| {
                it.cells.iter().any(|cell| cell.0 > *own && self.holds(it, cell.0) != Some(Column::Other))
            })
            || holds.is_some() && self.label(cell).has("?");
        self.pieces[cell.start].heads_row = is_labelled;
    }
}

pub(super) fn read<'a>(cx: &Context<'a>, layout: &Layout<'a>, pieces: &mut [Piece<'a>]) {
    let rows = rows(layout, pieces);
    let mut tables = PrintedTables { cx, layout, pieces };
    let (mut header, mut is_under_header, mut filled): (Option<&PrintedRow>, bool, usize) = (None, false, 0);
    for (at, row) in rows.iter().enumerate() {
        let near =
            |other: Option<usize>| other.and_then(|it| rows.get(it)).filter(|it| it.at.table == row.at.table);
        let (above, below) = (near(at.checked_sub(1)), near(Some(at + 1)));
        let follows_header =
            std::mem::take(&mut is_under_header) && above.is_some_and(|it| it.at.row + 1 == row.at.row);
        // A page may cut a table in two.
        header = header.filter(|it| {
            above.is_some()
                || it.at.width == row.at.width && at > 0 && rows[at - 1].pieces().end == row.pieces().start
        });
        if row.cells.is_empty() {
            continue;
        }
        if tables.is_header(row, above.map(|it| (it, follows_header)), below) {
            is_under_header = tables.header(row, below.is_none_or(|it| it.cells.is_empty()));
            if is_under_header {
                tables.pieces[row.pieces().end - 1].has_room = true;
            }
            (header, filled) = (if follows_header { header } else { is_under_header.then_some(row) }, 0);
            continue;
        }
        if let Some(header) = header.filter(|it| tables.is_example(row, it)) {
            tables.pieces[row.pieces()].iter_mut().for_each(|it| it.role = Role::Example);
            filled += 1;
            // A table that is filled to its end explains, and asks for nothing.
            if filled > 1 && row.at.row + 1 == row.at.height {
                tables.pieces[header.pieces().start..row.pieces().end]
                    .iter_mut()
                    .for_each(|it| (it.role, it.has_room) = (Role::Text, false));
                tables.pieces[header.pieces().start..row.pieces().end]
                    .iter_mut()
                    .for_each(|it| it.opens_line = false);
            }
            continue;
        }
        let is_numbered = tables.number(row) || header.is_some() && tables.group(row);
        tables.body(row, header, is_numbered);
    }
    // A heading that its own table's columns follow labels no row.
    for at in 0..pieces.len() {
        let next = pieces[at + 1..].iter().find(|it| {
            matches!(it.role, Role::Column(_) | Role::Choice(_))
                || it.marker.is_some()
                || it.heads_row && it.stands_out
        });
        if pieces[at].heads_row
            && pieces[at].stands_out
            && next.is_some_and(|it| matches!(it.role, Role::Column(_)))
            && pieces[at].marker.as_ref().is_some_and(|it| !it.word.is_empty())
        {
            pieces[at].heads_row = false;
        }
    }
}
