//! Takes an interest from the model only where the declarant wrote one.

use affiant_core::name::entity_norm;
use affiant_grounding::{Mode, Quotes, fold};
use affiant_layout::{Phrase, PhraseExt, Token};

use super::grounder::{Grounder, Place, Rejection, echo, is_doubtful, overlap};
use super::proposal::Proposal;
use crate::claim::{Claim, Item, Says};
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::holder::Held;
use crate::phrase::sentence::{clauses, sentences};
use crate::phrase::voice::is_guidance;
use crate::profile::keys::Cue;
use crate::settle::placement;

const NOT_DECLARED: Rejection = "its quote does not declare that interest";
const REPEATED: Rejection = "it repeats another of its rows";
const MODEL_ONLY: &str = "the rules could not make this out, and a model read it";

impl<'a> Grounder<'a, '_> {
    /// The rules' item that a row is about, of those that pass a test: the one with its type and holder, if any is.
    fn known(
        &self,
        proposal: &Proposal,
        place: &Place<'a>,
        test: impl Fn(&Item<'a>) -> bool,
    ) -> Option<Result<usize, Rejection>> {
        let fitting = self
            .touched(place)
            .filter_map(|(at, claim)| Some((at, claim, claim.item().filter(|item| test(item))?)));
        let distance = |&(at, claim, item): &(usize, &Claim, &Item)| {
            let is_other_type = item.typed.map(|it| it.interest_type) != proposal.interest_type;
            let is_other_holder =
                Some(placement::holder_of(self.cx, item, &claim.sections)) != proposal.holder;
            (
                self.confirmed[at].is_some(),
                is_other_type,
                is_other_holder,
                !item.amount.is_some_and(|it| proposal.gives(&it.0)),
            )
        };
        fitting
            .min_by_key(distance)
            .map(|(at, ..)| if self.confirmed[at].is_some() { Err(REPEATED) } else { Ok(at) })
    }

    /// The rules' item for an answer such as "As above", if a row quotes that or the name that it points to.
    fn referring(&self, proposal: &Proposal, place: &Place<'a>, entity: &str) -> Option<usize> {
        let refers = |(at, claim): (usize, &Claim<'a>)| {
            let is_meant = |name: Phrase<'a>| {
                !overlap(name, claim.answer)
                    && (overlap(name, place.words) || overlap(claim.words, place.words))
                    && entity_norm(&self.cx.printed(name)) == entity_norm(entity)
            };
            self.confirmed[at].is_none()
                && claim.sections.contains(&proposal.section)
                && claim.item().and_then(|it| it.name).is_some_and(is_meant)
        };
        self.reading.claims.iter().enumerate().position(refers)
    }

    /// The words in the quote that are the entity's name.
    fn name_in(&self, entity: &str, place: &Place<'a>, quotes: &Quotes) -> Result<Phrase<'a>, Rejection> {
        let cx = self.cx;
        let within = |span: affiant_core::Span| {
            let first = place.words.iter().position(|word| word.span.overlaps(span))?;
            let last = place.words.iter().rposition(|word| word.span.overlaps(span))?;
            let closers = place.words[last + 1..]
                .iter()
                .take(2)
                .zip(1..)
                .filter(|(next, _)| next.is_any(&[")", "."]) && entity.ends_with(next.text));
            let name = &place.words[first..=last + closers.last().map_or(0, |(_, length)| length)];
            (fold(&cx.printed(name)) == fold(entity)).then_some(name)
        };
        let name = quotes.find(entity).into_iter().find_map(within).ok_or("the name is not in its quote")?;
        let is_own_word = |word: &Token| word.is_word() && !cx.is_everyday(word) && !cx.words.used.has(word);
        let is_sentence =
            name.iter().any(|word| word.is_any(&["i", "my"]) || word.is_figure() || word.is_break());
        let is_proper = name.size() > 1
            && name.iter().filter(|it| it.is_capitalised()).count() > 1
            && !name.is_capitals();
        let is_name =
            !is_sentence && (names::is_strong(cx, name) || is_proper || name.iter().any(is_own_word));
        if is_name { Ok(name) } else { Err("what it gives as a name is no name") }
    }

    /// A claim for words in which the rules found no item.
    fn unknown(&self, name: Option<Phrase<'a>>, place: &Place<'a>) -> Result<Claim<'a>, Rejection> {
        let (cx, subject) = (self.cx, name.unwrap_or(place.words));
        let around = self.touched(place).map(|(_, claim)| claim).find(|claim| overlap(claim.words, subject));
        let entry = self
            .answers
            .iter()
            .find(|(_, words)| overlap(words, subject))
            .map_or(place.words, |(_, words)| *words);
        // The whole sentence decides, since a quote can leave out "I sold" or "My wife".
        let sentence =
            sentences(cx, entry).into_iter().find(|words| overlap(words, subject)).unwrap_or(entry);
        let named = collapse(cx, sentence);
        let is_open = match around {
            _ if self.mode == Mode::Hybrid
                && !self
                    .reading
                    .claims
                    .iter()
                    .any(|it| it.part == place.part && is_doubtful(self.form, it, self.by_rules)) =>
            {
                false
            }
            // On a known form, whatever is in an answer was entered.
            _ if cx.rules.form.is_some() && name.is_some() => true,
            Some(Claim { says: Says::Unread { .. } | Says::Unconfirmed | Says::Yes, .. }) => true,
            Some(claim) => claim.item().is_some() && name.is_some() && !claim.doubts.is_empty(),
            None => name.is_some_and(|name| names::is_strong(cx, name)) && cx.words.types.any(named),
        };
        let is_own = |words: &Phrase<'a>| overlap(words, subject);
        let clause =
            named.split(Token::is_break).flat_map(|it| clauses(cx, it)).find(is_own).unwrap_or(named);
        let is_withdrawn = cx.words[Cue::Past].any(clause)
            || cx.words[Cue::Negation].any(clause) && !cx.words[Cue::OtherNegation].any(clause)
            || self
                .reading
                .claims
                .iter()
                .chain(&self.reading.past)
                .filter_map(Claim::item)
                .any(|it| it.has_ended && it.name.as_ref().is_some_and(is_own));
        let is_described =
            name.is_some() || cx.words.types.any(place.words) || place.words.iter().any(Token::is_figure);
        if !is_open
            || !is_described
            || is_withdrawn
            || self.is_set_aside(subject)
            || is_guidance(cx, named)
            || cx.words[Cue::Hearsay].any(named)
        {
            return Err(NOT_DECLARED);
        }
        let heading = self.form.outline.parts[place.part].heading.as_ref();
        // The column or label that the words stand in says whose they are.
        let beside = around.or_else(|| {
            self.reading.claims.iter().find(|it| it.part == place.part && overlap(it.answer, subject))
        });
        let held =
            around.and_then(Claim::item).and_then(|it| it.held.clone()).filter(|_| cx.rules.form.is_some());
        let held =
            held.or(beside.and_then(|it| it.holder).map(|holder| Held { holder, words: &[], doubt: None }));
        Ok(Claim {
            says: Says::Item(Box::new(Item { name, held, ..Item::default() })),
            words: sentence.trimmed(),
            answer: beside.map_or(sentence.trimmed(), |it| it.answer),
            part: place.part,
            sections: around
                .map(|claim| &claim.sections)
                .or(heading.map(|it| &it.sections))
                .cloned()
                .unwrap_or_default(),
            holder: beside.and_then(|claim| claim.holder),
            doubts: vec![MODEL_ONLY.to_owned()],
        })
    }

    /// The claim that a row rests on, and its position among the rules' if it is one of theirs.
    fn basis(
        &self,
        proposal: &Proposal,
        place: &Place<'a>,
        quotes: &Quotes,
    ) -> Result<(Option<usize>, Claim<'a>), Rejection> {
        let cx = self.cx;
        let theirs =
            |found: Result<usize, Rejection>| found.map(|at| (Some(at), self.reading.claims[at].clone()));
        let Some(entity) = &proposal.entity else {
            let unnamed = self.known(proposal, place, |item| item.name.is_none());
            return unnamed.map_or_else(|| Ok((None, self.unknown(None, place)?)), theirs);
        };
        let is_same = |name: Phrase| {
            overlap(name, place.words) && entity_norm(&cx.printed(name)) == entity_norm(entity)
        };
        let found = self.known(proposal, place, |item| item.name.is_some_and(is_same));
        let is_here = |at: usize| self.reading.claims[at].sections.contains(&proposal.section);
        let referring =
            self.referring(proposal, place, entity).filter(|_| !matches!(found, Some(Ok(at)) if is_here(at)));
        if let Some(found) = referring.map(Ok).or(found) {
            return theirs(found);
        }
        let name = self.name_in(entity, place, quotes)?;
        let taken = self
            .confirmed
            .iter()
            .flatten()
            .chain(self.added.iter().map(|(claim, _)| claim))
            .filter_map(Claim::item);
        let is_repeat = |item: &Item| {
            item.name.is_some_and(|it| overlap(it, name))
                && (item.typed.map(|it| it.interest_type) == proposal.interest_type
                    || self.stated_type(proposal, place.words).is_none())
        };
        if taken.into_iter().any(is_repeat) {
            return Err(REPEATED);
        }
        match self
            .known(proposal, place, |item| item.name.is_some_and(|it| overlap(it, name)))
            .and_then(Result::ok)
        {
            Some(at) => {
                // Unless a legal form shows them, a name's ends, the model's are taken.
                let mut claim = self.reading.claims[at].clone();
                let is_settled = |item: &Item| {
                    item.name.is_some_and(|it| {
                        names::has_legal_form(cx, it)
                            && (claim.doubts.is_empty() || !names::has_legal_form(cx, name))
                    })
                };
                let is_settled = claim.item().is_some_and(is_settled);
                if let (Says::Item(item), false) = (&mut claim.says, is_settled) {
                    item.name = Some(name);
                    claim.doubts = vec!["a model chose where this name starts and ends".to_owned()];
                }
                Ok((Some(at), claim))
            }
            None => Ok((None, self.unknown(Some(name), place)?)),
        }
    }

    pub(super) fn take_item(
        &mut self,
        proposal: &Proposal,
        place: &Place<'a>,
        quotes: &Quotes,
    ) -> Result<(), Rejection> {
        // "Yes" with no details is an unnamed interest already.
        if proposal.entity.is_none()
            && self.touched(place).any(|(_, claim)| {
                matches!(claim.says, Says::Yes) && claim.sections.contains(&proposal.section)
            })
            && self.touched(place).all(|(_, claim)| claim.item().is_none())
        {
            return Ok(());
        }
        let (known, mut claim) = self.basis(proposal, place, quotes)?;
        if known.is_some_and(|it| {
            self.mode == Mode::Hybrid && !is_doubtful(self.form, &self.reading.claims[it], self.by_rules)
        }) {
            return Ok(());
        }
        let mut differences = self.fill(proposal, place, &mut claim, known.is_none());
        let item = claim.item().expect("its basis is an item");
        let home = placement::section_for(self.cx, item, &claim.sections);
        if home != Some(proposal.section) && !claim.sections.contains(&proposal.section) {
            match (claim.sections.is_empty(), home) {
                (true, Some(_)) => {}
                _ => return Err("its quote stands in another section"),
            }
        }
        let section = |at: usize| self.form.outline.section_name(self.cx, at).to_owned();
        let printed = item.name.map(|name| self.cx.printed(name));
        differences.extend(
            home.filter(|&it| it != proposal.section && self.cx.rules.moves_items())
                .map(|it| ("section", section(proposal.section), section(it))),
        );
        let names = proposal
            .entity
            .as_ref()
            .zip(printed)
            .filter(|(given, printed)| entity_norm(given) != entity_norm(printed));
        differences.extend(names.map(|(given, printed)| ("entity", echo(given), echo(&printed))));
        let subject = item.name.unwrap_or(claim.words);
        for (field, given, read) in differences {
            let message = format!(
                "for {}, the model's `{field}` was {given}, and the form gives {read}",
                self.cx.quoted(subject)
            );
            self.warn("model_disagrees", message, subject);
            claim.doubts.push(format!("a model read another `{field}` here"));
        }
        match known {
            Some(at) => self.confirmed[at] = Some(claim),
            None => self.added.push((claim, place.words)),
        }
        Ok(())
    }
}
