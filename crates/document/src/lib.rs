//! Reads any file into one [`Document`]: text, headings, labelled values, tables and tick boxes, each with
//! its place.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod builder;
mod model;
mod pairs;
mod pdf;
mod ticks;

pub use model::{
    Block, Cell, Document, Format, Kind, Mark, Notice, Page, Paragraph, Row, Style, Table, Tick,
};

/// Reads a file's bytes. `file` is the name that evidence carries.
pub fn read(file: &str, bytes: &[u8]) -> Result<Document, affiant_core::Error> {
    let mut document = pdf::read(bytes)?;
    document.source.set_file(file);
    Ok(document)
}
