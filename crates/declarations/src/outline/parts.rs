//! A return as its parts, each under its heading. Both ways of reading make one.

use affiant_layout::Phrase;

use crate::about::Particulars;
use crate::context::Context;
use crate::entries::entry::{Entry, Record};

#[derive(Debug, Clone)]
pub(crate) struct Heading<'a> {
    /// As printed, with its number.
    pub(crate) words: Phrase<'a>,
    pub(crate) label: Phrase<'a>,
    /// The `heading` of its rows.
    pub(crate) title: String,
    pub(crate) number: Option<String>,
    /// Places in the profile's sections or, past them, in `Outline::extra_sections`.
    pub(crate) sections: Vec<usize>,
    /// Whether the section had to be guessed.
    pub(crate) guessed: bool,
}

/// A stretch of the form: what stands under one heading, or running text under none.
#[derive(Debug, Default)]
pub(crate) struct Part<'a> {
    pub(crate) heading: Option<Heading<'a>>,
    pub(crate) entries: Vec<Entry<'a>>,
    /// Whether it is written by someone other than the declarant, and so answers nothing.
    pub(crate) foreign: bool,
}

/// A printed section that the profile does not have.
pub(crate) struct ExtraSection {
    pub(crate) name: String,
    /// Whether it is plainly about something else, such as gifts.
    pub(crate) familiar: bool,
    /// Whether it only stands over sub-parts, and so needs no answer of its own.
    pub(crate) is_parent: bool,
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    pub(crate) extra_sections: Vec<ExtraSection>,
    pub(crate) particulars: Particulars<'a>,
    /// The form's title and letterhead, which name the declarant's own organisation.
    pub(crate) letterhead: Vec<Phrase<'a>>,
    /// Lines that were taken as particulars, or as no one's answer.
    pub(crate) set_aside: Vec<Phrase<'a>>,
    /// Lines that are numbered as the headings are, and were not taken for one.
    pub(crate) passed_over: Vec<Phrase<'a>>,
    /// What stands in appended notices of alteration.
    pub(crate) alterations: Vec<Entry<'a>>,
    /// Sections that only held the details of others, and so have no row.
    pub(crate) spare: Vec<usize>,
    /// Whether anything was entered outside the questions that is no particular.
    pub(crate) has_strays: bool,
    /// Rows of a table of endnotes.
    pub(crate) notes: Vec<Record<'a>>,
}

impl Outline<'_> {
    pub(crate) fn section_name<'n>(&'n self, cx: &Context<'n>, section: usize) -> &'n str {
        cx.rules.sections.get(section).map_or_else(
            || self.extra_sections[section - cx.rules.sections.len()].name.as_str(),
            |it| it.name.as_str(),
        )
    }

    /// The sections of the heading with a printed number.
    pub(crate) fn numbered(&self, number: &str) -> Option<&[usize]> {
        let headings = self.parts.iter().filter_map(|part| part.heading.as_ref());
        headings
            .into_iter()
            .find(|heading| heading.number.as_deref() == Some(number))
            .map(|heading| heading.sections.as_slice())
    }
}
