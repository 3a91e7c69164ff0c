//! Marks that are told by their shape: tick boxes, bullets and lone dashes.

use crate::area::Area;
use crate::ink::{self, Blot};
use crate::picture::Picture;
use crate::straighten::LETTER;

pub(crate) struct Symbol {
    pub(crate) text: &'static str,
    pub(crate) area: Area,
}

/// Takes tick boxes, with what is in them, and bullets from among the blots.
pub(crate) fn take(page: &Picture, blots: &mut Vec<Blot>) -> Vec<Symbol> {
    let mut symbols: Vec<Symbol> =
        blots.iter().filter_map(|blot| tick_box(page, blot).or_else(|| bullet(page, blot))).collect();
    let pale: Vec<Symbol> = pale_boxes(page)
        .into_iter()
        .filter(|own| !symbols.iter().any(|it| it.area.meets(own.area)))
        .collect();
    symbols.extend(pale);
    blots.retain(|blot| !symbols.iter().any(|symbol| symbol.area.contains(blot.area.centre())));
    symbols
}

/// The boxes whose outlines are too light to count as ink.
fn pale_boxes(page: &Picture) -> Vec<Symbol> {
    const PALE: u8 = 238;
    let darkened = page.darker_than(PALE);
    let is_pale = |area: Area| {
        [Area { right: area.left + 5, ..area }, Area { top: area.bottom - 5, ..area }]
            .iter()
            .all(|&side| page.inked(side) < 0.1)
    };
    let blots = ink::blots(&ink::runs(&darkened));
    let boxes = blots
        .iter()
        .filter(|it| it.area.width() >= LETTER && is_pale(it.area))
        .filter_map(|it| tick_box(&darkened, it));
    // A pale box that is all filled is a patch of shading.
    boxes.filter(|it| it.text != "■").collect()
}

/// Whether a blot with no letters beside it is a dash, and no part of a dashed line.
pub(crate) fn is_lone_dash(page: &Picture, blot: &Blot) -> bool {
    let area = blot.area;
    (LETTER / 2 - 2..3 * LETTER).contains(&area.width())
        && area.height() >= 3
        && 2 * area.height() <= area.width()
        && blot.density() > 0.6
        && page.get(area.centre().0, area.centre().1) < 130
        && beside(area.grown(0, 3), 2 * LETTER).iter().all(|&side| page.inked(side) < 0.02)
}

fn beside(area: Area, reach: i32) -> [Area; 2] {
    [
        Area { left: area.left - reach, right: area.left, ..area },
        Area { left: area.right, right: area.right + reach, ..area },
    ]
}

fn tick_box(page: &Picture, blot: &Blot) -> Option<Symbol> {
    let side = blot.runs.iter().map(|run| run.width()).max()?;
    if !(LETTER - 2..4 * LETTER).contains(&side) || blot.area.width().max(blot.area.height()) > 3 * side {
        return None;
    }
    // A tick may overshoot, so the box is found from its top and bottom, the longest runs.
    let square = blot.runs.iter().copied().filter(|run| 5 * run.width() >= 4 * side).reduce(Area::union)?;
    let Area { left, top, right, bottom } = square;
    let is_drawn = |from: i32, to: i32, is_ink: &dyn Fn(i32) -> bool| {
        12 * (from..to).filter(|&at| is_ink(at)).count() as i32 >= 11 * (to - from)
    };
    let depth = (side / 8).max(3);
    let is_box = 4 * (square.width() - square.height()).abs() <= side
        && is_drawn(top, bottom, &|y| (left..left + depth).any(|x| page.is_ink(x, y)))
        && is_drawn(top, bottom, &|y| (right - depth..right).any(|x| page.is_ink(x, y)))
        && is_drawn(left, right, &|x| (top..top + 3).any(|y| page.is_ink(x, y)))
        && is_drawn(left, right, &|x| (bottom - 3..bottom).any(|y| page.is_ink(x, y)));
    // "O" and "D" bulge past the ends of their top and bottom.
    let bulges = || beside(square.grown(1, -side / 4), 2).iter().any(|&side| page.inked(side) > 0.5);
    // Heavy or blurred letters can be nearly square, but they have a round corner or a neighbour close by.
    let is_crowded = |reach| beside(blot.area, reach).iter().any(|&side| page.inked(side) > 0.04);
    let is_round = |Area { left, top, right, bottom }| {
        let corners = [(left, top), (right - 3, top), (left, bottom - 3), (right - 3, bottom - 3)];
        corners.iter().any(|&(x, y)| page.inked(Area::new(x, y, x + 3, y + 3)) < 0.3)
    };
    let is_small = side < 2 * LETTER;
    let text = match page.inked(square.grown(-side / 4, -side / 4)) {
        _ if !is_box || bulges() => return None,
        ..0.05 if is_small && is_round(blot.area) && is_crowded(LETTER / 3) => return None,
        ..0.05 => "☐",
        _ if is_small && (is_round(square) || is_crowded(LETTER / 4)) => return None,
        _ if is_round(square) && is_crowded(LETTER / 3) => return None,
        0.97.. if blot.density() > 0.95 => "■",
        _ => "☒",
    };
    Some(Symbol { text, area: blot.area })
}

fn bullet(page: &Picture, blot: &Blot) -> Option<Symbol> {
    let area = blot.area;
    let is_dot = (LETTER / 3 + 1..LETTER).contains(&area.height())
        && (area.width() - area.height()).abs() <= 2
        && blot.density() > 0.7
        && blot.runs.len() as i32 == area.height();
    let leads = || {
        let line = area.grown(0, 4);
        page.inked(beside(line, 2 * LETTER)[0]) < 0.02
            && page.inked(beside(line, LETTER / 2)[1]) < 0.02
            && page.inked(beside(line, 5 * LETTER)[1]) > 0.03
    };
    (is_dot && leads()).then_some(Symbol { text: "•", area })
}
