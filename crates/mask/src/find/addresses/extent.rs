//! How far an address reaches on each side of its core.

use affiant_core::person::is_particle;

use crate::find::bodies::is_body_word;
use crate::lists::WORDS;
use crate::lists::is_title;
use crate::text::{Gap, Text, Word};

const LONGEST_ADDRESS: usize = 40;
const LONGEST_PART: usize = 6;
/// How many words and marks may lie between the last sure part of an address and its postal code.
const LONGEST_TAIL: usize = 14;

/// Whether a word can stand in an address.
pub(super) fn is_part(text: &Text, at: usize) -> bool {
    let word = &text.words[at];
    let key = &*word.key;
    let leads_on = || text.next(at + 1).is_some_and(|next| next.is_proper() || is_particle(&next.key));
    let leads_to_number = || (at + 1..at + 3).any(|at| text.next(at).is_some() && is_number(text, at));
    match () {
        () if text.next_is(at + 1, ":") || word.is_figure || (is_body_word(word) && key.len() > 2) => false,
        () if word.has_digit() => is_number(text, at) || word.is_capital,
        () if word.is_mark() => false,
        () if WORDS.units.has(key) => leads_to_number(),
        () if word.is_capital => {
            !word.is_common()
                || (key.len() > 2 || word.odds.place > 0.5) && leads_on() && !is_title(key)
                || key.len() == 2 && leads_to_number()
        }
        () if is_particle(key) || ["upon", "under"].contains(&key) => leads_on(),
        () => {
            !word.is_common()
                && (word.odds.place > 0.5
                    || WORDS.streets_after.has(key)
                    || (!word.is_ordinary || key.len() <= 3) && leads_to_number() && word.odds.place > 0.0)
        }
    }
}

/// The end of the run of address words at `start`, which has no comma or line break in it.
pub(super) fn part_end(text: &Text, start: usize) -> usize {
    let mut end = start;
    while end < text.words.len()
        && end - start < 2 * LONGEST_PART
        && (end == start || text.next(end).is_some())
    {
        let word = &text.words[end];
        let is_abbreviated = word.is(".")
            && text.before(end).is_some_and(|last| {
                last.is_letters()
                    && last.key.len() <= 4
                    && (last.key.len() < 3 || text.next(end + 1).is_some_and(Word::has_digit))
            });
        let is_joint = (is_abbreviated
            || (["-", "/", "'"].contains(&&*word.key) && word.gap == Gap::None)
            || word.is("#"))
            && text.next(end + 1).is_some()
            && is_part(text, end + 1);
        if !is_joint && !is_part(text, end) {
            break;
        }
        end += 1;
    }
    end
}

pub(super) fn start(text: &Text, mut start: usize, is_taken: &[bool]) -> usize {
    for _ in 0..LONGEST_PART {
        let comma = usize::from(
            text.before(start)
                .is_some_and(|word| word.is(",") || word.is("-") && word.gap == Gap::None || word.is("/")),
        );
        let Some(last) = start
            .checked_sub(1 + comma)
            .filter(|&last| !is_taken[last] && text.words[start].gap <= Gap::Line)
        else {
            break;
        };
        let word = &text.words[last];
        let name = (0..3).take_while(|back| text.before(last - back).is_some_and(Word::is_proper)).count();
        if comma == 0
            && text.next(start).is_some()
            && (is_number(text, last)
                || text.words[start].has_digit() && WORDS.units.has(&text.words[start - 1].key))
        {
            start = last;
        } else if WORDS.buildings.has(&word.key) && word.is_capital && name > 0 {
            start = last - name;
        } else if text.next(start).is_some()
            && (comma == 0
                && word.is_proper()
                && !word.in_body
                && !word.is_ordinary
                && word.odds.person < 0.9
                || comma == 1 && text.words[start].gap == Gap::None && is_number(text, last))
        {
            start = last;
        } else {
            break;
        }
    }
    start
}

