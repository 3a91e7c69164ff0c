//! Reads one entered paragraph, clause by clause.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::entity::{Named, leaves};
use super::{Reader, Said, Statement};
use crate::answer::{ABSENCES, Held, Item, clauses, holder_named_in, sentences, ticked, types};
use crate::form::{labels, lone};
use crate::names;
use crate::profile::{Cue, List};
use crate::record::Holder;

impl<'a> Reader<'a, '_> {
    /// The sentences of a paragraph, and the parts of a list that semicolons or printed lines set apart.
    fn parts(&self, words: Phrase<'a>) -> Vec<Phrase<'a>> {
        let (cx, mut parts) = (self.cx, Vec::new());
        let top = |word: &Token| cx.document.source.places(word.span).first().map(|it| it.bbox.0[1]);
        for sentence in sentences(cx, words) {
            let (depth, mut from): (Vec<usize>, _) = (depths(sentence).collect(), 0);
            for at in 1..sentence.len() {
                let (last, next) = (&sentence[at - 1], &sentence[at]);
                let is_new_line =
                    top(last).zip(top(next)).is_some_and(|(above, own)| own - above > 0.006) || next.apart;
                let ends_name = cx.is(List::LegalForms, last)
                    || cx.is(List::Bodies, last)
                    || last.is(")")
                    || cx.is(List::Jobs, last) && last.is_capitalised() && at > 2;
                let goes_on = [List::LegalForms, List::Bodies].iter().any(|&it| cx.is(it, next))
                    || cx.is(List::Bodies, last) && !cx.is(List::Jobs, next);
                let is_cut = last.is(";")
                    || next.is_break() && !next.text.starts_with(['.', '…'])
                    || is_new_line && ends_name && next.is_capitalised() && !goes_on;
                if is_cut && depth[at] == 0 {
                    parts.push(&sentence[from..at]);
                    from = at;
                }
            }
            parts.push(&sentence[from..]);
        }
        parts.retain(|it| !it.is_blank());
        parts
    }

    /// Reads a paragraph of an answer. `answer` is all that it was entered with.
    pub(super) fn passage(&mut self, words: Phrase<'a>, answer: Phrase<'a>) {
        let cx = self.cx;
        let words = if words.iter().any(Token::is_tick) && !super::row::is_mark(words) {
            ticked(cx, words)
        } else {
            words
        };
        let marker = affiant_document::marker(&cx.printed(words)).filter(|it| {
            it.word.is_empty() && it.closer != ' ' && (it.closer == ')' || !words[0].is_capitalised())
        });
        let start = marker.map_or(0, |it| {
            words.iter().take_while(|word| word.span.start < words[0].span.start + it.length).count()
        });
        if cx.words[Cue::RemarkLead].opening(words).is_some()
            && words.size() > 3
            && !words.iter().take(8).any(|it| it.is_any(&["i", "my"]))
        {
            return self.remark(words);
        }
        let (outer, first) = (self.asked, self.statements.len());
        for mut part in self.parts(&words[start..]) {
            if cx.words[Cue::Placeholder].whole(part).is_some() && part.size() > 1
                || lone::is_printed_sentence(cx, part)
                    && cx.words[Cue::Instruction].opening(part).is_some()
                    && !cx.words[Cue::Deferred].any(part)
            {
                continue;
            }
            if cx.words[Cue::Remark].any(names::collapse(cx, part))
                && !part.iter().any(|it| it.is_any(&["i", "my", "me"]))
            {
                self.remark(part);
                continue;
            }
            let mut held = None;
            let stop = part.iter().take(7).position(|it| it.is_any(&[":", "-"]) && !part[0].is("-"));
            if let Some((stop, holder)) =
                stop.and_then(|stop| Some((stop, labels::holder(cx, &part[..stop])?))).filter(|it| {
                    !cx.words.types.any(&part[..it.0])
                        || part[0].is("partner") && self.question.holder.is_some()
                        || !self.question.holders.is_empty() && part[0].is("partner")
                })
            {
                held = Some(holder_named_in(cx, &part[..stop]).unwrap_or(Held {
                    holder,
                    words: &part[..stop],
                    doubt: None,
                }));
                self.asked = outer.or(self.slot_of(holder));
                part = &part[stop + 1..];
            }
            self.sentence(names::collapse(cx, part), held, answer, first);
        }
        self.asked = outer;
    }

    fn remark(&mut self, words: Phrase<'a>) {
        self.out.warnings.push(self.cx.warning(
            "remark",
            "a remark about how to treat the form was not taken as an answer",
            words,
        ));
    }

    /// Of the holders that the question asks about in turn, the one that a holder comes under.
    pub(super) fn slot_of(&self, holder: Holder) -> Option<Holder> {
        let is_partner = |it: Holder| matches!(it, Holder::Spouse | Holder::DomesticPartner);
        let find = |test: &dyn Fn(Holder) -> bool| self.question.holders.iter().copied().find(|&it| test(it));
        find(&|it| it == holder)
            .or_else(|| {
                find(&|it| it.is_direct() == holder.is_direct() && is_partner(it) == is_partner(holder))
            })
            .or_else(|| find(&|it| it.is_direct() == holder.is_direct()))
    }

    /// `first` is the first statement of the paragraph.
    fn sentence(&mut self, words: Phrase<'a>, mut held: Option<Held<'a>>, answer: Phrase<'a>, first: usize) {
        let (cx, start) = (self.cx, self.statements.len());
        if self.refers(words, answer) {
            return;
        }
        let is_labelled = held.is_some();
        for clause in clauses(cx, words) {
            let says = |cue: Cue| cx.words[cue].any(clause);
            let mut found = self.entities(clause);
            let negation = cx.words[Cue::Negation].find(clause).find(|hit| {
                !cx.words[Cue::OtherNegation]
                    .find(clause)
                    .any(|it| it.start <= hit.start && hit.start < it.end)
                    && depths(clause).nth(hit.start) == Some(usize::from(clause.is_bracketed()))
            });
            let absence = self.absence(clause);
            let has_ended = self.has_ended(clause);
            let is_denied =
                negation.as_ref().zip(found.first()).is_some_and(|(not, name)| not.start < name.0.start)
                    && !has_ended
                    && !says(Cue::Exception);
            let is_later =
                self.statements[first..].iter().any(|it| it.item().is_some_and(|it| it.name.is_some()));
            found.retain(|(_, name)| {
                let is_weak = !names::is_strong(cx, name);
                let is_own =
                    self.is_printed(name) && (is_later || self.statements.len() > first || absence.is_some());
                !(is_denied
                    || is_own
                    || is_weak
                        && (absence.is_some()
                            || is_later && self.statements.len() == start && self.is_comment(clause)))
            });
            if !found.is_empty() {
                self.items(clause, &found, &mut held, is_labelled, answer);
                continue;
            }
            let is_exception = cx.words[Cue::Exception].opening(clause).is_some();
            let is_affirmed = cx.words[Cue::Affirms].first(clause).is_some_and(|verb| {
                negation.as_ref().is_none_or(|not| {
                    verb.end < not.start && cx.words.types.any(&clause[verb.end..not.start])
                })
            });
            let said = match absence {
                Some(absence) => Said::Absent(absence),
                None if is_exception && (says(Cue::Exempt) || says(Cue::MainJob) || says(Cue::AsAbove)) => {
                    Said::Aside
                }
                None if is_exception => Said::Other,
                None if clause.size() == 1 && cx.words[Cue::NoChoice].whole(clause).is_some() => {
                    self.reply(false)
                }
                None if clause.size() <= 2
                    && (cx.words[Cue::YesChoice].whole(clause).is_some()
                        || cx.words[Cue::Yes].whole(clause).is_some()) =>
                {
                    self.reply(true)
                }
                None if cx.words[Cue::Harmless].opening(clause).is_some() => Said::Aside,
                None if has_ended && (negation.is_none() || says(Cue::Past) && clause.has("longer")) => {
                    let last = self.statements[start..]
                        .iter_mut()
                        .rev()
                        .find_map(|it| if let Said::Item(item) = &mut it.said { Some(item) } else { None });
                    last.into_iter().for_each(|item| item.has_ended = true);
                    Said::Aside
                }
                None if is_denied && self.statements[first..].is_empty() => Said::Other,
                None if negation.is_some() && !is_affirmed && !clause.iter().any(Token::is_figure) => {
                    Said::Nil
                }
                None if cx.words[Cue::Nil].whole(clause).is_some() && clause.size() <= 2 => Said::Nil,
                None if cx.words[Cue::Yes].whole(clause).is_some() && !cx.words.types.any(clause) => {
                    Said::Yes
                }
                None if self.refers(clause, answer) => continue,
                None => Said::Other,
            };
            if let (Said::Other, Some(Statement { said: Said::Item(item), .. })) =
                (&said, self.statements[first..].last())
            {
                let mut item = item.clone();
                self.figures().figures(&mut item, clause);
                self.statements.last_mut().expect("there is one").said = Said::Item(item);
                continue;
            }
            let named = holder_named_in(cx, clause)
                .map(|it| it.holder)
                .or(clause.has("me").then_some(Holder::Declarant));
            let is_everyone =
                clause.iter().any(|it| it.is_any(&["either", "both", "neither", "us", "we", "or", "nor"]));
            let asked = self.asked.or_else(|| self.slot_of(named.filter(|_| !is_everyone)?));
            self.say(said, clause, answer).asked = asked;
        }
    }

    /// Whether a sentence after an interest only says more about it.
    fn is_comment(&self, clause: Phrase<'a>) -> bool {
        clause.size() > 5
            && !self.cx.words.types.find(clause).any(|hit| hit.value.strong)
            && !clause.has("also")
    }

    fn absence(&self, clause: Phrase<'a>) -> Option<Absence> {
        let (cx, plain) = (self.cx, leaves(self.cx, clause));
        let says = |cue: Cue| cx.words[cue].any(clause);
        let is_nil =
            cx.words[Cue::Nil].opening(clause).is_some_and(|hit| clause[hit.start].is_any(&["none", "nil"]))
                && !clause.has("yet");
        match ABSENCES.into_iter().find(|it| says(it.0)).map(|it| it.1) {
            _ if cx.words[Cue::Withheld].any(plain) => Some(Absence::Redacted),
            Some(Absence::Deferred) if is_nil || says(Cue::AsAbove) || clause.has("above") => None,
            None if says(Cue::Unsure) && !clause.has("that") => Some(Absence::Deferred),
            found => found,
        }
    }

    /// Whether some words say that an interest is over.
    pub(super) fn has_ended(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        let is_sale = |at: usize| words[at].is("sold") && words[at..].has("to") && !words[..at].has("i");
        let is_year_ahead = |at: usize| {
            let signed = self.filled.particulars.day(cx).map(|it| it.year());
            let year = words[at..].iter().find_map(|it| {
                it.date()
                    .and_then(|it| it.resolve(Some(affiant_core::date::DateOrder::DayFirst)))
                    .map(|it| it.year())
                    .or_else(|| it.text.parse().ok().filter(|it| (1950..2100).contains(it)))
            });
            words[at].is_any(&["until", "till"])
                && year.zip(signed).is_none_or(|(year, signed)| year >= signed)
        };
        let ended = [Cue::Past, Cue::Ended].iter().flat_map(|&cue| cx.words[cue].find(words)).any(|hit| {
            let is_other_name = cx.words[Cue::OtherName]
                .at(words, hit.start)
                .is_some_and(|it| words.get(it.end).is_some_and(|it| it.name_words().is_some()));
            !is_sale(hit.start)
                && !is_year_ahead(hit.start)
                && !is_other_name
                && !words[hit.start].is("closed")
        });
        ended && !self.is_gift() && !cx.words[Cue::GoesOn].any(words)
    }

    /// The holder that some words about one entity name.
    fn held(&mut self, words: Phrase<'a>, name: usize) -> Option<Held<'a>> {
        let cx = self.cx;
        let (before, after) = words.split_at(name.min(words.len()));
        let is_own = before
            .iter()
            .position(|it| it.is("i"))
            .is_some_and(|at| cx.words[Cue::Affirms].at(before, at).is_some());
        let pronoun =
            before.iter().find(|it| it.is_any(&["he", "she", "his", "her"])).and(self.relative.clone());
        // "(50%, my wife holds the rest)" says who else has a share.
        let trailing = holder_named_in(cx, after).filter(|held| {
            let end = after
                .iter()
                .position(|it| it.span == held.words[held.words.len() - 1].span)
                .map_or(0, |it| it + 1);
            held.holder == Holder::Joint
                || !is_own
                    && (self.question.holder.is_some()
                        || !after.get(end).is_some_and(|it| it.is_word() && !it.is("'s"))
                        || cx.words[Cue::RelativeClause].any(&after[..end]))
        });
        let joint = before.iter().position(|it| it.is("we")).map(|at| Held {
            holder: Holder::Joint,
            words: &before[at..=at],
            doubt: None,
        });
        let leading = holder_named_in(cx, before).filter(|it| {
            !it.holder.is_direct() || it.holder == Holder::Joint || self.question.holder.is_some()
        });
        let own = is_own
            .then_some(Held { holder: Holder::Declarant, words: &[], doubt: None })
            .filter(|_| self.question.holder.is_none());
        let held = leading.or(pronoun).or(joint).or(trailing).or(own);
        self.relative = held.clone().filter(|it| !it.holder.is_direct()).or(self.relative.take());
        held
    }

    fn items(
        &mut self,
        clause: Phrase<'a>,
        found: &[Named<'a>],
        held: &mut Option<Held<'a>>,
        is_labelled: bool,
        answer: Phrase<'a>,
    ) {
        let (cx, depth): (_, Vec<usize>) = (self.cx, depths(clause).collect());
        let names_first = clause[..found[0].0.start].size() == 0;
        let cut = |pair: &[Named]| {
            let mut joins = (pair[0].0.end..pair[1].0.start)
                .filter(|&at| depth[at] == 0 && clause[at].is_any(&[",", "and", "&", "/", "plus"]));
            if names_first {
                joins.next_back()
            } else {
                joins.clone().find(|&at| clause[at].is("and")).or(joins.next())
            }
            .unwrap_or(pair[0].0.end)
        };
        let cuts: Vec<usize> =
            [0].into_iter().chain(found.windows(2).map(cut)).chain([clause.len()]).collect();
        let (mut typed, is_all_ended) = (None, self.has_ended(&clause[..found[0].0.start]));
        for ((place, name), ends) in found.iter().zip(cuts.windows(2)) {
            let part = &clause[ends[0]..ends[1]];
            let own = self.held(part, place.start - ends[0]).filter(|_| !is_labelled);
            let leads = own
                .as_ref()
                .is_some_and(|it| it.words.first().is_none_or(|it| it.span.start < name[0].span.start));
            *held = own.clone().filter(|_| leads).or(held.take());
            typed = types(cx, part).first().copied().or(typed);
            let has_ended =
                self.has_ended(part) || is_all_ended && !cx.words[Cue::GoesOn].any(part) && !part.has("now");
            let mut item =
                Item { name: Some(name), typed, held: own.or(held.clone()), has_ended, ..Item::default() };
            self.figures().figures(&mut item, part);
            let is_sure = names::is_strong(cx, name)
                || name.size() == clause.size()
                || clause.size() == 1
                || name.iter().any(Token::is_number);
            let doubt =
                (!is_sure).then(|| format!("where the name {} starts and ends is a guess", cx.quoted(name)));
            self.add(item, clause, answer, doubt);
        }
    }

    /// Adds an interest for the holder whose slot is being read, unless that holder's answer has just named it.
    pub(super) fn add(
        &mut self,
        mut item: Item<'a>,
        words: Phrase<'a>,
        answer: Phrase<'a>,
        doubt: Option<String>,
    ) {
        let named = item.held.as_ref().map(|it| it.holder);
        let mut slots = vec![self.asked.or_else(|| self.slot_of(named?))];
        if self.asked.is_none() && named == Some(Holder::Joint) {
            slots.extend(self.slot_of(Holder::Spouse).map(Some));
        }
        if let Some(asked) = self.asked.filter(|&asked| {
            named.is_none_or(|it| {
                it != Holder::Joint
                    && (it.is_direct() && !asked.is_direct()
                        || self.slot_of(it) != Some(asked) && !asked.is_direct())
            })
        }) {
            item.held = Some(Held { holder: asked, words: &[], doubt: None });
        }
        for asked in slots {
            let is_same = |it: &Statement| {
                let is_again = it.item().and_then(|it| it.name).zip(item.name).is_some_and(|(a, b)| {
                    a.len() >= b.len() && a[..b.len()].same_words(b) && b[0].span != a[0].span
                });
                is_again
                    && it.asked == asked
                    && it.answer.first().map(|it| it.span) == answer.first().map(|it| it.span)
                    && it.item().map(|it| it.held.as_ref().map(|it| it.holder))
                        == Some(item.held.as_ref().map(|it| it.holder))
            };
            if !self.statements.iter().rev().take(20).any(is_same) {
                let statement = self.say(Said::Item(Box::new(item.clone())), words, answer);
                statement.asked = asked;
                statement.doubts.extend(doubt.clone());
            }
        }
    }

    /// The earlier question that some words name by its number.
    fn numbered(&self, words: Phrase<'a>) -> Option<usize> {
        let cx = self.cx;
        let is_pointer = |it: &Token| {
            !it.is_content()
                || cx.is(List::Grammar, it)
                || it.is_any(&[
                    "above",
                    "answer",
                    "response",
                    "refer",
                    "please",
                    "same",
                    "listed",
                    "declared",
                    "noted",
                    "described",
                ])
                || cx.words[Cue::QuestionWord].whole(std::slice::from_ref(it)).is_some()
        };
        let [number] = words.iter().filter(|it| !is_pointer(it)).collect::<Vec<_>>()[..] else { return None };
        let number = number.text.to_lowercase().replace('.', "");
        let is_named = |at: &usize| {
            self.form.questions[*at].number.clone().unwrap_or_else(|| (at + 1).to_string())
                == number.trim_start_matches('q')
        };
        (0..self.earlier.len())
            .find(is_named)
            .filter(|_| cx.words[Cue::QuestionWord].any(words) || number.starts_with('q'))
    }

    /// Reads "as above", "ditto" or "see 2" as the answer that it points to. Returns whether the words are such.
    pub(super) fn refers(&mut self, words: Phrase<'a>, answer: Phrase<'a>) -> bool {
        let (cx, plain) = (self.cx, self.cx.unbracketed(leaves(self.cx, words)));
        let last_row = |all: &[Statement<'a>]| {
            let last = all.iter().rfind(|it| it.is_current()).map(|it| it.answer[0].span);
            all.iter()
                .filter(|it| it.is_current() && Some(it.answer[0].span) == last)
                .cloned()
                .collect::<Vec<_>>()
        };
        let beside: Vec<Statement> = self
            .statements
            .iter()
            .filter(|it| it.asked != self.asked && it.asked == self.question.holders.first().copied())
            .cloned()
            .collect();
        let is_above = cx.words[Cue::AsAbove].whole(plain).is_some();
        let mut meant: Vec<Statement> = match self.numbered(plain) {
            Some(question) => self.earlier[question]
                .iter()
                .filter(|it| it.is_current() && (self.asked.is_none() || it.asked == self.asked))
                .cloned()
                .collect(),
            None if !is_above && cx.words[Cue::AsBeside].whole(plain).is_none() => return false,
            None if !beside.is_empty() && self.asked.is_some() => beside,
            None => std::iter::once(&self.statements)
                .chain(self.earlier.iter().rev())
                .map(|it| last_row(it))
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
        };
        meant.retain(|it| !matches!(it.said, Said::Aside));
        if meant.is_empty() {
            self.say(Said::Absent(Absence::Deferred), words, answer);
        }
        for statement in meant {
            let doubt =
                format!("{} was taken to mean {}", cx.quoted(words.trimmed()), cx.quoted(statement.words));
            match statement.said {
                Said::Item(item) => {
                    let held = item.held.filter(|it| self.asked.is_none() || it.holder == Holder::Joint);
                    self.add(
                        Item { name: item.name, held, has_ended: item.has_ended, ..Item::default() },
                        words,
                        answer,
                        Some(doubt),
                    );
                }
                said => self.say(said, words, answer).doubts.push(doubt),
            }
        }
        true
    }
}
