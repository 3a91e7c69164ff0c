//! `affiant prompt`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use affiant::{Error, Unreadable};
use clap::{Args, ValueEnum};
use serde_json::Value;

use crate::args::ReadingArgs;
use crate::model::{ModelArgs, ReaderChoice};
use crate::output::plain;
use crate::pack::{self, SchemaArgs};
use crate::{Ending, say};

#[derive(Args)]
pub(crate) struct PromptArgs {
    /// The document, or - for standard input; or a pack's folder
    file: PathBuf,
    /// The reader whose requests to show
    #[arg(long, value_enum, default_value_t = ReaderChoice::Model)]
    reader: ReaderChoice,
    /// The messages as text, or each request's whole body
    #[arg(long, short, value_enum, default_value_t = Shown::Text)]
    format: Shown,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    packs: SchemaArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Shown {
    Text,
    Json,
    Jsonl,
}

fn as_text(request: &Value) -> String {
    let messages = request["messages"].as_array().into_iter().flatten();
    let part = |it: &Value| {
        format!(
            "--- {} ---\n{}\n",
            it["role"].as_str().unwrap_or_default(),
            it["content"].as_str().unwrap_or_default()
        )
    };
    let text = format!(
        "{}--- response_format ---\n{}",
        messages.map(part).collect::<String>(),
        request["response_format"]
    );
    if io::stdout().is_terminal() { text.lines().map(plain).collect::<Vec<_>>().join("\n") } else { text }
}

fn of_pack(args: &PromptArgs) -> Result<Vec<Value>, Error> {
    let (inputs, _) = pack::open(std::slice::from_ref(&args.file), &args.reading.limits.isolation());
    let settings = args.packs.settings(args.reading.date_order);
    let tasks =
        args.reader.mode().map(|mode| affiant_packs::tasks(&inputs, &settings, mode)).unwrap_or_default();
    let (model, documents) = (args.model.unconnected(), pack::readable(&inputs));
    let mut session = model.session(&documents);
    tasks.iter().map(|task| session.request(task)).collect()
}

pub(crate) fn run(args: &PromptArgs) -> io::Result<Ending> {
    let Some(extractor) = args.reading.extractor_or_say() else { return Ok(Ending::Refused) };
    let extractor =
        args.reader.mode().into_iter().fold(extractor, |it, mode| it.consult(args.model.unconnected(), mode));
    let source = args.file.to_string_lossy();
    let results = match affiant_document::load(&args.file) {
        _ if args.file.is_dir() || args.packs.schema.is_some() => {
            vec![of_pack(args).map_err(|error| Unreadable::new(&source, error))]
        }
        Ok(bytes) => extractor.requests(&source, &bytes),
        Err(error) => vec![Err(Unreadable::new(&source, error))],
    };
    results
        .iter()
        .filter_map(|result| result.as_ref().err())
        .for_each(|failure| say(plain(&format!("error: {failure}"))));
    let ending = if results.iter().all(Result::is_ok) { Ending::AllRead } else { Ending::SomeUnreadable };
    let requests: Vec<Value> = results.into_iter().flatten().flatten().collect();
    if requests.is_empty() {
        say("Nothing would be sent.");
    }
    let mut out = io::stdout().lock();
    match args.format {
        Shown::Text => requests.iter().try_for_each(|request| writeln!(out, "{}", as_text(request)))?,
        Shown::Json => writeln!(out, "{:#}", Value::from(requests))?,
        Shown::Jsonl => requests.iter().try_for_each(|request| writeln!(out, "{request}"))?,
    }
    Ok(ending)
}
