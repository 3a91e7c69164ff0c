//! `affiant ask`.

pub(crate) mod answering;
mod print;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant_core::Error;
use affiant_engine::{Filings, Indexed, Unreadable};
use affiant_eval::questions::{self, Question};
use affiant_filings::{Answer, Catalogue};
use clap::{ArgGroup, Args, ValueEnum};

use self::answering::{add, answer_each};
use crate::flags::filings::FilingArgs;
use crate::flags::limits::LimitArgs;
use crate::flags::model::{self, ModelArgs, ReaderChoice};
use crate::progress::Bar;
use crate::terminal::{Ending, plain, refuse, say, say_error};

#[derive(Args)]
#[command(group(ArgGroup::new("instead").args(["questions", "calibrate", "table", "index", "list_measures"])))]
pub(crate) struct AskArgs {
    /// The question, and then the filings: files, folders, or a Parquet or JSONL corpus
    #[arg(value_name = "QUESTION PATH", required_unless_present_any = ["questions", "calibrate", "list_measures"])]
    words: Vec<String>,
    /// Answer each line of a file, which has a `question` and may have a `file`
    #[arg(long, value_name = "FILE.jsonl")]
    questions: Option<PathBuf>,
    /// Fit the threshold for abstaining on such a file, whose lines also have a `kind`
    #[arg(long, value_name = "FILE.jsonl")]
    calibrate: Option<PathBuf>,
    /// Print these measures for each company and year as CSV
    #[arg(long, value_name = "MEASURE,...", value_delimiter = ',')]
    table: Vec<String>,
    /// Embed every passage of the filings now, and delete what is kept of files that are gone
    #[arg(long)]
    index: bool,
    /// Print the built-in measures as TOML
    #[arg(long)]
    list_measures: bool,
    /// How to print the answers
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// What words an answer from passages; figures are always computed in code
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    reader: ReaderChoice,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    filings: FilingArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The answer, its steps and its sources
    Table,
    /// One JSON object, or an array for --questions
    Json,
    /// One JSON object a line
    Jsonl,
}

fn printed(
    format: Format,
    question: &Question,
    result: &Result<Answer, Error>,
) -> serde_json::Result<String> {
    let value = match result {
        Ok(answer) if format == Format::Table => return Ok(print::answer(answer)),
        Ok(answer) if format == Format::Json => return serde_json::to_string_pretty(answer),
        Ok(answer) => return serde_json::to_string(answer),
        Err(_) if format == Format::Table => {
            return Ok(format!("{}\n! NOT READ\n", plain(&question.question)));
        }
        Err(error) => {
            let source = question.file.as_deref().unwrap_or(Path::new("")).to_string_lossy();
            let mut value = serde_json::to_value(Unreadable::new(&source, error.clone()))?;
            value["question"] = question.question.clone().into();
            value
        }
    };
    if format == Format::Json { serde_json::to_string_pretty(&value) } else { serde_json::to_string(&value) }
}

fn answer_all(filings: &Filings, questions: &[Question], format: Format, is_array: bool) -> io::Result<bool> {
    let mut separator = if is_array { "[\n" } else { "" };
    let has_failures = answer_each(filings, questions, |question, result| {
        write!(
            io::stdout(),
            "{separator}{}{}",
            printed(format, question, &result)?,
            if is_array { "" } else { "\n" }
        )?;
        separator = if is_array { ",\n" } else { "" };
        Ok(())
    })?;
    if is_array {
        writeln!(io::stdout(), "\n]")?;
    }
    Ok(has_failures)
}

/// Says whether any question failed, or nothing if no threshold could be fitted.
fn calibrate(filings: &Filings, questions: &[Question]) -> io::Result<Option<bool>> {
    let mut answers = Vec::new();
    let has_failures = answer_each(filings, questions, |question, result| {
        answers.extend(result.ok().map(|answer| (answer, question.is_answerable())));
        Ok(())
    })?;
    let Some((fitted, path)) = filings.calibrate(&answers)? else { return Ok(None) };
    writeln!(io::stdout(), "{}", serde_json::to_string(&fitted)?)?;
    say(plain(&print::calibration(&fitted, &path)));
    Ok(Some(has_failures))
}

fn index(filings: &Filings) -> bool {
    let (mut bar, mut has_failures) = (Bar::new(true), false);
    let Indexed { filings, passages, deleted, .. } = filings.index(|failure, progress| {
        has_failures |= failure.is_some();
        bar.aside(|| failure.iter().for_each(say_error));
        bar.show(progress);
    });
    drop(bar);
    say(format_args!(
        "Indexed {filings} filings with {passages} passages, and deleted {deleted} that are gone or changed."
    ));
    has_failures
}

pub(crate) fn run(args: &AskArgs) -> io::Result<Ending> {
    if args.list_measures {
        return io::stdout().write_all(Catalogue::built_in_toml().as_bytes()).map(|()| Ending::AllRead);
    }
    let is_one = args.questions.is_none() && args.calibrate.is_none() && args.table.is_empty() && !args.index;
    let paths: Vec<PathBuf> = args.words.iter().skip(usize::from(is_one)).map(PathBuf::from).collect();
    let questions = match args
        .questions
        .as_ref()
        .or(args.calibrate.as_ref())
        .map(|file| questions::load(file, args.calibrate.is_some()))
    {
        Some(Ok(questions)) => questions,
        Some(Err(problems)) => {
            return Ok(refuse(problems.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")));
        }
        None => args.words.iter().take(usize::from(is_one)).map(|it| Question::new(it)).collect(),
    };
    if paths.is_empty() && questions.iter().any(|it| it.file.is_none()) {
        return Ok(refuse(
            "name the filings to look in, as in: affiant ask \"What was revenue in 2024?\" filings/",
        ));
    }
    let ready =
        args.model.reader(args.reader).and_then(|reader| Ok((args.filings.filings(&args.model)?, reader)));
    let (mut filings, reader) = match ready {
        Ok((filings, reader)) => (filings.isolate(args.limits.isolation()).reader(reader.clone()), reader),
        Err(error) => return Ok(refuse(error)),
    };
    let mut has_failures = add(&mut filings, &paths)?;
    has_failures |= if args.index {
        index(&filings)
    } else if !args.table.is_empty() {
        let rows =
            filings.table(&args.table).inspect_err(|error| say_error(format_args!("the table: {error}")));
        rows.iter().try_for_each(|rows| print::table(&args.table, rows, io::stdout()))?;
        rows.is_err()
    } else if args.calibrate.is_none() {
        answer_all(&filings, &questions, args.format, args.format == Format::Json && !is_one)?
    } else if let Some(has_failures) = calibrate(&filings, &questions)? {
        has_failures
    } else {
        return Ok(refuse(
            "a fit needs questions that passages answer and questions that they do not; figures need no threshold",
        ));
    };
    model::report(reader.language_model());
    Ok(Ending::of(has_failures))
}
