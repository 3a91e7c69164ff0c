//! Fills a known form's slots from one return: whose answer each entered word is, and to which question.
//!
//! Every stretch that is not printed ends in an [`Answer`], among the particulars, in somebody else's part of the
//! form, or in [`Return::unplaced`].

mod boxes;
mod choices;
mod dateline;
mod details;
mod export;
mod pairs;
mod particulars;
mod reply;
mod schedules;
mod slots;

use affiant_document::Kind;
use affiant_layout::{Alignment, Layout, Phrase, PhraseExt, Token};

pub(crate) use self::export::responses;
pub(crate) use self::particulars::{in_margins, over_captions};
pub(crate) use self::reply::reply;
use crate::about::Particulars;
use crate::context::Cx;
use crate::form::{Form, Means, Role, Slot, lone};
use crate::profile::{Cue, Field, Profile};
use crate::record::Holder;

/// Words that were entered in one slot, on one line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entered<'a> {
    pub(crate) words: Phrase<'a>,
    pub(crate) slot: Slot,
    /// The slot's label or column heading.
    pub(crate) label: Phrase<'a>,
    /// It is the same for the slots of one table row, or of one block of labels.
    pub(crate) record: (usize, usize),
}

/// A printed option that was ticked, marked or left standing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub(crate) means: Means,
    pub(crate) words: Phrase<'a>,
    pub(crate) holder: Option<Holder>,
    pub(crate) doubt: Option<&'static str>,
}

/// All that a return has under one question.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answer<'a> {
    /// Where the return has the question; `None` if it does not.
    pub(crate) heading: Option<Phrase<'a>>,
    pub(crate) entered: Vec<Entered<'a>>,
    pub(crate) chosen: Vec<Chosen<'a>>,
    /// A nil for the whole form or for this question's part, which holds where nothing else is said.
    pub(crate) covered: Option<Chosen<'a>>,
    /// Whether a mark that can't be made out stands where the form has a box for it.
    pub(crate) has_unknown_mark: bool,
    /// Whether it is only a place for the details of other answers, and none is left in it.
    pub(crate) is_spare: bool,
}

/// One declarant's return.
#[derive(Default)]
pub(crate) struct Return<'a> {
    /// One for each of the form's questions.
    pub(crate) answers: Vec<Answer<'a>>,
    pub(crate) particulars: Particulars<'a>,
    /// The form's own words, which name the body that it is returned to.
    pub(crate) printed: Vec<Phrase<'a>>,
    /// What was entered outside the questions, and is no particular.
    pub(crate) unplaced: Vec<Phrase<'a>>,
    /// What was entered outside the questions, under the heading of a column of entities.
    pub(crate) unasked: Vec<Phrase<'a>>,
}

/// Neighbouring words of one line that are all one element of the form, or all entered.
#[derive(Debug, Clone, Copy)]
struct Stretch<'a> {
    words: Phrase<'a>,
    line: usize,
    element: Option<usize>,
    /// The element's role.
    role: Option<Role>,
    is_repeat: bool,
    /// The question that it stands in.
    question: Option<usize>,
    is_office: bool,
}

/// A return's stretches, in reading order.
struct Page<'a, 'c> {
    cx: &'c Cx<'a>,
    layout: &'c Layout<'a>,
    form: &'c Form,
    stretches: Vec<Stretch<'a>>,
}

impl<'a> Return<'a> {
    fn new(form: &Form) -> Self {
        Return { answers: vec![Answer::default(); form.questions.len()], ..Return::default() }
    }
}

/// How well a layout fits a form, if it is on that form at all.
pub(crate) fn fit(form: &Form, alignment: &Alignment) -> Option<f32> {
    let headings = || (0..form.elements.len()).filter(|&at| form.elements[at].role == Role::Question);
    let found = headings().filter(|&at| alignment.has(at)).count() as f32 / form.questions.len() as f32;
    let coverage = alignment.coverage();
    // People delete guidance, and seldom the questions.
    let fits = coverage >= 0.5 && found >= 0.5
        || coverage >= 0.7
        || form.questions.len() >= 3 && found >= 0.75 && coverage >= 0.15;
    fits.then_some(coverage + found)
}

/// The lines that ask a question which the form does not have.
pub(crate) fn new_questions<'a>(
    cx: &Cx<'a>,
    layout: &Layout<'a>,
    form: &Form,
    alignment: &Alignment,
) -> Vec<usize> {
    /// Fewer unknown lines than this outside a form's fields may be somebody's notes.
    const NEW_PAGE: usize = 8;
    let with = |test: &dyn Fn(Phrase<'a>, Kind) -> bool| {
        let lines = (0..layout.lines.len())
            .filter(|&it| layout.lines[it].kind != Kind::Quote && !layout.is_scanned());
        let is_new = |it: affiant_layout::Stretch<'a>, line: usize| {
            it.piece.is_none() && it.words.size() > 1 && test(it.words, layout.lines[line].kind)
        };
        lines
            .filter(|&line| alignment.stretches(layout, line).any(|it| is_new(it, line)))
            .collect::<Vec<usize>>()
    };
    let printed =
        lone::has_fields(layout).then(|| with(&|words, _| !words.iter().any(|it| layout.is_typed(it))));
    printed
        .filter(|it| it.len() >= NEW_PAGE)
        .unwrap_or_else(|| with(&|words, kind| lone::is_new_question(cx, form, words, kind)))
}

