//! The commands that look at recorded runs.

use std::io::{self, Write};
use std::path::Path;

use affiant_eval::compare::{self, Verdict};
use affiant_eval::report::{self, Subject};
use affiant_eval::run::{Header, Store};
use affiant_eval::{Problem, Run};

use super::args::{CompareArgs, View, ViewArgs};
use super::print::{self, Listed};
use super::stop::Stop;
use crate::terminal::{Ending, plain, say};

/// A damaged record is named and left out.
fn finished(store: &Store, header: &Header) -> Option<Run> {
    store.finished(header)?.inspect_err(|problem| say(plain(&format!("warning: {problem}")))).ok()
}

pub(super) fn history(args: &ViewArgs) -> Result<Ending, Stop> {
    let store = args.runs.store();
    let listed = |header: Header| {
        let score = finished(&store, &header).map(|run| run.score);
        Listed {
            header,
            finished: score.is_some(),
            row_exact: score.as_ref().map(|score| score.rates.row_exact),
            value_exact: score.as_ref().map(|score| score.rates.value_exact),
            false_nil: score.as_ref().map(|score| score.false_nil),
            failed: score.as_ref().map(|score| score.failed),
        }
    };
    let mut runs: Vec<Listed> = store.headers().into_iter().map(listed).collect();
    runs.sort_by(|a, b| a.header.reader.kind.cmp(&b.header.reader.kind));
    match args.format {
        View::Jsonl => runs.iter().try_for_each(|run| print::either(View::Jsonl, run, |_| String::new()))?,
        format => print::either(format, &runs, |runs| print::history(runs))?,
    }
    Ok(Ending::AllRead)
}

fn not_alike(name: &str, differences: &[String]) -> Problem {
    let message = format!(
        "the runs are not of the same data and scorer, so they can't be compared ({}); `affiant eval rescore` scores a run against today's key",
        differences.join("; ")
    );
    Problem::in_file(name.as_ref(), message)
}

pub(super) fn compare(args: &CompareArgs) -> Result<Ending, Stop> {
    let store = args.view.runs.store();
    let (baseline, candidate) = (store.find(&args.baseline)?, store.find(&args.candidate)?);
    let alike = store.headers().into_iter().filter(|header| header.guards == baseline.header.guards);
    let recorded: Vec<Run> = alike.filter_map(|header| finished(&store, &header)).collect();
    let mut comparison =
        compare::compare(&baseline, &candidate, &recorded).map_err(|it| not_alike(&args.candidate, &it))?;
    comparison.figures.retain(|figure| !args.ignore.iter().any(|start| figure.name.starts_with(start)));
    let printed = print::either(args.view.format, &comparison, print::comparison);
    let fails = |verdict| verdict == Verdict::Worse || (verdict == Verdict::Better && !args.allow_better);
    let outside: Vec<&str> =
        comparison.figures.iter().filter(|it| fails(it.verdict)).map(|it| it.name.as_str()).collect();
    if outside.is_empty() {
        return Ok(printed.map(|()| Ending::AllRead)?);
    }
    say(format_args!("error: outside their bands: {}", outside.join(", ")));
    Ok(Ending::FellShort)
}

pub(super) fn write_report(file: &Path, subjects: &[Subject]) -> Result<(), Problem> {
    std::fs::write(file, report::html(subjects))
        .map_err(|error| Problem::in_file(file, format!("it can't be written: {error}")))?;
    say(plain(&format!("Wrote the report to {}.", file.display())));
    Ok(())
}

pub(super) fn report(names: &[String], out: Option<&Path>, store: &Store) -> Result<Ending, Stop> {
    let runs: Vec<Run> = names.iter().map(|name| store.find(name)).collect::<Result<_, _>>()?;
    for (name, run) in names.iter().zip(&runs) {
        compare::compare(&runs[0], run, &[]).map_err(|differences| not_alike(name, &differences))?;
    }
    let replies: Vec<_> = names.iter().zip(&runs).map(|(name, run)| store.replies(name, run)).collect();
    let subjects: Vec<Subject> =
        runs.iter().zip(&replies).map(|(run, replies)| Subject { run, replies }).collect();
    match out {
        Some(file) => write_report(file, &subjects)?,
        None => io::stdout().write_all(report::html(&subjects).as_bytes())?,
    }
    Ok(Ending::AllRead)
}
