//! The hayro device that fills a [`Canvas`].

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps, LumaData, Paint,
    RgbData, SoftMask,
};
use hayro::kurbo::{self, BezPath, ParamCurve, PathEl, Point, Shape};

use super::canvas::{Area, AreaKind, Bar, Canvas, Glyph, Ink, Rgb, rect};
use super::figures::{self, Brush};
use super::fonts::Fonts;
use crate::pdf::layout::sheet::Rect;

/// A filled rectangle no thicker than this is a ruled line.
const THICKEST_RULE: f32 = 3.1;

#[derive(Clone, Copy)]
struct Clip {
    bounds: Rect,
    is_rect: bool,
}

#[derive(Clone, Copy)]
struct Group {
    opacity: f32,
    /// Whether no mask or blend mode alters what is painted.
    is_plain: bool,
}

pub(super) struct Recorder<'r> {
    canvas: &'r mut Canvas,
    fonts: &'r mut Fonts,
    clip: Clip,
    group: Group,
    outer_clips: Vec<Clip>,
    outer_groups: Vec<Group>,
    corners: Vec<Point>,
}

impl<'r> Recorder<'r> {
    pub(super) fn new(canvas: &'r mut Canvas, fonts: &'r mut Fonts) -> Self {
        Self {
            clip: Clip { bounds: Rect::new(0.0, 0.0, canvas.width, canvas.height), is_rect: true },
            group: Group { opacity: 1.0, is_plain: true },
            canvas,
            fonts,
            outer_clips: Vec::new(),
            outer_groups: Vec::new(),
            corners: Vec::new(),
        }
    }

    /// The colour as it looks on white paper, and its opacity. A pattern has no one colour.
    fn colour(&self, paint: &Paint<'_>) -> (Option<Rgb>, f32) {
        let Paint::Color(colour) = paint else { return (None, self.group.opacity) };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        let alpha = alpha * self.group.opacity;
        (Some([red, green, blue].map(|part| (255.0 * (1.0 - alpha * (1.0 - part))) as u8)), alpha)
    }

    fn clip_to(&mut self, bounds: kurbo::Rect, is_rect: bool) {
        self.outer_clips.push(self.clip);
        self.clip = Clip {
            bounds: self.clip.bounds.intersection(rect(bounds)),
            is_rect: is_rect && self.clip.is_rect,
        };
    }

    fn rule(&mut self, rect: Rect) {
        let rect = rect.intersection(self.clip.bounds.grown(1.0));
        if rect.width() >= 0.0 && rect.height() >= 0.0 && rect.width().min(rect.height()) <= THICKEST_RULE {
            self.canvas.rules.push(rect);
        }
    }

    fn area(&mut self, rect: Rect, kind: AreaKind) {
        let rect = rect.intersection(self.clip.bounds);
        if rect.width() > 0.0 && rect.height() > 0.0 {
            self.canvas.areas.push(Area { rect, kind });
        }
    }

    fn figures(&mut self, path: &BezPath, props: &DrawProps<'_>, stroke: Option<f32>, is_capped: bool) {
        if let (Some(colour), 0.02..) = self.colour(&props.paint) {
            let is_whole = self.clip.is_rect && self.group.is_plain && props.soft_mask.is_none();
            let brush = Brush {
                transform: props.transform,
                colour,
                stroke,
                is_capped,
                clip: self.clip.bounds,
                is_whole,
            };
            figures::record(path, &brush, self.canvas);
        }
    }

    fn stroke(&mut self, path: &BezPath, props: &DrawProps<'_>, width: f32, is_capped: bool) {
        let (colour, _) = self.colour(&props.paint);
        let half = width * props.transform.determinant().abs().sqrt() as f32 / 2.0;
        self.figures(path, props, Some(half), is_capped);
        for segment in path.segments() {
            let kurbo::PathSeg::Line(line) = segment else { continue };
            let line = rect(kurbo::Rect::from_points(props.transform * line.p0, props.transform * line.p1));
            if half > THICKEST_RULE {
                self.area(line.grown(half), AreaKind::Shape(colour));
            } else if line.width().min(line.height()) < 1.0 && !colour.is_some_and(is_white) {
                self.rule(line);
            } else if line.width() > 3.0 * line.height()
                && line.width() > 15.0
                && !colour.is_some_and(is_white)
            {
                self.canvas.slashes.push(props.transform * kurbo::Line::new(segment.start(), segment.end()));
            }
        }
    }

