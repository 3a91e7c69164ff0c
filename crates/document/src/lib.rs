//! Reads any file into one [`Document`]: text, headings, labelled values, tables and tick boxes, each with
//! its place.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod archive;
mod builder;
mod decode;
mod delimited;
mod detect;
mod html;
mod likeness;
mod limits;
mod load;
mod mail;
mod markdown;
mod model;
mod office;
mod open;
mod pairs;
mod pasted;
mod pdf;
mod picture;
mod quoted;
mod text;
mod ticks;
mod view;

use affiant_core::{Error, ErrorCode};

pub use crate::decode::decode;
use crate::detect::Container;
pub use crate::likeness::{Likeness, draw};
pub use crate::load::{explain, load};
pub use crate::model::{
    Block, Cell, Document, Format, Kind, Mark, Notice, Page, Paragraph, Row, Style, Table, Tag, Tick,
};
pub use crate::open::{MESSAGE, Opened, has_pictures, is_binary, is_mail, open};
pub use crate::pairs::arrow;
pub use crate::text::marker::{Marker, Numbering, marker};
pub use crate::ticks::may_be_empty_box;

/// Reads a file's bytes. `file` is the name that evidence carries; the type comes from the content, and the
/// name's ending only settles texts that could be two things.
pub fn read(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    let mut document = match detect::container(bytes)? {
        Container::Pdf => pdf::read(bytes)?,
        Container::Picture => picture::read(bytes)?,
        Container::Rtf => office::rtf::read(bytes)?,
        Container::Zip | Container::Compound | Container::Mail | Container::Mailbox => {
            open::only(file, bytes)?
        }
        Container::Text => read_text(file, decode::decode(bytes)?)?,
    };
    if document.source.text().trim().is_empty() {
        return Err(Error::new(ErrorCode::Empty, "the file holds no text; ask for it to be sent again"));
    }
    document.source.set_file(file);
    Ok(document)
}

/// A text as it is, whatever it looks like.
pub fn plain(text: String) -> Document {
    text::read(text, Format::Text, Vec::new())
}

fn read_text(file: &str, text: String) -> Result<Document, Error> {
    let extension = file.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).unwrap_or_default();
    Ok(if detect::is_html(&text) {
        html::read(&text, &|_| None)?
    } else if let Some(delimiter) = delimited::sniff(&text, matches!(extension.as_str(), "csv" | "tsv")) {
        delimited::read(&text, delimiter)
    } else if detect::is_markdown(&text) || matches!(extension.as_str(), "md" | "markdown") {
        markdown::read(&text)
    } else {
        plain(text)
    })
}
