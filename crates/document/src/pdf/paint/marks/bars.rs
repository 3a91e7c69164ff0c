//! Turns black bars into the word `[redacted]`, and takes away the text under them.

use std::ops::RangeInclusive;

use super::erase::erase_areas;
use super::geometry::{holds_centre, is_cell};
use super::text::{Spot, Text};
use crate::model::Style;
use crate::pdf::layout::sheet::Rect;
use crate::pdf::paint::canvas::{AreaKind, Bar, Canvas, Ink};
use crate::pdf::paint::figures::is_black;
use crate::pdf::paint::fonts::Fonts;

/// The heights, in points, of a bar that could stand for a line or two of text.
const LINE_HEIGHTS: RangeInclusive<f32> = 7.0..=32.0;
/// A page with more black rectangles than this is artwork, so only those that cover text are bars.
const MOST_BARS: usize = 500;

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, redactions: &[Rect]) {
    let candidates = std::mem::take(&mut canvas.bars);
    if candidates.is_empty() && redactions.is_empty() {
        return;
    }
    let mut text = Text::new(canvas, fonts);
    let mut bars = redactions.to_vec();
    for &rect in redactions {
        text.remove(&text.inside(rect));
    }
    let (mut bands, mut bare) = (Vec::new(), Vec::new());
    for bar in &candidates {
        let (light, dark): (Vec<Spot>, Vec<Spot>) =
            text.inside(bar.rect).into_iter().partition(|spot| shows_on(bar, spot));
        if !light.is_empty() || is_painted_over(bar, canvas) {
            text.remove(
                dark.iter().filter(|spot| spot.glyph.order <= bar.order || is_lost_on(bar, spot, canvas)),
            );
            bands.push(bar.rect);
        } else if dark.is_empty() {
            bare.push(bar.rect);
        } else {
            text.remove(&dark);
            bars.push(bar.rect);
        }
    }
    if candidates.len() <= MOST_BARS {
        // A header row is shaded cell by cell, and some of its cells are empty.
        let is_header = |own: Rect| {
            let mut bands = bands.iter().map(|&band| text.upright(band));
            bands.any(|band| (band.top - own.top).abs() < 1.0 && (band.bottom - own.bottom).abs() < 1.0)
        };
        bars.extend(
            bare.into_iter()
                .filter(|&rect| !is_header(text.upright(rect)) && is_in_text(rect, &text, canvas)),
        );
    }

    for rect in join(bars, &text) {
        if !is_cell(rect, &canvas.rules) {
            canvas.rules.retain(|&rule| !rect.grown(1.5).encloses(rule));
        }
        erase_areas(canvas, 0, rect.grown(0.5));
        text.stand_in("[redacted]", Style::empty(), rect.grown(-1.0), fonts);
        canvas.redacted.push(rect);
    }
    text.apply(canvas);
}

fn shows_on(bar: &Bar, spot: &Spot) -> bool {
    spot.glyph.order > bar.order
        && match spot.glyph.ink {
            Ink::Solid(ink) => ink.iter().any(|&part| part > 80),
            // A field's value without an appearance has no colour of its own, and is taken to be black.
            Ink::Pattern => spot.glyph.order != u32::MAX,
            Ink::Invisible => false,
        }
}

/// What is painted after a bar, other than more black.
fn later<'c>(bar: &Bar, canvas: &'c Canvas) -> impl Iterator<Item = Rect> + 'c {
    let areas = canvas.areas.iter().skip(bar.order as usize + 1).filter(|area| match area.kind {
        AreaKind::Box(colour) | AreaKind::Tint(colour) | AreaKind::Shape(Some(colour)) => !is_black(colour),
        AreaKind::Shape(None) | AreaKind::Picture => true,
    });
    areas.map(|area| area.rect)
}

/// Whether it is the ground of a logo, or the border of lighter cells.
fn is_painted_over(bar: &Bar, canvas: &Canvas) -> bool {
    later(bar, canvas).any(|rect| bar.rect.grown(0.5).encloses(rect))
}

/// Whether dark text has nothing but the bar behind it.
fn is_lost_on(bar: &Bar, spot: &Spot, canvas: &Canvas) -> bool {
    !later(bar, canvas).any(|rect| holds_centre(rect, spot.rect))
}

/// Whether a bar with nothing under it stands where words would, unlike a thick rule or an ornament.
fn is_in_text(rect: Rect, text: &Text, canvas: &Canvas) -> bool {
    let (own, paper) = (text.upright(rect), text.upright(Rect::new(0.0, 0.0, canvas.width, canvas.height)));
    let is_inside = paper.grown(-10.0).encloses(own) && !canvas.glyphs.is_empty();
    let is_ruled = |is_left: bool| {
        canvas.rules.iter().map(|&rule| text.upright(rule)).any(|rule| {
            let is_beside = if is_left { rule.left <= own.left + 1.0 } else { rule.right >= own.right - 1.0 };
            is_beside && rule.top < own.middle() - 3.0 && own.middle() + 3.0 < rule.bottom
        })
    };
    let is_answer = || text.neighbour(rect).is_some() || (is_ruled(true) && is_ruled(false));
    is_inside
        && own.height() >= *LINE_HEIGHTS.start()
        && own.width() >= 1.5 * own.height()
        && (is_answer() || (LINE_HEIGHTS.contains(&own.height()) && own.width() < 0.7 * paper.width()))
}

/// Makes one bar of those that overlap or touch on a line.
fn join(mut bars: Vec<Rect>, text: &Text) -> Vec<Rect> {
    bars.sort_by(|a, b| text.upright(*a).left.total_cmp(&text.upright(*b).left));
    let mut joined: Vec<Rect> = Vec::new();
    for bar in bars {
        let meets = |other: &&mut Rect| {
            let shared = text.upright(**other).intersection(text.upright(bar));
            shared.width() > -0.2 && shared.height() > 0.5 * text.upright(bar).height()
        };
        match joined.iter_mut().rev().take(MOST_BARS).find(meets) {
            Some(other) => *other = other.union(bar),
            None => joined.push(bar),
        }
    }
    joined
}
