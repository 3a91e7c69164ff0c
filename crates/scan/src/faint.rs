//! Restores faint typing, which a grey scan shows nearly as paper and a black-and-white one breaks into dots.

use crate::area::Area;
use crate::ink::Blot;
use crate::picture::{Picture, WHITE};

/// The darkest shade near a faint stroke. Print that shows through the sheet is lighter.
const FAINT: std::ops::Range<u8> = 130..218;
/// Anything lighter is paper.
const EDGE: u8 = 238;
/// A square of about one letter has at least this many dots where a letter has broken up.
const DOTS: u8 = 4;

/// About the height of a small letter, on a page of ordinary type.
fn letter(page: &Picture) -> i32 {
    (page.width.max(page.height) / 130).max(8)
}

/// Smooths the parts of a page where many dots lie close together. Returns whether there are any.
pub(crate) fn join_dots(page: &mut Picture, blots: &[Blot]) -> bool {
    let side = letter(page);
    let mut counts = Picture::from_fn(page.width / side + 1, page.height / side + 1, |_, _| 0);
    for blot in blots.iter().filter(|it| it.mass < side && 2 * it.area.height() < side) {
        let (x, y) = (blot.area.left / side, blot.area.top / side);
        counts.set(x, y, counts.get(x, y).saturating_add(1));
    }
    let count = |(x, y)| if counts.area().contains((x, y)) { counts.get(x, y) } else { 0 };
    let near = |x, y| Area::new(x - 1, y - 1, x + 2, y + 2).pixels();
    let is_dotted = |(x, y)| {
        count((x, y)) >= DOTS && near(x, y).map(|it| u32::from(count(it))).sum::<u32>() >= 3 * u32::from(DOTS)
    };
    let squares: Vec<(i32, i32)> =
        counts.area().pixels().filter(|&(x, y)| near(x, y).any(is_dotted)).collect();
    let Some(smooth) = (!squares.is_empty()).then(|| page.blurred().blurred()) else { return false };
    for (x, y) in squares
        .into_iter()
        .flat_map(|(x, y)| Area::new(x * side, y * side, (x + 1) * side, (y + 1) * side).pixels())
    {
        page.set(x, y, smooth.get(x, y));
    }
    true
}

/// Darkens the strokes that have nothing black near them. `page` is evened.
pub(crate) fn darken(page: &mut Picture) {
    const TILE: i32 = 4;
    let square = |x, y| Area::new(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE).pixels();
    let least = |x, y| square(x, y).map(|(x, y)| page.get(x, y)).min().unwrap_or(WHITE);
    let darkest = Picture::from_fn(page.width / TILE + 1, page.height / TILE + 1, least).spread(1, u8::min);
    for (x, y) in darkest.area().pixels().filter(|&(x, y)| FAINT.contains(&darkest.get(x, y))) {
        let depth = u32::from(WHITE - darkest.get(x, y));
        for (x, y) in square(x, y).filter(|&(x, y)| page.get(x, y) < EDGE).collect::<Vec<_>>() {
            page.set(x, y, WHITE - (u32::from(WHITE - page.get(x, y)) * 150 / depth).min(255) as u8);
        }
    }
}
