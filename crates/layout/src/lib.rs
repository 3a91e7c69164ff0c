//! Tokens, lines and patterns of a document, and which of its words are printed and which were entered.
//!
//! A [`Layout`] is a document as lines of [`Token`]s, each line with its table cell. A [`Template`] is a form's
//! printed text, and [`Template::align`] finds it in a layout: what is left over was entered. Where there is no
//! blank to make a template from, [`groups`] sorts documents by form and [`Votes`] shows what a group shares.
//!
//! Readers that know no form take a document as [`rows`] of cells, or as [`printed`] lines with their columns.
//!
//! ```
//! use affiant_layout::{Layout, Piece, Template};
//!
//! let document = affiant_document::plain("Name of employer: Tarn Water plc".to_owned());
//! let arena = bumpalo::Bump::new();
//! let layout = Layout::new(&document, &document.blocks, &Default::default(), &arena);
//! let found = Template::new([Piece::new("Name of employer:")]).align(&layout);
//!
//! let entered = found.stretches(&layout, 0).find(|it| it.piece.is_none()).unwrap();
//! assert_eq!(entered.words[0].text, "Tarn");
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod align;
mod copies;
mod lines;
pub mod printed;
mod round;
pub mod rows;
mod template;
mod text;
mod words;

pub use crate::align::{Alignment, Stretch};
pub use crate::copies::copies;
pub use crate::lines::{Cell, Layout, Line};
pub use crate::round::{Fingerprint, Vote, Votes, fullest, groups};
pub use crate::template::{Piece, Template};
pub use crate::text::Text;
pub use crate::words::glossary::{Gloss, Glossary};
pub use crate::words::memo::Memo;
pub use crate::words::pattern::{Hit, Patterns, WordSet};
pub use crate::words::phrase::{Phrase, PhraseExt, depths};
pub use crate::words::token::{Case, Key, Token, TokenKind};
pub use crate::words::tokenize::{plain_tokens, tokenize};
pub use crate::words::wordings::Wordings;
