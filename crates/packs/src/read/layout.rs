//! Pairs labels with values across cells: beside, below, in grids, and for people in rows or columns.

use std::cmp::Ordering;

use affiant_core::date;

use super::Reader;
use super::rows::{Cell, Row};
use crate::person::Person;
use crate::schema::{self, Field, Label, Type};
use crate::text::Text;
use crate::value;

/// A row of one cell with no more words than this may be a heading.
const LONGEST_HEADING: usize = 8;

/// Whether a cell holds a sum, a date or a number, as no label does.
fn has_figure(cell: &Cell) -> bool {
    let text = &cell.text;
    let is_numeric = text.string.contains(|c: char| c.is_ascii_digit())
        && !text.string.contains(char::is_lowercase)
        && text.word_count() <= 2
        && !text.string.contains("DRIVER");
    is_numeric
        || text.string.starts_with(['£', '$', '€'])
        || !date::find(&text.string).is_empty()
        || value::sums(text).len() == 1 && text.word_count() <= 3
}

/// What earlier rows of a table say about its columns.
#[derive(Default)]
struct Columns<'r> {
    header: Option<&'r Row>,
    /// Where each column is one person's: the cell of their name, and which member they are.
    people: Vec<(&'r Cell, usize)>,
    names: Option<&'r Row>,
}

