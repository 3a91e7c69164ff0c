//! Takes a nil from the model only where the declarant wrote one.

use super::ground::{Grounder, Place, Rejection, is_unparsed};
use super::proposal::Proposal;
use crate::answer::{Claim, Says, denies_for_self};
use crate::profile::Cue;
use affiant_layout::{Phrase, PhraseExt};

/// Words that the rules could not read, and that are in nobody's voice, are a nil only if there are this few.
const SHORT_ANSWER: usize = 4;

impl<'a> Grounder<'a, '_> {
    fn denies(&self, words: Phrase<'a>) -> bool {
        let cues = self.cx.words;
        [Cue::Negation, Cue::ForeignNil].iter().any(|&cue| cues[cue].any(words))
            || cues[Cue::Nil].opening(words).is_some()
    }

    /// Whether unread words are, as a whole, the declarant saying that there is nothing.
    fn is_own_nil(&self, claim: &Claim<'a>) -> bool {
        let (cx, words) = (self.cx, crate::names::collapse(self.cx, claim.words));
        let qualifiers =
            [Cue::Hearsay, Cue::Remark, Cue::Exception, Cue::OtherNegation, Cue::Deferred, Cue::Refused];
        let is_plain = words.iter().all(|word| {
            word.is_word()
                || word.is_any(&[",", ".", "-", "!", "/"])
                || word.name_words().is_some_and(|it| it.len() == 1)
        });
        matches!(claim.says, Says::Unread { .. })
            && self.denies(claim.words)
            && is_plain
            && !qualifiers.iter().any(|&cue| cx.words[cue].any(words))
            && (claim.words.size() <= SHORT_ANSWER || denies_for_self(cx, words))
    }

    pub(super) fn take_nil(&mut self, proposal: &Proposal, place: &Place<'a>) -> Result<(), Rejection> {
        let section = proposal.section;
        let mut here: Vec<(usize, &Claim<'a>)> = self.touched(place).collect();
        if here.is_empty() {
            return Err("its quote is guidance or a remark, and not the declarant's answer");
        }
        here.retain(|(_, claim)| claim.sections.contains(&section));
        if here.is_empty() {
            return Err("its quote does not answer that section");
        }
        let says_so = |claim: &Claim| {
            self.denies(place.words)
                || place.words.iter().any(|word| word.is_tick())
                || place.words.size() >= claim.words.size()
        };
        let asks_each = !self.cx.rules.moves_items();
        // One wording may stand in each holder's line, so each row takes a line that no other has.
        let is_free = |at: usize, claim: &Claim| {
            !asks_each
                || !self.nils.contains(&(at, section))
                    && claim.holder.zip(proposal.holder).is_none_or(|(own, given)| own == given)
        };
        let known = here.iter().copied().find(|&(at, claim)| {
            matches!(claim.says, Says::Nil { .. }) && says_so(claim) && is_free(at, claim)
        });
        let unread = here.iter().copied().find(|(_, claim)| {
            self.is_own_nil(claim) && self.denies(place.words) && is_unparsed(self.form, claim, self.by_rules)
        });
        match (known.map(|(at, _)| at), unread.map(|(_, claim)| claim.clone())) {
            (Some(at), _) => self.nils.push((at, section)),
            (None, Some(claim)) => {
                let doubts =
                    vec!["the rules could not make this out, and a model read it as a nil".to_owned()];
                let words = claim.words;
                self.added.push((
                    Claim { says: Says::Nil { residual: false }, sections: vec![section], doubts, ..claim },
                    words,
                ));
            }
            (None, None) => return Err("its quote is not the declarant saying that there is nothing"),
        }
        Ok(())
    }
}
