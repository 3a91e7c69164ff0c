//! Picks, from the names in a clause, those that an interest is in.

use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::{LINKS, has_legal_form, is_strong};
use crate::context::Context;
use crate::profile::keys::{Cue, List};

/// Whether the name at `at` is a person's, as in "my wife, Ada Quill, is".
fn is_person(cx: &Context, words: Phrase, at: usize, name: Phrase) -> bool {
    let before = &words[..words[..at].iter().rposition(Token::is_content).map_or(0, |it| it + 1)];
    let after = &words[at + 1..];
    let has_other = words.iter().enumerate().any(|(it, word)| it != at && word.name_words().is_some());
    let follows_relative = cx.words.holders.closes(before)
        && !words[before.len()..at].iter().any(|word| word.is_any(&[":", "-"]) || word.is_break())
        && !before.last().is_some_and(|word| word.is("'s"));
    let precedes_relative = after.first().is_some_and(|next| !next.is_content())
        && after.iter().take(3).enumerate().any(|(it, _)| cx.words.holders.at(after, it).is_some())
        && has_other
        && !before.last().is_some_and(|word| word.is_any(&LINKS));
    let is_subject = before.iter().all(|word| word.is_any(&["and", "but"]) || !word.is_content())
        && cx.words[Cue::Affirms].at(after, 0).is_some()
        && (has_other || cx.words.types.any(after))
        && !after[1..].iter().take(3).any(|word| word.is_any(&["my", "me"]));
    cx.is(List::Honorifics, &name[0]) && !is_strong(cx, name)
        || !has_legal_form(cx, name)
            && (follows_relative && (has_other || cx.words[Cue::Affirms].any(after))
                || !is_strong(cx, name) && (precedes_relative || is_subject))
}

/// Whether the words between two names join them in one list.
fn is_listed(cx: &Context, gap: Phrase) -> Option<bool> {
    let depth: Vec<usize> = depths(gap).collect();
    let join = (0..gap.len()).rfind(|&at| {
        depth[at] == 0 && (gap[at].is_any(&["and", ",", "&", "plus", "/", "+", "also"]) || gap[at].is_break())
    })?;
    let tail = &gap[join + 1..];
    let is_plain = tail.iter().all(|word| cx.is_everyday(word) || word.is_figure() || word.is_number());
    is_plain.then(|| !gap[join].is(",") && !gap[join].is_break())
}

/// The places of the entities' names in a clause whose names are single tokens.
pub(crate) fn entities(cx: &Context, words: Phrase) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    let mut fallback = None;
    for (at, depth) in depths(words).enumerate() {
        let Some(name) = words[at].name_words() else { continue };
        let (before, strong) = (&words[..at], is_strong(cx, name));
        let last =
            chosen.last().map(|&last| (last, is_strong(cx, words[last].name_words().unwrap_or_default())));
        let is_aside = depth > 0 && last.is_some_and(|(_, strong_before)| strong_before || !strong);
        if is_aside
            || cx.words[Cue::NotEntity].closes(before)
            || (last.is_some() && cx.words[Cue::OtherName].closes(before))
            || is_person(cx, words, at, name)
        {
            continue;
        }
        if cx.words[Cue::Intermediary].closes(before) {
            let is_holding =
                cx.words.types.first(words).is_some_and(|hit| hit.value.interest_type.is_security());
            fallback = fallback.or((!is_holding).then_some(at));
            continue;
        }
        let word_before = before.iter().rfind(|word| !word.is("the"));
        let is_linked = word_before.is_some_and(|word| word.is_any(&LINKS));
        // "a charity in Leeds": the name says where, not who.
        let is_place = !strong
            && word_before.is_some_and(|word| word.is_any(&["in", "at"]))
            && before.len() > 1
            && (cx.words[Cue::Indefinite].closes(&before[..at - 1])
                || cx.is(List::Bodies, &before[at - 2]) && !cx.words.types.closes(&before[..at - 1]));
        let is_adjective = words.get(at + 1).is_some_and(|next| {
            next.is_word() && !cx.is_everyday(next) && cx.words.types.at(words, at + 1).is_none()
                || cx.is(List::Bodies, next)
        }) && !strong
            && (!is_linked || cx.is(List::Bodies, &words[at + 1]))
            && at > 0;
        let Some((last, strong_before)) = last else {
            chosen.extend((!is_place && !is_adjective).then_some(at));
            continue;
        };
        let gap = &words[last + 1..at];
        let has_own_type = cx.words.types.find(gap).any(|hit| {
            gap[..hit.start].iter().any(|word| !word.is_content() || word.is_any(&["and", "plus", "also"]))
                && (hit.value.strong || gap.has("and"))
        });
        let goes_on = words[at + 1..]
            .iter()
            .find(|word| !word.is(","))
            .is_some_and(|next| next.is("and") || next.is("(") && words[last + 1].is("("));
        match is_listed(cx, gap) {
            _ if is_place || is_adjective => {}
            Some(with_and) if strong || with_and || goes_on || !strong_before => chosen.push(at),
            _ if strong && gap.has("and") && last > 1 && cx.words.types.closes(&words[..last - 1]) => {
                chosen.push(at)
            }
            _ if has_own_type
                && (strong || is_linked)
                && (strong_before || cx.words.types.any(&words[..last]) && gap.has("and")) =>
            {
                chosen.push(at)
            }
            _ if !strong_before
                && (strong
                    || is_linked
                        && !words[..last].last().is_some_and(|word| word.is_any(&["at", "for", "with"]))
                        && !word_before.is_some_and(|word| word.is_any(&["in", "on"]))) =>
            {
                *chosen.last_mut().expect("there is a last") = at
            }
            _ => {}
        }
    }
    // "Ada Quill, Tarn Ltd, director": of names set side by side, one that ends as a body's does is the entity.
    if chosen.len() == 2
        && words[chosen[0] + 1..chosen[1]].is_blank()
        && !is_strong(cx, words[chosen[0]].name_words().unwrap_or_default())
        && !words[chosen[0]..].has("and")
        && is_strong(cx, words[chosen[1]].name_words().unwrap_or_default())
    {
        chosen.remove(0);
    }
    if chosen.is_empty() { fallback.into_iter().collect() } else { chosen }
}
