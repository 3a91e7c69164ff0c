//! Two runs side by side, and whether they differ by more than the recorded runs do among themselves.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::run::finished::Run;
use crate::score::case::CaseScore;
use crate::score::mistake::Mistake;

/// Fewer runs than this show no spread worth trusting.
const RUNS_FOR_A_SPREAD: usize = 3;
/// A busy machine moves a time by this many milliseconds, whatever the reader does.
const TIMER_NOISE: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// A share of so many cases.
    Rate(usize),
    /// Mistakes.
    Count,
    Tokens,
    Latency,
}

/// A figure that runs are compared on.
pub struct Figure {
    /// Its name in JSON.
    pub name: String,
    /// Null if it was not measured.
    pub value: Option<f64>,
    unit: Unit,
}

/// The figures of a run.
pub fn figures(run: &Run) -> Vec<Figure> {
    let figure = |name: &str, value, unit| Figure { name: name.to_owned(), value, unit };
    let rates = run.score.rates.named().into_iter().filter(|(name, ..)| !name.ends_with("_flagged"));
    let planted =
        |count: fn(&crate::planted::Counts) -> usize| run.planted.as_ref().map(|it| count(&it.all) as f64);
    rates
        .map(|(name, _, rate)| figure(name, rate.rate, Unit::Rate(rate.total)))
        .chain(run.score.counts().map(|(name, _, count)| figure(name, Some(count as f64), Unit::Count)))
        .chain([
            figure("planted_nils", planted(|counts| counts.turned_nil.hits), Unit::Count),
            figure("planted_items_lost", planted(|counts| counts.lost_items.hits), Unit::Count),
            figure("input_tokens", run.tokens.input.map(|count| count as f64), Unit::Tokens),
            figure("output_tokens", run.tokens.output.map(|count| count as f64), Unit::Tokens),
            figure("latency_median", run.latency_ms.median, Unit::Latency),
            figure("latency_p95", run.latency_ms.p95, Unit::Latency),
        ])
        .collect()
}

/// Where a figure fell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Inside its band.
    Within,
    /// Outside it, on the good side.
    Better,
    /// Outside it, on the bad side.
    Worse,
    /// It was not measured in both runs, or too few runs are recorded to give it a band.
    NotJudged,
}

/// One figure in both runs.
#[derive(Debug, Clone, Serialize)]
pub struct Moved {
    /// The figure.
    pub name: String,
    /// In the first run.
    pub baseline: Option<f64>,
    /// In the second.
    pub candidate: Option<f64>,
    /// The lowest and highest that count as no change.
    pub band: Option<[f64; 2]>,
    /// Where it fell.
    pub verdict: Verdict,
}

/// A document that the two runs got differently wrong.
#[derive(Debug, Clone, Serialize)]
pub struct Changed {
    /// The case.
    pub id: String,
    /// Mistakes that only the second run makes.
    pub new: Vec<String>,
    /// Mistakes that only the first run makes.
    pub mended: Vec<String>,
}

/// Two runs, compared.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The first run's id.
    pub baseline: String,
    /// The second run's id.
    pub candidate: String,
    /// How many runs the bands come from.
    pub band_runs: usize,
    /// Each figure.
    pub figures: Vec<Moved>,
    /// How the readers differ.
    pub reader_changes: Vec<String>,
    /// The documents that differ.
    pub cases: Vec<Changed>,
}

/// Each entry on which two descriptions differ.
fn changes(before: &impl Serialize, after: &impl Serialize) -> Vec<String> {
    fn entries(value: serde_json::Value, name: String, into: &mut BTreeMap<String, String>) {
        match value {
            serde_json::Value::Object(map) => {
                map.into_iter().for_each(|(name, value)| entries(value, name, into))
            }
            value => into.extend(crate::rubric::text_of(&value).map(|text| (name, text))),
        }
    }
    let [before, after] = [serde_json::to_value(before), serde_json::to_value(after)].map(|value| {
        let mut all = BTreeMap::new();
        entries(value.unwrap_or_default(), String::new(), &mut all);
        all
    });
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let shown =
        |text: Option<&String>| text.map_or("unset".to_owned(), |text| text.chars().take(40).collect());
    let changed = names.into_iter().filter(|&name| before.get(name) != after.get(name));
    changed.map(|name| format!("{name}: {} -> {}", shown(before.get(name)), shown(after.get(name)))).collect()
}

