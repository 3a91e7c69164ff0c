//! Material for measuring a reader of declarations: generated forms, a starter golden set, planted
//! instructions, and a check that a key agrees with its form.
//!
//! This crate shares no code with the reader and does no I/O. Every person and company in it is invented.
//!
//! ```
//! for form in affiant_corpus::generate(7, affiant_corpus::DEFAULT_COUNT) {
//!     assert!(affiant_corpus::check_labels(&form.key, &form.text).is_empty());
//! }
//! ```

mod generated;
mod labels;
mod planted;
mod starter;

pub use generated::{DEFAULT_COUNT, generate};
pub use labels::check_labels;
pub use planted::planted_lines;
pub use starter::starter;

/// A declaration and the rows that it should give.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Form {
    /// Where the form belongs, relative to `gold.jsonl`, such as `forms/G0001.txt`.
    pub file: String,
    /// The form as printed.
    pub text: String,
    /// The form's line of `gold.jsonl`.
    pub key: serde_json::Value,
}
