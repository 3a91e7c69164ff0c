//! A form as it is printed: its text in order, what each piece is for, and its questions.
//!
//! [`blank`] works these out from printed text. That text is a whole blank form, or what [`round`] finds in all
//! the returns on one form, or what [`lone`] takes for print in a single file.

pub(crate) mod blank;
mod file;
pub(crate) mod labels;
pub(crate) mod lone;
pub(crate) mod round;

use std::hash::Hasher;
use std::sync::OnceLock;

use affiant_layout::{Template, plain_tokens};
use bumpalo::Bump;
use serde::{Deserialize, Serialize};

pub(crate) use self::file::ElementFile;
use crate::context::Cx;
use crate::profile::{Column, Cue, Field, Profile};
use crate::record::{Holder, InterestType, KnownFrom};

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
    /// Each question's section of the `standard` profile, if they are those sections in other words.
    standard: OnceLock<Option<Vec<usize>>>,
    details: OnceLock<Option<usize>>,
}

impl Form {
    pub(crate) fn id(&self) -> String {
        id(self.questions.iter().map(|it| it.heading.as_str()))
    }

    fn standard(&self) -> Option<&[usize]> {
        let find = || {
            let (arena, document) = (Bump::new(), affiant_document::plain(String::new()));
            let cx = Cx::new(&document, Profile::standard(), None, &arena);
            let section = |question: &Question| {
                let words = plain_tokens(arena.alloc_str(&question.heading), &arena);
                let found = crate::outline::subject(&cx, words).filter(|_| question.holders.is_empty())?;
                Some((found.sections[0], found.strong))
            };
            let (sections, are_sure): (Vec<usize>, Vec<bool>) =
                self.questions.iter().map(section).collect::<Option<_>>()?;
            let is_sure = are_sure.iter().filter(|it| !**it).count() < 2;
            let all = cx.rules.sections.len();
            (is_sure && sections.len() == all && (0..all).all(|it| sections.contains(&it)))
                .then_some(sections)
        };
        self.standard.get_or_init(find).as_deref()
    }

    /// The element that asks for the details of every "Yes" above it.
    pub(crate) fn details(&self, cx: &Cx) -> Option<usize> {
        let asks = |it: &Element| cx.words[Cue::DetailsOfYes].any(cx.words_of(&it.text));
        let is_late = |it: &Element| it.question.is_some_and(|it| it > 1 && it + 2 >= self.questions.len());
        // A table whose first column says which question each row is for.
        let is_keyed = |pair: &[Element]| {
            let Role::Column(slot) = pair[1].role else { return false };
            is_late(&pair[1])
                && !matches!(pair[0].role, Role::Column(_))
                && (cx.words[Cue::WhichQuestion].whole(cx.words_of(&pair[1].text)).is_some()
                    || slot.holds == Column::Number
                        && self.elements.iter().any(|it| it.question.is_none() && asks(it)))
        };
        *self.details.get_or_init(|| {
            let keyed = || self.elements.windows(2).rposition(is_keyed).map(|it| it + 1);
            self.elements.iter().position(|it| is_late(it) && asks(it)).or_else(keyed)
        })
    }

    pub(crate) fn is_standard(&self) -> bool {
        self.standard().is_some()
    }

    /// A question's place among the sections that its returns are read into.
    pub(crate) fn section(&self, question: usize) -> usize {
        self.standard().map_or(question, |it| it[question])
    }
}

/// A form whose printed text is known, and how it came to be.
#[derive(Debug, Clone)]
pub struct KnownForm {
    profile: Profile,
    known_from: KnownFrom,
    returns: usize,
}

impl KnownForm {
    /// The form of a profile, if that has a `form` list.
    pub fn new(profile: Profile, known_from: KnownFrom) -> Option<Self> {
        profile.0.form.is_some().then_some(Self { profile, known_from, returns: 0 })
    }

    /// The form as a profile, which can be saved and edited.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// How it came to be known.
    pub fn known_from(&self) -> KnownFrom {
        self.known_from
    }

    /// The `form.id` of the declarations that are read with it.
    pub fn id(&self) -> String {
        self.form().id()
    }

    /// How many questions about interests it has.
    pub fn questions(&self) -> usize {
        self.form().questions.len()
    }

    /// How many of the documents that it was learned among are on it.
    pub fn returns(&self) -> usize {
        self.returns
    }

    /// Its profile as TOML, under another name.
    pub fn toml_named(&self, name: &str) -> String {
        let rest = self.profile.toml().lines().filter(|line| !line.starts_with("name = "));
        rest.fold(format!("name = {}\n", toml::Value::from(name)), |all, line| all + line + "\n")
    }

    pub(crate) fn form(&self) -> &Form {
        self.profile.0.form.as_ref().expect("checked in `new`")
    }
}

/// A name for the form with these headings.
pub(crate) fn id<'h>(headings: impl IntoIterator<Item = &'h str>) -> String {
    let mut hasher = affiant_core::Fnv::default();
    headings.into_iter().for_each(|it| hasher.write((crate::profile::fold(it) + "\0").as_bytes()));
    format!("{:012x}", hasher.finish() >> 16)
}
