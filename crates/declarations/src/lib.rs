//! Reads declarations of interests into cited rows.
//!
//! One reader serves every layout. `entries` turns a document's blocks into lines and records, `outline`
//! gives each to a section, `answer` reads them clause by clause into claims, and `settle` turns the claims
//! into rows. Words live in the vocabulary and in profiles, not here.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod about;
mod answer;
mod audit;
mod changes;
mod context;
mod draft;
mod entries;
pub mod flat;
mod json;
mod legend;
pub mod model;
mod names;
mod notes;
mod outline;
mod profile;
mod reader;
mod record;
mod settle;
mod verdict;

pub use draft::draft;
pub use profile::Profile;
pub use reader::{Settings, read};
pub use record::{Change, Declaration, Holder, InterestType, Outcome, Row};
