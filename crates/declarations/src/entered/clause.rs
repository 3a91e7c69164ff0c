//! Decides what each clause of an entered sentence says.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::entity::leaves;
use super::reader::QuestionReader;
use super::statement::{Said, Statement};
use crate::form::labels;
use crate::names;
use crate::phrase::holder::Held;
use crate::phrase::nil::ABSENCES;
use crate::phrase::sentence::clauses;
use crate::profile::keys::{Cue, List};
use crate::record::Holder;
use crate::wording::{Listed, Wording};

impl<'a> QuestionReader<'a, '_> {
    /// `first` is the first statement of the sentence's paragraph, and `held` the holder that it is labelled with.
    pub(super) fn sentence(
        &mut self,
        words: Phrase<'a>,
        mut held: Option<Held<'a>>,
        answer: Phrase<'a>,
        first: usize,
    ) {
        let (cx, start, is_labelled) = (self.cx, self.statements.len(), held.is_some());
        // Most answers are this one word, and nothing below would change its meaning.
        if let [only] = words
            && cx.is_cue(Cue::BareNil, only)
        {
            self.say(Said::Nil, words, answer);
            return;
        }
        if self.refers(words, answer) {
            return;
        }
        for clause in clauses(cx, words) {
            let (negation, absence) = (self.negation(clause), self.absence(clause));
            if cx.words[Cue::Elsewhere].opening(leaves(cx, clause)).is_some()
                && !clause.iter().any(|it| it.name_words().is_some_and(|it| names::has_legal_form(cx, it)))
                && !clause.has("above")
            {
                self.say(Said::Absent(Absence::Deferred), clause, answer);
                continue;
            }
            let mut found = self.entities(clause);
            let is_denied = negation.zip(found.first()).is_some_and(|(not, name)| not < name.0.start)
                && !self.has_ended(clause)
                && !cx.words[Cue::Exception].any(clause)
                && !self.is_bare_nil(&clause[..found[0].0.start]);
            let is_later =
                self.statements[first..].iter().any(|it| it.item().is_some_and(|it| it.name.is_some()));
            let is_comment = is_later && self.statements.len() == start && self.is_comment(clause);
            let has_own_body = found.iter().any(|it| self.is_own_body(it.1));
            let withholds = cx.words[Cue::Withheld].any(leaves(cx, clause));
            found.retain(|(place, name)| {
                let is_own = self.is_own_body(name) && self.statements.len() > first;
                let is_after_absence =
                    self.statements[start..].iter().any(|it| matches!(it.said, Said::Absent(_)))
                        && name.size() == 1;
                let is_short_form = !names::has_legal_form(cx, name)
                    && self
                        .statements
                        .iter()
                        .filter_map(|it| it.item()?.name)
                        .any(|it| it.len() > name.len() && it[..name.len()].same_words(name));
                let absence = absence.filter(|_| !cx.words[Cue::AddedSince].any(&clause[..place.start]));
                let is_put_off = is_short_form
                    || is_after_absence
                    || absence.is_some()
                        && !names::has_legal_form(cx, name)
                        && !cx.words.types.any(clause)
                        && !clause[..place.start].has(":");
                let is_author = negation.is_some_and(|not| {
                    place.end <= not
                        && clause[place.end..not].iter().any(|it| it.is_in(Wording::AuthorDenies))
                });
                // What OCR leaves of a "YES" that was struck out or ringed.
                let is_scrap = name.size() == 1
                    && name[0].text.len() == 2
                    && "yes".contains(&name[0].text.to_lowercase());
                let is_withheld =
                    withholds && !names::has_legal_form(cx, name) && !cx.words[Cue::Street].any(name);
                !(is_denied
                    || is_scrap
                    || is_withheld
                    || is_own
                    || is_author
                    || is_put_off
                    || !names::is_strong(cx, name) && (absence.is_some() || is_comment))
            });
            if !found.is_empty() {
                self.items(clause, &found, &mut held, is_labelled, answer);
                continue;
            }
            let said = match absence {
                Some(Absence::Deferred)
                    if clause.size() > 1 && self.names_again(clause, held.clone(), answer) =>
                {
                    continue;
                }
                Some(absence) => Said::Absent(absence),
                None if self.refers(clause, answer)
                    || negation.is_none() && self.names_again(clause, held.clone(), answer) =>
                {
                    continue;
                }
                None if is_denied && !has_own_body => Said::Aside,
                None => self.without_entity(clause, negation, start),
            };
            if let (Said::Other, Some(Statement { said: Said::Item(item), .. })) =
                (&said, self.statements[first..].last())
            {
                let mut item = item.clone();
                item.has_ended &= !(cx.words[Cue::GoesOn].any(clause) && cx.words.types.any(clause));
                let lacked_amount = item.lacks_amount();
                self.figures().figures(&mut item, clause);
                let last = self.statements.last_mut().expect("there is one");
                last.doubts.extend(item.amount_doubt(cx).filter(|_| lacked_amount));
                last.said = Said::Item(item);
                continue;
            }
            if matches!(said, Said::Nil)
                && clause.size() > 4
                && cx.words[Cue::Hearsay].any(clause)
                && !clause.has("i")
            {
                self.remark(clause);
                continue;
            }
            let named =
                self.holder_in(clause).map(|it| it.holder).or(clause.has("me").then_some(Holder::Declarant));
            let is_everyone =
                clause.iter().any(|it| it.is_any(&["either", "both", "neither", "us", "we", "or", "nor"]));
            let asked = self.asked.or_else(|| self.slot_of(named.filter(|_| !is_everyone)?));
            let is_for_both = matches!(said, Said::Nil) && cx.words[Cue::BothOfUs].any(clause);
            self.say(said, clause, answer).asked = asked.filter(|_| !is_for_both);
        }
    }

    /// A reason that is given in the same breath as a nil, as in "None, I rent", is a part of that nil.
    pub(super) fn explain_nil(&mut self, first: usize) {
        let (cx, mut said) = (self.cx, self.statements.split_off(first));
        let could_declare = |words: Phrase<'a>| {
            let signs =
                [Cue::Exception, Cue::Indefinite, Cue::Unnamed].iter().any(|&cue| cx.words[cue].any(words));
            signs
                || cx.words.types.any(words)
                || cx.words.subjects.any(words)
                || words.iter().any(|it| {
                    it.is_figure()
                        || cx.is_cue(Cue::Contrast, it)
                        || it.name_words().is_some_and(|it| !self.is_own_body(it))
                })
        };
        // "Only tracker funds, so nothing to declare"
        let is_reason = |words: Phrase<'a>| {
            cx.words[Cue::Exempt].any(words) && words.iter().take(3).any(|it| it.is_any(&["only", "just"]))
        };
        if said.iter().any(|it| matches!(it.said, Said::Nil)) {
            said.iter_mut()
                .filter(|it| {
                    matches!(it.said, Said::Other) && (!could_declare(it.words) || is_reason(it.words))
                })
                .for_each(|it| it.said = Said::Aside);
        }
        self.statements.extend(said);
    }

    /// Whether a clause names only what the question says to leave out, as "Home only" does.
    fn is_left_out(&self, clause: Phrase<'a>) -> bool {
        let cx = self.cx;
        let own = self.form.elements.iter().filter(|it| it.question == Some(self.earlier.len()));
        let excluded = own.flat_map(|it| {
            let words = cx.words_of(&it.text);
            cx.words[Cue::Excludes].find(words).flat_map(|hit| words[hit.end..].iter().take(6))
        });
        let mut nouns = clause.iter().filter(|it| it.is_content() && !cx.is_everyday(it)).peekable();
        clause.iter().any(|it| it.is_any(&["only", "just"])) && nouns.peek().is_some() && {
            let excluded: Vec<&Token> = excluded.collect();
            nouns.all(|word| excluded.iter().any(|it| it.key == word.key))
        }
    }

    /// What a clause says that names no one. `start` is the first statement of its sentence.
    fn without_entity(&mut self, clause: Phrase<'a>, negation: Option<usize>, start: usize) -> Said<'a> {
        let (cx, size) = (self.cx, clause.size());
        let (says, is) =
            (|cue: Cue| cx.words[cue].any(clause), |cue: Cue| cx.words[cue].whole(clause).is_some());
        let is_affirmed = cx.words[Cue::Affirms].first(clause).is_some_and(|verb| {
            negation.is_none_or(|not| verb.end < not && cx.words.types.any(&clause[verb.end..not]))
        });
        let is_own_body = |it: &Token<'a>| {
            it.is_capitalised() && self.is_own_body(it.name_words().unwrap_or(std::slice::from_ref(it)))
                || it.name_words().is_some_and(|it| self.is_own_body(it))
        };
        let is_exempt = says(Cue::Exempt)
            || says(Cue::MainJob)
            || says(Cue::AsAbove)
            || clause.has("above")
            || clause.has("here")
            || clause.has("own") && clause.has("'s");
        match () {
            () if cx.words[Cue::Withheld].any(leaves(cx, clause)) => Said::Other,
            () if cx.words[Cue::Exception].opening(clause).is_some() => {
                if is_exempt || clause[1..].iter().any(is_own_body) { Said::Aside } else { Said::Other }
            }
            () if size == 1 && is(Cue::NoChoice) => self.reply(false),
            () if size <= 2 && (is(Cue::YesChoice) || is(Cue::Yes)) => self.reply(true),
            () if cx.words[Cue::Harmless].opening(clause).is_some() => Said::Aside,
            () if self.has_ended(clause) && (negation.is_none() || clause.has("longer")) => {
                if let Some(Statement { said: Said::Item(item), .. }) =
                    self.statements[start..].iter_mut().rfind(|it| it.item().is_some())
                {
                    item.has_ended = true;
                }
                // "I did their accounts, but that has finished"
                self.statements[start..]
                    .iter_mut()
                    .filter(|it| matches!(it.said, Said::Other))
                    .for_each(|it| it.said = Said::Aside);
                Said::Aside
            }
            () if self.is_left_out(clause) => Said::Nil,
            () if says(Cue::Exempt)
                && !says(Cue::Indefinite)
                && (!clause.has("pension") || clause.has("only")) =>
            {
                self.statements[start..]
                    .iter_mut()
                    .filter(|it| matches!(it.said, Said::Other) && clause.has("but"))
                    .for_each(|it| it.said = Said::Aside);
                if clause.has("threshold")
                    || clause.has("limit")
                    || negation == clause.iter().position(Token::is_content)
                {
                    Said::Nil
                } else {
                    Said::Aside
                }
            }
            () if negation.is_some() && !is_affirmed => {
                if self.is_denial(clause) {
                    Said::Nil
                } else {
                    Said::Aside
                }
            }
            () if size <= 2 && is(Cue::Nil) => Said::Nil,
            () if size == 1 && clause.iter().any(Token::is_number) => Said::Aside,
            () if is(Cue::Yes) && !cx.words.types.any(clause) => Said::Yes,
            () => Said::Other,
        }
    }

    /// Where the word stands that denies a clause.
    fn negation(&self, clause: Phrase<'a>) -> Option<usize> {
        let (words, floor) = (self.cx.words, usize::from(clause.is_bracketed()));
        let is_other =
            |at: usize| words[Cue::OtherNegation].find(clause).any(|it| (it.start..it.end).contains(&at));
        words[Cue::Negation]
            .find(clause)
            .map(|hit| hit.start)
            .find(|&at| !is_other(at) && depths(clause).nth(at) == Some(floor))
    }

    fn is_bare_nil(&self, words: Phrase<'a>) -> bool {
        words.size() == 1 && words.last().is_some_and(|it| !it.is_content())
    }

    /// Whether a negative clause denies having interests, and not something else.
    fn is_denial(&self, clause: Phrase<'a>) -> bool {
        let cx = self.cx;
        let opens = cx.words[Cue::Nil].opening(clause).is_some_and(|hit| {
            clause[hit.start].is_any(&["none", "nil", "nothing", "n", "na"]) || clause.size() <= 2
        });
        let asked = self.filled.printed.iter().flat_map(|it| it.iter());
        let is_expected = |at: usize| {
            let (word, alone) = (&clause[at], &clause[at..=at]);
            cx.is_everyday(word)
                || cx.is(List::Having, word)
                || [Cue::NilTalk, Cue::Negation].iter().any(|&cue| cx.words[cue].any(alone))
                || labels::is_about_interests(cx, alone)
                || labels::names_a_kind(cx, alone)
                || word.name_words().is_some_and(|it| self.is_own_body(it))
                || asked.clone().any(|it| {
                    it.key == word.key || word.text.len() > 3 && it.text.to_lowercase().starts_with(word.text)
                })
        };
        let strays = (0..clause.len()).filter(|&at| !is_expected(at)).count();
        !clause.iter().any(Token::is_figure)
            && (strays == 0 || opens && strays <= 3 || strays == 1 && clause.size() > 4)
    }

    /// Whether a sentence after an interest only says more about it.
    fn is_comment(&self, clause: Phrase<'a>) -> bool {
        let lists = clause.iter().any(|it| self.cx.is_cue(Cue::ListsMore, it));
        let is_relative =
            self.holder_in(&clause[..clause.len().min(3)]).is_some_and(|it| !it.holder.is_direct());
        let is_address = clause[0].is_number() && self.cx.words[Cue::Street].any(leaves(self.cx, clause));
        clause.size() > 5
            && !is_address
            && !self.cx.words.types.find(clause).any(|hit| hit.value.strong)
            && !lists
            && !is_relative
    }

    fn absence(&self, clause: Phrase<'a>) -> Option<Absence> {
        let cx = self.cx;
        // "Our house (address on file)" is an answer, and so is a deferred bonus.
        let plain = if clause.is_bracketed() || cx.unbracketed(clause).size() < 2 {
            clause
        } else {
            cx.unbracketed(clause)
        };
        let is_adjective = |at: usize| {
            cx.is_cue(Cue::Postponed, &plain[at])
                && plain.get(at + 1).is_some_and(|it| it.is_word() && !cx.is(List::Grammar, it))
                && plain.size() > 2
        };
        // An offer that was declined is declared.
        let is_offer = |at: usize| {
            self.is_gift()
                && cx.is_cue(Cue::TurnedDown, &plain[at])
                && (plain[..at].size() > 1 || plain[at..].size() > 3)
                && !plain.has("to")
        };
        let says =
            |cue: Cue| cx.words[cue].find(plain).any(|hit| !is_adjective(hit.start) && !is_offer(hit.start));
        let is_nil =
            cx.words[Cue::Nil].opening(clause).is_some_and(|hit| clause[hit.start].is_any(&["none", "nil"]))
                && !clause.has("yet");
        match ABSENCES.into_iter().find(|it| says(it.0)).map(|it| it.1) {
            // An interest that is kept from the public is declared all the same.
            _ if cx.words[Cue::Withheld].any(leaves(cx, clause)) => None,
            Some(Absence::Deferred) if is_nil || clause.has("above") => None,
            None if says(Cue::Unsure) && !clause.has("that") => Some(Absence::Deferred),
            found => found,
        }
    }
}
