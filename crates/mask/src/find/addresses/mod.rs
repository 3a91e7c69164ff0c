//! Postal addresses. Each is grown from a part that can be nothing else.

mod extent;
mod junctions;

use std::ops::Range;

use affiant_core::person::is_particle;

use self::extent::{end, is_number, is_part, part_end, start};
use super::detection::Detection;
use crate::kind::Kind;
use crate::lists::{LABELS, WORDS};
use crate::text::{Text, Word};

pub(super) fn find(text: &Text, found: &[Detection]) -> Vec<Detection> {
    let mut cores: Vec<Range<usize>> = (0..text.words.len()).filter_map(|at| core(text, at)).collect();
    cores.extend(junctions::find(text));
    let (places, keys) = text.keys(0..text.words.len());
    for index in 0..keys.len() {
        let Some(length) = LABELS.before_addresses.starts(&keys[index..]) else { continue };
        let mut rest =
            places[index + length..].iter().take(4).skip_while(|&&at| WORDS.fillers.has(&text.words[at].key));
        if let Some(&at) =
            rest.next().filter(|&&at| text.next(at).is_some() && is_part(text, at) && !text.words[at].in_body)
        {
            let part = at..part_end(text, at);
            cores.extend(
                (part.len() > 1 && text.words[part.clone()].iter().any(Word::is_letters)).then_some(part),
            );
        }
    }
    let mut is_taken = vec![false; text.words.len()];
    for find in found {
        let words = text.within(find.span);
        match find.kind {
            Kind::Address => cores.push(words),
            Kind::Postcode => cores.extend(town_before(text, words.start).map(|start| start..words.end)),
            Kind::Person => {}
            // A long ZIP code, or a house number beside another number, looks like a telephone's.
            Kind::Phone
                if words.len() == 2
                    || text.text[find.span.range()].find('-') == Some(5) && words.len() == 3 => {}
            _ => is_taken[words].fill(true),
        }
    }
    let grown = cores
        .into_iter()
        .filter(|core| !is_taken[core.start])
        .map(|core| start(text, core.start, &is_taken)..end(text, core.end, &is_taken));
    grown.map(|words| Detection { span: text.span(words), kind: Kind::Address }).collect()
}

