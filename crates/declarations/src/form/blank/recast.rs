//! Forms whose lines are given other roles than the rules found.

use super::draft::{Draft, text};
use crate::context::Context;
use crate::form::labels;
use crate::form::print::Print;
use crate::profile::Profile;
use crate::profile::form::{Element, Question, Role};
use crate::profile::form_list::without_number;

impl Draft {
    /// The form of a profile, unless it has none or is an export's.
    pub(crate) fn of_profile(profile: &Profile) -> Option<Self> {
        let form = profile.0.form.as_ref().filter(|it| !it.is_export)?;
        let (elements, questions) = (form.elements.clone(), form.questions.clone());
        Some(Draft { title: profile.title().to_owned(), elements, questions, is_export: false })
    }

    /// Printed text in which no question is known.
    pub(crate) fn of_text(cx: &Context, prints: &[Print]) -> Self {
        let element = |it: &Print| Element { text: text(cx, it.words), role: Role::Text, question: None };
        Draft { elements: prints.iter().map(element).collect(), ..Draft::default() }
    }

    /// The same text with a role for each element. A question that was one before keeps what was known of it.
    pub(crate) fn recast(&self, cx: &Context, roles: &[Role]) -> Self {
        let mut draft = Draft { title: self.title.clone(), ..Draft::default() };
        let (mut open, mut places) = (None, vec![None; self.questions.len()]);
        for (element, &role) in self.elements.iter().zip(roles) {
            let own = element.question.filter(|_| matches!(element.role, Role::Question | Role::Resumes));
            if role == Role::Question {
                let words = cx.words_of(without_number(&element.text));
                let found = || Question {
                    heading: without_number(&element.text).to_owned(),
                    number: affiant_document::marker(&element.text).map(|it| it.number),
                    subject: labels::subject(cx, words),
                    holder: labels::relative(cx, words),
                    ..Question::default()
                };
                open = Some(draft.add(
                    cx,
                    element.text.clone(),
                    words,
                    own.map_or_else(found, |it| self.questions[it].clone()),
                ));
                own.into_iter().for_each(|it| places[it] = open);
                continue;
            }
            if own.is_some() || role == Role::Part {
                open = own.and_then(|it| places[it]);
                // What ends a question must still do so, whatever it has become.
                matches!(role, Role::Particular(_)).then(|| draft.mark(Role::Part, None));
            }
            let role = if role == Role::Resumes && open.is_none() { Role::Part } else { role };
            draft.elements.push(Element { text: element.text.clone(), role, question: open });
        }
        draft
    }
}
