//! The vocabulary that every affiant reader shares: text with its places, evidence, findings and values.
//!
//! This crate does no I/O. It is a part of `affiant`, whose own crate is the stable API.

pub mod date;
mod diagnostic;
mod evidence;
mod finding;
mod fnv;
pub mod language;
mod mend;
pub mod money;
pub mod name;
mod number;
pub mod percent;
mod scan;
mod source;

pub use diagnostic::{Error, ErrorCode, Warning};
pub use evidence::{Cited, Evidence};
pub use finding::{Absence, Finding, Outcome};
pub use fnv::Fnv;
pub use number::word_value;
pub use source::{BBox, Place, SourceText, Span, line_at};

/// A value and the byte range of the text in which it was found.
#[derive(Debug, Clone, PartialEq)]
pub struct Found<T> {
    /// Where the value is written.
    pub span: Span,
    /// What it says.
    pub value: T,
}
