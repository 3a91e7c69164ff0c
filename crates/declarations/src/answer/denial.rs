//! Reads a clause that denies something, and decides whether it is a nil and for which sections.

use affiant_layout::{Case, Hit, Phrase, PhraseExt, Token, depths};

use super::reader::PartReader;
use super::sentence::Sentence;
use crate::claim::Says;
use crate::names::LINKS;
use crate::phrase::holder;
use crate::phrase::subject::{listed, subject, topics};
use crate::phrase::voice::is_first_person;
use crate::profile::Topic;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    /// Where the word stands that denies the clause, if one does so before its first entity.
    pub(super) fn negation(&self, words: Phrase<'a>, entity: Option<usize>) -> Option<usize> {
        let cx = self.cx;
        let floor =
            usize::from(words.is_bracketed() || words.trimmed().first().is_some_and(|word| word.is("(")));
        let depth: Vec<usize> = depths(words).collect();
        let others: Vec<_> = cx.words[Cue::OtherNegation].find(words).collect();
        // A capital in the middle of a sentence makes "Nil" part of a name, even one that was not recognised.
        let is_proper = |at: usize| {
            at > 0
                && words[at].case == Case::Title
                && words[at - 1].is_any(&LINKS)
                && !words[at - 1].is_capitalised()
                && words.get(at + 1).is_some_and(|next| next.is_word() || next.name_words().is_some())
        };
        let first = cx.words[Cue::Negation].find(words).find(|hit| {
            depth[hit.start] <= floor
                && !is_proper(hit.start)
                && !others.iter().any(|other| other.start <= hit.start && hit.start < other.end)
        })?;
        // In "I hold shares in a firm that is not listed" the denial belongs to the relative clause.
        let before = &words[..first.start];
        let is_subordinate = cx.words[Cue::Affirms].first(before).is_some_and(|verb| {
            cx.words.types.any(&before[verb.end..])
                && !before.iter().any(|word| word.is_in(Wording::IntroducesSubject))
                && !before[..verb.start].has("for")
        });
        (entity.is_none_or(|at| first.start < at) && !is_subordinate).then_some(first.start)
    }

    /// The sections that a clause names by number, or as "every section".
    pub(super) fn referred_to(&self, words: Phrase<'a>) -> Option<Vec<usize>> {
        let cx = self.cx;
        let by_number = |text: &str| self.outline.numbered(text.to_lowercase().trim_start_matches('q'));
        let start = (0..words.len()).find(|&at| {
            words[at].is_in(Wording::SectionWord)
                && words.get(at + 1).is_some_and(|next| {
                    by_number(next.text).is_some() && (next.text != "a" && next.text != "I")
                })
        });
        let Some(start) = start.map(|at| at + 1).or_else(|| {
            words.iter().position(|word| {
                word.text.len() == 2 && word.text.starts_with('Q') && by_number(word.text).is_some()
            })
        }) else {
            let is_every = cx.words[Cue::EverySection].any(words) && !cx.words[Cue::Residual].any(words);
            return is_every.then(|| (0..cx.rules.sections.len()).collect());
        };
        let (mut sections, mut is_range): (Vec<usize>, bool) = (Vec::new(), false);
        for word in &words[start..] {
            match by_number(word.text).filter(|_| word.is_content()) {
                Some(found) => {
                    let from = sections
                        .last()
                        .filter(|_| {
                            is_range
                                || word.glued && word.is_number() && cx.printed(&words[start..]).contains('-')
                        })
                        .map_or(found[0], |last| last + 1);
                    sections.extend((from..found[0]).chain(found.iter().copied()));
                    is_range = false;
                }
                None if word.is_any(&["to", "-", "through"]) => is_range = true,
                None if word.is_any(&[",", "and", "or", "&", "nor", "(", ")"])
                    || word.is_in(Wording::SectionWord) => {}
                None => break,
            }
        }
        Some(sections)
    }

    /// Returns whether the clause is a nil. `at` is where its negation stands.
    pub(super) fn denial(&mut self, words: Phrase<'a>, at: usize, sentence: &Sentence<'a>) -> bool {
        let cx = self.cx;
        let says = |cue: Cue| cx.words[cue].any(words);
        let family = cx.rules.family();
        let is_short = cx.words[Cue::Nil].whole(words).is_some()
            && words.iter().all(|word| {
                cx.is_everyday(word)
                    || word.text.len() <= 2
                    || cx.words[Cue::Nil].any(std::slice::from_ref(word))
                    || word.is_in(Wording::LeastThing)
            });
        let is_elliptic = !words[at + 1..].has("my")
            && words[at + 1..]
                .iter()
                .all(|word| cx.is_everyday(word) || cx.words.holders.any(std::slice::from_ref(word)))
            && words.size() <= 8;
        let is_elliptic = is_elliptic
            || (words.has("i")
                && words.size() <= 8
                && words
                    .trimmed()
                    .last()
                    .is_some_and(|word| word.is_any(&["one", "any", "anything", "anywhere", "anyone"])));
        let hits = topics(cx, words);
        let is_unknown_subject =
            !cx.rules.moves_items() && (words.has("i") || (at == 0 && words.size() <= 8));
        let has_object = is_unknown_subject
            || says(Cue::AnyInterest)
            || !hits.is_empty()
            || cx.words.types.any(words)
            || (self.in_family() && cx.words.holders.any(words));
        if !(is_short
            || has_object
            || (is_elliptic && (self.out.claims.len() == self.first_claim || sentence.understood)))
            || self.is_about_item(words, &hits)
        {
            return false;
        }
        // A nil is about the declarant, a relative or the subject itself. "The clerk found none" is not one.
        let is_subject = |it: usize| {
            cx.is_everyday(&words[it]) && !words[it].is_in(Wording::Checks)
                || words[it].name_words().zip(self.declarant).is_some_and(|(name, own)| {
                    name.iter().any(|word| own.iter().any(|it| it.key == word.key))
                })
                || words[it].is_number()
                || words[it].date().is_some()
                || hits.iter().any(|hit| (hit.start..hit.end).contains(&it))
                || words[it].is_in(Wording::SectionWord)
                || cx.words.holders.any(&words[it..=it])
                || cx.words.types.any(&words[it..=it])
        };
        if !is_first_person(&words[..at])
            && !is_first_person(&words[at..])
            && !words.has("we")
            && !(0..at).all(is_subject)
            && sentence.held.is_none()
        {
            return false;
        }
        if !is_short && (self.denies_doing(words, at) || self.has_other_subject(words, sentence)) {
            return false;
        }
        if let Some(question) = self.side_question.take().filter(|_| is_short) {
            if !self.own_claims().iter().any(|claim| claim.item().is_some()) {
                self.warn(
                    "other_question",
                    "this answers another question than the section's, and was not taken as a nil",
                    cx.join([question, words]),
                );
            }
            return true;
        }
        let residual = says(Cue::Residual) || cx.words[Cue::Exception].any(sentence.words);
        let own = self.own_topics(words, &hits);
        let relative = holder::relative_in(cx, words).map(|hit| hit.start).or(hits
            .iter()
            .find(|hit| Some(hit.value.section) == family && hit.value.strong)
            .map(|hit| hit.start));
        let first_own = hits
            .iter()
            .find(|hit| Some(hit.value.section) != family && own.contains(&hit.value.section))
            .map(|hit| hit.start);
        let speaks_for_self = words.iter().enumerate().any(|(it, word)| {
            word.is_any(&["we", "myself", "ourselves", "us"])
                || word.is_any(&["i", "me"])
                    && (words[it + 1..].first().is_some_and(|next| next.is_any(&["nor", "or", "and"]))
                        || it > 0
                            && words[it - 1].is_any(&["nor", "or", "and"])
                            && relative.is_some_and(|start| start < it))
        });
        let is_listed = relative.zip(first_own).is_some_and(|(relative, own)| {
            own < relative
                && words[own..relative]
                    .iter()
                    .rposition(|word| word.is_any(&["or", "and", ",", "nor"]))
                    .is_some_and(|join| {
                        words[own + join..relative].iter().all(|word| cx.is_everyday(word))
                            && (words[own + join..relative].has("interests")
                                || !words[own + join..relative]
                                    .iter()
                                    .any(|word| word.is_any(&["by", "in", "for", "of"])))
                    })
        });
        let by_pronoun = relative.is_none()
            && !is_first_person(words)
            && sentence
                .held
                .as_ref()
                .or(self.lead.held.as_ref())
                .is_some_and(|held| !held.holder.is_direct());
        let is_about_family = (relative.is_some() && !is_listed && !speaks_for_self) || by_pronoun;
        let mut doubt = None;
        let sections = match self.referred_to(words).filter(|_| cx.rules.moves_items()) {
            Some(sections) => sections,
            None if self.in_family() && (own.is_empty() || !words.has("i") || relative.is_some()) => {
                self.here()
            }
            // A relative's lack of one kind of interest is no nil for the whole family section.
            None if is_about_family && cx.rules.moves_items() => family
                .filter(|_| {
                    (own.len() != 1
                        || words.iter().any(|word| word.is_in(Wording::Interest)) && words.has("or")
                        || !cx.words.types.find(words).any(|hit| hit.value.strong))
                        && (says(Cue::AnyInterest)
                            || own.len() > 1
                            || is_short
                            || hits.iter().any(|hit| words[hit.start].is_in(Wording::WholeFamily))
                                && self.sections.is_empty())
                })
                .into_iter()
                .collect(),
            None if !cx.rules.moves_items() => self.here(),
            None if own.is_empty() && !self.here().is_empty() && !says(Cue::OtherSections) => self.here(),
            None if own.is_empty() => {
                doubt = Some("a general statement was taken as the nil for this section");
                self.whole_form(words, residual, relative.is_some())
            }
            None => {
                let covers_family = is_listed || (speaks_for_self && relative.is_some() && own.len() > 1);
                own.into_iter().chain(family.filter(|_| covers_family)).collect()
            }
        };
        if sections.is_empty() {
            return is_about_family || self.sections.is_empty();
        }
        if self.sections.is_empty() {
            self.focus.clear();
        }
        let claim = self.claim(Says::Nil { residual: residual || doubt.is_some() }, words, sections);
        claim.doubts.extend(doubt.map(str::to_owned));
        true
    }

    /// Whether the verb after "not" is not one of having: "I have not traded any shares" is no nil.
    fn denies_doing(&self, words: Phrase<'a>, at: usize) -> bool {
        let cx = self.cx;
        let is_adverb = |word: &Token| word.text.ends_with("ly") || word.is_any(&["ever", "longer"]);
        let verb = (at + 1..words.len()).find(|&it| {
            !cx.is(List::Grammar, &words[it]) && words[it].is_content() && !is_adverb(&words[it])
        });
        let has_article = |verb: usize| {
            words[at..verb].iter().any(|word| word.is_any(&["a", "an", "any", "the", "my", "on", "in"]))
        };
        let is_having = |verb: usize| {
            cx.is(List::Having, &words[verb])
                || cx.words.types.at(words, verb).is_some()
                || cx.rules.topics.at(words, verb).is_some()
                || cx.words[Cue::AnyInterest].any(&words[verb - 1..=verb])
        };
        let has_object = words[at + 1..].iter().take(2).any(|word| word.is_any(&["have", "do"]));
        words[at].is_any(&["not", "never"])
            && !has_object
            && verb.is_some_and(|verb| !has_article(verb) && !is_having(verb))
    }

    /// Whether a later clause goes on about something else: "This note is private and is not an offer of shares".
    fn has_other_subject(&self, words: Phrase<'a>, sentence: &Sentence<'a>) -> bool {
        let opening = sentence.words.trimmed();
        let is_impersonal = !is_first_person(sentence.words)
            && sentence.held.is_none()
            && !self.cx.words.holders.any(sentence.words);
        is_impersonal
            && words[0].span != sentence.words[0].span
            && opening.first().is_some_and(|word| {
                word.is_any(&["this", "the", "these", "it"]) || word.name_words().is_some()
            })
            && self.sections.is_empty()
    }

    /// Whether a denial is about the interest just declared, as "It has no dealings with us" is.
    fn is_about_item(&mut self, words: Phrase<'a>, hits: &[Hit<Topic>]) -> bool {
        let cx = self.cx;
        let opens_on_it = words
            .trimmed()
            .iter()
            .find(|word| !word.is_any(&["and", "but", "although", "though", "("]))
            .is_some_and(|word| word.is_any(&["it", "this", "they", "the", "which", "these"]));
        let points_back = words.iter().any(|word| word.is_any(&["it", "its", "there"]))
            && !words.trimmed()[0].is("there")
            && !words.has("is");
        let follows_item = self.own_claims().last().is_some_and(|claim| claim.item().is_some());
        let has_turned = self.sections.is_empty() && !self.focus.is_empty()
            || words.iter().any(|word| word.is_any(&["none", "nothing", "nil"]));
        follows_item
            && !has_turned
            && (opens_on_it && !words.has("i") && !cx.words.holders.any(words)
                || points_back
                || hits.iter().all(|hit| !hit.value.strong)
                    && !cx.words[Cue::Residual].any(words)
                    && cx.words[Cue::Nil].whole(words).is_none()
                    && cx.words.holders.first(words).is_none()
                    && !words.has("declare"))
    }

    /// The declarant's own sections that a denial names.
    fn own_topics(&self, words: Phrase<'a>, hits: &[Hit<Topic>]) -> Vec<usize> {
        let family = self.cx.rules.family();
        // A bare hint is the section's own subject in other words, if there is a section.
        let is_said = |hit: &&Hit<Topic>| {
            Some(hit.value.section) != family
                && (hit.value.strong
                    || self.here().is_empty() && !words[hit.start].is_in(Wording::QualifiesInterest))
        };
        let mut said: Vec<Hit<Topic>> = hits.iter().filter(is_said).cloned().collect();
        let is_alone = |hit: &Hit<Topic>| {
            let from = words[..hit.start]
                .iter()
                .rposition(|word| word.is_any(&[",", "or", "and", "nor"]))
                .unwrap_or(0);
            let to = words[hit.end..]
                .iter()
                .position(|word| word.is_any(&[",", "or", "and", "nor"]))
                .map_or(words.len(), |it| hit.end + it);
            hit.value.strong
                || (!words[hit.start].is("paid")
                    && hits.iter().all(|other| !other.value.strong || other.start < from || other.start > to))
        };
        said.retain(is_alone);
        let sections = listed(words, &said);
        // Under a heading, a word from another section's vocabulary does not move the answer there.
        let is_reworded = !self.sections.is_empty()
            && !self.in_family()
            && sections.len() == 1
            && !self.sections.contains(&sections[0])
            && self.out.claims.len() == self.first_claim;
        if is_reworded && said.iter().all(|hit| !self.cx.words.types.any(&words[hit.start..hit.end])) {
            Vec::new()
        } else {
            sections
        }
    }

    /// The sections that "I have nothing to declare" answers when it stands under no heading.
    fn whole_form(&mut self, words: Phrase<'a>, residual: bool, with_family: bool) -> Vec<usize> {
        let cx = self.cx;
        let all = 0..cx.rules.sections.len();
        if cx.words[Cue::OtherSections].any(words) || (residual && cx.words[Cue::EverySection].any(words)) {
            let is_open =
                |section: &usize| !self.out.claims.iter().any(|claim| claim.sections.contains(section));
            return all.filter(is_open).collect();
        }
        let declares = words.iter().any(|word| word.is_in(Wording::Declaring))
            && (is_first_person(words)
                || words.size() <= 5
                    && (self.ticked
                        || self.outline.parts.iter().all(|part| part.heading.is_none())
                            && cx.document.ticks.is_empty()));
        if declares && residual {
            self.warn(
                "general_statement",
                "this does not say which sections it covers, and was not taken as a nil",
                words,
            );
        }
        let is_own_only = !with_family && words.iter().any(|word| word.is_in(Wording::OwnOnly));
        let has_items = self.out.claims.iter().any(|claim| {
            claim.item().is_some_and(|item| item.held.as_ref().is_none_or(|held| held.holder.is_direct()))
        });
        let is_covered = |&section: &usize| !is_own_only || Some(section) != cx.rules.family();
        if declares && !residual && !has_items { all.filter(is_covered).collect() } else { Vec::new() }
    }

    /// "The same goes for directorships", after a nil.
    pub(super) fn likewise(&mut self, words: Phrase<'a>) -> bool {
        let sections =
            subject(self.cx, words).map(|it| it.sections).filter(|_| !self.cx.words[Cue::Affirms].any(words));
        let says = self
            .own_claims()
            .last()
            .map(|claim| claim.says.clone())
            .filter(|says| matches!(says, Says::Nil { .. } | Says::Absent(_)));
        sections.zip(says).map(|(sections, says)| self.claim(says, words, sections)).is_some()
    }
}
