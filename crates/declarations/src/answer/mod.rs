//! Reads what stands under each heading, and running text under none, into claims.

mod claim;
mod clause;
mod denial;
mod figures;
mod hearsay;
mod holder;
mod items;
mod kinds;
mod long_list;
mod prose;
mod record;
mod ticks;

use affiant_core::Warning;
use affiant_document::Kind;

pub(crate) use self::claim::{Claim, Item, Says};
pub(crate) use self::clause::ABSENCES;
pub(crate) use self::figures::Figures;
pub(crate) use self::hearsay::denies_for_self;
pub(crate) use self::holder::{
    Held, from_word as holder_from_word, holder_word, in_cell as holder_in_cell, named_in as holder_named_in,
};
pub(crate) use self::kinds::{Typed, types};
pub(crate) use self::long_list::own_words;
pub(crate) use self::record::cell::is_near_nil;
pub(crate) use self::ticks::ticked;
use crate::context::Cx;
use crate::entries::{Entry, Line, Record, Value};
use crate::legend::Legend;
use crate::names::entities;
use crate::outline::{Heading, Outline};
use crate::profile::{Column, Cue, fold};
use crate::record::Holder;
use crate::voice::{self, is_guidance};
use crate::wording::{Listed, Wording};
use affiant_layout::{Phrase, PhraseExt};

#[derive(Clone, Default)]
pub(crate) struct Reading<'a> {
    pub(crate) claims: Vec<Claim<'a>>,
    pub(crate) warnings: Vec<Warning>,
    /// Words that are plainly no answer: instructions, examples, remarks, options left unticked.
    pub(crate) set_aside: Vec<Phrase<'a>>,
    /// Interests that are said to have ended.
    pub(crate) past: Vec<Claim<'a>>,
    /// Sections that running text speaks of, and where.
    pub(crate) mentioned: Vec<(usize, Phrase<'a>)>,
}

/// What earlier words lend to later ones that leave it out.
#[derive(Clone, Default)]
struct Lead<'a> {
    held: Option<Held<'a>>,
    types: Vec<Typed<'a>>,
}

struct Reader<'a, 'c> {
    cx: &'c Cx<'a>,
    outline: &'c Outline<'a>,
    legend: &'c Legend<'a>,
    out: Reading<'a>,
    declarant: Option<Phrase<'a>>,
    part: usize,
    heading: Option<&'c Heading<'a>>,
    /// The sections that claims go to unless they name their own.
    sections: Vec<usize>,
    /// The sections that running text has just turned to, as with "As for shares,".
    focus: Vec<usize>,
    /// From a line that introduces a list, or from the other cells of a row.
    lead: Lead<'a>,
    /// The relative last mentioned, whom "he" or "she" means.
    relative: Option<Held<'a>>,
    /// The holder that the form is asking about, where it asks about each in turn.
    asked: Option<Holder>,
    /// The question that a bare "No" would answer, if it is not the section's own.
    side_question: Option<Phrase<'a>>,
    /// Whether the words being read are a ticked option.
    ticked: bool,
    /// Whether the line being read is one of a list.
    is_listed: bool,
    /// Whether the line stands between the heading and the boxes or table in which the section is answered.
    is_above_grid: bool,
    /// The first claim of this part.
    first_claim: usize,
    /// Whether a claim of this part may yet be taken back as an introduction.
    has_introduction: bool,
    /// The line or row that is being read, without the form's own label.
    answer: Option<Phrase<'a>>,
    /// Labelled values that are still being gathered into a record.
    block: Vec<Value<'a>>,
}

pub(crate) fn read<'a>(cx: &Cx<'a>, outline: &Outline<'a>, legend: &Legend<'a>) -> Reading<'a> {
    let mut out = Reading::default();
    let (declarant, mut relative) = (outline.particulars.declarant(cx), None);
    for (index, part) in outline.parts.iter().enumerate() {
        let heading = part.heading.as_ref();
        if heading.is_none() && !cx.rules.moves_items() {
            continue;
        }
        let mut reader = Reader {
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
fn is_answer_label<'a>(cx: &Cx<'a>, line: &Line<'a>) -> bool {
    let label = line.label.unwrap_or(line.text);
    label.size() <= 2
        && label.iter().any(|word| word.is_in(Wording::AnswerLabel))
        && cx.words.columns.whole(label) == Some(Column::Answer)
}

/// Whether an entry is plainly where the answer goes: a row, a tick box, or a dotted line that is written on.
fn is_answer_place<'a>(cx: &Cx<'a>, entry: &Entry<'a>) -> bool {
    let Entry::Line(line) = entry else { return true };
    line.whole.iter().any(|word| word.is_tick())
        || is_answer_label(cx, line)
        || (line.column(cx).is_none()
            && !line.text.is_blank()
            && line.text.last().is_some_and(|it| it.is_break()))
}

