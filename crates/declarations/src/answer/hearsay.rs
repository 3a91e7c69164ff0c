//! Tells a nil that somebody else wrote on a form from the declarant's own.
//!
//! No list holds every wording of a remark. So a nil must also look like one: it is short, or it is in the first
//! person, or it uses only the words that nils use.

use affiant_layout::{Phrase, PhraseExt, Token};

use super::reader::PartReader;
use crate::claim::Says;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::nil::{SUBJECT_REACH, denies_for_self};
use crate::profile::keys::{Cue, List};

/// A nil in nobody's voice may have this many words that are about something else.
const STRAY_WORDS_INSIDE: usize = 3;
/// And this many, where it answers a section from outside it.
const STRAY_WORDS_OUTSIDE: usize = 1;

impl<'a> PartReader<'a, '_> {
    /// Whether a paragraph speaks of having nothing, and is plainly about the declarant and not by them.
    pub(super) fn is_hearsay(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        if words.size() < 4 || self.ticked || !(cx.words[Cue::Negation].any(words) || words.has("0")) {
            return false;
        }
        let named = collapse(cx, words);
        let names_body =
            named.iter().filter_map(Token::name_words).any(|name| names::has_legal_form(cx, name))
                || (1..named.len()).any(|at| {
                    named[at].name_words().is_some()
                        && named[at - 1].is_any(&names::LINKS)
                        && cx.words.types.closes(&named[..at - 1])
                });
        let speaks_of_own =
            named.iter().take(SUBJECT_REACH).any(|word| word.is_any(&["my", "myself", "mine"]))
                || named.trimmed().first().is_some_and(|word| word.is("i"))
                    && cx.words[Cue::Negation].first(named).is_some_and(|hit| hit.start < 4);
        // Minutes and registers are in the third person throughout, and have no headings to answer under.
        let is_about_another = self.has_headings()
            && self.relative.is_none()
            && !(self.in_family() && named[0].is_any(&["he", "she"]) && named.size() <= 8)
            && !cx.words.holders.any(named)
            && named.iter().any(|word| word.is_any(&["he", "she", "his", "her", "him"]));
        !names_body && !speaks_of_own && (is_about_another || cx.words[Cue::Hearsay].any(named))
    }

    fn has_headings(&self) -> bool {
        self.outline.parts.iter().filter(|part| part.heading.is_some()).count() > 1
    }

    fn stray_words(&self, words: Phrase<'a>) -> usize {
        let cx = self.cx;
        let spans = (cx.rules.topics.find(words).map(|hit| hit.start..hit.end))
            .chain(cx.words.types.find(words).map(|hit| hit.start..hit.end))
            .chain(cx.words.holders.find(words).map(|hit| hit.start..hit.end))
            .chain(
                [Cue::Negation, Cue::NilTalk]
                    .into_iter()
                    .flat_map(|cue| cx.words[cue].find(words))
                    .map(|hit| hit.start..hit.end),
            );
        let expected: Vec<usize> = spans.flatten().collect();
        let is_stray = |(at, word): &(usize, &Token)| {
            word.is_word() && !cx.is(List::Grammar, word) && !expected.contains(at)
        };
        words.iter().enumerate().filter(is_stray).count()
    }

    /// Takes back the nils that a paragraph gave, from `first` on, if it does not read as the declarant's nil.
    pub(super) fn vet_nils(&mut self, words: Phrase<'a>, first: usize) {
        let cx = self.cx;
        let is_nil = |says: &Says| matches!(says, Says::Nil { .. });
        let claims = self.out.claims.get(first..).unwrap_or_default();
        if words.size() <= 4
            || self.ticked
            || !claims.iter().any(|claim| is_nil(&claim.says))
            || claims
                .iter()
                .any(|claim| claim.item().is_some_and(|item| item.name.is_some() && !item.only_capitalised))
            || !cx.rules.moves_items()
            || !self.has_headings()
            || denies_for_self(cx, words)
        {
            return;
        }
        let is_inside = claims
            .iter()
            .any(|claim| is_nil(&claim.says) && claim.sections.iter().any(|it| self.sections.contains(it)));
        let opens_bare = words
            .split(|word| !word.is_content())
            .find(|part| !part.is_empty())
            .is_some_and(|part| part.len() <= 3 && cx.words[Cue::Nil].whole(part).is_some());
        match self.stray_words(words) {
            stray if is_inside && (opens_bare || stray <= STRAY_WORDS_INSIDE) => {}
            ..=STRAY_WORDS_OUTSIDE => {}
            _ => {
                self.out.claims.truncate(first);
                if is_inside {
                    self.claim_here(Says::Unread { weighty: false }, words);
                } else {
                    self.remark(words);
                }
            }
        }
    }
}
