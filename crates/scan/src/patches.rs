//! Solid dark patches: blacked-out bars, bands with white text, and pictures.

use crate::area::{Area, quantile};
use crate::ink;
use crate::picture::{Picture, WHITE};
use crate::straighten::LETTER;

/// Ink that runs this far both ways is no stroke of ordinary type.
const SOLID: i32 = 14;

#[derive(Default)]
pub(crate) struct Patches {
    pub(crate) bars: Vec<Area>,
    /// Their text is now dark on white.
    pub(crate) bands: Vec<Area>,
}

/// Takes the patches off a page.
pub(crate) fn take(page: &mut Picture) -> Patches {
    let mut solid = Picture::from_fn(page.width, page.height, |_, _| WHITE);
    for run in ink::runs(page).into_iter().filter(|run| run.width() >= SOLID) {
        let is_deep = |&(x, y): &(i32, i32)| {
            [1, -1].iter().any(|way| (1..SOLID).all(|step| page.is_ink(x, y + way * step)))
        };
        run.pixels().filter(is_deep).for_each(|(x, y)| solid.set(x, y, 0));
    }
    let mut patches = Patches::default();
    for blot in ink::blots(&ink::runs(&solid)) {
        let area = blot.area;
        let inked = || page.inked(area);
        if area.width() < 2 * LETTER || area.height() < LETTER || blot.density() < 0.4 || inked() < 0.6 {
            continue;
        }
        let ground = quantile(area.pixels().map(|(x, y)| page.get(x, y).into()), 0.5).unwrap_or(0);
        let negative = Picture::from_fn(area.width(), area.height(), |x, y| {
            let shade = i32::from(page.get(area.left + x, area.top + y));
            (255 - (shade - ground - 30).max(0) * 255 / (225 - ground).max(1)) as u8
        });
        let inside = negative.area().grown(-1, -1);
        let mut letters = ink::blots(&ink::runs(&negative));
        letters.retain(|it| it.area.union(inside) == inside && it.area.height() >= LETTER / 2);
        let is_wide = area.width() > 3 * area.height() / 2;
        if letters.len() >= 3 && is_wide && area.height() < 12 * LETTER {
            page.erase(area.grown(3, 3));
            for (x, y) in letters.iter().flat_map(|letter| letter.area.grown(2, 2).pixels()) {
                page.set(area.left + x, area.top + y, negative.get(x, y));
            }
            patches.bands.push(area);
        } else if is_wide && ground < 80 && blot.density() > 0.7 && letters.len() < 3 {
            page.erase(area.grown(3, 3));
            patches.bars.push(area);
        } else if area.width().min(area.height()) > 5 * LETTER {
            page.erase(area.grown(3, 3));
        }
    }
    patches
}
