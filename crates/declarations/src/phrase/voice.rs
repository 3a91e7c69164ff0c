//! Whose words a sentence is: the form's, a third party's or the declarant's.

use affiant_layout::{Phrase, PhraseExt, depths};

use crate::context::Context;
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

pub(crate) fn is_first_person(words: Phrase) -> bool {
    words.iter().any(|word| word.is_any(&["i", "my", "me", "myself", "mine", "undersigned"]))
}

fn is_second_person(words: Phrase) -> bool {
    words.iter().any(|word| word.is_any(&["you", "your", "yours", "yourself"]))
}

pub(crate) fn is_question(words: Phrase) -> bool {
    let start = words.iter().position(|word| word.is_content()).unwrap_or(words.len());
    let asks = words.iter().zip(depths(words)).skip(start).any(|(word, depth)| depth == 0 && word.is("?"));
    asks && words.size() > 0
}

/// What follows "Your answer:" or the like at the start of a sentence.
pub(crate) fn after_answer_label<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Option<Phrase<'a>> {
    let [your, label, separator, rest @ ..] = words else { return None };
    let is_label = your.is("your")
        && (separator.is_any(&[":", "-", "=", ">"]) || separator.is_break())
        && (label.is_in(Wording::ReplyLabel) || cx.words.columns.whole(&words[..2]) == Some(Column::Answer));
    is_label.then_some(rest)
}

/// Whether a sentence is the form speaking to the person who fills it in.
pub(crate) fn is_guidance(cx: &Context, words: Phrase) -> bool {
    if cx.words[Cue::Example].opening(words).is_some() || cx.words[Cue::Placeholder].whole(words).is_some() {
        return true;
    }
    let is_waived = cx.words[Cue::NotRequired].any(words)
        && words.iter().take(3).any(|word| word.is_any(&["this", "not"]))
        && !words.has("if");
    let is_reply = is_waived
        || [Cue::Refused, Cue::Redacted, Cue::Unreadable].iter().any(|&cue| cx.words[cue].any(words))
        || cx.words[Cue::Deferred]
            .first(words)
            .is_some_and(|hit| hit.start <= 2 && !is_second_person(&words[..hit.end]))
            && !words.has("if");
    let instructs = cx.words[Cue::Instruction].opening(words);
    if is_first_person(words) {
        // 'If none, write "I have nothing to declare".'
        return instructs.is_some_and(|hit| {
            !words[hit.start].is_in(Wording::MayBeOwnOrder)
                && words.iter().any(|word| word.is_in(Wording::TellsToWrite))
        });
    }
    !is_reply
        && (instructs.is_some()
            || is_second_person(words)
            || cx.words[Cue::Remark].any(words)
            || cx.words[Cue::Guidance].any(words))
}

/// Whether a sentence tells a reader how to treat the form, or reports what somebody else was told.
pub(crate) fn is_remark(cx: &Context, words: Phrase) -> bool {
    let Some(hit) = cx.words[Cue::Remark].first(words) else { return false };
    // "A blank will not be treated as nil" is the form's own advice.
    let advises = words[..hit.end - 1].iter().any(|word| word.is_any(&["not", "never"]))
        && !words[hit.start].is_any(&["do", "no"])
        && !words.iter().any(|word| word.is_in(Wording::TakesAsRead));
    let is_own_order = words.has("if") && is_second_person(words);
    // "Please record me as having no shares" is the declarant's own answer.
    let is_own_answer = (words[hit.start..hit.end].has("me") && !cx.words[Cue::Hearsay].any(words))
        || (words[hit.start].is("taken") && words[..hit.start].has("i"))
        || (words[..hit.start].has("i") && words[hit.start].is_in(Wording::OwnTelling));
    !(advises || is_own_order || is_own_answer)
}

/// The sentence without its examples and bracketed instructions.
pub(crate) fn without_guidance<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Phrase<'a> {
    if !words.has("(") && !cx.words[Cue::Example].any(words) {
        return words;
    }
    let depth: Vec<usize> = depths(words).collect();
    let (mut kept, mut at) = (Vec::with_capacity(words.len()), 0);
    while at < words.len() {
        let close = (at..words.len())
            .find(|&it| words[it].is(")") && depth[it] == depth[at])
            .map_or(words.len(), |it| it + 1);
        if words[at].is("(")
            && is_guidance(cx, &words[at..close])
            && !cx.words[Cue::Instruction]
                .opening(&words[at..close])
                .is_some_and(|hit| words[at + hit.start].is_in(Wording::OpensDetail) && at > 0)
        {
            at = close;
        } else if cx.words[Cue::Example].at(words, at).is_some() && !is_first_person(&words[..at]) {
            at = if depth[at] > 0 { close - 1 } else { words.len() }.max(at + 1);
        } else {
            kept.push(words[at]);
            at += 1;
        }
    }
    cx.keep(kept)
}
