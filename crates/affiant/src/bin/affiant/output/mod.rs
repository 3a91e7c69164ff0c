//! Results in each output format.

mod csv;
mod summary;
mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::{Declaration, Error, Unreadable};

pub(crate) use self::summary::Summary;
pub(crate) use self::table::{fitted, ruled};
use crate::args::Format;
use crate::{Ending, say};
pub(crate) use affiant_declarations::flat::inert;

pub(crate) type Outcome = Result<Declaration, Unreadable>;

/// Prints results one at a time, so that any number of them take the same memory.
pub(crate) struct Printer {
    format: Format,
    bom: bool,
    look: table::Look,
}

impl Printer {
    pub(crate) fn new(format: Format, bom: bool) -> Self {
        Self {
            format,
            bom,
            look: if format == Format::Table { table::Look::of_terminal() } else { table::Look::default() },
        }
    }

    pub(crate) fn start(&self, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Json => out.write_all(b"["),
            Format::Csv => csv::header(self.bom, out),
            Format::Table | Format::Jsonl => Ok(()),
        }
    }

    /// Writes a result, after the separator that parts it from the one before.
    pub(crate) fn result(&self, result: &Outcome, out: &mut Vec<u8>) -> io::Result<()> {
        out.extend_from_slice(self.separator());
        match (self.format, result) {
            (Format::Table, _) => table::write(result, self.look, out)?,
            (Format::Csv, _) => csv::write(result, out)?,
            (Format::Json, Ok(declaration)) => serde_json::to_writer_pretty(start_line(out), declaration)?,
            (Format::Json, Err(failure)) => serde_json::to_writer_pretty(start_line(out), failure)?,
            (Format::Jsonl, Ok(declaration)) => serde_json::to_writer(&mut *out, declaration)?,
            (Format::Jsonl, Err(failure)) => serde_json::to_writer(&mut *out, failure)?,
        }
        if self.format == Format::Jsonl {
            out.push(b'\n');
        }
        Ok(())
    }

    /// Printed results without their leading separator, if they are the first.
    pub(crate) fn without_separator<'a>(&self, printed: &'a [u8], is_first: bool) -> &'a [u8] {
        printed.strip_prefix(self.separator()).filter(|_| is_first).unwrap_or(printed)
    }

    pub(crate) fn end(&self, out: &mut impl Write) -> io::Result<()> {
        if self.format == Format::Json { out.write_all(b"\n]\n") } else { Ok(()) }
    }

    fn separator(&self) -> &'static [u8] {
        match self.format {
            Format::Json => b",",
            Format::Table => b"\n",
            Format::Jsonl | Format::Csv => b"",
        }
    }
}

fn start_line(out: &mut Vec<u8>) -> &mut Vec<u8> {
    out.push(b'\n');
    out
}

/// Text from a document or a file name, with nothing in it that a terminal would act on.
pub(crate) fn plain(text: &str) -> String {
    let is_active = |c: char| {
        (c.is_control() && c != '\t') || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_active, " ")
}

/// Prints what came of a file, or why nothing did.
pub(crate) fn text_or_error(path: &Path, result: Result<String, Error>) -> io::Result<Ending> {
    match result {
        Ok(text) => io::stdout().write_all(text.as_bytes()).map(|()| Ending::AllRead),
        Err(error) => {
            say(plain(&format!("error: {}: {error}", path.display())));
            Ok(Ending::SomeUnreadable)
        }
    }
}

/// Says of each file of settings that it has no mistakes, by the name that `check` gives it, or gives the first.
pub(crate) fn verdicts(
    files: &[PathBuf],
    check: impl Fn(&Path) -> Result<String, Error>,
) -> io::Result<Ending> {
    files.iter().try_fold(Ending::AllRead, |ending, path| {
        let verdict =
            check(path).map(|name| plain(&format!("{}: `{name}` has no mistakes", path.display())) + "\n");
        Ok(match text_or_error(path, verdict)? {
            Ending::AllRead => ending,
            failed => failed,
        })
    })
}
