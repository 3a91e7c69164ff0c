//! Gives each entered stretch and each choice under a question its column, its label and its holder.

use affiant_layout::{Phrase, PhraseExt};

use super::aligned::AlignedReturn;
use super::answers::{Chosen, Entered, Return};
use super::choices::{Selection, are_marks, is_mark};
use crate::form::labels::{self, LONGEST_LABEL};
use crate::names;
use crate::phrase::label::column_of;
use crate::profile::form::{Means, Role, Slot};
use crate::profile::keys::{Column, Cue};
use crate::record::Holder;

/// What has been printed above the stretch that is being placed.
#[derive(Default)]
struct Above {
    question: Option<usize>,
    /// The column headings that were last printed.
    header: Vec<usize>,
    is_header_open: bool,
    /// The holder of the last label that names one.
    holder: Option<Holder>,
    label: Option<usize>,
    /// The labels of the block that is being filled in, and how many blocks came before it.
    block: Vec<usize>,
    blocks: usize,
    /// The same for labels that were typed with their values.
    own_labels: Vec<u64>,
}

impl<'a> AlignedReturn<'a, '_> {
    fn slot(&self, at: usize) -> Slot {
        match self.stretches[at].role {
            Some(Role::Column(slot) | Role::Label(slot)) => slot,
            _ => Slot { holds: Column::Answer, holder: None },
        }
    }

    /// Of the headings in one row, the one that a stretch stands under.
    fn under(&self, row: &[usize], at: usize) -> Option<usize> {
        let bounds = |it: usize| self.layout.bounds(self.stretches[it].words).map(|it| it.1.0);
        let same_grid = self.cell(at).zip(self.cell(row[0])).filter(|(own, head)| {
            own.table == head.table
                || own.width == head.width && own.height > 1 && head.height > 1
                || bounds(at).is_none() && own.width == head.width
        });
        if let Some((own, _)) = same_grid {
            let column = |it: &usize| self.cell(*it).map(|it| it.column);
            let nearest = row.iter().filter_map(column).filter(|&it| it <= own.column).max()?;
            return row.iter().copied().find(|it| column(it) == Some(nearest));
        }
        let own = bounds(at)?;
        let distance = |&it: &usize| {
            bounds(it).map_or(u32::MAX, |head| {
                let gap = (head[0] - own[2]).max(own[0] - head[2]).max(0.0);
                ((gap * 10.0 + (head[0] - own[0]).abs()) * 1e4) as u32
            })
        };
        row.iter().copied().min_by_key(distance).filter(|_| row.len() > 1)
    }

    /// The column of a stretch, with its heading. A holder may be named in a row of headings further up.
    fn column(&self, above: &Above, at: usize) -> Option<(Slot, usize)> {
        let first = *above.header.first()?;
        let own = self.stretches[at].question?;
        let is_in_table = self.cell(at).zip(self.cell(first)).is_some_and(|(a, b)| a.table == b.table);
        // The rows of one table may each be a question.
        let is_row =
            self.stretches[first].question.is_none() && self.cell(at).is_some_and(|it| it.column > 0);
        if self.stretches[first].question != Some(own) && !is_row
            || !is_in_table && above.label.is_some_and(|it| it > first && self.slot(it).holder.is_none())
        {
            return None;
        }
        let rows = above.header.chunk_by(|&a, &b| self.are_in_row(a, b));
        let headings: Vec<usize> = rows.filter_map(|row| self.under(row, at)).collect();
        let column = |it: &usize| self.cell(*it).map(|it| it.column);
        // A second row of headings may cover only some of the columns.
        let lowest = *headings.iter().max_by_key(|it| column(it).filter(|_| is_in_table))?;
        let holder = headings.iter().find_map(|&it| self.slot(it).holder);
        Some((Slot { holder, ..self.slot(lowest) }, lowest))
    }

    fn entered(&self, above: &Above, at: usize, words: Phrase<'a>) -> Entered<'a> {
        let (cell, column) = (self.cell(at), self.column(above, at));
        let is_own =
            |&it: &usize| self.are_in_row(it, at) || cell.is_none() && self.before(at).next() == Some(it);
        let label =
            above.label.filter(|it| is_own(it) || column.is_none() && self.slot(*it).holds == Column::Answer);
        let is_inline = label.is_some_and(|it| {
            self.cell(it) == cell
                || self.slot(it).holder.is_none()
                    && column.is_none_or(|(own, _)| {
                        own.holder.is_some()
                            || own.holds == Column::Answer && self.slot(it).holds != Column::Answer
                    })
        });
        let holder = column.and_then(|it| it.0.holder).or(above.holder);
        let (holds, named, record) = match (
            label.filter(|&it| is_inline && (column.is_none() || self.slot(it).holder.is_none())),
            column.zip(cell),
        ) {
            (Some(label), _) => {
                let across = column
                    .and(cell)
                    .filter(|_| holder.is_none() && self.cell(label) != cell)
                    .map_or(0, |it| it.column);
                (self.slot(label).holds, Some(label), (usize::MAX - across, above.blocks))
            }
            (None, Some(((slot, heading), cell))) => (slot.holds, Some(heading), (cell.table, cell.row)),
            (None, None) => match column {
                Some((slot, heading)) if !words.has("i") => {
                    (slot.holds, Some(heading), (self.stretches[at].line, usize::MAX))
                }
                _ => (Column::Answer, None, cell.map_or((usize::MAX, above.blocks), |it| (it.table, it.row))),
            },
        };
        Entered {
            words,
            slot: Slot { holds, holder },
            label: named.map_or(&[], |it| self.stretches[it].words),
            record,
        }
    }

    fn note(&self, above: &mut Above, at: usize) {
        let own = &self.stretches[at];
        if own.question != above.question {
            (above.question, above.holder, above.label) = (own.question, None, None);
            above.block.clear();
            above.own_labels.clear();
        }
        match own.role {
            Some(Role::Column(_)) => {
                let is_next_row = above.header.last().is_some_and(|&last| self.are_in_row(last, at));
                if !above.is_header_open && !is_next_row {
                    above.header.clear();
                }
                above.header.push(at);
                (above.is_header_open, above.label) = (true, None);
            }
            Some(Role::Label(slot)) => {
                if above.block.iter().any(|&it| self.stretches[it].words.same_words(own.words))
                    || slot.holder.is_some()
                {
                    above.block.clear();
                    above.blocks += 1;
                }
                above.block.push(at);
                (above.holder, above.label, above.is_header_open) =
                    (slot.holder.or(above.holder), Some(at), false);
            }
            _ => above.is_header_open &= own.words.is_blank(),
        }
    }

    /// Words that bring a label of their own, as "Employer: Tarn Ltd" does, are in that label's slot.
    fn own_label(&self, entered: Entered<'a>, above: &mut Above) -> Entered<'a> {
        let (cx, words) = (self.cx, entered.words);
        let Some(colon) = words.iter().take(LONGEST_LABEL).position(|it| it.is(":")) else { return entered };
        let (label, value) = (&words[..colon], &words[colon + 1..]);
        let is_label = entered.slot.holds == Column::Answer
            && !value.has(":")
            && !value.is_blank()
            && labels::holder(cx, label).is_none();
        let opens = cx.unbracketed(label).first().map(|it| column_of(cx, std::slice::from_ref(it)));
        let is_known = column_of(cx, label).is_some() || opens.flatten().is_some() && label.has("of");
        let slot = labels::slot(cx, label);
        if !is_label
            || !is_known && above.own_labels.is_empty()
            || slot.holds == Column::Answer
            || names::has_legal_form(cx, label)
        {
            return entered;
        }
        let key = label.iter().fold(0, |key: u64, it| key.rotate_left(7) ^ it.key);
        if above.own_labels.contains(&key) {
            above.own_labels.clear();
            above.blocks += 1;
        }
        above.own_labels.push(key);
        let holds = if opens == Some(Some(Column::Other)) { Column::Other } else { slot.holds };
        Entered {
            words: value,
            slot: Slot { holds, ..entered.slot },
            label,
            record: (usize::MAX / 2, above.blocks),
        }
    }

    /// Lets a nil answer the questions that it speaks for.
    fn cover(&self, at: usize, chosen: Chosen<'a>, filled: &mut Return<'a>) {
        let after = &self.form.elements[self.stretches[at].element.unwrap_or(0)..];
        let part = after.iter().take_while(|it| it.role != Role::Part).filter_map(|it| it.question);
        let questions: Vec<usize> =
            if chosen.means == Means::NilPart { part.collect() } else { (0..filled.answers.len()).collect() };
        questions.into_iter().for_each(|it| filled.answers[it].covered = Some(chosen));
    }

    pub(super) fn slots(&self, chosen: &[Selection], filled: &mut Return<'a>) {
        let (cx, mut above, groups) = (self.cx, Above::default(), self.groups());
        // The Yes and No that answer a question are its first, for each holder.
        let mut asked: Vec<(usize, Option<Holder>, usize)> = Vec::new();
        for (at, own) in self.stretches.iter().enumerate() {
            self.note(&mut above, at);
            let choice = chosen.iter().find(|it| it.0 == at);
            let means = if let Some(Role::Choice(means)) = own.role { Some(means) } else { None };
            if own.is_office || means.is_none() && (own.role.is_some() || own.words.is_blank()) {
                continue;
            }
            let Some(question) = own.question else {
                if let Some((means @ (Means::Nil | Means::NilPart | Means::Unchanged), &(_, doubt))) =
                    means.zip(choice)
                {
                    self.cover(at, Chosen { means, words: own.words, holder: None, doubt }, filled);
                }
                continue;
            };
            let entered = self.entered(&above, at, own.words);
            let (answer, holds, holder) =
                (&mut filled.answers[question], entered.slot.holds, entered.slot.holder);
            let is_answer = matches!(holds, Column::Answer | Column::YesNo | Column::YesBox | Column::NilBox)
                || !self.are_in_row(at, at.saturating_sub(1))
                    && self.cell(at).is_none_or(|it| it.column == 0);
            if let Some(means) = means {
                let group = groups
                    .iter()
                    .position(|it| {
                        it.iter().any(|&it| {
                            self.stretches[it].element == own.element && self.stretches[it].line == own.line
                        })
                    })
                    .unwrap_or(0);
                let is_yes_no = matches!(means, Means::Yes | Means::No);
                if is_yes_no && !asked.iter().any(|it| (it.0, it.1) == (question, holder)) {
                    asked.push((question, holder, group));
                }
                let is_first = !is_yes_no || asked.contains(&(question, holder, group));
                let is_in_header =
                    above.header.last().is_some_and(|&it| self.stretches[it].question == own.question)
                        && means != Means::Nil;
                match choice {
                    Some(&(_, doubt))
                        if is_first && (is_answer || !is_in_header && means != Means::Other) =>
                    {
                        answer.chosen.push(Chosen { means, words: own.words, holder, doubt })
                    }
                    Some(_) => {
                        let words =
                            cx.keep(own.words.iter().filter(|it| !it.is_tick() && !is_mark(it)).copied());
                        let holds = if is_answer { Column::Other } else { holds };
                        answer.entered.push(Entered { words, slot: Slot { holds, holder }, ..entered });
                    }
                    None => {}
                }
                continue;
            }
            let is_marked = are_marks(own.words) && own.words.iter().any(is_mark);
            let is_said = own.words.size() == 1
                && [Cue::Nil, Cue::Yes].iter().any(|&cue| cx.words[cue].whole(own.words).is_some());
            match holds {
                Column::YesBox | Column::NilBox
                    if is_marked
                        || is_said
                            && (holds == Column::YesBox) == cx.words[Cue::Yes].whole(own.words).is_some() =>
                {
                    let is_no =
                        cx.words[Cue::NoChoice].opening(entered.label).is_some() && entered.label.size() == 1;
                    let means = if holds == Column::YesBox {
                        Means::Yes
                    } else if is_no {
                        Means::No
                    } else {
                        Means::Nil
                    };
                    answer.chosen.push(Chosen {
                        means,
                        words: cx.join([own.words, entered.label]),
                        holder,
                        doubt: None,
                    });
                }
                _ if are_marks(own.words) && !is_marked => {}
                _ => answer.entered.push(self.own_label(entered, &mut above)),
            }
        }
    }
}
