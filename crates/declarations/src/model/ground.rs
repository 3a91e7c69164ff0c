//! Holds each of the model's rows against the form, and then looks for the answers that it left out.

use affiant_core::{Outcome, Span};
use affiant_grounding::{Mode, Quotes, Task};
use affiant_layout::{PhraseExt, Token};

use super::grounder::{Grounder, Place, Rejection, echo, is_unparsed, overlap, rules_gave};
use super::particulars;
use super::proposal::Proposal;
use crate::claim::{Claim, Item, Reading, Says};
use crate::names;
use crate::names::collapse::collapse;
use crate::record::Row;
use crate::settle::placement;

/// Where a row's quote stands. A model is shown a row's cells, and a mark and its label, side by side, though they may
/// be far apart in the text.
fn find(quotes: &Quotes, proposal: &Proposal) -> Vec<Span> {
    let quote = proposal.quote.as_deref().unwrap_or_default();
    let whole = quotes.find(quote);
    match quote.split_once(' ') {
        _ if !whole.is_empty() => whole,
        _ if quote.contains(" | ") => quote.split(" | ").flat_map(|it| quotes.find(it)).collect(),
        Some((mark, label)) if mark.chars().count() == 1 && !proposal.is_item() => {
            [mark, label].into_iter().flat_map(|it| quotes.find(it)).collect()
        }
        _ => whole,
    }
}

