//! The words of a document that are taken to be its form's own.

use affiant_layout::Phrase;

/// A stretch of printed text within one line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Print<'a> {
    pub(crate) words: Phrase<'a>,
    pub(crate) line: usize,
    /// Whether anyone entered something straight after it.
    pub(crate) is_followed: bool,
}

impl Print<'_> {
    /// Notes that something was entered after the last of some stretches.
    pub(crate) fn follow(prints: &mut [Print]) {
        if let Some(last) = prints.last_mut() {
            last.is_followed = true;
        }
    }
}
