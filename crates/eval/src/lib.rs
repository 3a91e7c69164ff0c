//! Measures a reader against a key. Grading is plain comparison: no model grades anything.
//!
//! A [`Set`] is documents with their key. A reader gives a [`Reply`] for each, and a [`Run`] is those replies
//! scored. This crate reads no document itself, so it scores other tools as it does affiant.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

pub mod compare;
mod normalise;
pub mod planted;
mod problem;
pub mod questions;
mod rate;
mod record;
pub mod report;
mod rubric;
pub mod run;
pub mod score;
pub mod set;

pub use problem::{Problem, Problems};
pub use rate::{ENOUGH, Rate};
pub use rubric::Rubric;
pub use run::{Reply, Run};
pub use set::{Case, Set};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    format!("{:x}", sha2::Sha256::digest(bytes))
}
