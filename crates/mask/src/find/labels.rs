//! Values that the document's own labels give away.

use std::ops::Range;

use affiant_core::Span;
use affiant_document::ends_label;

use super::detection::Detection;
use super::{cues, names};
use crate::flat::Flat;
use crate::kind::Kind;
use crate::lists::{LABELS, WORDS};
use crate::text::{Gap, Text};

const LONGEST_LABEL: usize = 9;

pub(super) fn find(flat: &Flat, text: &Text) -> Vec<Detection> {
    let mut finds = Vec::new();
    let mut pair = |label: Range<usize>, value: Range<usize>| {
        finds.extend(kind(text, label).into_iter().flat_map(|kind| values(text, kind, value.clone())));
    };
    for &(label, value) in &flat.pairs {
        pair(text.within(label), text.within(value));
    }
    let lines = text.lines();
    for (index, line) in lines.iter().enumerate() {
        let mut start = line.start;
        let is_colon =
            |&at: &usize| text.words[at].is(":") && ends_label(text.text, text.words[at].span.start);
        for colon in line.clone().filter(is_colon) {
            // Another value may stand before the label, as in "Ref: 12 Name: ...".
            let shortened = (colon.saturating_sub(2).max(start + 1)..colon)
                .filter(|&at| start > line.start && text.words[at].is_capital);
            std::iter::once(start).chain(shortened).for_each(|start| pair(start..colon, colon + 1..line.end));
            start = colon + 1;
        }
        // A label above its value, or beside it across a wide gap. Tables are read in `tables`.
        let is_in_cell = |word: usize| text.text[text.words[word].span.end..].starts_with('\t');
        if let Some(next) =
            lines.get(index + 1).filter(|next| !is_in_cell(line.end - 1) && !is_in_cell(next.end - 1))
            && (start == line.start || start == line.end)
            && !text.words[line.end - 1].is(".")
            && !text.words[next.clone()].iter().any(|word| word.is(":"))
            && kind(text, next.clone()).is_none_or(|kind| kind == Kind::Address)
        {
            pair(line.clone(), next.clone());
        }
    }
    finds
}

/// The kind of value that a label asks for.
pub(super) fn kind(text: &Text, label: Range<usize>) -> Option<Kind> {
    let bracket = label
        .clone()
        .skip(2)
        .find(|&at| text.words[at].is("("))
        .or(label.clone().nth(1).filter(|&at| text.words[at].is("(")));
    let words = label.start..bracket.unwrap_or(label.end);
    if words.len() > 2 * LONGEST_LABEL {
        return None;
    }
    let (_, mut keys) = text.keys(words);
    let numbering =
        keys.iter().take_while(|key| key.contains(|c: char| c.is_ascii_digit()) && key.len() <= 3).count();
    keys.drain(..numbering);
    if keys.len() > LONGEST_LABEL {
        return None;
    }
    let mut bare = keys.clone();
    bare.retain(|key| !["the", "your", "s", "full", "of", "in"].contains(key));
    // As in "Second driver" and "Name of witness 2".
    if keys.len() > 1 && !LABELS.people.has(&bare) {
        bare.retain(|key| !(WORDS.ordinals.has(key) || key.len() == 1 && key.starts_with(char::is_numeric)));
    }
    let is_person = match bare[..] {
        ["name" | "names" | "signature", ref who @ ..] | [ref who @ .., "name" | "names" | "signature"]
            if !who.is_empty() =>
        {
            LABELS.people.has(who)
                || LABELS.people.has(&bare)
                || matches!(who, [one] if WORDS.relatives.has(one) || *one == "trustee")
        }
        _ => (LABELS.people.has(&bare) || LABELS.people.has(&keys)) && !LABELS.roles.has(&bare),
    };
    let ending = LABELS.labels.iter().find(|(_, phrases)| (0..keys.len()).any(|at| phrases.has(&keys[at..])));
    let is_electronic = keys.iter().any(|key| ["email", "e-mail", "ip", "web"].contains(key));
    let cued = LABELS.cues.iter().filter_map(|(&kind, cues)| {
        Some(((0..keys.len()).filter_map(|at| cues.starts(&keys[at..])).max()?, kind))
    });
    match () {
        () if is_person => Some(Kind::Person),
        () if keys.iter().any(|key| WORDS.impersonal.has(key)) || is_electronic => None,
        () if keys.len() <= 5 && keys.contains(&"address") || LABELS.before_addresses.has(&keys) => {
            Some(Kind::Address)
        }
        () => cued.max().map(|(_, kind)| kind).or(ending
            .filter(|_| keys.len() <= 3 && numbering == 0)
            .map(|(&kind, _)| kind)
            .filter(|&kind| keys.len() == 1 || kind == Kind::Place && keys.len() == 3)),
    }
}

pub(super) fn values(text: &Text, kind: Kind, mut words: Range<usize>) -> Vec<Detection> {
    while !words.is_empty()
        && text.words[words.start].is_mark()
        && !["+", "("].contains(&&*text.words[words.start].key)
    {
        words.start += 1;
    }
    if words.is_empty() {
        return Vec::new();
    }
    match kind {
        Kind::Person => names::labelled(text, words),
        Kind::Address | Kind::Place => {
            whereabouts(text, words).map(|span| Detection { span, kind }).into_iter().collect()
        }
        _ => {
            let starts = words.clone().filter(|&at| at == words.start || text.words[at].gap == Gap::Line);
            starts.filter_map(|at| cues::value(text, kind, at..words.end)).collect()
        }
    }
}

/// The value up to the first word that no address has, so that "None" and "As above" stay.
fn whereabouts(text: &Text, words: Range<usize>) -> Option<Span> {
    let stops = |&at: &usize| {
        let word = &text.words[at];
        let is_prose =
            word.is_common() && !(word.is_capital && text.next(at + 1).is_some_and(|next| next.is_proper()));
        word.is_figure
            || word.in_body && at == words.start
            || word.is("(")
            || word.is(";")
            || text.next_is(at + 1, ":")
            || (is_prose && !word.is_initial())
    };
    let end = words.clone().find(stops).unwrap_or(words.end);
    let end = (words.start..end).rfind(|&at| !text.words[at].is_mark())? + 1;
    let kept = &text.words[words.start..end];
    let is_numbering = kept.len() > 1 && kept[1].is(".");
    (!is_numbering
        && kept
            .iter()
            .any(|word| word.is_proper() && !word.is_initial() || word.has_digit() && kept.len() > 1))
    .then(|| text.span(words.start..end))
}