/// A street, a flat or a box, if the word at `at` says so.
fn core(text: &Text, at: usize) -> Option<Range<usize>> {
    let word = &text.words[at];
    if word.in_body && text.next(at + 1).is_some_and(|next| next.in_body) {
        return None;
    }
    let key = &*word.key;
    let after = at + 1 + usize::from(text.next_is(at + 1, ".") || text.next_is(at + 1, "#"));
    let number_follows = text.next(after).is_some() && is_number(text, after);
    if WORDS.units.has(key) && number_follows {
        // A form has boxes and units of its own.
        let is_post = text.words[..at]
            .iter()
            .rev()
            .take(3)
            .any(|word| ["po", "o"].contains(&&*word.key) || word.has_digit() && word.key.len() > 2);
        let goes_on =
            text.next_is(after + 1, ",") && text.next(after + 2).is_some() && is_part(text, after + 2);
        let start = (at.saturating_sub(4)..at)
            .find(|&at| text.words[at].is("p") || text.words[at].is("po"))
            .filter(|_| is_post)
            .unwrap_or(at);
        return (!["box", "unit"].contains(&key) || is_post || goes_on).then_some(start..after + 1);
    }
    let is_named = |word: &Word| {
        word.is_letters() && !word.is_figure && (!word.is_common() || word.is_capital && word.key.len() > 2)
    };
    let name_before = |test: &dyn Fn(&Word) -> bool| {
        (0..4).take_while(|back| text.before(at - back).is_some_and(test)).count()
    };
    if WORDS.homes.has(key)
        && word.is_capital
        && !word.in_body
        && text.before(at).is_some_and(Word::is_proper)
    {
        return Some(at - name_before(&Word::is_proper)..at + 1);
    }
    if WORDS.streets.has(key) {
        let length = name_before(&|it| {
            (is_named(it) && (it.is_capital || !word.is_capital))
                || it.is("'")
                || it.is("s")
                || (it.has_digit() && it.key.ends_with(['t', 'd', 'h']))
        });
        let start = at - length;
        let number = start.checked_sub(1 + usize::from(text.before(start).is_some_and(|word| word.is(","))));
        let is_plain = WORDS.plain_streets.has(key);
        let is_proper = length > 0 && text.words[at - 1].is_capital;
        if let Some(number) =
            number.filter(|&number| length > 0 && text.next(start).is_some() && is_number(text, number))
            && (is_proper && word.is_capital || is_plain || key.len() == 2 || text.words[at - 1].is_rare)
            && !(word.in_body && text.words[number].is_year())
        {
            return Some(number..at + 1);
        }
        let length = name_before(&Word::is_proper);
        if is_plain && length > 0 && !word.in_body {
            return Some(at - length..at + 1);
        }
    }
    if number_follows && !word.in_body && word.is_letters() && !word.is_common() {
        let is_street = WORDS.street_endings.ends(key) && !word.is_ordinary;
        let is_last_word = WORDS.streets_after.has(key) && text.before(at).is_some_and(Word::is_proper);
        // An unknown name beside a number, with more to show that it is an address.
        let name = at - name_before(&|it| it.is_proper() || is_particle(&it.key));
        let is_numbered_twice = text.before(name).is_some() && is_number(text, name - 1) && !word.is_ordinary;
        let is_place = word.odds.place > 0.5 && !text.words[after].is_year();
        if is_street
            || is_last_word
            || (word.is_capital
                && after == at + 1
                && (is_numbered_twice && word.odds.place + word.odds.person + word.odds.body > 0.3
                    || is_place))
        {
            return Some(name..after + 1);
        }
    }
    // In lower case, the number that follows is all that shows a street's name.
    if WORDS.streets_before.has(key) && !word.is_ordinary && word.is_lower {
        let name = (after..after + 4)
            .take_while(|&at| text.next(at).is_some_and(|it| it.is_letters() && !it.is_common()));
        let end = after + name.count();
        if end > after && text.next(end).is_some() && is_number(text, end) {
            return Some(at..end + 1);
        }
    }
    if WORDS.streets_before.has(key)
        && (word.is_capital || after > at + 1 || text.before(at).is_some_and(Word::has_digit))
        && text.next(after).is_some()
        && is_part(text, after)
    {
        let end = part_end(text, after);
        let has_number = text.words[after..end].iter().any(Word::has_digit)
            || text.before(at).is_some_and(Word::has_digit);
        return (has_number && end > after).then_some(at..end);
    }
    // A state and its ZIP code.
    let is_state =
        key.len() == 2 && text.text[word.span.range()].bytes().all(|byte| byte.is_ascii_uppercase());
    if is_state && number_follows && text.words[after].key.len() == 5 {
        let is_long = text.next_is(after + 1, "-") && text.next(after + 2).is_some_and(Word::has_digit);
        return town_before(text, at).map(|start| start..after + if is_long { 3 } else { 1 });
    }
    (is_number(text, at)
        && !word.is_year()
        && text.before(at).is_some_and(|word| word.is("at"))
        && text
            .next(at + 1)
            .is_some_and(|next| next.is_proper() && !next.is_ordinary && !next.in_body && next.key.len() > 3))
    .then_some(at..at + 2)
}

/// Where the town before a postcode starts.
fn town_before(text: &Text, at: usize) -> Option<usize> {
    let end = at - usize::from(text.before(at).is_some_and(|word| word.is(",")));
    let length = (0..3)
        .take_while(|back| text.before(end - back).is_some_and(|word| word.is_proper() && !word.in_body))
        .count();
    (length > 0).then(|| end - length)
}
