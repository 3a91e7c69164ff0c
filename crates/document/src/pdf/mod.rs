//! PDF files.

use affiant_core::{Error, ErrorCode};

use crate::model::Document;

pub(crate) fn read(_bytes: &[u8]) -> Result<Document, Error> {
    Err(Error::new(ErrorCode::UnsupportedFormat, "PDF files are not read; save the file as text"))
}
