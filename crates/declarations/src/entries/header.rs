//! A table's header row, and what each of its columns holds.

use super::line::field_of;
use super::table::Cells;
use crate::context::Cx;
use crate::names;
use crate::outline::subject;
use crate::profile::{Column, Cue, Field, List};
use crate::words::{Phrase, PhraseExt, Token};

/// Rows looked at to tell what a column holds.
const SAMPLE: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Item(Column),
    Particular(Field),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A row per interest.
    Records,
    /// A row per question, with its answer beside it.
    Questions,
    /// A column per question, and a row per declarant.
    Wide,
}

#[derive(Clone)]
pub(super) struct Header<'a> {
    pub(super) cells: Cells<'a>,
    pub(super) holds: Vec<Holds>,
    pub(super) layout: Layout,
}

/// "Sl. No." as "Sl No".
pub(super) fn without_points<'a>(cx: &Cx<'a>, label: Phrase<'a>) -> Phrase<'a> {
    if label.has(".") { cx.keep(label.iter().filter(|word| !word.is(".")).copied()) } else { label }
}

/// The column that a heading names.
pub(super) fn column<'a>(cx: &Cx<'a>, label: Phrase<'a>) -> Option<Column> {
    let of = |words: Phrase<'a>| {
        let hits: Vec<_> = cx.words.columns.find(words).collect();
        // A figure's unit decides ("Shares held %"), then the longest wording, then the first.
        let figure =
            hits.iter().find(|hit| hit.value == Column::Percent && words[hit.start..hit.end].has("%"));
        let band = hits
            .iter()
            .find(|hit| hit.value == Column::Band && hits.iter().any(|other| other.value == Column::Amount));
        let last_is_head = hits.last().filter(|last| {
            matches!(last.value, Column::Amount | Column::Holder)
                && hits.len() == 2
                && hits[0].end == last.start
        });
        let longest = hits
            .iter()
            .rev()
            .max_by_key(|hit| (hit.value != Column::Other || hit.end - hit.start > 1, hit.end - hit.start));
        figure.or(band).or(last_is_head).or(longest).map(|hit| hit.value)
    };
    let plain = of(without_points(cx, cx.unbracketed(label)));
    match plain {
        Some(Column::Type | Column::Name | Column::Amount | Column::Other) | None
            if label.has("%") && !label.iter().any(|word| word.is_any(&["£", "$", "€"])) =>
        {
            Some(Column::Percent)
        }
        None => of(label),
        _ => plain,
    }
}

/// Whether a cell holds something that only an answer would.
fn is_data<'a>(cx: &Cx<'a>, words: Phrase<'a>) -> bool {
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
fn is_answer<'a>(cx: &Cx<'a>, words: Phrase<'a>) -> bool {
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
        cx: &Cx<'a>,
        cells: &Cells<'a>,
        marked: bool,
        below: &[Cells<'a>],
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
        let layout =
            if is_wide(cx, &labels, &fields) && !below.is_empty() { Layout::Wide } else { Layout::Records };
        let strict = (0..labels.len())
            .filter(|&at| fields[at].is_some() || super::line::column_of(cx, labels[at]).is_some())
            .count();
        let known = (0..labels.len())
            .filter(|&at| fields[at].is_some() || (columns[at].is_some() && labels[at].size() <= 8))
            .count();
        let opens_with_answer = fields[0].is_some()
            && labels.len() > 1
            && fields[1].is_none()
            && columns[1].is_none()
            && !labels[1].is_empty();
        let opens_with_section = columns[0].is_none() && subject(cx, labels[0]).is_some_and(|it| it.strong);
        let is_header = match filled.len() {
            _ if layout == Layout::Wide => true,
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

    pub(super) fn position(&self, column: Column) -> Option<usize> {
        self.holds.iter().position(|&holds| holds == Holds::Item(column))
    }

    /// The columns beside the section's, if each is headed by a holder, as in "Interest | Member | Spouse".
    pub(super) fn holder_columns(&self, cx: &Cx<'a>) -> Vec<usize> {
        let first = self.position(Column::Section).filter(|_| !cx.rules.moves_items());
        let columns = first.map_or(0..0, |section| section + 1..self.cells.len());
        let labels = || columns.clone().map(|at| cx.unbracketed(self.cells.words(cx, at)));
        let is_holder = |label: Phrase<'a>| label.size() <= 8 && cx.words.holders.any(label);
        let is_declarant =
            |label: Phrase<'a>| matches!(label, [only] if only.is_any(&["member", "councillor", "you"]));
        if columns.len() >= 2
            && labels().any(is_holder)
            && labels().all(|it| is_holder(it) || is_declarant(it))
        {
            columns.collect()
        } else {
            Vec::new()
        }
    }

    fn assign(
        &mut self,
        cx: &Cx<'a>,
        labels: &[Phrase<'a>],
        fields: &[Option<Field>],
        mut columns: Vec<Option<Column>>,
        rows: &[Cells<'a>],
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
            && matches!(rows, [only] if crate::about::is_name_alone(cx, only.words(cx, 0)))
            && !columns.iter().any(|column| {
                matches!(column, Some(Column::Holder | Column::Amount | Column::Answer | Column::Section))
            });
        if self.layout == Layout::Wide
            || (((is_only_particulars && names_someone)
                || (gives_name && !cx.rules.moves_items() && labels[0].size() > 1))
                && !columns.contains(&Some(Column::Entity)))
        {
            self.layout = Layout::Wide;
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
                        || names::collapse(cx, words).iter().any(|word| word.name_words().is_some())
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
                            && values(at).iter().all(|words| crate::about::is_name_alone(cx, words))))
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
            self.layout = Layout::Questions;
        }
    }
}

/// Whether a row of short, unfamiliar labels stands over rows that plainly hold answers.
fn is_label_row<'a>(cx: &Cx<'a>, labels: &[Phrase<'a>], below: &[Cells<'a>]) -> bool {
    let is_label = |label: &Phrase<'a>| {
        label.size() <= 4 && cx.words.holders.whole(label).is_none() && !names::is_strong(cx, label)
    };
    labels.iter().all(is_label)
        && labels.iter().any(|label| column(cx, label).is_some())
        && below.first().is_some_and(|row| row.len() >= labels.len())
}

