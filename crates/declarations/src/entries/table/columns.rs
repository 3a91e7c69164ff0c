//! What each of a table's columns holds, by its heading and its cells.

use affiant_layout::{Phrase, PhraseExt, Token};

use super::cells::RowCells;
use super::header::{Header, Holds, TableLayout};
use crate::context::Context;
use crate::entries::line::EntryLine;
use crate::legend::is_code;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::phrase::label::column;
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue, Field, List};
use crate::wording::{Listed, Wording};

impl<'a> Header<'a> {
    pub(super) fn assign(
        &mut self,
        cx: &Context<'a>,
        labels: &[Phrase<'a>],
        fields: &[Option<Field>],
        mut columns: Vec<Option<Column>>,
        rows: &[RowCells<'a>],
    ) {
        let particular = |at: usize| fields[at].map(Holds::Particular);
        let is_only_particulars = fields.iter().flatten().count() * 4 >= labels.len() * 3
            && fields.iter().flatten().any(|field| {
                matches!(field, Field::Date | Field::DeclaredOn | Field::Signature | Field::Unit)
            });
        let names_someone = fields
            .iter()
            .flatten()
            .any(|field| matches!(field, Field::Declarant | Field::Signature | Field::FamilyName));
        let gives_name = fields[0] == Some(Field::Declarant)
            && matches!(rows, [only] if is_name_alone(cx, only.words(cx, 0)))
            && !columns.iter().any(|column| {
                matches!(column, Some(Column::Holder | Column::Amount | Column::Answer | Column::Section))
            });
        if self.layout == TableLayout::Wide
            || (((is_only_particulars && names_someone)
                || (gives_name && !cx.rules.moves_items() && labels[0].size() > 1))
                && !columns.contains(&Some(Column::Entity)))
        {
            self.layout = TableLayout::Wide;
            self.holds =
                (0..labels.len()).map(|at| particular(at).unwrap_or(Holds::Item(Column::Answer))).collect();
            return;
        }
        let values = |at: usize| {
            rows.iter()
                .filter(|row| {
                    row.filled() > 1
                        || (at == 0 && !(row.is_note(cx) && cx.words[Cue::Remark].any(row.words(cx, 0))))
                })
                .map(|row| row.words(cx, at))
                .filter(|words| !words.is_blank())
                .collect::<Vec<_>>()
        };
        if let Some(yes) = columns.iter().position(|&it| it == Some(Column::YesBox)) {
            labels
                .iter()
                .enumerate()
                .filter(|(at, label)| at.abs_diff(yes) == 1 && label.has("no"))
                .for_each(|(at, _)| columns[at] = Some(Column::NilBox));
        }
        let section = section_column(cx, &columns, fields, rows, &values);
        let named = columns.clone();
        for at in 0..labels.len() {
            columns[at] = if Some(at) == section {
                Some(Column::Section)
            } else if section.is_some_and(|section| at < section) && columns[at] == Some(Column::Section) {
                Some(Column::Other)
            } else {
                by_content(cx, columns[at], labels[at], &values(at))
            };
        }
        // Where a heading names the entity's column, what the cells look like does not overrule it.
        if let Some(at) = named
            .iter()
            .position(|&it| {
                it == Some(Column::Entity) || (it == Some(Column::Name) && !cx.rules.moves_items())
            })
            .filter(|&at| Some(at) != section)
        {
            for (column, named) in columns
                .iter_mut()
                .zip(&named)
                .filter(|(column, named)| **column == Some(Column::Entity) && **named == Some(Column::Type))
            {
                *column = *named;
            }
            columns[at] = named[at];
        }
        // Where no heading says which column is the entity's, it is the first that holds names, or could.
        if !columns
            .iter()
            .any(|column| matches!(column, Some(Column::Entity | Column::Name | Column::Answer)))
        {
            let holds_names = |at: usize| {
                values(at).iter().all(|words| {
                    cx.words[Cue::Negation].any(words)
                        || cx.words[Cue::Deferred].any(words)
                        || collapse(cx, words).iter().any(|word| word.name_words().is_some())
                })
            };
            if let Some(at) = (0..labels.len()).find(|&at| {
                columns[at].is_none() && fields[at].is_none() && !labels[at].is_empty() && holds_names(at)
            }) {
                columns[at] = Some(Column::Name);
            }
        }
        let has_entity = columns.contains(&Some(Column::Entity));
        let is_dated = fields.contains(&Some(Field::DeclaredOn));
        let is_about = |at: usize| match fields[at] {
            None => false,
            Some(_) if columns[at] == Some(Column::Number) => false,
            Some(_) if section.is_some_and(|section| at < section) => true,
            Some(Field::DeclaredOn | Field::Signature | Field::GivenName | Field::FamilyName) => true,
            Some(Field::Date) => {
                section.is_some() && values(at).windows(2).all(|pair| pair[0][0].text == pair[1][0].text)
            }
            Some(Field::Declarant) if labels[at].has("declarant") || labels[at].has("filer") => has_entity,
            Some(Field::Declarant) => {
                has_entity
                    && ((at <= 1 && (is_dated || labels[at].has("employee")))
                        || (section.is_some()
                            && values(at).len() == rows.len()
                            && values(at).iter().all(|words| is_name_alone(cx, words))))
            }
            Some(_) => false,
        };
        self.holds = (0..labels.len())
            .map(|at| {
                particular(at)
                    .filter(|_| is_about(at) && Some(at) != section)
                    .unwrap_or(Holds::Item(columns[at].unwrap_or(Column::Other)))
            })
            .collect();
        // A column that says the same on every row, blank ones too, is about the form.
        for at in (0..labels.len()).filter(|_| section.is_some() && rows.len() > 2) {
            let cells = values(at);
            if self.holds[at] == Holds::Item(Column::Other)
                && cells.len() == rows.len()
                && cells.windows(2).all(|pair| pair[0].same_words(pair[1]))
            {
                self.holds[at] = Holds::Particular(Field::Other);
            }
        }
        let only_asks = self.holds.iter().all(|holds| {
            matches!(
                holds,
                Holds::Item(
                    Column::Number | Column::Section | Column::Answer | Column::YesNo | Column::Other
                )
            )
        });
        if section.is_some() && (only_asks || labels.len() == 2) {
            self.layout = TableLayout::Questions;
        }
    }
}

/// The column that names each row's section, if there is one.
fn section_column<'a>(
    cx: &Context<'a>,
    columns: &[Option<Column>],
    fields: &[Option<Field>],
    rows: &[RowCells<'a>],
    values: &impl Fn(usize) -> Vec<Phrase<'a>>,
) -> Option<usize> {
    let scored = (0..columns.len()).rev().filter_map(|at| {
        let cells = values(at);
        let short =
            cells.iter().filter(|words| !words.iter().skip(1).any(|word| cx.is(List::LegalForms, word)));
        let mut sections: Vec<usize> =
            short.filter_map(|words| Some(subject(cx, words)?.sections[0])).collect();
        let fitting = sections.len();
        sections.sort_unstable();
        sections.dedup();
        let fits = match columns[at] {
            _ if at == 0 && !cx.rules.moves_items() && opens_with_headings(cx, rows) => true,
            // Questions beside Yes and No boxes, however few come before the first line of details.
            None if fitting > 0
                && columns.contains(&Some(Column::NilBox))
                && cells.iter().all(|words| words.has("?")) =>
            {
                true
            }
            Some(Column::Section) => {
                cells.is_empty()
                    || fitting > 0
                    || !cx.rules.moves_items() && at == 0
                    || at == 0
                        && cells.iter().all(|words| words.size() == 1)
                        && columns[at + 1..].iter().all(|&it| it != Some(Column::Section))
                        && !cells.iter().any(|words| cx.words.holders.any(words))
            }
            None | Some(Column::Type | Column::Name | Column::Number | Column::Answer | Column::Other)
                if fields[at].is_none() || at == 0 =>
            {
                let is_absent = |row: &RowCells<'a>| {
                    (at + 1..row.len())
                        .map(|it| row.words(cx, it))
                        .all(|words| words.is_blank() || cx.words[Cue::Nil].whole(words).is_some())
                };
                let has_family = cells
                    .iter()
                    .filter_map(|words| subject(cx, words))
                    .any(|it| it.strong && Some(it.sections[0]) == cx.rules.family());
                sections.len() >= 3 && at + 1 < columns.len() && (has_family || rows.iter().any(is_absent))
            }
            _ => false,
        };
        fits.then_some((
            (
                columns[at] == Some(Column::Section),
                sections.len(),
                cells.iter().map(|words| words.size()).sum::<usize>(),
            ),
            at,
        ))
    });
    scored.max_by_key(|&(score, _)| score).map(|(_, at)| at)
}

/// What a column's cells show it to hold, where its heading is unknown or misleads.
fn by_content<'a>(
    cx: &Context<'a>,
    named: Option<Column>,
    label: Phrase<'a>,
    values: &[Phrase<'a>],
) -> Option<Column> {
    let values: Vec<Phrase> = values
        .iter()
        .copied()
        .filter(|words| cx.words[Cue::Nil].whole(words).is_none() || words.size() > 3)
        .collect();
    let most = |test: &dyn Fn(Phrase<'a>) -> bool| {
        !values.is_empty() && values.iter().filter(|words| test(words)).count() * 2 > values.len()
    };
    let is_open = matches!(
        named,
        None | Some(Column::Type | Column::Name | Column::Section | Column::Holder | Column::Number)
    );
    let is_sum = |words: Phrase<'a>| words.size() <= 3 && words.iter().any(|word| word.money().is_some());
    let is_type =
        |words: Phrase<'a>| cx.words.types.any(collapse(cx, words)) && !names::has_legal_form(cx, words);
    match named {
        Some(Column::Percent | Column::Band) if most(&is_sum) => Some(Column::Amount),
        None | Some(Column::Answer | Column::Other)
            if most(&|words| words.size() == 1 && words.iter().any(Token::is_tick)) =>
        {
            Some(Column::YesBox)
        }
        _ if !is_open => named,
        None if label.is_empty() && most(&|words| words.size() == 1 && words[0].is_number()) => {
            Some(Column::Number)
        }
        None if !values.is_empty()
            && values
                .iter()
                .enumerate()
                .all(|(at, words)| words.size() == 1 && words[0].text == (at + 1).to_string()) =>
        {
            Some(Column::Number)
        }
        Some(Column::Type | Column::Section)
            if most(&|words| words.size() == 1 && words.iter().any(is_code)) =>
        {
            Some(Column::Band)
        }
        _ if most(&is_sum) => Some(Column::Amount),
        _ if most(&|words| words.size() == 1 && words.iter().any(|word| word.percent().is_some())) => {
            Some(Column::Percent)
        }
        _ if most(&|words| {
            words.size() <= 5 && !names::is_strong(cx, words) && cx.words.holders.any(words)
        }) =>
        {
            Some(Column::Holder)
        }
        _ if most(
            &|words| matches!(collapse(cx, words).trimmed().first().and_then(Token::name_words), Some(name) if names::is_strong(cx, name)),
        ) =>
        {
            Some(if named == Some(Column::Name) { Column::Name } else { Column::Entity })
        }
        Some(Column::Holder) if !label.iter().any(|word| word.is_in(Wording::Relationship)) => named,
        None | Some(Column::Name | Column::Section | Column::Holder)
            if most(&is_type) && !values.iter().any(|words| words.has("partner") && words.size() == 1) =>
        {
            Some(Column::Type)
        }
        None if most(&|words| {
            words.size() == 1
                && words
                    .iter()
                    .any(|word| word.is_word() && word.text.len() == 1 && !word.is_any(&["y", "n", "x"]))
        }) =>
        {
            Some(Column::Band)
        }
        None if most(&|words| words.size() == 1 && words.iter().any(|word| word.is_any(&["yes", "y"]))) => {
            Some(Column::Other)
        }
        Some(Column::Section) => Some(Column::Type),
        _ => named,
    }
}

/// The column of a value with an unfamiliar label, in a block of labelled values.
pub(crate) fn guess_column<'a>(cx: &Context<'a>, label: Phrase<'a>, value: Phrase<'a>) -> Column {
    match column(cx, label) {
        Some(Column::Entity | Column::Name | Column::Section) | None => {
            by_content(cx, None, label, &[value]).filter(|&it| it != Column::Entity)
        }
        named => by_content(cx, named, label, &[value]),
    }
    .unwrap_or(Column::Other)
}

/// Whether a table's rows open with numbered headings, most of them about a kind of interest.
fn opens_with_headings<'a>(cx: &Context<'a>, rows: &[RowCells<'a>]) -> bool {
    let is_heading = |line: &&EntryLine<'a>| {
        line.marker.is_some()
            && cx.words[Cue::InterestSubject].any(line.text)
            && !names::has_legal_form(cx, line.text)
    };
    let headings = rows.iter().filter_map(|row| row.first(0)).filter(is_heading).count();
    headings >= 3 && headings * 3 >= rows.len() * 2
}