impl<'a, 'c> Grounder<'a, 'c> {
    /// The words of an answer that a quote covers. Words that answer several parts are placed in a section's own.
    fn place(&self, quote: Span, section: usize) -> Result<Place<'a>, Rejection> {
        let touched = || {
            self.answers.iter().flat_map(|(part, words)| {
                words.iter().filter(|it| it.span.overlaps(quote)).map(move |it| (*part, *it))
            })
        };
        let is_own = |&part: &usize| {
            self.reading.claims.iter().any(|it| it.part == part && it.sections.contains(&section))
        };
        let parts = || touched().map(|it| it.0);
        let part =
            parts().find(is_own).or_else(|| parts().next()).ok_or("its quote is no part of an answer")?;
        let words = self.cx.keep(touched().filter(|it| it.0 == part).map(|it| it.1));
        match touched().all(|(other, word)| other == part || words.iter().any(|it| it.span == word.span)) {
            true => Ok(Place { part, words }),
            false => Err("its quote runs over several sections"),
        }
    }

    /// Takes or rejects each row of the answer to one task.
    pub(super) fn weigh(&mut self, task: &Task, proposals: &[Proposal]) {
        let quotes = particulars::sent(self.cx.document.source.text(), task);
        for proposal in proposals.iter().filter(|proposal| proposal.outcome == Outcome::NotStated) {
            let places: Vec<Place> = quotes
                .find(proposal.quote.as_deref().unwrap_or_default())
                .into_iter()
                .filter_map(|it| self.place(it, proposal.section).ok())
                .collect();
            places.iter().any(|place| self.take_absence(proposal, place));
        }
        for proposal in proposals.iter().filter(|proposal| proposal.outcome != Outcome::NotStated) {
            let quote = proposal.quote.as_deref().unwrap_or_default();
            let (mut why, mut at) = (
                if quote.trim().is_empty() { "it has no quote" } else { "its quote is not in the form" },
                &[][..],
            );
            let is_taken = find(&quotes, proposal).into_iter().any(|span| {
                let taken = self.place(span, proposal.section).and_then(|place| {
                    at = place.words;
                    if proposal.is_item() {
                        self.take_item(proposal, &place, &quotes)
                    } else {
                        self.take_nil(proposal, &place)
                    }
                });
                taken.map_err(|rejection| why = rejection).is_ok()
            });
            if !is_taken {
                let what = match &proposal.entity {
                    Some(entity) => format!("interest in {}", echo(entity)),
                    None => if proposal.is_item() { "unnamed interest" } else { "nil" }.to_owned(),
                };
                let section = self.form.outline.section_name(self.cx, proposal.section);
                let quoted =
                    if quote.trim().is_empty() { String::new() } else { format!(": {}", echo(quote)) };
                self.warn(
                    "model_rejected",
                    format!("the model's {what} under `{section}` was rejected, because {why}{quoted}"),
                    at,
                );
            }
        }
    }

    /// Whether the model's rows account for every name and figure in words that the rules could not read.
    fn is_accounted_for(&self, unread: &Claim<'a>) -> bool {
        let cx = self.cx;
        let own = || self.added.iter().filter(|(claim, _)| overlap(claim.words, unread.words));
        let named = collapse(cx, unread.words);
        let is_left = |(at, word): (usize, &Token<'a>)| {
            let alone = &named[at..=at];
            let is_used = own().filter_map(|(claim, _)| claim.item()?.name).any(|name| overlap(name, alone));
            let is_quoted = own().any(|(_, quote)| overlap(quote, alone));
            match word.name_words() {
                Some(name) if names::is_strong(cx, name) => !is_used,
                Some(_) => !is_used && !is_quoted,
                None => {
                    !is_quoted
                        && word.is_content()
                        && !cx.is_everyday(word)
                        && (word.is_capitalised() && at > 0 || word.is_figure())
                }
            }
        };
        own().next().is_some() && !named.iter().enumerate().any(is_left)
    }

    /// Whether the rules only guessed at an item, and the model read the same entry otherwise.
    fn is_replaced(&self, claim: &Claim<'a>, item: &Item<'a>) -> bool {
        let is_guess = item.name.is_none_or(|it| !names::is_strong(self.cx, it));
        let is_same_entry = |other: &Claim<'a>| {
            other.item().is_some_and(|it| it.name.is_some())
                && other.holder == claim.holder
                && overlap(other.answer, claim.words)
        };
        let mut theirs = self
            .added
            .iter()
            .map(|it| &it.0)
            .chain(self.confirmed.iter().flatten().filter(|_| item.name.is_some()));
        is_guess && theirs.any(is_same_entry)
    }

    /// What becomes of one of the rules' claims.
    fn outcome_of(&self, at: usize, claim: &Claim<'a>) -> Vec<Claim<'a>> {
        let unconfirmed =
            |sections| Claim { says: Says::Unconfirmed, sections, doubts: Vec::new(), ..claim.clone() };
        let has_added =
            |section: &usize| self.added.iter().any(|(added, _)| added.sections.contains(section));
        match &claim.says {
            Says::Unread { .. } | Says::Unconfirmed if self.is_accounted_for(claim) => Vec::new(),
            _ if self.confirmed[at].is_some() => self.confirmed[at].iter().cloned().collect(),
            Says::Item(item) if self.is_replaced(claim, item) => Vec::new(),
            // What has ended is no row, so a model has nothing to confirm.
            Says::Item(item) if item.has_ended => vec![claim.clone()],
            // Beside a row from the model, these words would otherwise sink to a warning.
            Says::Unread { .. }
                if is_unparsed(self.form, claim, self.by_rules) && claim.sections.iter().any(has_added) =>
            {
                vec![unconfirmed(claim.sections.clone())]
            }
            _ if self.mode == Mode::Hybrid => vec![claim.clone()],

            Says::Item(item) => {
                let home = placement::section_for(self.cx, item, &claim.sections)
                    .filter(|home| !claim.sections.contains(home));
                vec![unconfirmed(claim.sections.iter().copied().chain(home).collect())]
            }
            Says::Nil { .. } => {
                let is_per_holder = !self.cx.rules.moves_items();
                let is_given = |section: usize| {
                    let is_for = |other: &Claim| !is_per_holder || other.holder == claim.holder;
                    self.nils
                        .iter()
                        .any(|&(other, given)| given == section && is_for(&self.reading.claims[other]))
                };
                let decides = |section: usize| {
                    let is_own_nil = |row: &Row| {
                        row.outcome() == Outcome::NilDeclared
                            && row.holder().zip(claim.holder).is_none_or(|(a, b)| a == b)
                    };
                    rules_gave(self.form, self.by_rules, section, is_own_nil)
                };
                let (skipped, kept): (Vec<usize>, _) =
                    claim.sections.iter().partition(|&&it| decides(it) && !is_given(it));
                let is_whole = skipped.is_empty();
                let kept = (is_whole || !kept.is_empty()).then(|| Claim { sections: kept, ..claim.clone() });
                kept.into_iter().chain((!is_whole).then(|| unconfirmed(skipped))).collect()
            }
            _ => vec![claim.clone()],
        }
    }

    /// The claims that rows are made from.
    pub(super) fn finish(self) -> Reading<'a> {
        let kept = self.reading.claims.iter().enumerate().flat_map(|(at, claim)| self.outcome_of(at, claim));
        let mut claims: Vec<Claim> = kept.chain(self.added.iter().map(|(claim, _)| claim.clone())).collect();
        if !self.added.is_empty() {
            claims
                .sort_by_key(|claim| (claim.part, claim.words.trimmed().first().map(|word| word.span.start)));
        }
        Reading { claims, ..self.reading }
    }
}
