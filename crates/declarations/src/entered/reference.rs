//! Answers that stand for another, as "ditto", "as above" and "see 2" do.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token};

use super::entity::leaves;
use super::reader::QuestionReader;
use super::statement::{Said, Statement};
use crate::claim::Item;
use crate::phrase::holder::Held;
use crate::phrase::kinds::types;
use crate::profile::keys::{Cue, List};
use crate::record::Holder;

impl<'a> QuestionReader<'a, '_> {
    /// The earlier question that some words name by its number.
    fn numbered(&self, words: Phrase<'a>) -> Option<usize> {
        let cx = self.cx;
        let is_pointer = |it: &Token| {
            !it.is_content()
                || cx.is(List::Grammar, it)
                || cx.is_cue(Cue::Pointer, it)
                || cx.words[Cue::QuestionWord].whole(std::slice::from_ref(it)).is_some()
        };
        let [number] = words.iter().filter(|it| !is_pointer(it)).collect::<Vec<_>>()[..] else { return None };
        let number = number.text.to_lowercase().replace('.', "");
        let is_named = |at: &usize| {
            self.form.questions[*at].number.clone().unwrap_or_else(|| (at + 1).to_string())
                == number.trim_start_matches('q')
        };
        (0..self.earlier.len()).find(is_named).filter(|_| {
            cx.words[Cue::QuestionWord].any(words)
                || words.has("ditto")
                || words.has("at")
                || number.starts_with('q')
        })
    }

    /// The interests of the last row or paragraph that has any: under this question, or else the nearest above.
    fn above(&self) -> Vec<Statement<'a>> {
        let last = |all: &Vec<Statement<'a>>| {
            let own = || {
                all.iter().filter(|it| it.is_current() && (self.asked.is_none() || it.asked == self.asked))
            };
            let last = own().next_back()?.answer[0].span;
            Some(own().filter(|it| it.answer[0].span == last).cloned().collect())
        };
        last(&self.statements).or_else(|| last(self.earlier.last()?)).unwrap_or_default()
    }

    /// The interest in the one entity that the earlier answers name, if they name no other.
    fn only_entity(&self) -> Option<&Statement<'a>> {
        let mut named = self
            .earlier
            .iter()
            .flatten()
            .filter(|it| it.is_current())
            .filter_map(|it| Some((it, it.item()?.name?)));
        let (first, name) = named.next()?;
        named.all(|it| it.1.same_words(name)).then_some(first)
    }

    /// Reads a clause such as "600 shares in the same company" as one more interest in the entity last named.
    /// Returns whether it is one.
    pub(super) fn names_again(
        &mut self,
        clause: Phrase<'a>,
        held: Option<Held<'a>>,
        answer: Phrase<'a>,
    ) -> bool {
        let (cx, words) = (self.cx, leaves(self.cx, clause));
        if !cx.words[Cue::NamedAgain].any(words)
            || cx.words[Cue::Exempt].find(words).any(|it| !words[it.start].is("above"))
            || cx.words[Cue::Exception].any(words)
        {
            return false;
        }
        let numbered = (1..words.len())
            .filter(|&at| words[at - 1].is_any(&["as", "see", "at", "under"]))
            .find_map(|at| {
                let pointer = words[at - 1..].split(|it| it.is_any(&[",", ")", "-"])).next()?.trimmed();
                let end = pointer.iter().position(|it| it.text.contains(|c: char| c.is_ascii_digit()));
                self.numbered(&pointer[..end.map_or(pointer.len(), |it| it + 1)])
            });
        let named = |all: &[Statement<'a>]| {
            all.iter().filter(|it| it.is_current()).filter_map(|it| it.item()?.name).collect::<Vec<_>>()
        };
        let mut meant = match numbered {
            // "see #1" does not say which of several it means.
            Some(question) => Some(named(&self.earlier[question]))
                .filter(|it| it.iter().all(|own| own.same_words(it[0])) || words.has("first"))
                .unwrap_or_default(),
            None => named(&self.statements),
        };
        if meant.is_empty() && numbered.is_none() {
            meant = self.earlier.last().map(|it| named(it)).unwrap_or_default();
            meant.extend(self.only_entity().filter(|_| meant.is_empty()).and_then(|it| it.item()?.name));
        }
        // "the same surgery" is the one that is called so.
        let is_called = |name: &&Phrase| {
            name.iter().any(|it| cx.is(List::Bodies, it) && words.iter().any(|own| own.key == it.key))
        };
        let Some(&name) =
            (if words.has("first") { meant.first() } else { meant.iter().rfind(is_called).or(meant.last()) })
        else {
            return false;
        };
        let held = held.or_else(|| self.holder_in(clause));
        let mut item =
            Item { name: Some(name), typed: types(cx, clause).first().copied(), held, ..Item::default() };
        self.figures().figures(&mut item, clause);
        let doubt = format!("{} was taken to mean {}", cx.quoted(clause.trimmed()), cx.quoted(name));
        let doubt = item.amount_doubt(cx).map_or(doubt.clone(), |it| format!("{doubt}; {it}"));
        self.add(item, clause, answer, Some(doubt));
        true
    }

    /// Reads a reference as the answer that it points to. Returns whether the words are one.
    pub(super) fn refers(&mut self, words: Phrase<'a>, answer: Phrase<'a>) -> bool {
        let (cx, plain) = (self.cx, self.cx.unbracketed(leaves(self.cx, words)));
        let is_first =
            |it: &&Statement| it.asked != self.asked && it.asked == self.question.holders.first().copied();
        let mut beside: Vec<Statement> = self.statements.iter().filter(is_first).cloned().collect();
        // "See above" may point anywhere, so it is never taken for a nil.
        let is_above = cx.words[Cue::AsAbove].whole(plain).is_some();
        beside.retain(|it| it.is_current() || !is_above && matches!(it.said, Said::Nil | Said::Absent(_)));
        if leaves(cx, words).iter().any(|it| cx.is_cue(Cue::Jointly, it))
            && beside.iter().any(Statement::is_joint)
        {
            beside.retain(Statement::is_joint);
        }
        // One refusal for a partner may stand for all the questions after it.
        let before: Vec<Statement> =
            self.earlier.last().into_iter().flatten().filter(|it| it.asked == self.asked).cloned().collect();
        let meant: Vec<Statement> = match self.numbered(plain) {
            Some(question) => self.earlier[question]
                .iter()
                .filter(|it| it.is_current() && (self.asked.is_none() || it.asked == self.asked))
                .cloned()
                .collect(),
            None if !is_above && cx.words[Cue::AsBeside].whole(plain).is_none() => return false,
            None if is_above
                && self.asked.is_some()
                && !before.is_empty()
                && before.iter().all(|it| matches!(it.said, Said::Absent(_) | Said::Aside)) =>
            {
                before.into_iter().filter(|it| matches!(it.said, Said::Absent(_))).collect()
            }
            None if self.asked.is_some()
                && self.asked != self.question.holders.first().copied()
                && !beside.is_empty() =>
            {
                beside
            }
            // In a row of a table the other cells show that an interest is meant.
            None if answer.len() > words.len() + 2 && self.above().is_empty() => {
                self.only_entity().cloned().into_iter().collect()
            }
            None => self.above(),
        };
        if meant.is_empty() {
            self.say(Said::Absent(Absence::Deferred), words, answer);
        }
        for statement in meant {
            let doubt =
                format!("{} was taken to mean {}", cx.quoted(words.trimmed()), cx.quoted(statement.words));
            match statement.said {
                Said::Item(item) => {
                    let held = item.held.filter(|it| self.asked.is_none() || it.holder == Holder::Joint);
                    // "Ditto (wife)"
                    let held =
                        self.holder_in(words).filter(|it| !it.holder.is_direct() && words.has("(")).or(held);
                    self.add(Item { name: item.name, held, ..Item::default() }, words, answer, Some(doubt));
                }
                said => self.say(said, words, answer).doubts.push(doubt),
            }
        }
        true
    }
}
