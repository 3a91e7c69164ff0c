//! `affiant extract`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

use affiant::{Declaration, OpenFile, Unreadable};

use crate::args::{ExtractArgs, Format};
use crate::inputs::{self, Input};
use crate::output::{Printer, Summary, plain};
use crate::progress::Progress;
use crate::{Ending, batch, say};

/// Output waits in its buffer no longer than this, so that a reader downstream sees results as they come.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

/// What one file, or one step of a long sheet, comes to, ready to print.
#[derive(Default)]
struct Done {
    printed: Vec<u8>,
    errors: Vec<String>,
    summary: Summary,
}

pub(crate) fn run(args: &ExtractArgs) -> io::Result<Ending> {
    let Ok(consulting) = args.model.connect(args.reader) else { return Ok(Ending::Refused) };
    let Some(extractor) = args.reading.extractor_or_say() else { return Ok(Ending::Refused) };
    let inputs = inputs::expand(&args.paths);
    let round = consulting
        .extractor(extractor)
        .round(inputs.iter().flatten().map(|it| &**it), batch::threads(args.jobs));
    let on_terminal = io::stdout().is_terminal();
    let printer = Printer::new(args.format, args.bom);
    let open = |input: &Input| {
        let path = input.as_ref().map_err(|failure| (**failure).clone())?;
        round.open(path, &path.to_string_lossy())
    };
    let print = |results: Vec<Result<Declaration, Unreadable>>| -> io::Result<Done> {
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
    // The rows of a long sheet are read only as they are written out.
    let work = |file: Result<OpenFile, Unreadable>| {
        let steps = file.as_ref().ok().and_then(|it| round.read_in_steps(it));
        let whole = steps.is_none().then(|| {
            print(file.map_or_else(
                |failure| vec![Err(failure)],
                |it| round.read(it).into_iter().map(|it| it.result).collect(),
            ))
        });
        whole.into_iter().chain(steps.into_iter().flatten().map(&print))
    };

    // A model is slow, so each thread asks it about one file at a time.
    let at_once = if round.has_model() { 1 } else { batch::MOST_OPEN };
    let mut progress = Progress::new(inputs.len(), !args.quiet);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let (mut flushed, mut summary) = (Instant::now(), Summary::default());
    printer.start(&mut out)?;
    let written =
        batch::opened_in_order(&inputs, consulting.threads(args.jobs), at_once, open, work, |steps| {
            for done in steps {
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
                if on_terminal || !done.errors.is_empty() { progress.aside(write) } else { write() }?;
                summary += done.summary;
            }
            progress.step();
            Ok(())
        });
    drop(progress);
    written?;
    printer.end(&mut out)?;
    out.flush()?;
    if !args.quiet {
        say(format_args!("{}{summary}", if args.format == Format::Table { "\n" } else { "" }));
        consulting.report();
    }
    Ok(if summary.has_failures() { Ending::SomeUnreadable } else { Ending::AllRead })
}
