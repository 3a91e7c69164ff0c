//! A form's lines as an officer sees them, and the changes that they can make to it.

use affiant_core::{Error, ErrorCode};
use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::KnownForm;
use super::blank::draft::Draft;
use super::labels;
use crate::context::Context;
use crate::phrase::subject::slug;
use crate::profile::Profile;
use crate::profile::form::{Element, Question, Role};
use crate::profile::form_list::without_number;
use crate::profile::keys::Field;
use crate::record::{Holder, InterestType};

/// What a line of a form is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// It asks for nothing.
    Guidance,
    /// It opens a question.
    Question,
    /// An earlier question goes on under it.
    Continuation,
    /// It ends a question and opens none.
    Part,
    /// It labels a fact about the declarant or the return.
    Particular,
    /// It heads a column of answers.
    Column,
    /// It labels a place for an answer.
    Label,
    /// It is an option to tick.
    Choice,
    /// It is in a part whose answers are no interests.
    Office,
    /// It is a page's header or footer.
    Margin,
}

/// One piece of a form's printed text.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FormLine {
    /// Its place in the form, from 1.
    pub line: usize,
    /// As printed.
    pub text: String,
    /// What it is for.
    pub purpose: Purpose,
    /// The `section` of the question that it stands in.
    pub section: Option<String>,
    /// The `heading` of that question.
    pub heading: Option<String>,
    /// Whose interests are written there, if the form says.
    pub holder: Option<Holder>,
    /// The type of interest that a question asks about.
    pub interest_type: Option<InterestType>,
}

/// A change to one line of a form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Edit {
    /// The question gets another heading, and a `section` made from it.
    Rename {
        /// The new heading.
        name: String,
    },
    /// The question becomes a part of an earlier one.
    Merge {
        /// That question's `section`. The default is the one just above.
        into: Option<String>,
    },
    /// A new question starts at the line.
    Split {
        /// The words within the line that it starts at. The default is the whole line.
        from: Option<String>,
    },
    /// The line asks for nothing. What is written under it belongs to the question above.
    Guidance,
    /// The question is not about interests, so its answers give no rows.
    Ignore,
    /// What is written under the question, column or label is this holder's, unless it names another.
    Holder {
        /// The holder, or none.
        holder: Option<Holder>,
    },
    /// The question asks about this type of interest.
    Type {
        /// The type, or none.
        interest_type: Option<InterestType>,
    },
}

fn refused(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidProfile, message)
}

impl Draft {
    /// The question that a line opens.
    fn opened_at(&self, at: usize) -> Result<usize, Error> {
        let element = &self.elements[at];
        element
            .question
            .filter(|_| element.role == Role::Question)
            .ok_or_else(|| refused("that line is no question"))
    }

    /// A `section` for some words that no other question has.
    fn name_for(&self, cx: &Context, words: &str, own: usize) -> String {
        let slug = Some(slug(cx, cx.words_of(words))).filter(|it| !it.is_empty() && it != "about");
        let slug = slug.unwrap_or_else(|| "interests".to_owned());
        let is_free =
            |name: &String| self.questions.iter().zip(0..).all(|(it, at)| at == own || it.name != *name);
        std::iter::once(slug.clone())
            .chain((2..).map(|it| format!("{slug}_{it}")))
            .find(is_free)
            .unwrap_or(slug)
    }

    /// Gives a question's lines to another, or to none.
    fn dissolve(&mut self, question: usize, into: Option<usize>) {
        for element in self.elements.iter_mut().filter(|it| it.question == Some(question)) {
            element.question = into;
            if element.role == Role::Resumes && into.is_none() {
                element.role = Role::Part;
            }
        }
    }

    fn above(&self, at: usize) -> Option<usize> {
        self.elements[..at].iter().rev().find_map(|it| it.question)
    }

    fn merge(&mut self, at: usize, into: Option<&str>) -> Result<(), Error> {
        let own = self.opened_at(at)?;
        let named = |name| {
            self.elements[..at]
                .iter()
                .filter_map(|it| it.question)
                .find(|&it| self.questions[it].name == name)
        };
        let into = into
            .map_or(self.above(at), named)
            .ok_or_else(|| refused("there is no such question above it"))?;
        self.dissolve(own, Some(into));
        self.elements[at].role = Role::Resumes;
        Ok(())
    }

    fn split(&mut self, cx: &Context, mut at: usize, from: Option<&str>) -> Result<(), Error> {
        let text = self.elements[at].text.clone();
        let find = |words: &str| text.to_ascii_lowercase().find(&words.trim().to_ascii_lowercase());
        match from.map_or(Some(0), find).ok_or_else(|| refused("the line does not have those words"))? {
            0 if self.elements[at].role == Role::Question => {
                return Err(refused(
                    "that line is a question already; give the words at which the next one starts",
                ));
            }
            0 => {}
            _ if self.is_export => return Err(refused("a column of a sheet can't be split")),
            cut => {
                let first = text[..cut].trim();
                if let Ok(own) = self.opened_at(at) {
                    self.questions[own].heading = without_number(first).to_owned();
                }
                self.elements[at].text = first.to_owned();
                at += 1;
                self.elements
                    .insert(at, Element { text: text[cut..].to_owned(), role: Role::Text, question: None });
            }
        }
        let (text, own) = (&self.elements[at].text, self.questions.len());
        let (heading, words) = (without_number(text).to_owned(), cx.words_of(without_number(text)));
        self.questions.push(Question {
            name: self.name_for(cx, &heading, own),
            heading,
            number: affiant_document::marker(text).map(|it| it.number),
            subject: labels::subject(cx, words),
            holder: labels::relative(cx, words),
            ..Question::default()
        });
        (self.elements[at].role, self.elements[at].question) = (Role::Question, Some(own));
        Ok(())
    }

