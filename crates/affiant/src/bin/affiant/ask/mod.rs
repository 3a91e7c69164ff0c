//! `affiant ask`.

pub(crate) mod desk;
pub(crate) mod models;
mod print;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::{Error, Unreadable};
use affiant_eval::questions::{self, Question};
use affiant_filings::{Answer, Calibration, Catalogue, Trial};
use clap::{ArgGroup, Args, ValueEnum};

use self::desk::{Desk, FilingArgs};
use crate::args::LimitArgs;
use crate::model::{ModelArgs, ReaderChoice};
use crate::output::plain;
use crate::progress::Progress;
use crate::{Ending, say};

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

fn refuse(message: impl std::fmt::Display) -> io::Result<Ending> {
    say(plain(&format!("error: {message}")));
    Ok(Ending::Refused)
}

fn printed(
    format: Format,
    question: &Question,
    result: &Result<Answer, Error>,
) -> serde_json::Result<String> {
    let value = match result {
        Ok(answer) if format == Format::Table => return Ok(print::answer(answer)),
        Ok(answer) => serde_json::to_value(answer)?,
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

fn answer_all(desk: &Desk, questions: &[Question], format: Format, is_array: bool) -> io::Result<()> {
    let mut separator = if is_array { "[\n" } else { "" };
    desk.answer_each(questions, |question, result| {
        write!(
            io::stdout(),
            "{separator}{}{}",
            printed(format, question, &result)?,
            if is_array { "" } else { "\n" }
        )?;
        separator = if is_array { ",\n" } else { "" };
        Ok(())
    })?;
    if is_array { writeln!(io::stdout(), "\n]") } else { Ok(()) }
}

fn calibrate(desk: &Desk, questions: &[Question]) -> io::Result<Option<Ending>> {
    let (mut trials, mut search) = (Vec::new(), String::new());
    desk.answer_each(questions, |question, result| {
        if let Ok(Answer { confidence: Some(confidence), passages, search: own, .. }) = result {
            let company = passages.first().map(|it| it.citation.company.clone()).unwrap_or_default();
            trials.push(Trial { company, confidence, is_answerable: question.is_answerable() });
            search = own;
        }
        Ok(())
    })?;
    let Some(fitted) = Calibration::fit(&search, &trials) else {
        return refuse("a fit needs questions that passages answer and questions that they do not; figures need no threshold").map(Some);
    };
    let path = desk.keep(&fitted)?;
    writeln!(io::stdout(), "{}", serde_json::to_string(&fitted)?)?;
    say(plain(&print::calibration(&fitted, &path)));
    Ok(None)
}

fn index(desk: &Desk) {
    let (mut progress, mut passages) = (Progress::new(desk.entries().len(), true), 0);
    for entry in desk.entries() {
        passages += entry.complete(desk.embedder()).unwrap_or_else(|error| {
            progress.aside(|| desk.fail(&entry.name, &error));
            0
        });
        progress.step();
    }
    drop(progress);
    say(format_args!(
        "Indexed {} filings with {passages} passages, and deleted {} that are gone or changed.",
        desk.entries().len(),
        desk.prune()
    ));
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
            return refuse(problems.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "));
        }
        None => args.words.iter().take(usize::from(is_one)).map(|it| Question::new(it)).collect(),
    };
    if paths.is_empty() && questions.iter().any(|it| it.file.is_none()) {
        return refuse(
            "name the filings to look in, as in: affiant ask \"What was revenue in 2024?\" filings/",
        );
    }
    let Ok(consulting) = args.model.connect(args.reader) else { return Ok(Ending::Refused) };
    let desk = match Desk::open(
        &args.filings,
        &args.model,
        consulting,
        &args.limits.isolation(),
        &paths,
        &questions,
    ) {
        Ok(desk) => desk,
        Err(message) => return refuse(message),
    };
    if args.index {
        index(&desk);
    } else if !args.table.is_empty() {
        match desk.with_asker(|asker| asker.table(&args.table, &desk.entries())) {
            Ok(rows) => print::table(&args.table, &rows, io::stdout())?,
            Err(error) => desk.fail("the table", &error),
        }
    } else if args.calibrate.is_none() {
        answer_all(&desk, &questions, args.format, args.format == Format::Json && !is_one)?;
    } else if let Some(ending) = calibrate(&desk, &questions)? {
        return Ok(ending);
    }
    Ok(desk.close())
}
