//! `affiant read`.

use std::io::{self, BufWriter, IsTerminal, Write};

use affiant::{Error, ErrorCode, Unreadable};
use affiant_document::{Document, Opened};

use crate::args::{ReadArgs, ReadFormat};
use crate::output::plain;
use crate::{Ending, say};

fn open(args: &ReadArgs, source: &str) -> Result<Document, Error> {
    choose(args.limits.isolation().open(source, &affiant_document::load(&args.file)?), args.part.as_deref())
}

/// The part of this name, or the only one.
pub(crate) fn choose(mut parts: Vec<Opened>, wanted: Option<&str>) -> Result<Document, Error> {
    let find = |name: Option<&str>| parts.iter().position(|it| it.part.as_deref() == name);
    let found = match wanted {
        None => (parts.len() == 1).then_some(0),
        Some(name) => find(Some(name)).or_else(|| find(holder_of_row(name)?)),
    };
    // A file that failed as a whole says why, whichever part was asked for.
    let failed = || find(None).filter(|&at| parts[at].document.is_err());
    if let Some(at) = found.or_else(failed) {
        return parts.swap_remove(at).document;
    }
    let names: Vec<String> = parts.iter().filter_map(|it| Some(format!("`{}`", it.part.as_ref()?))).collect();
    let message = match (wanted, names.join(", ")) {
        (None, names) => format!("the file has several parts; choose one with --part: {names}"),
        (Some(part), names) if names.is_empty() => format!("the file has no part `{part}`"),
        (Some(part), names) => format!("the file has no part `{part}`; it has {names}"),
    };
    Err(Error::new(ErrorCode::Io, message))
}

/// If the name is that of one declarant in a table or in a file of several returns, the part whose text all its declarants share.
fn holder_of_row(name: &str) -> Option<Option<&str>> {
    let (holder, last) = name.rsplit_once(" > ").map_or((None, name), |(holder, last)| (Some(holder), last));
    last.strip_prefix("row ").or(last.strip_prefix("return "))?.parse::<usize>().ok().map(|_| holder)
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
