//! What a search for one figure gives.

use affiant_core::Span;

use crate::amount::Amount;

/// An operand, as the filing prints it.
#[derive(Debug, Clone)]
pub(super) struct Operand {
    pub(super) amount: Amount,
    pub(super) span: Span,
    /// Its row's label; empty in prose.
    pub(super) label: String,
}
