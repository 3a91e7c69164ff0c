//! The form behind a survey tool's export, whose header row is the questions and whose other rows are returns.

use std::ops::Range;

use affiant_layout::{Layout, Phrase, PhraseExt};

use super::draft::{Draft, text};
use crate::context::Context;
use crate::form::labels::{self, is_about_interests};
use crate::phrase::label::{column_of, field_of};
use crate::phrase::sentence::sentences;
use crate::profile::form::{Element, Question, Role, Slot};
use crate::profile::form_list::without_number;
use crate::profile::keys::{Column, Cue, Field};
use crate::wording::{Listed, Wording};

/// A title and some notes may stand above the header.
const ROWS_ABOVE: usize = 8;

/// The words of each cell of a row.
fn cells<'a>(cx: &Context<'a>, layout: &Layout<'a>, row: Range<usize>) -> Vec<Phrase<'a>> {
    let cells = layout.lines[row].chunk_by(|a, b| a.cell == b.cell);
    cells.map(|lines| cx.keep(lines.iter().flat_map(|it| it.words).copied())).collect()
}

fn field<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Field> {
    match () {
        () if cx.words[Cue::Submitted].whole(label).is_some() => Some(Field::DeclaredOn),
        () if cx.words[Cue::Housekeeping].opening(label).is_some() => Some(Field::Other),
        () => field_of(cx, label.trimmed()),
    }
}

/// The lines of the header row, if the layout is an export.
pub(crate) fn header_row<'a>(cx: &Context<'a>, layout: &Layout<'a>) -> Option<Range<usize>> {
    let is_header = |row: &Range<usize>| {
        let labels = cells(cx, layout, row.clone());
        let is_question = |it: &&Phrase<'a>| {
            field(cx, it).is_none() && (it.has("?") && it.size() > 4 || labels::names_a_kind(cx, it))
        };
        let is_stamped = labels.iter().any(|it| cx.words[Cue::Submitted].whole(it).is_some());
        let is_named = labels.iter().take(8).any(|it| {
            it.size() <= 8 && matches!(labels::particular(cx, it), Some(Field::Declarant | Field::FamilyName))
        });
        let questions = labels.iter().filter(is_question).count();
        let asks = labels.iter().filter(|it| it.has("?") && it.size() > 4).count();
        // A table with a row for each interest names its section in a column.
        let has = |column: Column| labels.iter().any(|it| column_of(cx, it.trimmed()) == Some(column));
        let is_list = asks == 0 && has(Column::Section) && has(Column::Entity);
        (is_stamped && questions >= 1 && !is_list || is_named && questions >= 3 && asks >= 2)
            && !labels.iter().any(|it| it.iter().any(|it| it.is_tick()))
    };
    layout.rows().take(ROWS_ABOVE).filter(|row| row.len() >= 3).take(2).find(is_header)
}

