//! Turns a clause with entities into items, and lets later words add to them.

use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::reader::PartReader;
use super::sentence::Sentence;
use crate::claim::long_list::own_words;
use crate::claim::{Claim, Item, Says};
use crate::names;
use crate::phrase::holder;
use crate::phrase::kinds::{self, Typed};
use crate::phrase::voice::is_first_person;
use crate::profile::keys::Cue;
use crate::record::{Holder, InterestType};
use crate::wording::{Listed, Wording};

/// Where the words between two names stop being about the first and start being about the second.
fn divide(reader: &PartReader, gap: Phrase, names_first: bool) -> usize {
    let depth: Vec<usize> = depths(gap).collect();
    let is_join = |&at: &usize| {
        depth[at] == 0 && (gap[at].is_any(&[",", "and", "&", "plus", "+", "/"]) || gap[at].is_break())
    };
    let is_relative = reader.cx.words[Cue::RelativeClause].any(gap);
    let ands = || (0..gap.len()).filter(|&at| is_join(&at) && gap[at].is_any(&["and", "plus"]));
    if let Some(at) = ands()
        .find(|&at| at > 0 && gap[at - 1].is(","))
        .or(ands().next())
        .filter(|_| !names_first && !is_relative)
    {
        return at;
    }
    let next_type = reader.cx.words.types.find(gap).find(|hit| {
        depth[hit.start] == 0
            && (0..hit.start).any(|at| is_join(&at))
            && !gap[..hit.start].last().is_some_and(|word| word.is("the"))
    });
    let limit = next_type.filter(|_| !names_first && !is_relative).map_or(gap.len(), |hit| hit.start);
    (0..limit).rfind(is_join).unwrap_or(0)
}

