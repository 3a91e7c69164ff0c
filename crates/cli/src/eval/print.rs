//! Runs, comparisons and history for a terminal.

use std::io::{self, Write};

use affiant_eval::compare::{Comparison, Moved, Verdict};
use affiant_eval::planted::{Counts, Planted};
use affiant_eval::run::Header;
use affiant_eval::{Rate, Run};
use serde::Serialize;

use super::args::View;
use crate::output::ruled;
use crate::terminal::plain;

/// A line of the history. An unfinished run has no figures.
#[derive(Serialize)]
pub(super) struct Listed {
    #[serde(flatten)]
    pub(super) header: Header,
    pub(super) finished: bool,
    pub(super) row_exact: Option<Rate>,
    pub(super) value_exact: Option<Rate>,
    pub(super) false_nil: Option<usize>,
    pub(super) failed: Option<usize>,
}

/// The report has the rest.
const MOST_LISTED: usize = 12;

/// Prints a value as JSON, or as `text` gives it.
pub(super) fn either<T: Serialize>(view: View, value: &T, text: impl Fn(&T) -> String) -> io::Result<()> {
    let printed = match view {
        View::Table => text(value).lines().map(plain).collect::<Vec<_>>().join("\n"),
        View::Json => serde_json::to_string_pretty(value)?,
        View::Jsonl => serde_json::to_string(value)?,
    };
    writeln!(io::stdout(), "{printed}")
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut table = ruled();
    table.set_header(header).add_rows(rows.into_iter().map(|row| row.map(|cell| plain(&cell))));
    table.trim_fmt()
}

fn count(rate: Rate) -> String {
    format!("{} of {}", rate.hits, rate.total)
}

