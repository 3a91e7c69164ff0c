//! Restores faint typing, which a grey scan shows nearly as paper and a black-and-white one breaks into dots.

use crate::area::{Area, quantile};
use crate::ink::{self, Blot};
use crate::picture::{Picture, WHITE};

/// The darkest shade of a faint letter. Print that shows through the sheet is lighter.
const FAINT: std::ops::Range<i32> = 130..216;
/// Anything lighter is paper.
const EDGE: u8 = 232;
/// A square of about one letter has at least this many dots where a letter has broken up.
const DOTS: u8 = 4;

/// About the height of a small letter, on a page of ordinary type.
fn letter(page: &Picture) -> i32 {
    (page.width.max(page.height) / 130).max(8)
}

/// Joins the dots into strokes where many lie close together.
pub(crate) fn join_dots(page: &mut Picture, blots: &[Blot]) {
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
    if squares.is_empty() {
        return;
    }
    // Shading in dots becomes an even grey, which evening takes off.
    let smooth = page.blurred().blurred().evened();
    for (x, y) in squares
        .into_iter()
        .flat_map(|(x, y)| Area::new(x * side, y * side, (x + 1) * side, (y + 1) * side).pixels())
    {
        page.set(
            x,
            y,
            WHITE - (u32::from(WHITE - smooth.get(x, y)).saturating_sub(12) * 5 / 2).min(255) as u8,
        );
    }
}

/// Darkens the faint letters. `page` is evened.
pub(crate) fn darken(page: &mut Picture) {
    let letter = letter(page);
    let darkest = |blot: &Blot| {
        quantile(blot.runs.iter().flat_map(|it| it.pixels()).map(|(x, y)| page.get(x, y).into()), 0.1)
    };
    let mut blots = ink::blots(&ink::runs(&page.darker_than(EDGE)));
    blots.retain(|it| (letter / 2..3 * letter).contains(&it.area.height()));
    let faint: Vec<(&Blot, i32)> =
        blots.iter().filter_map(|it| Some((it, darkest(it).filter(|it| FAINT.contains(it))?))).collect();
    // A bare stroke is a piece of a pale rule, unless it stands among letters.
    let letters: Vec<Area> = faint
        .iter()
        .filter(|it| it.0.density() < 0.8 && 3 * it.0.area.width() > letter)
        .map(|it| it.0.area.grown(letter, 0))
        .collect();
    for (blot, darkest) in
        faint.into_iter().filter(|own| letters.iter().any(|it| it.contains(own.0.area.centre())))
    {
        for (x, y) in blot.runs.iter().flat_map(|it| it.pixels()) {
            let depth = i32::from(WHITE - page.get(x, y)) * 170 / (i32::from(WHITE) - darkest);
            page.set(x, y, WHITE - depth.min(255) as u8);
        }
    }
}
