//! Reads the slots of one table row, or of one block of labels, as one interest.

use affiant_core::date::DateOrder;
use affiant_layout::{Phrase, PhraseExt, TokenKind};

use super::items::year;
use super::reader::QuestionReader;
use super::statement::{Said, Statement};
use crate::about::in_sheet;
use crate::claim::Item;
use crate::entries::entry::Value;
use crate::fill::answers::Entered;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::holder::{self, Held};
use crate::phrase::kinds::types;
use crate::phrase::nil::{ABSENCES, is_near_nil};
use crate::profile::keys::{Column, Cue, List};
use crate::record::{Holder, InterestType};

/// Whether the words are only a tick or an X.
pub(super) fn is_mark(words: Phrase) -> bool {
    words.size() == 1 && words.iter().any(|it| it.kind == TokenKind::Tick(true) || it.is("x"))
}

impl<'a> QuestionReader<'a, '_> {
    fn is_nil(&self, words: Phrase<'a>) -> bool {
        let named = collapse(self.cx, words);
        self.cx.is_scanned(words) && is_near_nil(&self.cx.printed(words))
            || named.size() <= 4
                && self.cx.words[Cue::Nil].whole(named).is_some()
                && named.iter().all(|it| it.name_words().is_none())
                && ![Cue::Exception, Cue::Unchanged, Cue::Refused, Cue::Unsure]
                    .iter()
                    .any(|&cue| self.cx.words[cue].any(named))
    }

    pub(super) fn record(&mut self, record: &[Entered<'a>]) {
        let cx = self.cx;
        let mut values: Vec<Value> = Vec::new();
        for entered in record.iter().filter(|it| {
            !(it.words.is_blank() || is_mark(it.words) && it.slot.holder.is_some() && record.len() > 1)
        }) {
            let is_same = |it: &&mut Value| {
                it.column == entered.slot.holds
                    && it.label.first().map(|it| it.span) == entered.label.first().map(|it| it.span)
            };
            match values.last_mut().filter(is_same) {
                _ if cx.words[Cue::Placeholder].whole(entered.words).is_some() && !is_mark(entered.words) => {
                }
                Some(value) => value.paragraphs.push(entered.words),
                None => values.push(Value {
                    column: entered.slot.holds,
                    label: entered.label,
                    paragraphs: vec![entered.words],
                }),
            }
        }
        values.retain(|it| {
            !(it.column == Column::Number
                && it.words(cx).size() == 1
                && it.words(cx).iter().any(|it| it.is_number()))
        });
        let holders: Vec<Option<Holder>> = record
            .iter()
            .filter(|it| is_mark(it.words) && record.len() > 1 && it.slot.holder.is_some())
            .map(|it| it.slot.holder)
            .collect();
        for holder in
            if holders.is_empty() { vec![record.iter().find_map(|it| it.slot.holder)] } else { holders }
        {
            self.asked = holder;
            self.values(&values);
        }
    }

    /// Reads an entry in a language with no vocabulary. Only a legal form shows a name there, and only a known word a nil.
    fn unknown_words(&mut self, answer: Phrase<'a>) {
        let cx = self.cx;
        let named = collapse(cx, answer).iter().filter_map(|it| it.name_words());
        let bodies: Vec<Phrase> = named.filter(|it| names::has_legal_form(cx, it)).collect();
        for &name in &bodies {
            self.add(Item { name: Some(name), ..Item::default() }, answer, answer, None);
        }
        if bodies.is_empty() && !answer.is_blank() {
            let is_nil = matches!(answer.trimmed(), [only] if cx.is_cue(Cue::BareNil, only));
            self.say(if is_nil { Said::Nil } else { Said::Other }, answer, answer);
        }
    }

    fn values(&mut self, values: &[Value<'a>]) {
        let cx = self.cx;
        if cx.language.is_none() {
            return self.unknown_words(cx.join(values.iter().map(|it| it.words(cx))));
        }
        let is_free = |it: &Value| {
            matches!(it.column, Column::Answer | Column::YesNo | Column::YesBox | Column::NilBox)
        };
        if values.iter().all(is_free) {
            return values.iter().flat_map(|it| &it.paragraphs).for_each(|&words| self.passage(words, words));
        }
        let answer = cx.join(values.iter().map(|it| it.words(cx)));
        let is_reply = |it: &Value<'a>| {
            is_free(it)
                && it.words(cx).size() == 1
                && [Cue::YesChoice, Cue::NoChoice]
                    .iter()
                    .any(|&cue| cx.words[cue].whole(it.words(cx)).is_some())
        };
        values.iter().filter(|it| is_reply(it)).for_each(|it| self.passage(it.words(cx), it.words(cx)));
        let is_remark =
            |it: &Value<'a>| cx.words[Cue::RemarkColumn].any(it.label) && it.column == Column::Other;
        let said: Vec<usize> = (0..values.len())
            .filter(|&at| !is_reply(&values[at]) && !values[at].paragraphs.iter().all(|it| self.is_nil(it)))
            .collect();
        let is_only_holder = |&at: &usize| {
            values[at].column == Column::Holder
                && self.holders(&values[at], 0).len() == 1
                && values[at].words(cx).size() <= 3
        };
        // A nil may come with a date, or with the holder that it is for.
        let is_beside_nil = |at: &usize| {
            values[*at].column == Column::Holder
                && !self.holders(&values[*at], 0).is_empty()
                && values[*at].words(cx).size() <= 6
                || cx.words[Cue::Category].whole(values[*at].words(cx)).is_some()
                || values[*at].words(cx).iter().all(|it| !it.is_content() || it.date().is_some())
        };
        let nil = values.iter().find(|it| !is_reply(it) && !is_remark(it) && self.is_nil(it.words(cx)));
        if let Some(nil) = nil.filter(|_| said.iter().all(is_beside_nil)) {
            self.say(Said::Nil, nil.words(cx), answer);
            return;
        }
        let first = self.statements.len();
        let rank = |at: &usize| {
            [Column::Entity, Column::Name, Column::Answer]
                .iter()
                .position(|&it| it == values[*at].column)
                .unwrap_or(3 + usize::from(is_remark(&values[*at])))
        };
        let mut order: Vec<usize> = said.iter().copied().filter(|it| !is_only_holder(it)).collect();
        order.sort_by_key(rank);
        let mut unnamed = Vec::new();
        for &at in &order {
            self.cell(
                values,
                at,
                rank(&at) > 2
                    && (order[0] != at
                        || values.iter().any(|it| matches!(it.column, Column::Entity | Column::Name))),
                answer,
            );
            if self.statements[first..].iter().any(|it| it.item().is_some()) {
                return;
            }
            let own = self.statements.split_off(first);
            if !is_remark(&values[at])
                || nil.is_none() && unnamed.is_empty() && order.len() == 1
                || own.iter().any(|it| matches!(it.said, Said::Absent(_)))
            {
                unnamed.push((rank(&at), own));
            }
        }
        let says = |own: &[Statement], test: fn(&Said) -> bool| own.iter().any(|it| test(&it.said));
        let is_other = |it: &Said| matches!(it, Said::Other | Said::Yes);
        // The leading cell may deny or put off the whole row, and the others then say why.
        let is_settled = unnamed
            .first()
            .is_some_and(|(_, own)| says(own, |it| matches!(it, Said::Absent(_))) && !says(own, is_other))
            && unnamed.len() == 1;
        if is_settled
            || !unnamed.iter().any(|(_, own)| says(own, is_other))
            || unnamed.len() == 1 && nil.is_none() && says(&unnamed[0].1, |it| matches!(it, Said::Nil))
        {
            self.statements.extend(unnamed.into_iter().flat_map(|it| it.1));
            nil.into_iter().for_each(|it| _ = self.say(Said::Nil, it.words(cx), answer));
            return;
        }
        self.say(Said::Item(Box::default()), answer, answer)
            .doubts
            .push("no name was found in the answer".to_owned());
        self.statements.last_mut().expect("just pushed").asked = self.asked;
        self.complete(first, values, None, (0, 1));
    }

    /// Reads the cell that may name the row's entity. In one that `is_aside`, only a body's name counts.
    fn cell(&mut self, values: &[Value<'a>], at: usize, is_aside: bool, answer: Phrase<'a>) {
        let (cx, value) = (self.cx, &values[at]);
        // A line that opens in lower case or with a bracket goes on from the one above.
        let goes_on = |it: Phrase| {
            it[0].is("(")
                || it[0].is_word() && !it[0].is_capitalised() && value.paragraphs[0][0].is_capitalised()
                || it.size() == 1 && cx.is(List::LegalForms, &it[0])
                || it.size() <= 4
                    && cx.is_cue(Cue::County, &it[0])
                    && self.question.subject == Some(InterestType::Land)
        };
        let is_land = self.question.subject == Some(InterestType::Land);
        let is_one_address = is_land
            && values.iter().all(|it| it.paragraphs.len() == 1 || std::ptr::eq(it, value))
            && value.paragraphs[1..].iter().all(|it| !cx.words[Cue::Street].any(it) && it.size() <= 4);
        let lines: Vec<Phrase> = value
            .paragraphs
            .chunk_by(|a, b| {
                goes_on(b)
                    || is_one_address
                    || a.last().is_some_and(|it| it.is_any(&["&", "of", "and", "for"]))
            })
            .map(|it| cx.keep(it.iter().copied().flatten().copied()))
            .collect();
        let lines = self.unwrapped(lines, values, at);
        for (index, &line) in lines.iter().enumerate() {
            let first = self.statements.len();
            let is_named = matches!(value.column, Column::Entity | Column::Name)
                && !self.is_nil(line)
                && !self.is_reply(line);
            match self.whole_name(line).filter(|_| is_named) {
                _ if self.refers(line, answer) => {}
                Some(name) => {
                    let rest = collapse(
                        cx,
                        &line[line
                            .iter()
                            .position(|it| it.span == name[name.len() - 1].span)
                            .map_or(0, |it| it + 1)..],
                    );
                    let held = self.holder_in(rest);
                    let item = Item {
                        name: Some(name),
                        typed: types(cx, rest).first().copied(),
                        held,
                        has_ended: self.has_ended(rest),
                        ..Item::default()
                    };
                    self.add(item, line, answer, None);
                }
                None => self.passage(line, answer),
            }
            for statement in self.statements[first..].iter_mut().filter(|_| is_aside) {
                if statement.item().is_some_and(|item| !item.name.is_some_and(|it| names::is_strong(cx, it)))
                {
                    statement.said = Said::Other;
                }
            }
            self.complete(first, values, Some(at), (index, lines.len()));
        }
    }

    /// The entries of a cell, where a PDF ran them together and the other cells show where each starts.
    fn unwrapped(&self, lines: Vec<Phrase<'a>>, values: &[Value<'a>], own: usize) -> Vec<Phrase<'a>> {
        let others =
            values.iter().enumerate().filter(|it| it.0 != own).flat_map(|it| it.1.paragraphs.iter().skip(1));
        let tops: Vec<f32> =
            others.filter(|it| it[0].is_capitalised()).filter_map(|it| self.top(&it[0])).collect();
        let split = |line: Phrase<'a>| {
            let is_level = |at: usize| {
                let own = self
                    .top(&line[at])
                    .filter(|&own| self.top(&line[at - 1]).is_some_and(|it| own - it > 0.006));
                own.is_some_and(|own| tops.iter().any(|it| (it - own).abs() < 0.003))
                    && self.cx.is(List::Bodies, &line[at - 1])
                    && line[at..].size() > 1
                    && line[at].is_capitalised()
            };
            let starts: Vec<usize> = (0..=line.len())
                .filter(|&at| at == 0 || at == line.len() || self.starts_entry(line, at) || is_level(at))
                .collect();
            starts.windows(2).map(|it| &line[it[0]..it[1]]).collect::<Vec<_>>()
        };
        lines.into_iter().flat_map(split).collect()
    }

    /// Whether a cell puts the answer off or refuses it, in words that could pass for a name.
    fn is_reply(&self, words: Phrase<'a>) -> bool {
        let (cx, named) = (self.cx, collapse(self.cx, words));
        let has_body = named.iter().filter_map(|it| it.name_words()).any(|it| names::is_strong(cx, it));
        let opens = |cue: Cue| cx.words[cue].opening(words).is_some();
        !has_body
            && (ABSENCES.iter().any(|it| opens(it.0))
                || [Cue::Negation, Cue::Harmless, Cue::Unsure, Cue::Withheld, Cue::YesChoice]
                    .into_iter()
                    .any(opens))
    }

    /// The holders that a cell of a column of holders names.
    fn holders(&self, value: &Value<'a>, line: usize) -> Vec<Held<'a>> {
        let (cx, words) = (self.cx, value.paragraphs[line.min(value.paragraphs.len() - 1)]);
        let own = holder::in_cell(cx, self.filled.particulars.declarant(cx), words);
        let named: Vec<Held> = cx
            .words
            .holders
            .find(words)
            .map(|hit| holder::from_word(cx, hit.value, &words[hit.start..hit.end], words))
            .collect();
        let is_list = named.len() > 1
            && !words.has("'s")
            && named.iter().all(|it| it.holder != Holder::Joint)
            && words.iter().any(|it| it.is_any(&["and", "&", ",", "+"]));
        let other = cx.words[Cue::RelativeLabel].any(words)
            || cx.words[Cue::Acquaintance].any(words)
            || words.has("business") && words.has("partner");
        match own {
            _ if is_list => named,
            _ if other && named.is_empty() => vec![Held { holder: Holder::OtherFamily, words, doubt: None }],
            own => own.into_iter().collect(),
        }
    }

    /// Whether a cell gives a day on which the interest ended, and that day had come when the form was signed.
    fn is_over(&self, value: &Value<'a>) -> bool {
        let (cx, words) = (self.cx, in_sheet(self.cx, value.words(self.cx)));
        let is_range = cx.words.columns.whole(value.label).is_some()
            && (value.label.has("dates") || value.label.has("period"))
            || value.label.has("from") && value.label.has("to");
        let from = if value.column == Column::Ended {
            Some(0)
        } else {
            words.iter().rposition(|it| it.is_any(&["-", "to"])).filter(|_| is_range)
        };
        let Some(end) =
            from.map(|at| &words[at..]).filter(|_| !cx.words[Cue::GoesOn].any(words) && !self.is_gift())
        else {
            return false;
        };
        let signed = self.filled.particulars.day(cx);
        if let Some(day) = end
            .iter()
            .rev()
            .find_map(|it| it.date()?.resolve(Some(cx.rules.date_order.unwrap_or(DateOrder::DayFirst))))
        {
            return signed.is_none_or(|signed| day < signed);
        }
        let Some(year) = end.iter().rev().find_map(year) else {
            return false;
        };
        let first =
            affiant_core::date::find(&format!("28 {}", cx.printed(end.trimmed()).trim_start_matches("to ")))
                .first()
                .and_then(|it| it.value.resolve(Some(DateOrder::DayFirst)));
        signed.is_none_or(|signed| {
            first.map_or(year < signed.year() || year == signed.year() && value.label.has("ceased"), |day| {
                day < signed
            })
        })
    }

    /// Gives the items from `first` on what the row's other cells say. `line` is which of how many lines of the
    /// entity's cell they come from.
    fn complete(
        &mut self,
        first: usize,
        values: &[Value<'a>],
        entity: Option<usize>,
        (line, lines): (usize, usize),
    ) {
        let cx = self.cx;
        let own = |(at, value): (usize, &Value<'a>)| {
            let paragraphs = match value.paragraphs.len() {
                _ if Some(at) == entity => Vec::new(),
                count if count == lines => vec![value.paragraphs[line]],
                _ if line > 0 && matches!(value.column, Column::Amount | Column::Percent | Column::Ended) => {
                    Vec::new()
                }
                _ => value.paragraphs.clone(),
            };
            Value { paragraphs, ..value.clone() }
        };
        let all = values;
        let values: Vec<Value> = all.iter().enumerate().map(own).filter(|it| !it.is_blank()).collect();
        let is_about = |it: &&Value<'a>| {
            !cx.words[Cue::RemarkColumn].any(cx.unbracketed(it.label)) && it.column != Column::Holder
        };
        let about = |columns: &[Column]| {
            collapse(
                cx,
                cx.join(
                    values
                        .iter()
                        .filter(is_about)
                        .filter(|it| columns.contains(&it.column))
                        .map(|it| it.words(cx)),
                ),
            )
        };
        let described = about(&[Column::Type, Column::Answer, Column::Other, Column::Ended, Column::Name]);
        let typed =
            [about(&[Column::Type]), described].into_iter().find_map(|it| types(cx, it).first().copied());
        let mut holders: Vec<Held> = values
            .iter()
            .filter(|it| it.column == Column::Holder)
            .map(|it| self.holders(it, 0))
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        if holders.is_empty() {
            let is_indirect = about(&[Column::Type]).has("indirect").then_some(Held {
                holder: Holder::OtherFamily,
                words: &[],
                doubt: None,
            });
            let leading = values.iter().filter(is_about).find_map(|it| {
                self.holder_in(collapse(cx, it.words(cx))).filter(|held| {
                    held.holder == Holder::Joint
                        || !held.holder.is_direct()
                            && (is_indirect.is_some()
                                || self.question.holder.is_some()
                                || it.words(cx).iter().take(3).any(|it| it.span == held.words[0].span)
                                || it.words(cx).size() <= 5)
                })
            });
            let is_plain =
                self.statements[first..].iter().all(|it| it.item().is_none_or(|it| it.held.is_none()));
            holders.extend(leading.or(is_indirect).filter(|_| is_plain || self.asked.is_some()));
        }
        // A row that leaves out whose it is goes on from the one above.
        let is_whose = |it: &Value| matches!(it.column, Column::Holder | Column::Name);
        if self.question.holder.is_some()
            && holders.is_empty()
            && !values.iter().any(is_whose)
            && entity.is_some_and(|it| !is_whose(&all[it]))
        {
            let is_plain =
                self.statements[first..].iter().all(|it| it.item().is_none_or(|it| it.held.is_none()));
            holders.extend(
                self.statements[..first].last().and_then(|it| it.item()?.held.clone()).filter(|_| is_plain),
            );
        }
        let goes_on = values
            .iter()
            .filter(is_about)
            .any(|it| it.words(cx).size() <= 5 && cx.words[Cue::GoesOn].any(it.words(cx)));
        let has_ended = values.iter().any(|it| self.is_over(it))
            || !goes_on
                && values
                    .iter()
                    .filter(is_about)
                    .any(|it| it.words(cx).size() <= 14 && self.has_ended(collapse(cx, it.words(cx))));
        for mut statement in self.statements.split_off(first) {
            let Said::Item(item) = &mut statement.said else {
                self.statements.push(statement);
                continue;
            };
            item.typed = typed.filter(|it| it.strong).or(item.typed).or(typed);
            item.has_ended |= has_ended;
            self.figures().cell_figures(item, &values, None);
            statement.doubts.extend(item.amount_doubt(cx));
            let item = item.clone();
            let is_asked = |it: &&Held| {
                self.asked
                    .is_none_or(|asked| it.holder == Holder::Joint || self.slot_of(it.holder) == Some(asked))
            };
            let named: Vec<&Held> = holders.iter().filter(is_asked).collect();
            let asked = self.asked.map(|holder| Held { holder, words: &[], doubt: None });
            let each = if named.is_empty() {
                vec![item.held.clone().or(asked)]
            } else {
                named.into_iter().cloned().map(Some).collect()
            };
            for held in each {
                self.statements.push(Statement {
                    said: Said::Item(Box::new(Item { held, ..(*item).clone() })),
                    ..statement.clone()
                });
            }
        }
    }
}
