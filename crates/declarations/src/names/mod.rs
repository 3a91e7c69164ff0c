//! Finds the proper names in a sentence, so that their words are never read as vocabulary.

mod entities;
mod extent;

pub(crate) use self::entities::entities;
use crate::context::Cx;
use crate::profile::{Cue, List};
use crate::record::InterestType;
use crate::wording::{Listed, Wording};
use affiant_layout::{Case, Phrase, PhraseExt, Token};

/// Words that tie a role or holding to its entity.
pub(crate) const LINKS: [&str; 9] = ["in", "of", "at", "for", "with", "to", "by", "from", "on"];
const DETERMINERS: [&str; 14] = [
    "a", "an", "some", "any", "no", "my", "our", "his", "her", "various", "several", "two", "another",
    "other",
];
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

/// Whether a name ends as a body's does, in a legal form or a word such as "Trust".
pub(crate) fn is_strong(cx: &Cx, name: Phrase) -> bool {
    name.len() > 1
        && name.iter().enumerate().any(|(at, word)| {
            ((at > 0 || cx.gloss.is_some()) && cx.is(List::LegalForms, word))
                || cx.is(List::Bodies, word)
                || (at + 1 == name.len() && word.text == "AS" && !name.is_capitals())
        })
}

pub(crate) fn has_legal_form(cx: &Cx, name: Phrase) -> bool {
    // In other languages it may come first.
    let from = usize::from(cx.gloss.is_none() || name.len() < 2);
    name.iter().skip(from).any(|word| cx.is(List::LegalForms, word) || word.is_any(&["co", "corporation"]))
}

