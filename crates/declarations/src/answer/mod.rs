//! Reads what stands under each heading, and running text under none, into claims.

mod bold_reply;
mod clause;
mod denial;
mod figures;
mod hearsay;
mod holder;
mod items;
mod prose;
mod reader;
mod record;
mod sentence;

use affiant_document::Kind;
use affiant_layout::{Phrase, PhraseExt};

use self::bold_reply::bold_reply;
use self::reader::{Lead, PartReader};
use crate::claim::{Claim, Reading, Says};
use crate::context::Context;
use crate::entries::entry::{Entry, Record, Value};
use crate::entries::line::EntryLine;
use crate::entries::table::columns::guess_column;
use crate::legend::Legend;
use crate::names::collapse::collapse;
use crate::names::entities::entities;
use crate::outline::parts::Outline;
use crate::phrase::voice::{self, is_guidance};
use crate::profile::fold::fold;
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

pub(crate) fn read<'a>(cx: &Context<'a>, outline: &Outline<'a>, legend: &Legend<'a>) -> Reading<'a> {
    let mut out = Reading::default();
    let (declarant, mut relative) = (outline.particulars.declarant(cx), None);
    for (index, part) in outline.parts.iter().enumerate() {
        let heading = part.heading.as_ref();
        if heading.is_none() && !cx.rules.moves_items() {
            continue;
        }
        let mut reader = PartReader {
            cx,
            outline,
            legend,
            first_claim: out.claims.len(),
            has_introduction: false,
            out,
            declarant,
            part: index,
            heading,
            sections: heading.map(|heading| heading.sections.clone()).unwrap_or_default(),
            focus: Vec::new(),
            lead: Lead::default(),
            relative,
            asked: None,
            side_question: None,
            ticked: false,
            is_above_grid: false,
            is_listed: false,
            answer: None,
            block: Vec::new(),
        };
        if part.foreign {
            reader.remarks_only(&part.entries)
        } else {
            reader.entries(&part.entries)
        }
        (out, relative) = (reader.out, reader.relative);
    }
    for claim in out.claims.iter_mut().chain(&mut out.past) {
        claim.doubts.extend(claim.item().and_then(|item| item.amount_doubt(cx)));
    }
    out
}

/// Whether a line opens with "Your answer" or the like.
fn is_answer_label<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> bool {
    let label = line.label.unwrap_or(line.text);
    label.size() <= 2
        && label.iter().any(|word| word.is_in(Wording::AnswerLabel))
        && cx.words.columns.whole(label) == Some(Column::Answer)
}

/// Whether an entry is plainly where the answer goes: a row, a tick box, or a dotted line that is written on.
fn is_answer_place<'a>(cx: &Context<'a>, entry: &Entry<'a>) -> bool {
    let Entry::Line(line) = entry else { return true };
    line.whole.iter().any(|word| word.is_tick())
        || is_answer_label(cx, line)
        || (line.column(cx).is_none()
            && !line.text.is_blank()
            && line.text.last().is_some_and(|it| it.is_break()))
}

/// Whether an entry is a point of the form's own list, as "(a) gifts from a relative" is after "Exclude:".
fn is_printed_point<'a>(cx: &Context<'a>, entries: &[Entry<'a>], at: usize) -> bool {
    let is_point = |entry: &Entry<'a>| {
        entry.line().is_some_and(|line| {
            line.marker.is_some()
                && line.text.first().is_some_and(|word| word.is_word() && !word.is_capitalised())
                && !voice::is_first_person(line.text)
                && !cx.words[Cue::Nil].any(line.text)
                && entities(cx, collapse(cx, line.text)).is_empty()
        })
    };
    let defines = |line: &EntryLine<'a>| {
        line.text.last().is_some_and(|word| word.is(":"))
            && !voice::is_first_person(line.text)
            && line.text.iter().any(|word| word.is_in(Wording::Defines))
    };
    let lead = || entries[..at].iter().rev().find(|entry| !is_point(entry)).and_then(Entry::line);
    is_point(&entries[at]) && lead().is_some_and(defines)
}

