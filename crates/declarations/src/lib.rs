//! Reads declarations of interests into cited rows.
//!
//! A [`KnownForm`] comes [`from_blank`], or is [`learn`]ed from returns, and goes in the [`Settings`] of [`read`].
//! `fill` then subtracts its printed text from a return, and `entered` reads what is left into claims. A document
//! on no known form goes through `entries`, `outline` and `answer`, which tell print from answers by their look.
//! Either way `settle` turns the claims into rows. Words live in the vocabulary and in profiles, not here.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod about;
mod answer;
mod audit;
mod changes;
mod confidence;
mod context;
mod data;
mod entered;
mod entries;
mod fill;
pub mod flat;
mod form;
mod json;
pub mod learning;
mod legend;
pub mod model;
mod names;
mod notes;
mod outline;
mod profile;
mod reader;
mod record;
mod sentence;
mod settle;
mod sheet;
mod stages;
mod verdict;
mod voice;
mod wording;

pub use affiant_core::Outcome;
pub use data::{AboutData, AmountBasis, DeclarationData, RowData};
pub use form::KnownForm;
pub use profile::Profile;
pub use reader::{Settings, dated_by, from_blank, from_return, learn, needs_round, read};
pub use record::{Change, Declaration, FormUsed, Holder, InterestType, KnownFrom, ReadBy, Row};
pub use sheet::LongSheet;
