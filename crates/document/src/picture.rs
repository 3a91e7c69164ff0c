//! Picture files, and what they share with a PDF's scanned pages: turning a scan into a sheet for layout.

use affiant_core::{Error, ErrorCode};
use affiant_scan::{Known, Scan};

use crate::builder::Builder;
use crate::model::{Document, Format, Page, Style};
use crate::pdf::layout;
use crate::pdf::layout::sheet::{Rect, Sheet, Word};

/// A picture's resolution is often missing or wrong, so its longer side is taken to be A4's, in points.
const LONGER_SIDE: f32 = 842.0;
/// Measured type sizes within this share of each other are one size.
const SAME_SIZE: f32 = 0.13;

pub(crate) fn read(bytes: &[u8]) -> Result<Document, Error> {
    let mut builder = Builder::default();
    let mut sheets = Vec::new();
    affiant_scan::decode(bytes, |picture| {
        let scan = affiant_scan::read(&picture, &Known::default()).map_err(|failure| {
            Error::new(ErrorCode::NoText, format!("the file is a picture, and {failure}"))
        })?;
        let (width, height) = picture.size();
        let scale = LONGER_SIDE / width.max(height).max(1) as f32;
        let (width, height) = (width as f32 * scale, height as f32 * scale);
        builder.pages.push(Page { width, height, unread: false, scanned: true });
        sheets.push(sheet(scan, builder.pages.len() as u32));
        Ok(())
    })?;
    if !sheets.iter().any(has_text) {
        let message =
            "no text could be read in the picture; check that it is the right file, or scan it again";
        return Err(Error::new(ErrorCode::NoText, message));
    }
    settle_sizes(sheets.iter_mut());
    layout::write(&sheets, &mut builder);
    Ok(builder.finish(Format::Image))
}

/// A picture that is a part of a page, as a document. `None` if OCR could not be run.
pub(crate) fn snippet(picture: &affiant_scan::Picture) -> Option<Document> {
    let mut sheets = [sheet(sure(affiant_scan::read(picture, &Known::default()).ok()?), 1)];
    let mut builder = Builder::default();
    builder.pages.push(Page {
        width: sheets[0].width,
        height: sheets[0].height,
        unread: false,
        scanned: true,
    });
    settle_sizes(sheets.iter_mut());
    layout::write(&sheets, &mut builder);
    Some(builder.finish(Format::Image))
}

/// A scan of a pasted picture. If no word of it is sure, it is a signature or a photograph, and `[unreadable]`.
pub(crate) fn sure(mut scan: Scan) -> Scan {
    if scan.words.iter().all(|it| it.is_uncertain || it.text == affiant_scan::UNREADABLE) {
        scan.words.truncate(1);
        scan.words.iter_mut().for_each(|it| it.text = affiant_scan::UNREADABLE.to_owned());
    }
    scan
}

pub(crate) fn has_text(sheet: &Sheet) -> bool {
    sheet.all_words().any(|word| ![affiant_scan::UNREADABLE, affiant_scan::REDACTED].contains(&&*word.text))
}

pub(crate) fn sheet(scan: Scan, page: u32) -> Sheet {
    let word = |word: affiant_scan::Word| {
        let mut style = Style::empty();
        style.set(Style::BOLD, word.is_bold);
        style.set(Style::STRUCK, word.is_struck);
        style.set(Style::UNCERTAIN, word.is_uncertain);
        let affiant_scan::Word { text, left, right, baseline, size, place, .. } = word;
        // Layout expects a word's box to take in the little space at each side of its ink.
        let side = 0.04 * size;
        let rect = Rect::new(left - side, baseline - 0.8 * size, right + side, baseline + 0.2 * size);
        Word { text, rect, baseline, size, style, contrast: 1.0, page, place, typed: None, run: rect.left }
    };
    let rules = scan.rules.iter().map(|&[left, top, right, bottom]| Rect::new(left, top, right, bottom));
    Sheet {
        width: scan.width,
        height: scan.height,
        rules: rules.collect(),
        words: scan.words.into_iter().map(word).collect(),
        ..Sheet::default()
    }
}

/// Gives words of nearly one size the same size, because layout reads a change of size as a change of role.
pub(crate) fn settle_sizes<'a>(sheets: impl Iterator<Item = &'a mut Sheet>) {
    let mut words: Vec<&mut Word> = sheets.flat_map(|sheet| &mut sheet.words).collect();
    words.sort_by(|a, b| a.size.total_cmp(&b.size));
    while !words.is_empty() {
        let near = |size: f32, share: f32| {
            let below = |limit: f32| words.partition_point(|word| word.size < limit);
            below(size * (1.0 - share))..below(size * (1.0 + share))
        };
        let commonest =
            words.iter().map(|word| word.size).max_by_key(|&size| near(size, SAME_SIZE / 2.0).len());
        let size = commonest.unwrap_or_default();
        let same = near(size, SAME_SIZE);
        if same.is_empty() {
            return;
        }
        words.drain(same).for_each(|word| word.size = size);
    }
}
