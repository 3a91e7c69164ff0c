//! The outline so far, and which stretch of the form the next entry stands in.

use affiant_layout::Phrase;

use super::parts::{ExtraSection, Outline, Part};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::profile::keys::Field;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Opening,
    Section,
    Closed,
    /// After "Yours sincerely".
    SignedOff,
    /// In a box for office use, or a quoted message.
    Foreign,
    Notes,
}

pub(super) struct Walker<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) outline: Outline<'a>,
    pub(super) stage: Stage,
    /// Fields that the next lines hold, unlabelled.
    pub(super) expected: &'c [Field],
    pub(super) headings_left: usize,
    /// Where a letter says "Dear"; the lines above are its addresses.
    pub(super) greeting: Option<usize>,
    /// Whether `>` marks an earlier message, as it does in an e-mail, and not the answers.
    pub(super) is_reply: bool,
    /// The name that the document seems to be signed with.
    pub(super) signer: Option<Phrase<'a>>,
}

impl<'a> Walker<'a, '_> {
    pub(super) fn keep(&mut self, entry: Entry<'a>) {
        match (self.stage, entry) {
            (Stage::Notes, Entry::Record(record)) => self.outline.notes.push(record),
            (Stage::Notes, _) => {}
            (_, entry) => {
                self.outline.parts.last_mut().expect("there is always an open part").entries.push(entry)
            }
        }
    }

    pub(super) fn enter(&mut self, stage: Stage) {
        if stage != self.stage {
            self.stage = stage;
            self.outline.parts.push(Part { foreign: stage == Stage::Foreign, ..Part::default() });
        }
    }

    /// The place of a section that the profile does not have.
    pub(super) fn extra_section(&mut self, section: ExtraSection) -> usize {
        let extra = &mut self.outline.extra_sections;
        let at = extra.iter().position(|it| it.name == section.name).unwrap_or_else(|| {
            extra.push(section);
            extra.len() - 1
        });
        self.cx.rules.sections.len() + at
    }
}
