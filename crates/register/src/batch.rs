//! Files that are added together, and how each is read.

use crate::engine::{Engine, How, Part};
use crate::kind::Kind;

/// Files that are added together. The documents of a pack find each other within one batch.
#[derive(Debug, Clone)]
pub struct Batch {
    /// No other batch that is under way has this name.
    pub name: String,
    /// Who adds them.
    pub by: String,
    /// How they are read.
    pub how: How,
    /// The record that they join: a pack as late files, or a declaration as attachments.
    pub target: Option<i64>,
}

/// A file, with what an engine read from it.
#[derive(Debug, Clone)]
pub struct Arrival {
    /// The name that it came under.
    pub name: String,
    /// The SHA-256 of its content.
    pub sha256: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// Its documents.
    pub parts: Vec<Part>,
}

impl Batch {
    /// Whether forms are learned from its files.
    pub fn learns(&self) -> bool {
        self.target.is_none() && self.how.learns()
    }

    /// What an engine makes of a file of this batch.
    pub fn read(&self, engine: &dyn Engine, name: String, bytes: Vec<u8>, sha256: String) -> Arrival {
        let parts = match (self.target, self.how.kind) {
            (Some(_), Some(Kind::Declaration)) => engine.open(&name, &bytes),
            _ => engine.read(&name, &bytes, &self.how),
        };
        Arrival { name, sha256, bytes, parts }
    }
}
