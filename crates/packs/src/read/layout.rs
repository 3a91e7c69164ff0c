//! Pairs labels with values across cells: beside, below, in grids, and for people in rows or columns.

use std::cmp::Ordering;

use affiant_core::date;
use affiant_document::Style;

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
        && !text.string.contains("DRIVER")
        && !text.string.split_once(' ').is_some_and(|(number, word)| {
            number.len() <= 2 && word.len() > 5 && word.bytes().all(|it| it.is_ascii_uppercase())
        });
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
        let is_long = cell.text.word_count() > 9
            && cell.style.is_empty()
            && !cell.text.string.contains('?')
            && affiant_document::marker(&cell.text.string).is_none();
        let is_sentence = cell.text.string.ends_with('.') && cell.text.word_count() > 4;
        !is_reply
            && !is_long
            && !cell.text.string.starts_with(char::is_lowercase)
            && !cell.text.string.contains(": ")
            && !has_figure(cell)
            && !is_sentence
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

    /// Whether a cell has the shape that a label calls for, where it calls for more than any words.
    fn answers(&self, label: &Cell, value: &Cell) -> bool {
        let (label, style) = (self.label(&label.text), label.style);
        let is_strict =
            |field: &&Field| !matches!(field.kind, Type::Text | Type::Passage) || field.needs.is_some();
        let fits = |field: &Field| {
            schema::any(&field.labels, &label) && value::read(field, &value.text, self.order).is_some()
        };
        // "Tracking system" may be answered by "Factory tracker".
        let echoes = |field: &Field| {
            field.yes.is_some() && fits(field) && schema::any(&field.labels, &self.label(&value.text))
        };
        let is_reply = !self.labels(value)
            || !value.text.string.contains('?') && self.rules.fields.iter().any(echoes)
            || value.text.word_count() > 6 && value.style != style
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
            let taken = value.lines.iter().filter(|line| {
                let is_taken = this.pair(&label.text, &words, line);
                this.sentences(line);
                is_taken
            });
            taken.count() > 0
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

    /// Whether some cells after a row's first are a label and its value.
    fn holds_pair(&self, cells: &[Cell]) -> bool {
        let is_pair = |(at, pair): (usize, &[Cell])| {
            self.labels(&pair[0]) && (at % 2 == 1 || self.is_field_label(&self.label(&pair[0].text)))
        };
        cells.windows(2).enumerate().any(is_pair)
    }

    /// A row with a label and a value for each of several columns.
    fn across<'r>(&mut self, row: &'r Row, columns: &mut Columns<'r>) -> bool {
        let (label, values) = (&row.cells[0], &row.cells[1..]);
        let words = self.label(&label.text);
        let people: Vec<_> = row
            .cells
            .iter()
            .filter_map(|cell| {
                let own = Person::opening(&cell.text).filter(|_| !self.labels(cell));
                // "Driver 1" may stand over the name.
                Some((cell, own.or_else(|| Person::opening(cell.lines.get(1)?))?))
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

    /// A label's value under it. Returns whether there is one.
    fn beneath(&mut self, row: &Row, cell: &Cell, below: &[Row]) -> bool {
        let (is_list, mut is_taken) = (self.names_people(&self.label(&cell.text)) == Some(true), false);
        for (next, value) in cell.column_below(row.page, below) {
            let is_alone = std::ptr::eq(value, &next.cells[next.cells.len() - 1]);
            let is_label =
                self.labels(value) && !self.answers(cell, value) && (value.style == cell.style || !is_alone);
            let opens_row = row.cells.len() == 1
                && !is_alone
                && !self.labels(&next.cells[1])
                && !self.answers(cell, value);
            let is_heading =
                next.heading.is_some() && row.heading.is_some_and(|own| Some(own) >= next.heading);
            let first = Cell::new(self.document, value.column, value.lines[..1].to_vec()).filter(|_| {
                value.lines.len() > 1
                    && self.is_label(&self.label(&value.lines[1]))
                    && value.lines[1].word_count() < 6
            });
            if is_label
                || value.style == cell.style
                    && self.names_people(&self.label(&value.text)).is_some()
                    && !cell.style.is_empty()
                || opens_row
                || is_heading
                || self.is_plain_label(&value.lines[0])
                || !self.cell_pair(cell, first.as_ref().unwrap_or(value))
            {
                break;
            }
            is_taken = true;
            if !is_list || value.text.string.ends_with('.') {
                break;
            }
        }
        is_taken
    }

    /// Labels with their values beside them, or under them where the next thing beside is another label.
    fn along(&mut self, row: &Row, below: &[Row]) {
        let mut cells = row.cells.iter().peekable();
        while let Some(cell) = cells.next() {
            let (label, after_next) = (self.label(&cell.text), cells.clone().nth(1));
            let is_own_pair = |next: &Cell| {
                let is_answered_below = |it: &Cell| {
                    it.column_below(row.page, below)
                        .next()
                        .is_some_and(|(_, under)| self.answers(it, under) && !self.labels(under))
                };
                let has_value = after_next.is_some_and(|it| {
                    self.answers(next, it)
                        || !self.labels(it) && !has_figure(it) && self.is_field_label(&self.label(&next.text))
                }) || is_answered_below(next) && next.style == cell.style
                    || is_answered_below(cell) && next.style == cell.style;
                next.lines.len() > 1
                    && self.is_field_label(&self.label(&next.lines[0]))
                    && next.lines[0].word_count() < 4
                    && !self.answers(cell, next)
                    || self.labels(next)
                        && after_next.is_some_and(|it| self.answers(next, it) && !has_figure(it))
                    || self.labels(next)
                        && !self.answers(cell, next)
                        && (next.style == cell.style && !cell.style.is_empty() || has_value)
            };
            let beside = cells
                .peek()
                .copied()
                .filter(|next| !self.is_plain_label(&next.lines[0]) && !is_own_pair(next));
            let is_label = self.labels(cell) || beside.is_some_and(has_figure) && self.is_field_label(&label);
            if (!is_label || cell.lines.len() > 1 || beside.is_none()) && self.within(cell) {
                continue;
            }
            // A cell may end with the label of the one under it.
            let last = cell
                .lines
                .last()
                .filter(|_| cell.lines.len() > 1)
                .and_then(|line| Cell::new(self.document, cell.column, vec![line.clone()]));
            if last.is_some_and(|last| self.labels(&last) && self.beneath(row, &last, below)) || !is_label {
                continue;
            }
            let Some(next) = beside else {
                self.beneath(row, cell, below);
                continue;
            };
            let rest: Vec<&Cell> =
                cells.clone().take_while(|it| std::ptr::eq(*it, next) || has_figure(it)).collect();
            let joined = Text::join(rest.iter().map(|it| &it.text));
            let is_priced =
                rest.len() == 2 && !has_figure(next) && value::sums(&joined).len() == 1 && !self.labels(next);
            if is_priced && self.pair(&cell.text, &label, &joined) || self.cell_pair(cell, next) {
                cells.next();
            } else if !cell
                .column_below(row.page, below)
                .next()
                .is_some_and(|(_, it)| self.answers(cell, it) && self.beneath(row, cell, below))
                && !self.labels(next)
            {
                cells.next().into_iter().for_each(|next| _ = self.within(next));
            }
        }
    }

    /// Takes note of a heading, which may be a member's name.
    fn enter(&mut self, row: &Row, next: Option<&Row>, is_title: bool) {
        let is_about_member = next.is_some_and(|it| self.is_member_label(&self.label(&it.cells[0].text)));
        let (text, was_list) = (row.text(), self.is_under_list());
        let is_name = Person::opening(&text).is_some_and(|it| {
            it.title.is_some() || it.text.len() == text.len() && !self.is_label(&self.label(&text))
        });
        if was_list && is_name {
            self.people(&text, true);
        } else if is_name
            && is_title
            && (self.member.is_none() && next.is_some_and(|it| it.cells.len() > 1) || is_about_member)
        {
            self.people(&text, false);
            self.context = self.rules.label_words(&text.string);
        } else if is_title {
            (self.context, self.heading) = (self.rules.label_words(&text.string), text);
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
                    || !only.text.string.contains(char::is_lowercase)
                        && self.is_label(&self.label(&only.text))
                    || only.style.contains(Style::BOLD) && !only.text.string.contains(": ")
                    || below.first().is_some_and(|next| next.cells.len() > 1);
                if is_short {
                    self.enter(row, below.first(), is_title && !only.text.string.ends_with('.'));
                }
                if is_short && is_title {
                    columns = Columns::default();
                }
            }
            self.side_title(row);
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
            if self.is_header(row, below.first()) {
                at += self.under(row, below);
            } else {
                self.along(row, below);
            }
            row.cells.iter().for_each(|cell| self.sentences(&cell.text));
        }
    }

    /// Takes note of a title that stands to the left of what it is about, or of titles side by side.
    fn side_title(&mut self, row: &Row) {
        let is_title = |cell: &Cell| {
            cell.style == Style::BOLD
                && cell.lines.len() == 1
                && cell.text.word_count() <= 4
                && !has_figure(cell)
        };
        let [first, second, ..] = &row.cells[..] else { return };
        let opens_with_label = second.lines.len() > 1 && self.is_label(&self.label(&second.lines[0]));
        if is_title(first)
            && (opens_with_label
                || row.cells.len() > 3
                    && row.cells.iter().all(is_title)
                    && self.is_label(&self.label(&first.text))
                    && !self.is_label(&self.label(&second.text)))
        {
            (self.context, self.heading) = (self.label(&first.text).words, first.text.clone());
        } else if row.cells.len() <= 3
            && row.cells.iter().all(|it| is_title(it) && self.names_people(&self.label(&it.text)).is_none())
        {
            self.context = format!("{} {}", self.context, self.label(&row.text()).words);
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
        let corner = row.in_line(first, next).unwrap_or(&row.cells[0]);
        let names_rows = !self.is_field_label(&self.label(&corner.text))
            || self.is_field_label(&self.label(&first.text))
                && rest.iter().any(has_figure)
                && self.names_people(&self.label(&row.cells[0].text)).is_none();
        row.cells.len() > 1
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