/// Whether an entry is a point of the form's own list, as "(a) gifts from a relative" is after "Exclude:".
fn is_printed_point<'a>(cx: &Cx<'a>, entries: &[Entry<'a>], at: usize) -> bool {
    let is_point = |entry: &Entry<'a>| {
        entry.line().is_some_and(|line| {
            line.marker.is_some()
                && line.text.first().is_some_and(|word| word.is_word() && !word.is_capitalised())
                && !voice::is_first_person(line.text)
                && !cx.words[Cue::Nil].any(line.text)
                && entities(cx, crate::names::collapse(cx, line.text)).is_empty()
        })
    };
    let defines = |line: &Line<'a>| {
        line.text.last().is_some_and(|word| word.is(":"))
            && !voice::is_first_person(line.text)
            && line.text.iter().any(|word| word.is_in(Wording::Defines))
    };
    let lead = || entries[..at].iter().rev().find(|entry| !is_point(entry)).and_then(Entry::line);
    is_point(&entries[at]) && lead().is_some_and(defines)
}

impl<'a> Reader<'a, '_> {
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
            if let Some((question, reply)) = voice::bold_reply(cx, &entries[..=at]) {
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
        let is_flimsy = |claim: &Claim| claim.item().is_some_and(|item| item.flimsy);
        if self
            .own_claims()
            .iter()
            .any(|claim| !is_flimsy(claim) && !matches!(claim.says, Says::Unread { .. } | Says::Yes))
        {
            self.own_claims()
                .iter_mut()
                .filter(|claim| is_flimsy(claim))
                .for_each(|claim| claim.says = Says::Unread { weighty: false });
        }
    }

    /// Whether a line is only the number of a point that was left empty, as "4.1" is under heading 4.
    fn is_empty_point(&self, line: &Line<'a>) -> bool {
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

    fn line(&mut self, line: &Line<'a>) {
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
                let column = crate::entries::guess_column(cx, label, line.value);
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
    fn details_of(&self, line: &Line<'a>) -> Option<(Vec<usize>, Phrase<'a>)> {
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
    fn answers_a_list(&self, line: &Line<'a>) -> bool {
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

    /// The sections that a claim with no subject of its own answers.
    fn here(&self) -> Vec<usize> {
        if self.sections.is_empty() { self.focus.clone() } else { self.sections.clone() }
    }

    fn in_family(&self) -> bool {
        self.cx
            .rules
            .family()
            .is_some_and(|family| self.sections.first().or(self.focus.first()) == Some(&family))
    }

    fn claim(&mut self, says: Says<'a>, words: Phrase<'a>, sections: Vec<usize>) -> &mut Claim<'a> {
        self.out.claims.push(Claim {
            says,
            words: words.trimmed(),
            answer: self.answer.unwrap_or(words.trimmed()),
            part: self.part,
            sections,
            holder: self.asked,
            doubts: Vec::new(),
        });
        self.out.claims.last_mut().expect("just pushed")
    }

    fn claim_here(&mut self, says: Says<'a>, words: Phrase<'a>) -> &mut Claim<'a> {
        self.claim(says, words, self.here())
    }

    /// The claims of this part so far.
    fn own_claims(&mut self) -> &mut [Claim<'a>] {
        &mut self.out.claims[self.first_claim..]
    }

    fn sums(&mut self) -> Figures<'a, '_> {
        Figures { cx: self.cx, legend: self.legend, out: &mut self.out }
    }

    fn warn(&mut self, code: &str, message: &str, words: Phrase<'a>) {
        self.sums().warn(code, message, words);
    }

    fn remark(&mut self, words: Phrase<'a>) {
        self.warn("remark", "a remark about how to treat the form was not taken as an answer", words);
    }
}
