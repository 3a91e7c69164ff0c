//! A sum of money or a range of them, and the doubt about how it was read.

use super::currency::Currency;

/// A sum or a range, in minor units of its currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sum {
    /// One figure.
    Exact(i64),
    /// A low and a high bound. An open end is `None`, and the printed figure is the bound.
    Range(Option<i64>, Option<i64>),
}

impl Sum {
    /// The sum scaled up, as under a heading that says "in thousands".
    #[doc(hidden)]
    pub fn times(self, factor: i64) -> Sum {
        let scale = |minor: i64| minor.saturating_mul(factor);
        match self {
            Sum::Exact(minor) => Sum::Exact(scale(minor)),
            Sum::Range(low, high) => Sum::Range(low.map(scale), high.map(scale)),
        }
    }
}

/// An amount of money.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Money {
    /// How much.
    pub sum: Sum,
    /// In what; `None` where the document does not say.
    pub currency: Option<Currency>,
    pub(crate) doubt: Option<Doubt>,
}

impl Money {
    /// An amount about which nothing was in doubt.
    #[doc(hidden)]
    pub fn new(sum: Sum, currency: Option<Currency>) -> Self {
        Self { sum, currency, doubt: None }
    }
}

/// Why an amount may not be what it seems, from the least grave up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// A letter stands for a digit or a space parts the figure, and it has only one reading.
    Mended,
    /// Its point, as in "£1.250", may group thousands or be a decimal point.
    Point,
    /// It is damaged and has more than one reading.
    Garbled,
}
