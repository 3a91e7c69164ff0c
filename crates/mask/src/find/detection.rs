//! What a finder gives.

use affiant_core::Span;

use crate::kind::Kind;

/// A personal detail in flat text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Detection {
    pub(crate) span: Span,
    pub(crate) kind: Kind,
}