impl Reader<'_> {
    fn labels(&self, cell: &Cell) -> bool {
        let is_reply = ["Not ", "Yes", "None"].iter().any(|it| cell.text.string.starts_with(it))
            || ["Ltd", "Limited", "plc"].iter().any(|it| cell.text.string.ends_with(it));
        !is_reply
            && !has_figure(cell)
            && !(cell.text.string.ends_with('.') && cell.text.word_count() > 4)
            && self.is_label(&self.label(&cell.text))
    }

    /// Whether a row is all labels, whose values stand below them.
    fn is_header(&self, row: &Row, below: Option<&Row>) -> bool {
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
        match answered_below.cmp(&answered_beside) {
            _ if count == 0 || below.cells.len() < 2 && below.block != row.block => false,
            Ordering::Greater => is_one_face || count + 1 >= cells.len() && cells.len() > 2,
            Ordering::Less => false,
            Ordering::Equal => {
                is_set_apart || !goes_on && !alternates && is_one_face && count * 2 >= cells.len()
            }
        }
    }

    /// Whether a cell has the shape that a label calls for, where it calls for more than any words.
    fn answers(&self, label: &Cell, value: &Cell) -> bool {
        let label = self.label(&label.text);
        let is_strict =
            |field: &&Field| !matches!(field.kind, Type::Text | Type::Passage) || field.needs.is_some();
        let fits = |field: &Field| {
            schema::any(&field.labels, &label) && value::read(field, &value.text, self.order).is_some()
        };
        let is_reply = !self.labels(value)
            || value.text.word_count() <= 2 && !value.text.string.to_lowercase().starts_with("no ");
        is_reply
            && (self.rules.fields.iter().filter(is_strict).any(fits)
                || self.names_people(&label).is_some()
                    && !self.labels(value)
                    && Person::opening(&value.text).is_some())
    }

    fn cell_pair(&mut self, label: &Cell, value: &Cell) -> bool {
        let words = self.label(&label.text);
        let is_list = self.names_people(&words) == Some(true);
        // A value's first paragraph may have small print under it.
        let each = |this: &mut Self| {
            value.lines.iter().filter(|line| this.pair(&label.text, &words, line)).count() > 0
        };
        let first =
            |this: &mut Self| value.lines.len() > 1 && this.pair(&label.text, &words, &value.lines[0]);
        let is_taken =
            if is_list { each(self) } else { self.pair(&label.text, &words, &value.text) || first(self) };
        is_taken
            | value
                .lines
                .iter()
                .filter(|line| line.string.contains(": "))
                .fold(false, |any, line| self.inline(line) | any)
    }

    /// A cell that holds its own labels: "Make: Ford", or a label with its value on the next line.
    fn within(&mut self, cell: &Cell) -> bool {
        let (mut is_taken, mut lines) = (false, cell.lines.iter().peekable());
        let outer = self.context.clone();
        while let Some(line) = lines.next() {
            let label = self.label(line);
            if self.inline(line) {
                is_taken = true;
            } else if self.is_field_label(&label) {
                let is_list = self.names_people(&label) == Some(true);
                while lines
                    .next_if(|next| !self.is_plain_label(next) && self.pair(line, &label, next))
                    .is_some()
                {
                    is_taken = true;
                    if !is_list {
                        break;
                    }
                }
            }
            if std::ptr::eq(line, &cell.lines[0]) && !is_taken && line.word_count() <= LONGEST_HEADING {
                self.context = format!("{outer} {}", label.words);
            }
        }
        self.context = outer;
        is_taken
    }

    /// Whether some words that stand where a value could are rather the next label.
    fn is_plain_label(&self, text: &Text) -> bool {
        let has_pair = text.string.split_once(": ").is_some_and(|(head, _)| {
            self.is_label(&self.label(&text.slice(0..head.len()))) && head.split(' ').count() < 6
        });
        has_pair || text.string.ends_with([':', '?'])
    }

    /// The values under a header. Returns how many rows they take.
    fn under(&mut self, header: &Row, below: &[Row]) -> usize {
        let names = header.cells.iter().find(|cell| self.names_people(&self.label(&cell.text)).is_some());
        let is_list = header.cells.iter().any(|cell| self.is_member_label(&self.label(&cell.text)))
            || self.rules.list.as_ref().is_some_and(|it| it.under.is_match(&self.context));
        let person = |row: &Row| Person::opening(&row.in_line(names.or(header.cells.first())?, header)?.text);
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
                    || names.is_none_or(|it| self.names_people(&self.label(&it.text)) == Some(true));
                self.member = Some(self.out.meet(person, is_listed));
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

    /// A row with a label and a value for each of several columns.
    fn across<'r>(&mut self, row: &'r Row, columns: &mut Columns<'r>) -> bool {
        let (label, values) = (&row.cells[0], &row.cells[1..]);
        let words = self.label(&label.text);
        let people: Vec<_> = row
            .cells
            .iter()
            .filter_map(|cell| Some((cell, Person::opening(&cell.text).filter(|_| !self.labels(cell))?)))
            .collect();
        if people.len() > 1
            && people.len() >= values.len()
            && (self.names_people(&words).is_some()
                || people.iter().all(|it| it.1.title.is_some())
                || self.rules.list.as_ref().is_some_and(|it| it.under.is_match(&self.context))
                    && !self.is_member_label(&words))
        {
            columns.people =
                people.into_iter().map(|(cell, person)| (cell, self.out.meet(person, true))).collect();
            columns.names = Some(row);
            return true;
        }
        if let Some(names) = columns.names.filter(|_| {
            self.is_member_label(&words) || values.len() == columns.people.len() && !self.labels(&values[0])
        }) {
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
        let is_grid = values.len() > 1
            && !values.iter().any(|cell| {
                self.labels(cell)
                    && self.is_field_label(&self.label(&cell.text))
                    && cell.style == label.style
                    && !has_figure(&values[values.len() - 1])
            });
        let Some(header) = columns.header.filter(|_| {
            is_grid
                && !values[1..]
                    .iter()
                    .any(|it| self.labels(it) && it.text.word_count() > 1 && values.len() % 2 == 1)
        }) else {
            return false;
        };
        let joined = Text::join(values.iter().map(|cell| &cell.text));
        if values.iter().filter(|cell| has_figure(cell)).count() <= 1
            && self.pair(&label.text, &words, &joined)
        {
            return true;
        }
        // The last column is the total where there is one, so it goes first.
        for value in values.iter().rev() {
            let column =
                header.in_line(value, row).map(|cell| self.label(&cell.text).words).unwrap_or_default();
            self.pair(
                &label.text,
                &Label { words: format!("{} {column}", words.words), ..words.clone() },
                &value.text,
            );
        }
        true
    }

    /// Labels with their values beside them, or under them where nothing is beside. Returns the rows taken below.
    fn along(&mut self, row: &Row, below: &[Row]) -> usize {
        let (mut cells, mut taken) = (row.cells.iter().peekable(), 0);
        while let Some(cell) = cells.next() {
            let label = self.label(&cell.text);
            let beside =
                cells.peek().copied().filter(|next| !self.is_plain_label(&next.text) || next.lines.len() > 1);
            let is_label = self.labels(cell) || beside.is_some_and(has_figure) && self.is_field_label(&label);
            if (!is_label || cell.lines.len() > 1 || beside.is_none() || cell.text.string.contains(": "))
                && self.within(cell)
                || !is_label
            {
                continue;
            }
            if let Some(next) = beside {
                let rest: Vec<&Cell> =
                    cells.clone().take_while(|it| std::ptr::eq(*it, next) || has_figure(it)).collect();
                let joined = Text::join(rest.iter().map(|it| &it.text));
                let is_priced = rest.len() == 2
                    && !has_figure(next)
                    && value::sums(&joined).len() == 1
                    && !self.labels(next);
                if is_priced && self.pair(&cell.text, &label, &joined)
                    || self.cell_pair(cell, next)
                    || !self.labels(next)
                {
                    cells.next();
                }
                continue;
            }
            let is_list = self.names_people(&label) == Some(true);
            for next in below.iter().take_while(|next| {
                next.heading.is_none() || row.heading.is_none() && next.text().word_count() <= LONGEST_HEADING
            }) {
                let value = next
                    .in_line(cell, row)
                    .or(next.cells.first())
                    .filter(|it| next.cells.len() == 1 || row.cells.len() > 1 && !self.labels(it));
                let is_next_label =
                    |it: &Cell| self.is_plain_label(&it.text) || self.labels(it) && it.style == cell.style;
                if !value.filter(|it| !is_next_label(it)).is_some_and(|it| self.cell_pair(cell, it)) {
                    break;
                }
                if next.cells.len() == 1 {
                    self.sentences(&next.text());
                    taken += 1;
                }
                if !is_list {
                    break;
                }
            }
        }
        taken
    }

    /// Takes note of a heading, which may be a member's name.
    fn enter(&mut self, row: &Row, is_title: bool) {
        let (text, was_list) =
            (row.text(), self.rules.list.as_ref().is_some_and(|it| it.under.is_match(&self.context)));
        let is_name = Person::opening(&text).is_some_and(|it| {
            it.title.is_some() || it.text.len() == text.len() && !self.is_label(&self.label(&text))
        });
        if was_list && is_name {
            self.people(&text, true);
        } else if is_title {
            self.context = self.rules.label_words(&text.string);
        }
    }

    pub(super) fn rows(&mut self, rows: &[Row]) {
        let (mut at, mut columns) = (0, Columns::default());
        while let Some(row) = rows.get(at) {
            let below = &rows[at + 1..];
            at += 1;
            if let [only] = &row.cells[..] {
                let is_short =
                    only.lines.len() == 1 && only.text.word_count() <= LONGEST_HEADING && !has_figure(only);
                let is_title = row.heading.is_some()
                    || !only.style.is_empty() && !only.text.string.contains(": ")
                    || below.first().is_some_and(|next| next.cells.len() > 1);
                if is_short {
                    self.enter(row, is_title && !only.text.string.ends_with('.'));
                }
                if is_short && is_title {
                    columns = Columns::default();
                }
            }
            let is_grid_next =
                below.first().is_some_and(|next| next.cells.len() > 1 && self.heads_grid(row, next));
            if is_grid_next {
                let titles: Vec<String> = row.cells.iter().map(|cell| self.label(&cell.text).words).collect();
                self.context = format!(
                    "{} {}",
                    self.context,
                    titles
                        .iter()
                        .filter(|it| titles.len() == 2
                            || it.contains("excess")
                            || **it == titles[0] && row.cells[0].column == 0)
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" ")
                );
                columns.header = Some(row);
            }
            if row.cells.len() > 1 && self.across(row, &mut columns) || is_grid_next {
                continue;
            }
            at += if self.is_header(row, below.first()) {
                self.under(row, below)
            } else {
                self.along(row, below)
            };
            row.cells.iter().for_each(|cell| self.sentences(&cell.text));
        }
    }

    /// Whether a row names the columns of rows that each have a label of their own.
    fn heads_grid(&self, row: &Row, next: &Row) -> bool {
        let (first, rest) = (&next.cells[0], &next.cells[1..]);
        let is_set_apart = row.cells.iter().all(|cell| cell.style == row.cells[0].style)
            && row.cells[0].style != rest[0].style;
        let has_corner = row.cells.len() < next.cells.len()
            && row.block == next.block
            && row.cells[0].column > first.column;
        let is_wordy = |cell: &Cell| {
            !has_figure(cell) && Person::opening(&cell.text).is_none_or(|it| it.title.is_none())
        };
        let names_rows = !self.is_field_label(&self.label(&row.cells[0].text))
            || self.is_field_label(&self.label(&first.text))
                && rest.iter().any(has_figure)
                && self.names_people(&self.label(&row.cells[0].text)).is_none();
        row.cells.len() > 1
            && row.cells.iter().all(is_wordy)
            && is_wordy(first)
            && (has_corner
                || names_rows
                    && (is_set_apart || row.cells.iter().skip(1).all(|it| self.labels(it)))
                    && (self.labels(first) || rest.iter().all(has_figure)))
    }
}
