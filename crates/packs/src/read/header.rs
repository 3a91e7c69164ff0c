//! A row of labels, and the values under it.

use std::cmp::Ordering;

use affiant_layout::Text;
use affiant_layout::rows::{Cell, Row};

use super::Reader;
use super::figure::has_figure;
use crate::person::Person;

impl Reader<'_> {
    /// Whether a row is all labels, whose values stand below them.
    pub(super) fn is_header(&self, row: &Row, below: Option<&Row>) -> bool {
        let (cells, Some(below)) = (&row.cells, below) else { return false };
        if cells.len() < 2
            || cells.iter().any(has_figure)
            || cells.iter().any(|cell| {
                cell.lines.len() > 1
                    && self.is_label(&self.label(&cell.lines[0]))
                    && cell.text.word_count() > 5
            })
        {
            return false;
        }
        let known: Vec<bool> = cells.iter().map(|cell| self.labels(cell)).collect();
        let is_one_face = cells.iter().all(|cell| cell.style == cells[0].style);
        let is_set_apart = is_one_face && below.cells.iter().all(|cell| cell.style != cells[0].style);
        let count = known.iter().filter(|&&it| it).count();
        let answered_below = cells
            .iter()
            .filter(|cell| below.in_line(cell, row).is_some_and(|it| self.answers(cell, it)))
            .count();
        let answered_beside = cells.windows(2).filter(|pair| self.answers(&pair[0], &pair[1])).count();
        let goes_on = self.labels(&below.cells[0]) && below.cells[0].style == cells[0].style;
        let alternates = cells.len() % 2 == 0 && known.iter().skip(1).step_by(2).all(|it| !it);
        // A label with a plain cell beside it, over another such, is in a column of labels.
        let is_stacked = |pair: &[Cell]| {
            let under = below
                .in_line(&pair[0], row)
                .filter(|it| self.labels(it) && it.style == pair[0].style && !self.answers(&pair[0], it));
            self.labels(&pair[0])
                && !self.labels(&pair[1])
                && under.is_some_and(|it| {
                    it.text.word_count() > 1 || !self.is_member_label(&self.label(&pair[0].text))
                })
        };
        match answered_below.cmp(&answered_beside) {
            _ if cells.len() == 2 && !cells.iter().any(|it| self.is_member_label(&self.label(&it.text))) => {
                false
            }
            _ if cells.windows(2).any(is_stacked)
                || !cells.iter().any(|it| self.is_field_label(&self.label(&it.text))) =>
            {
                false
            }
            _ if below
                .cells
                .iter()
                .any(|it| it.text.string.contains(": ") && self.is_plain_label(&it.text)) =>
            {
                false
            }
            _ if count == 0 || below.cells.len() < 2 && below.block != row.block => false,
            Ordering::Greater => is_one_face || count == cells.len(),
            Ordering::Less => false,
            Ordering::Equal => {
                is_set_apart || !goes_on && !alternates && is_one_face && count * 2 >= cells.len()
            }
        }
    }

    /// The values under a header. Returns how many rows they take.
    pub(super) fn under(&mut self, header: &Row, below: &[Row]) -> usize {
        let names = header.cells.iter().find(|cell| self.names_people(&self.label(&cell.text)).is_some());
        let is_list = header.cells.iter().any(|cell| self.is_member_label(&self.label(&cell.text)))
            || self.is_under_list();
        // A title, a first name and a surname may each have a column.
        let mut lead: Vec<&Cell> =
            header.cells.iter().take_while(|cell| !self.is_member_label(&self.label(&cell.text))).collect();
        lead.sort_by_key(|cell| match &*self.label(&cell.text).words {
            "title" => 0,
            "surname" | "last name" | "family name" => 2,
            _ => 1,
        });
        let person = |row: &Row| {
            let parts =
                lead.iter().filter_map(|cell| row.in_line(cell, header)).filter(|cell| !has_figure(cell));
            let own = || {
                Person::opening(
                    &row.in_line(names.or(lead.first().copied()).or(header.cells.first())?, header)?.text,
                )
            };
            own().or_else(|| Person::opening(&Text::join(parts.map(|cell| &cell.text))))
        };
        let is_repeat = |row: &Row| row.text().string == header.text().string;
        let people = below
            .iter()
            .take_while(|row| {
                is_list && (row.is_table || row.cells.len() > 1) && (person(row).is_some() || is_repeat(row))
            })
            .count();
        let is_single = |row: &&Row| {
            row.block == header.block && row.cells.len() == header.cells.len() && !self.labels(&row.cells[0])
        };
        let count = if people > 0 { people } else { 1 + below.iter().skip(1).take_while(is_single).count() };
        for row in below.iter().take(count).filter(|row| !is_repeat(row)) {
            if let Some(person) = person(row).filter(|_| people > 0) {
                let is_listed = people > 1
                    || self.is_under_list()
                    || names.is_none_or(|it| self.names_people(&self.label(&it.text)) == Some(true));
                let after = row
                    .text()
                    .string
                    .find(&person.text.string)
                    .map(|at| row.text().after(at + person.text.len()));
                self.member = Some(self.out.meet(person, is_listed));
                if people == 1 {
                    self.describe(&names.unwrap_or(&header.cells[0]).text);
                    self.describe_by_heading();
                }
                after
                    .filter(|it| it.string.starts_with('('))
                    .into_iter()
                    .for_each(|it| self.describe(&it.slice(1..it.string.find(')').unwrap_or(it.len()))));
            }
            for label in header
                .cells
                .iter()
                .filter(|&cell| people == 0 || !std::ptr::eq(cell, names.unwrap_or(&header.cells[0])))
            {
                let own = row
                    .in_line(label, header)
                    .filter(|&value| header.in_line(value, row).is_some_and(|it| std::ptr::eq(it, label)));
                own.into_iter().for_each(|value| _ = self.cell_pair(label, value));
            }
            row.cells.iter().for_each(|cell| self.sentences(&cell.text));
        }
        count
    }
}
