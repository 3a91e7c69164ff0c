//! `affiant eval run` on a set of questions about filings.

use std::path::Path;

use affiant_engine::Reader;
use affiant_eval::Problem;
use affiant_eval::questions::{self, Score};

use super::args::RunArgs;
use super::print;
use super::stop::Stop;
use crate::ask::answering::{add, answer_each};
use crate::flags::model;
use crate::output::ruled;
use crate::terminal::{Ending, plain, say};

fn summary(score: &Score) -> String {
    let mut table = ruled();
    let rows = score.rates().into_iter().map(|(_, title, rate)| {
        [title.to_owned(), rate.percent(), format!("{} of {}", rate.hits, rate.total), rate.interval()]
    });
    table.set_header(["Measure", "Rate", "Count", "95% interval"]).add_rows(rows);
    let mistakes: String = score
        .cases
        .iter()
        .filter_map(|it| Some(format!("\n {}: {}", plain(&it.question), plain(it.mistake.as_ref()?))))
        .collect();
    format!("{} questions\n\n{}\n{mistakes}\n", score.cases.len(), table.trim_fmt())
}

pub(super) fn run(args: &RunArgs, key: &Path, reader: &Reader) -> Result<Ending, Stop> {
    let all = questions::load(key, true)?;
    let folder = key.with_file_name("filings");
    let paths = if all.iter().any(|it| it.file.is_none()) { vec![folder] } else { Vec::new() };
    let filings = args.filings.filings(&args.model).map_err(|it| Problem::in_file(key, it))?;
    let mut filings = filings.isolate(args.reading.limits.isolation()).reader(reader.clone());
    let (mut has_failures, mut answers) = (add(&mut filings, &paths)?, Vec::new());
    has_failures |= answer_each(&filings, &all, |_, result| {
        answers.push(result.ok().and_then(|it| serde_json::to_value(it).ok()).unwrap_or_default());
        Ok(())
    })?;
    model::report(reader.language_model());
    let (score, ending) = (Score::new(&all, &answers), Ending::of(has_failures));
    let figures = score.figures();
    let shortfalls: Vec<Option<String>> =
        args.result.require.iter().map(|it| it.among(&figures)).collect::<Result<_, _>>()?;
    if let Some(file) = &args.result.report {
        std::fs::write(file, affiant_eval::report::questions(&score))
            .map_err(|error| Problem::in_file(file, error))?;
    }
    let printed = print::either(args.result.view.format, &score.to_json(), |_| summary(&score));
    shortfalls.iter().flatten().for_each(|shortfall| say(format_args!("error: {shortfall}")));
    if shortfalls.iter().any(Option::is_some) { Ok(Ending::FellShort) } else { Ok(printed.map(|()| ending)?) }
}
