//! Reads any file into one [`Document`]: text, headings, labelled values, tables and tick boxes, each with
//! its place.
//!
//! [`read`] takes a file that is one document. [`open()`] takes any file, and gives an [`Opened`] for each document in
//! it, since an archive, an e-mail or a workbook can hold several. A document's body is a list of [`Block`]s, each a
//! [`Paragraph`] or a [`Table`]. These hold spans of the document's text, as its [`Tick`]s and styled [`Mark`]s do.
//!
//! ```
//! use affiant_document::Block;
//!
//! let document = affiant_document::read("shares.csv", b"Company,Shares\nTarn Water plc,200\n")?;
//! let Block::Table(table) = &document.blocks[0] else { panic!("a CSV file is a table") };
//! let company = &table.rows[1].cells[0].paragraphs[0];
//! assert_eq!(document.source.slice(company.spans[0]), "Tarn Water plc");
//! # Ok::<(), affiant_core::Error>(())
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod archive;
mod assemble;
mod builder;
mod decode;
mod delimited;
mod detect;
mod errors;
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

pub use crate::decode::decode;
pub use crate::detect::{has_pictures, is_binary, is_mail};
pub use crate::likeness::{Likeness, draw};
pub use crate::load::{explain, load};
pub use crate::model::{
    Block, Cell, Document, Format, Kind, Mark, Notice, Page, Paragraph, Row, Style, Table, Tag, Tick,
};
pub use crate::open::{MESSAGE, Opened, members, open, read};
pub use crate::pairs::{arrow, ends_label};
pub use crate::text::marker::{Marker, Numbering, marker};
pub use crate::text::plain;
pub use crate::ticks::{find as ticks_in, may_be_empty_box};
