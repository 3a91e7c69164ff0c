//! `affiant read`.

use std::io::{self, BufWriter, IsTerminal, Write};

use affiant::{Error, ErrorCode, Unreadable};
use affiant_document::Document;

use crate::args::{ReadArgs, ReadFormat};
use crate::output::plain;
use crate::{Ending, say};

fn open(args: &ReadArgs, source: &str) -> Result<Document, Error> {
    let document =
        args.limits.isolation().open(source, &affiant_document::load(&args.file)?).remove(0).document?;
    // The declarants of one table share its text.
    match &args.part {
        Some(part) if !part.starts_with("row ") => {
            Err(Error::new(ErrorCode::Io, format!("the file has no part `{part}`")))
        }
        _ => Ok(document),
    }
}

pub(crate) fn run(args: &ReadArgs) -> io::Result<Ending> {
    let source = args.file.to_string_lossy();
    let mut out = BufWriter::new(io::stdout().lock());
    let ending = match open(args, &source) {
        Ok(document) => {
            document.notices.iter().for_each(|notice| say(format_args!("warning: {}", notice.message)));
            match args.format {
                // Control characters in a document must not reach a terminal.
                ReadFormat::Text if io::stdout().is_terminal() => {
                    document.source.text().lines().try_for_each(|line| writeln!(out, "{}", plain(line)))?
                }
                ReadFormat::Text => out.write_all(document.source.text().as_bytes())?,
                format => json(&mut out, format, &document.view())?,
            }
            Ending::AllRead
        }
        Err(error) => {
            let failure = Unreadable::new(&source, error);
            say(plain(&format!("error: {failure}")));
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
