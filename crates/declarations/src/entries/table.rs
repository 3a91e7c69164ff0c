//! A table's rows as entries.

use affiant_core::Span;
use affiant_document::{Row, Table, marker};
use rustc_hash::FxHashMap;

use super::header::{Header, Holds, Layout};
use super::line::{column_of, field_of};
use super::{Entries, Entry, Line, Origin, Record, Value, sideways};
use crate::context::Cx;
use crate::legend::Legend;
use crate::outline::subject;
use crate::profile::{Column, Cue, Field, List};
use affiant_layout::{Phrase, PhraseExt};

/// One row: the lines of each cell.
#[derive(Clone)]
pub(super) struct Cells<'a>(Vec<Vec<Line<'a>>>);

impl<'a> Cells<'a> {
    fn of(cx: &Cx<'a>, row: &Row) -> Self {
        Cells(
            row.cells
                .iter()
                .map(|cell| cell.paragraphs.iter().map(|paragraph| Line::of(cx, paragraph)).collect())
                .collect(),
        )
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// One column of some rows, as a row.
    pub(super) fn column(rows: &[Self], at: usize) -> Self {
        Cells(rows.iter().map(|it| it.lines(at).to_vec()).collect())
    }

    pub(super) fn lines(&self, at: usize) -> &[Line<'a>] {
        self.0.get(at).map_or(&[], Vec::as_slice)
    }

    pub(super) fn first(&self, at: usize) -> Option<&Line<'a>> {
        self.lines(at).first()
    }