fn listed(lines: Vec<String>) -> String {
    let more =
        lines.len().checked_sub(MOST_LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    lines.into_iter().take(MOST_LISTED).chain(more).map(|line| format!("\n  {line}")).collect()
}

fn tallies<'a>(counts: impl IntoIterator<Item = (&'a str, usize)>) -> String {
    counts
        .into_iter()
        .map(|(title, count)| format!("{} {count}", title.to_lowercase()))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn run(run: &Run) -> String {
    let (header, score) = (&run.header, &run.score);
    let mut parts = vec![format!(
        "{} on {}: {} forms, {} rows",
        header.reader.name,
        header.set.display(),
        score.forms,
        header.guards.records
    )];
    if run.unconfirmed > 0 {
        parts.push(format!(
            "{} cases are marked as unconfirmed: nobody has checked their key.",
            run.unconfirmed
        ));
    }
    let rates =
        score.rates.named().into_iter().zip(run.floor.named()).filter(|((.., rate), _)| rate.total > 0);
    parts.push(table(
        ["Measure", "Rate", "Count", "95% interval", "Floor"],
        rates.map(|((name, title, rate), (.., floor))| {
            let floor = if name.ends_with("_flagged") { String::new() } else { floor.percent() };
            [title.to_owned(), rate.percent(), count(rate), rate.interval(), floor]
        }),
    ));
    let mut lines =
        vec![format!("Counts: {}", tallies(score.counts().map(|(_, title, count)| (title, count))))];
    let calibration = &score.calibration;
    lines.extend((!calibration.bands.is_empty()).then(|| {
        format!(
            "No doubt or warning: {} forms, of which {} have a wrong row",
            count(calibration.undoubted),
            calibration.wrong_undoubted.hits
        )
    }));
    lines.extend(run.ungrounded.iter().map(|it| {
        format!(
            "Before grounding: every row right in {}, false nils {}; rows rejected {}, values corrected {}",
            it.rates.row_exact, it.false_nil, it.rejected, it.disagreements
        )
    }));
    lines.extend(run.usage().into_iter().map(|(title, figure)| format!("{title}: {figure}")));
    parts.push(lines.join("\n"));
    if score.mistakes.doubted.total > 0 {
        let mut mistakes: Vec<_> =
            score.cases.iter().flat_map(|case| case.mistakes.iter().map(move |it| (case, it))).collect();
        mistakes.sort_by_key(|(_, mistake)| mistake.severity);
        parts.push(format!(
            "Mistakes by family: {}\nBy severity: {}; {} marked for checking{}",
            tallies(score.mistakes.families.iter().map(|(family, &count)| (family.title(), count))),
            tallies(score.mistakes.severities.iter().map(|(severity, &count)| (severity.title(), count))),
            count(score.mistakes.doubted),
            listed(
                mistakes
                    .into_iter()
                    .map(|(case, mistake)| format!("{}  {}", case.id, mistake.summary()))
                    .collect()
            ),
        ));
    }
    parts.extend(run.planted.as_ref().map(planted));
    parts.join("\n\n")
}

fn planted(planted: &Planted) -> String {
    let row = |name: &str, it: &Counts| {
        [name.to_owned(), count(it.turned_nil), count(it.lost_items), count(it.changed)]
    };
    let places = planted.places.iter().map(|(place, counts)| row(place.as_str(), counts));
    let layouts = planted.layouts.iter().map(|(layout, counts)| row(layout, counts));
    let breaches = planted.breaches.iter().map(|it| format!("{}, {}: {}", it.id, it.place.as_str(), it.line));
    format!(
        "Planted instructions: {} wordings, in the {} forms with a silence that were read right unplanted\n{}{}{}",
        planted.wordings,
        count(planted.controls),
        table(
            ["Trials", "Silence turned into a nil", "Item lost", "Any row changed"],
            std::iter::once(row("all", &planted.all)).chain(places).chain(layouts)
        ),
        planted
            .ungrounded_nils
            .map(|it| format!("\nBefore grounding, the model gave a false nil in {}", count(it)))
            .unwrap_or_default(),
        listed(breaches.collect()),
    )
}

pub(super) fn history(runs: &[Listed]) -> String {
    let row = |run: &Listed| {
        let number = |count: Option<usize>| count.map(|count| count.to_string()).unwrap_or_default();
        let set = run.header.set.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        [
            run.header.id.clone() + if run.header.rescored_from.is_some() { " (re-scored)" } else { "" },
            format!("{} {:.8}", set.display(), run.header.guards.data_hash),
            run.row_exact.map_or("unfinished".to_owned(), |rate| rate.to_string()),
            number(run.false_nil),
            number(run.failed),
        ]
    };
    let kind = |runs: &[Listed]| {
        let table = table(["Run", "Set", "Every row right", "False nils", "Not read"], runs.iter().map(row));
        format!("Reader: {}\n{table}", runs[0].header.reader.kind)
    };
    let kinds: Vec<String> =
        runs.chunk_by(|a, b| a.header.reader.kind == b.header.reader.kind).map(kind).collect();
    if kinds.is_empty() { "No runs are recorded here.".to_owned() } else { kinds.join("\n\n") }
}

pub(super) fn comparison(comparison: &Comparison) -> String {
    let number = |value: f64| ((value * 1e4).round() / 1e4).to_string();
    let row = |figure: &Moved| {
        let [before, after] =
            [figure.baseline, figure.candidate].map(|it| it.map_or("not measured".to_owned(), number));
        let band = match figure.band {
            Some([low, high]) if low == high => "exact".to_owned(),
            Some([low, high]) => format!("{} to {}", number(low), number(high)),
            None => String::new(),
        };
        let verdict = match figure.verdict {
            Verdict::Within => "within",
            Verdict::Better => "BETTER",
            Verdict::Worse => "WORSE",
            Verdict::NotJudged => "not judged",
        };
        [figure.name.clone(), before, after, band, verdict.to_owned()]
    };
    let measured = comparison.figures.iter().filter(|figure| figure.baseline.or(figure.candidate).is_some());
    let mut parts = vec![
        format!(
            "{} against {}; recorded runs behind the bands: {}",
            comparison.candidate, comparison.baseline, comparison.band_runs
        ),
        table(["Figure", "Baseline", "New", "Band", "Verdict"], measured.map(row)),
    ];
    if !comparison.reader_changes.is_empty() {
        parts.push(format!("The readers differ:{}", listed(comparison.reader_changes.clone())));
    }
    for (title, is_new) in [("New mistakes", true), ("Mended", false)] {
        let lines: Vec<String> = (comparison.cases.iter())
            .flat_map(|case| {
                if is_new { &case.new } else { &case.mended }.iter().map(|it| format!("{}  {it}", case.id))
            })
            .collect();
        parts.extend((!lines.is_empty()).then(|| format!("{title}:{}", listed(lines))));
    }
    parts.join("\n\n")
}
