//! Scores by slice, and how well the set covers each.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::case::CaseScore;
use crate::rate::{ENOUGH, Rate};

const NO_FAMILY: &str = "(no family)";

/// The documents that share one value of one slice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    /// Such as `layout`.
    pub slice: String,
    /// Such as `house_2019`.
    pub value: String,
    /// The share whose rows all match.
    pub row_exact: Rate,
    /// The share whose values all match too.
    pub value_exact: Rate,
}

/// Whether a cell has the cases to support a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    /// It has no cases.
    Empty,
    /// It has fewer than [`ENOUGH`].
    TooSmall,
    /// It has enough.
    Enough,
}

impl Support {
    pub(crate) fn of(rate: &Rate) -> Self {
        match rate.total {
            0 => Self::Empty,
            1..ENOUGH => Self::TooSmall,
            _ => Self::Enough,
        }
    }
}

/// One case family in one slice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The case family.
    pub family: String,
    /// Such as `layout`.
    pub slice: String,
    /// Such as `house_2019`.
    pub value: String,
    /// Whether it has the cases to support a claim.
    pub support: Support,
    /// The share whose rows all match.
    pub row_exact: Rate,
}

fn members<'a>(
    cases: &'a [CaseScore],
    slice: &'a str,
    value: &'a str,
) -> impl Iterator<Item = &'a CaseScore> {
    cases.iter().filter(move |case| case.slices.get(slice).is_some_and(|own| own == value))
}

pub(super) fn slices(cases: &[CaseScore]) -> Vec<Slice> {
    let known: BTreeSet<(&String, &String)> = cases.iter().flat_map(|case| &case.slices).collect();
    let slice = |(slice, value): (&String, &String)| Slice {
        row_exact: members(cases, slice, value).map(|case| case.row_exact).collect(),
        value_exact: members(cases, slice, value).map(|case| case.value_exact).collect(),
        slice: slice.clone(),
        value: value.clone(),
    };
    known.into_iter().map(slice).collect()
}

pub(super) fn coverage(cases: &[CaseScore], slices: &[Slice]) -> Vec<Cell> {
    fn family_of(case: &CaseScore) -> &str {
        case.family.as_deref().unwrap_or(NO_FAMILY)
    }
    let families: BTreeSet<&str> = cases.iter().map(family_of).collect();
    let cell = |family: &str, Slice { slice, value, .. }: &Slice| {
        let own = members(cases, slice, value).filter(|case| family_of(case) == family);
        let row_exact = own.map(|case| case.row_exact).collect();
        let (family, slice, value) = (family.to_owned(), slice.clone(), value.clone());
        Cell { family, slice, value, support: Support::of(&row_exact), row_exact }
    };
    families.into_iter().flat_map(|family| slices.iter().map(move |slice| cell(family, slice))).collect()
}
