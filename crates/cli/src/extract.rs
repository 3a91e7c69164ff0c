//! `affiant extract`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use affiant_engine::{Extracted, Extractor};
use clap::Args;

use crate::flags::model::{self, ModelArgs, ReaderChoice};
use crate::flags::reading::ReadingArgs;
use crate::output::{Format, Printer, Summary};
use crate::progress::Bar;
use crate::terminal::{Ending, plain, refuse, say};

/// Output waits in its buffer no longer than this, so that a reader downstream sees results as they come.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(crate) struct ExtractArgs {
    /// Files, or folders to walk in sorted order; - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    reading: ReadingArgs,
    /// What reads the forms
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    reader: ReaderChoice,
    /// Start CSV with a byte-order mark, which Excel needs to see that it is UTF-8
    #[arg(long)]
    bom: bool,
    /// How many files to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print no progress bar and no closing summary
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    model: ModelArgs,
}

/// What one file, or one step of a long sheet, comes to, ready to print.
#[derive(Default)]
struct Done {
    printed: Vec<u8>,
    errors: Vec<String>,
    summary: Summary,
}

pub(crate) fn run(args: &ExtractArgs) -> io::Result<Ending> {
    let (reader, extractor) = match (args.model.reader(args.reader), args.reading.extractor()) {
        (Ok(reader), Ok(extractor)) => (reader, extractor),
        (Err(error), _) => return Ok(refuse(error)),
        (_, Err(failure)) => return Ok(refuse(failure)),
    };
    let extractor = args.jobs.into_iter().fold(extractor.reader(reader.clone()), Extractor::jobs);
    let on_terminal = io::stdout().is_terminal();
    let printer = Printer::new(args.format, args.bom);
    let print = |results: Vec<Extracted>| -> io::Result<Done> {
        let mut done = Done { printed: Vec::with_capacity(1 << 13), ..Done::default() };
        for result in &results {
            printer.result(result, &mut done.printed)?;
            done.summary.count(result);
            // A table on a terminal shows its errors in place.
            let error = result.as_ref().err().filter(|_| !(on_terminal && args.format == Format::Table));
            done.errors.extend(error.map(|error| plain(&format!("error: {error}"))));
        }
        Ok(done)
    };
    let mut bar = Bar::new(!args.quiet);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let (mut flushed, mut summary) = (Instant::now(), Summary::default());
    printer.start(&mut out)?;
    let written = extractor.extract_mapped(&args.paths, print, |done, progress| -> io::Result<()> {
        let done = done?;
        let mut write = || -> io::Result<()> {
            done.errors.iter().for_each(say);
            out.write_all(printer.without_separator(&done.printed, summary.is_empty()))?;
            if on_terminal || flushed.elapsed() > FLUSH_EVERY {
                flushed = Instant::now();
                out.flush()?;
            }
            Ok(())
        };
        if on_terminal || !done.errors.is_empty() { bar.aside(write) } else { write() }?;
        summary += done.summary;
        bar.show(progress);
        Ok(())
    });
    drop(bar);
    written?;
    printer.end(&mut out)?;
    out.flush()?;
    if !args.quiet {
        say(format_args!("{}{summary}", if args.format == Format::Table { "\n" } else { "" }));
        model::report(reader.language_model());
    }
    Ok(Ending::of(summary.has_failures()))
}