/// The end of an address, with any postal code or region's code that closes it.
pub(super) fn end(text: &Text, core_end: usize, is_taken: &[bool]) -> usize {
    let end = last_part(text, core_end, is_taken);
    let closes =
        |at: usize| text.next(at + 1).is_none_or(|next| next.is_mark() && !next.is(":") || next.is_common());
    let is_code =
        |word: &Word| word.is_letters() && word.key.len() <= 3 && !word.is_common() && !word.is_ordinary;
    let mut lines = 0;
    for at in (end..text.words.len()).take(LONGEST_TAIL).take_while(|&at| !is_taken[at]) {
        let word = &text.words[at];
        lines += usize::from(word.gap == Gap::Line);
        if word.gap == Gap::Cell || lines > 3 || word.in_body {
            break;
        }
        let is_postal =
            (4..=6).contains(&word.key.len()) && word.key.bytes().all(|byte| byte.is_ascii_digit());
        if is_postal && !word.is_year() && closes(at) && (is_number(text, at) || is_coded_sum(text, at)) {
            return at + 1;
        }
        let is_between = match word.is_mark() {
            true => !".:;?!".contains(&word.key),
            false => {
                word.is_letters()
                    && (word.is_capital || word.is_rare || word.key.len() <= 2)
                    && (!word.is_common() || word.key.len() == 1)
            }
        };
        if !is_between {
            break;
        }
    }
    end + usize::from(
        text.next(end).is_some_and(|word| is_code(word) && word.gap == Gap::Space) && closes(end),
    )
}

/// A region's code may also be a currency's, as in "RS 24893".
fn is_coded_sum(text: &Text, at: usize) -> bool {
    text.before(at).is_some_and(|word| word.is_figure && word.is_letters() && word.key.len() == 2)
}

fn last_part(text: &Text, mut end: usize, is_taken: &[bool]) -> usize {
    let limit = end + LONGEST_ADDRESS;
    while end < limit {
        let is_abbreviation = text.words[end - 1].key.len() <= 3
            && text
                .words
                .get(end + 1)
                .is_some_and(|next| next.gap == Gap::Line || next.is(",") || WORDS.units.has(&next.key));
        let dot = usize::from(text.next_is(end, ".") && is_abbreviation);
        let from = end
            + dot
            + text.words[end + dot..]
                .iter()
                .take(2)
                .take_while(|word| word.is(",") && word.gap < Gap::Cell)
                .count();
        if text.words.get(from).is_none_or(|word| word.gap == Gap::Cell) {
            break;
        }
        let to =
            (from..part_end(text, from)).find(|&at| is_taken[at]).unwrap_or_else(|| part_end(text, from));
        let part = &text.words[from..to];
        if part.is_empty() || part.iter().any(|word| word.in_body) && from > end {
            break;
        }
        let is_known =
            part.iter().any(|word| word.odds.place > 0.5 || word.has_digit() || WORDS.units.has(&word.key));
        let is_person = part.len() > 1 && part.iter().all(|word| word.odds.person > 0.9);
        let is_whole = text.next(to).is_none_or(|next| next.is_mark() && !next.is(":"));
        let is_numbering = part[0].has_digit()
            && part[0].key.len() <= 2
            && (text.next_is(from + 1, ".") || text.next_is(from + 1, ")"));
        let holds = if text.words[end..=from].iter().any(|word| word.gap == Gap::Line) {
            !is_numbering
                && (is_whole
                    || part.iter().any(|word| word.has_digit() && (part.len() > 1 || word.key.len() == 5)))
                && (is_known || part.len() <= 2 && !part.iter().all(|word| word.is_ordinary))
        } else {
            from == end || is_known || !part.iter().all(|word| word.is_ordinary)
        };
        if !holds || (is_person && from > end) {
            break;
        }
        end = to;
    }
    end
}

pub(super) fn is_number(text: &Text, at: usize) -> bool {
    let is_joined = |mark: usize, other: usize| {
        text.words.get(mark..mark + 2).is_some_and(|pair| pair.iter().all(|word| word.gap == Gap::None))
            && [",", ".", ":"].contains(&&*text.words[mark].key)
            && text.words[other].has_digit()
    };
    let is_decimal = is_joined(at + 1, at + 2) || (at >= 2 && is_joined(at - 1, at - 2));
    text.words.get(at).is_some_and(|word| {
        word.key.starts_with(|c: char| c.is_ascii_digit()) && word.key.len() <= 6 && !word.is_figure
    }) && !is_decimal
        && !text.next(at + 1).is_some_and(|next| WORDS.measures.has(&next.key) || next.is("%"))
}
