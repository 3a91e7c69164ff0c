//! Cuts a passage into sentences, and a sentence into clauses.

use affiant_layout::{Phrase, PhraseExt, depths};

use crate::context::Context;
use crate::names;
use crate::profile::keys::{Cue, List};

fn cut<'a>(words: Phrase<'a>, starts: impl IntoIterator<Item = usize>) -> Vec<Phrase<'a>> {
    let (mut pieces, mut from) = (Vec::new(), 0);
    for start in starts.into_iter().chain([words.len()]) {
        if !words[from..start].is_blank() {
            pieces.push(&words[from..start]);
            from = start;
        }
    }
    pieces
}

pub(crate) fn sentences<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<Phrase<'a>> {
    let depth: Vec<usize> = depths(words).collect();
    let is_balanced =
        words.iter().filter(|word| word.is("(")).count() == words.iter().filter(|word| word.is(")")).count();
    let starts = (2..words.len()).filter(|&at| {
        let (last, stop, next) = (&words[at - 2], &words[at - 1], &words[at]);
        // A bracketed instruction is a sentence of its own, even with the answer on its line.
        if stop.is(")")
            && depth[at] == 0
            && (depth[..at].iter().all(|&it| it > 0) || last.is_any(&[".", "?"]))
            && next.is_content()
        {
            return true;
        }
        // A line that ends in a name often has no stop.
        if next.is_any(&["if", "please", "p.s"])
            && next.is_capitalised()
            && stop.is_word()
            && !words.is_capitals()
        {
            return stop.is_capitalised() && !cx.is(List::Grammar, stop);
        }
        if !stop.is_any(&[".", "?", "!"])
            || (depth[at - 1] > 0 && is_balanced)
            || (next.glued && !next.is_capitalised())
            || !(next.is_content() || next.is("(") || next.is_break())
        {
            return false;
        }
        if !stop.is(".") {
            return !(stop.is("!") && cx.is(List::LegalForms, next));
        }
        let opens_sentence = next.is_any(&[
            "i", "my", "he", "she", "we", "they", "it", "this", "the", "no", "none", "nothing", "neither",
            "please", "there", "also",
        ]) && next.is_capitalised();
        let is_initial = last.is_word()
            && last.text.len() == 1
            && last.is_capitalised()
            && !(at > 2 && cx.words[Cue::Band].closes(&words[..at - 2]))
            && !(at > 2 && words[at - 3].is("/"));
        // "J.P." opens a name, and so does "A.G." unless one comes before it.
        let are_initials = last.text.contains('.')
            && last.text.split('.').all(|it| it.len() == 1 && it.starts_with(char::is_uppercase))
            && !last.is("na")
            && !(cx.is(List::LegalForms, last) && at > 2 && !cx.is(List::Grammar, &words[at - 3]));
        let is_short_form = (cx.is(List::Abbreviations, last) && (!last.is("no") || next.is_number()))
            || is_initial
            || are_initials
            || last.is_any(&["eg", "ie", "us", "uk"]) && last.text.contains('.');
        let goes_on = cx.is(List::LegalForms, next)
            || ((cx.is(List::LegalForms, last) || last.is("etc") || last.text.contains('.'))
                && !next.is_capitalised()
                && !next.is("i"));
        opens_sentence && !last.is("eg")
            || !(is_short_form || goes_on || (next.is("(") && cx.is(List::LegalForms, last)))
    });
    cut(words, starts)
}

