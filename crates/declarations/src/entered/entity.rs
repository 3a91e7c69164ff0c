//! Picks the entities out of a clause that is known to be an answer.

use std::ops::Range;

use affiant_layout::{Case, Phrase, PhraseExt, Token, depths};

use super::Reader;
use super::address::addresses;
use crate::answer::entities;
use crate::names;
use crate::profile::{Cue, List};
use crate::record::InterestType;

/// An entity: where it stands in its clause, and its words.
pub(super) type Named<'a> = (Range<usize>, Phrase<'a>);

pub(super) fn leaves<'a>(cx: &crate::context::Cx<'a>, named: Phrase<'a>) -> Phrase<'a> {
    cx.keep(named.iter().flat_map(|it| it.name_words().unwrap_or(std::slice::from_ref(it))).copied())
}

impl<'a> Reader<'a, '_> {
    /// Whether the form itself prints a name, as it does that of the body that it is returned to.
    pub(super) fn is_printed(&self, name: Phrase) -> bool {
        let name = &name[usize::from(name[0].is("the") && name.len() > 1)..];
        let has = |line: &Phrase<'a>| {
            line.windows(name.len()).any(|it| {
                it.iter().zip(name).all(|(a, b)| {
                    a.key == b.key && (a.is_capitalised() || !a.is_word() || !b.is_capitalised())
                })
            })
        };
        let running = self.cx.document.running.iter().map(|&it| self.cx.tokens(&[it]));
        self.filled.printed.iter().copied().chain(running).any(|it| has(&it))
    }

    fn is_declarant(&self, name: Phrase<'a>) -> bool {
        self.filled.particulars.declarant(self.cx).is_some_and(|own| {
            name.iter().all(|word| !word.is_word() || own.iter().any(|it| it.key == word.key))
        })
    }

    fn land(&self, named: Phrase<'a>, is_expected: bool) -> Vec<Named<'a>> {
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
            .filter(|it| !self.is_printed(it))
            .filter_map(place)
            .collect()
    }

    /// The entities of a clause whose names are single tokens.
    pub(super) fn entities(&self, named: Phrase<'a>) -> Vec<Named<'a>> {
        let cx = self.cx;
        let name = |at: usize| named[at].name_words().unwrap_or_default();
        let is_strong = |at: usize| names::is_strong(cx, name(at));
        let has_company = (0..named.len()).any(|at| names::has_legal_form(cx, name(at)));
        if self.question.subject == Some(InterestType::Land) {
            let land = self.land(named, true);
            let is_body = |it: &Named| {
                names::has_legal_form(cx, it.1)
                    || it.0.len() == 1 && is_strong(it.0.start) && !cx.words[Cue::Street].any(it.1)
            };
            if land.iter().any(|it| !is_body(it)) {
                return land.into_iter().filter(|it| !is_body(it)).collect();
            }
        }
        let depth: Vec<usize> = depths(named).collect();
        let all = || {
            (0..named.len()).filter(|&at| named[at].name_words().is_some() && !self.is_declarant(name(at)))
        };
        let mut chosen: Vec<usize> =
            entities(cx, named).into_iter().filter(|&at| !self.is_declarant(name(at))).collect();
        // In a list, every body is an entity.
        let is_listed = |at: usize| {
            let before =
                named[..at].iter().rposition(|it| it.is_content() && depth[at] == 0 && !it.is("the"));
            let starts = at == 0
                || named[at - 1].is_any(&[",", "and", "/", "&"])
                || before
                    .is_some_and(|it| cx.words.types.closes(&named[..it]) && named[it].is_any(&names::LINKS));
            let is_in_list = at > 0
                && named[at - 1].is_any(&[",", "and"])
                && name(at).size() > 2
                && !cx.words[Cue::Street].any(name(at))
                && named[..at]
                    .iter()
                    .filter_map(Token::name_words)
                    .filter(|it| names::is_strong(cx, it))
                    .count()
                    > 1;
            starts
                && depth[at] == 0
                && (is_strong(at) || is_in_list)
                && !cx.words[Cue::OtherName].closes(&named[..at])
                && !cx.words[Cue::RelativeClause].any(&named[..at])
        };
        chosen.extend(all().filter(|&at| is_listed(at)));
        chosen.sort_unstable();
        chosen.dedup();
        if chosen.iter().any(|&at| !self.is_printed(name(at))) {
            chosen.retain(|&at| !self.is_printed(name(at)));
        }
        chosen.retain(|&at| is_strong(at) || !self.is_printed(name(at)));
        // "Train driver, Tarn Railways": a job comes before its employer.
        let is_job = |at: usize| {
            let next = named.get(at + 1);
            let is_lone = name(at).size() == 1
                && name(at)[0].case != Case::Upper
                && (at == 0 || !named[at - 1].is_content());
            !is_strong(at)
                && (next.is_some_and(|it| cx.is(List::Jobs, it))
                    && !named[..at].last().is_some_and(|it| it.is_any(&names::LINKS))
                    || is_lone && at == 0 && next.is_some_and(|it| it.is_word() && !it.is("and")))
        };
        if chosen.iter().any(|&at| !is_job(at))
            || chosen.iter().all(|&at| {
                name(at).size() == 1
                    && named.get(at + 1).is_some_and(|it| {
                        cx.is(List::Jobs, it) && !cx.words.types.any(std::slice::from_ref(it))
                    })
            })
        {
            chosen.retain(|&at| !is_job(at));
        }
        // "Head of the School of Law, University of Tarn": a part comes before its whole.
        let is_part = |at: usize| {
            name(at)[0].is_any(&["school", "department", "faculty", "division"])
                && name(at).has("of")
                && chosen.contains(&(at + 2))
        };
        let parts: Vec<usize> = chosen.iter().copied().filter(|&at| is_part(at)).collect();
        chosen.retain(|at| !parts.contains(at));
        if let Some(&first) = chosen.iter().find(|&&at| is_strong(at)) {
            // Beside a body's name, a lone word is a town, a trade or somebody's first name.
            let is_joined = |at: usize| {
                named[at.min(first) + 1..at.max(first)].iter().any(|it| it.is("and"))
                    && cx.words.types.closes(&named[..at.saturating_sub(1)])
            };
            chosen.retain(|&at| {
                is_strong(at)
                    || name(at).size() > 1
                        && !(at < first
                            && crate::about::is_name_alone(cx, name(at))
                            && !named[at..first].has("and")
                            && (self.is_gift() || cx.words.holders.any(&named[..first])))
                    || is_joined(at)
            });
        }
        if chosen.is_empty()
            || !has_company && !chosen.iter().any(|&at| is_strong(at) && !cx.words[Cue::Street].any(name(at)))
        {
            let land = self.land(named, false);
            if !land.is_empty() {
                return land;
            }
        }
        if chosen.is_empty() {
            let is_person = self.question.subject == Some(InterestType::Relationship);
            let is_usable = |&at: &usize| {
                !self.is_printed(name(at))
                    && (is_strong(at)
                        || is_person
                        || name(at).size() > 1 && !cx.words[Cue::NotEntity].closes(&named[..at]))
            };
            chosen.extend(all().filter(is_usable).max_by_key(|&at| (is_strong(at), std::cmp::Reverse(at))));
        }
        if chosen.is_empty()
            && matches!(named.trimmed(), [only] if only.case == Case::Upper && cx.is(List::NotNames, only) && !cx.words.used.has(only) && !cx.is(List::Jobs, only))
        {
            return vec![(0..named.len(), named.trimmed())];
        }
        let with_stop = |at: usize| {
            let is_short = name(at).last().is_some_and(|it| {
                it.is_any(&["inc", "corp", "co", "bros"])
                    || cx.is(List::LegalForms, it) && it.text.contains('.')
            });
            let stop = named.get(at + 1).filter(|it| is_short && it.is("."));
            (at..at + 1, stop.map_or(name(at), |stop| cx.keep(name(at).iter().chain([stop]).copied())))
        };
        chosen.into_iter().map(with_stop).collect()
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
        let named = names::collapse(cx, name);
        let is_plain = |it: &Token| {
            it.is_word() && (cx.is_everyday(it) || cx.is(List::Jobs, it) || cx.words.used.has(it))
        };
        let strong = named.iter().filter_map(Token::name_words).filter(|it| names::is_strong(cx, it)).count();
        let is_sentence =
            name.iter().any(|it| it.is_any(&["i", "my", "we", "is", "are", "was", "has", "have"]));
        let lower = name
            .iter()
            .filter(|it| it.is_word() && !it.is_capitalised() && !cx.is(List::NameLinks, it) && !it.is("'s"))
            .count();
        let tail_names = names::collapse(cx, &words[end..])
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
                !name.iter().all(|it| cx.is_everyday(it))
                    && !(name.size() == 1 && name[0].text.ends_with("ing"))
                    && !(cx.words.types.any(named) && name.has(","))
            }
            _ => name.size() <= 3 && !name.iter().any(|it| it.is_capitalised() || is_plain(it)),
        };
        is_whole.then_some(name)
    }
}
