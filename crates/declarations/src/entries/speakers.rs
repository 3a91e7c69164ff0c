//! Chat logs and transcripts, in which each line opens with who is speaking.

use affiant_layout::{Phrase, PhraseExt};

use super::entry::Entry;
use super::line::{EntryLine, Origin};
use crate::context::Context;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::phrase::label::{column_of, field_of};
use crate::phrase::sentence::sentences;
use crate::phrase::subject::subject;
use crate::profile::keys::{Cue, List};

/// A label is a speaker's once it opens this many lines.
const FEWEST_TURNS: usize = 3;

/// The name at the end of a line's label, if the rest of the label is only a date and time.
fn speaker<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> Option<Phrase<'a>> {
    let label = line
        .label
        .filter(|_| line.origin == Origin::Paragraph && !line.is_question() && !line.value.is_blank())?;
    let start = label.iter().position(|word| word.is_word() && !word.is_any(&["am", "pm"]))?;
    let name = cx.unbracketed(&label[start..]);
    let is_name = name.size() <= 4
        && name.iter().all(|word| word.is_capitalised() || !word.is_content())
        && !cx.rules.topics.any(name)
        && !cx.words.types.any(name)
        && !cx.words.holders.any(name);
    let is_part = [Cue::Recorder, Cue::Interviewee].iter().any(|&cue| cx.words[cue].whole(name).is_some());
    let is_own = || {
        column_of(cx, name).is_none()
            && field_of(cx, name).is_none()
            && name.iter().any(|word| !cx.words.used.has(word) && !cx.is_everyday(word))
    };
    (is_name && (is_own() || is_part && !name.has("from") && !name.has("to"))).then_some(name)
}

/// The name that the heading of a transcript gives for a speaker's initials, surname or part in it.
fn full_name<'a>(
    cx: &Context<'a>,
    short: Phrase<'a>,
    lines: impl Iterator<Item = Phrase<'a>>,
) -> Option<Phrase<'a>> {
    let is_meant = |name: &Phrase<'a>| {
        let initials: String = name
            .iter()
            .filter(|it| it.is_capitalised() && !cx.is(List::Honorifics, it))
            .filter_map(|it| it.text.chars().next())
            .collect();
        let last = &short[short.len() - 1];
        is_name_alone(cx, name)
            && name.size() > short.size() - usize::from(short.size() > 1)
            && (last.text.replace('.', "") == initials || name.iter().any(|it| it.key == last.key))
    };
    lines.flat_map(|it| collapse(cx, it)).filter_map(|it| it.name_words()).find(is_meant)
}

/// What is kept of somebody else's turn: the question that it puts, if it puts one.
fn question<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Phrase<'a> {
    // The interviewer's own interests are no one's business here.
    if words.has("?") {
        return cx.keep(sentences(cx, words).into_iter().filter(|it| it.has("?")).flatten().copied());
    }
    let own =
        (0..words.len()).find(|&at| words[at].is("i") && cx.words[Cue::Affirms].at(words, at).is_some());
    let words = &words[..own.unwrap_or(words.len())];
    match words.trimmed().last() {
        // "No directorships, I assume" asks nothing, and must not be taken for an answer.
        _ if cx.words[Cue::Negation].any(words) => &[],
        Some(last) if subject(cx, collapse(cx, words)).is_some_and(|it| it.strong) => {
            cx.keep(words.trimmed().iter().filter(|it| !it.is(".")).copied().chain([last.mark_after("?")]))
        }
        _ => &[],
    }
}

/// Takes the speakers off the lines. Of what others say only their questions are kept, since nobody else can
/// answer for the declarant.
pub(super) fn strip<'a>(cx: &Context<'a>, entries: &mut Vec<(Option<usize>, Entry<'a>)>) {
    let spoken = |entry: &Entry<'a>| match entry {
        Entry::Line(line) => speaker(cx, line).map(|name| (name, line.clone())),
        Entry::Record(_) => None,
    };
    let turns: Vec<(Phrase, EntryLine)> = entries.iter().filter_map(|(_, entry)| spoken(entry)).collect();
    let own = |name: Phrase<'a>| turns.iter().filter(move |it| it.0.same_words(name)).map(|it| it.1.value);
    // Whoever answers says "I", and whoever asks says "you".
    let voice = |words: Phrase| {
        i32::from(words.iter().any(|it| it.is_any(&["i", "my"]))) + i32::from(!words.has("?"))
            - 2 * i32::from(words.iter().any(|it| it.is_any(&["you", "your"])))
    };
    let Some((declarant, first)) = turns
        .iter()
        .take(4 * FEWEST_TURNS)
        .filter(|it| own(it.0).filter(|it| !it.has("?")).count() >= FEWEST_TURNS)
        .max_by_key(|it| (own(it.0).map(voice).sum::<i32>(), std::cmp::Reverse(it.1.whole[0].span)))
    else {
        return;
    };
    let head = || {
        entries
            .iter()
            .take_while(|it| spoken(&it.1).is_none_or(|it| own(it.0).count() < 2))
            .map(|it| it.1.words(cx))
    };
    let is_part = cx.words[Cue::Interviewee].whole(declarant).is_some();
    let name = full_name(cx, declarant, head()).unwrap_or(if is_part { &[] } else { declarant });
    let is_dated = |it: &Phrase| it.iter().any(|it| it.date().is_some());
    let stamp = first.label.filter(is_dated).or_else(|| head().find(is_dated)).unwrap_or_default();
    for (_, entry) in entries.iter_mut() {
        if let Some((name, line)) = spoken(entry).filter(|it| {
            own(it.0).count() > 1
                || !is_name_alone(
                    cx,
                    it.1.value.split(|it| it.is_any(&[",", "("])).next().unwrap_or_default(),
                )
        }) {
            let kept = if name.same_words(declarant) { line.value } else { question(cx, line.value) };
            // Only a question that turns to another subject heads a section.
            let is_heading = !name.same_words(declarant) && subject(cx, collapse(cx, kept)).is_some();
            let origin = if is_heading { Origin::Paragraph } else { Origin::Answer };
            *entry = Entry::Line(EntryLine { origin, after_gap: true, ..line.answer(cx, kept) });
        }
    }
    entries.insert(
        0,
        (None, Entry::Line(EntryLine { origin: Origin::Speaker, value: name, text: stamp, ..first.clone() })),
    );
}
