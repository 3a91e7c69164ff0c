//! Guards and bands.

use affiant_eval::Run;
use affiant_eval::compare::{Verdict, compare};
use serde_json::{Value, json};

use crate::{key, load, run};

/// A run of ten forms, of which so many are not read.
fn missing(kind: &str, unread: usize, latency: f64) -> Run {
    let keys: Vec<Value> =
        (0..10).map(|id| json!({"id": id, "file": "a.txt", "rows": key()["rows"]})).collect();
    let set =
        load(&[("gold.jsonl", &keys.iter().map(|key| format!("{key}\n")).collect::<String>())]).unwrap();
    let mut run = run(&set, kind, &keys[..10 - unread]);
    run.latency_ms.median = Some(latency);
    run
}

fn verdict(figure: &str, baseline: &Run, candidate: &Run, recorded: &[Run]) -> Verdict {
    compare(baseline, candidate, recorded)
        .unwrap()
        .figures
        .iter()
        .find(|it| it.name == figure)
        .unwrap()
        .verdict
}

#[test]
fn a_figure_that_repeats_exactly_has_no_band() {
    let verdicts = [0, 1, 2]
        .map(|unread| verdict("row_exact", &missing("rules", 1, 1.0), &missing("rules", unread, 1.0), &[]));
    assert_eq!(verdicts, [Verdict::Better, Verdict::Within, Verdict::Worse]);
    let repeated = [missing("model", 1, 1.0)];
    assert_eq!(
        verdict("row_exact", &missing("model", 1, 1.0), &missing("model", 2, 1.0), &repeated),
        Verdict::Worse
    );
}

#[test]
fn a_rate_that_varies_may_move_by_one_case() {
    let (baseline, recorded) = (missing("model", 1, 1.0), [missing("model", 0, 1.0)]);
    let verdicts =
        [2, 3].map(|unread| verdict("row_exact", &baseline, &missing("model", unread, 1.0), &recorded));
    assert_eq!(verdicts, [Verdict::Within, Verdict::Worse]);
}

#[test]
fn latency_is_judged_by_the_spread_of_the_same_readers_runs() {
    let baseline = missing("model", 0, 1000.0);
    let recorded = [missing("model", 0, 900.0), missing("model", 0, 1100.0), missing("rules", 0, 9000.0)];
    let judged =
        |latency, recorded| verdict("latency_median", &baseline, &missing("model", 0, latency), recorded);
    assert_eq!([judged(1250.0, &recorded), judged(1400.0, &recorded)], [Verdict::Within, Verdict::Worse]);
    assert_eq!(judged(1400.0, &recorded[1..]), Verdict::NotJudged);
}

#[test]
fn what_differed_is_shown_and_other_data_is_refused() {
    let (baseline, mut candidate) = (missing("rules", 0, 1.0), missing("hybrid", 1, 1.0));
    let comparison = compare(&baseline, &candidate, &[]).unwrap();
    assert_eq!(comparison.reader_changes, ["kind: rules -> hybrid"]);
    assert_eq!(
        (comparison.cases[0].id.as_str(), &comparison.cases[0].new[..]),
        ("9", &["the document was not read".to_owned()][..])
    );
    candidate.header.guards.scorer += 1;
    assert!(compare(&baseline, &candidate, &[]).unwrap_err()[0].starts_with("scorer"));
}