impl<'a> PartReader<'a, '_> {
    /// Returns whether the clause declares anything.
    pub(super) fn items(
        &mut self,
        words: Phrase<'a>,
        named: &[usize],
        sentence: &mut Sentence<'a>,
        is_exception: bool,
    ) -> bool {
        let cx = self.cx;
        let names_first = !cx.words.types.any(&words[..named[0]]);
        let cuts: Vec<usize> = named
            .windows(2)
            .map(|pair| pair[0] + 1 + divide(self, &words[pair[0] + 1..pair[1]], names_first))
            .collect();
        let unnamed_from = self.unnamed_tail(words, named[named.len() - 1]);
        let segment = |index: usize| {
            &words[index.checked_sub(1).map_or(0, |it| cuts[it])
                ..cuts.get(index).copied().or(unnamed_from).unwrap_or(words.len())]
        };
        let own: Vec<Vec<Typed>> = (0..named.len()).map(|index| kinds::types(cx, segment(index))).collect();
        let first_claim = self.out.claims.len();
        let (mut declared, mut lent) = (false, own.iter().find(|types| !types.is_empty()));
        let first_verb = cx.words[Cue::Affirms].first(words).map(|hit| hit.end);
        let is_bare = first_verb.is_none()
            && !words.iter().any(|word| word.is_figure())
            && named.iter().all(|&it| !names::is_strong(cx, words[it].name_words().unwrap_or_default()));
        for (index, &at) in named.iter().enumerate() {
            let (part, name) = (segment(index), words[at].name_words().unwrap_or_default());
            // "Shares in A and B" lends its type forwards; "A and B shares" backwards.
            lent = own[..index].last().filter(|types| !types.is_empty()).or(lent);
            let lent = match lent {
                Some(types) if std::ptr::eq(types, &own[index]) => {
                    own[index + 1..].iter().find(|it| !it.is_empty())
                }
                lent => lent,
            };
            let follows_verb = first_verb.is_some_and(|end| end <= at);
            let is_only_hint = own[index].iter().all(|it| !it.strong && it.interest_type.is_security());
            let mut types = match lent {
                Some(lent)
                    if own[index].is_empty()
                        || (is_only_hint && lent.iter().all(|it| it.interest_type.is_security())) =>
                {
                    lent.clone()
                }
                _ => own[index].clone(),
            };
            if self.repeats_entity(name, &types, part) {
                declared = true;
                continue;
            }
            if types.is_empty() {
                let continues = first_verb.is_none();
                let denied = || if is_exception { kinds::types(cx, sentence.words) } else { Vec::new() };
                types = [
                    if continues { sentence.types.clone() } else { Vec::new() },
                    denied(),
                    self.lead.types.clone(),
                ]
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default();
                types.truncate(1);
            }
            if types.is_empty() && cx.rules.moves_items() && cx.words[Cue::HasPost].closes(&words[..at]) {
                types.push(Typed {
                    interest_type: InterestType::OutsideEmployment,
                    strong: false,
                    words: words[..at].trimmed(),
                });
            }
            let is_fund = kinds::of_name(cx, name).is_some() && cx.words[Cue::Affirms].any(sentence.words);
            let is_declared = is_fund
                || !types.is_empty()
                    && (types[0].strong
                        || follows_verb
                        || sentence.has_item
                        || names::is_strong(cx, name) && !cx.words[Cue::Affirms].any(&words[at..])
                        || words[..at].is_blank());
            // "Tarn LLP is a limited liability partnership" is small print, and no one's interest.
            let describes_it = words[..at].is_blank()
                && words.get(at + 1).is_some_and(|next| next.is_any(&["is", "are"]))
                && !is_first_person(sentence.words);
            if self.sections.is_empty()
                && (describes_it
                    || !self.has_subject(sentence)
                    || !(is_declared
                        && (follows_verb
                            || !(cx.words[Cue::Title].any(&words[..at])
                                || cx.words[Cue::Boilerplate].any(&words[..at])))
                        || !self.focus.is_empty() && names::is_strong(cx, name)))
            {
                continue;
            }
            let only_capitalised = types.is_empty()
                && (!self.is_listed || sentence.words.is_bracketed())
                && sentence.held.is_none()
                && !is_exception
                && is_bare;
            let held = if named.len() > 1 { holder::named_in(cx, part) } else { None };
            let item = Item {
                name: Some(self.with_other_name(words, at)),
                held: held.or(sentence.held.clone()).or(self.lead.held.clone()),
                only_capitalised,
                ..Item::default()
            };
            let from = self.out.claims.len();
            let (outer, (own_words, answer)) =
                (self.answer, own_words(cx, self.answer.unwrap_or(words), words, part));
            self.answer = outer.and(Some(answer));
            self.push_items(item, &types, part, own_words);
            self.answer = outer;
            let is_mixed = types.iter().filter(|it| it.interest_type.is_security()).count() > 1;
            let doubt = is_mixed
                .then(|| "two kinds of holding were taken to be in this one entity".to_owned())
                .or(self.name_doubt(words, at, !own[index].is_empty() || lent.is_some()));
            // The item may have taken the place of earlier claims.
            let from = from.min(self.out.claims.len().saturating_sub(1));
            self.out.claims[from..].iter_mut().for_each(|claim| claim.doubts.extend(doubt.clone()));
            (sentence.types, declared) = (types, true);
        }
        if let Some(tail) = unnamed_from.filter(|_| declared).map(|from| &words[from..]) {
            let types = Some(kinds::types(cx, tail))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| sentence.types.clone());
            self.push_items(Item { held: sentence.held.clone(), ..Item::default() }, &types, tail, tail);
        }
        self.share_figures(first_claim, words);
        let is_beside = |at: usize| {
            named.iter().any(|&it| {
                it.abs_diff(at) <= 2
                    && words[it.min(at) + 1..it.max(at)]
                        .iter()
                        .all(|word| word.is_any(&["and", ",", "of", "for", "&"]))
                    && (at < it || !names::has_legal_form(cx, words[it].name_words().unwrap_or_default()))
            })
        };
        let is_rival = |at: usize, name: Phrase<'a>| {
            (names::is_strong(cx, name) || is_beside(at))
                && !self.is_own_body(name)
                && !cx.words[Cue::OtherName].closes(&words[..at])
                && !cx.words.holders.closes(words[..at].trimmed())
        };
        let left_over = words.iter().zip(depths(words)).enumerate().find(|(at, (word, depth))| {
            named.binary_search(at).is_err()
                && *depth == 0
                && word.name_words().is_some_and(|name| is_rival(*at, name))
        });
        if let (Some((at, _)), Some(claim)) = (left_over, self.out.claims.last_mut().filter(|_| declared)) {
            claim.doubts.push(format!(
                "the answer also names {}, which was not taken as an interest",
                cx.quoted(&words[at..=at])
            ));
        }
        declared
    }

    /// Whether running text is about the declarant or a relative, or is a note that opens with what is held.
    /// An address or a title has neither.
    fn has_subject(&self, sentence: &Sentence<'a>) -> bool {
        let (cx, words) = (self.cx, sentence.words);
        let opening =
            words.iter().position(|word| word.name_words().is_some()).map_or(words, |at| &words[..at]);
        let is_note = !opening.iter().any(|word| word.is_any(&["to", "for", "the", "attn"]))
            || !opening.iter().any(|word| word.is_any(&[":", ","]))
            || cx.words.types.opening(opening).is_some();
        is_first_person(words)
            || sentence.held.is_some()
            || self.lead.held.is_some()
            || !self.focus.is_empty()
            || is_note
    }

    /// Where a clause goes on from its last name to an entity that it does not name: "and for another firm".
    fn unnamed_tail(&self, words: Phrase<'a>, last: usize) -> Option<usize> {
        let cx = self.cx;
        let depth: Vec<usize> = depths(words).collect();
        (last + 1..words.len()).find(|&at| {
            let rest = &words[at + 1..];
            let opens = |cue: Cue| {
                cx.words[cue].first(rest).is_some_and(|hit| {
                    rest[..hit.start].iter().enumerate().all(|(it, word)| {
                        cx.is_everyday(word) || word.is_figure() || cx.words.types.at(rest, it).is_some()
                    })
                })
            };
            let is_described = || {
                cx.words[Cue::Indefinite].any(&words[last + 1..at])
                    || cx.words[Cue::RelativeClause].any(&words[last + 1..at])
            };
            let points_back = || {
                cx.words[Cue::SameEntity]
                    .find(rest)
                    .any(|hit| hit.end - hit.start > 1 || rest[hit.start].is("its"))
            };
            depth[at] == 0
                && words[at].is_any(&["and", "plus"])
                && !is_described()
                && !points_back()
                && (opens(Cue::Indefinite) || opens(Cue::Unnamed) && cx.words.types.any(rest))
        })
    }

    /// The name with the brackets that belong to it, as in "Tarn Ltd (formerly Orrin Ltd)".
    fn with_other_name(&self, words: Phrase<'a>, at: usize) -> Phrase<'a> {
        let rest = &words[at + 1..];
        let opens = rest.iter().take(2).find(|word| !word.is(".")).is_some_and(|word| word.is("("));
        let close = if opens { rest.iter().position(|word| word.is(")")) } else { None };
        let renames = close.filter(|&close| {
            self.cx.words[Cue::OtherName].opening(&rest[..close]).is_some()
                && rest[close - 1].name_words().is_some()
                && !rest[..close].has(",")
        });
        let end = renames.map_or(at + 1, |close| at + close + 2);
        let name = self.cx.keep(
            words[at..end]
                .iter()
                .flat_map(|word| word.name_words().unwrap_or(std::slice::from_ref(word)))
                .copied(),
        );
        // The point of "Inc." is part of the name; the one after "Ltd" ends the sentence.
        let is_short_form =
            name.last().is_some_and(|last| last.is_in(Wording::KeepsPoint) || last.text.contains('.'));
        let point = words.get(end).filter(|next| next.is(".") && (is_short_form || end + 1 < words.len()));
        point.map_or(name, |point| self.cx.keep(name.iter().chain([point]).copied()))
    }

    fn name_doubt(&self, words: Phrase<'a>, at: usize, is_typed: bool) -> Option<String> {
        let (cx, name) = (self.cx, words[at].name_words()?);
        let next = words.get(at + 1).filter(|next| {
            next.is_word() && !cx.is_everyday(next) && cx.words.types.at(words, at + 1).is_none()
        });
        let is_unsure = match names::is_strong(cx, name) {
            true => {
                !names::has_legal_form(cx, name)
                    && (next.is_some() || name.iter().all(|word| !word.is_capitalised()))
                    || (name.has("and") && !name.is_capitals() && name.len() > 4)
                    || (!is_typed && cx.words.types.opening(name).is_some())
            }
            false => {
                !is_typed
                    || name.has("and")
                    || words.get(at + 1).is_some_and(|next| next.is_any(&["and", ","]))
                        && words.get(at + 2).is_some_and(|next| next.name_words().is_some())
                    || name.size() == 1
                    || next.is_some()
                    || !name[0].is_capitalised()
                    || words.is_capitals()
            }
        };
        is_unsure.then(|| format!("where the name {} starts and ends is a guess", cx.quoted(name)))
    }

    /// Adds a claim for each type, giving the figures in `part` to the one that they are about.
    pub(super) fn push_items(
        &mut self,
        mut item: Item<'a>,
        types: &[Typed<'a>],
        part: Phrase<'a>,
        words: Phrase<'a>,
    ) {
        let by_name = item.name.and_then(|name| kinds::of_name(self.cx, name));
        let is_owned = |it: &Typed| {
            it.interest_type.is_security() || it.interest_type == InterestType::PartnershipInterest
        };
        let sums = part.iter().filter(|word| word.money().is_some()).count();
        let taker = types.iter().position(is_owned).unwrap_or(0);
        let start_of = |it: &Typed| part.iter().position(|word| word.span == it.words[0].span);
        if item.name.is_some() && self.has_introduction {
            self.drop_introduction(types, types.iter().any(|it| start_of(it).is_some() && it.strong));
        }
        self.has_introduction |= item.introduces;
        let given = (item.amount.take(), item.unsure_amount.take(), item.percent.take());
        for index in 0..types.len().max(1) {
            let mut one = Item { typed: types.get(index).copied(), ..item.clone() };
            if let Some(fund) = by_name
                .filter(|_| one.typed.is_none_or(|it| it.interest_type == InterestType::EquitySecurity))
            {
                one.typed = Some(Typed { strong: one.typed.is_some(), ..fund });
            }
            let own = types.get(index).and_then(start_of).map(|start| {
                &part[start..types.get(index + 1).and_then(start_of).unwrap_or(part.len()).max(start)]
            });
            if index == taker {
                (one.amount, one.unsure_amount, one.percent) = given;
            }
            match own {
                Some(own) if sums > 1 && types.len() > 1 => self.sums().figures(&mut one, own),
                _ if index == taker => self.sums().figures(&mut one, part),
                _ => {}
            }
            self.claim_here(Says::Item(Box::new(one)), words);
        }
    }

    /// Takes back "I have one directorship" now that the item it announced has come.
    fn drop_introduction(&mut self, types: &[Typed<'a>], has_own_type: bool) {
        let announces = |item: &Item| {
            item.introduces
                && !(item.described && has_own_type)
                && (types.is_empty()
                    || item.typed.is_none_or(|said| {
                        !said.strong
                            || types.iter().any(|it| it.interest_type == said.interest_type || !it.strong)
                    }))
        };
        let is_same_part = |part| part == self.part;
        self.out.claims.retain(|claim| !(is_same_part(claim.part) && claim.item().is_some_and(announces)));
        let introduces = |claim: &Claim| claim.item().is_some_and(|item| item.introduces);
        self.has_introduction = self.out.claims.iter().any(|it| is_same_part(it.part) && introduces(it));
    }

    /// Whether a name is the last item's again, in short, with nothing new but figures.
    fn repeats_entity(&mut self, name: Phrase<'a>, types: &[Typed<'a>], part: Phrase<'a>) -> bool {
        let Some(last) = self.own_claims().last().and_then(|claim| claim.item()).cloned() else {
            return false;
        };
        let is_short_for = !names::has_legal_form(self.cx, name)
            && holder::relative_in(self.cx, part).is_none()
            && last.name.is_some_and(|full| {
                name.size() < full.size() && name.iter().zip(full).all(|(a, b)| a.key == b.key)
            });
        let is_same_type = types
            .iter()
            .all(|it| !it.strong || last.typed.is_some_and(|said| said.interest_type == it.interest_type));
        if is_short_for && is_same_type {
            self.add_to_last(part);
        }
        is_short_for && is_same_type
    }

    fn add_to_last(&mut self, words: Phrase<'a>) {
        let Some(mut item) = self.own_claims().last().and_then(|claim| claim.item()).cloned() else { return };
        self.sums().figures(&mut item, words);
        if let Some(claim) = self.own_claims().last_mut() {
            claim.says = Says::Item(Box::new(item));
        }
    }

    /// Reads a clause with no entity as more about the last item. Returns whether it is.
    pub(super) fn elaborates(&mut self, words: Phrase<'a>, sentence: &Sentence<'a>) -> bool {
        let cx = self.cx;
        let Some(last) = self.own_claims().last().and_then(|claim| claim.item()).cloned() else {
            return false;
        };
        let says = |cue: Cue| cx.words[cue].any(words);
        let is_denial = self.negation(words, None).is_some();
        let types: Vec<Typed> = kinds::types(cx, words).into_iter().filter(|_| !is_denial).collect();
        let is_new = |it: &Typed| {
            last.typed
                .is_some_and(|said| said.strong && !is_alike(said.interest_type, it.interest_type, words))
                && (it.strong || it.words[0].percent().is_some() || it.words[0].is("stake"))
        };
        let new: Vec<Typed> = types.iter().copied().filter(is_new).collect();
        let held = self.holder_of(words);
        let other_holder = held.as_ref().filter(|held| {
            last.held.as_ref().map_or(!held.holder.is_direct(), |said| said.holder != held.holder)
                && says(Cue::Affirms)
                && !types.is_empty()
        });
        let points_back = cx.words[Cue::SameEntity]
            .find(words)
            .any(|hit| hit.end - hit.start > 1 || !says(Cue::Indefinite))
            || words.iter().rfind(|word| word.is_content()).is_some_and(|word| {
                cx.words.types.closes(words.trimmed()) && !is_security_word(self, word) && words.has("also")
            });
        let is_in_another = cx.words[Cue::Indefinite].first(words).is_some_and(|hit| {
            hit.start > 1
                && words[hit.start - 1].is_any(&names::LINKS)
                && cx.words.types.any(&words[..hit.start])
        }) && last.name.is_some();
        let is_another = is_in_another
            || says(Cue::Indefinite)
                && (words.iter().any(|word| word.is_any(&["also", "another", "other"]))
                    || !types.is_empty()
                        && says(Cue::Affirms)
                        && !words.trimmed()[0].is_any(&["it", "this", "they"]));
        if last.name.is_some()
            && points_back
            && (!new.is_empty() || other_holder.is_some())
            && !words.trimmed()[0].is_any(&["it", "this"])
        {
            let item = Item { name: last.name, held: held.or(last.held), ..Item::default() };
            self.push_items(item, if new.is_empty() { &types } else { &new }, words, words);
            return true;
        }
        let is_about_it = words.trimmed()[0].is_any(&["it", "this", "they", "these", "the", "that"]);
        if is_another
            || other_holder.is_some()
            || (!new.is_empty() && !is_about_it)
            || (says(Cue::Unnamed) && last.name.is_some() && !types.is_empty() && !is_about_it)
        {
            return false;
        }
        let has_figure = words.iter().any(|word| word.is_figure()) || says(Cue::Band);
        let is_loose = self.sections.is_empty() && !sentence.understood;
        if is_loose && !has_figure && !(says(Cue::Unnamed) && last.name.is_none()) {
            return false;
        }
        self.add_to_last(words);
        let item = self.own_claims().last_mut().and_then(|claim| claim.item_mut()).expect("checked above");
        if item.typed.is_none_or(|said| !said.strong) {
            item.typed = types.iter().find(|it| it.strong).copied().or(item.typed).or(types.first().copied());
        }
        if let Some(held) = held.filter(|held| {
            !held.holder.is_direct() && (item.held.is_none() || words.has("name"))
                || held.holder == Holder::Joint
        }) {
            item.held = Some(held);
        }
        item.introduces &= !says(Cue::Unnamed);
        let could_be_more = types
            .iter()
            .any(|it| it.strong && item.typed.is_some_and(|said| said.interest_type != it.interest_type))
            && !is_about_it;
        if let Some(claim) = self.own_claims().last_mut().filter(|_| could_be_more) {
            claim.doubts.push(format!(
                "{} was taken to be about this interest, and may be another",
                cx.quoted(words.trimmed())
            ));
        }
        !words.iter().any(|word| word.name_words().is_some_and(|name| names::has_legal_form(cx, name)))
            || says(Cue::OtherName)
            || says(Cue::NotEntity)
    }
}

fn is_security_word(reader: &PartReader, word: &Token) -> bool {
    reader.cx.words.types.whole(std::slice::from_ref(word)).is_some_and(|it| it.interest_type.is_security())
        && !word.is("shareholder")
}

/// Whether a second type word describes the same interest, as "the job" does after "consultant".
fn is_alike(said: InterestType, other: InterestType, words: Phrase) -> bool {
    use InterestType::{Consultancy, EquitySecurity, FundHolding, OutsideEmployment, PartnershipInterest};
    let adds = words.has("also") || words.has("too");
    said == other
        || !adds
            && matches!(
                (said, other),
                (_, OutsideEmployment)
                    | (PartnershipInterest | FundHolding, EquitySecurity)
                    | (OutsideEmployment | PartnershipInterest, Consultancy)
            )
}
