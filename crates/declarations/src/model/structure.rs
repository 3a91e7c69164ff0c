//! Asks a model what a form's questions and particulars are, once for all the returns on it.
//!
//! It is shown only printed text. It can point at lines, and never say what a choice or an answer means.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use affiant_core::{Error, Span};
use affiant_document::Document;
use affiant_grounding::{Ask, Piece, Quotes, Schema, Task};
use affiant_layout::PhraseExt;
use serde_json::Value;

use crate::context::Context;
use crate::form::blank::draft::Draft;
use crate::form::labels;
use crate::phrase::voice::is_guidance;
use crate::profile::Profile;
use crate::profile::form::{Element, Means, Role};
use crate::profile::keys::Field;
use crate::reader::round;

/// The prompt's name and version. Raise it with any change to the words or the schema.
const PROMPT: &str = "form_v1";
const TEMPLATE: &str = include_str!("../../prompts/form.txt");
/// A model is shown this many bytes of each line, which is enough to tell what it is for.
const LONGEST_LINE: usize = 240;

const FIELDS: [(&str, Field); 8] = [
    ("name", Field::Declarant),
    ("given_name", Field::GivenName),
    ("family_name", Field::FamilyName),
    ("role", Field::Role),
    ("unit", Field::Unit),
    ("email", Field::Email),
    ("date_signed", Field::DeclaredOn),
    ("signature", Field::Signature),
];

type Revised = Result<Option<Profile>, Error>;

/// What a model has made of each form so far. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Structures(Arc<Mutex<HashMap<String, Arc<OnceLock<Revised>>>>>);

/// A form's printed text as a document of its own, with a line for each element.
pub(super) struct Printed {
    pub(super) document: Document,
    lines: Vec<Span>,
}

pub(super) fn instructions() -> String {
    TEMPLATE.replace("{fields}\n", &schema().describe())
}

fn schema() -> Schema {
    let particular = Schema::Object(vec![
        Schema::Text.named("quote", "the label, copied exactly"),
        Schema::choice(FIELDS.map(|it| it.0)).named("field", "what it asks about the declarant"),
    ]);
    Schema::Object(vec![
        Schema::Text.list().named("questions", "each question's opening words, copied exactly, in order"),
        particular.list().named("particulars", "the labels beside which the declarant says who they are"),
    ])
}

impl Printed {
    pub(super) fn of(draft: &Draft) -> Self {
        let (mut text, mut lines) = (String::new(), Vec::new());
        for element in &draft.elements {
            let own = if element.role == Role::Margin { "" } else { &element.text };
            let start = text.len();
            text += &own[..own.floor_char_boundary(LONGEST_LINE)];
            lines.push(Span::new(start, text.len()));
            text += if own.is_empty() { "" } else { "\n\n" };
        }
        Self { document: affiant_document::plain(text), lines }
    }

    pub(super) fn task(&self) -> Task {
        let own = |words: &str| Piece::Own(words.to_owned());
        let lines =
            self.lines.iter().filter(|it| !it.is_empty()).flat_map(|&it| [Piece::Quoted(it), own("\n")]);
        let pieces = [own("<form>\n")].into_iter().chain(lines).chain([own("</form>")]).collect();
        Task { name: PROMPT.to_owned(), instructions: instructions(), schema: schema(), document: 0, pieces }
    }

    /// For each quote that is in the form, the element that it opens: the first such after the last quote's.
    fn elements<'q>(
        &self,
        quotes: impl Iterator<Item = &'q Value>,
        fits: impl Fn(usize) -> bool,
    ) -> Vec<Option<usize>> {
        let (text, mut last) = (self.document.source.text(), None);
        let all = Quotes::new(text, self.lines.iter().copied());
        let element = |quote: &Value| {
            let opened = |span: Span| {
                let at = self.lines.iter().position(|it| it.overlaps(span))?;
                // A quote may leave out the question's number.
                (text[self.lines[at].start..span.start].split_whitespace().count() <= 2).then_some(at)
            };
            let found: Vec<usize> = all.find(quote.as_str()?).into_iter().filter_map(opened).collect();
            let later = || found.iter().copied().filter(|&it| Some(it) > last);
            let own = later().find(|&it| fits(it)).or_else(|| later().next()).or(found.first().copied());
            last = own.or(last);
            own
        };
        quotes.map(element).collect()
    }
}

fn is_set_as_question(element: &Element) -> bool {
    element.text.contains('?') || affiant_document::marker(&element.text).is_some()
}

/// Whether a line that the rules took for something else could head a question.
fn could_ask(cx: &Context, element: &Element) -> bool {
    let words = cx.words_of(&element.text);
    let is_set_as_one = is_set_as_question(element);
    match element.role {
        Role::Text | Role::Part | Role::Label(_) | Role::Office => {
            !words.is_blank()
                && (is_set_as_one
                    || !is_guidance(cx, words)
                    || labels::names_a_kind(cx, words) && element.question.is_none())
        }
        Role::Particular(field) => is_set_as_one && !matches!(field, Field::Signature | Field::DeclaredOn),
        _ => false,
    }
}

