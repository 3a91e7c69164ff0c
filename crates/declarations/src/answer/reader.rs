//! What is known so far of the part that is being read, and how a claim is added to it.

use affiant_layout::{Phrase, PhraseExt};

use crate::claim::figures::Figures;
use crate::claim::{Claim, Reading, Says};
use crate::context::Context;
use crate::entries::entry::Value;
use crate::legend::Legend;
use crate::outline::parts::{Heading, Outline};
use crate::phrase::holder::Held;
use crate::phrase::kinds::Typed;
use crate::record::Holder;

/// What earlier words lend to later ones that leave it out.
#[derive(Clone, Default)]
pub(super) struct Lead<'a> {
    pub(super) held: Option<Held<'a>>,
    pub(super) types: Vec<Typed<'a>>,
}

/// Reads one part of an outline.
pub(super) struct PartReader<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) outline: &'c Outline<'a>,
    pub(super) legend: &'c Legend<'a>,
    pub(super) out: Reading<'a>,
    pub(super) declarant: Option<Phrase<'a>>,
    pub(super) part: usize,
    pub(super) heading: Option<&'c Heading<'a>>,
    /// The sections that claims go to unless they name their own.
    pub(super) sections: Vec<usize>,
    /// The sections that running text has just turned to, as with "As for shares,".
    pub(super) focus: Vec<usize>,
    /// From a line that introduces a list, or from the other cells of a row.
    pub(super) lead: Lead<'a>,
    /// The relative last mentioned, whom "he" or "she" means.
    pub(super) relative: Option<Held<'a>>,
    /// The holder that the form is asking about, where it asks about each in turn.
    pub(super) asked: Option<Holder>,
    /// The question that a bare "No" would answer, if it is not the section's own.
    pub(super) side_question: Option<Phrase<'a>>,
    /// Whether the words being read are a ticked option.
    pub(super) ticked: bool,
    /// Whether the line being read is one of a list.
    pub(super) is_listed: bool,
    /// Whether the line stands between the heading and the boxes or table in which the section is answered.
    pub(super) is_above_grid: bool,
    /// The first claim of this part.
    pub(super) first_claim: usize,
    /// Whether a claim of this part may yet be taken back as an introduction.
    pub(super) has_introduction: bool,
    /// The line or row that is being read, without the form's own label.
    pub(super) answer: Option<Phrase<'a>>,
    /// Labelled values that are still being gathered into a record.
    pub(super) block: Vec<Value<'a>>,
}

impl<'a> PartReader<'a, '_> {
    /// The sections that a claim with no subject of its own answers.
    pub(super) fn here(&self) -> Vec<usize> {
        if self.sections.is_empty() { self.focus.clone() } else { self.sections.clone() }
    }

    pub(super) fn in_family(&self) -> bool {
        self.cx
            .rules
            .family()
            .is_some_and(|family| self.sections.first().or(self.focus.first()) == Some(&family))
    }

    /// Whether a name is that of the body the form is returned to, or of the declarant.
    pub(super) fn is_own_body(&self, name: Phrase<'a>) -> bool {
        let name = &name[usize::from(name[0].is("the") && name.len() > 1)..];
        let holds = |line: &Phrase<'a>| {
            line.windows(name.len()).any(|window| window.iter().zip(name).all(|(a, b)| a.key == b.key))
        };
        self.outline.letterhead.iter().any(holds) || self.declarant.is_some_and(|declarant| holds(&declarant))
    }

    pub(super) fn claim(
        &mut self,
        says: Says<'a>,
        words: Phrase<'a>,
        sections: Vec<usize>,
    ) -> &mut Claim<'a> {
        self.out.claims.push(Claim {
            says,
            words: words.trimmed(),
            answer: self.answer.unwrap_or(words.trimmed()),
            part: self.part,
            sections,
            holder: self.asked,
            doubts: Vec::new(),
        });
        self.out.claims.last_mut().expect("just pushed")
    }

    pub(super) fn claim_here(&mut self, says: Says<'a>, words: Phrase<'a>) -> &mut Claim<'a> {
        self.claim(says, words, self.here())
    }

    /// The claims of this part so far.
    pub(super) fn own_claims(&mut self) -> &mut [Claim<'a>] {
        &mut self.out.claims[self.first_claim..]
    }

    pub(super) fn sums(&mut self) -> Figures<'a, '_> {
        Figures { cx: self.cx, legend: self.legend, out: &mut self.out }
    }

    pub(super) fn warn(&mut self, code: &str, message: &str, words: Phrase<'a>) {
        self.sums().warn(code, message, words);
    }

    pub(super) fn remark(&mut self, words: Phrase<'a>) {
        self.warn("remark", "a remark about how to treat the form was not taken as an answer", words);
    }
}
