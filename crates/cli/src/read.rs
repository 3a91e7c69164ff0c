//! `affiant read`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use affiant_engine::Unreadable;
use clap::{Args, ValueEnum};

use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, plain, say, say_error};

#[derive(Args)]
pub(crate) struct ReadArgs {
    /// The document; - for standard input
    file: PathBuf,
    /// The part that a result's `part` names
    #[arg(long, value_name = "PART")]
    part: Option<String>,
    /// The text alone, or with its structure and the place of each word
    #[arg(long, short, value_enum, default_value_t = ReadFormat::Text)]
    format: ReadFormat,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReadFormat {
    Text,
    Json,
    Jsonl,
}

pub(crate) fn run(args: &ReadArgs) -> io::Result<Ending> {
    let source = args.file.to_string_lossy();
    let mut out = BufWriter::new(io::stdout().lock());
    let ending = match args.limits.opener().text(&args.file, args.part.as_deref()) {
        Ok(text) => {
            text.warnings().for_each(|warning| say(format_args!("warning: {warning}")));
            match args.format {
                // Control characters in a document must not reach a terminal.
                ReadFormat::Text if io::stdout().is_terminal() => {
                    text.as_str().lines().try_for_each(|line| writeln!(out, "{}", plain(line)))?
                }
                ReadFormat::Text => out.write_all(text.as_str().as_bytes())?,
                format => json(&mut out, format, &text.document().view())?,
            }
            Ending::AllRead
        }
        Err(error) => {
            let failure = Unreadable::new(&source, error);
            say_error(&failure);
            if args.format != ReadFormat::Text {
                json(&mut out, args.format, &failure)?;
            }
            Ending::SomeUnreadable
        }
    };
    out.flush()?;
    Ok(ending)
}

fn json(out: &mut impl Write, format: ReadFormat, value: &impl serde::Serialize) -> io::Result<()> {
    if format == ReadFormat::Json {
        serde_json::to_writer_pretty(&mut *out, value)
    } else {
        serde_json::to_writer(&mut *out, value)
    }?;
    writeln!(out)
}
