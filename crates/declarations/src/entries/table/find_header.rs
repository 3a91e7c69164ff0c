//! Finds a table's header row.

use affiant_layout::{Phrase, PhraseExt, Token};

use super::cells::RowCells;
use super::header::{Header, TableLayout};
use crate::context::Context;
use crate::names;
use crate::phrase::label::{column, column_of, field_of};
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue, Field, List};

/// Rows looked at to tell what a column holds.
const SAMPLE: usize = 60;

/// Whether a cell holds something that only an answer would.
fn is_data<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let plain = cx.unbracketed(words);
    let is_exact = |word: &Token| {
        word.money().is_some_and(|money| matches!(money.sum, affiant_core::money::Sum::Exact(_)))
    };
    let is_question = words.has("?") || words.has("you") || words.has("your");
    !is_question && plain.iter().skip(1).any(|word| cx.is(List::LegalForms, word) && word.text.len() > 2)
        || (plain.size() <= 3
            && plain.iter().any(|word| {
                word.date().is_some() || word.is_tick() || word.percent().is_some() || is_exact(word)
            }))
        || (plain.size() == 1 && plain.iter().any(|word| word.is_figure() || word.is_number()))
}

/// Whether a cell reads as an answer although it has a column's name in it, as "Company secretary" does.
fn is_answer<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let speaks = cx.words[Cue::Affirms]
        .opening(words)
        .is_some_and(|_| !words.has("?") && words.size() > 2 && !words.has("who"));
    let is_type = cx.words.types.whole(words).is_some_and(|word| word.strong)
        && field_of(cx, words).is_none()
        && !words.has("shares")
        && !words.has("shareholding");
    (speaks || is_type || cx.words[Cue::Nil].whole(words).is_some())
        && cx.words.columns.whole(words).is_none()
}

impl<'a> Header<'a> {
    /// The header that a row is, if it is one. `marked` says that the file marks it so.
    pub(super) fn read(
        cx: &Context<'a>,
        cells: &RowCells<'a>,
        marked: bool,
        below: &[RowCells<'a>],
        replaces: bool,
    ) -> Option<Self> {
        let labels: Vec<Phrase> = (0..cells.len()).map(|at| cells.words(cx, at)).collect();
        let filled: Vec<Phrase> = labels
            .iter()
            .copied()
            .filter(|label| !label.is_empty() && !label.iter().all(|word| word.is("-")))
            .collect();
        if filled.is_empty()
            || (filled.len() == 1 && !heads_one_column(cx, cells, filled[0], marked && !replaces, below))
        {
            return None;
        }
        // A numbered first cell is a heading set inside the table.
        if !cx.rules.moves_items()
            && cells.first(0).is_some_and(|line| line.marker.is_some() && line.text.size() > 0)
        {
            return None;
        }
        let has_value = |at: usize| {
            cells.first(at).is_some_and(|line| {
                line.label.is_some()
                    && !line.is_question()
                    && !line.value.is_blank()
                    && line.value.size() <= 6
                    || line.label.is_none()
                        && !line.text.is_capitals()
                        && line.field(cx).is_some_and(|(_, value)| !value.is_blank() && !value.is_bracketed())
            })
        };
        if filled.iter().any(|label| is_data(cx, label) && (cx.rules.moves_items() || !marked))
            || (!marked && (0..cells.len()).any(has_value))
        {
            return None;
        }
        let fields: Vec<Option<Field>> = labels.iter().map(|label| field_of(cx, label)).collect();
        let columns: Vec<Option<Column>> = labels.iter().map(|label| column(cx, label)).collect();
        let layout = if is_wide(cx, &labels, &fields) && !below.is_empty() {
            TableLayout::Wide
        } else {
            TableLayout::Records
        };
        let strict = (0..labels.len())
            .filter(|&at| fields[at].is_some() || column_of(cx, labels[at]).is_some())
            .count();
        let known = (0..labels.len())
            .filter(|&at| fields[at].is_some() || (columns[at].is_some() && labels[at].size() <= 8))
            .count();
        // A row of answers names one holder at most, so several are the headings of their own columns.
        let is_holder = |at: &usize| {
            fields[*at].is_none() && columns[*at].is_none() && cx.words.holders.whole(labels[*at]).is_some()
        };
        let holders = Some((0..labels.len()).filter(is_holder).count()).filter(|&it| it > 1 && strict > 0);
        let known = known + holders.unwrap_or(0);
        let opens_with_answer = fields[0].is_some()
            && labels.len() > 1
            && fields[1].is_none()
            && columns[1].is_none()
            && !labels[1].is_empty();
        let opens_with_section = columns[0].is_none() && subject(cx, labels[0]).is_some_and(|it| it.strong);
        let is_header = match filled.len() {
            _ if layout == TableLayout::Wide => true,
            _ if !cx.rules.moves_items()
                && !replaces
                && is_unknown_header(cx, &filled, marked, known, below)
                && !opens_with_answer =>
            {
                true
            }
            _ if filled.iter().any(|label| is_answer(cx, label))
                || filled.iter().filter(|label| cx.words[Cue::Nil].whole(label).is_some()).count()
                    > 1 + usize::from(labels.iter().any(|it| it.has("yes"))) =>
            {
                false
            }
            _ if !replaces && heads_boxes(cx, &labels, below) => true,
            _ if replaces && !marked => {
                strict >= 2
                    && strict + usize::from(filled.len() > 3) >= filled.len()
                    && columns.iter().flatten().count() >= 2
                    && !opens_with_section
            }
            2 if !marked
                && (labels[0].last().is_some_and(|word| word.is(":"))
                    || columns.contains(&Some(Column::NilBox))) =>
            {
                false
            }
            2 => strict == 2 || (marked && !opens_with_answer && !opens_with_section),
            count => {
                (marked || !opens_with_answer || count % 2 == 1 || known * 2 > count)
                    && (marked
                        || (strict >= 1
                            && known >= 2
                            && known * 2 >= count
                            && !(opens_with_section && strict < 2))
                        || is_label_row(cx, &filled, below))
            }
        } || (marked && filled.len() == 1);
        if !is_header {
            return None;
        }
        let mut header = Header { cells: cells.clone(), holds: Vec::new(), layout };
        header.assign(cx, &labels, &fields, columns, &below[..below.len().min(SAMPLE)]);
        Some(header)
    }
}

/// Whether a row of short, unfamiliar labels stands over rows that plainly hold answers.
fn is_label_row<'a>(cx: &Context<'a>, labels: &[Phrase<'a>], below: &[RowCells<'a>]) -> bool {
    let is_label = |label: &Phrase<'a>| {
        label.size() <= 4 && cx.words.holders.whole(label).is_none() && !names::is_strong(cx, label)
    };
    labels.iter().all(is_label)
        && labels.iter().any(|label| column(cx, label).is_some())
        && below.first().is_some_and(|row| row.len() >= labels.len())
}

