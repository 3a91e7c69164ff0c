//! Fills a known form's slots from one return: whose answer each entered word is, and to which question.
//!
//! Every stretch that is not printed ends in an [`answers::Answer`], among the particulars, in somebody else's
//! part of the form, or in [`Return::unplaced`].

mod aligned;
pub(crate) mod answers;
mod boxes;
mod choices;
mod dateline;
mod details;
pub(crate) mod export;
mod pairs;
pub(crate) mod particulars;
pub(crate) mod reply;
mod schedules;
mod slots;

use affiant_layout::{Alignment, Layout, PhraseExt, Token};

use self::aligned::{AlignedReturn, Stretch};
use self::answers::Return;
use crate::context::Context;
use crate::profile::form::{Form, Means, Role};
use crate::profile::keys::Cue;

pub(crate) fn read<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    form: &Form,
    alignment: &Alignment,
) -> Return<'a> {
    let mut aligned = AlignedReturn::new(cx, layout, form, alignment);
    let mut filled = Return::new(form);
    for stretch in aligned.stretches.iter().filter(|it| it.element.is_some()) {
        filled.printed.push(stretch.words);
        if let Some(question) = stretch.question.filter(|_| !stretch.is_repeat) {
            filled.answers[question].heading.get_or_insert(stretch.words);
        }
    }
    aligned.unknown_marks(&mut filled);
    aligned.particulars(&mut filled);
    let chosen = aligned.choices();
    aligned.slots(&chosen, &mut filled);
    aligned.deletions(&mut filled);
    filled.take_dateline(cx);
    filled.place_continuations(cx, form);
    filled.place_details(cx, form);
    filled
}

impl<'a, 'c> AlignedReturn<'a, 'c> {
    fn new(cx: &'c Context<'a>, layout: &'c Layout<'a>, form: &'c Form, alignment: &Alignment) -> Self {
        let mut aligned = AlignedReturn { cx, layout, form, stretches: Vec::new() };
        for row in layout.rows() {
            let start = aligned.stretches.len();
            for line in row {
                aligned.stretches.extend(alignment.stretches(layout, line).map(|it| Stretch {
                    words: it.words,
                    line,
                    element: it.piece,
                    role: it.piece.map(|at| form.elements[at].role),
                    is_repeat: it.is_repeat,
                    question: None,
                    is_office: false,
                }));
            }
            aligned.free_typed_over(start);
            aligned.drop_misread_number(start);
            aligned.settle_pairs(start);
            aligned.drop_directions(start);
        }
        aligned.stretches.retain(|it| {
            it.role != Some(Role::Margin)
                && cx.words[Cue::Stamp].opening(layout.lines[it.line].words).is_none()
        });
        aligned.cut_quoted_mail();
        aligned.place_in_questions();
        aligned.place_in_boxes();
        aligned.place_schedules();
        aligned.free_lone_choices();
        aligned.free_numbers();
        aligned
    }

    /// Where part of an example's row was typed over, what is left of it belongs to the answer.
    fn free_typed_over(&mut self, start: usize) {
        let (cx, row) = (self.cx, &mut self.stretches[start..]);
        let is_typed = row.iter().any(|it| it.element.is_none() && !it.words.is_blank());
        let is_example = |it: &Stretch| it.role == Some(Role::Example);
        let first = self.layout.lines[row.first().map_or(0, |it| it.line)].cell;
        if is_typed
            && first.is_some()
            && !row.first().is_some_and(is_example)
            && !row.iter().any(|it| is_example(it) && cx.words[Cue::Example].any(it.words))
        {
            row.iter_mut().filter(|it| is_example(it)).for_each(|it| (it.element, it.role) = (None, None));
        }
    }

