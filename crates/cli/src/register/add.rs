//! `affiant add`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant_register::words::counted;
use affiant_register::{Engine, Event, How, Kind, Outcome, Result, Stored};
use clap::Args;
use serde::Serialize;

use super::how::HowArgs;
use super::store::{Format, KindChoice, RegisterArg, local_user};
use crate::flags::model;
use crate::progress::Bar;
use crate::terminal::{Ending, plain, say, say_error, say_skipped};

#[derive(Args)]
pub(crate) struct AddArgs {
    /// Files, or folders to walk in sorted order
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    store: RegisterArg,
    /// What the files are [default: each is recognised]
    #[arg(long, value_enum)]
    kind: Option<KindChoice>,
    /// The roster id of the person whose declarations these are
    #[arg(long, value_name = "ID")]
    person: Option<String>,
    /// Add the files to this record: to a pack as late documents, or to a declaration as attachments
    #[arg(long, value_name = "RECORD", conflicts_with_all = ["kind", "person", "period"])]
    to: Option<i64>,
    /// Only store the files, and leave their reading to `affiant worker` or `affiant serve`
    #[arg(long)]
    queue: bool,
    /// How to print what became of each file
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// How many files to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print no progress bar and no closing summary
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    how: HowArgs,
}

/// Says what became of each file. A line is printed only once its file is on the disk.
struct Report {
    format: Format,
    bar: Bar,
    printed: usize,
}

impl Report {
    fn line(&mut self, value: impl Serialize, words: String) -> Result<()> {
        let line = match self.format {
            Format::Table => words,
            Format::Json => {
                format!("{}{}", if self.printed == 0 { "[" } else { "," }, serde_json::to_string(&value)?)
            }
            Format::Jsonl => serde_json::to_string(&value)?,
        };
        self.printed += 1;
        match self.bar.aside(|| if line.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{line}") }) {
            // Whoever reads the output may stop, and the files are still added.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Skipped(path) => say_skipped(path),
            Event::Stored(stored) => self.stored(stored)?,
            Event::Queued(source, upload) => {
                self.line(
                    serde_json::json!({"source": source, "outcome": "queued", "upload": upload}),
                    String::new(),
                )?;
            }
            Event::Unreadable(failure) => {
                self.bar.aside(|| say_error(failure));
                self.line(failure, String::new())?;
            }
            Event::Kept(id, why) => self
                .bar
                .aside(|| say(plain(&format!("notice: record {id} keeps its earlier reading: {why}")))),
            Event::Progress(progress) => self.bar.show(progress),
        }
        Ok(())
    }

    fn stored(&mut self, stored: &Stored) -> Result<()> {
        let mut errors = stored.errors();
        errors.dedup();
        errors
            .iter()
            .for_each(|error| self.bar.aside(|| say(plain(&format!("error: {}: {error}", stored.source)))));
        if let Some(notice) = &stored.notice {
            self.bar.aside(|| say(plain(&format!("notice: {}: {notice}", stored.source))));
        }
        let whole = stored
            .records
            .iter()
            .filter(|_| stored.outcome == Outcome::Duplicate && stored.duplicates.is_empty());
        let mut repeated = whole
            .map(|it| (&it.summary.part, it))
            .chain(stored.duplicates.iter().map(|it| (&it.part, &it.of)));
        if let Some((part, of)) = repeated.next().filter(|it| it.1.source != stored.source) {
            let (part, more) =
                (part.as_ref().map_or(String::new(), |it| format!(" ({it})")), repeated.count());
            let more = if more == 0 {
                String::new()
            } else {
                format!(", and {} there too", counted(more, "more is", "more are"))
            };
            self.bar.aside(|| {
                say(plain(&format!(
                    "notice: {}{part} is the same as record {}, from {}{more}",
                    stored.source, of.id, of.source
                )))
            });
        }
        let record = |it: &affiant_register::Entry| {
            format!("{} {} ({})", affiant_register::word(it.kind), it.id, it.title)
        };
        let words = match (
            stored.outcome,
            &stored.records.iter().filter(|it| it.kind != Kind::Failure).collect::<Vec<_>>()[..],
        ) {
            (Outcome::Duplicate, _) | (_, []) => String::new(),
            (_, [only]) => format!("{}: {}", stored.source, record(only)),
            (_, all @ [first, .., last]) => {
                format!("{}: {} records, {} to {}", stored.source, all.len(), first.id, last.id)
            }
        };
        self.line(stored, plain(&words))
    }
}

pub(crate) fn run(args: &AddArgs) -> io::Result<Ending> {
    args.store.run(args.to.is_none(), async |register| {
        let (readers, how) = (
            args.how.readers(args.jobs)?,
            How { kind: args.kind.map(Kind::from), person: args.person.clone(), ..args.how.how() },
        );
        let mut batch = register.batch_of_files(&local_user(), how, args.to).await?;
        // A worker's model is its own, so this process needs none.
        readers
            .check(&How { reader: batch.how.reader.clone().filter(|_| !args.queue), ..batch.how.clone() })?;
        args.how.remember_blanks(register, &*readers).await?;
        let mut report = Report { format: args.format, bar: Bar::new(!args.quiet), printed: 0 };
        let tell = &mut |event: Event| report.tell(event);
        let (summary, added) = if args.queue {
            let (upload, added) = register.queue_files(&batch, &args.paths, tell).await?;
            (format!("Queued {} as upload {upload}", counted(added.added, "file", "files")), added)
        } else {
            let added = register.add_files(&readers, &mut batch, &args.paths, tell).await?;
            let files = counted(added.added, "file", "files");
            (format!("{files} added, {} there already, {} not read", added.duplicates, added.failed), added)
        };
        drop(report.bar);
        if args.format == Format::Json {
            writeln!(io::stdout(), "{}]", if report.printed == 0 { "[" } else { "" })?;
        }
        if !args.quiet {
            say(plain(&format!("{summary}, in {}.", register.location())));
            added.forms.lines().iter().for_each(|line| say(plain(line)));
            if added.read_again > 0 {
                say(format_args!(
                    "Read again, now that the form is known: {}, of which {} reopened.",
                    counted(added.read_again, "return", "returns"),
                    counted(added.reopened, "is", "are")
                ));
            }
            model::report(readers.model().filter(|it| it.usage().calls + it.usage().from_cache > 0));
        }
        Ok(Ending::of(added.failed > 0))
    })
}
