//! What a reader asks of a language model, and the means to check the answer against the document.
//!
//! A reader builds a [`Task`] over a [`Schema`] and hands it to an [`Ask`], so it never knows about endpoints or
//! masking. Nothing in the answer is a value: it only says where to look, and [`Quotes`] finds that place.
//!
//! This crate does no I/O. It is a part of `affiant`, whose own crate is the stable API.

mod quotes;
mod schema;
mod task;

pub use quotes::{Quotes, fold};
pub use schema::{Field, Schema};
pub use task::{Ask, Mode, Piece, Task, visible};
