//! Pictures and files that were pasted into a document. What can't be read of them is written as `[unreadable]`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use affiant_scan::{Picture, UNREADABLE};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::builder::Builder;
use crate::model::{Document, Style};
use crate::{picture, ticks};

/// The longest side of a tick box, in points.
pub(crate) const LARGEST_BOX: f32 = 26.0;
/// A pixel of a screen, in points.
pub(crate) const PIXEL: f32 = 0.75;
/// A picture that is narrower than this, and not as flat as a line of text, is a logo or an icon.
const WIDEST_LOGO: f32 = 150.0;
/// One at the top of a document that is lower than this is a letterhead.
const TALLEST_LETTERHEAD: f32 = 130.0;
const MOST_REMEMBERED: usize = 32;

thread_local! {
    /// Every return on a form has the form's own pictures.
    static READ: RefCell<FxHashMap<[u8; 32], Option<Rc<Document>>>> = RefCell::default();
    static IS_EMBEDDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a picture of this width and height, in points, could hold an answer.
pub(crate) fn may_hold_words((width, height): (f32, f32), is_at_top: bool) -> bool {
    let is_logo = width < WIDEST_LOGO && width < 2.5 * height && height > 20.0;
    height >= 6.0 && width > LARGEST_BOX && !is_logo && !(is_at_top && height < TALLEST_LETTERHEAD)
}

pub(crate) fn is_box_sized((width, height): (f32, f32)) -> bool {
    width.min(height) >= 5.0 && width.max(height) <= LARGEST_BOX && (width - height).abs() < 0.4 * width
}

/// Writes a picture's words. `size` is in points, and `bytes` are `None` where the file only links to it.
pub(crate) fn picture(builder: &mut Builder, bytes: Option<&[u8]>, size: Option<(f32, f32)>, style: Style) {
    let pixels =
        bytes.and_then(affiant_scan::dimensions).map(|it| (it.0 as f32 * PIXEL, it.1 as f32 * PIXEL));
    let size = size.or(pixels).unwrap_or((WIDEST_LOGO, LARGEST_BOX));
    if is_box_sized(size) {
        return builder.text(&format!(" {} ", ticks::UNKNOWN_MARK), style);
    }
    if style.is_left_out() || !may_hold_words(size, builder.is_at_top()) {
        return;
    }
    let read = |bytes: &[u8]| {
        READ.with_borrow_mut(|read| {
            if read.len() == MOST_REMEMBERED {
                read.clear();
            }
            read.entry(Sha256::digest(bytes).into())
                .or_insert_with(|| words(bytes, size.0).map(Rc::new))
                .clone()
        })
    };
    match bytes.and_then(read) {
        Some(words) => builder.embed(&words, style),
        None => unreadable(builder, style),
    }
}

fn words(bytes: &[u8], width: f32) -> Option<Document> {
    let mut first: Option<Picture> = None;
    affiant_scan::decode(bytes, |page| {
        first.get_or_insert(page);
        Ok(())
    })
    .ok()?;
    picture::snippet(&first?.on_paper(width).0)
}

pub(crate) fn unreadable(builder: &mut Builder, style: Style) {
    builder.text(&format!(" {UNREADABLE} "), style);
}

/// Gives the documents in an embedded file. That may be of any format, so the caller that knows them all passes it in.
pub(crate) type OpenEmbedded = fn(&[u8]) -> Vec<Document>;

/// Writes an embedded file, such as a sheet. Returns whether it could be read. A file inside that one can't.
pub(crate) fn file(builder: &mut Builder, bytes: &[u8], open: OpenEmbedded, style: Style) -> bool {
    if IS_EMBEDDED.replace(true) {
        return false;
    }
    let documents = std::panic::catch_unwind(|| open(bytes)).unwrap_or_default();
    IS_EMBEDDED.set(false);
    documents.iter().for_each(|it| builder.embed(it, style));
    !documents.is_empty()
}
