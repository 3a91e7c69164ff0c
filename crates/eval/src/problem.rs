//! What is wrong with a set, a tool's output or a run record, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// One fault in one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The file.
    pub file: PathBuf,
    /// The line, from 1, if the fault has one.
    pub line: Option<usize>,
    /// The cause, and what to do.
    pub message: String,
}

impl Problem {
    /// A fault in a file as a whole.
    pub fn in_file(file: &Path, message: impl ToString) -> Self {
        Self { file: file.to_owned(), line: None, message: message.to_string() }
    }

    /// A fault on one line.
    pub fn at(file: &Path, line: usize, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::in_file(file, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file.display(), self.message)
    }
}

/// Every fault that was found, so that they can all be mended at once.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub(crate) fn or<T>(mut self, value: T) -> Result<T, Self> {
        self.0.sort_by_key(|problem| problem.line);
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// A text file in any common encoding.
pub(crate) fn read_text(file: &Path) -> Result<String, Problem> {
    let bytes = std::fs::read(file).map_err(affiant_document::explain);
    bytes.and_then(|bytes| affiant_document::decode(&bytes)).map_err(|error| Problem::in_file(file, error))
}

pub(crate) fn parse_toml<T: serde::de::DeserializeOwned>(file: &Path, text: &str) -> Result<T, Problem> {
    toml::from_str(text).map_err(|error| Problem {
        line: error.span().map(|span| affiant_core::line_at(text, span.start)),
        ..Problem::in_file(file, error.message())
    })
}
