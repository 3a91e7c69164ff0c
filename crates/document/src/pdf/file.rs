//! Opens a PDF, and refuses one that is locked or has lost pages.

use affiant_core::{Error, ErrorCode};
use affiant_scan::MOST_PAGES;
use hayro::hayro_syntax::object::{Array, Dict, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

pub(super) fn open(bytes: &[u8]) -> Result<Pdf, Error> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::new(
            ErrorCode::PasswordProtected,
            "the PDF needs a password; open it with the password and save a copy without one",
        ),
        LoadPdfError::Decryption(DecryptionError::UnsupportedAlgorithm) => Error::new(
            ErrorCode::PasswordProtected,
            "the PDF is encrypted with a method that is not supported; save a copy without encryption",
        ),
        LoadPdfError::Decryption(_) => corrupt("its encryption settings are invalid"),
        LoadPdfError::Invalid => corrupt("its structure can't be parsed"),
    })?;

    let found = pdf.pages().len();
    if found > MOST_PAGES {
        let message = format!("the PDF has {found} pages, and the limit is {MOST_PAGES}; split it");
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    // hayro repairs what it can and skips the rest, and a skipped page would read as nothing declared.
    match declared_pages(&pdf) {
        Some(declared) if declared > found => {
            return Err(corrupt(&format!("only {found} of its {declared} pages are there")));
        }
        None if !has_end(bytes) => return Err(corrupt("it ends before its list of pages")),
        _ => {}
    }
    match pdf.pages().iter().position(|page| !has_contents(page) || (!has_end(bytes) && !has_fonts(page))) {
        Some(index) => Err(corrupt(&format!("the contents of page {} are missing", index + 1))),
        None => Ok(pdf),
    }
}

pub(super) fn corrupt(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the PDF is damaged or cut short: {cause}; get a fresh copy"))
}

fn declared_pages(pdf: &Pdf) -> Option<usize> {
    let root = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id())?;
    root.get::<Dict<'_>>(b"Pages")?.get::<usize>(b"Count")
}

fn has_end(bytes: &[u8]) -> bool {
    bytes.windows(5).rev().take(2048).any(|window| window == b"%%EOF")
}

fn has_contents(page: &Page<'_>) -> bool {
    match page.raw().get::<Array<'_>>(b"Contents") {
        Some(parts) => parts.iter::<Stream<'_>>().count() == parts.raw_iter().count(),
        None => match page.raw().get::<Stream<'_>>(b"Contents") {
            Some(stream) => page.page_stream().is_some() || stream.raw_data().is_empty(),
            None => page.raw().get_ref(b"Contents").is_none(),
        },
    }
}

/// Fonts are often written last, so they are the first thing that a cut file loses.
fn has_fonts(page: &Page<'_>) -> bool {
    let Some(resources) = page.raw().get::<Dict<'_>>(b"Resources") else {
        return !page.raw().contains_key(b"Resources");
    };
    match resources.get::<Dict<'_>>(b"Font") {
        Some(fonts) => fonts.keys().all(|name| fonts.get::<Dict<'_>>(name).is_some()),
        None => !resources.contains_key(b"Font"),
    }
}
