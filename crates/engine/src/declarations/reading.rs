//! What comes of reading one document, and which of an e-mail's readings are kept.

use std::sync::Arc;

use affiant_core::ErrorCode;
use affiant_declarations::Declaration;
use affiant_document::Document;

use crate::reader::Calls;
use crate::unreadable::Unreadable;

/// A declaration, or why a file or a part of one gave none.
pub type Extracted = Result<Declaration, Unreadable>;

/// A result, with the document that it was read from if that could be opened.
#[derive(Debug)]
pub struct Reading {
    /// The document.
    pub document: Option<Arc<Document>>,
    /// The part of the file that the document is.
    pub within: Option<String>,
    /// The result.
    pub result: Extracted,
    /// What a language model was paid for it.
    pub calls: Option<Box<Calls>>,
}

impl Reading {
    /// Which part of the file the result is for.
    pub fn part(&self) -> Option<&str> {
        self.result.as_ref().map_or_else(Unreadable::part, Declaration::part)
    }
}

/// Drops an e-mail's own text where one of its attachments is a declaration, unless the text declares something too.
pub(super) fn without_cover_notes(mut readings: Vec<Reading>) -> Vec<Reading> {
    let is_declaration = |it: &&Reading| it.result.is_ok() || it.calls.is_some();
    let declared: Vec<String> =
        readings.iter().filter(is_declaration).filter_map(|it| it.part().map(Into::into)).collect();
    let is_cover_note = |reading: &Reading| {
        let mail = reading.part().and_then(|part| part.strip_suffix(affiant_document::MESSAGE));
        let mail = mail.filter(|mail| mail.is_empty() || mail.ends_with(" > "));
        let adds_nothing = match &reading.result {
            Ok(declaration) => declaration.rows().iter().all(|row| row.absence().is_some()),
            Err(failure) => failure.error().code() == ErrorCode::NotADeclaration,
        };
        let is_attachment =
            |part: &String, mail: &str| part.starts_with(mail) && Some(part.as_str()) != reading.part();
        adds_nothing && mail.is_some_and(|mail| declared.iter().any(|part| is_attachment(part, mail)))
    };
    readings.retain(|reading| !is_cover_note(reading));
    readings
}
