//! Puts a reader's tasks to an OpenAI-compatible chat endpoint, with personal details masked.
//!
//! A [`Model`] is a [`Client`] for one [`Endpoint`], with a choice of [`Masking`]. It starts a [`Session`] for each
//! document or pack, which masks every request and turns the tokens in each answer back. The client caches replies,
//! repairs malformed ones, retries, and counts its [`Usage`]. Nothing here decides whether an answer is true.
//!
//! [`Session::request`] shows what a task would send, and sends nothing:
//!
//! ```
//! use affiant_core::Span;
//! use affiant_grounding::{Piece, Schema, Task};
//! use affiant_mask::Masker;
//! use affiant_model::{Client, Endpoint, Masking, Model};
//!
//! let endpoint = Endpoint::new("https://models.invalid/v1", "any", None)?;
//! let model = Model::new(Client::new(endpoint), Masking::on(|| Ok(Masker::patterns_only())));
//!
//! let document = affiant_document::plain("Write to ada@example.org today.".to_owned());
//! let task = Task {
//!     name: "urgency_v1".to_owned(),
//!     instructions: "Say how urgent this is.".to_owned(),
//!     schema: Schema::Object(vec![Schema::choice(["low", "high"]).named("urgency", "How urgent it is.")]),
//!     document: 0,
//!     pieces: vec![Piece::Quoted(Span::new(0, document.source.text().len()))],
//! };
//! let body = model.session(&[&document]).request(&task)?.to_string();
//! assert!(body.contains("[EMAIL_1]") && !body.contains("ada@example.org"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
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
