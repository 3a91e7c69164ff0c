//! Whether a reader's confidence can be trusted: how often the rows that it is so sure of are right.

use serde::{Deserialize, Serialize};

use super::case::CaseScore;
use crate::rate::Rate;

/// Where the bands of confidence start.
const STARTS: [f64; 6] = [0.0, 0.5, 0.8, 0.9, 0.95, 0.98];

/// The rows whose confidence is in one range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Band {
    /// The least confidence in it.
    pub from: f64,
    /// The confidence at which the next starts.
    pub to: f64,
    /// The mean confidence of its rows, if it has any.
    pub expected: Option<f64>,
    /// Its rows that are in the key, and from whose section nothing was dropped.
    pub right: Rate,
}

/// A reader's confidence and doubts, held against the key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Each band. There are none for a reader that gives no confidence.
    pub bands: Vec<Band>,
    /// Documents with no doubt or warning.
    pub undoubted: Rate,
    /// Of those, the ones with a wrong row.
    pub wrong_undoubted: Rate,
}

impl Calibration {
    /// `rows` is each row's confidence, and whether it is right.
    pub(super) fn new(rows: &[(f64, bool)], cases: &[CaseScore]) -> Self {
        let band = |(at, &from): (usize, &f64)| {
            let next = STARTS.get(at + 1).copied();
            let own = || rows.iter().filter(|it| it.0 >= from && next.is_none_or(|to| it.0 < to));
            let right: Rate = own().map(|it| it.1).collect();
            let mean = own().map(|it| it.0).sum::<f64>() / right.total as f64;
            let expected = (right.total > 0).then(|| (mean * 1e4).round() / 1e4);
            Band { from, to: next.unwrap_or(1.0), expected, right }
        };
        let is_undoubted = |case: &CaseScore| !case.flagged && !case.warned;
        Self {
            bands: STARTS.iter().enumerate().filter(|_| !rows.is_empty()).map(band).collect(),
            undoubted: cases.iter().map(is_undoubted).collect(),
            wrong_undoubted: cases.iter().filter(|it| is_undoubted(it)).map(|it| !it.row_exact).collect(),
        }
    }
}