impl<'a> PartReader<'a, '_> {
    fn entries(&mut self, entries: &[Entry<'a>]) {
        let mut is_example = false;
        let section = self.sections.first().and_then(|&at| self.cx.rules.sections.get(at));
        let mut printed: Vec<&str> = section.iter().flat_map(|it| &it.printed).map(String::as_str).collect();
        let cx = self.cx;
        let is_grid = |entry: &Entry<'a>| is_answer_place(cx, entry);
        let grid = entries.iter().rposition(is_grid).filter(|_| !self.cx.rules.moves_items());
        for (at, entry) in entries.iter().enumerate() {
            self.is_above_grid = grid.is_some_and(|grid| at < grid)
                && !is_grid(entry)
                && self.out.claims.len() == self.first_claim;
            if cx.is_known_guidance(entry.words(cx)) {
                self.out.set_aside.push(entry.words(cx));
                continue;
            }
            if !printed.is_empty() && self.skip_printed(entry, &mut printed) {
                continue;
            }
            if let Some((question, reply)) = bold_reply(cx, &entries[..=at]) {
                self.end_block();
                self.out.set_aside.push(question);
                self.passage(reply);
                continue;
            }
            match entry {
                Entry::Line(line) if line.label.is_none() && is_answer_label(self.cx, line) => {}
                Entry::Line(line) if self.is_empty_point(line) => {}
                Entry::Line(_) if !cx.rules.moves_items() && is_printed_point(cx, entries, at) => {}
                // What follows "Example:" is the example, up to the next gap.
                Entry::Line(line)
                    if is_example
                        && !line.after_gap
                        && !line.text.has("i")
                        && line.column(self.cx) != Some(Column::Answer)
                        && self.cx.words[Cue::Nil].whole(line.text).is_none() =>
                {
                    self.out.set_aside.push(line.whole)
                }
                Entry::Line(line) => {
                    is_example = self.cx.words[Cue::Example].whole(line.text).is_some();
                    self.line(line);
                }
                Entry::Record(record) => {
                    self.end_block();
                    self.record(record);
                }
            }
        }
        self.end_block();
        // A stray word with a capital is taken for an entity only when there is no other answer.
        let is_only_capitalised = |claim: &Claim| claim.item().is_some_and(|item| item.only_capitalised);
        if self.own_claims().iter().any(|claim| {
            !is_only_capitalised(claim) && !matches!(claim.says, Says::Unread { .. } | Says::Yes)
        }) {
            self.own_claims()
                .iter_mut()
                .filter(|claim| is_only_capitalised(claim))
                .for_each(|claim| claim.says = Says::Unread { weighty: false });
        }
    }

    /// Whether a line is only the number of a point that was left empty, as "4.1" is under heading 4.
    fn is_empty_point(&self, line: &EntryLine<'a>) -> bool {
        let ([only], Some(number)) = (line.whole.trimmed(), self.heading.and_then(|it| it.number.as_deref()))
        else {
            return false;
        };
        only.is_number()
            && only.text.split_once('.').is_some_and(|(own, point)| own == number && point.len() == 1)
    }

    /// Passes over text that the profile knows from the blank form, and reads whatever was written after it.
    /// Each piece is printed once, so a second "None" is the declarant's own.
    fn skip_printed(&mut self, entry: &Entry<'a>, printed: &mut Vec<&str>) -> bool {
        let words = entry.words(self.cx);
        let text = fold(&self.cx.printed(words));
        let Some(at) = printed
            .iter()
            .position(|it| !it.is_empty() && (text == *it || (it.len() > 12 && text.starts_with(it))))
        else {
            return false;
        };
        let length = printed.remove(at).len();
        let end = (1..=words.len())
            .find(|&end| fold(&self.cx.printed(&words[..end])).len() >= length)
            .unwrap_or(words.len());
        self.passage(&words[end..]);
        true
    }

    fn remarks_only(&mut self, entries: &[Entry<'a>]) {
        let words = self.cx.words;
        for line in entries.iter().filter_map(Entry::line) {
            self.out.set_aside.push(line.whole);
            if words[Cue::Remark].any(line.text)
                || words[Cue::RemarkLead].opening(line.text).is_some()
                || line.text.iter().any(|word| word.is_any(&["nil", "none"]))
            {
                self.remark(line.text);
            }
        }
    }

    fn line(&mut self, line: &EntryLine<'a>) {
        let cx = self.cx;
        if line.after_gap {
            self.focus.clear();
        }
        self.is_listed = line.kind == Kind::Item
            || line.marker.is_some()
            || (!line.after_gap && self.own_claims().last().is_some_and(|claim| claim.item().is_some()));
        // "2. None", in answer to a list of questions above it.
        let numbered = line.marker.as_ref().and_then(|marker| self.outline.numbered(&marker.number));
        if let Some(sections) = numbered.filter(|_| cx.rules.moves_items() && self.answers_a_list(line)) {
            self.end_block();
            (self.sections, self.lead) = (sections.to_vec(), Lead::default());
            return self.passage(line.text);
        }
        if line.label.is_some_and(|label| label.size() == 1 && label[0].is_in(Wording::NoteLabel))
            && !voice::is_first_person(line.value)
            && self.block.is_empty()
            && !cx.rules.moves_items()
        {
            return;
        }
        if let Some((sections, rest)) = self.details_of(line) {
            self.end_block();
            let outer = std::mem::replace(&mut self.sections, sections);
            self.passage(rest);
            self.sections = outer;
            return;
        }
        match (line.label, line.column(cx)) {
            (Some(label), Some(column))
                if !(self.heading.is_none()
                    && self.block.is_empty()
                    && matches!(column, Column::Other | Column::Answer)) =>
            {
                let repeats = self.block.iter().any(|value| {
                    value.column == column && (column != Column::Other || value.label.same_words(label))
                });
                let starts_another = line.after_gap
                    && matches!(column, Column::Entity | Column::Name | Column::Holder)
                    && self.block.iter().any(|value| value.column == Column::Entity);
                if repeats
                    && (column == Column::Entity
                        || self
                            .block
                            .iter()
                            .any(|value| value.column == column && value.label.same_words(label)))
                    || starts_another
                {
                    self.end_block();
                }
                self.block.push(Value { column, label, paragraphs: vec![line.value] });
            }
            (Some(label), _)
                if self.block.iter().any(|value| !matches!(value.column, Column::Answer | Column::Other))
                    && !line.after_gap
                    && label.size() <= 6
                    && !line.value.is_empty()
                    && !is_guidance(cx, label)
                    && cx.words.holders.whole(label).is_none() =>
            {
                let column = guess_column(cx, label, line.value);
                self.block.push(Value { column, label, paragraphs: vec![line.value] });
            }
            // A value may stand on the line under its label.
            (None, _)
                if !line.after_gap
                    && self
                        .block
                        .last()
                        .is_some_and(|value| value.is_blank() && value.column != Column::Answer)
                    && !is_guidance(cx, line.text)
                    && !line.text.iter().any(|word| word.is_tick()) =>
            {
                self.block.last_mut().expect("checked above").paragraphs = vec![line.text];
            }
            _ => {
                self.end_block();
                // "J. Tarn & Sons" opens with an initial, not a number.
                let is_initial = line.marker.as_ref().is_some_and(|it| {
                    it.closer == '.'
                        && it.word.is_empty()
                        && it.number.len() == 1
                        && line.whole[0].is_capitalised()
                        && !line.whole[0].is_any(&["a", "b", "c", "d", "i"])
                });
                self.passage(if is_initial { line.whole } else { line.text });
            }
        }
    }

    /// The section and the answer of a line such as "Details for question 1: …", printed under a later heading.
    fn details_of(&self, line: &EntryLine<'a>) -> Option<(Vec<usize>, Phrase<'a>)> {
        let words = line.whole;
        let stop = words.iter().take(10).position(|word| word.is_any(&[":", "-"]))?;
        let [lead @ .., number] = words[..stop].trimmed() else { return None };
        let refers = lead.iter().any(|word| word.is_in(Wording::BeforeQuestionNumber));
        let sections = self
            .outline
            .numbered(&number.text.to_lowercase())
            .filter(|it| refers && **it != self.sections && self.cx.rules.moves_items())?;
        Some((sections.to_vec(), &words[stop + 1..]))
    }

    /// Whether the headings were only a list of questions, which numbered lines below them answer.
    fn answers_a_list(&self, line: &EntryLine<'a>) -> bool {
        let is_first = self
            .outline
            .parts
            .iter()
            .filter_map(|part| part.heading.as_ref())
            .next()
            .is_some_and(|first| line.marker.as_ref().map(|it| &it.number) == first.number.as_ref());
        let headed = || self.outline.parts.iter().enumerate().filter(|(_, part)| part.heading.is_some());
        let unanswered =
            self.out.claims[..self.first_claim].iter().all(|claim| matches!(claim.says, Says::Unread { .. }));
        let is_list = headed().count() > 2
            && headed().all(|(at, part)| at == self.part || (at < self.part && part.entries.is_empty()));
        let has_moved = self.heading.is_none_or(|heading| heading.sections != self.sections);
        let rest = self.outline.parts[self.part]
            .entries
            .iter()
            .filter_map(Entry::line)
            .filter(|it| it.marker.is_some());
        let has_nil = rest.clone().any(|it| self.cx.words[Cue::Negation].any(it.text));
        is_list && unanswered && (has_moved || (has_nil && (is_first || rest.count() > 0)))
    }

    fn end_block(&mut self) {
        if !self.block.is_empty() {
            let values = std::mem::take(&mut self.block);
            // "Organisation: …" among a form's particulars is the declarant's own.
            if self.sections.is_empty()
                && values
                    .iter()
                    .all(|value| matches!(value.column, Column::Entity | Column::Name | Column::Other))
            {
                return self.out.set_aside.extend(values.iter().flat_map(|value| value.paragraphs.clone()));
            }
            self.record(&Record { values, is_row: false, alone: None });
        }
    }
}
