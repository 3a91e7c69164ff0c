//! What each stretch of an answer says, before the answer is judged as a whole.

use affiant_core::Absence;
use affiant_layout::Phrase;

use crate::claim::Item;
use crate::record::Holder;

/// What one stretch of an answer comes to.
#[derive(Debug, Clone)]
pub(super) enum Said<'a> {
    Item(Box<Item<'a>>),
    Nil,
    Yes,
    Absent(Absence),
    /// It declares nothing, and denies nothing, as "Retired" does.
    Aside,
    /// It is about an interest that has no name, or was not understood.
    Other,
}

#[derive(Debug, Clone)]
pub(super) struct Statement<'a> {
    pub(super) said: Said<'a>,
    pub(super) words: Phrase<'a>,
    /// The paragraph or table row that it is a part of.
    pub(super) answer: Phrase<'a>,
    /// The holder whose slot it is in.
    pub(super) asked: Option<Holder>,
    pub(super) doubts: Vec<String>,
}

impl<'a> Statement<'a> {
    pub(super) fn item(&self) -> Option<&Item<'a>> {
        if let Said::Item(item) = &self.said { Some(item) } else { None }
    }

    pub(super) fn is_joint(&self) -> bool {
        self.item().and_then(|it| it.held.as_ref()).is_some_and(|it| it.holder == Holder::Joint)
    }

    pub(super) fn is_current(&self) -> bool {
        self.item().is_some_and(|item| !item.has_ended)
    }
}