/// Whether a return has a form's questions and no others.
pub(crate) fn is_same_edition<'a>(cx: &Cx<'a>, layout: &Layout<'a>, profile: &Profile) -> bool {
    profile.0.form.as_ref().is_some_and(|form| {
        let alignment = form.template.align(layout);
        let has_all =
            (0..form.elements.len()).all(|at| form.elements[at].role != Role::Question || alignment.has(at));
        fit(form, &alignment).is_some()
            && (has_all || layout.is_scanned())
            && new_questions(cx, layout, form, &alignment).is_empty()
    })
}

/// Whether some returns name more than one declarant, if their form asks for a name.
pub(crate) fn tells_declarants_apart<'a>(returns: &[(&Cx<'a>, &Layout<'a>)], profile: &Profile) -> bool {
    let Some(form) = &profile.0.form else { return false };
    let asks = |field| form.elements.iter().any(|it| it.role == Role::Particular(field));
    let is_printed =
        |it: &&crate::form::Element| it.text.to_lowercase().starts_with("name:") && it.role == Role::Text;
    let mut names = returns.iter().filter_map(|(cx, layout)| {
        read(cx, layout, form, &form.template.align(layout))
            .particulars
            .declarant(cx)
            .map(|it| cx.printed(it))
    });
    let differ = names.next().is_some_and(|first| names.any(|it| it != first));
    differ
        || ![Field::Declarant, Field::FamilyName, Field::Signature].into_iter().any(asks)
            && !form.elements.iter().any(|it| is_printed(&it))
}

pub(crate) fn read<'a>(cx: &Cx<'a>, layout: &Layout<'a>, form: &Form, alignment: &Alignment) -> Return<'a> {
    let mut page = Page::new(cx, layout, form, alignment);
    let mut filled = Return::new(form);
    for stretch in page.stretches.iter().filter(|it| it.element.is_some()) {
        filled.printed.push(stretch.words);
        if let Some(question) = stretch.question.filter(|_| !stretch.is_repeat) {
            filled.answers[question].heading.get_or_insert(stretch.words);
        }
    }
    page.unknown_marks(&mut filled);
    page.particulars(&mut filled);
    let chosen = page.choices();
    page.slots(&chosen, &mut filled);
    page.deletions(&mut filled);
    filled.take_dateline(cx);
    filled.place_continuations(cx, form);
    filled.place_details(cx, form);
    filled
}

impl<'a, 'c> Page<'a, 'c> {
    fn new(cx: &'c Cx<'a>, layout: &'c Layout<'a>, form: &'c Form, alignment: &Alignment) -> Self {
        let mut page = Page { cx, layout, form, stretches: Vec::new() };
        for row in layout.rows() {
            let start = page.stretches.len();
            for line in row {
                page.stretches.extend(alignment.stretches(layout, line).map(|it| Stretch {
                    words: it.words,
                    line,
                    element: it.piece,
                    role: it.piece.map(|at| form.elements[at].role),
                    is_repeat: it.is_repeat,
                    question: None,
                    is_office: false,
                }));
            }
            page.free_typed_over(start);
            page.drop_misread_number(start);
            page.settle_pairs(start);
            page.drop_directions(start);
        }
        page.stretches.retain(|it| {
            it.role != Some(Role::Margin)
                && cx.words[Cue::Stamp].opening(layout.lines[it.line].words).is_none()
        });
        page.cut_quoted_mail();
        page.place_in_questions();
        page.place_in_boxes();
        page.place_schedules();
        page.free_lone_choices();
        page.free_numbers();
        page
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

    fn cell(&self, at: usize) -> Option<affiant_layout::Cell> {
        self.layout.lines[self.stretches[at].line].cell
    }

    /// Whether two stretches are on one line or in one table row.
    fn are_in_row(&self, one: usize, other: usize) -> bool {
        self.stretches[one].line == self.stretches[other].line
            || self.cell(one).zip(self.cell(other)).is_some_and(|(a, b)| a.is_beside(b))
    }

    /// The nearest stretches before one that are more than punctuation.
    fn before(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (0..at).rev().filter(|&it| !self.stretches[it].words.is_blank())
    }

    fn after(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (at + 1..self.stretches.len()).filter(|&it| !self.stretches[it].words.is_blank())
    }
}
