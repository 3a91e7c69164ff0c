//! What a reader asks of a language model, and the means to check the answer against the document.
//!
//! A reader builds a [`Task`] over a [`Schema`] and hands it to an [`Ask`], so it never knows about endpoints or
//! masking. Nothing in the answer is a value: it only says where to look, and [`Quotes`] finds that place.
//!
//! ```
//! use affiant_core::Span;
//! use affiant_grounding::Quotes;
//!
//! let text = "Director of Nile\nTrading Ltd.";
//! let quotes = Quotes::new(text, [Span::new(0, text.len())]);
//!
//! // A quote is found however the model wrapped it or changed its case, and only as whole words.
//! assert_eq!(&text[quotes.find("nile trading")[0].range()], "Nile\nTrading");
//! assert!(quotes.find("Nil").is_empty());
//! ```
//!
//! This crate does no I/O. It is a part of `affiant`, whose own crate is the stable API.

mod quotes;
mod schema;
mod task;

pub use quotes::{Quotes, fold};
pub use schema::{Field, Schema};
pub use task::{Ask, Mode, Piece, Task, visible};
