//! Turns, levels and scales a page, and maps places between it and the picture as given.

use affiant_core::BBox;

use crate::area::{Area, quantile};
use crate::ink::Blot;
use crate::picture::Picture;

/// The height in pixels of a middling letter on a straightened page: 10-point type at 300 dpi.
pub(crate) const LETTER: i32 = 24;
/// The most skew that is corrected, in degrees.
const STEEPEST: f32 = 12.0;
/// A page is not enlarged to a side longer than this, in pixels.
const LONGEST: f32 = 6000.0;

pub(crate) struct Frame {
    given: (f32, f32),
    straight: (f32, f32),
    sin: f32,
    cos: f32,
    scale: f32,
}

impl Frame {
    /// For a picture whose text runs `turns` quarter turns clockwise from upright.
    pub(crate) fn new(picture: &Picture, blots: &[Blot], turns: u8) -> Self {
        let given = (picture.width as f32, picture.height as f32);
        let is_sideways = turns % 2 == 1;
        let letters = blots.iter().filter(|blot| blot.mass >= 16 && blot.density() > 0.15);
        let heights: Vec<i32> = letters
            .map(|blot| if is_sideways { blot.area.width() } else { blot.area.height() })
            .filter(|height| (6..150).contains(height))
            .collect();
        let scale = match heights.get(15).and(quantile(heights.iter().copied(), 0.6)) {
            Some(height) if !(18..=36).contains(&height) => LETTER as f32 / height as f32,
            _ => 1.0,
        };
        let scale = scale.min(LONGEST / given.0.max(given.1));
        let (sin, cos) = (f32::from(turns) * 90.0 + skew(picture, is_sideways)).to_radians().sin_cos();
        let side = |a: f32, b: f32| ((a * cos.abs() + b * sin.abs()) * scale).round().max(1.0);
        Self { given, straight: (side(given.0, given.1), side(given.1, given.0)), sin, cos, scale }
    }

    pub(crate) fn straighten(&self, picture: &Picture) -> Picture {
        Picture::from_fn(self.straight.0 as i32, self.straight.1 as i32, |x, y| {
            let (x, y) = self.back(x as f32 + 0.5, y as f32 + 0.5);
            picture.sample(x, y)
        })
    }

    /// Where an area of the straightened page is on the picture as given.
    pub(crate) fn place(&self, area: Area) -> BBox {
        let edges = [area.left, area.top, area.right, area.bottom].map(|edge| edge as f32);
        let place = bounds(edges, |x, y| {
            let (x, y) = self.back(x, y);
            (x / self.given.0, y / self.given.1)
        });
        BBox(place.map(|edge| edge.clamp(0.0, 1.0)))
    }

    /// The inverse of [`Self::place`].
    pub(crate) fn area(&self, place: BBox) -> Area {
        let [left, top, right, bottom] = bounds(place.0, |x, y| {
            let (x, y) = ((x - 0.5) * self.given.0 * self.scale, (y - 0.5) * self.given.1 * self.scale);
            (
                x * self.cos + y * self.sin + self.straight.0 / 2.0,
                y * self.cos - x * self.sin + self.straight.1 / 2.0,
            )
        })
        .map(|edge| edge.round() as i32);
        Area::new(left, top, right, bottom)
    }

    fn back(&self, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = ((x - self.straight.0 / 2.0) / self.scale, (y - self.straight.1 / 2.0) / self.scale);
        (x * self.cos - y * self.sin + self.given.0 / 2.0, x * self.sin + y * self.cos + self.given.1 / 2.0)
    }
}

fn bounds([left, top, right, bottom]: [f32; 4], map: impl Fn(f32, f32) -> (f32, f32)) -> [f32; 4] {
    let corners = [map(left, top), map(right, top), map(left, bottom), map(right, bottom)];
    corners.iter().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], |[left, top, right, bottom], &(x, y)| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    })
}

/// The clockwise angle, in degrees, at which the edges of ink line up best.
fn skew(picture: &Picture, is_sideways: bool) -> f32 {
    let (across, down) = if is_sideways { (1, 0) } else { (0, 1) };
    let edges: Vec<(f32, f32)> = (picture.area().pixels())
        .filter(|&(x, y)| picture.is_ink(x, y) && !picture.is_ink(x + across, y + down))
        .map(|(x, y)| if is_sideways { (y as f32, -x as f32) } else { (x as f32, y as f32) })
        .collect();
    let edges: Vec<_> = edges.iter().step_by(edges.len() / 40_000 + 1).collect();
    let extent = (picture.width + picture.height) as f32;
    let sharpness = |angle: f32, band: f32| {
        let (sin, cos) = angle.to_radians().sin_cos();
        let mut counts = vec![0_u64; (2.0 * extent / band) as usize + 2];
        edges.iter().for_each(|(x, y)| counts[((y * cos - x * sin + extent) / band) as usize] += 1);
        counts.windows(2).map(|pair| (pair[0] + pair[1]).pow(2)).sum::<u64>()
    };
    let best = |around: f32, step: f32, steps: i32, band: f32| {
        let at = |index: i32| around + index as f32 * step;
        (-steps..=steps).max_by_key(|&index| (sharpness(at(index), band), -index.abs())).map_or(around, at)
    };
    let angle = best(best(0.0, 0.25, (STEEPEST * 4.0) as i32, 3.0), 0.025, 10, 1.0);
    // A word or two, or a scrawl, lines up about as well at any angle.
    if sharpness(angle, 1.0) as f32 > 1.03 * sharpness(0.0, 1.0) as f32 { angle } else { 0.0 }
}
