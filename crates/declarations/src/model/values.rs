//! An item's values come from the form's words. The model's only choose among those.

use affiant_core::money::Money;
use affiant_grounding::fold;
use affiant_layout::Phrase;

use super::grounder::{Grounder, Place, overlap};
use super::proposal::Proposal;
use crate::claim::{Claim, Item, Says};
use crate::names::collapse::collapse;
use crate::phrase::holder::{self, Held};
use crate::phrase::kinds::{self, Typed};
use crate::profile::keys::Cue;
use crate::record::Holder;
use crate::settle::placement;

/// A field, what the model gave, and what the form gives.
pub(super) type Difference = (&'static str, String, String);

fn or_nothing(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "nothing".to_owned(), |value| value.to_string())
}

impl<'a> Grounder<'a, '_> {
    /// The model's type, if these words state it.
    pub(super) fn stated_type(&self, proposal: &Proposal, words: Phrase<'a>) -> Option<Typed<'a>> {
        let named = collapse(self.cx, words);
        let hit = self
            .cx
            .words
            .types
            .find(named)
            .find(|hit| Some(hit.value.interest_type) == proposal.interest_type)?;
        Some(Typed {
            interest_type: hit.value.interest_type,
            strong: true,
            words: &named[hit.start..hit.end],
        })
    }

    fn stated_holder(&self, proposal: &Proposal, words: Phrase<'a>) -> Option<Held<'a>> {
        let cx = self.cx;
        let held = cx
            .words
            .holders
            .find(words)
            .map(|hit| holder::from_word(cx, hit.value, &words[hit.start..hit.end], words));
        held.into_iter().find(|held| Some(held.holder) == proposal.holder)
    }

    /// The few words that a quote is, in an entry or in its question's heading.
    fn pointed_at(&self, quote: &Option<String>, entry: Phrase<'a>, place: &Place<'a>) -> Option<Phrase<'a>> {
        const LONGEST: usize = 4;
        let wanted = fold(quote.as_ref()?);
        let heading = self.form.outline.parts[place.part].heading.as_ref().map_or(&[][..], |it| it.label);
        let runs = |words: Phrase<'a>| (1..=LONGEST).flat_map(move |size| words.windows(size));
        runs(entry).chain(runs(heading)).find(|it| !wanted.is_empty() && fold(&self.cx.printed(it)) == wanted)
    }

    /// Whether the vocabulary has no meaning for some words, so that nothing contradicts the model's.
    fn is_unknown(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        words.iter().all(|it| it.is_word() || !it.is_content())
            && !cx.words.holders.any(words)
            && !cx.words.types.any(words)
            && words.iter().any(|it| it.is_word() && !cx.is_everyday(it) && !cx.words.used.has(it))
    }

    /// The sums and bands in some words that no other item has and that are no price or income.
    fn free_sums(&self, words: Phrase<'a>) -> Vec<(Money, Phrase<'a>, Phrase<'a>)> {
        let claims = self.reading.claims.iter().chain(self.added.iter().map(|(claim, _)| claim));
        let taken: Vec<Phrase> = claims.filter_map(|claim| Some(claim.item()?.amount?.1)).collect();
        let sum = |at: usize| {
            let own = &words[at..=at];
            let band =
                self.form.legend.band(&own[0]).filter(|_| self.cx.words[Cue::Band].closes(&words[..at]));
            own[0]
                .money()
                .map(|money| (*money, own, &[][..]))
                .or(band.map(|band| (band.money, own, band.words)))
        };
        (0..words.len())
            .filter_map(sum)
            .filter(|(_, own, _)| !self.is_set_aside(own) && !taken.iter().any(|it| overlap(it, own)))
            .collect()
    }

    /// Fills in what an item lacks, and returns the fields on which the model and the form then differ.
    pub(super) fn fill(
        &self,
        proposal: &Proposal,
        place: &Place<'a>,
        claim: &mut Claim<'a>,
        is_new: bool,
    ) -> Vec<Difference> {
        let cx = self.cx;
        let Says::Item(item) = &mut claim.says else { return Vec::new() };
        let item: &mut Item = item;
        let outside_name = |words: Phrase<'a>| {
            cx.keep(
                words
                    .iter()
                    .filter(|&word| !overlap(item.name.unwrap_or_default(), std::slice::from_ref(word)))
                    .copied(),
            )
        };
        let whole = outside_name(claim.words);
        let quoted = cx.keep(
            place
                .words
                .iter()
                .filter(|&word| !word.is_content() || overlap(whole, std::slice::from_ref(word)))
                .copied(),
        );

        if item.typed.is_none_or(|typed| !typed.strong) {
            let found = || kinds::types(cx, whole).into_iter().next().filter(|_| is_new);
            item.typed = self.stated_type(proposal, whole).or(item.typed).or_else(found);
        }
        if item.held.as_ref().is_none_or(|held| held.doubt.is_some()) {
            let found = || holder::named_in(cx, whole).filter(|_| is_new);
            let stated = self
                .stated_holder(proposal, quoted)
                .filter(|held| is_new || held.holder != Holder::Declarant);
            item.held = stated.or(item.held.take()).or_else(found);
        }
        let (mut doubts, entry) = (Vec::new(), outside_name(claim.answer));
        if let Some((holder, words)) =
            proposal.holder.zip(self.pointed_at(&proposal.holder_quote, entry, place))
        {
            let is_unknown = self.is_unknown(words)
                && item.held.as_ref().is_none_or(|it| it.doubt.is_some())
                && claim.holder.is_none();
            let is_stated = !holder.is_direct()
                && claim.holder.is_none()
                && self.stated_holder(proposal, words).is_some()
                && item.held.as_ref().is_none_or(|it| it.holder != Holder::Joint);
            if (is_unknown || is_stated) && placement::holder_of(cx, item, &claim.sections) != holder {
                item.held = Some(Held { holder, words, doubt: None });
                doubts.push(format!("a model took the holder from {}", cx.quoted(words)));
            }
        }
        let words = self
            .pointed_at(&proposal.type_quote, entry, place)
            .filter(|it| self.is_unknown(it) && item.typed.is_none());
        if let Some((interest_type, words)) = proposal.interest_type.zip(words) {
            item.typed = Some(Typed { interest_type, strong: true, words });
            doubts.push(format!("a model took the type from {}", cx.quoted(words)));
        }
        claim.doubts.extend(doubts);
        if item.amount.is_none() {
            let sums = self.free_sums(quoted);
            let only = sums.first().filter(|_| sums.len() == 1 && is_new);
            if let Some(&(money, words, legend)) =
                sums.iter().find(|(money, ..)| proposal.gives(money)).or(only)
            {
                (item.amount, item.legend) = (Some((money, words)), legend);
            }
        }
        if item.percent.is_none() {
            let at = quoted
                .iter()
                .position(|word| word.percent().is_some() && word.percent() == proposal.percent());
            item.percent = at
                .filter(|&at| cx.words[Cue::NotPercent].at(quoted, at).is_none())
                .and_then(|at| Some((quoted[at].percent()?, &quoted[at..=at])));
        }

        let holder = placement::holder_of(cx, item, &claim.sections);
        let typed = item.typed.map(|typed| typed.interest_type);
        let is_same_amount = match item.amount {
            Some((money, _)) => {
                proposal.gives(&money)
                    && proposal.currency().zip(money.currency).is_none_or(|(given, own)| given == own)
            }
            None => proposal.amount_given().is_none(),
        };
        let percent = item.percent.map(|(percent, _)| percent);
        [
            proposal
                .holder
                .filter(|&given| given != holder)
                .map(|given| ("holder", given.as_str().to_owned(), holder.as_str().to_owned())),
            // Where the form states no type, the row says which one it assumes.
            (proposal.interest_type.zip(typed).filter(|(given, own)| given != own))
                .map(|(given, own)| ("interest_type", given.as_str().to_owned(), own.as_str().to_owned())),
            (!is_same_amount).then(|| {
                (
                    "amount",
                    or_nothing(proposal.amount_given()),
                    or_nothing(item.amount.map(|it| cx.quoted(it.1))),
                )
            }),
            (proposal.percent() != percent)
                .then(|| ("percent", or_nothing(proposal.percent()), or_nothing(percent))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
