//! Numbers and dates that the words before them give away, as in "born on" and "policy no.".

use std::ops::Range;

use super::detection::Detection;
use super::patterns::is_impersonal;
use crate::kind::Kind;
use crate::lists::{LABELS, WORDS};
use crate::text::{Gap, Text, Word};

const MOST_FILLERS: usize = 6;

pub(super) fn find(text: &Text) -> Vec<Detection> {
    let (places, keys) = text.keys(0..text.words.len());
    let mut finds = Vec::new();
    for start in 0..keys.len() {
        for (&kind, cues) in &LABELS.cues {
            let Some(length) = cues.starts(&keys[start..]) else { continue };
            let after = places[start + length - 1] + 1;
            let is_filler = |word: &Word| {
                (word.is_mark() && !word.is("+") && !word.is("(")) || WORDS.fillers.has(&word.key)
            };
            let at = after
                + text.words[after..].iter().take(MOST_FILLERS).take_while(|word| is_filler(word)).count();
            if text.next(at).is_some() && !is_impersonal(text, at) {
                finds.extend(value(text, kind, at..text.words.len()));
            }
        }
    }
    finds
}

/// The value of this kind that the words start with.
pub(super) fn value(text: &Text, kind: Kind, words: Range<usize>) -> Option<Detection> {
    if kind == Kind::BirthDate {
        return birth_date(text, words);
    }
    let (start, mut end) = (words.start, words.start);
    for at in words.take(16) {
        let word = &text.words[at];
        let written = &text.text[word.span.range()];
        let is_code = word.has_digit()
            || ((written.len() <= 5
                || text
                    .words
                    .get(at + 1)
                    .is_some_and(|next| next.gap == Gap::None && (next.is("-") || next.is("/"))))
                && written.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-')
                && kind != Kind::Phone
                && !word.is_common());
        let is_joint = match &*word.key {
            "-" | "/" | "." => {
                word.gap == Gap::None && text.words.get(at + 1).is_some_and(|next| next.gap == Gap::None)
            }
            "+" | "(" | ")" => kind == Kind::Phone,
            _ => false,
        };
        let is_attached = at > start && word.gap == Gap::None && !word.is_mark();
        if (at > start && word.gap > Gap::Space)
            || (word.is_figure && word.gap != Gap::None)
            || !(is_code || is_joint || is_attached)
        {
            break;
        }
        if !word.is_mark() {
            end = at + 1;
        }
    }
    let span = (end > start).then(|| text.span(start..end))?;
    let value = &text.text[span.range()];
    let [digits, letters] =
        [u8::is_ascii_digit, u8::is_ascii_alphabetic].map(|test| value.bytes().filter(test).count());
    let holds = match kind {
        Kind::Postcode => digits >= 1 && digits + letters >= 3,
        Kind::Registration => digits >= 1 && letters >= 1 && (3..=10).contains(&(digits + letters)),
        Kind::Phone => digits >= 6,
        // Not a year, a span of years or a clause's number.
        _ => digits >= 2 && digits + letters >= 5 && !is_years(value),
    };
    let is_measure = text.next(end).is_some_and(|word| WORDS.measures.has(&word.key));
    (holds && !is_measure).then_some(Detection { span, kind })
}

fn is_years(value: &str) -> bool {
    value.split_once(['-', '/']).is_some_and(|(from, to)| {
        from.len() == 4
            && from.starts_with("20")
            && (to.len() == 2 || (to.len() == 4 && to.starts_with("20")))
    })
}

fn birth_date(text: &Text, words: Range<usize>) -> Option<Detection> {
    let first = text.words[words.clone()].iter().take(3).find(|word| !word.is("in") && !word.is_mark())?;
    let at = text.dates.partition_point(|date| date.span.end <= first.span.start);
    let span = match text.dates.get(at).filter(|date| date.span.overlaps(first.span)) {
        Some(date) => date.span,
        // A date that is partial or impossible is a date of birth all the same.
        None => {
            let start = text.within(first.span).start;
            let is_part = |at: usize| {
                let word = &text.words[at];
                word.has_digit()
                    || (word.is_mark() && word.gap == Gap::None && !word.is(","))
                    || (word.is_capital && text.next(at + 1).is_some_and(Word::has_digit))
            };
            let parts = (start..words.end)
                .take(6)
                .take_while(|&at| (at == start || text.next(at).is_some()) && is_part(at));
            let span = text.span(start..parts.filter(|&at| text.words[at].has_digit()).last()? + 1);
            Some(span).filter(|span| span.len() >= 4)?
        }
    };
    Some(Detection { span, kind: Kind::BirthDate })
}
