//! What a return has under each question of its form, and outside them.

use affiant_layout::Phrase;

use crate::about::Particulars;
use crate::profile::form::{Form, Means, Slot};
use crate::record::Holder;

/// Words that were entered in one slot, on one line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entered<'a> {
    pub(crate) words: Phrase<'a>,
    pub(crate) slot: Slot,
    /// The slot's label or column heading.
    pub(crate) label: Phrase<'a>,
    /// It is the same for the slots of one table row, or of one block of labels.
    pub(crate) record: (usize, usize),
}

/// A printed option that was ticked, marked or left standing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub(crate) means: Means,
    pub(crate) words: Phrase<'a>,
    pub(crate) holder: Option<Holder>,
    pub(crate) doubt: Option<&'static str>,
}

/// All that a return has under one question.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answer<'a> {
    /// Where the return has the question; `None` if it does not.
    pub(crate) heading: Option<Phrase<'a>>,
    pub(crate) entered: Vec<Entered<'a>>,
    pub(crate) chosen: Vec<Chosen<'a>>,
    /// A nil for the whole form or for this question's part, which holds where nothing else is said.
    pub(crate) covered: Option<Chosen<'a>>,
    /// Whether a mark that can't be made out stands where the form has a box for it.
    pub(crate) has_unknown_mark: bool,
    /// Whether it is only a place for the details of other answers, and none is left in it.
    pub(crate) is_spare: bool,
}

/// One declarant's return.
#[derive(Default)]
pub(crate) struct Return<'a> {
    /// One for each of the form's questions.
    pub(crate) answers: Vec<Answer<'a>>,
    pub(crate) particulars: Particulars<'a>,
    /// The form's own words, which name the body that it is returned to.
    pub(crate) printed: Vec<Phrase<'a>>,
    /// What was entered outside the questions, and is no particular.
    pub(crate) unplaced: Vec<Phrase<'a>>,
    /// What was entered outside the questions, under the heading of a column of entities.
    pub(crate) unasked: Vec<Phrase<'a>>,
}

impl<'a> Return<'a> {
    pub(super) fn new(form: &Form) -> Self {
        Return { answers: vec![Answer::default(); form.questions.len()], ..Return::default() }
    }
}