    fn guidance(&mut self, at: usize) -> Result<(), Error> {
        if let Ok(own) = self.opened_at(at) {
            self.dissolve(own, self.above(at));
        }
        // Whatever is in a sheet's column was entered, so it must not join the question before.
        self.elements[at].role = if self.is_export { Role::Particular(Field::Other) } else { Role::Text };
        Ok(())
    }

    fn ignore(&mut self, at: usize) -> Result<(), Error> {
        let own = self.opened_at(at)?;
        for element in self.elements.iter_mut().filter(|it| it.question == Some(own)) {
            element.role = match element.role {
                Role::Particular(field) => Role::Particular(field),
                _ if self.is_export => Role::Particular(Field::Other),
                _ => Role::Office,
            };
        }
        self.elements.insert(at, Element { text: String::new(), role: Role::Part, question: None });
        Ok(())
    }

    fn change(&mut self, cx: &Context, at: usize, edit: &Edit) -> Result<(), Error> {
        match edit {
            Edit::Rename { name } if !(1..=300).contains(&name.trim().chars().count()) => {
                return Err(refused("a question's name has 1 to 300 characters"));
            }
            Edit::Rename { name } => {
                let own = self.opened_at(at)?;
                self.questions[own].name = self.name_for(cx, name, own);
                self.questions[own].heading = name.trim().to_owned();
            }
            Edit::Merge { into } => self.merge(at, into.as_deref())?,
            Edit::Split { from } => self.split(cx, at, from.as_deref())?,
            Edit::Guidance => self.guidance(at)?,
            Edit::Ignore => self.ignore(at)?,
            Edit::Holder { holder } => match &mut self.elements[at].role {
                Role::Column(slot) | Role::Label(slot) => slot.holder = *holder,
                _ => {
                    let own = self
                        .opened_at(at)
                        .map_err(|_| refused("only a question, a column or a label has a holder"))?;
                    (self.questions[own].holder, self.questions[own].holders) = (*holder, Vec::new());
                }
            },
            Edit::Type { interest_type } => {
                let own = self.opened_at(at)?;
                self.questions[own].subject = *interest_type;
            }
        }
        match self.elements.iter().any(|it| it.role == Role::Question) {
            true => Ok(()),
            false => Err(refused("a form needs at least one question")),
        }
    }
}

impl KnownForm {
    /// Its printed text, in order.
    pub fn lines(&self) -> Vec<FormLine> {
        let form = self.form();
        let line = |(element, line): (&Element, usize)| {
            let question = element.question.map(|at| &form.questions[at]);
            let (purpose, holder) = match element.role {
                Role::Text | Role::Example => (Purpose::Guidance, None),
                Role::Question => (Purpose::Question, question.and_then(|it| it.holder)),
                Role::Resumes => (Purpose::Continuation, None),
                Role::Part => (Purpose::Part, None),
                Role::Particular(_) => (Purpose::Particular, None),
                Role::Column(slot) => (Purpose::Column, slot.holder),
                Role::Label(slot) => (Purpose::Label, slot.holder),
                Role::Choice(_) => (Purpose::Choice, None),
                Role::Office => (Purpose::Office, None),
                Role::Margin => (Purpose::Margin, None),
            };
            FormLine {
                line,
                text: element.text.clone(),
                purpose,
                section: question.map(|it| it.name.clone()),
                heading: question.map(|it| it.heading.clone()),
                holder,
                interest_type: question.filter(|_| purpose == Purpose::Question).and_then(|it| it.subject),
            }
        };
        form.elements.iter().zip(1..).filter(|it| !it.0.text.is_empty()).map(line).collect()
    }

    /// The form with one of its [`lines`](Self::lines) changed.
    pub fn edited(&self, line: usize, edit: &Edit) -> Result<Self, Error> {
        let (form, title) = (self.form(), self.profile.title().to_owned());
        let at =
            line.checked_sub(1).filter(|&at| form.elements.get(at).is_some_and(|it| !it.text.is_empty()));
        let (elements, questions) = (form.elements.clone(), form.questions.clone());
        let mut draft = Draft { title, elements, questions, is_export: form.is_export };
        // The form's own words show its language.
        let printed: Vec<&str> = form.elements.iter().map(|it| it.text.as_str()).collect();
        let (document, arena) = (affiant_document::plain(printed.join("\n")), Bump::new());
        let cx = Context::new(&document, Profile::printed(), None, &arena);
        draft.change(&cx, at.ok_or_else(|| refused(format!("the form has no line {line}")))?, edit)?;
        let settings =
            self.profile.toml().lines().filter(|it| it.starts_with("date_order") || it.starts_with("dollar"));
        Ok(Self {
            profile: draft.profile(&settings.map(|it| format!("{it}\n")).collect::<String>()),
            ..self.clone()
        })
    }
}
