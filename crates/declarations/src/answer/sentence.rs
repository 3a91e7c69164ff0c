//! A sentence that is being read clause by clause.

use affiant_layout::Phrase;

use crate::phrase::holder::Held;
use crate::phrase::kinds::Typed;

/// What the clauses of one sentence pass on to each other.
pub(super) struct Sentence<'a> {
    pub(super) words: Phrase<'a>,
    pub(super) held: Option<Held<'a>>,
    pub(super) types: Vec<Typed<'a>>,
    /// Whether the last clause was a nil.
    pub(super) denied: bool,
    pub(super) has_item: bool,
    /// Whether any clause made a claim or added to one.
    pub(super) understood: bool,
    /// Clauses that did not.
    pub(super) unread: Vec<Phrase<'a>>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(words: Phrase<'a>) -> Self {
        Self {
            words,
            held: None,
            types: Vec::new(),
            denied: false,
            has_item: false,
            understood: false,
            unread: Vec::new(),
        }
    }
}
