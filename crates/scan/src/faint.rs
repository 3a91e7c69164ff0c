//! Darkens faint typing, which would otherwise fall apart or be taken for paper.

use crate::ink;
use crate::picture::{Picture, WHITE};

/// Anything darker may be the edge of a faint stroke.
const EDGE: u8 = 232;
/// The darkest shade of a faint letter. Print that shows through the sheet is lighter.
const FAINT: std::ops::Range<u8> = 130..216;

/// `page` is evened.
pub(crate) fn darken(page: &mut Picture) {
    let line = page.width.max(page.height) / 350;
    let blots = ink::blots(&ink::runs(&page.darker_than(EDGE)));
    for blot in blots.iter().filter(|it| (line..8 * line).contains(&it.area.height()) && it.density() < 0.8) {
        let pixels = || blot.runs.iter().flat_map(|run| run.pixels());
        let mut shades: Vec<u8> = pixels().map(|(x, y)| page.get(x, y)).collect();
        let tenth = shades.len() / 10;
        let darkest = *shades.select_nth_unstable(tenth).1;
        if FAINT.contains(&darkest) {
            for (x, y) in pixels() {
                let depth = u32::from(WHITE - page.get(x, y)) * 170 / u32::from(WHITE - darkest);
                page.set(x, y, WHITE - depth.min(255) as u8);
            }
        }
    }
}
