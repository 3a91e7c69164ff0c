//! A form that is being put together, and the profile that it becomes.

use affiant_layout::Phrase;
use toml::Value as Toml;

use crate::context::Context;
use crate::phrase::subject::slug;
use crate::profile::form::{self, Element, Question, Role};
use crate::profile::{Profile, form_list};

/// A form that is being put together.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub(crate) title: String,
    pub(crate) elements: Vec<Element>,
    pub(crate) questions: Vec<Question>,
    pub(crate) is_export: bool,
}

impl Draft {
    pub(super) fn add<'a>(
        &mut self,
        cx: &Context<'a>,
        text: String,
        words: Phrase<'a>,
        question: Question,
    ) -> usize {
        let slug =
            Some(slug(cx, words)).filter(|it| !it.is_empty()).unwrap_or_else(|| "interests".to_owned());
        let numbered = question.number.iter().map(|it| format!("{slug}_{it}"));
        let mut names =
            std::iter::once(slug.clone()).chain(numbered).chain((2..).map(|it| format!("{slug}_{it}")));
        let name = names.find(|name| self.questions.iter().all(|it| it.name != *name)).unwrap_or_default();
        self.elements.push(Element { text, role: Role::Question, question: Some(self.questions.len()) });
        self.questions.push(Question { name, ..question });
        self.questions.len() - 1
    }

    pub(super) fn mark(&mut self, role: Role, question: Option<usize>) {
        self.elements.push(Element { text: String::new(), role, question });
    }

    /// The form as a profile. `rest` is any other keys, as TOML.
    pub(crate) fn profile(&self, rest: &str) -> Profile {
        let id = form::id(self.questions.iter().map(|it| it.heading.as_str()));
        let name = format!("form-{id}");
        let export = if self.is_export { "export = true\n" } else { "" };
        let (name, title) = (Toml::from(name), Toml::from(self.title.as_str()));
        let toml = format!(
            "name = {name}\ntitle = {title}\n{export}{rest}{}",
            form_list::write(&self.elements, &self.questions)
        );
        Profile::from_toml(&toml).expect("a drafted profile is valid")
    }
}

/// Printed words as a form keeps them: on one line, and with every box empty.
pub(super) fn text(cx: &Context, words: Phrase) -> String {
    let parts = words.chunk_by(|a, b| !a.is_tick() && !b.is_tick());
    let part = |it: Phrase| if it[0].is_tick() { "☐".to_owned() } else { cx.printed(it) };
    parts.map(part).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}