/// The clauses of a sentence whose names are single tokens. Each keeps the words that join it to the last.
pub(crate) fn clauses<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<Phrase<'a>> {
    let depth: Vec<usize> = depths(words).collect();
    let holders: Vec<_> = cx.words.holders.find(words).collect();
    let is_within = |words: Phrase, most: usize| {
        words.iter().filter(|it| it.is_content() && !it.is("'s")).nth(most).is_none()
    };
    let (mut starts, mut from, mut at) = (Vec::new(), 0, 1);
    while at < words.len() {
        let so_far = &words[from..at];
        let is_inside =
            depth[at] > 0 && !words[at].is("(") || holders.iter().any(|hit| hit.start < at && at < hit.end);
        let exception = cx.words[Cue::Exception].at(words, at).filter(|_| {
            depth[at] <= 1
                && (cx.words[Cue::Negation].any(words) || cx.words[Cue::Nil].opening(words).is_some())
        });
        let opening = cx.words[Cue::ClauseStart].at(words, at).filter(|_| !is_inside);
        // "Tarn Ltd, my wife, £500" is a list of facts, and "neither I nor my wife" one subject.
        let opening = opening.filter(|hit| {
            let rest = &words[hit.end..];
            let has_verb =
                || cx.words[Cue::Affirms].any(&words[at..]) || cx.words[Cue::Negation].any(&words[at..]);
            let is_possessive = words[hit.end - 1].is_any(&["my", "our", "his", "her"]);
            let shares_subject =
                so_far.iter().all(|word| word.name_words().is_none_or(|name| !names::is_strong(cx, name)))
                    && !cx.words[Cue::Affirms].any(so_far)
                    && !cx.words.types.any(so_far)
                    && (so_far.has("neither") || cx.words.holders.any(so_far))
                    && !words[at].is(";")
                    && !cx.words[Cue::Nil].any(so_far);
            let is_only_name = from == 0
                && matches!(so_far.trimmed(), [only] if only.name_words().is_some_and(|name| name.len() > 1))
                && !words[at].is(";");
            !shares_subject
                && !is_only_name
                && (!is_possessive
                    || has_verb()
                        && cx.words[Cue::Affirms]
                            .first(rest)
                            .or_else(|| cx.words[Cue::Negation].first(rest))
                            .is_some_and(|verb| verb.start <= 9))
        });
        let is_pause = depth[at] == 0 && (words[at].is_any(&["-", ",", ":"]) || words[at].is_break())
            || words[at].is("(") && depth[at] == 1;
        let is_short_answer = is_pause && is_within(so_far, 4) && {
            let is_topic = cx.rules.topics.any(so_far) && words[at].is(",");
            !is_topic
                && (cx.words[Cue::Nil].whole(so_far).is_some() || cx.words[Cue::Yes].whole(so_far).is_some())
        };
        let is_short_answer = is_short_answer
            || (words[at].is("/")
                && !words[at].glued
                && is_within(so_far, 3)
                && cx.words[Cue::Nil].whole(&words[at..]).is_some());
        let ends_exception = words[at].is_any(&[",", "i"])
            && depth[at] == 0
            && from == 0
            && cx.words[Cue::Exception].opening(so_far).is_some()
            && cx.words[Cue::Negation].any(&words[at..]);
        // "shares in a private company, and bonds of Tarn plc"
        let ends_unnamed = depth[at] == 0
            && words[at].is_any(&["and", "plus"])
            && so_far.iter().all(|word| word.name_words().is_none())
            && cx.words[Cue::Indefinite].any(so_far)
            && cx.words.types.any(so_far)
            && !cx.words[Cue::Negation].any(so_far)
            && words[at..].iter().any(|word| word.name_words().is_some())
            && cx.words.types.first(&words[at..]).is_some_and(|hit| hit.start <= 4);
        let is_short_answer = is_short_answer || ends_unnamed;
        let start = exception
            .as_ref()
            .map(|hit| if words[at].is_any(&["none", "nothing"]) { hit.end - 1 } else { at });
        if let Some(start) = start.or((opening.is_some() || is_short_answer || ends_exception).then_some(at))
        {
            starts.push(start);
            from = start;
        }
        at = exception.or(opening).map_or(at + 1, |hit| hit.end);
    }
    if let Some(hit) =
        cx.words[Cue::Exception].opening(words).filter(|hit| words[hit.start].is_any(&["none", "nothing"]))
    {
        starts.insert(0, hit.end - 1);
    }
    starts.dedup();
    cut(words, starts)
}
