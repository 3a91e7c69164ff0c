//! A file as the documents that it holds.

use affiant_core::Error;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::detect::{self, Container};
use crate::model::Document;

/// One document of a file, or the reason why it could not be read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opened {
    /// Which part of the file it is; `None` for a file that is one document.
    pub part: Option<String>,
    /// The SHA-256 of the innermost file, in hexadecimal.
    pub sha256: String,
    /// The document.
    pub document: Result<Document, Error>,
}

/// The documents in a file, in order. There is at least one result.
pub fn open(file: &str, bytes: &[u8]) -> Vec<Opened> {
    vec![Opened {
        part: None,
        sha256: format!("{:x}", Sha256::digest(bytes)),
        document: crate::read(file, bytes),
    }]
}

/// Whether a file needs a parser other than those for plain text, Markdown, HTML and CSV.
pub fn is_binary(bytes: &[u8]) -> bool {
    !bytes.is_empty() && !matches!(detect::container(bytes), Ok(Container::Text))
}