    fn fill(&mut self, path: &BezPath, props: &DrawProps<'_>) {
        let (colour, alpha) = self.colour(&props.paint);
        if alpha < 0.02 {
            return;
        }
        self.figures(path, props, None, false);
        let parts = || path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let mut boxes = Vec::new();
        for part in parts() {
            self.corners.clear();
            self.corners.extend(part.iter().filter_map(PathEl::end_point).map(|at| props.transform * at));
            let curves = part.iter().filter(|step| matches!(step, PathEl::CurveTo(..) | PathEl::QuadTo(..)));
            let curves = curves.count();
            self.canvas.curves += curves;
            if let [first, rest @ ..] = &self.corners[..]
                && rest.len() >= 2
            {
                let start = kurbo::Rect::from_points(*first, *first);
                let bounds = rest.iter().fold(start, |bounds, &at| bounds.union_pt(at));
                let on_corner = |at: &Point| {
                    (at.x - bounds.x0).min(bounds.x1 - at.x) < 0.5
                        && (at.y - bounds.y0).min(bounds.y1 - at.y) < 0.5
                };
                let is_rect = curves == 0 && rest.len() >= 3 && self.corners.iter().all(on_corner);
                boxes.push((rect(bounds), is_rect, curves == 0));
            }
        }
        // A frame is often one rectangle with another cut out of it.
        if let [(first, true, _), (second, true, _)] = boxes[..]
            && first.intersection(second).width().min(first.intersection(second).height()) > THICKEST_RULE
        {
            if !colour.is_some_and(is_white) {
                first.union(second).edges().into_iter().for_each(|edge| self.rule(edge));
            }
            return self.area(first.union(second), AreaKind::Shape(colour));
        }
        let is_opaque = alpha > 0.98
            && self.group.is_plain
            && self.clip.is_rect
            && props.soft_mask.is_none()
            && props.blend_mode == BlendMode::Normal;
        for (bounds, is_rect, is_straight) in boxes {
            let shown = bounds.intersection(self.clip.bounds);
            if shown.width().min(shown.height()) > THICKEST_RULE {
                let kind = match colour {
                    Some(colour) if is_rect && is_opaque => AreaKind::Box(colour),
                    Some(colour) if is_rect => AreaKind::Tint(colour),
                    _ => AreaKind::Shape(colour),
                };
                self.area(bounds, kind);
            } else if is_straight && !colour.is_some_and(is_white) {
                self.rule(shown);
            }
        }
    }