/// Whether a question could start at an element, and leave every answer's place with the question that asks for it.
fn could_start(elements: &[Element], at: usize) -> bool {
    let is_opener = |it: &Element| matches!(it.role, Role::Question | Role::Part | Role::Resumes);
    let is_place = |it: &Element| matches!(it.role, Role::Choice(_) | Role::Column(_) | Role::Label(_));
    let before = || elements[..at].iter().rev().take_while(|it| !is_opener(it));
    let after = || elements[at + 1..].iter().take_while(|it| !is_opener(it));
    match elements[at].question {
        // A nil box outside the questions answers them all.
        None => {
            !after().any(|it| matches!(it.role, Role::Choice(Means::Nil | Means::NilPart)))
                || after().any(|it| it.role == Role::Choice(Means::Yes))
        }
        Some(_) if before().any(is_place) => {
            !matches!(elements[at].role, Role::Label(_)) || elements[at].text.contains('?')
        }
        Some(_) => before().next().is_some() && !after().any(is_place) && is_set_as_question(&elements[at]),
    }
}

/// Whether the rules' question is one that a model may overrule: nothing but its place says that it is one.
fn is_weak(cx: &Context, draft: &Draft, at: usize) -> bool {
    let own = draft.elements.iter().filter(|it| it.question == draft.elements[at].question);
    let words = cx.words_of(&draft.elements[at].text);
    !labels::names_a_kind(cx, words)
        && !words.has("?")
        && !own.into_iter().any(|it| matches!(it.role, Role::Choice(_) | Role::Column(_)))
}

/// The form with the model's changes, if it made any that can stand.
fn revise(cx: &Context, draft: &Draft, printed: &Printed, answer: &Value) -> Option<Draft> {
    let (list, elements) = (|name: &str| answer[name].as_array().into_iter().flatten(), &draft.elements);
    let asked: Vec<usize> = printed
        .elements(list("questions"), |at| elements[at].role == Role::Question)
        .into_iter()
        .flatten()
        .collect();
    // A heading straight over one of the rules' questions is another name for it.
    let meant = |&at: &usize| {
        let next = (at + 1..elements.len()).find(|&it| elements[it].role != Role::Text);
        next.filter(|it| {
            elements[at].question.is_none() && elements[*it].role == Role::Question && !asked.contains(it)
        })
        .unwrap_or(at)
    };
    let asked: Vec<usize> = asked.iter().map(meant).collect();
    let is_confirmed = |question: usize| asked.iter().any(|&it| elements[it].question == Some(question));
    let mut roles: Vec<Role> = elements.iter().map(|it| it.role).collect();
    for (at, element) in elements.iter().enumerate() {
        // The first line that is named in one of the rules' questions is that question.
        let is_further = element
            .question
            .is_none_or(|own| asked.iter().any(|&it| it < at && elements[it].question == Some(own)));
        if asked.contains(&at) && is_further && could_ask(cx, element) && could_start(elements, at) {
            roles[at] = Role::Question;
        } else if element.role == Role::Question
            && !asked.is_empty()
            && !element.question.is_some_and(is_confirmed)
            && is_weak(cx, draft, at)
        {
            roles[at] = Role::Part;
        }
    }
    let labelled =
        printed.elements(list("particulars").map(|it| &it["quote"]), |at| elements[at].question.is_none());
    for (at, particular) in
        labelled.into_iter().zip(list("particulars")).filter_map(|(at, it)| Some((at?, it)))
    {
        let field = FIELDS.iter().find(|it| particular["field"] == it.0).map(|it| it.1)?;
        let opener =
            roles[..=at].iter().rfind(|it| matches!(it, Role::Question | Role::Part | Role::Resumes));
        let is_outside = opener.is_none_or(|it| *it == Role::Part);
        let is_free =
            matches!(roles[at], Role::Text | Role::Part | Role::Label(_) | Role::Particular(Field::Other));
        if is_outside && is_free && !roles.contains(&Role::Particular(field)) {
            roles[at] = Role::Particular(field);
        }
    }
    elements
        .iter()
        .map(|it| it.role)
        .ne(roles.iter().copied())
        .then(|| draft.recast(cx, &roles))
        .filter(|it| !it.questions.is_empty())
}

impl Structures {
    /// A form as the model corrects it, or `None` where it changes nothing. `known` is the rules' profile, if any.
    pub(super) fn revised(
        &self,
        cx: &Context,
        draft: &Draft,
        known: Option<&Profile>,
        model: &mut impl Ask,
    ) -> Revised {
        let printed = Printed::of(draft);
        let key = known.map_or(printed.document.source.text(), Profile::toml).to_owned();
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = Arc::clone(all().entry(key.clone()).or_default());
        let ask = || {
            let answer = model.ask_about(&printed.document, &printed.task())?;
            Ok(revise(cx, draft, &printed, &answer)
                .map(|it| it.profile(&round::order_key(known.and_then(|it| it.0.date_order)))))
        };
        // A call that failed is made again for the next return.
        own.get_or_init(ask).clone().inspect_err(|_| _ = all().remove(&key))
    }
}
