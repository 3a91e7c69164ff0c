//! Finds the proper names in a sentence, so that their words are never read as vocabulary.

use affiant_layout::{Case, Phrase, PhraseExt, Token};

use super::finder::NameFinder;
use super::{LINKS, has_legal_form, is_strong};
use crate::context::Context;
use crate::legend::is_code;
use crate::profile::keys::{Cue, List};
use crate::record::InterestType;
use crate::wording::{Listed, Wording};

/// Words that can't open a name, though others of their kind can ("All Saints Trust").
const NEVER_FIRST: [&str; 23] = [
    "some",
    "i",
    "he",
    "she",
    "they",
    "as",
    "also",
    "yes",
    "and",
    "but",
    "or",
    "both",
    "only",
    "via",
    "since",
    "plus",
    "a",
    "an",
    "am",
    "is",
    "through",
    "currently",
    "neither",
];

/// The sentence with each name as one token.
pub(crate) fn collapse<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Phrase<'a> {
    let finder = NameFinder::new(cx, words);
    let (mut out, mut at, mut copied) = (bumpalo::collections::Vec::new_in(cx.arena), 0, 0);
    while at < words.len() {
        let name = finder.opens(at).then(|| finder.name(at));
        match name {
            Some((start, end, true)) => {
                out.reserve(words.len() - copied);
                out.extend_from_slice_copy(&words[copied..start]);
                out.push(Token::name(&words[start..end]));
                (at, copied) = (end, end);
            }
            _ => at = name.map_or(at + 1, |(_, end, _)| end.max(at + 1)),
        }
    }
    if out.is_empty() {
        return words;
    }
    out.extend_from_slice_copy(&words[copied..]);
    out.into_bump_slice()
}

impl<'a, 'c> NameFinder<'a, 'c> {
    fn opens(&self, at: usize) -> bool {
        let word = &self.words[at];
        if word.is_number() {
            // "4 Winds Ltd", but not "500 Tarn plc shares".
            let end = self.is_capital(at + 1).then(|| self.run(at + 1, false));
            let is_body = end.is_some_and(|end| is_strong(self.cx, &self.words[at + 1..end]));
            let links: &[&str] =
                if is_body { &["in", "of", "at", "to", "by", "with", "for"] } else { &LINKS[..3] };
            let after_link = at > 0 && self.words[at - 1].is_any(links);
            let counts = end.is_some_and(|end| {
                self.role.get(end) == Some(&true) || self.role[end - 1] && !self.words[end - 1].is("fund")
            });
            // A company may be known only by its number.
            let is_registered = word.text.len() >= 6
                && !word.text.contains([',', '.'])
                && end.is_some_and(|end| self.is_legal(end - 1));
            return ((after_link && word.text.len() <= 3) || is_registered) && end.is_some() && !counts;
        }
        if at > 1 && self.role[at] && self.words[at - 1].is("of") && self.words[at - 2].is("board") {
            return false;
        }
        if !self.capital[at] {
            return word.is("the")
                && word.case != Case::Lower
                && self.starts_clause(at)
                && self.is_capital(at + 1);
        }
        if word.is_any(&NEVER_FIRST) && self.starts_clause(at) {
            return word.is("a")
                && self
                    .words
                    .get(at + 1)
                    .is_some_and(|next| next.is_any(&["&", "."]) || next.glued && next.is_word());
        }
        if self.cx.is(List::Grammar, word) && !word.is("the") && self.starts_clause(at) {
            let end = self.run(
                at,
                word.is_any(&["none", "no", "nothing", "not"])
                    && !self.words.get(at + 1).is_some_and(|next| next.is_any(&LINKS)),
            );
            let has_own_words = word.is_any(&["none", "no", "nothing", "not"])
                && !self.caseless
                && end - at > 2
                && (at + 1..end).any(|it| !self.is_known(it) && !self.cx.words.used.has(&self.words[it]));
            return (has_own_words || is_strong(self.cx, &self.words[at..end]))
                && !(word.is("my") && self.role.get(end) == Some(&true));
        }
        true
    }

