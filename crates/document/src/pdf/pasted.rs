//! Reads the pictures that were pasted among a page's typed text.

use affiant_core::Error;
use affiant_scan::{Known, Picture, UNREADABLE};
use hayro::hayro_syntax::page::Page;

use super::layout::sheet::{Rect, Sheet, Word};
use super::paint::canvas::{AreaKind, Canvas};
use super::scanned;
use crate::model::Style;
use crate::ticks::UNKNOWN_MARK;
use crate::{pasted, picture};

/// A page with more pictures than this is artwork.
const MOST_PICTURES: usize = 24;

/// Adds their words to the page's main sheet.
pub(super) fn read(source: &Page<'_>, canvas: &Canvas, page: u32, sheet: &mut Sheet) -> Result<(), Error> {
    let pictures: Vec<Rect> =
        canvas.areas.iter().filter(|it| it.kind == AreaKind::Picture).map(|it| it.rect).collect();
    if pictures.len() > MOST_PICTURES || sheet.width != canvas.width {
        return Ok(());
    }
    let mut drawn = None;
    for rect in pictures {
        let (words, size) = (&sheet.words, (rect.width(), rect.height()));
        if words.iter().any(|it| rect.contains(it.rect.centre(), it.rect.middle())) {
            continue;
        }
        let label =
            words.iter().find(|it| rect.contains(it.rect.left - 0.5 * size.0 - 8.0, it.rect.middle()));
        if let Some(label) = label.filter(|_| pasted::is_box_sized(size)) {
            let mark = stand_in(
                &UNKNOWN_MARK.to_string(),
                Rect { top: label.rect.top, bottom: label.rect.bottom, ..rect },
                canvas,
                page,
            );
            sheet.words.push(Word { baseline: label.baseline, size: label.size, ..mark });
            continue;
        }
        let is_at_top = words.iter().all(|it| it.rect.bottom > rect.top) && rect.top < 0.12 * canvas.height;
        if !pasted::may_hold_words(size, is_at_top && (page == 1 || rect.top < 50.0))
            || rect.top > 0.92 * canvas.height
        {
            continue;
        }
        if drawn.is_none() {
            drawn = Some(scanned::draw(source, &canvas.redacted)?);
        }
        match drawn.as_ref().and_then(Option::as_ref).and_then(|it| words_of(it, rect, canvas, page)) {
            Some(own) => {
                sheet.words.extend(own.words);
                sheet.rules.extend(own.rules);
            }
            None => sheet.words.push(stand_in(UNREADABLE, rect, canvas, page)),
        }
    }
    Ok(())
}

/// What is in one part of a drawn page, in the page's own measures.
fn words_of(drawn: &Picture, rect: Rect, canvas: &Canvas, page: u32) -> Option<Sheet> {
    let (paper, margin) = drawn.part(canvas.place(rect)).on_paper(rect.width());
    let mut own = picture::sheet(picture::sure(affiant_scan::read(&paper, &Known::default()).ok()?), page);
    picture::settle_sizes([&mut own].into_iter());
    let (outer, scale) = (rect.grown(margin), (rect.width() + 2.0 * margin) / own.width);
    let (x, y) = (|x: f32| outer.left + x * scale, |y: f32| outer.top + y * scale);
    let placed = |it: Rect| Rect::new(x(it.left), y(it.top), x(it.right), y(it.bottom));
    own.rules.iter_mut().for_each(|it| *it = placed(*it));
    for word in &mut own.words {
        (word.rect, word.baseline, word.size) = (placed(word.rect), y(word.baseline), word.size * scale);
        (word.place, word.run) = (canvas.place(word.rect), word.rect.left);
        // Its type says nothing of its rank among the typed text.
        word.style -= Style::BOLD;
    }
    Some(own)
}

/// A word that stands for what is in a part of the page.
pub(super) fn stand_in(text: &str, rect: Rect, canvas: &Canvas, page: u32) -> Word {
    let (size, place) = (rect.height().min(10.0), canvas.place(rect));
    let (rect, baseline) = (Rect { bottom: rect.top + size, ..rect }, rect.top + 0.8 * size);
    Word {
        text: text.to_owned(),
        rect,
        baseline,
        size,
        style: Style::empty(),
        contrast: 1.0,
        page,
        place,
        typed: None,
        run: rect.left,
    }
}