    /// A "No" by itself under a question that prints no choices was typed, though another question prints one.
    fn free_lone_choices(&mut self) {
        for at in 0..self.stretches.len() {
            let own = self.stretches[at];
            let is_choice = |it: &Stretch| matches!(it.role, Some(Role::Choice(_)));
            let is_foreign = own.element.is_some_and(|it| self.form.elements[it].question != own.question);
            if is_choice(&own)
                && own.is_repeat
                && is_foreign
                && !own.words.iter().any(Token::is_tick)
                && self.stretches.iter().filter(|it| it.question == own.question && is_choice(it)).count()
                    == 1
            {
                self.stretches[at] = Stretch { element: None, role: None, is_repeat: false, ..own };
            }
        }
    }

    /// "(delete as appropriate)" is printed, even where a round did not show it to be.
    fn drop_directions(&mut self, start: usize) {
        for stretch in self.stretches[start..].iter_mut().filter(|it| it.element.is_none()) {
            let is_direction = |&at: &usize| {
                let rest = &stretch.words[at..];
                rest.is_bracketed() && self.cx.words[Cue::ChooseOne].whole(rest.trimmed()).is_some()
            };
            if let Some(at) = stretch.words.iter().rposition(|it| it.is("(")).filter(is_direction) {
                stretch.words = &stretch.words[..at];
            }
        }
    }

    /// What stands in a cell before a question's heading is its number, even if OCR misread it.
    fn drop_misread_number(&mut self, start: usize) {
        if let [number, heading, ..] = &self.stretches[start..]
            && number.role.is_none()
            && number.words.size() == 1
            && number.words[0].text.len() <= 3
            && heading.role == Some(Role::Question)
        {
            self.stretches.remove(start);
        }
    }

    /// An earlier message under a reply is nobody's answer.
    fn cut_quoted_mail(&mut self) {
        let last = self
            .stretches
            .iter()
            .rposition(|it| it.role == Some(Role::Question) && !it.is_repeat)
            .unwrap_or(0);
        let is_quoted = |it: &Stretch| it.element.is_none() && self.cx.words[Cue::Quoted].any(it.words);
        if let Some(at) = self.stretches[last..].iter().position(is_quoted) {
            self.stretches.truncate(last + at);
        }
    }

    fn place_in_questions(&mut self) {
        let (mut question, mut is_office) = (None, false);
        let last = self.form.questions.len() - 1;
        let is_resumed = |it: &Stretch| {
            self.form.elements[..it.element.unwrap_or(0)].iter().any(|it| it.role == Role::Resumes)
        };
        for stretch in &mut self.stretches {
            match stretch.element.map(|at| &self.form.elements[at]) {
                // A prompt that every question has may be paired with an earlier question's.
                Some(element)
                    if matches!(element.role, Role::Label(_) | Role::Choice(_))
                        && element.question.zip(question).is_some_and(|(own, now)| own < now)
                        && !is_resumed(stretch) => {}
                Some(element) if !stretch.is_repeat || element.role == Role::Question => {
                    (question, is_office) = (element.question, element.role == Role::Office);
                }
                None if question == Some(last)
                    && self.cx.words[Cue::SignOff].whole(stretch.words).is_some() =>
                {
                    question = None
                }
                _ => {}
            }
            (stretch.question, stretch.is_office) = (question, is_office);
        }
    }

    /// Notes the questions that have an unknown symbol beside a choice. Outside the questions, that is all of them.
    fn unknown_marks(&self, filled: &mut Return<'a>) {
        let is_unknown = |it: &Token| {
            !it.is_tick() && !it.is_word() && it.text.starts_with(affiant_document::may_be_empty_box)
        };
        for choice in self
            .stretches
            .iter()
            .filter(|it| matches!(it.role, Some(Role::Choice(_))) && !it.words.iter().any(Token::is_tick))
        {
            if self.layout.row(choice.line).any(|it| self.layout.lines[it].words.iter().any(is_unknown)) {
                let own = filled.answers.iter_mut().enumerate().filter(|it| {
                    choice.question.map_or(choice.role == Some(Role::Choice(Means::Nil)), |own| own == it.0)
                });
                own.for_each(|it| it.1.has_unknown_mark = true);
            }
        }
    }
}
