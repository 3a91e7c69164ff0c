//! Decides what one clause says.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt};

use super::reader::{Lead, PartReader};
use super::sentence::Sentence;
use crate::claim::{Claim, Item, Says};
use crate::names;
use crate::names::entities::entities;
use crate::phrase::holder;
use crate::phrase::kinds::{self, Typed};
use crate::phrase::nil::ABSENCES;
use crate::phrase::subject::subject;
use crate::phrase::voice::is_first_person;
use crate::profile::keys::Cue;
use crate::record::InterestType;
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    pub(super) fn clause(&mut self, words: Phrase<'a>, sentence: &mut Sentence<'a>) {
        let held = self.holder_of(words);
        if held.is_some() {
            sentence.held.clone_from(&held);
        }
        if let Some(held) = held.filter(|held| !held.holder.is_direct()) {
            self.relative = Some(held);
        }
        let was_denied = std::mem::take(&mut sentence.denied);
        let before = self.out.claims.len();
        if self.read_clause(words, sentence, was_denied) {
            sentence.understood = true;
            if self.out.claims.len() > before
                && self.out.claims.last().is_some_and(|claim| claim.item().is_some())
            {
                sentence.has_item = true;
                self.focus.retain(|_| {
                    !self.sections.is_empty()
                        || self
                            .out
                            .claims
                            .last()
                            .is_some_and(|claim| claim.item().is_some_and(|item| item.introduces))
                        || !is_first_person(words)
                });
            }
        } else {
            sentence.unread.push(words);
            if let Some(topic) = subject(self.cx, words)
                .filter(|it| it.strong && self.sections.is_empty() && !self.cx.words[Cue::Title].any(words))
            {
                self.focus = topic.sections;
            }
        }
    }

    /// Returns whether the clause was understood.
    fn read_clause(&mut self, words: Phrase<'a>, sentence: &mut Sentence<'a>, was_denied: bool) -> bool {
        let cx = self.cx;
        let says = |cue: Cue| cx.words[cue].any(words);
        let mut named = entities(cx, words);
        let types = kinds::types(cx, words);
        named.retain(|&at| {
            !self.is_own_body(words[at].name_words().unwrap_or_default())
                || types.iter().any(|it| it.strong && it.interest_type != InterestType::OutsideEmployment)
                    && !self.sections.is_empty()
        });
        let is_exception = cx.words[Cue::Exception].opening(words).is_some()
            || (was_denied
                && words.trimmed()[0].is_any(&["but", "bar", "beyond", "save"])
                && !says(Cue::Affirms));
        if says(Cue::MainJob)
            && named.is_empty()
            && (is_exception || says(Cue::Affirms) && !says(Cue::Negation))
        {
            return self.main_job(words, is_exception);
        }
        let negation = self.negation(words, named.first().copied());
        // In a denial, a word with a capital is more likely a place than an entity.
        named.retain(|&at| {
            negation.is_none()
                || names::is_strong(cx, words[at].name_words().unwrap_or_default())
                || at > 0
                    && words[at - 1].is("in")
                    && cx.words.types.closes(&words[..at - 1])
                    && !words.has("any")
        });
        let has_strong_name =
            named.iter().any(|&at| names::is_strong(cx, words[at].name_words().unwrap_or_default()));
        let is_declared = (says(Cue::Affirms)
            && negation.is_none()
            && cx.words[Cue::Negation]
                .first(words)
                .is_none_or(|hit| cx.words.types.any(&words[..hit.start])))
            || says(Cue::Indefinite) && negation.is_none();
        let has_interest =
            has_strong_name || (is_declared && !types.is_empty() && !self.only_mentions(words));
        if let Some(absence) = self.absence(words).filter(|_| !has_interest) {
            return self.absent(absence, words, sentence);
        }
        if says(Cue::Past)
            && (!named.is_empty() || !types.is_empty())
            && !self.is_still_held(words)
            && (negation.is_none() || !named.is_empty())
        {
            self.warn("past_interest", "an interest that is said to have ended is not among the rows", words);
            let claim = self.claim_here(Says::Unread { weighty: false }, words).clone();
            let ended = named.iter().map(|&at| {
                let (name, typed, held) =
                    (words[at].name_words(), types.first().copied(), sentence.held.clone());
                let item = Item { name, typed, held, has_ended: true, ..Item::default() };
                Claim { says: Says::Item(Box::new(item)), ..claim.clone() }
            });
            self.out.past.extend(ended);
            return true;
        }
        if says(Cue::Prospective)
            && negation.is_none()
            && !cx.words[Cue::Accepted].any(sentence.words)
            && cx.rules.moves_items()
            && !named.is_empty()
        {
            self.warn(
                "prospective_interest",
                "an interest that was only offered or thought of is not among the rows",
                words,
            );
            return true;
        }
        if let Some(at) = negation {
            sentence.denied = named.is_empty() && self.denial(words, at, sentence);
            return sentence.denied || (named.is_empty() && self.elaborates(words, sentence));
        }
        if named.is_empty() && cx.words[Cue::Nil].whole(words).is_some_and(|()| words.size() == 1) {
            sentence.denied = self.denial(words, 0, sentence);
            return sentence.denied;
        }
        if named.is_empty() && says(Cue::Likewise) && self.likewise(words) {
            return true;
        }
        if cx.words[Cue::Yes].whole(words).is_some() && named.is_empty() && types.is_empty() {
            if self.side_question.take().is_none() && !self.here().is_empty() {
                self.claim_here(Says::Yes, words);
            }
            return true;
        }
        if !named.is_empty() {
            return self.items(words, &named, sentence, is_exception);
        }
        if self.elaborates(words, sentence) {
            return true;
        }
        self.unnamed(words, types, sentence, is_exception)
    }

    /// "This is my only job" says that there is no other; "apart from my job here" adds nothing.
    fn main_job(&mut self, words: Phrase<'a>, is_exception: bool) -> bool {
        let section =
            self.cx.rules.sections.iter().position(|it| it.types.contains(&InterestType::OutsideEmployment));
        if let Some(section) =
            section.filter(|_| !is_exception && words.iter().any(|word| word.is_in(Wording::Sole)))
        {
            self.claim(Says::Nil { residual: true }, words, vec![section]);
        }
        true
    }

    /// Whether a clause only names a subject, as "I have still to list my shares" does.
    fn only_mentions(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        let first_type = cx.words.types.first(words).map_or(0, |hit| hit.start);
        let is_object =
            cx.words[Cue::Affirms].first(words).is_none_or(|verb| cx.words.types.any(&words[verb.start..]));
        !is_object
            || [Cue::Deferred, Cue::Refused]
                .iter()
                .any(|&cue| cx.words[cue].first(words).is_some_and(|hit| hit.start < first_type))
    }

    /// Whether a word such as "sold" stands only in an aside about an interest that is still held.
    fn is_still_held(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        let Some(past) = cx.words[Cue::Past].first(words) else { return true };
        let before = &words[..past.start];
        let is_present = cx.words[Cue::Affirms].first(before).is_some_and(|hit| {
            cx.words.types.any(&before[hit.start..]) || before.iter().any(|word| word.name_words().is_some())
        });
        is_present
            || (words[past.start].is_in(Wording::StateNotEnd)
                && cx.words[Cue::Affirms].any(&words[past.end..]))
    }

    fn absence(&self, words: Phrase<'a>) -> Option<Absence> {
        let denies_first = self
            .negation(words, None)
            .zip(self.cx.words[Cue::Deferred].first(words))
            .is_some_and(|(at, hit)| {
                at < hit.start
                    && (words[hit.start].is("to") && words[hit.start + 1].is("be")
                        || words[hit.start].is_in(Wording::Awaited))
            });
        let is_nil_too = denies_first
            || self.negation(words, None).is_some()
                && (self.cx.words[Cue::Nil].opening(words).is_some_and(|hit| {
                    words[hit.start].is_any(&["none", "nil", "nothing"]) && !words.has("yet")
                }) || self.cx.rules.topics.any(words) && words.has("no"));
        ABSENCES
            .into_iter()
            .find(|&(cue, _)| self.cx.words[cue].any(words) && !(cue == Cue::Deferred && is_nil_too))
            .map(|(_, absence)| absence)
    }

    fn absent(&mut self, absence: Absence, words: Phrase<'a>, sentence: &Sentence<'a>) -> bool {
        let cx = self.cx;
        let mut topics: Vec<usize> =
            cx.rules.topics.find(words).filter(|hit| hit.value.strong).map(|hit| hit.value.section).collect();
        if let Some(family) = cx
            .rules
            .family()
            .filter(|family| topics.contains(family) || holder::relative_in(cx, words).is_some())
        {
            topics = vec![family];
        }
        let is_elsewhere = !topics.is_empty()
            && (self.sections.is_empty()
                || cx.rules.moves_items()
                    && !self.in_family()
                    && is_first_person(words)
                    && !sentence.understood
                    && self.out.claims.len() > self.first_claim
                    && !topics.iter().any(|it| self.sections.contains(it)));
        // After an item, "details to follow" is about that item.
        let is_about_it = words.iter().any(|word| word.is_in(Wording::DetailOfItem));
        let is_new_subject = (is_elsewhere || self.sections.is_empty() && !self.focus.is_empty())
            && !(is_about_it && sentence.has_item);
        let follows = self.own_claims().last_mut().filter(|_| !is_new_subject);
        if let Some(item) = follows.and_then(|claim| claim.item_mut()) {
            item.introduces &= words.has("below");
            return true;
        }
        let sections =
            self.referred_to(words).or(is_elsewhere.then_some(topics)).unwrap_or_else(|| self.here());
        let is_answer = !sections.is_empty();
        if is_answer {
            self.focus.clone_from(&sections);
            self.claim(Says::Absent(absence), words, sections);
        }
        is_answer
    }

    /// An interest with no entity, or words that only introduce one.
    fn unnamed(
        &mut self,
        words: Phrase<'a>,
        mut types: Vec<Typed<'a>>,
        sentence: &mut Sentence<'a>,
        is_exception: bool,
    ) -> bool {
        let cx = self.cx;
        let says = |cue: Cue| cx.words[cue].any(words);
        let is_loose = self.sections.is_empty();
        let is_plainly_unnamed =
            says(Cue::Unnamed) || says(Cue::Indefinite) || words.iter().any(|word| word.is_figure());
        let is_declared =
            says(Cue::Affirms) && (is_first_person(sentence.words) || sentence.held.is_some() || !is_loose);
        let topic = subject(cx, words).filter(|it| it.strong);
        if is_loose
            && !(is_declared
                && (types.iter().any(|it| it.strong) || (is_plainly_unnamed && !types.is_empty())))
            && !(is_exception && is_plainly_unnamed)
        {
            let turns_to = topic.filter(|_| !says(Cue::Boilerplate) && !says(Cue::Title));
            let is_topic = turns_to.is_some() && !is_declared;
            self.focus = turns_to.map_or(std::mem::take(&mut self.focus), |it| it.sections);
            sentence.types = types;
            return is_topic && words.size() <= 8;
        }
        let is_past = words.iter().any(|word| word.is_in(Wording::Unreal));
        let is_denied = cx.words[Cue::Negation]
            .first(words)
            .zip(cx.words.types.first(words))
            .is_some_and(|(not, kind)| not.start < kind.start && !is_plainly_unnamed);
        if is_denied
            || is_past && !is_declared && !is_plainly_unnamed
            || types.is_empty()
                && !(is_plainly_unnamed && (is_declared || says(Cue::Unnamed) || says(Cue::Indefinite)))
            || says(Cue::Boilerplate)
        {
            return false;
        }
        // "Shares - none": the first half only says what the second is about.
        if !is_declared
            && !is_plainly_unnamed
            && !is_exception
            && words.len() < sentence.words.len()
            && words.size() <= 5
            && words[0].span == sentence.words[0].span
        {
            self.focus = topic.map_or(std::mem::take(&mut self.focus), |it| it.sections);
            sentence.types = types;
            return true;
        }
        if types.is_empty() {
            types = if is_exception { kinds::types(cx, sentence.words) } else { self.lead.types.clone() };
        }
        let held = sentence.held.clone().or(self.lead.held.clone());
        let introduces = says(Cue::Introduces)
            || sentence.words.last().is_some_and(|word| word.is(":"))
            || !(says(Cue::Unnamed) || words.iter().any(|word| word.is_figure()));
        let described = !self.ticked
            && cx.words[Cue::Indefinite]
                .first(words)
                .is_some_and(|hit| words[hit.start].is_any(&["a", "an"]))
            && !says(Cue::Introduces)
            && !sentence.words.last().is_some_and(|word| word.is(":"));
        if introduces {
            self.lead = Lead { held: held.clone(), types: types.clone() };
        }
        sentence.types.clone_from(&types);
        let first = self.out.claims.len();
        self.push_items(Item { held, introduces, described, ..Item::default() }, &types, words, words);
        if !is_plainly_unnamed {
            self.out.claims[first].doubts.push("no name was found in the answer".to_owned());
        }
        true
    }

    pub(super) fn end_sentence(&mut self, sentence: Sentence<'a>) {
        let cx = self.cx;
        self.side_question = None;
        if cx.words[Cue::Boilerplate].any(sentence.words)
            && !sentence.words.iter().any(|word| {
                word.name_words()
                    .is_some_and(|name| names::has_legal_form(cx, name) && !self.is_own_body(name))
            })
        {
            return;
        }
        let is_weighty = |words: &Phrase<'a>| {
            let has_name = words.iter().any(|word| {
                word.name_words().is_some_and(|name| names::is_strong(cx, name) && !self.is_own_body(name))
            });
            let declares = cx.words[Cue::Affirms].any(words)
                && !cx.words[Cue::Negation].any(words)
                && (cx.words.types.any(words) || cx.words[Cue::Indefinite].any(words));
            has_name
                || (declares && !self.sections.is_empty())
                || cx.words[Cue::Exception].opening(words).is_some()
                    && !self.sections.is_empty()
                    && !words.iter().all(|word| cx.is_everyday(word))
        };
        let weighty = sentence.unread.iter().any(is_weighty);
        let is_answer = if self.sections.is_empty() {
            weighty && is_first_person(sentence.words)
        } else {
            weighty || !sentence.understood
        };
        if is_answer && !sentence.unread.is_empty() {
            let topic = subject(cx, sentence.words).filter(|_| self.sections.is_empty());
            let sections = topic.map_or_else(|| self.here(), |it| it.sections);
            self.claim(Says::Unread { weighty }, sentence.words, sections);
        }
    }
}
