//! Which entries a published register leaves out.

use affiant_core::name::plain_words;
use affiant_declarations::{InterestType, Look, look};
use serde::Serialize;
use utoipa::ToSchema;

use crate::item::RowItem;
use crate::people::name_key;
use crate::roster::member::surname;

/// No part of a body's name is a longer run of digits than this, and a telephone number is.
const MOST_DIGITS: usize = 8;

/// Why an entry is not published.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    /// It is land, or has an address.
    Address,
    /// It has an e-mail address or a telephone number.
    Contact,
    /// It may be a relative's name.
    Name,
    /// An officer withheld it.
    Officer,
}

impl Withheld {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Address => "an address or land",
            Self::Contact => "contact details",
            Self::Name => "may be a relative's name",
            Self::Officer => "by an officer",
        }
    }
}

/// Why a row of this declarant's is not published, if it is not.
pub(crate) fn withheld(row: RowItem, declarant: Option<&str>) -> Option<Withheld> {
    if let Some(decision) = &row.item.publication {
        return decision.withheld.then_some(Withheld::Officer);
    }
    let entity = row.entity.as_deref()?;
    let is_relatives =
        row.holder.is_some_and(|it| !it.is_direct()) || row.interest_type == Some(InterestType::Relationship);
    let has_surname =
        || declarant.is_some_and(|name| plain_words(entity).iter().any(|it| it == surname(&name_key(name))));
    match look(entity) {
        _ if row.interest_type == Some(InterestType::Land) => Some(Withheld::Address),
        _ if entity.contains('@') || entity.matches(|c: char| c.is_ascii_digit()).count() > MOST_DIGITS => {
            Some(Withheld::Contact)
        }
        Look::Address => Some(Withheld::Address),
        Look::Person => Some(Withheld::Name),
        Look::Other if is_relatives || has_surname() => Some(Withheld::Name),
        _ => (is_relatives && has_surname()).then_some(Withheld::Name),
    }
}
