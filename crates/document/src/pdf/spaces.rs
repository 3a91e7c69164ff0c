//! Finds where in the text the empty form fields stand.

use affiant_core::{Place, Span};

use super::layout::sheet::Rect;
use super::paint::canvas::Canvas;
use crate::model::Document;

/// The empty text fields of a page, in shares of its width and height.
pub(super) fn empty_fields(canvas: &Canvas) -> Vec<Rect> {
    let (width, height) = (canvas.width, canvas.height);
    let share = |it: &Rect| Rect::new(it.left / width, it.top / height, it.right / width, it.bottom / height);
    canvas.empty_fields.iter().map(share).collect()
}

/// The end of the nearest text before each field. `pages` holds each page's empty fields.
pub(super) fn find(document: &Document, pages: &[Vec<Rect>]) -> Vec<usize> {
    if pages.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let text = document.source.text();
    let is_body = |place: &&Place| {
        let running = document.running.get(document.running.partition_point(|it| it.end <= place.span.start));
        running.is_none_or(|it| it.start > place.span.start)
            && !document.marks_in(place.span).iter().any(|mark| mark.style.is_left_out())
    };
    let mut words: Vec<Vec<(Rect, usize)>> = vec![Vec::new(); pages.len()];
    for place in document.source.places(Span::new(0, text.len())).iter().filter(is_body) {
        let [left, top, right, bottom] = place.bbox.0;
        words[place.page as usize - 1].push((Rect::new(left, top, right, bottom), place.span.end));
    }
    let (mut spaces, mut earlier) = (Vec::new(), 0);
    for (fields, words) in pages.iter().zip(&words) {
        spaces.extend(fields.iter().map(|&field| before(field, words, text).unwrap_or(earlier)));
        earlier = words.last().map_or(earlier, |word| word.1);
    }
    spaces.sort_unstable();
    spaces.dedup();
    spaces
}

/// The end of the word to the left of a field, or else of the line or cell above it.
fn before(field: Rect, words: &[(Rect, usize)], text: &str) -> Option<usize> {
    let level = words.iter().filter(|(word, _)| (field.top..field.bottom).contains(&word.middle()));
    if let Some(end) = level.filter(|(word, _)| word.centre() < field.left).map(|word| word.1).max() {
        return Some(end);
    }
    // A caption may be printed inside the top of its field.
    let above = || words.iter().filter(|(word, _)| word.middle() < field.middle());
    let lowest = above().map(|(word, _)| word.middle()).reduce(f32::max)?;
    let line = || above().filter(|(word, _)| word.bottom > lowest);
    let over = line().filter(|(word, _)| word.left < field.right).map(|word| word.1).max();
    let end = over.or_else(|| line().map(|word| word.1).max())?;
    let rest = text[end..].split(['\n', '|', '¶']).next().unwrap_or_default();
    Some(end + rest.trim_end().len())
}
