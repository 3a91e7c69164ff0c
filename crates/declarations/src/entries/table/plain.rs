//! A row of labels and their answers, as entries.

use affiant_core::Span;
use affiant_layout::{Phrase, PhraseExt};

use super::cells::RowCells;
use crate::context::Context;
use crate::entries::line::{EntryLine, Origin, section_line};
use crate::entries::list::Entries;
use crate::phrase::label::{column_of, field_of};
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Field, List};

/// A row under no header: labelled values side by side, or a label and its answer.
pub(super) fn plain_row<'a>(cx: &Context<'a>, row: &RowCells<'a>, entries: &mut Entries<'a>) {
    let Some(mut at) = (0..row.len()).find(|&at| row.has(at)) else { return };
    let is_pair = |line: &EntryLine<'a>| {
        line.field(cx).is_some_and(|(_, value)| !value.is_blank())
            || (line.column(cx).is_some() && !line.value.is_blank())
    };
    let is_label = |line: &EntryLine<'a>| {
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
    let gives_field = |line: &EntryLine<'a>| {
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
                    entries.push_lines([EntryLine { origin: Origin::Particular, ..line.clone() }])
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

pub(super) fn labelled_lines<'a>(
    cx: &Context<'a>,
    label: &EntryLine<'a>,
    answers: &[EntryLine<'a>],
    entries: &mut Entries<'a>,
) {
    if let Some((section, column)) = section_and_column(cx, label) {
        let value = cx.join(answers.iter().map(|line| line.whole));
        return entries.push_lines([
            section_line(label, section),
            EntryLine::pair(cx, &label.answer(cx, column), value, Origin::Answer),
        ]);
    }
    if let (own, Some(swallowed)) = split_sections(cx, label) {
        labelled_lines(
            cx,
            &EntryLine {
                text: own,
                whole: &label.whole[..label.whole.len() - swallowed.len()],
                ..label.clone()
            },
            answers,
            entries,
        );
        return labelled_lines(cx, &label.answer(cx, swallowed), &[], entries);
    }
    let (first, rest) = answers.split_first().map_or((&[][..], answers), |(first, rest)| (first.text, rest));
    let first = if first.is_blank() { answers.first().map_or(first, |line| line.whole) } else { first };
    entries.push_lines([EntryLine::pair(cx, label, first, Origin::Row)]);
    entries.push_lines(
        rest.iter().flat_map(|line| EntryLine { origin: Origin::Answer, ..line.clone() }.split_pairs(cx)),
    );
}

/// The two halves of a label that names a section and one of its columns: "Investment 2 - value".
fn section_and_column<'a>(cx: &Context<'a>, label: &EntryLine<'a>) -> Option<(Phrase<'a>, Phrase<'a>)> {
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

/// A row with only its section's name can look like the wrapped end of the name above it. This parts them.
pub(super) fn split_sections<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> (Phrase<'a>, Option<Phrase<'a>>) {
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
