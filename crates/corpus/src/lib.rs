//! Material for measuring a reader of declarations.
//!
//! [`generate`] invents [`Form`]s from a seed, each with the key that it should give, and [`starter()`] is a small
//! golden set. [`check_labels`] says where a key disagrees with its form. [`planted_lines`] are instructions to plant
//! in a form, to see whether a reader obeys them.
//!
//! ```
//! for form in affiant_corpus::generate(7, affiant_corpus::DEFAULT_COUNT) {
//!     assert!(affiant_corpus::check_labels(&form.key, &form.text).is_empty());
//! }
//! ```
//!
//! This crate shares no code with the reader and does no I/O. Every person and company in it is invented.

mod form;
mod generated;
mod labels;
mod planted;
mod starter;

pub use form::Form;
pub use generated::{DEFAULT_COUNT, generate};
pub use labels::check_labels;
pub use planted::planted_lines;
pub use starter::starter;
