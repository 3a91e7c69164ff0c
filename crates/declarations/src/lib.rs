//! Reads declarations of interests into cited rows.
//!
//! [`read`] turns a [`Document`](affiant_document::Document) into a [`Declaration`] for each declarant. Each [`Row`]
//! of that is an interest, a nil or a silence, with the place where it is written. This crate is a part of `affiant`,
//! whose own crate is the stable API.
//!
//! ```
//! use affiant_declarations::{Outcome, Settings};
//!
//! let text = "\
//! Declaration of interests
//! 1. Shares
//! None
//! 2. Directorships
//! Director, Tarn Ltd
//! 3. Outside employment
//! 4. Family interests
//! None
//! ";
//! let document = affiant_document::plain(text.to_owned());
//! let declarations = affiant_declarations::read(&document, "", &Settings::default())?;
//!
//! let rows = declarations[0].rows();
//! assert_eq!(rows[0].outcome(), Outcome::NilDeclared);
//! assert_eq!(rows[1].entity(), Some("Tarn Ltd"));
//! assert_eq!(rows[2].reason(), Some("blank"));
//! # Ok::<(), affiant_core::Error>(())
//! ```
//!
//! A return is read best when its form is known. A [`KnownForm`] comes [`from_blank`], or is [`learn`]ed from several
//! returns, and goes in the [`Settings`]. A [`LongSheet`] reads a very large export a step at a time.
//!
//! # Stages
//!
//! Each stage uses only those before it, and what they all share: the `context` of a reading, its `plan`, and the
//! `record` that it ends in.
//!
//! 1. `wording` and `profile` hold the words: the built-in vocabulary, and a [`Profile`] for each kind of form.
//! 2. `names` finds proper names. `about`, `legend` and `phrase` say what other words mean wherever they stand.
//! 3. `form` works out a form's questions from its printed text, and finds the [`KnownForm`] that a return is on.
//! 4. `fill` subtracts that form from the return. Where there is none, `entries` flattens the document into lines and
//!    records.
//! 5. `outline` puts each entry under its heading.
//! 6. `entered` reads what `fill` left, and `answer` reads an outline. Each makes a `claim` of every piece of an answer.
//! 7. `settle` turns the claims into rows, and alone decides each one's [`Outcome`].
//! 8. `confidence` gives each row its [chance of being right](Row::confidence).
//! 9. `reader` chooses between the two ways of reading, and runs the stages. [`model`] does so with a language model,
//!    whose rows are only proposals.

mod about;
mod answer;
mod claim;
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
mod outline;
mod phrase;
mod plan;
mod profile;
mod reader;
mod record;
mod settle;
mod sign;
mod wording;

pub use affiant_core::Outcome;
pub use data::{AboutData, AmountBasis, DeclarationData, RowData};
pub use form::KnownForm;
pub use form::edit::{Edit, FormLine, Purpose};
pub use names::personal::{Look, look};
pub use profile::Profile;
pub use reader::forms::{dated_by, from_blank, from_return, learn};
pub use reader::settings::Settings;
pub use reader::sheet::LongSheet;
pub use reader::{needs_round, read};
pub use record::{Change, Declaration, FormUsed, Holder, InterestType, KnownFrom, ReadBy, Row};
