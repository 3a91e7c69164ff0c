//! People's names: after a title, a cue or a label, or on the model's word.

use std::ops::Range;

use affiant_core::person::{is_generation, is_particle};

use super::bodies::is_body_word;
use super::detection::Detection;
use super::lower;
use crate::kind::Kind;
use crate::lists::is_title;
use crate::lists::{LABELS, WORDS};
use crate::text::{Gap, Text, Word};

const LONGEST_NAME: usize = 9;
/// A name wrongly hidden still turns back, and a name missed is sent, so the bar is low.
const LIKELY: f32 = 0.2;
const POSSIBLE: f32 = 0.04;
const SURE: f32 = 0.9;

fn person(text: &Text, words: Range<usize>) -> Detection {
    Detection { span: text.span(words), kind: Kind::Person }
}

pub(super) fn find(text: &Text) -> Vec<Detection> {
    let (places, keys) = text.keys(0..text.words.len());
    let mut names = Vec::new();
    for (index, &at) in places.iter().enumerate() {
        let word = &text.words[at];
        let after = |at: usize, marks: &str| {
            at + usize::from(text.next(at).is_some_and(|word| word.is_mark() && marks.contains(&word.key)))
        };
        let unless_body = |start: usize| {
            text.next(start).and(run(text, start)).filter(|name| !text.words[name.start].in_body)
        };
        if is_title(&word.key) && (word.is_capital || word.key.len() <= 3) {
            // "Professor Emeritus", "Lord Mayor" and "Master Plan" have no name in them.
            let start = after(at + 1, ".");
            let is_name =
                |name: &Range<usize>| word.key.len() <= 4 || name.len() > 1 || !text.words[start].is_ordinary;
            let is_street = word.is("dr")
                && text.before(at).is_some_and(Word::is_proper)
                && text.before(at - 1).is_some_and(Word::has_digit);
            names.extend(text.next(start).and(run(text, start)).filter(|name| is_name(name) && !is_street));
        } else if WORDS.relatives.has(&word.key)
            && text
                .before(at)
                .is_some_and(|word| ["my", "his", "her", "our", "s", "civil"].contains(&&*word.key))
        {
            names.extend(
                unless_body(after(at + 1, ",(")).filter(|name| text.words[name.start].odds.body < SURE),
            );
        } else if let Some(length) = LABELS.before_names.starts(&keys[index..]) {
            names.extend(unless_body(after(places[index + length - 1] + 1, ":,")));
        } else if word.is("s")
            && text.before(at).is_some_and(|word| word.is("/"))
            && text.next_is(at + 1, "/")
        {
            names.extend(unless_body(at + 2));
        } else if word.is_initial()
            && text.before(at).is_none_or(|word| !word.is_letters())
            && !word.is_common()
        {
            // An initial and a surname that is no everyday word.
            names.extend(unless_body(at).filter(|name| name.len() == 2 && text.words[at + 1].is_rare));
        } else if word.is_proper()
            && !word.is_ordinary
            && !word.in_body
            && text.next(at + 1).is_some_and(Word::is_initial)
        {
            // A middle initial. Without the model, "Band C. Then" would pass for one.
            let is_entity = word.odds.person + word.odds.body + word.odds.place + word.odds.other > 0.5;
            names.extend(
                run(text, at)
                    .filter(|name| is_entity && name.len() > 2 && !text.words[name.end - 1].is_initial()),
            );
        }
    }
    names.extend(tagged(text));
    names.into_iter().map(|name| person(text, name)).collect()
}

fn is_part(word: &Word) -> bool {
    word.is_proper() && !is_body_word(word)
}

/// The name that starts at a word: initials, particles and words with capitals.
fn run(text: &Text, start: usize) -> Option<Range<usize>> {
    let (mut at, mut end) = (start, start);
    while let Some(word) =
        if at == start { text.words.get(at) } else { text.next(at) }.filter(|_| at - start < LONGEST_NAME)
    {
        let is_label = text.next_is(at + 1, ":") && end > start && word.is_ordinary;
        if word.is_initial() && !word.is_figure {
            let dotted = text.next_is(at + 1, ".");
            // "I" and "A" are words too.
            if dotted || !word.is_common() || text.next(at + 1).is_some_and(|next| next.is_proper()) {
                end = if at == start { end } else { at + 1 };
                at += usize::from(dotted);
            } else {
                break;
            }
        } else if is_part(word) && !is_label {
            end = at + 1;
        } else if !is_particle(&word.key) {
            break;
        }
        at += 1;
    }
    text.words[start..end].iter().any(|word| word.is_letters() && !word.is_initial()).then_some(start..end)
}

