//! A form as the `form` list of a profile.

use std::fmt::Write;

use affiant_document::{Marker, Numbering, marker};
use affiant_layout::{Piece, Template};
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::form::{Element, Form, Means, Question, Role, Slot};
use super::keys::{Column, Field};
use crate::record::{Holder, InterestType};

/// One entry of the list. The key that holds its text says what it is for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ElementFile {
    text: Option<String>,
    question: Option<String>,
    part: Option<String>,
    resumes: Option<String>,
    particular: Option<String>,
    column: Option<String>,
    label: Option<String>,
    choice: Option<String>,
    example: Option<String>,
    office: Option<String>,
    margin: Option<String>,
    heading: Option<String>,
    name: Option<String>,
    number: Option<String>,
    #[serde(rename = "type")]
    subject: Option<InterestType>,
    field: Option<Field>,
    holds: Option<Column>,
    means: Option<Means>,
    holder: Option<Holder>,
    holders: Option<Vec<Holder>>,
    denial: Option<bool>,
    general: Option<bool>,
}

impl ElementFile {
    fn of(element: &Element, questions: &[Question]) -> Self {
        let (text, file) = (Some(element.text.clone()), Self::default());
        let question = element.question.map(|at| &questions[at]);
        let name = question.map(|it| it.name.clone());
        match (element.role, question) {
            (Role::Question, Some(question)) => Self {
                heading: Some(question.heading.clone()).filter(|it| *it != without_number(&element.text)),
                question: text,
                name,
                number: question.number.clone(),
                subject: question.subject,
                holder: question.holder,
                holders: Some(question.holders.clone()).filter(|it| !it.is_empty()),
                denial: question.is_denial.then_some(true),
                general: question.is_general.then_some(true),
                ..file
            },
            (Role::Text | Role::Question, _) => Self { text, ..file },
            (Role::Part, _) => Self { part: text, ..file },
            (Role::Resumes, _) => Self { resumes: text, name, ..file },
            (Role::Particular(field), _) => Self { particular: text, field: Some(field), ..file },
            (Role::Column(slot), _) => {
                Self { column: text, holds: Some(slot.holds), holder: slot.holder, ..file }
            }
            (Role::Label(slot), _) => {
                Self { label: text, holds: Some(slot.holds), holder: slot.holder, ..file }
            }
            (Role::Choice(means), _) => Self { choice: text, means: Some(means), ..file },
            (Role::Example, _) => Self { example: text, ..file },
            (Role::Office, _) => Self { office: text, ..file },
            (Role::Margin, _) => Self { margin: text, ..file },
        }
    }

    fn role(&self) -> Result<(&String, Role), String> {
        let slot = Slot { holds: self.holds.unwrap_or(Column::Answer), holder: self.holder };
        let roles = [
            (&self.text, Role::Text),
            (&self.question, Role::Question),
            (&self.part, Role::Part),
            (&self.resumes, Role::Resumes),
            (&self.particular, Role::Particular(self.field.unwrap_or(Field::Other))),
            (&self.column, Role::Column(slot)),
            (&self.label, Role::Label(slot)),
            (&self.choice, Role::Choice(self.means.unwrap_or(Means::Other))),
            (&self.example, Role::Example),
            (&self.office, Role::Office),
            (&self.margin, Role::Margin),
        ];
        let mut given = roles.into_iter().filter_map(|(text, role)| Some((text.as_ref()?, role)));
        given.next().filter(|_| given.next().is_none()).ok_or_else(|| {
            "an entry of `form` needs exactly one of text, question, part, resumes, particular, column, label, \
             choice, example, office and margin"
                .to_owned()
        })
    }

    fn question(&self, text: &str) -> Result<Question, String> {
        Ok(Question {
            heading: self.heading.clone().unwrap_or_else(|| without_number(text).to_owned()),
            name: self.name.clone().ok_or("a question needs a `name`")?,
            number: self.number.as_ref().map(|it| it.to_lowercase()),
            subject: self.subject,
            holder: self.holder,
            holders: self.holders.clone().unwrap_or_default(),
            is_denial: self.denial == Some(true),
            is_general: self.general == Some(true),
        })
    }
}

/// A heading without its number, or the colon or stop at its end. A name such as "Schedule B" is no number.
pub(crate) fn without_number(text: &str) -> &str {
    let is_name =
        |it: &Marker| it.numbering == Numbering::Upper && !it.word.is_empty() && !"ivx".contains(&it.number);
    let start = marker(text).filter(|it| !is_name(it)).map_or(0, |it| it.length);
    let rest = text[start..].trim_end_matches([':', '.', ' ', '*', '-', '–', '—']);
    if rest.is_empty() { text } else { rest }
}

/// The `form` list for some elements, as TOML.
pub(crate) fn write(elements: &[Element], questions: &[Question]) -> String {
    let mut toml = "form = [\n".to_owned();
    for element in elements {
        let entry = Value::try_from(ElementFile::of(element, questions)).expect("an entry is a table");
        let is_heading = matches!(element.role, Role::Question | Role::Part | Role::Resumes);
        let _ = writeln!(toml, "{}  {entry},", if is_heading { "\n" } else { "" });
    }
    toml + "]\n"
}

impl Form {
    /// A mistake comes with the byte at which it stands.
    pub(crate) fn from_file(
        entries: &[Spanned<ElementFile>],
        is_export: bool,
    ) -> Result<Self, (usize, String)> {
        let (mut elements, mut questions, mut open) = (Vec::new(), Vec::<Question>::new(), None);
        for entry in entries {
            let (file, mistake) = (entry.get_ref(), |message| (entry.span().start, message));
            let (text, role) = file.role().map_err(mistake)?;
            let named = questions.iter().position(|it| Some(&it.name) == file.name.as_ref());
            open = match (role, named) {
                (Role::Question, Some(at)) => {
                    return Err(mistake(format!(
                        "there is already a question named `{}`",
                        questions[at].name
                    )));
                }
                (Role::Question, None) => {
                    questions.push(file.question(text).map_err(mistake)?);
                    Some(questions.len() - 1)
                }
                (Role::Resumes, None) => {
                    return Err(mistake("`resumes` needs the `name` of a question above it".to_owned()));
                }
                (Role::Resumes, named) => named,
                (Role::Part, _) => None,
                _ => open,
            };
            elements.push(Element {
                text: text.clone(),
                role,
                question: open.filter(|_| role != Role::Margin),
            });
        }
        if questions.is_empty() {
            return Err((entries[0].span().start, "`form` needs at least one question".to_owned()));
        }
        let template = Template::new(elements.iter().map(|element| Piece {
            text: &element.text,
            is_exact: element.role == Role::Example,
            repeats: element.role != Role::Example,
        }));
        Ok(Form {
            elements,
            questions,
            is_export,
            template,
            standard: Default::default(),
            details: Default::default(),
        })
    }
}