    /// The run that opens at `at`, trimmed, and whether it is a name.
    fn name(&self, at: usize) -> (usize, usize, bool) {
        let (cx, words) = (self.cx, self.words);
        let (mut start, mut end) = (at, self.run(at, true));
        if self.starts_clause(at) && end - start > 1 {
            let past = cx.words[Cue::Ended]
                .at(words, at)
                .filter(|hit| hit.end == at + 1 && end - at > 2)
                .map(|hit| hit.end);
            let verb = cx.words[Cue::Affirms]
                .at(words, at)
                .or_else(|| cx.words[Cue::Past].at(words, at))
                .map(|hit| hit.end);
            let title = (at..end.min(at + 3)).take_while(|&it| self.is_known(it)).find_map(|it| {
                cx.words.types.at(words, it).filter(|hit| hit.value.strong && hit.end - at > 1)
            });
            let is_only_type = !self.has_type_outside(at, end);
            let title = title.map(|hit| hit.end).filter(|&after| {
                is_only_type
                    && (after..end).any(|it| !self.is_known(it))
                    && !words[after].is_any(&["'s", "&"])
                    && self.is_office(after - 1)
            });
            let is_dated = words[end..].iter().take(4).any(|it| it.is_number() || it.date().is_some());
            start = verb
                .filter(|_| !is_only_type)
                .or(past.filter(|_| is_dated))
                .or(title)
                .filter(|&after| after < end)
                .unwrap_or(start);
        }
        // "Tarn Ordinary Shares"
        let is_holding = |it: usize| {
            let hit = cx.words.types.at(words, it).filter(|hit| hit.end == end && hit.value.strong);
            hit.is_some_and(|hit| {
                matches!(hit.value.interest_type, InterestType::EquitySecurity | InterestType::DebtSecurity)
            })
        };
        if !(start > 0 && words[start - 1].is_any(&LINKS)) {
            end = (start + 1..end).find(|&it| is_holding(it) && !words[it].is("equity")).unwrap_or(end);
        }
        while end - start > 1
            && words[end - 1].is("'s")
            && (self.is_legal(end - 2) || self.role.get(end) == Some(&true))
        {
            end -= 1;
        }
        (start, end, self.is_name(start, end))
    }

    fn is_name(&self, start: usize, end: usize) -> bool {
        let (cx, name) = (self.cx, &self.words[start..end]);
        let after_link = start > 0 && self.words[start - 1].is_any(&LINKS);
        let is_described = start > 0 && self.words[start - 1].is_any(&["a", "an"]) && !self.caseless;
        if has_legal_form(cx, name) && !(name.len() == 2 && is_described && self.is_known(start)) {
            return true;
        }
        if self.is_office(end - 1) && !(name.has("&") && after_link) && !name.has("'s") {
            return false;
        }
        let has_own_word = (start..end)
            .any(|at| self.words[at].is_word() && !self.is_known(at) && self.words[at].text.len() > 1);
        if has_own_word {
            let is_plain_word = name.len() == 1
                && self.starts_clause(start)
                && (["ly", "ing", "ed"].iter().any(|ending| name[0].text.to_lowercase().ends_with(ending))
                    || self
                        .words
                        .get(end)
                        .is_some_and(|next| next.is_word() && !self.role[end] && !next.is("and")));
            let follows_type = after_link && start > 1 && self.role[start - 2];
            let is_english = !follows_type
                && !is_strong(cx, name)
                && name.iter().all(|word| cx.words.used.has(word) || cx.is_everyday(word) || is_code(word));
            let is_noun = cx.language.is_some_and(|it| it.capitalised_nouns)
                && matches!(name, [only] if only.case != Case::Upper)
                && !follows_type
                && !(after_link && self.words[start - 1].is_any(&["at", "of"]))
                && cx.unbracketed(self.words).size() > 1;
            return !(is_noun || is_plain_word || is_english || (is_described && name.len() == 1));
        }
        // All everyday words: "First Capital Bank" is a name, and "Family Business" or "No Holdings" is not.
        let roles = (start..end).filter(|&at| self.role[at]).count();
        let is_answer =
            name.iter().any(|word| cx.is(List::Grammar, word) && !word.is_any(&["of", "for", "and", "the"]))
                || cx.words[Cue::Nil].whole(name).is_some()
                || cx.words[Cue::Unnamed].any(name);
        let ends_as_body =
            name.size() > 1 + usize::from(name[0].is("the")) && cx.is(List::Bodies, &name[name.len() - 1]);
        let opens_as_body = name.len() > 2
            && cx.is(List::Bodies, &name[0])
            && (name[1].is_any(&["of", "for"]) || cx.gloss.is_some())
            && !self.caseless;
        opens_as_body && !name[0].is_in(Wording::AnyBody)
            || (after_link && !self.caseless && name.len() > 1 && (name.has("&") || ends_as_body))
            || (ends_as_body && !is_answer && roles == 0 && !name[name.len() - 1].is_in(Wording::VagueEnding))
    }
}
