//! An input that gave no result.

use std::fmt;

use affiant_core::Error;
use serde::{Deserialize, Serialize};

/// A file, or a part of one, that could not be read. It serialises to the error line that the commands print.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unreadable {
    source: String,
    part: Option<String>,
    error: Error,
}

impl Unreadable {
    #[doc(hidden)]
    pub fn new(source: &str, error: Error) -> Self {
        Self { source: source.to_owned(), part: None, error }
    }

    /// The same for one part of the file.
    #[doc(hidden)]
    #[must_use]
    pub fn in_part(self, part: Option<String>) -> Self {
        Self { part, ..self }
    }

    /// The path or name that was given for the file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Which part of the file failed, where the file holds several.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The cause.
    pub fn error(&self) -> &Error {
        &self.error
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.part {
            Some(part) => write!(f, "{} ({part}): {}", self.source, self.error),
            None => write!(f, "{}: {}", self.source, self.error),
        }
    }
}

impl std::error::Error for Unreadable {}
