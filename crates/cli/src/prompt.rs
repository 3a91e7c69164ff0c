//! `affiant prompt`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use affiant_engine::Unreadable;
use clap::{Args, ValueEnum};
use serde_json::Value;

use crate::flags::model::{ModelArgs, ReaderChoice};
use crate::flags::reading::ReadingArgs;
use crate::flags::schema::SchemaArgs;
use crate::terminal::{Ending, plain, refuse, say, say_error};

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

pub(crate) fn run(args: &PromptArgs) -> io::Result<Ending> {
    let (reader, reading) = (args.model.unconnected(args.reader), &args.reading);
    let results = match reading.extractor() {
        Err(failure) => return Ok(refuse(failure)),
        Ok(_) if args.file.is_dir() || args.packs.schema.is_some() => {
            let requests = args
                .packs
                .reader(reading.date_order, reading.limits.isolation(), reader)
                .requests([&args.file]);
            vec![requests.map_err(|error| Unreadable::new(&args.file.to_string_lossy(), error))]
        }
        Ok(extractor) => extractor.reader(reader).requests(&args.file),
    };
    results.iter().filter_map(|result| result.as_ref().err()).for_each(say_error);
    let ending = Ending::of(results.iter().any(Result::is_err));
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
