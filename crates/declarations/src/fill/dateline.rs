//! The place and date of signing, where nothing printed parts them from the last answer.

use affiant_layout::{Phrase, PhraseExt, Token};

use super::answers::{Entered, Return};
use crate::about::Rank;
use crate::context::Context;
use crate::profile::keys::{Column, Field, List};

/// Whether some words are a date with at most a place before it and a signature after it.
fn is_dateline<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let is_year = |it: &Token| it.is_number() && it.text.len() == 4 && it.text.starts_with("20");
    let Some(at) = words.iter().position(|it| {
        it.date().is_some() || is_year(it) && words.iter().filter(|it| it.is_number()).count() > 1
    }) else {
        return false;
    };
    let is_plain = |it: &Token| {
        !it.is_content() || it.is_number() || cx.is(List::Grammar, it) || cx.is(List::NotNames, it)
    };
    let is_name = |part: Phrase<'a>| {
        let own = || part.iter().filter(|it| !is_plain(it));
        own().count() <= 3
            && own().all(|it| {
                it.is_capitalised()
                    && ![List::LegalForms, List::Bodies, List::Jobs].iter().any(|&list| cx.is(list, it))
            })
    };
    let has_place = words[..at].iter().any(|it| !is_plain(it));
    is_name(&words[..at])
        && is_name(&words[at + 1..])
        && (!has_place || words[..at].has(","))
        && (has_place || words[at + 1..].iter().all(is_plain))
}

impl<'a> Return<'a> {
    /// Takes a dateline off the end of the last answer, if the return has no other date.
    pub(super) fn take_dateline(&mut self, cx: &Context<'a>) {
        let Some(answer) = self.answers.iter_mut().rfind(|it| it.heading.is_some()) else { return };
        let is_free = |it: &&Entered| {
            !matches!(it.slot.holds, Column::Other | Column::Ended | Column::Amount | Column::Entity)
        };
        let free = answer.entered.iter().rev().take_while(is_free).count().min(4);
        let last =
            |count: usize| cx.join(answer.entered[answer.entered.len() - count..].iter().map(|it| it.words));
        if let Some(count) =
            (1..=free).rfind(|&it| is_dateline(cx, last(it))).filter(|_| self.particulars.day(cx).is_none())
        {
            self.particulars.add(Field::Date, Rank::Implied, last(count));
            answer.entered.truncate(answer.entered.len() - count);
        }
    }
}
