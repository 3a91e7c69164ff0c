//! Finds ruled lines and takes them off the page.

use crate::area::Area;
use crate::ink::{self, Blot, DisjointSets};
use crate::picture::Picture;
use crate::straighten::LETTER;

/// The shortest unbroken stretch that may be part of a rule.
const STRETCH: i32 = 3 * LETTER / 2;
/// A line this long is a rule by itself. A shorter one must join two others.
const LONG: i32 = 9 * LETTER / 2;
const THICKEST: i32 = 16;
/// Pages with more stretches than this are artwork.
const MOST: usize = 5000;

#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) across: Vec<Area>,
    pub(crate) down: Vec<Area>,
}

impl Rules {
    pub(crate) fn all(&self) -> impl Iterator<Item = Area> {
        self.across.iter().chain(&self.down).copied()
    }

    pub(crate) fn frame(&mut self, area: Area) {
        self.across.extend([area.top, area.bottom].map(|y| Area { top: y - 1, bottom: y + 1, ..area }));
    }
}

/// A horizontal line, perhaps broken.
struct Line {
    area: Area,
    pieces: Vec<Blot>,
}

pub(crate) fn take(page: &mut Picture) -> Rules {
    let mut across = lines(page, 2 * LETTER / 3);
    let mut down = lines(&page.transposed(), LETTER / 2);
    let long = |lines: &[Line]| -> Vec<Area> {
        lines.iter().filter(|line| line.area.width() >= LONG).map(|line| line.area.transposed()).collect()
    };
    let (long_across, long_down) = (long(&across), long(&down));
    across.retain(|line| is_rule(line.area, &long_down));
    down.retain(|line| is_rule(line.area, &long_across));

    let before = page.clone();
    for run in across.iter().flat_map(Line::runs) {
        page.erase(run.grown(1, 2));
    }
    for run in down.iter().flat_map(Line::runs) {
        page.erase(run.grown(1, 2).transposed());
    }
    mend_crossings(page, &before, &across);
    Rules {
        across: across.iter().map(|line| line.area).collect(),
        down: down.iter().map(|line| line.area.transposed()).collect(),
    }
}

impl Line {
    fn runs(&self) -> impl Iterator<Item = Area> {
        self.pieces.iter().flat_map(|piece| piece.runs.iter().copied())
    }
}

fn is_rule(line: Area, crossing: &[Area]) -> bool {
    let ends_on_one = |x: i32| crossing.iter().any(|other| other.grown(6, 8).contains((x, line.centre().1)));
    line.width() >= LONG || (ends_on_one(line.left) && ends_on_one(line.right))
}

/// The horizontal lines, joined across breaks no wider than `gap`.
fn lines(page: &Picture, gap: i32) -> Vec<Line> {
    let mut runs = ink::runs(&with_faint_lines(page));
    runs.retain(|run| run.width() >= STRETCH);
    let mut pieces = ink::blots(&runs);
    pieces.retain(|piece| piece.mass <= THICKEST * piece.area.width() && stands_clear(page, piece));
    pieces.truncate(MOST);
    let mut sets = DisjointSets::new(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        let reach = piece.area.grown(gap, 3);
        for (other, _) in pieces[..index].iter().enumerate().filter(|(_, it)| it.area.meets(reach)) {
            sets.join(index, other);
        }
    }
    let line = |pieces: Vec<Blot>| Line {
        area: pieces.iter().map(|piece| piece.area).fold(pieces[0].area, Area::union),
        pieces,
    };
    let mut lines: Vec<Line> = sets.split(pieces).into_iter().map(line).collect();
    // The sides of tick boxes in a column line up too, and dirt in a scanner streaks the whole page.
    lines.retain(|line| {
        let is_whole =
            line.pieces.iter().any(|piece| piece.area.width() >= line.area.width().min(3 * LETTER));
        let is_streak = 20 * line.area.width() > 19 * page.width && page.inked(line.area) < 0.1;
        is_whole && !is_streak
    });
    lines
}

/// The page with ink added along hairlines and dotted lines, which show only when averaged along their length.
fn with_faint_lines(page: &Picture) -> Picture {
    const REACH: i32 = 4;
    const DARKER: u8 = 14;
    const PAPER: u8 = 225;
    let mut sum = 0;
    let smooth = Picture::from_fn(page.width, page.height, |x, y| {
        let at = |x| i32::from(page.get(x, y));
        sum = if x == 0 { (-REACH..=REACH).map(at).sum() } else { sum + at(x + REACH) - at(x - REACH - 1) };
        (sum / (2 * REACH + 1)) as u8
    });
    Picture::from_fn(page.width, page.height, |x, y| {
        let beside = smooth.get(x, y - REACH).min(smooth.get(x, y + REACH));
        if beside > PAPER && smooth.get(x, y) < beside - DARKER { 0 } else { page.get(x, y) }
    })
}

/// Whether it has paper on both sides, which the joined serifs of a word have not.
fn stands_clear(page: &Picture, piece: &Blot) -> bool {
    let Area { left, top, right, bottom } = piece.area;
    let touched = (left..right).filter(|&x| page.is_ink(x, top - 3) || page.is_ink(x, bottom + 2)).count();
    piece.area.width() > 10 * LETTER || 5 * touched as i32 <= piece.area.width()
}

/// Puts back the strokes of letters that pass through a rule.
fn mend_crossings(page: &mut Picture, before: &Picture, across: &[Line]) {
    for run in across.iter().flat_map(Line::runs) {
        for (x, y) in run.pixels() {
            let reach = |way: i32| {
                let mut ys = (1..THICKEST).map(|step| y + way * step).take_while(|&y| before.is_ink(x, y));
                ys.find(|&y| page.is_ink(x, y))
            };
            if let Some((top, bottom)) = reach(-1).zip(reach(1)) {
                (top..bottom).for_each(|y| page.set(x, y, before.get(x, y)));
            }
        }
    }
}
