//! Addresses that are given as the meeting of two streets.

use std::ops::Range;

use super::extent::part_end;
use crate::lists::{LABELS, WORDS};
use crate::text::{Text, Word};

const LONGEST_STREET: usize = 7;

fn is_and(word: &Word) -> bool {
    word.is("and") || word.is("&")
}

/// The end of the street's name at `start`, which may open with a word in lower case.
fn street_end(text: &Text, start: usize) -> Option<usize> {
    let first = text.next(start).filter(|word| !word.is_common() && !word.is_mark())?;
    let from = start + usize::from(!first.is_capital);
    let named =
        (from..from + LONGEST_STREET).take_while(|&at| text.next(at).is_some_and(Word::is_proper)).count();
    let end = if text.next(from).is_some() { part_end(text, from).max(from + named) } else { from };
    (end > from || first.is_rare).then_some(end)
}

/// As in "the corner of Tarn Road and Quill Walk".
pub(super) fn find(text: &Text) -> Vec<Range<usize>> {
    let (places, keys) = text.keys(0..text.words.len());
    let junction = |index: usize| {
        let first = places[index + LABELS.before_junctions.starts(&keys[index..])? - 1] + 1;
        let street = (first..first + LONGEST_STREET).take_while(|&at| text.next(at).is_some());
        let and = street
            .take_while(|&at| {
                is_and(&text.words[at]) || !text.words[at].is_common() || text.words[at].is_capital
            })
            .find(|&at| is_and(&text.words[at]))?;
        let is_named = |word: &Word| word.is_proper() || WORDS.streets.has(&word.key);
        let end = street_end(text, and + 1).filter(|_| text.words[first..and].iter().any(is_named))?;
        Some(places[index]..end)
    };
    (0..keys.len()).filter_map(junction).collect()
}