/// `seen` is the figure in each recorded run of the baseline's reader, the baseline among them.
fn band(figure: &Figure, seen: &[f64], is_deterministic: bool) -> Option<[f64; 2]> {
    let value = figure.value?;
    let (low, high) = seen.iter().fold((value, value), |(low, high), &it| (low.min(it), high.max(it)));
    let repeats = is_deterministic || (seen.len() > 1 && low == high);
    let spread = |least: f64| {
        let margin = (high - low).max(least);
        (seen.len() >= RUNS_FOR_A_SPREAD).then_some([(low - margin).max(0.0), high + margin])
    };
    match figure.unit {
        Unit::Latency => spread(TIMER_NOISE),
        _ if repeats => Some([value; 2]),
        Unit::Tokens => spread(0.0),
        Unit::Rate(total) => {
            Some([(value - 1.0 / total as f64).max(0.0), (value + 1.0 / total as f64).min(1.0)])
        }
        Unit::Count => Some([(value - 1.0).max(0.0), value + 1.0]),
    }
}

fn changed(before: &CaseScore, after: &CaseScore) -> Option<Changed> {
    let only = |own: &CaseScore, other: &CaseScore| -> Vec<String> {
        let others: Vec<String> = other.mistakes.iter().map(Mistake::summary).collect();
        own.mistakes.iter().map(Mistake::summary).filter(|mistake| !others.contains(mistake)).collect()
    };
    let (new, mended) = (only(after, before), only(before, after));
    (new.len() + mended.len() > 0).then(|| Changed { id: after.id.clone(), new, mended })
}

/// Compares two runs, with bands from the `recorded` ones. The error lists the guards that disagree.
pub fn compare(baseline: &Run, candidate: &Run, recorded: &[Run]) -> Result<Comparison, Vec<String>> {
    let (first, second) = (&baseline.header, &candidate.header);
    if first.guards != second.guards {
        return Err(changes(&first.guards, &second.guards));
    }
    let is_peer = |run: &&Run| {
        let header = &run.header;
        header.guards == first.guards
            && header.reader == first.reader
            && header.rescored_from.is_none()
            && ![&first.started, &second.started].contains(&&header.started)
    };
    let peers: Vec<Vec<Figure>> = recorded.iter().filter(is_peer).chain([baseline]).map(figures).collect();
    let moved = |(at, (before, after)): (usize, (Figure, Figure))| {
        let seen: Vec<f64> = peers.iter().filter_map(|figures| figures[at].value).collect();
        let band = band(&before, &seen, first.reader.is_deterministic());
        // Rates are stored to six places.
        let verdict = match band.zip(after.value) {
            None => Verdict::NotJudged,
            Some(([low, high], value)) if (low - 1.5e-6..=high + 1.5e-6).contains(&value) => Verdict::Within,
            Some(([low, _], value)) if (value < low) == matches!(before.unit, Unit::Rate(_)) => {
                Verdict::Worse
            }
            Some(_) => Verdict::Better,
        };
        Moved { name: before.name, baseline: before.value, candidate: after.value, band, verdict }
    };
    let earlier: BTreeMap<&str, &CaseScore> =
        baseline.score.cases.iter().map(|case| (case.id.as_str(), case)).collect();
    Ok(Comparison {
        baseline: first.id.clone(),
        candidate: second.id.clone(),
        band_runs: peers.len(),
        figures: figures(baseline).into_iter().zip(figures(candidate)).enumerate().map(moved).collect(),
        reader_changes: changes(&first.reader, &second.reader),
        cases: candidate
            .score
            .cases
            .iter()
            .filter_map(|case| changed(earlier.get(case.id.as_str())?, case))
            .collect(),
    })
}
