//! What one piece of an answer says. Both ways of reading end in claims.

pub(crate) mod cells;
pub(crate) mod figures;
pub(crate) mod long_list;

use affiant_core::money::Money;
use affiant_core::{Absence, Warning};
use affiant_layout::Phrase;
use rust_decimal::Decimal;

use crate::context::Context;
use crate::phrase::holder::Held;
use crate::phrase::kinds::Typed;
use crate::record::Holder;

/// An interest, as far as the form describes it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Item<'a> {
    pub(crate) name: Option<Phrase<'a>>,
    pub(crate) typed: Option<Typed<'a>>,
    pub(crate) held: Option<Held<'a>>,
    pub(crate) amount: Option<(Money, Phrase<'a>)>,
    /// An amount that is damaged or has two readings. Unless it could be mended, there is no `amount`.
    pub(crate) unsure_amount: Option<Phrase<'a>>,
    pub(crate) percent: Option<(Decimal, Phrase<'a>)>,
    /// A band's entry in the legend.
    pub(crate) legend: Phrase<'a>,
    pub(crate) details: Vec<(String, String)>,
    /// It is said to have ended, and so goes in `past`.
    pub(crate) has_ended: bool,
    /// Nothing but its capitals suggests that the name is an entity's.
    pub(crate) only_capitalised: bool,
    /// It has no name and may only introduce the items after it, as "I have two directorships" does.
    pub(crate) introduces: bool,
    /// It is in one entity that is described and not named, so only a bare name after it can be that entity's.
    pub(crate) described: bool,
}

impl Item<'_> {
    /// Whether no amount has been met for it, readable or not.
    pub(crate) fn lacks_amount(&self) -> bool {
        self.amount.is_none() && self.unsure_amount.is_none()
    }

    /// Why its amount is left out, or may be wrong.
    pub(crate) fn amount_doubt(&self, cx: &Context) -> Option<String> {
        let words = cx.quoted(self.unsure_amount?);
        Some(match self.amount {
            Some(_) => {
                format!("{words} has a letter or a space among its digits, and was read as one figure")
            }
            None => format!("{words} can be read in two ways, so no amount is given"),
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Says<'a> {
    Item(Box<Item<'a>>),
    /// There is nothing; or, if `residual`, nothing besides what else is declared.
    Nil {
        residual: bool,
    },
    Absent(Absence),
    /// There is something to declare.
    Yes,
    /// Words that were not understood. They are `weighty` if they could be declaring an interest.
    Unread {
        weighty: bool,
    },
    /// An answer that a model skipped or misread. It always gets an `unparsed` row.
    Unconfirmed,
}

#[derive(Debug, Clone)]
pub(crate) struct Claim<'a> {
    pub(crate) says: Says<'a>,
    pub(crate) words: Phrase<'a>,
    /// All that was entered with it.
    pub(crate) answer: Phrase<'a>,
    /// The part of the outline that it stands in.
    pub(crate) part: usize,
    /// The sections that it answers or, for an item, is printed in.
    pub(crate) sections: Vec<usize>,
    /// Whom a nil or an absence is about, where the form asks holder by holder.
    pub(crate) holder: Option<Holder>,
    pub(crate) doubts: Vec<String>,
}

impl<'a> Claim<'a> {
    pub(crate) fn item(&self) -> Option<&Item<'a>> {
        match &self.says {
            Says::Item(item) => Some(item),
            _ => None,
        }
    }

    pub(crate) fn item_mut(&mut self) -> Option<&mut Item<'a>> {
        match &mut self.says {
            Says::Item(item) => Some(item),
            _ => None,
        }
    }
}

/// All that was read from one return.
#[derive(Clone, Default)]
pub(crate) struct Reading<'a> {
    pub(crate) claims: Vec<Claim<'a>>,
    pub(crate) warnings: Vec<Warning>,
    /// Words that are plainly no answer: instructions, examples, remarks, options left unticked.
    pub(crate) set_aside: Vec<Phrase<'a>>,
    /// Interests that are said to have ended.
    pub(crate) past: Vec<Claim<'a>>,
    /// Sections that running text speaks of, and where.
    pub(crate) mentioned: Vec<(usize, Phrase<'a>)>,
}
