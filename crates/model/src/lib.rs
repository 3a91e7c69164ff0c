//! Puts a reader's tasks to an OpenAI-compatible chat endpoint, with personal details masked.
//!
//! A [`Session`] masks one document or pack, and turns the tokens in each answer back. Under it a [`Client`]
//! caches replies, repairs malformed ones, and retries. Nothing here decides whether an answer is true.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod cache;
mod client;
mod context;
mod embeddings;
mod endpoint;
mod http;
mod reply;
mod request;
mod session;
mod usage;

pub use client::Client;
pub use endpoint::Endpoint;
pub use session::{Masking, Model, Session};
pub use usage::Usage;
