//! Parses a file in this process, which is what a child does too.

use affiant_core::Error;
use affiant_document::Opened;

use crate::guard::guarded;

/// The documents in a file, parsed in this process.
pub(crate) fn open_here(source: &str, bytes: &[u8]) -> Vec<Opened> {
    guarded("this file", || Ok(affiant_document::open(source, bytes))).unwrap_or_else(failed)
}

pub(super) fn failed(error: Error) -> Vec<Opened> {
    vec![Opened { part: None, sha256: String::new(), document: Err(error) }]
}
