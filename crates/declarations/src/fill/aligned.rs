//! A return cut into stretches, each either printed or entered.

use affiant_layout::{Layout, Phrase, PhraseExt};

use crate::context::Context;
use crate::profile::form::{Form, Role};

/// Neighbouring words of one line that are all one element of the form, or all entered.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub(super) words: Phrase<'a>,
    pub(super) line: usize,
    pub(super) element: Option<usize>,
    /// The element's role.
    pub(super) role: Option<Role>,
    pub(super) is_repeat: bool,
    /// The question that it stands in.
    pub(super) question: Option<usize>,
    pub(super) is_office: bool,
}

/// A return's stretches, in reading order.
pub(super) struct AlignedReturn<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) layout: &'c Layout<'a>,
    pub(super) form: &'c Form,
    pub(super) stretches: Vec<Stretch<'a>>,
}

impl<'a, 'c> AlignedReturn<'a, 'c> {
    pub(super) fn cell(&self, at: usize) -> Option<affiant_layout::Cell> {
        self.layout.lines[self.stretches[at].line].cell
    }

    /// Whether two stretches are on one line or in one table row.
    pub(super) fn are_in_row(&self, one: usize, other: usize) -> bool {
        self.stretches[one].line == self.stretches[other].line
            || self.cell(one).zip(self.cell(other)).is_some_and(|(a, b)| a.is_beside(b))
    }

    /// The nearest stretches before one that are more than punctuation.
    pub(super) fn before(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (0..at).rev().filter(|&it| !self.stretches[it].words.is_blank())
    }

    pub(super) fn after(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (at + 1..self.stretches.len()).filter(|&it| !self.stretches[it].words.is_blank())
    }
}
