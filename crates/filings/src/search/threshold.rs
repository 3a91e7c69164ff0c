//! The confidence below which passages are no answer, fitted on questions whose answers are known.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// One question that passages had to answer.
#[derive(Debug, Clone)]
pub struct Trial {
    /// Whose filing it is about.
    pub company: String,
    /// What the search gave it.
    pub confidence: f32,
    /// Whether the filing answers it.
    pub is_answerable: bool,
}

/// A threshold, with what it was fitted for and how it does on companies that it has not seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The models that ranked the passages.
    pub search: String,
    /// The least confidence that gives an answer.
    pub threshold: f32,
    /// How many answerable questions it was fitted on.
    pub answerable: usize,
    /// How many unanswerable ones.
    pub unanswerable: usize,
    /// How many companies they are about.
    pub companies: usize,
    /// Answerable questions refused when each company in turn is left out of the fit. One company gives none.
    pub held_out_refused: Option<usize>,
    /// Unanswerable questions answered in the same way.
    pub held_out_answered: Option<usize>,
}

/// The cut with the least error, where a wrong answer weighs twice what a needless refusal does. It lies midway in its gap.
fn cut(trials: &[&Trial]) -> Option<f32> {
    let count = |is_answerable: bool, is_wrong: &dyn Fn(f32) -> bool| {
        trials.iter().filter(|it| it.is_answerable == is_answerable && is_wrong(it.confidence)).count()
    };
    let (yes, no) = (count(true, &|_| true), count(false, &|_| true));
    let mut scores: Vec<f32> = trials.iter().map(|it| it.confidence).collect();
    scores.sort_by(f32::total_cmp);
    let cuts = scores.windows(2).rev().map(|pair| pair[0].midpoint(pair[1])).filter(|_| yes > 0 && no > 0);
    cuts.min_by_key(|&cut| count(true, &|it| it < cut) * no + 2 * count(false, &|it| it >= cut) * yes)
}

impl Calibration {
    /// There is none unless the trials are of both kinds.
    pub fn fit(search: &str, trials: &[Trial]) -> Option<Self> {
        let companies: BTreeSet<&str> = trials.iter().map(|it| &*it.company).collect();
        let without =
            |company: &str| cut(&trials.iter().filter(|it| it.company != company).collect::<Vec<_>>());
        let errors = |is_answerable: bool| {
            let own = trials.iter().filter(|it| it.is_answerable == is_answerable);
            own.map(|it| Some(usize::from((it.confidence >= without(&it.company)?) != is_answerable))).sum()
        };
        let answerable = trials.iter().filter(|it| it.is_answerable).count();
        Some(Self {
            search: search.to_owned(),
            threshold: cut(&trials.iter().collect::<Vec<_>>())?,
            answerable,
            unanswerable: trials.len() - answerable,
            companies: companies.len(),
            held_out_refused: errors(true),
            held_out_answered: errors(false),
        })
    }

    /// Those that ship with affiant.
    pub fn built_in() -> Vec<Self> {
        serde_json::from_str(include_str!("../../data/thresholds.json")).expect("they were written by `fit`")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_that_on_companies_left_out_of_the_fit() {
        let trials = [("a", 0.2, false), ("a", 0.4, true), ("b", 0.35, false), ("b", 0.9, true)].map(
            |(company, confidence, is_answerable)| Trial {
                company: company.to_owned(),
                confidence,
                is_answerable,
            },
        );
        let fit = Calibration::fit("bm25", &trials).unwrap();
        assert_eq!((fit.threshold, fit.held_out_refused, fit.held_out_answered), (0.375, Some(1), Some(1)));
        assert_eq!(Calibration::fit("bm25", &trials[..1]), None);
    }
}
