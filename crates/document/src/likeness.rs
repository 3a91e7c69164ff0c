//! Pictures of pages, on which the boxes of evidence can be laid.

use affiant_core::{Error, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::detect::{self, Container};
use crate::{open, pdf};

/// The picture that is wanted.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Likeness {
    /// The part of the file, where it holds several.
    pub part: Option<String>,
    /// The page, from 1.
    pub page: u32,
    /// The most pixels across.
    pub width: u32,
}

/// A page of a PDF or a picture as it is displayed, as a PNG file.
pub fn draw(bytes: &[u8], likeness: &Likeness) -> Result<Vec<u8>, Error> {
    let absent = || Error::new(ErrorCode::Empty, "the file has no such page");
    let inner =
        likeness.part.as_ref().map(|part| open::member(bytes, part).ok_or_else(absent)).transpose()?;
    let bytes = inner.as_deref().unwrap_or(bytes);
    let (mut drawn, mut page) = (None, 0);
    match detect::container(bytes)? {
        Container::Pdf if likeness.page > 0 => drawn = pdf::draw(bytes, likeness.page, likeness.width)?,
        Container::Picture => affiant_scan::decode(bytes, |picture| {
            page += 1;
            if page == likeness.page {
                drawn = picture.png(likeness.width);
            }
            Ok(())
        })?,
        _ => {}
    }
    drawn.ok_or_else(absent)
}
