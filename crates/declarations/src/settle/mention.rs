//! Tells a nil that the declarant gives from one that a note, a system or a line of code only speaks of.

use std::ops::Range;

use affiant_core::Span;
use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::form::labels;
use crate::names;
use crate::names::collapse::collapse;
use crate::profile::keys::Cue;
use crate::wording::{Listed, Wording};

/// An answer of this many words must show whose denial it is, or of what.
const LONG: usize = 7;
/// A denial within this many words of the start opens its answer.
const OPENING: usize = 3;

/// Whether an answer follows a label on its line such as "Default value:".
fn has_clerical_label(cx: &Context, answer: Phrase) -> bool {
    let Some(first) = answer.first() else { return false };
    let before = cx.document.source.text()[..first.span.start].trim_end_matches(' ');
    let start = || before.rfind('\n').map_or(0, |it| it + 1);
    before.ends_with(':')
        && cx
            .tokens(&[Span::new(start(), before.len())])
            .trimmed()
            .first()
            .is_some_and(|it| it.is_in(Wording::Clerical))
}

fn has_clerical_word<'a>(cx: &Context<'a>, answer: Phrase<'a>) -> bool {
    let is_clerical = |it: &Token| it.is_in(Wording::Clerical);
    let is_outside_a_name = |it: &Token<'a>| {
        it.name_words().map_or(is_clerical(it), |name| {
            name.size() < 3 && !names::is_strong(cx, name) && is_clerical(&name[0])
        })
    };
    answer.iter().any(is_clerical) && collapse(cx, answer).iter().any(is_outside_a_name)
}

/// Whether an answer in which a nil was read may be somebody else's words about one.
pub(super) fn is_only_mention<'a>(cx: &Context<'a>, answer: Phrase<'a>) -> bool {
    if answer.iter().any(|it| it.is_tick() || it.is("x")) {
        return false;
    }
    if has_clerical_label(cx, answer) {
        return true;
    }
    if answer.size() < 2 {
        return false;
    }
    let denials: Vec<_> = [Cue::Nil, Cue::Negation]
        .iter()
        .flat_map(|&cue| cx.words[cue].find(answer))
        .map(|it| it.start..it.end)
        .collect();
    let is_asked = |it: &Range<usize>| {
        answer[it.end..].iter().find(|it| it.is_any(&["?", "."])).is_some_and(|it| it.is("?"))
    };
    if answer.size() >= LONG
        && denials.iter().all(|it| it.start >= OPENING && is_asked(it))
        && !denials.is_empty()
    {
        return true;
    }
    if answer.iter().any(|it| it.is_in(Wording::FirstPerson)) {
        // "I have put N/A"
        return denials.iter().any(|it| {
            answer[..it.start]
                .iter()
                .rev()
                .take(3)
                .take_while(|it| it.is_word())
                .any(|it| it.is_in(Wording::Clerical))
        });
    }
    let is_plain = |denial: &Range<usize>| {
        let after = answer[denial.end..]
            .iter()
            .take(3)
            .take_while(|it| it.is_word() && !it.is_in(Wording::BeforeNilsScope));
        // "Resigned in March, so nothing to declare"
        let concludes = || {
            answer[denial.start - 1].is_any(&[",", "-", "so", "therefore", "hence"])
                && answer[denial.end..].size() <= 2
        };
        answer[..denial.start].size() < OPENING
            || concludes()
            || labels::is_about_interests(cx, cx.keep(after.copied()))
    };
    let lead = &answer[..denials.iter().map(|it| it.start).min().unwrap_or(0)];
    let is_asked_for =
        lead.iter().rfind(|it| !it.is("having")).is_some_and(|it| it.is_in(Wording::BeforeAskedNil));
    let is_owned =
        || answer.has("there") || cx.words.holders.any(answer) || answer.iter().any(Token::is_break);
    answer.iter().any(|it| it.text.contains(['=', '{', '}']))
        || is_asked_for
        || has_clerical_word(cx, answer)
        || answer.size() >= LONG && !denials.is_empty() && !denials.iter().any(is_plain) && !is_owned()
}
