//! Picks the entities out of a clause that is known to be an answer.

use std::ops::Range;

use affiant_layout::{Case, Phrase, PhraseExt, Token, depths};

use super::address::addresses;
use super::reader::QuestionReader;
use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::entities::entities;
use crate::profile::keys::{Cue, List};
use crate::record::InterestType;

/// An entity: where it stands in its clause, and its words.
pub(super) type EntitySpan<'a> = (Range<usize>, Phrase<'a>);

pub(super) fn leaves<'a>(cx: &Context<'a>, named: Phrase<'a>) -> Phrase<'a> {
    cx.keep(named.iter().flat_map(|it| it.name_words().unwrap_or(std::slice::from_ref(it))).copied())
}

impl<'a> QuestionReader<'a, '_> {
    /// Whether a name is that of the body that the form is returned to, or one of the form's own terms.
    pub(super) fn is_own_body(&self, name: Phrase) -> bool {
        /// A form's letterhead is among this many of its first stretches of print.
        const LETTERHEAD: usize = 3;
        let name = &name[usize::from(name[0].is("the") && name.len() > 1)..];
        let is_same = |(printed, word): (&Token, &Token)| {
            printed.key == word.key && (printed.is_capitalised() || !word.is_capitalised())
        };
        let has = |line: Phrase| line.windows(name.len()).any(|it| it.iter().zip(name).all(is_same));
        let places: Vec<usize> =
            (0..self.filled.printed.len()).filter(|&at| has(self.filled.printed[at])).collect();
        // A form may also list its suppliers once, and those are entities like any other.
        let is_short_form = name.len() == 1
            && (name[0].case == Case::Upper
                || self.cx.words.used.has(&name[0])
                || name[0].text.ends_with('s'));
        places.first().is_some_and(|&first| first < LETTERHEAD || places.len() > 2 || is_short_form)
            || self.cx.document.running.iter().any(|&it| has(self.cx.tokens(&[it])))
    }

    fn is_declarant(&self, name: Phrase<'a>) -> bool {
        self.filled.particulars.declarant(self.cx).is_some_and(|own| {
            name.iter().all(|word| !word.is_word() || own.iter().any(|it| it.key == word.key))
        })
    }

    fn land(&self, named: Phrase<'a>, is_expected: bool) -> Vec<EntitySpan<'a>> {
        let place = |address: Phrase<'a>| {
            let covers = |it: &Token| {
                it.span.overlaps(affiant_core::Span::new(
                    address[0].span.start,
                    address[address.len() - 1].span.end,
                ))
            };
            Some((named.iter().position(covers)?..named.iter().rposition(covers)? + 1, address))
        };
        addresses(self.cx, leaves(self.cx, named), is_expected)
            .into_iter()
            .filter(|it| !self.is_own_body(it))
            .filter_map(place)
            .collect()
    }

    /// The entities of a clause whose names are single tokens.
    pub(super) fn entities(&self, named: Phrase<'a>) -> Vec<EntitySpan<'a>> {
        let cx = self.cx;
        let name = |at: usize| named[at].name_words().unwrap_or_default();
        let is_strong = |at: usize| names::is_strong(cx, name(at));
        if self.question.subject == Some(InterestType::Land) {
            let is_body = |it: &EntitySpan| {
                names::has_legal_form(cx, it.1)
                    || it.0.len() == 1 && is_strong(it.0.start) && !cx.words[Cue::Street].any(it.1)
            };
            let land: Vec<EntitySpan> =
                self.land(named, true).into_iter().filter(|it| !is_body(it)).collect();
            if !land.is_empty() {
                return land;
            }
        }
        if let Some(person) = self.person(named) {
            return vec![person];
        }
        let mut chosen = self.candidates(named);
        self.drop_descriptions(named, &mut chosen);
        // The body that the form is returned to is an entity only where a post or a holding in it is all there is.
        if chosen.iter().any(|&at| !self.is_own_body(name(at))) {
            chosen.retain(|&at| !self.is_own_body(name(at)));
        }
        let has_post = cx.words.types.any(named) || named.iter().any(|it| cx.is(List::Jobs, it));
        chosen.retain(|&at| is_strong(at) || !self.is_own_body(name(at)) || has_post && name(at).size() > 1);
        if !chosen.iter().any(|&at| {
            is_strong(at) && (names::has_legal_form(cx, name(at)) || !cx.words[Cue::Street].any(name(at)))
        }) {
            let land = self.land(named, false);
            if !land.is_empty() {
                return land;
            }
        }
        if chosen.is_empty() {
            let is_person = self.question.subject == Some(InterestType::Relationship);
            let is_usable = |&at: &usize| {
                let is_plain = name(at).size() > 1
                    && !cx.words[Cue::NotEntity].closes(&named[..at])
                    && !self.describes(named, at);
                !name(at).is_empty()
                    && !self.is_own_body(name(at))
                    && !self.is_declarant(name(at))
                    && (is_strong(at) || is_person || is_plain)
            };
            chosen.extend(
                (0..named.len()).filter(is_usable).max_by_key(|&at| (is_strong(at), std::cmp::Reverse(at))),
            );
        }
        let is_initials = |it: &Token| {
            it.case == Case::Upper
                && cx.is(List::NotNames, it)
                && !cx.words.used.has(it)
                && !cx.is(List::Jobs, it)
        };
        if chosen.is_empty() && matches!(named.trimmed(), [only] if is_initials(only)) {
            return vec![(0..named.len(), named.trimmed())];
        }
        chosen.into_iter().map(|at| (at..at + 1, self.as_written(named, at))).collect()
    }

    /// The one person whom a clause about a relationship names beside the word for what they are to the declarant.
    fn person(&self, named: Phrase<'a>) -> Option<EntitySpan<'a>> {
        let cx = self.cx;
        if self.question.subject != Some(InterestType::Relationship) {
            return None;
        }
        // One works in a department, and for a body.
        let has_body = (0..named.len())
            .filter(|&at| at == 0 || !named[at - 1].is("in"))
            .filter_map(|at| named[at].name_words())
            .any(|it| names::is_strong(cx, it) && !self.is_own_body(it));
        let person = |at: usize| {
            let name = named[at].name_words()?;
            let inside = cx.words.holders.at(name, 0).map_or(0, |it| it.end);
            let before = &named[..named[..at].iter().rposition(Token::is_content).map_or(0, |it| it + 1)];
            let is_beside = inside > 0
                || cx.words.holders.closes(before)
                || named.get(at + 1).is_some_and(|it| it.is_any(&["(", ",", "-"]))
                    && cx.words.holders.any(&named[at + 1..named.len().min(at + 4)]);
            let is_personal = name[inside..].size() > 1
                && !name[inside..].iter().any(|it| cx.is(List::Jobs, it) || cx.is(List::Bodies, it));
            (is_beside && is_personal && !self.is_own_body(name)).then(|| (at..at + 1, &name[inside..]))
        };
        let mut people = (0..named.len()).filter_map(person);
        people.next().filter(|_| !has_body && people.next().is_none())
    }

    /// The names that could be entities: those that a sentence is about, and every body in a list.
    fn candidates(&self, named: Phrase<'a>) -> Vec<usize> {
        let (cx, depth): (_, Vec<usize>) = (self.cx, depths(named).collect());
        let strong_before = |at: usize| {
            let strong =
                named[..at].iter().filter_map(Token::name_words).filter(|it| names::is_strong(cx, it));
            strong.take(2).count()
        };
        let relative_clause = cx.words[Cue::RelativeClause].first(named).map(|it| it.end);
        let is_listed = |at: usize, name: Phrase| {
            let follows_join = at == 0 || named[at - 1].is_any(&[",", "and", "/", "&"]);
            let follows_post = self.follows_post(named, at);
            let is_one_more = follows_join
                && !cx.words[Cue::Street].any(name)
                && match strong_before(at) {
                    0 => false,
                    1 => {
                        self.is_acronym(named, at)
                            || name.size() > 2 && !name.iter().any(|it| cx.is(List::Jobs, it))
                    }
                    _ => name.size() > 2 || self.is_acronym(named, at),
                };
            (follows_join && names::is_strong(cx, name)
                || follows_post && (name.size() > 1 || names::is_strong(cx, name))
                || is_one_more)
                && depth[at] == 0
                && !cx.words[Cue::OtherName].closes(&named[..at])
                && relative_clause.is_none_or(|end| end > at)
        };
        let sure = entities(cx, named);
        // "C114/2024"
        let is_reference = |at: usize| {
            named.get(at + 1).is_some_and(|it| it.is("/") && it.glued)
                && named.get(at + 2).is_some_and(Token::is_number)
        };
        let is_candidate = |&at: &usize| {
            named[at].name_words().is_some_and(|name| {
                !self.is_declarant(name)
                    && self.relative_named(name).is_none()
                    && !is_reference(at)
                    && (sure.binary_search(&at).is_ok() || is_listed(at, name))
            })
        };
        (0..named.len()).filter(is_candidate).collect()
    }

    /// Whether a name is one word in capitals, as "UNISON" is, and too long for a state or a qualification.
    fn is_acronym(&self, named: Phrase<'a>, at: usize) -> bool {
        matches!(named[at].name_words(), Some([word]) if word.case == Case::Upper && word.text.len() > 4)
            && !leaves(self.cx, named).is_capitals()
    }

    /// Whether a name comes after a post and its link, as in "driver for".
    fn follows_post(&self, named: Phrase<'a>, at: usize) -> bool {
        let cx = self.cx;
        named[..at].iter().rposition(|it| it.is_content() && !it.is("the")).is_some_and(|link| {
            cx.words[Cue::EngagedBy].closes(&named[..=link])
                || named[link].is_any(&names::LINKS)
                    && (cx.words.types.closes(&named[..link])
                        || link > 0 && cx.is(List::Jobs, &named[link - 1]))
        })
    }

    /// Whether a run of capitals only says what kind of job follows it, as in "Train driver".
    fn describes(&self, named: Phrase<'a>, at: usize) -> bool {
        let is_linked = named[..at].last().is_some_and(|it| it.is_any(&names::LINKS));
        let mut after =
            named[at + 1..].iter().take(2).take_while(|it| it.is_word() && !self.cx.is(List::Grammar, it));
        !is_linked
            && !names::is_strong(self.cx, named[at].name_words().unwrap_or_default())
            && after.any(|it| self.cx.is(List::Jobs, it) && !self.cx.is_cue(Cue::Holding, it))
    }

    /// Drops the names that are jobs, people, towns and departments, where a body's name stands beside them.
    fn drop_descriptions(&self, named: Phrase<'a>, chosen: &mut Vec<usize>) {
        let cx = self.cx;
        let name = |at: usize| named[at].name_words().unwrap_or_default();
        let is_strong = |at: usize| names::is_strong(cx, name(at));
        // "Ansel Community Living - Finance Committee"
        let is_committee = |at: usize| cx.words[Cue::InnerBody].whole(name(at)).is_some();
        if let Some(first) = (0..named.len())
            .find(|&at| name(at).size() > 1 && !is_committee(at))
            .filter(|_| chosen.iter().any(|&it| is_committee(it)))
        {
            chosen.retain(|&at| !is_committee(at));
            chosen.extend(chosen.is_empty().then_some(first));
        }
        let all = chosen.clone();
        let is_part = |at: usize| {
            cx.words[Cue::Faculty].at(name(at), 0).is_some()
                && name(at).has("of")
                && all.binary_search(&(at + 2)).is_ok()
        };
        // "Shares in Tarn, Orrin and Vale plc" is a list; "Professor of Law, Tarn College" is not.
        let is_names_alone =
            cx.unbracketed(named).iter().all(|it| !it.is_word() || it.is_any(&["and", "the"]));
        let is_in_list = |at: usize, body: usize| {
            let (from, to) = (all.iter().copied().find(|&it| it <= at.min(body)).unwrap_or(at), at.max(body));
            let has_and = named[at.min(body)..to].iter().any(|it| it.is_any(&["and", "&"]))
                || named[to..].iter().take(3).any(|it| it.is("and"));
            let is_bare = named[from..to].iter().all(|it| !it.is_word() || it.is_any(&["and", "the"]));
            let link = named[..from].last();
            is_names_alone
                && at > body
                && !cx.is(List::Jobs, &name(at)[0])
                && (name(at).size() > 2 || self.is_acronym(named, at) || has_and && name(at).size() > 1)
                && !cx.words[Cue::Street].any(name(at))
                || is_bare
                    && (has_and && link.is_some()
                        || link.is_some_and(|it| it.is("in"))
                        || name(at)[0].case == Case::Upper && !named.is_capitals() && all.len() > 2)
        };
        let follows_post = |at: usize| self.follows_post(named, at);
        let first_body = all.iter().copied().find(|&it| is_strong(it));
        chosen.retain(|&at| match first_body {
            _ if is_strong(at) => !is_part(at),
            Some(_)
                if self.describes(named, at)
                    || cx.words[Cue::FieldOfPost].closes(&named[..at])
                    || cx.words.holders.at(name(at), 0).is_some() =>
            {
                false
            }
            Some(body) if at < body => {
                is_in_list(at, body)
                    || follows_post(at)
                        && named[at..body].iter().any(|it| it.is_any(&["and", "also", "plus"]))
            }
            Some(body) => {
                is_in_list(at, body) || follows_post(at) || name(at).size() > 1 && named[body..at].has("and")
            }
            None if all.len() == 1 => !(self.describes(named, at) && name(at).size() == 1),
            None => {
                let is_lone = (at == 0 || named[..at].is_blank())
                    && name(at).size() == 1
                    && name(at)[0].case != Case::Upper
                    && all.iter().any(|&it| name(it).size() > 1)
                    && !named.has("and");
                !self.describes(named, at) && !is_lone && cx.words.holders.at(name(at), 0).is_none()
            }
        });
    }

    /// A name with the stop of "Inc.", and without an office that was written before it.
    fn as_written(&self, named: Phrase<'a>, at: usize) -> Phrase<'a> {
        let (cx, mut name) = (self.cx, named[at].name_words().unwrap_or_default());
        if let Some(hit) = cx.words[Cue::Office]
            .at(name, 0)
            .filter(|it| name[it.end..].size() > 1 && name[it.end].is_capitalised())
        {
            name = &name[hit.end..];
        }
        let is_short = name.last().is_some_and(|it| {
            cx.is_cue(Cue::Abbreviated, it) || cx.is(List::LegalForms, it) && it.text.contains('.')
        });
        let stop = named.get(at + 1).filter(|it| is_short && it.is("."));
        stop.map_or(name, |stop| cx.keep(name.iter().chain([stop]).copied()))
    }

    pub(super) fn is_gift(&self) -> bool {
        matches!(self.question.subject, Some(InterestType::Gift | InterestType::Hospitality))
    }

    /// A cell of a column of entities as one name, if that is all that it is.
    pub(super) fn whole_name(&self, words: Phrase<'a>) -> Option<Phrase<'a>> {
        let cx = self.cx;
        let depth: Vec<usize> = depths(words).collect();
        let is_aside = |at: usize| {
            let close = (at..words.len()).find(|&it| words[it].is(")")).unwrap_or(words.len() - 1);
            at > 0
                && (words[at].is("(") && depth[at] == 1 && words[close + 1..].is_blank()
                    || words[at].is_any(&["-", ":"]) && !words[at].glued && depth[at] == 0)
        };
        let end = (0..words.len()).find(|&at| is_aside(at)).unwrap_or(words.len());
        let start = words.iter().take_while(|it| !it.is_content()).count().min(end);
        let name = &words[start..end];
        let name = if name.last().is_some_and(|it| it.is_any(&[",", ";"]) || it.is_break()) {
            name.trimmed()
        } else {
            name
        };
        let named = collapse(cx, name);
        let is_plain = |it: &Token| {
            it.is_word() && (cx.is_everyday(it) || cx.is(List::Jobs, it) || cx.words.used.has(it))
        };
        let strong = named.iter().filter_map(Token::name_words).filter(|it| names::is_strong(cx, it)).count();
        let is_sentence =
            name.iter().any(|it| it.is_any(&["i", "my", "we", "is", "are", "was", "has", "have"]));
        // In French and its kin only a name's first word need have a capital.
        let may_be_lower = cx.language.is_some_and(|it| it.lower_case_names)
            && name.first().is_some_and(Token::is_capitalised)
            && !name.has(",");
        let is_lower = |it: &&Token| !it.is_capitalised() && !cx.is(List::NameLinks, it) && !it.is("'s");
        let lower =
            name.iter().filter(is_lower).filter(|it| it.is_word() && (!may_be_lower || is_plain(it))).count();
        let tail_names = collapse(cx, &words[end..])
            .iter()
            .filter_map(Token::name_words)
            .any(|it| names::is_strong(cx, it));
        let is_whole = match self.question.subject {
            _ if name.is_blank() || is_sentence || name.has(";") || name.iter().any(Token::is_tick) => false,
            Some(InterestType::Land) => {
                !name.iter().all(|it| is_plain(it) || !it.is_content())
                    && addresses(cx, name, true).len() <= 1
                    && (lower <= 3 && addresses(cx, &words[end..], false).is_empty())
            }
            _ if lower == 0
                && name.last().is_some_and(|it| cx.is(List::LegalForms, it))
                && name
                    .iter()
                    .filter(|it| cx.is(List::LegalForms, it) && !cx.is_cue(Cue::InnerLegalForm, it))
                    .count()
                    == 1
                && !name[..name.len().saturating_sub(2)].iter().any(|it| it.is_any(&[",", "/"]))
                && cx.words[Cue::Office].at(name, 0).is_none()
                && !name.is_capitals()
                && !self.is_gift() =>
            {
                true
            }
            _ if may_be_lower
                && lower == 0
                && strong <= 1
                && !cx.is(List::Jobs, &name[0])
                && !name.iter().all(is_plain) =>
            {
                true
            }
            _ if strong > 0 => {
                strong == 1
                    && (named.size() == 1
                        || named.iter().all(|it| {
                            it.name_words().is_some()
                                || it.is_any(&["the", "of", ".", "&"])
                                || it.is_number()
                                || it.is_capitalised() && !cx.is(List::Jobs, it)
                        }))
            }
            _ if tail_names || cx.words[Cue::Indefinite].any(named) || cx.words[Cue::Unnamed].any(named) => {
                false
            }
            _ if name[0].is_any(&["a", "an"]) && lower > 0 || cx.words.holders.whole(name).is_some() => false,
            _ if lower == 0 => {
                let is_activity = name.size() == 1 && name[0].text.ends_with("ing");
                let is_post = cx.words.types.any(named) && name.has(",");
                !(name.iter().all(|it| cx.is_everyday(it)) || is_activity || is_post)
            }
            _ => name.size() <= 3 && !name.iter().any(|it| it.is_capitalised() || is_plain(it)),
        };
        is_whole.then_some(name)
    }
}