    pub(super) fn words(&self, cx: &Cx<'a>, at: usize) -> Phrase<'a> {
        cx.join(self.lines(at).iter().map(|line| line.whole))
    }

    fn has(&self, at: usize) -> bool {
        self.lines(at).iter().any(|line| !line.whole.is_blank())
    }

    pub(super) fn filled(&self) -> usize {
        (0..self.len()).filter(|&at| self.has(at)).count()
    }

    /// Whether the row is one sentence in its first cell, which says nothing about that column.
    pub(super) fn is_note(&self, cx: &Cx<'a>) -> bool {
        self.filled() == 1 && self.words(cx, 0).size() > 4
    }

    fn all_words(&self, cx: &Cx<'a>) -> Vec<Phrase<'a>> {
        (0..self.len()).map(|at| self.words(cx, at)).collect()
    }

    /// A cell's first line, numbered by the cell before it if that holds only a number.
    fn numbered(&self, cx: &Cx<'a>, at: usize) -> Option<Line<'a>> {
        let mut line = self.first(at)?.clone();
        let number = at
            .checked_sub(1)
            .map(|before| self.words(cx, before))
            .filter(|words| (1..=2).contains(&words.size()));
        if let Some(number) = number.filter(|_| line.marker.is_none()) {
            let text = format!("{}. X", cx.printed(number).trim_end_matches(['.', ')']));
            line.marker = marker(&text).filter(|marker| marker.length + 1 == text.len());
        }
        Some(line)
    }
}

/// What carries from one table to the next.
#[derive(Default)]
pub(super) struct Tables<'a> {
    header: Option<Header<'a>>,
    /// Whether the header is the open table's own.
    is_own: bool,
    declarants: FxHashMap<String, usize>,
}

impl<'a> Tables<'a> {
    pub(super) fn read(
        &mut self,
        cx: &Cx<'a>,
        table: &Table,
        legend: &mut Legend<'a>,
        entries: &mut Entries<'a>,
    ) {
        let rows: Vec<Cells> = table.rows.iter().map(|row| Cells::of(cx, row)).collect();
        if cx.rules.moves_items() && sideways::by_holder(cx, &rows, entries) {
            return;
        }
        let (rows, marked): (Vec<Cells>, Vec<bool>) = match sideways::upright(cx, &rows) {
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
        self.header = self.header.take().filter(|header| header.layout != Layout::Wide);
    }

    /// Reads the first of `rows`.
    fn row(
        &mut self,
        cx: &Cx<'a>,
        rows: &[Cells<'a>],
        marked: bool,
        index: usize,
        entries: &mut Entries<'a>,
    ) {
        let row = &rows[0];
        if row.filled() <= 2 && row.first(0).is_some_and(|line| entries.repeats_title(line.whole)) {
            return;
        }
        let is_first = entries.printed.len() < super::TITLE_LINES;
        entries.printed.extend(row.0.iter().flatten().map(|line| line.whole));
        let is_answers = |header: &Header| {
            header.layout == Layout::Wide && header.cells.len() == row.len() && row.filled() * 2 > row.len()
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
                if header.layout == Layout::Questions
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
        cx: &Cx<'a>,
        header: &Header<'a>,
        row: &Cells<'a>,
        index: usize,
        entries: &mut Entries<'a>,
    ) {
        if row.first(0).is_some_and(|line| cx.words[Cue::Total].whole(line.whole).is_some()) {
            return entries.printed.truncate(entries.printed.len() - row.0.iter().flatten().count());
        }
        self.choose_declarant(cx, header, row, index, entries);
        for (at, holds) in header.holds.iter().enumerate() {
            if let (Holds::Particular(_), Some(label), true) = (holds, header.cells.first(at), row.has(at)) {
                entries.push_lines([Line::pair(cx, label, row.words(cx, at), Origin::Particular)]);
            }
        }
        let holders = header.holder_columns(cx);
        match header.layout {
            _ if !holders.is_empty() => holders_row(cx, header, &holders, row, entries),
            Layout::Wide if row.is_note(cx) => plain_row(cx, &Cells(row.0[..1].to_vec()), entries),
            Layout::Wide => wide_row(cx, header, row, entries),
            Layout::Questions => {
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
                    &Cells(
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
            Layout::Records => record_row(cx, header, row, entries),
        }
    }

    /// Notes whose row this is, in a table that says.
    fn choose_declarant(
        &mut self,
        cx: &Cx<'a>,
        header: &Header<'a>,
        row: &Cells<'a>,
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
            Layout::Wide if asks && row.filled() > 1 => format!("row {}", index + 1),
            // One person may have made two declarations, so the date tells them apart too.
            Layout::Records if !name.is_empty() && !row.is_note(cx) => {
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
fn is_section_nil<'a>(cx: &Cx<'a>, row: &Cells<'a>, header: &Header<'a>) -> bool {
    cx.rules.moves_items()
        && header.layout == Layout::Records
        && row.len() > 2
        && row.filled() == 2
        && row.has(1)
        && matches!(header.holds[0], Holds::Item(Column::Number | Column::Entity | Column::Name))
        && subject(cx, crate::names::collapse(cx, row.words(cx, 0))).is_some_and(|it| it.strong)
        && cx.words[Cue::Negation].any(row.words(cx, 1))
}

/// Whether a row under a header is "Signed | A. Quill" or the like, and no record.
fn is_particulars<'a>(cx: &Cx<'a>, row: &Cells<'a>, header: &Header<'a>) -> bool {
    let Some(first) = (0..row.len()).find(|&at| row.has(at)).and_then(|at| row.first(at)) else {
        return false;
    };
    let field = field_of(cx, first.text).or_else(|| Some(first.field(cx)?.0));
    let is_own_column = matches!(header.holds[0], Holds::Item(Column::Type | Column::Holder | Column::Name))
        && field == Some(Field::Declarant);
    field.is_some() && !is_own_column && row.filled() <= 4 && subject(cx, first.text).is_none()
}

fn record_row<'a>(cx: &Cx<'a>, header: &Header<'a>, row: &Cells<'a>, entries: &mut Entries<'a>) {
    let section = header.position(Column::Section);
    if let Some(line) = section.and_then(|at| row.numbered(cx, at)).filter(|line| !line.whole.is_blank()) {
        let (own, swallowed) = split_sections(cx, &line);
        entries.push_lines([Line {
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
fn holders_row<'a>(
    cx: &Cx<'a>,
    header: &Header<'a>,
    holders: &[usize],
    row: &Cells<'a>,
    entries: &mut Entries<'a>,
) {
    let heading = header.position(Column::Section).and_then(|at| row.numbered(cx, at));
    entries.push_lines(heading.map(|line| Line {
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

/// A row with only its section's name can look like the wrapped end of the name above it. This parts them.
fn split_sections<'a>(cx: &Cx<'a>, line: &Line<'a>) -> (Phrase<'a>, Option<Phrase<'a>>) {
    let text = line.text;
    let cut = (1..text.len()).find(|&at| {
        let starts_line = cx
            .document
            .source
            .slice(Span::new(text[at - 1].span.end.min(text[at].span.start), text[at].span.start))
            .contains('\n');
        let sections = |words| subject(cx, words).filter(|it| it.strong).map(|it| it.sections[0]);
        starts_line
            && text[at].is_capitalised()
            && !cx.is(List::Grammar, &text[at - 1])
            && sections(&text[..at]).zip(sections(&text[at..])).is_some_and(|(one, other)| one != other)
    });
    cut.map_or((text, None), |at| (&text[..at], Some(&text[at..])))
}

fn push_record<'a>(
    cx: &Cx<'a>,
    header: &Header<'a>,
    row: &Cells<'a>,
    alone: Option<Line<'a>>,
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
fn wide_row<'a>(cx: &Cx<'a>, header: &Header<'a>, row: &Cells<'a>, entries: &mut Entries<'a>) {
    for at in (0..header.holds.len()).filter(|&at| matches!(header.holds[at], Holds::Item(_))) {
        header
            .cells
            .first(at)
            .into_iter()
            .for_each(|label| labelled_lines(cx, label, row.lines(at), entries));
    }
}

/// The two halves of a label that names a section and one of its columns: "Investment 2 - value".
fn section_and_column<'a>(cx: &Cx<'a>, label: &Line<'a>) -> Option<(Phrase<'a>, Phrase<'a>)> {
    let text = label.text;
    let topic = cx
        .rules
        .topics
        .find(text)
        .find(|hit| hit.value.strong && hit.start <= 2)
        .filter(|_| !label.is_question() && column_of(cx, text).is_none())?;
    let is_set_off = |at: usize| !text[at - 1].is_content() || text[at - 1].is_number() || text[at].glued;
    let start = (topic.end..text.len()).find(|&at| {
        text[at].is_content()
            && !text[at].is_number()
            && is_set_off(at)
            && column_of(cx, &text[at..]).is_some()
    })?;
    let is_list = text[start - 1].is_any(&[",", "&", "/", "("])
        || cx.rules.topics.whole(&text[start..]).is_some_and(|it| it.strong) && text[start - 1].is_content();
    (!is_list && column_of(cx, &text[start..]) != Some(Column::Answer))
        .then(|| (&text[..topic.end], &text[start..]))
}

pub(super) fn section_line<'a>(like: &Line<'a>, text: Phrase<'a>) -> Line<'a> {
    Line {
        origin: Origin::SectionCell,
        marker: None,
        label: Some(text),
        whole: text,
        text,
        value: &[],
        ..like.clone()
    }
}

fn labelled_lines<'a>(cx: &Cx<'a>, label: &Line<'a>, answers: &[Line<'a>], entries: &mut Entries<'a>) {
    if let Some((section, column)) = section_and_column(cx, label) {
        let value = cx.join(answers.iter().map(|line| line.whole));
        return entries.push_lines([
            section_line(label, section),
            Line::pair(cx, &label.answer(cx, column), value, Origin::Answer),
        ]);
    }
    if let (own, Some(swallowed)) = split_sections(cx, label) {
        labelled_lines(
            cx,
            &Line { text: own, whole: &label.whole[..label.whole.len() - swallowed.len()], ..label.clone() },
            answers,
            entries,
        );
        return labelled_lines(cx, &label.answer(cx, swallowed), &[], entries);
    }
    let (first, rest) = answers.split_first().map_or((&[][..], answers), |(first, rest)| (first.text, rest));
    let first = if first.is_blank() { answers.first().map_or(first, |line| line.whole) } else { first };
    entries.push_lines([Line::pair(cx, label, first, Origin::Row)]);
    entries.push_lines(
        rest.iter().flat_map(|line| Line { origin: Origin::Answer, ..line.clone() }.split_pairs(cx)),
    );
}

/// A row under no header: labelled values side by side, or a label and its answer.
fn plain_row<'a>(cx: &Cx<'a>, row: &Cells<'a>, entries: &mut Entries<'a>) {
    let Some(mut at) = (0..row.len()).find(|&at| row.has(at)) else { return };
    let is_pair = |line: &Line<'a>| {
        line.field(cx).is_some_and(|(_, value)| !value.is_blank())
            || (line.column(cx).is_some() && !line.value.is_blank())
    };
    let is_label = |line: &Line<'a>| {
        field_of(cx, line.text).is_some()
            || (line.label.is_some() && line.value.is_blank() && line.column(cx).is_some())
    };
    let pairs =
        row.0.iter().filter_map(|cell| cell.first()).filter(|line| is_pair(line) || is_label(line)).count();
    if row.filled() == 1
        && (at > 0
            || row.len() == 1
            || row.0[at].len() > 1
            || !row.0[at][0].value.is_blank() && row.0[at][0].label.is_some())
    {
        return entries.push_lines(row.0[at].iter().flat_map(|line| line.clone().split_pairs(cx)));
    }
    // In "Role | Director" the value only happens to be a label too.
    let is_one_pair = row.filled() == 2
        && !row.0.iter().flatten().any(is_pair)
        && row.first(at + 1).is_none_or(|line| line.label.is_none());
    let gives_field = |line: &Line<'a>| {
        line.field(cx)
            .is_some_and(|(field, value)| !value.is_blank() && !matches!(field, Field::Role | Field::Other))
    };
    if (pairs >= 2 && !is_one_pair) || row.0.iter().flatten().any(gives_field) {
        let is_about_declarant = row.0.iter().flatten().any(|line| {
            line.label.is_none()
                && matches!(line.field(cx), Some((Field::Declarant | Field::Reference | Field::Unit, _)))
        });
        while at < row.len() {
            match row.first(at) {
                Some(label)
                    if is_label(label)
                        && !row
                            .first(at + 1)
                            .is_some_and(|next| is_pair(next) || next.label.is_some() && is_label(next)) =>
                {
                    labelled_lines(cx, label, row.lines(at + 1), entries);
                    at += 1;
                }
                // Beside the declarant's name, "ROLE Company Secretary" is their post and no heading.
                Some(line)
                    if is_about_declarant
                        && matches!(line.field(cx), Some((Field::Role, _)))
                        && row.0[at].len() == 1 =>
                {
                    entries.push_lines([Line { origin: Origin::Particular, ..line.clone() }])
                }
                _ => entries.push_lines(row.0[at].iter().flat_map(|line| line.clone().split_pairs(cx))),
            }
            at += 1;
        }
        return;
    }
    if row.has(at + 1)
        && row.numbered(cx, at + 1).is_some_and(|next| next.marker.is_some())
        && row.first(at + 1).is_some_and(|next| next.marker.is_none())
    {
        at += 1;
    }
    let Some(label) = row.numbered(cx, at) else { return };
    let filled: Vec<usize> = (at + 1..row.len()).filter(|&it| row.has(it)).collect();
    match filled[..] {
        [only] => labelled_lines(cx, &label, row.lines(only), entries),
        // The last cell may list several answers; the cells before it, such as "Yes", lead the first.
        [.., last] => {
            let mut answers = row.lines(last).to_vec();
            let lead = filled[..filled.len() - 1].iter().map(|&it| row.words(cx, it));
            answers[0] = answers[0].answer(cx, cx.join(lead.chain([answers[0].whole])));
            labelled_lines(cx, &label, &answers, entries);
        }
        [] => labelled_lines(cx, &label, &[], entries),
    }
}
