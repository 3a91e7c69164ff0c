//! Finds the address or description of a piece of land in an answer.

use affiant_layout::{Phrase, PhraseExt, Token, depths};

use crate::context::Context;
use crate::profile::keys::{Cue, List};

fn has_digit(word: &Token) -> bool {
    word.is_number() || word.is_word() && word.text.contains(|c: char| c.is_ascii_digit())
}

/// Where a description such as "field adjoining" starts, if some words end with one, or else their length.
fn described_from(cx: &Context, words: Phrase) -> usize {
    let bearing = cx.words[Cue::Bearing].find(words).find(|it| it.end == words.len());
    let parcel =
        bearing.and_then(|it| cx.words[Cue::Parcel].find(&words[..it.start]).find(|own| own.end == it.start));
    parcel.map_or(words.len(), |it| it.start - usize::from(it.start > 0 && words[it.start - 1].is_number()))
}

/// The runs of words that could be an address, in order. Each has a house's number, a kind of street or of
/// building, or, if `is_expected`, just a place's name.
pub(super) fn addresses<'a>(cx: &Context<'a>, words: Phrase<'a>, is_expected: bool) -> Vec<Phrase<'a>> {
    let depth: Vec<usize> = depths(words).collect();
    let is_caseless = words.is_capitals()
        || !words.iter().skip(1).any(Token::is_capitalised) && words.iter().any(has_digit);
    let is_cue = |cue: Cue, at: usize| cx.words[cue].at(words, at).is_some();
    let is_proper = |at: usize| {
        let Some(word) = words.get(at).filter(|_| depth[at] == 0) else { return false };
        let is_plain = cx.is_everyday(word)
            || cx.words.holders.at(words, at).is_some()
            || cx.words.subjects.at(words, at).is_some()
            || is_cue(Cue::Tenure, at)
            || cx.is(List::NotNames, word) && word.text.len() > 3;
        let is_inside = at > 0
            && (words[at - 1].is_capitalised() && !is_caseless && at > 1 || has_digit(&words[at - 1]))
            && !cx.is(List::Grammar, word);
        let leads = !is_caseless
            && words.get(at + 1).is_some_and(Token::is_capitalised)
            && (!cx.is(List::Grammar, word) || word.is("the"))
            && !is_cue(Cue::Past, at);
        let is_plot = is_cue(Cue::Plot, at) && words.get(at + 1).is_some_and(has_digit);
        is_plot
            || has_digit(word)
            || word.is_word()
                && (word.is_capitalised() || is_caseless)
                && (!is_plain || is_inside && !is_caseless || leads || is_cue(Cue::Street, at))
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        if !is_proper(at) {
            at += 1;
            continue;
        }
        let mut end = at + 1;
        let has_street = |end: usize| (at..end).any(|it| is_cue(Cue::Street, it));
        while let Some(next) = words.get(end) {
            // After one street, a number and another street are a second address.
            let is_another = |from: usize| {
                has_street(end)
                    && (at..end).any(|it| words[it].is_number())
                    && words.get(from).is_some_and(Token::is_number)
                    && (from + 1..words.len().min(from + 5)).any(|it| is_cue(Cue::Street, it))
            };
            let is_count = |it: usize| {
                words[it].is_number()
                    && words.get(it + 1).is_some_and(|next| {
                        next.is_word() && !next.is_capitalised() && !is_caseless && !next.is("and")
                    })
            };
            let joins = next.is_any(&[",", "/", "&", "'s"])
                || next.is(".") && words[end - 1].text.len() <= 3
                || next.is("-") && next.glued
                || cx.is_cue(Cue::PlaceLink, next) && !is_caseless
                || next.is("and") && words[end - 1].is_number();
            end += match () {
                () if is_another(end) && words[end - 1].is_word() && !is_cue(Cue::Plot, end - 1) => break,
                () if is_proper(end) && !is_count(end) || next.is("'s") => 1,
                // "Fulton Ave., Marion"
                () if joins
                    && next.is(".")
                    && words.get(end + 1).is_some_and(|it| it.is(","))
                    && is_proper(end + 2)
                    && !is_another(end + 2) =>
                {
                    3
                }
                () if joins && is_proper(end + 1) && !is_another(end + 1) && !is_count(end + 1) => 2,
                () => break,
            };
        }
        let run = &words[at..end];
        let is_day = run.iter().all(|it| it.is_number() || cx.is(List::NotNames, it));
        let is_numbered = run.iter().any(has_digit) && run.iter().any(|it| it.is_word());
        let is_opening_word = run.size() == 1 && (at == 0 || !words[at - 1].is_content());
        let is_place = is_expected && !is_opening_word && !is_caseless && run.size() > 1;
        if !is_day
            && run.size() > 1
            && (has_street(end) && (is_expected || is_numbered) || is_numbered && is_expected)
            || is_place && !is_day
        {
            found.push(&words[described_from(cx, &words[..at])..end]);
        }
        at = end;
    }
    found
}