/// The names that a labelled value starts with, or lists.
pub(super) fn labelled(text: &Text, words: Range<usize>) -> Vec<Detection> {
    let (mut names, mut at) = (Vec::<Range<usize>>::new(), words.start);
    loop {
        while at < words.end
            && (is_title(&text.words[at].key)
                || text.words[at].is_mark()
                || (text.words[at].is("s") && text.next_is(at + 1, "/")))
        {
            at += 1;
        }
        let name = lower::labelled(text, at..words.end)
            .filter(|_| names.is_empty() || text.words[at].is_rare)
            .or_else(|| run(text, at).filter(|name| name.start < words.end));
        let Some(mut name) = name.map(|name| name.start..name.end.min(words.end)) else { break };
        let found = &text.words[name.clone()];
        // A name is not followed by more of a phrase in capitals, as "Quantity" is by "Surveyor".
        let is_phrase = name.len() == 1
            && text
                .next(name.end)
                .is_some_and(|next| name.end < words.end && next.is_letters() && !next.is("and"));
        let is_further = !names.is_empty()
            && (name.len() == 1
                || text.words[name.end - 1].is_ordinary
                || WORDS.buildings.has(&text.words[name.end - 1].key)
                || found[0].odds.place > 0.5);
        if found.iter().any(|word| word.in_body)
            || (is_phrase && found[0].odds.person < LIKELY)
            || is_further && found[0].odds.person < LIKELY
        {
            break;
        }
        // The surname first, as in "OBI, Ada".
        if name.len() == 1
            && text.next_is(name.end, ",")
            && let Some(given) = run(text, name.end + 1).filter(|given| given.end == words.end)
        {
            name.end = given.end;
        }
        at = name.end;
        names.push(name);
        match text.words[at..words.end].first() {
            Some(word) if word.gap == Gap::Line => {}
            Some(word) if [",", ";", "&", "and", "/"].contains(&&*word.key) => at += 1,
            _ => break,
        }
    }
    names.into_iter().map(|name| person(text, name)).collect()
}

/// What the model takes for names, widened to the whole of each.
fn tagged(text: &Text) -> Vec<Range<usize>> {
    let is_over = |word: &Word, bar: f32| {
        word.odds.person > bar
            && word.is_letters()
            && !word.is_initial()
            && !word.is_figure
            && !word.is_common()
            && word.key.len() > 1
    };
    let is_seed =
        |word: &Word| is_over(word, if word.is_ordinary || !word.is_capital { 0.5 } else { LIKELY });
    let is_rare = |word: &Word| word.is_proper() && !word.is_ordinary;
    // Two rare words together need less of the model's belief than one.
    let is_pair = |at: usize| {
        let first = &text.words[at];
        let Some(second) = text.next(at + 1).filter(|word| is_rare(word) && first.odds.place < 0.5) else {
            return false;
        };
        let are_unknown = first.is_proper() && first.is_rare && second.is_rare;
        is_rare(first) && is_over(first, POSSIBLE)
            || are_unknown && first.odds.person + second.odds.person > POSSIBLE / 2.0
            || first.is_proper() && WORDS.everyday_given.has(&first.key) && second.is_rare
    };
    let joins = |word: &Word| {
        is_seed(word) || (is_part(word) && (!word.is_ordinary || word.odds.person > LIKELY / 2.0))
    };
    let (mut names, mut at) = (Vec::new(), 0);
    while at < text.words.len() {
        if !is_seed(&text.words[at]) && !is_pair(at) {
            at += 1;
            continue;
        }
        let name = widen(text, at, joins);
        at = name.end;
        let words = &text.words[name.clone()];
        let is_full_name =
            words.iter().filter(|word| word.odds.person > SURE && word.is_letters()).count() > 1;
        // With no comma after it, a name runs into the post and the company that follow.
        let runs_on = is_full_name && (at..at + 3).all(|at| text.next(at).is_some_and(|word| word.in_body));
        // An everyday word has a capital for another reason at the start of a line or a sentence.
        let is_first = text.before(name.start).is_none_or(Word::is_mark);
        let is_everyday =
            words.iter().all(|word| word.is_ordinary || !word.is_letters() || word.is_initial())
                && !is_full_name
                && (is_first || words.iter().all(|word| word.odds.person < SURE))
                && !words.iter().any(|word| WORDS.everyday.has(&word.key) && word.odds.person > SURE);
        if !is_everyday && (runs_on || !words.iter().any(|word| word.in_body)) {
            names.push(name);
        }
    }
    names
}

/// A word with the words on both sides that join it, and the initials and particles among them.
pub(super) fn widen(text: &Text, at: usize, joins: impl Fn(&Word) -> bool) -> Range<usize> {
    let is_between = |at: usize| {
        let word = &text.words[at];
        word.is_initial()
            || is_particle(&word.key)
            || (word.is(".")
                && text.before(at).is_some_and(|word| {
                    word.is_letters()
                        && word.key.chars().count() == 1
                        && (word.is_capital || word.odds.person > LIKELY)
                }))
            || (word.key.len() == 1 && word.is_letters() && word.odds.person > LIKELY)
    };
    let (mut name, mut left, mut right) = (at..at + 1, at, at + 1);
    while let Some(word) =
        text.before(left).filter(|word| at - left < LONGEST_NAME && (joins(word) || is_between(left - 1)))
    {
        left -= 1;
        // Not the letter of "Band C." or of a list.
        let is_lettering = text.before(left).is_some_and(|word| {
            word.is_common() && word.is_capital && !is_title(&word.key) && text.next_is(left + 1, ".")
        });
        if joins(word) || (word.is_initial() && !is_lettering) || (is_particle(&word.key) && word.is_capital)
        {
            name.start = left;
        }
    }
    while let Some(word) = text.next(right).filter(|word| {
        right - at < LONGEST_NAME && (joins(word) || is_between(right) || is_generation(&word.key))
    }) {
        right += 1;
        if joins(word) || is_generation(&word.key) {
            name.end = right;
        }
    }
    name
}