pub(super) fn draft<'a>(cx: &Context<'a>, layout: &Layout<'a>, header: Range<usize>) -> Option<Draft> {
    let above = layout.lines[..header.start].iter().find(|it| cx.words[Cue::Title].any(it.words));
    let mut draft = Draft {
        is_export: true,
        title: above.map(|it| text(cx, it.words)).unwrap_or_default(),
        ..Draft::default()
    };
    let mut open: Option<(usize, Phrase)> = None;
    for label in cells(cx, layout, header) {
        let printed = text(cx, label);
        let start = affiant_document::marker(&printed).map_or(0, |it| it.length);
        let words =
            &label[label.iter().take_while(|it| it.span.start < label[0].span.start + start).count()..];
        // A long question may mention consents or privacy in passing.
        let is_aside = cx.words[Cue::NoInterest].any(words)
            && !(words.has("?") && words.size() > 20 && labels::names_a_kind(cx, words));
        let asks_any =
            words.has("?") && words.has("you") && words.has("any") && !is_aside && !words.has("comments");
        let is_about = is_about_interests(cx, words) || asks_any;
        let is_denial = words.iter().take(6).any(|it| it.is("i")) && labels::is_denial(cx, words);
        let is_undertaking = (cx.words[Cue::Boilerplate].any(words)
            || cx.words[Cue::Certifies].opening(words).is_some())
            && words.has("i")
            && !is_denial
            || cx.words[Cue::Closing].whole(words).is_some() && !is_about;
        let asks_yes = |it: Phrase| it.has("?") && cx.words[Cue::AsksMore].opening(it).is_none();
        let slot = labels::slot(cx, words);
        let is_fact = words.size() <= 8 && !asks_yes(words) && column_of(cx, words.trimmed()).is_some();
        let is_value = !words.has("?")
            && cx.words.columns.first(words).is_some_and(|it| it.value == Column::Amount && it.start < 2);
        let is_next = draft.elements.last().is_some_and(|it| it.role == Role::Question);
        let follows = open.filter(|&(_, question)| {
            cx.words[Cue::FollowUp].opening(words).is_some()
                || is_value
                || asks_yes(question)
                    && (cx.words[Cue::AsksMore].opening(words).is_some() && !words.has("any") || is_fact)
                || is_aside && !is_undertaking && !words.has("anything")
                || is_next
                    && asks_yes(question)
                    && !words.has("?")
                    && !words.has("any")
                    && !is_undertaking
                    && (words.has("the") || words.size() <= 4)
                || is_next
                    && asks_yes(question)
                    && !words.has("?")
                    && !is_undertaking
                    && (slot.holds == Column::Entity
                        || [question, words].iter().all(|it| cx.words[Cue::PlaceColumn].any(it)))
                || !is_about && !is_undertaking && labels::particular(cx, words).is_none()
        });
        let is_asked = words.has("?") && is_about && words.size() > 6;
        // "Which committee do you serve on?"
        let is_post = draft.questions.is_empty()
            && cx.words[Cue::AsksPost].any(words)
            && !cx.words[Cue::Residual].any(words)
            && !words.iter().any(|it| it.is_any(&["any", "outside"]));
        let loose = labels::particular(cx, words).filter(|it| {
            !is_asked
                && (draft.questions.is_empty() || follows.is_none() && (!is_about || *it == Field::Signature))
        });
        let role = match (
            field(cx, words)
                .filter(|it| {
                    let is_own = matches!(it, Field::Declarant | Field::StaffNumber | Field::Email)
                        && draft.elements.iter().all(|own| own.role != Role::Particular(*it));
                    follows.is_none()
                        || is_own
                        || matches!(it, Field::Other | Field::Signature | Field::DeclaredOn)
                })
                .or(loose)
                .or(is_post.then_some(Field::Role)),
            follows,
        ) {
            // "Who is your manager?"
            (Some(Field::Declarant | Field::Email), _) if cx.words[Cue::OtherPerson].any(words) => {
                Role::Particular(Field::Other)
            }
            (Some(field), _) => Role::Particular(field),
            (None, Some(_)) if is_value => Role::Column(Slot { holds: Column::Amount, ..slot }),
            (None, Some(_)) if is_fact && slot.holds != Column::Entity || slot.holds == Column::Ended => {
                Role::Column(slot)
            }
            (None, Some(_)) if is_aside || asks_yes(words) && !words.has("if") => {
                Role::Column(Slot { holds: Column::Other, ..slot })
            }
            (None, Some(_)) => Role::Column(Slot { holds: Column::Answer, ..slot }),
            (None, None)
                if is_undertaking
                    || !is_about
                    || is_aside
                    || draft.questions.is_empty()
                        && words.size() <= 4
                        && !labels::names_a_kind(cx, words)
                        && !words.has("interests") =>
            {
                Role::Particular(Field::Other)
            }
            (None, None) => {
                let first = sentences(cx, words).first().copied().unwrap_or(words);
                let question = Question {
                    heading: without_number(&printed).to_owned(),
                    number: affiant_document::marker(&printed).map(|it| it.number),
                    subject: labels::subject(cx, first),
                    holder: labels::relative(cx, first),
                    is_denial,
                    is_general: draft.questions.is_empty()
                        && !labels::names_a_kind(cx, words)
                        && (is_denial || words.iter().any(|it| it.is_in(Wording::AsksToDeclare))),
                    ..Question::default()
                };
                open = Some((draft.add(cx, printed, words, question), words));
                continue;
            }
        };
        open = open.filter(|_| !is_undertaking);
        draft.elements.push(Element { text: printed, role, question: draft.questions.len().checked_sub(1) });
    }
    (!draft.questions.is_empty()).then_some(draft)
}
