//! The web app and its JSON API. Pages are made here, load nothing from elsewhere, and change things only
//! through the API.
//!
//! An [`App`] is a [`Register`](affiant_register::Register) with its readers, a [`Library`] and [`Settings`], and
//! [`App::serve`] answers requests with it. [`openapi`] describes the API, and names the least role that may use
//! each route.
//!
//! ```
//! let document = serde_json::to_value(affiant_web::openapi())?;
//! let review = &document["paths"]["/api/v1/records/{id}/reviews"]["post"];
//! assert_eq!(review["security"][0]["token"][0], "reviewer");
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod access;
mod api;
mod app;
mod client;
mod guard;
mod https;
mod metrics;
mod pages;
mod provider;
mod refusal;
mod running;
mod samples;
mod serve;
mod user;

pub use crate::api::openapi;
pub use crate::app::{App, Evaluation, Library, Settings};
pub use crate::https::Https;
pub use crate::provider::{Claim, Provider};
