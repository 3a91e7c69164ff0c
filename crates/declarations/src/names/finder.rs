//! What each word of a sentence is to a search for names: a role, a legal form, or one that has or deserves a capital.

use affiant_layout::{Case, Phrase, PhraseExt, Token};

use super::LINKS;
use crate::context::Context;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

const DETERMINERS: [&str; 14] = [
    "a", "an", "some", "any", "no", "my", "our", "his", "her", "various", "several", "two", "another",
    "other",
];

pub(super) struct NameFinder<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) words: Phrase<'a>,
    /// Whether each word names a type, a holder or a job.
    pub(super) role: Vec<bool>,
    /// Whether each word has a capital or, where letter case says nothing, would have one.
    pub(super) capital: Vec<bool>,
    pub(super) caseless: bool,
    /// Where the first word for a type of interest ends, and where the last starts.
    pub(super) types: Option<(usize, usize)>,
}

impl<'a, 'c> NameFinder<'a, 'c> {
    pub(super) fn new(cx: &'c Context<'a>, words: Phrase<'a>) -> Self {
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
        let mut finder = NameFinder { cx, words, role, capital, caseless: shouts, types: reach };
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
    pub(super) fn has_type_outside(&self, start: usize, end: usize) -> bool {
        self.types.is_some_and(|(first_end, last_start)| first_end <= start || last_start >= end)
    }

    pub(super) fn is_known(&self, at: usize) -> bool {
        let word = &self.words[at];
        self.role[at]
            || self.cx.is_everyday(word)
            || [List::NotNames, List::Bodies, List::LegalForms].iter().any(|&list| self.cx.is(list, word))
    }

    pub(super) fn is_legal(&self, at: usize) -> bool {
        let Some(word) = self.words.get(at) else { return false };
        let describes = word.is("limited")
            && self.words.get(at + 1).is_some_and(|next| !next.is_capitalised() || self.caseless)
            && self.words[at + 1].is_in(Wording::LimitedThing);
        (self.cx.is(List::LegalForms, word)
            || (word.is("as") && word.case == Case::Upper && !self.caseless)
            || matches!(word.text, "P.A" | "P.C"))
            && !describes
    }

    pub(super) fn is_capital(&self, at: usize) -> bool {
        self.capital.get(at) == Some(&true)
    }

    pub(super) fn is_office(&self, at: usize) -> bool {
        self.cx.is(List::Jobs, &self.words[at])
    }

    pub(super) fn starts_clause(&self, at: usize) -> bool {
        at == 0 || !self.words[at - 1].is_content() || self.words[at - 1].is_tick()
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
}
