//! `affiant pack`.

pub(crate) mod schema;
mod table;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant::{Calls, Date, DateOrder, Error, Isolation, Unreadable};
use affiant_document::{Document, Opened};
use affiant_grounding::Ask;
use affiant_packs::{Input, Pack, Schema, Settings};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::args::LimitArgs;
use crate::model::{Consulting, ModelArgs, ReaderChoice};
use crate::output::plain;
use crate::progress::Progress;
use crate::{Ending, batch, inputs, say};

#[derive(Args)]
pub(crate) struct PackArgs {
    /// The pack's files, or its folder; several folders are several packs
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take each folder or file inside the PATHs as a pack of its own
    #[arg(long)]
    each: bool,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Whether 03/04/2025 has its day or month first, where neither the document nor the schema says
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
    /// What reads the documents
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    reader: ReaderChoice,
    /// How many packs to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct SchemaArgs {
    /// The kind of pack: uk-motor, invoice, or a .toml file [default: uk-motor]
    #[arg(long, value_name = "NAME|FILE.toml", value_parser = schema::given)]
    pub(crate) schema: Option<Schema>,
    /// Of two schedules, take the one in force on this day and not the later
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub(crate) as_of: Option<Date>,
}

impl SchemaArgs {
    pub(crate) fn settings(&self, date_order: Option<DateOrder>) -> Settings {
        let schema =
            self.schema.clone().unwrap_or_else(|| Schema::named("uk-motor").expect("it is built in"));
        Settings { schema, as_of: self.as_of, date_order }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A record for people, with its conflicts first
    Table,
    /// One JSON object, or an array for several packs
    Json,
    /// One JSON object a line
    Jsonl,
}

/// The files of a pack, opened, and the names of those that are no documents.
pub(crate) fn open(paths: &[PathBuf], isolation: &Isolation) -> (Vec<Input>, Vec<PathBuf>) {
    let (mut documents, mut skipped) = (Vec::new(), Vec::new());
    for input in inputs::expand(paths) {
        let (file, bytes) = match input {
            Ok(path) if inputs::is_data(&path) => {
                skipped.push(path.into());
                continue;
            }
            Ok(path) => (path.to_string_lossy().into_owned(), affiant_document::load(&path)),
            Err(failure) => (failure.source().to_owned(), Err(failure.error().clone())),
        };
        let opened = |Opened { part, sha256, document }| Input {
            file: file.clone(),
            part,
            sha256: Some(sha256),
            document,
        };
        match bytes {
            Ok(bytes) => documents.extend(isolation.open(&file, &bytes).into_iter().map(opened)),
            Err(error) => documents.push(Input { file, part: None, sha256: None, document: Err(error) }),
        }
    }
    (documents, skipped)
}

pub(crate) fn readable(inputs: &[Input]) -> Vec<&Document> {
    inputs.iter().filter_map(|input| input.document.as_ref().ok()).collect()
}

/// The record, with what a model used and said.
pub(crate) fn read(
    source: &str,
    inputs: &[Input],
    settings: &Settings,
    consulting: &Consulting,
) -> (Result<Pack, Error>, Calls) {
    let documents = readable(inputs);
    let mut session = consulting.model().map(|(model, mode)| (*mode, model.session(&documents)));
    let work = || {
        affiant_packs::read(
            source,
            inputs,
            settings,
            session.as_mut().map(|(mode, session)| (*mode, session as &mut dyn Ask)),
        )
    };
    let pack = crate::guarded("this pack", work);
    let ((usage, replies), kept) =
        session.map(|(_, mut it)| (it.take_log(), it.take_kept())).unwrap_or_default();
    (pack, Calls { usage, replies, kept, ungrounded: None })
}

/// The paths of each pack. Files that are named one by one are one pack, and each folder is another.
fn packs(args: &PackArgs) -> Vec<Vec<PathBuf>> {
    let inside = |folder: &PathBuf| {
        let mut paths: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let has_folders = paths.iter().any(|path| path.is_dir());
        paths.retain(|path| !path.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.')));
        paths.retain(|path| {
            path.is_dir()
                || !has_folders
                || path.extension().is_some_and(|it| {
                    ["pdf", "zip", "eml"].iter().any(|ending| it.eq_ignore_ascii_case(ending))
                })
        });
        paths.sort();
        if paths.is_empty() { vec![folder.clone()] } else { paths }
    };
    match args.each {
        true => args.paths.iter().flat_map(inside).map(|path| vec![path]).collect(),
        false if args.paths.iter().all(|path| path.is_dir()) => {
            args.paths.iter().map(|path| vec![path.clone()]).collect()
        }
        false => vec![args.paths.clone()],
    }
}

fn printed(format: Format, source: &str, result: &Result<Pack, Error>) -> serde_json::Result<String> {
    fn json(format: Format, value: impl Serialize) -> serde_json::Result<String> {
        if format == Format::Json {
            serde_json::to_string_pretty(&value)
        } else {
            serde_json::to_string(&value)
        }
    }
    match (format, result) {
        (Format::Table, Ok(pack)) => Ok(table::record(source, pack)),
        (Format::Table, Err(_)) => Ok(String::new()),
        (_, Ok(pack)) => json(format, pack),
        (_, Err(error)) => json(format, Unreadable::new(source, error.clone())),
    }
}

pub(crate) fn run(args: &PackArgs) -> io::Result<Ending> {
    let Ok(consulting) = args.model.connect(args.reader) else { return Ok(Ending::Refused) };
    let (settings, isolation, packs) =
        (args.schema.settings(args.date_order), args.limits.isolation(), packs(args));
    let work = |paths: &Vec<PathBuf>| {
        let (source, (inputs, skipped)) = (paths[0].to_string_lossy(), open(paths, &isolation));
        let (result, ..) = read(&source, &inputs, &settings, &consulting);
        let unread = inputs
            .iter()
            .filter_map(|it| Some(format!("error: {}: {}", it.file, it.document.as_ref().err()?)));
        let errors: Vec<String> =
            unread.chain(result.as_ref().err().map(|error| format!("error: {source}: {error}"))).collect();
        (printed(args.format, &source, &result), skipped, errors)
    };
    let is_array = args.format == Format::Json && (args.each || packs.len() > 1);
    let (mut progress, mut ending, mut separator) =
        (Progress::new(packs.len(), true), Ending::AllRead, if is_array { "[\n" } else { "" });
    batch::in_order(&packs, consulting.threads(args.jobs), work, |(text, skipped, errors)| {
        let text = text?;
        progress.aside(|| {
            skipped.iter().for_each(|path| inputs::say_skipped(path));
            errors.iter().for_each(|error| say(plain(error)));
            if text.is_empty() {
                Ok(())
            } else {
                write!(io::stdout(), "{separator}{text}{}", if is_array { "" } else { "\n" })
            }
        })?;
        separator = match args.format {
            Format::Table => "\n",
            Format::Json => ",\n",
            Format::Jsonl => "",
        };
        if !errors.is_empty() {
            ending = Ending::SomeUnreadable;
        }
        progress.step();
        Ok(())
    })?;
    drop(progress);
    if is_array {
        writeln!(io::stdout(), "\n]")?;
    }
    consulting.report();
    Ok(ending)
}
