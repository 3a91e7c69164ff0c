//! The chance that a row is right, and the doubt that follows from a low one.
//!
//! It is a logistic regression over a row's [`Sign`]s. `scripts/train.sh` fits the weights on forms that the reader
//! was never mended against, and must be run after any change to the signs.

pub(crate) mod observe;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use affiant_core::Outcome;

use crate::record::Row;
use crate::sign::{Sign, Signs};

/// A row that is less likely than this to be right has a doubt.
pub const SURE: f64 = 0.9;

/// A sign that weighs no more than this is not given as the cause of a doubt.
const SLIGHT: f64 = 0.1;

static WEIGHTS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let named: BTreeMap<String, f64> =
        toml::from_str(include_str!("../../weights/confidence.toml")).expect("the weights are valid TOML");
    Sign::ALL.iter().map(|it| named.get(it.name()).copied().unwrap_or_default()).collect()
});

/// Gives a row its confidence, from its own signs and those of its return.
pub(crate) fn rate(row: &mut Row, shared: Signs) {
    row.signs = row.signs | shared;
    row.signs = row.signs | observe::outcome(row);
    let weight = |sign: &Sign| WEIGHTS[*sign as usize];
    let odds: f64 = row.signs.iter().map(|it| weight(&it)).sum();
    // No reading is certain, and none that is given is certainly wrong.
    row.confidence = (1000.0 / (1.0 + (-odds).exp())).round().clamp(1.0, 999.0) / 1000.0;
    if row.confidence < SURE && row.doubts.is_empty() {
        let against = row.signs.iter().filter(|it| {
            it.doubt().is_some()
                && (weight(it) < -SLIGHT || [Sign::Blank, Sign::Missing, Sign::Withheld].contains(it))
        });
        let worst = against.min_by(|a, b| weight(a).total_cmp(&weight(b))).and_then(Sign::doubt);
        row.doubts.push(worst.unwrap_or("answers like this one are sometimes misread").to_owned());
    }
}

/// Whether a row is one that a model could improve, and the rules are not sure of.
pub(crate) fn is_low(row: &Row) -> bool {
    row.outcome() == Outcome::Ambiguous && !row.doubts().is_empty()
        || row.outcome() == Outcome::Extracted && row.confidence() < SURE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_were_fitted_to_these_signs() {
        let named: BTreeMap<String, f64> =
            toml::from_str(include_str!("../../weights/confidence.toml")).unwrap();
        let mut names: Vec<&str> = Sign::ALL.iter().map(|it| it.name()).collect();
        names.sort_unstable();
        assert_eq!(named.keys().collect::<Vec<_>>(), names);
    }
}
