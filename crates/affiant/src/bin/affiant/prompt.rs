//! `affiant prompt`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use affiant::Unreadable;
use clap::{Args, ValueEnum};
use serde_json::Value;

use crate::args::ReadingArgs;
use crate::model::{ModelArgs, ReaderChoice};
use crate::output::plain;
use crate::{Ending, say};

#[derive(Args)]
pub(crate) struct PromptArgs {
    /// The document; - for standard input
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

pub(crate) fn run(args: &PromptArgs) -> io::Result<Ending> {
    let extractor = args.reading.extractor();
    let extractor =
        args.reader.mode().into_iter().fold(extractor, |it, mode| it.consult(args.model.unconnected(), mode));
    let source = args.file.to_string_lossy();
    let results = match affiant_document::load(&args.file) {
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
