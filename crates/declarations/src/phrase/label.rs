//! The field or the column that a label names.

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::profile::keys::{Column, Cue, Field};
use crate::wording::{Listed, Wording};

/// The field of the form that a label names.
pub(crate) fn field_of<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Field> {
    // Whether a stroke parts two languages depends on its spacing, which a memo does not see.
    if label.has("/") {
        find_field(cx, label)
    } else {
        cx.label_fields.get_or(label, || find_field(cx, label))
    }
}

fn find_field<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Field> {
    let label = cx.unbracketed(label);
    let after_please = label.iter().take_while(|word| word.is_in(Wording::BeforeLabel)).count();
    // A label may stand in two languages, on either side of a stroke.
    let half = || {
        label.split(|word| word.is("/") && !word.glued).find_map(|half| cx.words.labels.whole(half)).filter(
            |_| {
                label.iter().filter(|word| word.is("/")).count() == 1
                    && label.size() <= 6
                    && !cx.rules.topics.any(label)
                    && cx
                        .words
                        .columns
                        .first(label)
                        .is_none_or(|hit| hit.value == Column::Other || hit.value == Column::Name)
            },
        )
    };
    let other_date = || {
        matches!(label.trimmed(), [date, done] if date.is("date") && done.text.ends_with("ed") && !done.is_in(Wording::InterestEvent)).then_some(Field::Date)
    };
    let by_last = || {
        label
            .trimmed()
            .last()
            .filter(|last| last.is("signature") && label.size() <= 4 && !cx.words[Cue::OfficeUse].any(label))
            .map(|_| Field::Signature)
    };
    let asks_date = || {
        (label.has("?") && label.has("date") && label.iter().any(|word| word.is_in(Wording::AsksToday)))
            .then_some(Field::DeclaredOn)
    };
    let of_form = || {
        matches!(label.trimmed(), [date, of, .., last] if date.is("date") && of.is("of") && last.is_in(Wording::DatedPaper)).then_some(Field::Date)
    };
    cx.words
        .labels
        .whole(label)
        .or_else(|| cx.words.labels.whole(&label[after_please..]))
        .or_else(half)
        .or_else(other_date)
        .or_else(of_form)
        .or_else(by_last)
        .or_else(asks_date)
}

/// The column that a label names, if it says little else.
pub(crate) fn column_of<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Column> {
    cx.label_columns.get_or(label, || find_column(cx, label))
}

fn find_column<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Column> {
    let short = without_points(cx, cx.unbracketed(label));
    let hits: Vec<_> = cx.words.columns.find(short).collect();
    let covered = |at: usize| hits.iter().any(|hit| (hit.start..hit.end).contains(&at));
    let is_filler =
        |word: &Token| !word.is_content() || word.is_number() || word.is_in(Wording::HeadingFiller);
    let is_whole = (0..short.len()).all(|at| covered(at) || is_filler(&short[at]));
    is_whole.then(|| column(cx, label))?
}

/// "Sl. No." as "Sl No".
fn without_points<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Phrase<'a> {
    if label.has(".") { cx.keep(label.iter().filter(|word| !word.is(".")).copied()) } else { label }
}

/// The column that a heading names.
pub(crate) fn column<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Column> {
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
