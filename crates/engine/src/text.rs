//! A document's text, which the offsets of evidence count in.

use affiant_core::Evidence;
use affiant_document::Document;

/// The text of one document, as `affiant read` prints it.
#[derive(Debug, Clone)]
pub struct Text(pub(crate) Document);

impl Text {
    /// The whole text.
    pub fn as_str(&self) -> &str {
        self.0.source.text()
    }

    /// The stretch between the offsets of some evidence. For evidence from this document, that is its quote.
    pub fn at(&self, evidence: &Evidence) -> Option<&str> {
        let text = self.as_str();
        let byte = |offset: usize| text.char_indices().map(|it| it.0).chain([text.len()]).nth(offset);
        text.get(byte(evidence.start())?..byte(evidence.end())?)
    }

    /// How many pages it has. Only PDFs and pictures have any.
    pub fn pages(&self) -> usize {
        self.0.pages.len()
    }

    /// What could not be read in it, or was read with a guess.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.notices.iter().map(|it| it.message.as_str())
    }

    #[doc(hidden)]
    pub fn document(&self) -> &Document {
        &self.0
    }
}
