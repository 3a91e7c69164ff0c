//! The holder of a clause, who may be a relative that an earlier one named.

use affiant_layout::{Phrase, PhraseExt};

use super::reader::PartReader;
use crate::names;
use crate::phrase::holder::{Held, named_in};
use crate::profile::keys::Cue;
use crate::record::Holder;
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    /// The holder that a clause speaks of, by name or by pronoun.
    pub(super) fn holder_of(&self, words: Phrase<'a>) -> Option<Held<'a>> {
        let cx = self.cx;
        if let Some(hit) = cx.words[Cue::Received].first(words) {
            return Some(Held { holder: Holder::Declarant, words: &words[hit.start..hit.end], doubt: None });
        }
        // Whoever is named in a clause about the entity ("that her uncle gave her") is not its holder.
        let name = words
            .iter()
            .position(|word| word.name_words().is_some_and(|name| names::is_strong(cx, name)))
            .unwrap_or(words.len());
        let aside = (name..words.len()).find(|&at| {
            words[at].is_any(&["that", "which", "whose"])
                && !words[at..].iter().any(|word| word.is_in(Wording::SaysHolder))
        });
        let words = &words[..aside.unwrap_or(words.len())];
        let named = named_in(cx, words);
        let before = named.as_ref().map_or(words, |held| {
            &words[..words.iter().position(|word| word.span == held.words[0].span).unwrap_or(0)]
        });
        let subject =
            before.iter().position(|word| word.is_any(&["i", "he", "she", "we", "they", "his", "her"]));
        let own = |holder| subject.map(|at| Held { holder, words: &words[at..=at], doubt: None });
        // "I am a director of my brother's firm" is the declarant's; "I confirm that my brother is" is not.
        let is_own_verb = subject.is_some_and(|at| {
            cx.words[Cue::Affirms].at(words, at).is_some() && cx.words.types.any(&before[at..])
        });
        let is_handed_over = before.iter().any(|word| word.is_in(Wording::ForAnother))
            || words.has("name") && !words.has("own");
        match (named, subject.map(|at| &words[at])) {
            (Some(held), Some(word)) if word.is("i") && is_own_verb && !is_handed_over && held.holder != Holder::Joint => own(Holder::Declarant),
            (Some(held), Some(word)) if held.holder == Holder::Declarant && !word.is_any(&["i", "we"]) => self.relative.clone(),
            (Some(held), _) if !held.holder.is_direct() && words.iter().enumerate().any(|(at, word)| word.is_any(&["i", "me"]) && !words.get(at + 1).is_some_and(|next| next.is_in(Wording::SpeaksOnly)) && !words.has("with")) => {
                Some(Held { doubt: held.doubt.or(Some("both the declarant and a relative are mentioned, and the relative was taken as the holder")), ..held })
            }
            (Some(held), _) => Some(held),
            (None, Some(word)) if word.is("i") => own(Holder::Declarant).filter(|_| is_own_verb || !self.in_family() && !words.iter().any(|it| it.is_any(&["he", "she"]))).or(self.relative.clone().filter(|_| words.iter().any(|it| it.is_any(&["he", "she"])))),
            (None, Some(word)) if word.is("we") => own(Holder::Joint).filter(|_| is_own_verb),
            (None, Some(word)) if word.is("they") && !self.in_family() => None,
            (None, Some(_)) => self.relative.clone(),
            (None, None) => words.trimmed().first().filter(|word| word.is("partner") && self.in_family() && words.iter().skip(1).take(2).any(|next| !next.is_content() || next.is_in(Wording::AfterPartner))).map(|_| Held { holder: Holder::DomesticPartner, words: &words.trimmed()[..1], doubt: None }),
        }
    }
}
