//! Picks out of drawn paths the shapes that may say something: boxes, ticks, bullets, rings and black bars.

use hayro::kurbo::{Affine, BezPath, ParamCurve, PathEl, Shape};

use super::canvas::{Bar, Canvas, Figure, Form, Rgb, rect};
use crate::pdf::layout::sheet::Rect;

/// The longest side of a tick box, in points.
pub(super) const LARGEST_BOX: f32 = 26.0;
/// The thinnest bar that can cover small letters, in points.
const THINNEST_BAR: f32 = 4.0;
/// The shorter side of a ring round a line of words, in points.
const RING_HEIGHTS: std::ops::Range<f32> = 7.0..45.0;

/// How a path is painted.
pub(super) struct Brush {
    pub(super) transform: Affine,
    pub(super) colour: Rgb,
    /// Half the width of the stroke, or `None` for a fill.
    pub(super) stroke: Option<f32>,
    /// Whether a stroke reaches past the ends of its line.
    pub(super) is_capped: bool,
    pub(super) clip: Rect,
    /// Whether all of the path that is inside `clip` is painted.
    pub(super) is_whole: bool,
}

pub(super) fn is_black(colour: Rgb) -> bool {
    colour.iter().all(|&part| part <= 40)
}

pub(super) fn record(path: &BezPath, brush: &Brush, canvas: &mut Canvas) {
    let Brush { colour, stroke, .. } = *brush;
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let parts = parts.filter(|part| part.len() > 1 && matches!(part[0], PathEl::MoveTo(_)));
    let mut parts =
        parts.map(|part| (part, rect(brush.transform.transform_rect_bbox(part.bounding_box())))).peekable();
    while let Some((part, mut bounds)) = parts.next() {
        let is_nested = |other: Rect| bounds.encloses(other) || other.encloses(bounds);
        let hole = parts.next_if(|next| stroke.is_none() && is_nested(next.1));
        bounds = hole.map_or(bounds, |hole| hole.1.union(bounds));
        let shown = inked(bounds, brush).intersection(brush.clip);
        let thickness = shown.width().min(shown.height());
        if (stroke.is_some() || hole.is_some()) && RING_HEIGHTS.contains(&thickness) && is_oval(part) {
            canvas.rings.extend(colour.iter().any(|&part| part < 230).then_some(bounds));
        }
        let is_small = bounds.width().max(bounds.height()) <= 1.5 * LARGEST_BOX;
        let may_be_bar = is_black(colour) && brush.is_whole && hole.is_none() && thickness >= THINNEST_BAR;
        if !(thickness > 1.0 && (is_small || may_be_bar)) {
            continue;
        }
        let part = brush.transform * BezPath::from_vec(part.to_vec());
        let fullness = fullness(&part, stroke.is_none());
        let is_line = bounds.width().min(bounds.height()) < 1.0;
        if may_be_bar && if stroke.is_some() { is_line } else { fullness > 0.9 } {
            canvas.bars.push(Bar { rect: shown, order: canvas.areas.len() as u32 });
        }
        let form = match fullness {
            _ if !is_small || is_line => continue,
            // A circle fills 79% of its bounds.
            0.74.. if stroke.is_some() || hole.is_some() => Form::Frame,
            0.74.. => Form::Solid,
            _ if slants(&part, bounds) => Form::Slanted,
            _ => continue,
        };
        canvas.figures.push(Figure { rect: bounds, form, colour });
    }
}

/// Whether a path is all curves, and as full as an ellipse.
fn is_oval(part: &[PathEl]) -> bool {
    let count = |wanted: fn(&&PathEl) -> bool| part.iter().filter(wanted).count();
    count(|step| matches!(step, PathEl::CurveTo(..) | PathEl::QuadTo(..))) >= 2
        && count(|step| matches!(step, PathEl::LineTo(_))) <= 1
        && (0.65..0.87).contains(&fullness(&BezPath::from_vec(part.to_vec()), true))
}

fn inked(bounds: Rect, brush: &Brush) -> Rect {
    let grown = bounds.grown(brush.stroke.unwrap_or(0.0));
    match (bounds.width() < 1.0, bounds.height() < 1.0) {
        (false, true) if !brush.is_capped => Rect { left: bounds.left, right: bounds.right, ..grown },
        (true, false) if !brush.is_capped => Rect { top: bounds.top, bottom: bounds.bottom, ..grown },
        _ => grown,
    }
}

/// The share of its bounds that a path encloses.
fn fullness(path: &BezPath, is_filled: bool) -> f64 {
    let ends = path.segments().next().zip(path.segments().last());
    if !is_filled && ends.is_none_or(|(first, last)| first.start().distance(last.end()) > 1.0) {
        return 0.0;
    }
    let mut closed = path.clone();
    closed.close_path();
    closed.area().abs() / path.bounding_box().area().max(f64::MIN_POSITIVE)
}

fn slants(path: &BezPath, bounds: Rect) -> bool {
    let steps = path.segments().map(|segment| segment.end() - segment.start());
    let slant: f64 = steps.map(|step| step.x.abs().min(step.y.abs())).sum();
    slant as f32 > 0.4 * bounds.width().max(bounds.height())
}
