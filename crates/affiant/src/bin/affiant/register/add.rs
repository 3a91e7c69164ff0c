//! `affiant add`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use affiant::Unreadable;
use affiant_register::words::counted;
use affiant_register::{
    Arrival, Batch, Engine, Fault, How, Jobs, Kind, Outcome, Register, Result, Stored, sha256,
};
use clap::{Args, ValueEnum};
use serde::Serialize;
use tokio::runtime::Handle;

use super::readers::Readers;
use super::{Format, RegisterArg, forms, local_user};
use crate::args::ReadingArgs;
use crate::inputs::{self, Input};
use crate::model::{ModelArgs, ReaderChoice};
use crate::output::plain;
use crate::pack::SchemaArgs;
use crate::progress::Progress;
use crate::{Ending, batch, say};

/// Files are stored together until there are this many, or this many bytes, or the first has waited this long.
const TOGETHER: (usize, usize, Duration) = (200, 16 << 20, Duration::from_millis(250));

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum KindChoice {
    #[value(alias = "declaration")]
    Declarations,
    #[value(alias = "pack")]
    Packs,
    #[value(alias = "filing")]
    Filings,
    /// Files that could not be read
    #[value(alias = "failure")]
    Failures,
}

impl From<KindChoice> for Kind {
    fn from(choice: KindChoice) -> Self {
        match choice {
            KindChoice::Declarations => Self::Declaration,
            KindChoice::Packs => Self::Pack,
            KindChoice::Filings => Self::Filing,
            KindChoice::Failures => Self::Failure,
        }
    }
}

