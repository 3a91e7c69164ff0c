//! Takes a nil from the model only where the declarant wrote one.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt};

use super::grounder::{Grounder, Place, Rejection, is_unparsed};
use super::proposal::Proposal;
use crate::claim::{Claim, Says};
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::nil::denies_for_self;
use crate::profile::keys::Cue;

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
        let (cx, words) = (self.cx, collapse(self.cx, claim.words));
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

    /// Takes words that the rules could not read as putting the answer off or refusing it, if they name nothing.
    /// Whether a section is blank is only for code to say.
    pub(super) fn take_absence(&mut self, proposal: &Proposal, place: &Place<'a>) -> bool {
        let absence = [Absence::Deferred, Absence::Refused]
            .into_iter()
            .find(|it| proposal.reason.as_deref() == Some(it.as_str()));
        let is_open = |claim: &Claim<'a>| {
            let named = collapse(self.cx, claim.words);
            (matches!(claim.says, Says::Unread { .. })
                || claim.item().is_some_and(|it| it.name.is_none() && it.typed.is_none()))
                && claim.sections.contains(&proposal.section)
                && !named.iter().any(|it| {
                    it.is_figure()
                        || it.is_tick()
                        || it.name_words().is_some_and(|it| names::is_strong(self.cx, it))
                })
        };
        let found = self.touched(place).find(|it| is_open(it.1)).map(|(at, claim)| (at, claim.clone()));
        let Some((absence, (at, claim))) = absence.zip(found) else { return false };
        let doubts =
            vec![format!("the rules could not make this out, and a model read it as {}", absence.as_str())];
        self.confirmed[at] = Some(Claim { says: Says::Absent(absence), doubts, ..claim });
        true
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
            (Some(at), _) => {
                // "None for either of us" is a claim for each holder.
                let spans = |claim: &Claim<'a>| claim.words.iter().map(|it| it.span).collect::<Vec<_>>();
                let own = spans(&self.reading.claims[at]);
                let same =
                    here.iter().filter(|it| matches!(it.1.says, Says::Nil { .. }) && spans(it.1) == own);
                let same: Vec<(usize, usize)> = same.map(|it| (it.0, section)).collect();
                self.nils.extend(same);
            }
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
