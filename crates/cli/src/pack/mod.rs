//! `affiant pack`.

mod table;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant_core::date::DateOrder;
use affiant_engine::{PackReader, PackReading, Unreadable, packs_among, packs_inside};
use affiant_packs::Pack;
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::flags::limits::LimitArgs;
use crate::flags::model::{self, ModelArgs, ReaderChoice};
use crate::flags::schema::SchemaArgs;
use crate::progress::Bar;
use crate::terminal::{Ending, refuse, say_error, say_skipped};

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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A record for people, with its conflicts first
    Table,
    /// One JSON object, or an array for several packs
    Json,
    /// One JSON object a line
    Jsonl,
}

fn printed(format: Format, result: &Result<Pack, Unreadable>) -> serde_json::Result<String> {
    fn json(format: Format, value: impl Serialize) -> serde_json::Result<String> {
        if format == Format::Json {
            serde_json::to_string_pretty(&value)
        } else {
            serde_json::to_string(&value)
        }
    }
    match (format, result) {
        (Format::Table, Ok(pack)) => Ok(table::record(&pack.source, pack)),
        (Format::Table, Err(_)) => Ok(String::new()),
        (_, Ok(pack)) => json(format, pack),
        (_, Err(failure)) => json(format, failure),
    }
}

pub(crate) fn run(args: &PackArgs) -> io::Result<Ending> {
    let reader = match args.model.reader(args.reader) {
        Ok(reader) => reader,
        Err(error) => return Ok(refuse(error)),
    };
    let packer = args.schema.reader(args.date_order, args.limits.isolation(), reader.clone());
    let packer = args.jobs.into_iter().fold(packer, PackReader::jobs);
    let packs = if args.each { packs_inside(&args.paths) } else { packs_among(&args.paths) };
    let is_array = args.format == Format::Json && (args.each || packs.len() > 1);
    let (mut bar, mut has_failures, mut separator) =
        (Bar::new(true), false, if is_array { "[\n" } else { "" });
    packer.read_each(
        &packs,
        |PackReading { result, unreadable, skipped, .. }, progress| -> io::Result<()> {
            let text = printed(args.format, &result)?;
            bar.aside(|| {
                skipped.iter().for_each(|path| say_skipped(path));
                unreadable.iter().chain(result.as_ref().err()).for_each(say_error);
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
            has_failures |= result.is_err() || !unreadable.is_empty();
            bar.show(progress);
            Ok(())
        },
    )?;
    drop(bar);
    if is_array {
        writeln!(io::stdout(), "\n]")?;
    }
    model::report(reader.language_model());
    Ok(Ending::of(has_failures))
}
