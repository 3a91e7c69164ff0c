//! Trains the labeller that tells print from answers in a lone file. Each return's blank gives the labels.

use affiant_declarations::learning::{self, SLOTS, STEP};

use crate::regression::{Case, Fit};
use crate::rounds::Round;

const FIT: Fit =
    Fit { features: SLOTS, passes: 6, rate: 0.03, decay: 0.0005, dropout: 3, is_against: |_| false };

/// The content of the weights' file. Prints how well forms are labelled that were left out of the fit.
pub(crate) fn train(rounds: &[Round]) -> Vec<u8> {
    let cases = |round: &Round| {
        let blank = round.blank.as_ref()?;
        Some(round.returns.iter().flat_map(|it| learning::segments(&it.1, blank)).collect())
    };
    let forms: Vec<Vec<Case>> = rounds.iter().filter_map(cases).collect();
    let tried = FIT.held_out(&forms, 3);
    for (label, name) in [(true, "entered"), (false, "printed")] {
        let own = || tried.iter().filter(|it| it.1 == label);
        let right = own().filter(|it| (it.0 > 0.5) == label).count();
        println!(
            "labeller: {right} of {} {name} segments are right, on {} forms held out in turn",
            own().count(),
            forms.len()
        );
    }
    let weights = FIT.weights(&forms.iter().flatten().collect::<Vec<_>>());
    weights.into_iter().map(|it| ((it / STEP).round() as i8).cast_unsigned()).collect()
}
