//! PDF files, read in three stages: [`paint`] records what each page draws, [`words`] turns glyphs into
//! words, and [`layout`] finds the paragraphs and tables. A page that is a picture gets its words from
//! [`scanned`]. A dynamic form has no such pages, and is read by [`xfa`].

mod attached;
mod backdrop;
mod file;
pub(crate) mod layout;
mod paint;
mod pasted;
mod scanned;
mod sideways;
mod spaces;
mod words;
mod xfa;

use std::panic::{AssertUnwindSafe, catch_unwind};

use affiant_core::{Error, ErrorCode};

use self::layout::sheet::{Rect, Sheet, Word};
use self::layout::values::gather;
use self::scanned::Outcome;
use crate::builder::Builder;
use crate::model::{Document, Format, Notice, Page};
use crate::picture;

/// In a PDF of more pages than this, the pictures among typed text are charts and photographs.
const LONGEST_FORM: usize = 60;

pub(crate) fn read(bytes: &[u8]) -> Result<Document, Error> {
    pages(&guarded(|| file::open(bytes))?)
}

/// The PDF's own document, unless that is only a portfolio's cover, and the name and content of each attached one.
pub(crate) fn read_with_attachments(
    bytes: &[u8],
) -> Result<(Option<Result<Document, Error>>, attached::Files), Error> {
    let pdf = guarded(|| file::open(bytes))?;
    let (files, is_portfolio) = guarded(|| Ok(attached::documents(&pdf)))?;
    let own = || {
        let mut document = pages(&pdf)?;
        if !files.is_empty() {
            let message =
                "documents are attached to this PDF, and each was read as a part of its own".to_owned();
            document.notices.push(Notice { code: "attached_files".into(), message });
        }
        Ok(document)
    };
    Ok(((!is_portfolio || files.is_empty()).then(own), files))
}

fn pages(pdf: &hayro::hayro_syntax::Pdf) -> Result<Document, Error> {
    if let Some(form) = guarded(|| xfa::read(pdf))? {
        return Ok(form);
    }
    let (canvases, fonts) = guarded(|| Ok(paint::pages(pdf)))?;

    let mut builder = Builder::default();
    let mut sheets = Vec::new();
    let (mut empty_fields, mut notes) = (Vec::new(), Vec::new());
    let mut has_pictures = false;
    let mut first_cause = None;
    for ((page, mut canvas), source) in (1..).zip(canvases).zip(pdf.pages().iter()) {
        let mut found = words::sheets(&canvas, &fonts, page);
        let outcome = guarded(|| scanned::read(source, &mut canvas, &fonts, page, &found))?;
        let (scanned, unread) = (matches!(outcome, Outcome::Read(_)), matches!(outcome, Outcome::Unread(_)));
        match outcome {
            Outcome::Typed if pdf.pages().len() > LONGEST_FORM => {}
            Outcome::Typed => guarded(|| pasted::read(source, &canvas, page, &mut found[0]))?,
            Outcome::Read(sheet) => found = vec![sheet],
            Outcome::Unread(cause) => {
                found = scanned::without_layer(&mut canvas, &fonts, page);
                // The answer that the page before ends in may go on here.
                let middle = Rect::new(
                    0.3 * canvas.width,
                    0.5 * canvas.height,
                    0.7 * canvas.width,
                    0.6 * canvas.height,
                );
                found[0].words.push(pasted::stand_in(affiant_scan::UNREADABLE, middle, &canvas, page));
                let message = format!("page {page} is a picture whose text was not read: {cause}");
                builder.notices.push(Notice { code: "unread_page".into(), message });
                first_cause.get_or_insert(cause);
            }
        }
        let words = || found.iter().flat_map(Sheet::all_words);
        if canvas.lost_font || words().any(|word| word.text.contains(char::REPLACEMENT_CHARACTER)) {
            let message = format!(
                "page {page} uses a font that does not say which characters it draws, so some text is \
                 missing or shown as \u{fffd}; look at the page, or run OCR on the file"
            );
            builder.notices.push(Notice { code: "unmapped_text".into(), message });
        }
        has_pictures |= scanned || canvas.pictured() > 0.0;
        builder.pages.push(Page { width: canvas.width, height: canvas.height, unread, scanned });
        sheets.extend(found);
        empty_fields.push(spaces::empty_fields(&canvas));
        notes.extend(
            std::mem::take(&mut canvas.notes)
                .into_iter()
                .map(|(rect, text)| (text, page, canvas.place(rect))),
        );
    }

    if !sheets.iter().any(picture::has_text) {
        return Err(match first_cause {
            Some(cause) => Error::new(ErrorCode::NoText, format!("the PDF is a scan, and {cause}")),
            None if has_pictures => Error::new(
                ErrorCode::NoText,
                "no text could be read in the PDF's pictures; check that it is the right file, or scan it again",
            ),
            None => {
                Error::new(ErrorCode::Empty, "the PDF's pages are blank; check that it is the right file")
            }
        });
    }
    let is_scanned = |word: &Word| builder.pages[word.page as usize - 1].scanned;
    picture::settle_sizes(sheets.iter_mut().filter(|sheet| sheet.words.first().is_some_and(is_scanned)));
    sheets.iter_mut().for_each(gather);
    layout::write(&sheets, &mut builder);
    notes.iter().for_each(|(text, page, place)| builder.pin(text, *page, *place));
    let document = builder.finish(Format::Pdf);
    Ok(Document { spaces: spaces::find(&document, &empty_fields), ..document })
}

/// A page as it is displayed, as a PNG file.
pub(crate) fn draw(bytes: &[u8], page: u32, width: u32) -> Result<Option<Vec<u8>>, Error> {
    /// A page may be this many times as long as it is wide before it is drawn narrower.
    const LONGEST: f32 = 4.0;
    guarded(|| {
        let pdf = file::open(bytes)?;
        let Some(page) = pdf.pages().get(page as usize - 1) else { return Ok(None) };
        let (wide, high) = page.render_dimensions();
        let scale = width as f32 / wide.max(high / LONGEST);
        Ok(scanned::render(page, &Default::default(), scale).into_png().ok())
    })
}

/// hayro makes no promise not to panic on a malformed file.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(file::corrupt("its contents can't be interpreted")))
}