    /// Drops the glyphs from `start` on if they only repeat those before them, as fill-and-stroke text and
    /// fake bold do.
    fn drop_overprint(&mut self, start: usize) {
        let glyphs = &mut self.canvas.glyphs;
        let (earlier, run) = glyphs.split_at_mut(start);
        let Some(first) = earlier.len().checked_sub(run.len()) else { return };
        let repeats = |(old, new): (&Glyph, &Glyph)| {
            let shift = (old.origin.0 - new.origin.0).abs().max((old.origin.1 - new.origin.1).abs());
            old.letter == new.letter && shift < 0.1 * new.size && old.order == new.order && !old.clipped
        };
        if earlier[first..].iter().zip(run.iter()).all(repeats) {
            for (old, new) in earlier[first..].iter_mut().zip(run.iter()) {
                old.thickened |= old.ink == new.ink;
                if old.ink == Ink::Invisible || matches!(old.ink, Ink::Solid(colour) if is_white(colour)) {
                    old.ink = new.ink;
                }
            }
            glyphs.truncate(start);
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        let ink = match self.colour(&props.paint) {
            (_, alpha) if alpha < 0.02 || matches!(mode, DrawMode::Invisible) => Ink::Invisible,
            (colour, _) => colour.map_or(Ink::Pattern, Ink::Solid),
        };
        // Glyph space has 1000 units to the em.
        let [a, b, c, d, ..] = (props.transform * first.transform()).as_coeffs().map(|part| part as f32);
        let scale = a.hypot(b);
        let along = (a / scale, b / scale);
        let size = (c * along.1 - d * along.0).abs() * 1000.0;
        if !(size.is_finite() && size > 0.0) {
            return;
        }
        let slanted = (c * along.0 + d * along.1) * 1000.0 > 0.15 * size;
        let face = self.fonts.face(first);
        let (start, order) = (self.canvas.glyphs.len(), self.canvas.areas.len() as u32);
        let clip = self.clip.bounds;
        for glyph in run.glyphs() {
            let [a, b, _, _, x, y] = (props.transform * glyph.transform()).as_coeffs();
            let origin = (x as f32, y as f32);
            let (letter, width) = self.fonts.letter(face, glyph);
            let advance = width * (a as f32 * along.0 + b as f32 * along.1);
            if !(origin.0 + origin.1 + advance).is_finite() {
                continue;
            }
            let x = origin.0 + along.0 * advance / 2.0 + along.1 * size * 0.3;
            let y = origin.1 + along.1 * advance / 2.0 - along.0 * size * 0.3;
            let clipped = !clip.contains(x, y);
            let glyph = Glyph {
                letter,
                origin,
                along,
                advance,
                size,
                ink,
                order,
                thickened: false,
                slanted,
                clipped,
                typed: None,
            };
            self.canvas.glyphs.push(glyph);
        }
        self.drop_overprint(start);
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            self.fill(path, &props);
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            self.stroke(path, &props, stroke.line_width, stroke.line_cap != kurbo::Cap::Butt);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = kurbo::Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let bounds = rect(props.transform.transform_rect_bbox(pixels)).intersection(self.clip.bounds);
        let is_plain = self.group.is_plain
            && self.group.opacity > 0.98
            && props.soft_mask.is_none()
            && props.blend_mode == BlendMode::Normal;
        // A scanner's picture lies over its own reading of the page.
        let is_patch = bounds.width() * bounds.height() < 0.3 * self.canvas.width * self.canvas.height;
        let covers = || {
            self.canvas.glyphs.iter().any(|it| {
                it.ink != Ink::Invisible
                    && bounds.contains(it.origin.0 + it.advance / 2.0, it.origin.1 - 0.3 * it.size)
            })
        };
        match (is_plain && is_patch && covers()).then(|| opaque_shades(&image)).flatten() {
            Some((_, ..=50)) => {
                self.canvas.bars.push(Bar { rect: bounds, order: self.canvas.areas.len() as u32 });
                self.area(bounds, AreaKind::Box([0; 3]));
            }
            Some((darkest, _)) => {
                self.area(bounds, AreaKind::Box([255; 3]));
                if darkest < 200 {
                    self.area(bounds, AreaKind::Picture);
                }
            }
            None => self.area(bounds, AreaKind::Picture),
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let bounds = clip.path.bounding_box();
        self.clip_to(bounds, (clip.path.area().abs() - bounds.area()).abs() < 0.001 * bounds.area());
    }

    fn push_clip_rect(&mut self, rect: &kurbo::Rect) {
        self.clip_to(*rect, true);
    }

    fn pop_clip(&mut self) {
        self.clip = self.outer_clips.pop().unwrap_or(self.clip);
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.outer_groups.push(self.group);
        self.group.opacity *= opacity;
        self.group.is_plain &= mask.is_none() && blend == BlendMode::Normal;
    }

    fn pop_transparency_group(&mut self) {
        self.group = self.outer_groups.pop().unwrap_or(self.group);
    }
}

/// The darkest and the lightest sample of a picture through which nothing shows.
fn opaque_shades(image: &Image<'_, '_>) -> Option<(u8, u8)> {
    let (Image::Raster(raster), mut shades) = (image, None) else { return None };
    affiant_scan::check_size(image.width(), image.height()).ok()?;
    let look = |pixels, alpha: Option<LumaData>| {
        let (ImageData::Rgb(RgbData { data, .. }) | ImageData::Luma(LumaData { data, .. })) = pixels;
        let is_opaque = alpha.is_none_or(|it| it.data.iter().all(|&it| it > 240));
        shades = data.iter().copied().min().zip(data.iter().copied().max()).filter(|_| is_opaque);
    };
    raster.with_rgba(look, None);
    shades
}

fn is_white(colour: Rgb) -> bool {
    colour.iter().all(|&part| part > 250)
}
