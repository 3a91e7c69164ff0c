//! Grids: rows that each have a label, and a value for each of several columns or people.

use affiant_layout::Text;
use affiant_layout::rows::{Cell, Row};

use super::Reader;
use super::figure::has_figure;
use crate::person::Person;
use crate::schema::Field;
use crate::schema::pattern::Label;

/// What earlier rows of a table say about its columns.
#[derive(Default)]
pub(super) struct Columns<'r> {
    pub(super) header: Option<&'r Row>,
    /// Where each column is one person's: the cell of their name, and which member they are.
    people: Vec<(&'r Cell, usize)>,
    names: Option<&'r Row>,
}

impl Reader<'_> {
    /// Whether some cells after a row's first are a label and its value.
    fn holds_pair(&self, cells: &[Cell]) -> bool {
        let is_pair = |(at, pair): (usize, &[Cell])| {
            self.labels(&pair[0])
                && !["Selected", "Included"].contains(&&*pair[0].text.string)
                && (at % 2 == 1 || self.is_field_label(&self.label(&pair[0].text)))
        };
        cells.windows(2).enumerate().any(is_pair)
    }

    /// A row with a label and a value for each of several columns.
    pub(super) fn across<'r>(&mut self, row: &'r Row, columns: &mut Columns<'r>) -> bool {
        let (label, values) = (&row.cells[0], &row.cells[1..]);
        let words = self.label(&label.text);
        let people: Vec<_> = row
            .cells
            .iter()
            .filter_map(|cell| {
                let own = Person::opening(&cell.text).filter(|_| !self.labels(cell));
                // "Driver 1" may stand over the name.
                Some((
                    cell,
                    own.or_else(|| {
                        Person::opening(cell.lines.get(1).filter(|_| {
                            cell.lines[0].word_count() <= 3
                                && !self.is_field_label(&self.label(&cell.lines[0]))
                                || self.names_people(&self.label(&cell.lines[0])).is_some()
                                || self.is_member_label(&self.label(&cell.lines[0]))
                        })?)
                    })?,
                ))
            })
            .collect();
        if people.len() > 1
            && people.len() >= values.len()
            && (self.names_people(&words).is_some()
                || people.iter().all(|it| it.1.title.is_some())
                || self.is_under_list() && !self.is_member_label(&words))
        {
            columns.people =
                people.into_iter().map(|(cell, person)| (cell, self.out.meet(person, true))).collect();
            columns.names = Some(row);
            for &(cell, member) in &columns.people {
                self.member = Some(member);
                columns
                    .header
                    .and_then(|header| header.in_line(cell, row))
                    .into_iter()
                    .for_each(|it| self.describe(&it.text));
                self.describe(&cell.lines[0]);
                for line in &cell.lines[1..] {
                    self.describe(line);
                    self.inline(line);
                    self.sentences(line);
                }
            }
            return true;
        }
        let is_part =
            |field: &Field| field.is_member && field.parts.iter().any(|(rule, _)| rule.fits(&words));
        let is_for_each = values.len() == columns.people.len() && self.rules.fields.iter().any(is_part);
        if let Some(names) = columns.names.filter(|_| is_for_each || self.is_member_label(&words)) {
            for &(name, member) in &columns.people {
                self.member = Some(member);
                row.in_line(name, names)
                    .filter(|&it| !std::ptr::eq(it, label))
                    .into_iter()
                    .for_each(|value| _ = self.cell_pair(label, value));
            }
            self.member = None;
            return true;
        }
        let Some(header) = columns.header.filter(|_| values.len() > 1 && !self.holds_pair(values)) else {
            return false;
        };
        let column = |value: &Cell| {
            header.in_line(value, row).map(|cell| self.label(&cell.text).words).unwrap_or_default()
        };
        let values: Vec<(&Cell, String)> =
            values.iter().map(|it| (it, column(it))).filter(|it| !it.1.contains("limit")).collect();
        let joined = Text::join(values.iter().map(|it| &it.0.text));
        if values.iter().filter(|it| has_figure(it.0)).count() <= 1 && self.pair(&label.text, &words, &joined)
        {
            return true;
        }
        // The last column is the total where there is one, so it goes first.
        for (value, column) in values.iter().rev() {
            self.pair(
                &label.text,
                &Label { words: format!("{} {column}", words.words), ..words.clone() },
                &value.text,
            );
        }
        true
    }

    /// Whether a row names the columns of rows that each have a label of their own.
    pub(super) fn heads_grid(&self, row: &Row, next: &Row) -> bool {
        let (first, rest) = (&next.cells[0], &next.cells[1..]);
        let is_set_apart = row.cells.iter().all(|cell| cell.style == row.cells[0].style)
            && row.cells[0].style != rest[0].style;
        let has_corner = row.cells.len() < next.cells.len()
            && row.block == next.block
            && row.cells[0].column > first.column;
        let is_wordy = |cell: &Cell| {
            !has_figure(cell) && Person::opening(&cell.text).is_none_or(|it| it.title.is_none())
        };
        let corner = row.in_line(first, next).unwrap_or(&row.cells[0]);
        let names_rows = !self.is_field_label(&self.label(&corner.text))
            || self.is_field_label(&self.label(&first.text))
                && rest.iter().any(has_figure)
                && self.names_people(&self.label(&row.cells[0].text)).is_none();
        let has_own_value =
            |cell: &Cell| cell.lines.len() > 1 && self.is_field_label(&self.label(&cell.lines[0]));
        row.cells.len() > 1
            && !row.cells.iter().all(has_own_value)
            && !self.holds_pair(rest)
            && row.cells.iter().all(is_wordy)
            && row.cells.len().abs_diff(next.cells.len()) <= 1
            && !row.cells.windows(2).any(|it| self.answers(&it[0], &it[1]) && !has_corner)
            && (row.block == next.block || row.cells.iter().any(|it| self.labels(it)))
            && (!self.is_field_label(&self.label(&row.cells[0].text))
                || self.labels(&row.cells[row.cells.len() - 1]))
            && is_wordy(first)
            && (has_corner || !self.answers(&row.cells[0], &row.cells[1]))
            && (has_corner
                || names_rows
                    && (is_set_apart || row.cells.iter().skip(1).all(|it| self.labels(it)))
                    && (self.labels(first)
                        || rest.iter().all(|it| it.text.string.starts_with(['£', '$', '€']))))
    }
}