/// Whether a row's only filled cell is a column's heading.
fn heads_one_column<'a>(
    cx: &Cx<'a>,
    cells: &Cells<'a>,
    label: Phrase<'a>,
    marked: bool,
    below: &[Cells<'a>],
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
    cx: &Cx<'a>,
    labels: &[Phrase<'a>],
    marked: bool,
    known: usize,
    below: &[Cells<'a>],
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
fn heads_boxes<'a>(cx: &Cx<'a>, labels: &[Phrase<'a>], below: &[Cells<'a>]) -> bool {
    let is_box =
        |at: usize| below.first().is_some_and(|row| matches!(row.words(cx, at), [only] if only.is_tick()));
    (0..labels.len())
        .any(|at| is_box(at) && matches!(column(cx, labels[at]), Some(Column::NilBox | Column::YesBox)))
}

fn is_wide<'a>(cx: &Cx<'a>, labels: &[Phrase<'a>], fields: &[Option<Field>]) -> bool {
    let asked = labels
        .iter()
        .zip(fields)
        .filter(|(label, field)| field.is_none() && super::line::column_of(cx, label).is_none());
    let mut sections: Vec<usize> =
        asked.filter_map(|(label, _)| Some(subject(cx, label)?.sections[0])).collect();
    sections.sort_unstable();
    sections.dedup();
    let is_named = fields.iter().flatten().any(|field| matches!(field, Field::Declarant | Field::FamilyName));
    let is_dated = fields.iter().flatten().any(|field| matches!(field, Field::DeclaredOn | Field::Date));
    let lists_entities = labels.iter().any(|label| cx.words.columns.whole(label) == Some(Column::Entity));
    sections.len() + usize::from(is_named && is_dated) >= 3 + usize::from(lists_entities)
}

/// Whether a table's rows open with numbered headings, most of them about a kind of interest.
fn opens_with_headings<'a>(cx: &Cx<'a>, rows: &[Cells<'a>]) -> bool {
    let is_heading = |line: &&super::Line<'a>| {
        line.marker.is_some()
            && cx.words[Cue::InterestSubject].any(line.text)
            && !names::has_legal_form(cx, line.text)
    };
    let headings = rows.iter().filter_map(|row| row.first(0)).filter(is_heading).count();
    headings >= 3 && headings * 3 >= rows.len() * 2
}

/// The column that names each row's section, if there is one.
fn section_column<'a>(
    cx: &Cx<'a>,
    columns: &[Option<Column>],
    fields: &[Option<Field>],
    rows: &[Cells<'a>],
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
                let is_absent = |row: &Cells<'a>| {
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
    cx: &Cx<'a>,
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
    let is_type = |words: Phrase<'a>| {
        cx.words.types.any(names::collapse(cx, words)) && !names::has_legal_form(cx, words)
    };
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
            if most(&|words| words.size() == 1 && words.iter().any(crate::legend::is_code)) =>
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
            &|words| matches!(names::collapse(cx, words).trimmed().first().and_then(Token::name_words), Some(name) if names::is_strong(cx, name)),
        ) =>
        {
            Some(if named == Some(Column::Name) { Column::Name } else { Column::Entity })
        }
        Some(Column::Holder) if !label.iter().any(|word| word.is_any(&["relationship", "relation"])) => named,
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
pub(crate) fn guess_column<'a>(cx: &Cx<'a>, label: Phrase<'a>, value: Phrase<'a>) -> Column {
    match column(cx, label) {
        Some(Column::Entity | Column::Name | Column::Section) | None => {
            by_content(cx, None, label, &[value]).filter(|&it| it != Column::Entity)
        }
        named => by_content(cx, named, label, &[value]),
    }
    .unwrap_or(Column::Other)
}
