//! `affiant mask`, and the masking flags of every command that can call a model.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant::{Error, Isolation};
use affiant_core::Span;
use affiant_document::Document;
use affiant_mask::{DEFAULT_NER_MODEL, Masked, Masker};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::args::LimitArgs;
use crate::inputs::{self, Input};
use crate::output::plain;
use crate::progress::{self, Progress};
use crate::{Ending, batch, say};

pub(crate) const NER_JOB: &str = "finds names for masking";

/// How personal details are found.
#[derive(Args, Clone)]
pub(crate) struct MaskArgs {
    /// The local model that finds names and places: a Hugging Face name, downloaded once, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = DEFAULT_NER_MODEL)]
    pub(crate) ner_model: String,
    /// Mask without that model, which misses most names and places in running text
    #[arg(long)]
    mask_patterns_only: bool,
}

impl MaskArgs {
    /// What does the masking, as a run records it.
    pub(crate) fn describe(&self) -> String {
        if self.mask_patterns_only { "patterns".to_owned() } else { self.ner_model.clone() }
    }

    pub(crate) fn masker(&self) -> Result<Masker, Error> {
        if self.mask_patterns_only {
            return Ok(Masker::patterns_only());
        }
        progress::downloading(&self.ner_model, NER_JOB, |progress| {
            Masker::with_ner(&self.ner_model, progress)
        })
    }
}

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

/// One document of a file.
struct Part {
    source: String,
    part: Option<String>,
    document: Result<Document, Error>,
}

#[derive(Serialize)]
struct Line {
    source: String,
    part: Option<String>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Masked { text: String, spans: Vec<Hidden> },
    Failed { error: Error },
}

#[derive(Serialize)]
struct Hidden {
    start: usize,
    end: usize,
    kind: &'static str,
    token: String,
}

fn open(isolation: &Isolation, input: &Input) -> Vec<Part> {
    let (source, bytes) = match input {
        Ok(path) => (path.to_string_lossy().into_owned(), affiant_document::load(path)),
        Err(failure) => (failure.source().to_owned(), Err(failure.error().clone())),
    };
    match bytes {
        Ok(bytes) => {
            let parts = isolation.open(&source, &bytes).into_iter();
            parts.map(|it| Part { source: source.clone(), part: it.part, document: it.document }).collect()
        }
        Err(error) => vec![Part { source, part: None, document: Err(error) }],
    }
}

/// Masks the parts with one set of tokens.
fn mask(masker: &Masker, parts: Vec<Part>) -> Vec<Line> {
    let documents: Vec<&Document> = parts.iter().filter_map(|it| it.document.as_ref().ok()).collect();
    let (masked, mut done) = (masker.mask(&documents), 0);
    let line = |Part { source, part, document }| {
        let outcome = document.and_then(|document| {
            done += 1;
            Ok(outcome(masked.as_ref().map_err(Error::clone)?, done - 1, &document))
        });
        Line { source, part, outcome: outcome.unwrap_or_else(|error| Outcome::Failed { error }) }
    };
    parts.into_iter().map(line).collect()
}

fn outcome(masked: &Masked, index: usize, document: &Document) -> Outcome {
    let source = &document.source;
    let spans = masked.spans(index).iter().map(|it| Hidden {
        start: source.char_offset(it.span.start),
        end: source.char_offset(it.span.end),
        kind: it.kind.as_str(),
        token: it.token.clone(),
    });
    Outcome::Masked { text: masked.excerpt(index, Span::new(0, source.text().len())), spans: spans.collect() }
}

fn print(line: &Line, format: Format, is_first: bool, out: &mut impl Write) -> io::Result<()> {
    let name =
        plain(&line.part.as_ref().map_or(line.source.clone(), |part| format!("{} ({part})", line.source)));
    if let Outcome::Failed { error } = &line.outcome {
        say(plain(&format!("error: {name}: {error}")));
    }
    match (format, &line.outcome) {
        (Format::Jsonl, _) => writeln!(out, "{}", serde_json::to_string(line)?),
        (Format::Json, _) => {
            write!(out, "{}\n{}", if is_first { "" } else { "," }, serde_json::to_string_pretty(line)?)
        }
        (Format::Table, Outcome::Masked { text, spans }) => {
            writeln!(out, "{}==> {name}: {} hidden", if is_first { "" } else { "\n" }, spans.len())?;
            text.lines().try_for_each(|line| writeln!(out, "{}", plain(line)))
        }
        (Format::Table, Outcome::Failed { .. }) => Ok(()),
    }
}

pub(crate) fn run(args: &MaskCommand) -> io::Result<Ending> {
    let masker = match args.masking.masker() {
        Ok(masker) => masker,
        Err(error) => {
            say(plain(&format!("error: {error}")));
            return Ok(Ending::Refused);
        }
    };
    let (isolation, inputs) = (args.limits.isolation(), inputs::expand(&args.paths));
    let (threads, on_terminal) = (batch::threads(args.jobs), io::stdout().is_terminal());
    let mut progress = Progress::new(inputs.len(), !args.quiet && !on_terminal);
    let (mut out, mut is_first, mut has_failures) = (BufWriter::new(io::stdout()), true, false);
    if args.format == Format::Json {
        out.write_all(b"[")?;
    }
    let mut write = |lines: Vec<Line>| {
        for line in &lines {
            has_failures |= matches!(line.outcome, Outcome::Failed { .. });
            print(line, args.format, std::mem::take(&mut is_first), &mut out)?;
        }
        out.flush()
    };
    if args.pack {
        let mut parts = Vec::new();
        let gather = |more| {
            parts.extend(more);
            progress.step();
            Ok(())
        };
        batch::in_order(&inputs, threads, |input| open(&isolation, input), gather)?;
        let lines = mask(&masker, parts);
        progress.aside(|| write(lines))?;
    } else {
        let work = |input: &Input| mask(&masker, open(&isolation, input));
        batch::in_order(&inputs, threads, work, |lines| {
            progress.step();
            progress.aside(|| write(lines))
        })?;
    }
    if args.format == Format::Json {
        out.write_all(b"\n]\n")?;
    }
    out.flush()?;
    Ok(if has_failures { Ending::SomeUnreadable } else { Ending::AllRead })
}
