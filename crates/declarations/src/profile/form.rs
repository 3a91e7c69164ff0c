//! A form as it is printed: its text in order, what each piece is for, and its questions.

use std::hash::Hasher;
use std::sync::OnceLock;

use affiant_layout::Template;
use serde::{Deserialize, Serialize};

use super::fold::fold;
use super::keys::{Column, Field};
use crate::record::{Holder, InterestType};

/// What it says to choose a printed option.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Means {
    Yes,
    No,
    /// There is nothing to declare: under its question or, outside one, on the whole form.
    Nil,
    /// There is nothing to declare under the questions that follow, up to the next part.
    NilPart,
    /// There is something to declare.
    Interest,
    /// Nothing has changed since an earlier return.
    Unchanged,
    /// It is one of a list, such as a kind of interest or a holder.
    Other,
}

/// What is entered under a column's heading or beside a label, and for whom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) holds: Column,
    pub(crate) holder: Option<Holder>,
}

/// What a piece of a form's printed text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Guidance, or any other text that asks for nothing.
    Text,
    /// The heading of a question.
    Question,
    /// It ends the question above it and opens none.
    Part,
    /// A question goes on here, as in a schedule on a later page.
    Resumes,
    /// The label of a fact about the declarant or the return.
    Particular(Field),
    Column(Slot),
    Label(Slot),
    Choice(Means),
    /// An example or a placeholder, which people type over.
    Example,
    /// Text of a part that somebody else fills in.
    Office,
    /// A page's header or footer.
    Margin,
}

#[derive(Debug, Clone)]
pub(crate) struct Element {
    pub(crate) text: String,
    pub(crate) role: Role,
    /// The question that it stands in.
    pub(crate) question: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Question {
    /// As printed, without its number.
    pub(crate) heading: String,
    /// The `section` of its rows.
    pub(crate) name: String,
    pub(crate) number: Option<String>,
    /// The type of an interest whose answer names none.
    pub(crate) subject: Option<InterestType>,
    /// The holder of an interest whose answer names none.
    pub(crate) holder: Option<Holder>,
    /// The holders that it asks about in turn.
    pub(crate) holders: Vec<Holder>,
    /// Whether it states that there is nothing, so that "Yes" is the nil.
    pub(crate) is_denial: bool,
    /// Whether it asks if there is anything at all, so that its nil answers the questions after it.
    pub(crate) is_general: bool,
}

#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) elements: Vec<Element>,
    pub(crate) questions: Vec<Question>,
    /// Whether the elements are the column headings of a table with a row for each declarant.
    pub(crate) is_export: bool,
    /// The elements' text, piece for piece.
    pub(crate) template: Template,
    /// Each question's section of the `standard` profile, if they are those sections in other words, once that
    /// is looked for.
    pub(crate) standard: OnceLock<Option<Vec<usize>>>,
    /// The element that asks for the details of every "Yes", once that is looked for.
    pub(crate) details: OnceLock<Option<usize>>,
}

impl Form {
    pub(crate) fn id(&self) -> String {
        id(self.questions.iter().map(|it| it.heading.as_str()))
    }
}

/// A name for the form with these headings.
pub(crate) fn id<'h>(headings: impl IntoIterator<Item = &'h str>) -> String {
    let mut hasher = affiant_core::Fnv::default();
    headings.into_iter().for_each(|it| hasher.write((fold(it) + "\0").as_bytes()));
    format!("{:012x}", hasher.finish() >> 16)
}
