//! Fits the chance that a row is right. Each return is read with its blank, in its round, and alone.

use affiant_declarations::Settings;
use affiant_declarations::learning::{self, SURE, Sign};

use crate::regression::{Case, Fit};
use crate::rounds::Round;

const FIT: Fit = Fit {
    features: Sign::ALL.len(),
    passes: 60,
    rate: 0.08,
    decay: 0.01,
    dropout: 0,
    is_against: |at| Sign::ALL[at].doubt().is_some(),
};

/// One reading of one return.
struct Reading {
    is_alone: bool,
    /// Whether it has a warning, or a doubt that is not for its confidence.
    is_marked: bool,
    is_right: bool,
    rows: Vec<Case>,
}

fn readings(round: &Round) -> Vec<Reading> {
    let documents: Vec<_> = round.returns.iter().map(|it| &it.1).collect();
    let known = round.blank.iter().flat_map(|it| [vec![it.clone()], affiant_declarations::learn(&documents)]);
    let mut all = Vec::new();
    for (at, forms) in [Vec::new()].into_iter().chain(known).enumerate() {
        let settings = Settings { forms, ..Settings::default() };
        for (key, document) in &round.returns {
            let found = affiant_declarations::read(document, "", &settings).unwrap_or_default();
            let [read] = &found[..] else { continue };
            let marks = key.marks(read);
            let signs = read.rows().iter().map(|row| learning::signs(row).map(|it| it as u32).collect());
            let rows: Vec<Case> = signs.zip(marks.iter().copied()).collect();
            all.push(Reading {
                is_alone: at == 0,
                is_marked: !read.warnings().is_empty()
                    || rows.iter().any(|it| it.0.contains(&(Sign::Doubted as u32))),
                is_right: marks.iter().all(|&it| it),
                rows,
            });
        }
    }
    all
}

/// Prints how the chances hold on forms that were left out of the fit.
fn report(forms: &[Vec<Reading>], tried: &[(f32, bool)]) {
    for band in [0.0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 1.0].windows(2) {
        let own: Vec<_> = tried.iter().filter(|it| (band[0]..band[1]).contains(&it.0)).collect();
        let (said, right) = (own.iter().map(|it| it.0).sum::<f32>(), own.iter().filter(|it| it.1).count());
        println!(
            "confidence {:.2} to {:.2}: {right} of {} rows are right, and {said:.0} were expected",
            band[0],
            band[1],
            own.len()
        );
    }
    let mut rest = tried;
    let mut returns = Vec::new();
    for reading in forms.iter().flatten() {
        let (own, later) = rest.split_at(reading.rows.len());
        rest = later;
        returns.push((reading, own.iter().map(|it| it.0).fold(1.0, f32::min)));
    }
    for (is_alone, name) in [(false, "with a blank or a round"), (true, "alone")] {
        let own = || returns.iter().filter(|it| it.0.is_alone == is_alone);
        for least in [0.0, 0.8, 0.85, SURE as f32, 0.95] {
            let sure = || own().filter(|it| !it.0.is_marked && it.1 >= least);
            let wrong = sure().filter(|it| !it.0.is_right).count();
            println!(
                "{name}, with doubts under {least}: {} of {} returns have none, and {wrong} of those are wrong",
                sure().count(),
                own().count()
            );
        }
    }
}

/// The content of the weights' file.
pub(crate) fn train(rounds: &[Round]) -> String {
    let forms: Vec<Vec<Reading>> = rounds.iter().map(readings).collect();
    let cases: Vec<Vec<Case>> =
        forms.iter().map(|it| it.iter().flat_map(|it| it.rows.clone()).collect()).collect();
    report(&forms, &FIT.held_out(&cases, 7));
    let weights = FIT.weights(&cases.iter().flatten().collect::<Vec<_>>());
    let lines =
        Sign::ALL.iter().zip(weights).map(|(sign, weight)| format!("{} = {weight:.2}\n", sign.name()));
    "# What each sign adds to the log odds that a row is right. `scripts/train.sh` writes this file.\n"
        .to_owned()
        + &lines.collect::<String>()
}
