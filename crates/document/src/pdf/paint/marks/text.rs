//! Finds a page's glyphs by place, and gathers changes to them.

use super::geometry::holds_centre;
use crate::model::Style;
use crate::pdf::layout::sheet::{Rect, Typed};
use crate::pdf::paint::canvas::{Canvas, Glyph, Ink};
use crate::pdf::paint::fonts::Fonts;

const DIRECTIONS: [(f32, f32); 4] = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
/// How far the middle of a letter is above its baseline, in ems.
pub(super) const MIDDLE: f32 = 0.3;
pub(super) const USUAL_SIZE: f32 = 10.0;

/// A glyph that is not white space.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) index: usize,
    pub(super) glyph: Glyph,
    /// Its box on the page.
    pub(super) rect: Rect,
}

pub(super) struct Text {
    /// The direction in which most of the page reads.
    along: (f32, f32),
    /// In order of their middles, once upright.
    spots: Vec<Spot>,
    removed: Vec<bool>,
    added: Vec<Glyph>,
}

impl Text {
    pub(super) fn new(canvas: &Canvas, fonts: &Fonts) -> Self {
        let count = |along: &(f32, f32)| canvas.glyphs.iter().filter(|glyph| runs(glyph, *along)).count();
        let along = DIRECTIONS.into_iter().rev().max_by_key(count).unwrap_or(DIRECTIONS[0]);
        let inked =
            canvas.glyphs.iter().enumerate().filter(|(_, glyph)| !fonts.text(glyph.letter).is_empty());
        let mut spots: Vec<Spot> =
            inked.map(|(index, &glyph)| Spot { index, glyph, rect: bounds(&glyph) }).collect();
        spots.sort_by(|a, b| turn(a.rect, along).middle().total_cmp(&turn(b.rect, along).middle()));
        Self { along, spots, removed: vec![false; canvas.glyphs.len()], added: Vec::new() }
    }

    /// A rectangle of the page, turned about the origin so that the text reads from left to right.
    pub(super) fn upright(&self, rect: Rect) -> Rect {
        turn(rect, self.along)
    }

    pub(super) fn is_upright(&self, spot: &Spot) -> bool {
        runs(&spot.glyph, self.along)
    }

    /// The glyphs whose middles are level with a part of `rect`.
    pub(super) fn level_with(&self, rect: Rect) -> impl Iterator<Item = &Spot> {
        let Rect { top, bottom, .. } = self.upright(rect);
        let rest = &self.spots[self.spots.partition_point(|spot| self.upright(spot.rect).middle() < top)..];
        let level = rest.iter().take_while(move |spot| self.upright(spot.rect).middle() <= bottom);
        level.filter(|spot| !self.removed[spot.index])
    }

    /// The glyphs whose centres are in `rect`, in the order of painting.
    pub(super) fn inside(&self, rect: Rect) -> Vec<Spot> {
        let mut found: Vec<Spot> =
            self.level_with(rect).filter(|spot| holds_centre(rect, spot.rect)).copied().collect();
        found.sort_by_key(|spot| spot.index);
        found
    }

    /// The nearest glyph on the line that `rect` stands on.
    pub(super) fn neighbour(&self, rect: Rect) -> Option<Spot> {
        let own = self.upright(rect);
        let distance = |spot: &&Spot| {
            let other = self.upright(spot.rect);
            (other.left - own.right).max(own.left - other.right) + 4.0 * (other.middle() - own.middle()).abs()
        };
        let beside = self
            .level_with(rect.grown(1.0))
            .filter(|spot| self.is_upright(spot) && !spot.glyph.clipped && !holds_centre(rect, spot.rect));
        beside.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
    }

    pub(super) fn remove<'s>(&mut self, spots: impl IntoIterator<Item = &'s Spot>) {
        spots.into_iter().for_each(|spot| self.removed[spot.index] = true);
    }

    /// Writes a word across `rect`, on the line of the text beside it.
    pub(super) fn stand_in(&mut self, word: &str, style: Style, rect: Rect, fonts: &mut Fonts) {
        let own = self.upright(rect);
        let (middle, size) = match self.neighbour(rect) {
            Some(spot) => (self.upright(spot.rect).middle(), spot.glyph.size),
            None => (own.middle(), USUAL_SIZE),
        };
        let start = (own.left, middle + MIDDLE * size);
        self.write(word, style, None, start, (own.width(), size), fonts);
    }

    /// Writes a word as one glyph of a given width and size. `start` is upright.
    pub(super) fn write(
        &mut self,
        word: &str,
        style: Style,
        typed: Option<Typed>,
        start: (f32, f32),
        (advance, size): (f32, f32),
        fonts: &mut Fonts,
    ) {
        let along = self.along;
        let origin = (start.0 * along.0 - start.1 * along.1, start.0 * along.1 + start.1 * along.0);
        if !(origin.0 + origin.1 + advance + size).is_finite() {
            return;
        }
        let glyph = Glyph {
            letter: fonts.invent(word, style),
            origin,
            along,
            advance,
            size,
            ink: Ink::Pattern,
            order: u32::MAX,
            thickened: false,
            slanted: false,
            clipped: false,
            typed,
        };
        let space = Glyph { letter: fonts.invent("", Style::empty()), ..glyph };
        self.added.extend([space, glyph, space]);
    }

    pub(super) fn apply(self, canvas: &mut Canvas) {
        let mut removed = self.removed.into_iter();
        canvas.glyphs.retain(|_| removed.next() != Some(true));
        canvas.glyphs.extend(self.added);
    }
}

fn runs(glyph: &Glyph, along: (f32, f32)) -> bool {
    glyph.along.0 * along.0 + glyph.along.1 * along.1 > 0.985
}

fn spanning(a: (f32, f32), b: (f32, f32)) -> Rect {
    Rect::new(a.0.min(b.0), a.1.min(b.1), a.0.max(b.0), a.1.max(b.1))
}

fn turn(rect: Rect, (dx, dy): (f32, f32)) -> Rect {
    let corner = |x: f32, y: f32| (x * dx + y * dy, y * dx - x * dy);
    spanning(corner(rect.left, rect.top), corner(rect.right, rect.bottom))
}

pub(super) fn bounds(glyph: &Glyph) -> Rect {
    let ((x, y), (dx, dy)) = (glyph.origin, glyph.along);
    let corner = |along: f32, up: f32| (x + dx * along + dy * up, y + dy * along - dx * up);
    spanning(corner(0.0, (MIDDLE - 0.5) * glyph.size), corner(glyph.advance, (MIDDLE + 0.5) * glyph.size))
}
