//! Results in each output format.

mod csv;
mod summary;
mod table;

use std::io::{self, Write};

use affiant_engine::Extracted;
use clap::ValueEnum;

pub(crate) use self::summary::Summary;
pub(crate) use self::table::{fitted, ruled};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// A table for people
    Table,
    /// One JSON array
    Json,
    /// One JSON object a line
    Jsonl,
    /// One line a row, for spreadsheets
    Csv,
}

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
    pub(crate) fn result(&self, result: &Extracted, out: &mut Vec<u8>) -> io::Result<()> {
        out.extend_from_slice(self.separator());
        match (self.format, result) {
            (Format::Table, _) => table::write(result, self.look, out)?,
            (Format::Csv, _) => csv::write(result, out)?,
            (Format::Json, Ok(declaration)) => declaration.write_indented_json(start_line(out)),
            (Format::Json, Err(failure)) => serde_json::to_writer_pretty(start_line(out), failure)?,
            (Format::Jsonl, Ok(declaration)) => declaration.write_json(out),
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