/// The flags that say how stored files are read.
#[derive(Args)]
pub(crate) struct HowArgs {
    /// The period that the declarations are for [default: the one that each form gives, or the year it was signed]
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// What reads the documents [default: rules]
    #[arg(long, value_enum)]
    reader: Option<ReaderChoice>,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl HowArgs {
    /// Only what was given is set.
    pub(super) fn how(&self) -> How {
        let is_built_in = |it: &affiant_packs::Schema| {
            affiant_packs::Schema::named(it.name()).is_ok_and(|own| own.toml() == it.toml())
        };
        How {
            reader: self.reader.map(ReaderChoice::name),
            schema: self
                .schema
                .schema
                .as_ref()
                .map(|it| if is_built_in(it) { it.name() } else { it.toml() }.to_owned()),
            as_of: self.schema.as_of.map(|it| it.to_string()),
            period: self.period.clone(),
            ..self.reading.how()
        }
    }

    pub(super) fn readers(&self, jobs: Option<NonZeroUsize>) -> Result<Arc<Readers>> {
        let mut readers = Readers::new(self.reading.limits.isolation(), &self.model)?;
        readers.learner.threads = batch::threads(jobs);
        Ok(Arc::new(readers))
    }

    pub(super) async fn remember_blanks(&self, register: &Register, engine: &dyn Engine) -> Result<()> {
        forms::remember_blanks(register, engine, self.reading.blanks().map_err(|it| it.error().clone())?)
            .await
    }
}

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
    progress: Progress,
    printed: usize,
    /// How many files were added, were there already, and failed.
    counts: [usize; 3],
    /// The files that failed, each with its failures.
    failed: HashMap<String, Vec<i64>>,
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
        match self.progress.aside(|| if line.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{line}") })
        {
            // Whoever reads the output may stop, and the files are still added.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn unreadable(&mut self, failure: &Unreadable) -> Result<()> {
        self.counts[2] += 1;
        self.progress.aside(|| say(plain(&format!("error: {failure}"))));
        self.line(failure, String::new())
    }

    fn stored(&mut self, stored: &Stored) -> Result<()> {
        let mut errors = stored.errors();
        errors.dedup();
        if stored.outcome == Outcome::Failed {
            let failures = stored.records.iter().filter(|it| it.kind == Kind::Failure).map(|it| it.id);
            self.failed.insert(stored.source.clone(), failures.collect());
        }
        errors.iter().for_each(|error| {
            self.progress.aside(|| say(plain(&format!("error: {}: {error}", stored.source))))
        });
        if let Some(notice) = &stored.notice {
            self.progress.aside(|| say(plain(&format!("notice: {}: {notice}", stored.source))));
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

fn load(input: &Input) -> Result<(String, Vec<u8>), Unreadable> {
    let path = input.as_ref().map_err(|failure| (**failure).clone())?;
    let name = path.to_string_lossy().into_owned();
    affiant_document::load(path).map_err(|error| Unreadable::new(&name, error)).map(|bytes| (name, bytes))
}

/// The files that are not stored yet, since only they are read.
fn unknown<'i>(
    register: &Register,
    batch: &Batch,
    inputs: &'i [Input],
    threads: usize,
) -> Result<Vec<&'i Path>> {
    let (runtime, mut paths) =
        (Handle::current(), inputs.iter().flatten().map(|it| &**it).collect::<Vec<_>>());
    if runtime.block_on(register.is_empty())? {
        return Ok(paths);
    }
    // A pipe can be read only once.
    let is_known = |path: &&Path| {
        let bytes = path.is_file().then(|| affiant_document::load(path).ok()).flatten();
        bytes.is_some_and(|it| {
            runtime.block_on(register.knows(batch, &path.to_string_lossy(), &sha256(it))) == Ok(true)
        })
    };
    let mut known = Vec::new();
    batch::in_order(&paths, threads, is_known, |is_so| {
        known.push(is_so);
        Ok(())
    })?;
    let mut known = known.into_iter();
    paths.retain(|_| known.next() == Some(false));
    Ok(paths)
}

/// Learns the files' forms, and gives the batch those and the register's. Gives the serial of the latest.
async fn learn(register: &Register, readers: &Readers, batch: &mut Batch, inputs: &[Input]) -> Result<i64> {
    let (known, learner) = (register.forms().await?, &readers.learner);
    let learned = match batch.learns() {
        true => tokio::task::block_in_place(|| -> Result<_> {
            Ok(learner.round(&unknown(register, batch, inputs, learner.threads)?, &known)?)
        })?,
        false => Vec::new(),
    };
    batch.how.forms = known.iter().chain(&learned).cloned().collect();
    register.remember(&learned).await
}

/// Reads again the returns whose form is known only now, and gives what the summary says of them and of the forms.
async fn catch_up(
    register: &Register,
    engine: &Arc<dyn Engine>,
    batch: &Batch,
    seen: i64,
    report: &mut Report,
) -> Result<Vec<String>> {
    let done =
        if batch.learns() { register.catch_up(engine, batch, seen).await? } else { Default::default() };
    for (id, why) in &done.kept {
        report
            .progress
            .aside(|| say(plain(&format!("notice: record {id} keeps its earlier reading: {why}"))));
    }
    for some in done.changed.chunks(500) {
        for records in register.entries(some).await?.chunk_by(|a, b| a.source == b.source) {
            let source = records[0].source.clone();
            let Some(failures) = report.failed.get(&source) else { continue };
            if register.entries(failures).await?.is_empty() {
                report.failed.remove(&source);
                (report.counts[0], report.counts[2]) =
                    (report.counts[0] + 1, report.counts[2].saturating_sub(1));
                let notice = Some("it is read after all, now that its form is known".to_owned());
                report.stored(&Stored {
                    source,
                    outcome: Outcome::Added,
                    records: records.to_vec(),
                    notice,
                })?;
            }
        }
    }
    let mut lines = register.forms_found(batch).await?.lines();
    if !done.changed.is_empty() {
        lines.push(format!(
            "Read again, now that the form is known: {}, of which {} reopened.",
            counted(done.changed.len(), "return", "returns"),
            counted(done.reopened.len(), "is", "are")
        ));
    }
    Ok(lines)
}

/// Reads on all cores, and stores in order.
fn read_all(
    register: &Register,
    readers: &Readers,
    batch: &Batch,
    inputs: &[Input],
    threads: usize,
    report: &mut Report,
) -> Result<()> {
    let runtime = Handle::current();
    let work = |input: &Input| {
        let (name, bytes) = load(input)?;
        let sha256 = sha256(&bytes);
        Ok(match runtime.block_on(register.knows(batch, &name, &sha256)) {
            Ok(true) => Arrival { name, sha256, bytes, parts: Vec::new() },
            _ => batch.read(readers, name, bytes, sha256),
        })
    };
    let (mut waiting, mut since, mut left) = (Vec::<Arrival>::new(), Instant::now(), inputs.len());
    let mut take = |read: Result<Arrival, Unreadable>| -> Result<()> {
        left -= 1;
        let failure = read.map(|arrival| waiting.push(arrival)).err();
        let is_full = waiting.len() >= TOGETHER.0
            || waiting.iter().map(|it| it.bytes.len()).sum::<usize>() >= TOGETHER.1;
        if left == 0 || failure.is_some() || is_full || since.elapsed() > TOGETHER.2 {
            for stored in runtime.block_on(register.store(std::mem::take(&mut waiting), batch))? {
                report.counts[stored.outcome as usize] += 1;
                report.stored(&stored)?;
            }
            since = Instant::now();
        }
        report.progress.step();
        failure.map_or(Ok(()), |failure| report.unreadable(&failure))
    };
    let ended = batch::in_order(inputs, threads, work, |read| take(read).map_err(io::Error::other));
    ended.map_err(|error| error.downcast::<Fault>().unwrap_or_else(Fault::from))
}

async fn enqueue(
    register: &Register,
    batch: &Batch,
    inputs: &[Input],
    report: &mut Report,
) -> Result<String> {
    let (jobs, upload) = (Jobs::open(register).await?, register.begin_upload(batch).await?);
    for input in inputs {
        match load(input) {
            Ok((name, bytes)) => {
                jobs.receive(upload, &name, &bytes).await?;
                report.counts[0] += 1;
                report.line(
                    serde_json::json!({"source": name, "outcome": "queued", "upload": upload}),
                    String::new(),
                )?;
            }
            Err(failure) => report.unreadable(&failure)?,
        }
        report.progress.step();
    }
    jobs.close(upload).await?;
    Ok(format!("Queued {} as upload {upload}", counted(report.counts[0], "file", "files")))
}

pub(crate) fn run(args: &AddArgs) -> io::Result<Ending> {
    args.store.run(args.to.is_none(), async |register| {
        let (readers, how) = (
            args.how.readers(args.jobs)?,
            How { kind: args.kind.map(Kind::from), person: args.person.clone(), ..args.how.how() },
        );
        let name = format!("add {} {:?}", std::process::id(), std::time::SystemTime::now());
        let mut batch = register.batch(name, &local_user(), how, args.to).await?;
        // A worker's model is its own, so this process needs none.
        readers
            .check(&How { reader: batch.how.reader.clone().filter(|_| !args.queue), ..batch.how.clone() })?;
        args.how.remember_blanks(register, &*readers).await?;
        let mut inputs = inputs::expand(&args.paths);
        inputs.retain(|input| {
            let found = input.as_ref().ok().filter(|path| !args.paths.iter().any(|named| **named == ***path));
            let skipped = found.filter(|path| inputs::is_data(path));
            skipped.inspect(|path| inputs::say_skipped(path)).is_none()
        });
        let mut report = Report {
            format: args.format,
            progress: Progress::new(inputs.len(), !args.quiet),
            printed: 0,
            counts: [0; 3],
            failed: HashMap::new(),
        };
        let mut forms = Vec::new();
        let summary = if args.queue {
            enqueue(register, &batch, &inputs, &mut report).await?
        } else {
            let threads = if batch.how.reader.as_deref().is_some_and(|it| it != "rules") {
                readers.model.threads(args.jobs)
            } else {
                batch::threads(args.jobs)
            };
            let seen = learn(register, &readers, &mut batch, &inputs).await?;
            tokio::task::block_in_place(|| {
                read_all(register, &readers, &batch, &inputs, threads, &mut report)
            })?;
            let engine: Arc<dyn Engine> = readers.clone();
            for pack in register.gather(&engine, &batch).await? {
                let failed = pack.errors().len().min(report.counts[0]);
                (report.counts[0], report.counts[2]) = (report.counts[0] - failed, report.counts[2] + failed);
                report.stored(&pack)?;
            }
            forms = catch_up(register, &engine, &batch, seen, &mut report).await?;
            let [added, known, failed] = report.counts;
            format!("{} added, {known} there already, {failed} not read", counted(added, "file", "files"))
        };
        let Report { progress, printed, counts, .. } = report;
        drop(progress);
        if args.format == Format::Json {
            writeln!(io::stdout(), "{}]", if printed == 0 { "[" } else { "" })?;
        }
        if !args.quiet {
            say(plain(&format!("{summary}, in {}.", register.location())));
            forms.iter().for_each(|line| say(plain(line)));
            readers.model.report_if_used();
        }
        Ok(if counts[2] > 0 { Ending::SomeUnreadable } else { Ending::AllRead })
    })
}
