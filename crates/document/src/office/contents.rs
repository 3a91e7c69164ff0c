//! What an Office file holds: one document, or one for each sheet.

use crate::model::Document;

pub(crate) enum Contents {
    One(Box<Document>),
    /// Copies of one form, each with its sheet's name.
    Sheets(Vec<(String, Document)>),
}