/// Whether a row's only filled cell is a column's heading.
fn heads_one_column<'a>(
    cx: &Context<'a>,
    cells: &RowCells<'a>,
    label: Phrase<'a>,
    marked: bool,
    below: &[RowCells<'a>],
) -> bool {
    let heads_holders = cells.first(0).is_none()
        && below.first().is_some_and(|row| cx.words.holders.whole(row.words(cx, 0)).is_some());
    let is_label = if cx.rules.moves_items() {
        column(cx, label).is_some() && subject(cx, label).is_none()
    } else {
        cx.words[Cue::Nil].whole(label).is_none()
            && !below.is_empty()
            && (cells.len() == 1 || cells.first(0).is_none())
    };
    heads_holders || (marked && is_label && cells.first(0).is_none_or(|line| line.marker.is_none()))
}

/// On a form whose words are not known, a table's first row is its header unless it reads as an answer.
fn is_unknown_header<'a>(
    cx: &Context<'a>,
    labels: &[Phrase<'a>],
    marked: bool,
    known: usize,
    below: &[RowCells<'a>],
) -> bool {
    let is_label = |label: &Phrase<'a>| {
        !label.iter().any(Token::is_tick)
            && !label.last().is_some_and(|word| word.is(":"))
            && cx.words.holders.whole(label).is_none_or(|_| marked)
            && (marked || !names::is_strong(cx, label) || column(cx, label).is_some())
    };
    let is_nil = labels.iter().all(|label| cx.words[Cue::Nil].whole(label).is_some())
        || (labels.len() == 2 && cx.words[Cue::Nil].whole(labels[1]).is_some());
    labels.iter().all(is_label)
        && !is_nil
        && (marked
            || known * 2 > labels.len()
            || below.first().is_some_and(|row| row.filled() == 0) && known > 0)
}

/// Whether a row says what the columns of tick boxes under it mean.
fn heads_boxes<'a>(cx: &Context<'a>, labels: &[Phrase<'a>], below: &[RowCells<'a>]) -> bool {
    let is_box =
        |at: usize| below.first().is_some_and(|row| matches!(row.words(cx, at), [only] if only.is_tick()));
    (0..labels.len())
        .any(|at| is_box(at) && matches!(column(cx, labels[at]), Some(Column::NilBox | Column::YesBox)))
}

fn is_wide<'a>(cx: &Context<'a>, labels: &[Phrase<'a>], fields: &[Option<Field>]) -> bool {
    let asked =
        labels.iter().zip(fields).filter(|(label, field)| field.is_none() && column_of(cx, label).is_none());
    let mut sections: Vec<usize> =
        asked.filter_map(|(label, _)| Some(subject(cx, label)?.sections[0])).collect();
    sections.sort_unstable();
    sections.dedup();
    let is_named = fields.iter().flatten().any(|field| matches!(field, Field::Declarant | Field::FamilyName));
    let is_dated = fields.iter().flatten().any(|field| matches!(field, Field::DeclaredOn | Field::Date));
    let lists_entities = labels.iter().any(|label| cx.words.columns.whole(label) == Some(Column::Entity));
    sections.len() + usize::from(is_named && is_dated) >= 3 + usize::from(lists_entities)
}