/// The sentence with each name as one token.
pub(crate) fn collapse<'a>(cx: &Cx<'a>, words: Phrase<'a>) -> Phrase<'a> {
    let finder = Finder::new(cx, words);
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

struct Finder<'a, 'c> {
    cx: &'c Cx<'a>,
    words: Phrase<'a>,
    /// Whether each word names a type, a holder or a job.
    role: Vec<bool>,
    /// Whether each word has a capital or, where letter case says nothing, would have one.
    capital: Vec<bool>,
    caseless: bool,
    /// Where the first word for a type of interest ends, and where the last starts.
    types: Option<(usize, usize)>,
}

impl<'a, 'c> Finder<'a, 'c> {
    fn new(cx: &'c Cx<'a>, words: Phrase<'a>) -> Self {
        let mut role: Vec<bool> = words.iter().map(|word| cx.is(List::Jobs, word)).collect();
        let mut reach: Option<(usize, usize)> = None;
        let types = cx.words.types.find(words).map(|hit| hit.start..hit.end);
        let types = types.inspect(|it| reach = Some((reach.map_or(it.end, |it| it.0), it.start)));
        for range in types.chain(cx.words.holders.find(words).map(|hit| hit.start..hit.end)) {
            // A pattern with a gap may pass over a name.
            let has_gap = range.len() > 3;
            range
                .filter(|&at| {
                    !has_gap || !words[at].is_capitalised() || cx.words.types.at(words, at).is_some()
                })
                .for_each(|at| role[at] = true);
        }
        let shouts = words.is_capitals()
            && words.iter().enumerate().any(|(at, word)| cx.is(List::Grammar, word) || role[at]);
        // Where Every Word Has A Capital, one on a small word means nothing.
        let has_lower =
            words.iter().any(|word| word.is_word() && !word.is_capitalised() && cx.is(List::Grammar, word));
        let is_small = |at: usize| {
            (words[at].is_any(&LINKS) || words[at].is("and"))
                && (at == 0
                    || words[at].case == Case::Upper
                    || !words[at - 1].is_content()
                    || !has_lower && !words[at - 1].is_any(&["nil", "none", "not"]))
        };
        let capital = (0..words.len())
            .map(|at| words[at].is_capitalised() && !words[at].is("i") && !is_small(at))
            .collect();
        let mut finder = Finder { cx, words, role, capital, caseless: shouts, types: reach };
        if shouts {
            finder.capital = (0..words.len()).map(|at| words[at].is_word() && !finder.is_known(at)).collect();
        }
        finder.recase();
        if cx.language.is_some_and(|it| it.lower_case_names) {
            finder.extend_bodies();
        }
        finder
    }

    /// Whether a type of interest is named before `start`, or from `end` on.
    fn has_type_outside(&self, start: usize, end: usize) -> bool {
        self.types.is_some_and(|(first_end, last_start)| first_end <= start || last_start >= end)
    }

    fn is_known(&self, at: usize) -> bool {
        let word = &self.words[at];
        self.role[at]
            || self.cx.is_everyday(word)
            || [List::NotNames, List::Bodies, List::LegalForms].iter().any(|&list| self.cx.is(list, word))
    }

    fn is_legal(&self, at: usize) -> bool {
        let Some(word) = self.words.get(at) else { return false };
        let describes = word.is("limited")
            && self.words.get(at + 1).is_some_and(|next| !next.is_capitalised() || self.caseless)
            && self.words[at + 1].is_in(Wording::LimitedThing);
        (self.cx.is(List::LegalForms, word)
            || (word.is("as") && word.case == Case::Upper && !self.caseless)
            || matches!(word.text, "P.A" | "P.C"))
            && !describes
    }

    fn is_capital(&self, at: usize) -> bool {
        self.capital.get(at) == Some(&true)
    }

    /// Gives capitals to names that were typed without any, from the way they end or what they follow.
    fn recase(&mut self) {
        let words = self.words;
        let types_lower = !words.iter().any(Token::is_capitalised);
        for end in 1..words.len() {
            let is_body = self.cx.is(List::Bodies, &words[end]) && (self.caseless || types_lower);
            let ends_name = (self.is_legal(end)
                && (words[end].text.len() > 2 || self.caseless || types_lower))
                || is_body;
            if self.cx.gloss.is_some() && self.is_legal(end) {
                self.extend_back(end);
            }
            if !ends_name || !words[end - 1].is_content() || (self.capital[end - 1] && !self.caseless) {
                continue;
            }
            let inside = |word: &Token| {
                word.is("&")
                    || (word.is_word()
                        && (!self.cx.is(List::Grammar, word)
                            || word.is_any(&["none", "no", "nothing", "not"]) && self.is_legal(end)))
            };
            let mut start = words[..end].iter().rposition(|word| !inside(word)).map_or(0, |at| at + 1);
            if let Some(legal) =
                (start..end.saturating_sub(1)).rfind(|&at| self.is_legal(at) && !self.is_legal(at + 1))
            {
                start = legal + 1;
            }
            let after_link = start > 0 && (words[start - 1].is_any(&LINKS) || words[start - 1].is("the"));
            let is_described = start > 0 && words[start - 1].is_any(&DETERMINERS);
            if !after_link && !self.has_type_outside(start, end + 1) {
                start = (start..end).find(|&at| !self.role[at] || words[at + 1].is("'s")).unwrap_or(end);
            }
            let has_own_word = (start..end).any(|at| !self.is_known(at));
            if start < end && !is_described && (has_own_word || (self.is_legal(end) && after_link)) {
                self.capital[start..=end].fill(true);
            }
        }
        if self.caseless {
            // Everyday words between two of a name's own, or before its first, belong to it.
            for at in (1..words.len().saturating_sub(1)).rev() {
                let bridges = self.capital[at + 1]
                    && words[at].is_word()
                    && !self.cx.is(List::Grammar, &words[at])
                    && !self.role[at];
                self.capital[at] |= bridges
                    && (self.capital[at - 1] && !self.is_legal(at - 1) || words[at - 1].is_any(&LINKS));
            }
        } else if types_lower && words.first().is_some_and(|word| word.is("i")) {
            for at in 2..words.len() {
                let follows = (words[at - 1].is_any(&LINKS) && self.role[at - 2])
                    || self.capital[at - 1] && !self.is_legal(at - 1);
                self.capital[at] |= follows && words[at].is_word() && !self.is_known(at);
            }
        }
    }

    /// Gives capitals to all of a name that opens its clause and ends in a legal form at `end`.
    fn extend_back(&mut self, end: usize) {
        let is_inside = |at: &usize| {
            let word = &self.words[*at];
            word.is_word()
                && !self.role[*at]
                && !self.is_legal(*at)
                && (!self.cx.is(List::Grammar, word) || word.is_any(&["of", "for", "to", "and"]))
        };
        let start = (0..end).rev().take_while(is_inside).last().unwrap_or(end);
        if self.starts_clause(start)
            && self.words[start].is_capitalised()
            && self.cx.is(List::Bodies, &self.words[start])
        {
            self.capital[start..end].fill(true);
        }
    }

    /// Gives capitals to the rest of a name that opens with its kind of body, as "Comité des fêtes d'Orbrie" does.
    fn extend_bodies(&mut self) {
        const LONGEST: usize = 8;
        let (cx, words) = (self.cx, self.words);
        let is_link = |word: &Token| word.is_any(&["of", "the"]);
        for start in (0..words.len()).filter(|&at| cx.is(List::Bodies, &words[at]) && !words[at].is("board"))
        {
            let goes_on = |&at: &usize| {
                let is_plain = !cx.is(List::Grammar, &words[at])
                    && !cx.is_cue(Cue::Affirms, &words[at])
                    && !cx.is_cue(Cue::Past, &words[at]);
                let follows_proper = at > start + 1 && words[at - 1].is_capitalised();
                words[at].is_word()
                    && (is_link(&words[at])
                        || is_plain && (words[at].is_capitalised() || !follows_proper && !self.role[at]))
            };
            let run = (start + 1..words.len().min(start + LONGEST)).take_while(goes_on);
            let Some(last) = run.filter(|&at| !is_link(&words[at])).last() else { continue };
            let is_placed = !words[start + 1].is_capitalised()
                && words[last].is_capitalised()
                && !words[start].is("company");
            if words[start].is_capitalised() && (!self.starts_clause(start) || !words[start].is("company"))
                || is_placed
            {
                self.capital[start..=last].fill(true);
            }
        }
    }

    fn starts_clause(&self, at: usize) -> bool {
        at == 0 || !self.words[at - 1].is_content() || self.words[at - 1].is_tick()
    }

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

    fn is_office(&self, at: usize) -> bool {
        self.cx.is(List::Jobs, &self.words[at])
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
                && name.iter().all(|word| {
                    cx.words.used.has(word) || cx.is_everyday(word) || crate::legend::is_code(word)
                });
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
