//! Sets aside what a document says and its declarant may not have: a default, a box's label, a quoted message.

use affiant_core::{Absence, Span, Warning};
use affiant_document::{Style, may_be_empty_box};
use affiant_layout::{Phrase, PhraseExt};

use super::mention::is_only_mention;
use crate::claim::{Claim, Says};
use crate::context::Context;
use crate::names;
use crate::profile::keys::Cue;

/// Whether a symbol that was not made out as a tick box stands straight before or after some words.
fn is_beside_unknown_mark(cx: &Context, words: Phrase) -> bool {
    let text = cx.document.source.text();
    let mut own = words.iter().filter(|it| it.is_word());
    let (Some(first), false) = (own.next(), words.iter().any(|it| it.is_tick() || it.is("x"))) else {
        return false;
    };
    let end = own.next_back().unwrap_or(first).span.end;
    let before = text[..first.span.start].trim_end_matches([' ', '|']);
    let after = text[end..].trim_start_matches([' ', '|', '.']);
    let is_unknown = |at: usize, c: char| may_be_empty_box(c) && cx.document.tick_at(at).is_none();
    before.char_indices().next_back().is_some_and(|(at, c)| is_unknown(at, c))
        || after.chars().next().is_some_and(|c| {
            is_unknown(text.len() - after.len(), c)
                && !after[c.len_utf8()..].trim_start_matches(' ').starts_with(char::is_alphabetic)
        })
}

/// Whether a reply says that its answers were typed into the message that it quotes.
pub(crate) fn answers_inline(cx: &Context) -> bool {
    let own = cx.document.quoted.first().map_or(0, |it| it.start);
    cx.words[Cue::AnswersBelow].any(cx.tokens(&[Span::new(0, own)]))
}

pub(super) fn set_aside<'a>(cx: &Context<'a>, claims: &mut Vec<Claim<'a>>, warnings: &mut Vec<Warning>) {
    let is_quoted = |it: &Claim| {
        !matches!(it.says, Says::Absent(Absence::Blank))
            && it.words.first().is_some_and(|it| cx.document.is_quoted(it.span.start))
    };
    if let Some(first) = claims.iter().find(|it| is_quoted(it)) {
        if answers_inline(cx) {
            let doubt = "this stands in the message that is replied to, and may not be the sender's own";
            claims.iter_mut().filter(|it| is_quoted(it)).for_each(|it| it.doubts.push(doubt.to_owned()));
        } else {
            warnings.push(cx.warning(
                "quoted_mail",
                "the message that is replied to was not read as the sender's answer",
                first.words,
            ));
            claims.retain(|it| !is_quoted(it));
        }
    }
    // What OCR makes of a faint "N/A" or of a pen's stroke names no one.
    let is_ink = |name: Phrase| name.iter().all(|it| !it.is_content() || cx.is_cue(Cue::Unreadable, it));
    let is_scrap = |name: Phrase<'a>| {
        name.size() <= 3 && cx.style(name).contains(Style::UNCERTAIN) && !names::is_strong(cx, name)
    };
    for claim in claims.iter_mut().filter(|it| {
        it.item()
            .and_then(|it| it.name)
            .is_some_and(|name| is_ink(name) || is_scrap(name) && it.answer.size() <= 8)
    }) {
        claim.says = Says::Absent(Absence::Unreadable);
    }
    for claim in claims.iter_mut().filter(|it| matches!(it.says, Says::Nil { .. })) {
        if is_only_mention(cx, claim.answer) {
            claim.says = Says::Unconfirmed;
            claim.doubts.push("this speaks of a nil, and may not be the declarant's own answer".to_owned());
            continue;
        }
        let (absence, doubt) = match () {
            () if cx.style(claim.words).contains(Style::PRESET) => {
                (Absence::Blank, "is the field's own default, which nobody changed")
            }
            () if is_beside_unknown_mark(cx, claim.words) => {
                (Absence::Unreadable, "has a mark beside it that may be an empty tick box")
            }
            () => continue,
        };
        claim.says = Says::Absent(absence);
        claim.doubts.push(format!("{} {doubt}", cx.quoted(claim.words.trimmed())));
    }
}
