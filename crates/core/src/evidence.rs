//! The place where a value is written.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bbox::BBox;

/// A stretch of a document's own text. It is cut from that text, or read back from a result's JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub(crate) file: Arc<str>,
    pub(crate) quote: String,
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) page: Option<u32>,
    pub(crate) bbox: Option<BBox>,
    pub(crate) locator: Option<String>,
}

impl Evidence {
    /// The file, as it was named when read.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The document's own words.
    pub fn quote(&self) -> &str {
        &self.quote
    }

    /// Where the quote starts in the document's text, in Unicode scalar values.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Where the quote ends in the document's text, in Unicode scalar values.
    pub fn end(&self) -> usize {
        self.end
    }

    /// The page, from 1, in formats that have pages.
    pub fn page(&self) -> Option<u32> {
        self.page
    }

    /// Left, top, right and bottom as fractions of the displayed page.
    pub fn bbox(&self) -> Option<[f32; 4]> {
        self.bbox.map(|bbox| bbox.0)
    }

    /// The cell or line, in formats that have no pages.
    pub fn locator(&self) -> Option<&str> {
        self.locator.as_deref()
    }
}

/// At least one piece of evidence.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Cited(Vec<Evidence>);

impl Cited {
    /// `None` if there are no entries.
    pub fn new(entries: Vec<Evidence>) -> Option<Self> {
        (!entries.is_empty()).then_some(Self(entries))
    }
}

impl Deref for Cited {
    type Target = [Evidence];

    fn deref(&self) -> &[Evidence] {
        &self.0
    }
}
