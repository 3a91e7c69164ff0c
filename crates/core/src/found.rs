//! A value with the place where it was found.

use crate::source::Span;

/// A value and the byte range of the text in which it was found.
#[derive(Debug, Clone, PartialEq)]
pub struct Found<T> {
    /// Where the value is written.
    pub span: Span,
    /// What it says.
    pub value: T,
}
