//! `affiant mask`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant_engine::{MaskedText, Masker, Unreadable};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::flags::limits::LimitArgs;
use crate::flags::masking::MaskArgs;
use crate::progress::Bar;
use crate::terminal::{Ending, plain, refuse, say_error};

#[derive(Args)]
pub(crate) struct MaskCommand {
    /// Files, or folders to walk in sorted order; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// Give all the files one set of tokens, and hide in each what was found in any
    #[arg(long)]
    pack: bool,
    #[command(flatten)]
    masking: MaskArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How many files to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print no progress bar
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The masked text, for people
    Table,
    /// One JSON array
    Json,
    /// One JSON object a line
    Jsonl,
}

fn json(value: &impl Serialize, format: Format, is_first: bool, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Jsonl => writeln!(out, "{}", serde_json::to_string(value)?),
        Format::Json => {
            write!(out, "{}\n{}", if is_first { "" } else { "," }, serde_json::to_string_pretty(value)?)
        }
        Format::Table => Ok(()),
    }
}

fn print(
    result: &Result<MaskedText, Unreadable>,
    format: Format,
    is_first: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    match result {
        Ok(MaskedText { source, part, text, spans, .. }) if format == Format::Table => {
            let name = plain(&part.as_ref().map_or(source.clone(), |part| format!("{source} ({part})")));
            writeln!(out, "{}==> {name}: {} hidden", if is_first { "" } else { "\n" }, spans.len())?;
            text.lines().try_for_each(|line| writeln!(out, "{}", plain(line)))
        }
        Ok(masked) => json(masked, format, is_first, out),
        Err(failure) => {
            say_error(failure);
            json(failure, format, is_first, out)
        }
    }
}

pub(crate) fn run(args: &MaskCommand) -> io::Result<Ending> {
    let masker = match Masker::new(&args.masking.settings()) {
        Ok(masker) => args.jobs.into_iter().fold(masker.isolate(args.limits.isolation()), Masker::jobs),
        Err(error) => return Ok(refuse(error)),
    };
    let mut bar = Bar::new(!args.quiet && !io::stdout().is_terminal());
    let (mut out, mut is_first, mut has_failures) = (BufWriter::new(io::stdout()), true, false);
    if args.format == Format::Json {
        out.write_all(b"[")?;
    }
    let mut write = |results: Vec<Result<MaskedText, Unreadable>>| {
        for result in &results {
            has_failures |= result.is_err();
            print(result, args.format, std::mem::take(&mut is_first), &mut out)?;
        }
        out.flush()
    };
    if args.pack {
        let results = masker.mask_together(&args.paths, |progress| {
            bar.show(progress);
            io::Result::Ok(())
        })?;
        bar.aside(|| write(results))?;
    } else {
        masker.mask_each(&args.paths, |results, progress| {
            bar.show(progress);
            bar.aside(|| write(results))
        })?;
    }
    if args.format == Format::Json {
        out.write_all(b"\n]\n")?;
    }
    out.flush()?;
    Ok(Ending::of(has_failures))
}
