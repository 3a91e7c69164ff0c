//! Pairs labels with values across cells: beside them or below.

use affiant_document::Style;
use affiant_layout::Text;
use affiant_layout::rows::{Cell, Row};

use super::Reader;
use super::figure::has_figure;
use super::grid::Columns;
use crate::person::Person;
use crate::schema::Field;
use crate::schema::file::Type;
use crate::schema::pattern::{Label, any};
use crate::sums::sums;
use crate::value;

/// A row of one cell with no more words than this may be a heading.
const LONGEST_HEADING: usize = 8;

impl Reader<'_> {
    pub(super) fn labels(&self, cell: &Cell) -> bool {
        let is_reply = ["Not ", "Yes", "None"].iter().any(|it| cell.text.string.starts_with(it))
            || cell.text.string.rsplit_once(' ').is_some_and(|it| affiant_core::name::is_closing_form(it.1));
        let is_long = cell.text.word_count() > 9
            && cell.style.is_empty()
            && !cell.text.string.contains('?')
            && affiant_document::marker(&cell.text.string).is_none();
        let is_sentence = cell.text.string.ends_with('.') && cell.text.word_count() > 4;
        !is_reply
            && !is_long
            && (!cell.text.string.starts_with(char::is_lowercase)
                || cell.text.string.ends_with('?') && affiant_document::marker(&cell.text.string).is_some())
            && !cell.text.string.contains(": ")
            && !has_figure(cell)
            && !is_sentence
            && self.is_label(&self.label(&cell.text))
    }

    /// Whether a cell has the shape that a label calls for, where it calls for more than any words.
    pub(super) fn answers(&self, label: &Cell, value: &Cell) -> bool {
        let (label, style) = (self.label(&label.text), label.style);
        let is_strict =
            |field: &&Field| !matches!(field.kind, Type::Text | Type::Passage) || field.needs.is_some();
        let fits = |field: &Field| {
            any(&field.labels, &label) && value::read(field, &value.text, self.order).is_some()
        };
        // "Tracking system" may be answered by "Factory tracker".
        let echoes = |field: &Field| {
            field.yes.is_some() && fits(field) && any(&field.labels, &self.label(&value.text))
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

    pub(super) fn cell_pair(&mut self, label: &Cell, value: &Cell) -> bool {
        let words = self.label(&label.text);
        let is_list = self.names_people(&words) == Some(true);
        // A value's first paragraph may have small print under it.
        let each = |this: &mut Self| {
            let taken = value.lines.iter().filter(|line| {
                let is_taken = this.pair(&label.text, &words, line);
                if line.string.contains(": ") {
                    this.inline(line);
                }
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
                .filter(|line| !is_list && line.string.contains(": "))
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
    pub(super) fn is_plain_label(&self, text: &Text) -> bool {
        let has_pair = text.string.split_once(": ").is_some_and(|(head, _)| {
            self.is_label(&self.label(&text.slice(0..head.len()))) && head.split(' ').count() < 6
        });
        has_pair || text.string.ends_with([':', '?'])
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
// It is the rest of the label.
|| value.text.word_count() == 1 && value.text.string.starts_with(char::is_lowercase)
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
        // A sum may stand before the words that say what it is.
        if let [sum, words] = &row.cells[..]
            && sum.text.word_count() == 1
            && sum.text.string.starts_with(['£', '$', '€'])
            && self.cell_pair(words, sum)
        {
            return;
        }
        // An option's description may stand between its name and its price.
        if let [name, about, price] = &row.cells[..]
            && about.text.word_count() > 3
            && self
                .rules
                .fields
                .iter()
                .any(|it| it.kind == Type::Option && any(&it.labels, &self.label(&name.text)))
            && price.text.word_count() <= 3
            && self.answers(name, price)
            && self.cell_pair(name, price)
        {
            return;
        }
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
                rest.len() == 2 && !has_figure(next) && sums(&joined).len() == 1 && !self.labels(next);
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
            // "Accidental damage" under "Excesses" is still about excesses.
            let label = self.label(&text);
            let alone = Label { context: String::new(), ..label.clone() };
            let is_part = row.heading.is_none_or(|level| level > 2)
                && self.is_field_label(&label)
                && !self.is_field_label(&alone)
                && self.names_people(&label).is_none();
            let context = if is_part {
                format!("{} {}", self.context, label.words)
            } else {
                self.rules.label_words(&text.string)
            };
            (self.context, self.heading) = (context, text);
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
}
