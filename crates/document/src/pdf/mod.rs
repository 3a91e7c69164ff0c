//! PDF files, read in three stages: [`paint`] records what each page draws, [`words`] turns glyphs into
//! words, and [`layout`] finds the paragraphs and tables.

mod backdrop;
mod file;
mod layout;
mod paint;
mod words;

use std::panic::{AssertUnwindSafe, catch_unwind};

use affiant_core::{Error, ErrorCode};

use crate::builder::Builder;
use crate::model::{Document, Format, Notice, Page};
use layout::Sheet;

/// Pictures that cover this share of a page without text probably hold its content.
const LARGE_PICTURES: f32 = 0.2;
/// A scan often carries a typed stamp or page number, which is not its content.
const STAMP_WORDS: usize = 12;

pub(crate) fn read(bytes: &[u8]) -> Result<Document, Error> {
    // hayro makes no promise not to panic on a malformed file.
    let (canvases, fonts) =
        catch_unwind(AssertUnwindSafe(|| file::open(bytes).map(|pdf| paint::pages(&pdf))))
            .unwrap_or_else(|_| Err(file::corrupt("its contents can't be interpreted")))?;

    let mut builder = Builder::default();
    let mut sheets = Vec::new();
    let mut has_pictures = false;
    for (page, canvas) in (1..).zip(canvases) {
        let found = words::sheets(&canvas, &fonts, page);
        let words = || found.iter().flat_map(Sheet::all_words);
        let (count, pictured) = (words().count(), canvas.pictured());
        let unread = (count == 0 && (pictured >= LARGE_PICTURES || canvas.has_outlined_text()))
            || (count <= STAMP_WORDS && canvas.is_scan() && !canvas.has_text_layer());
        if unread {
            let message = format!(
                "page {page} is a picture whose text was not read; look at the page, or run OCR on the file"
            );
            builder.notices.push(Notice { code: "unread_page".into(), message });
        }
        if canvas.lost_font || words().any(|word| word.text.contains(char::REPLACEMENT_CHARACTER)) {
            let message = format!(
                "page {page} uses a font that does not say which characters it draws, so some text is \
                 missing or shown as \u{fffd}; look at the page, or run OCR on the file"
            );
            builder.notices.push(Notice { code: "unmapped_text".into(), message });
        }
        has_pictures |= unread || pictured > 0.0;
        builder.pages.push(Page { width: canvas.width, height: canvas.height, unread });
        sheets.extend(found);
    }

    if sheets.iter().flat_map(Sheet::all_words).next().is_none() {
        return Err(if has_pictures {
            let message = "the PDF has pictures and no text, so it looks like a scan; run OCR on it first";
            Error::new(ErrorCode::NoText, message)
        } else {
            Error::new(ErrorCode::Empty, "the PDF's pages are blank; check that it is the right file")
        });
    }
    layout::write(&sheets, &mut builder);
    Ok(builder.finish(Format::Pdf))
}
