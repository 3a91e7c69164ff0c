//! What one page draws.

use hayro::kurbo;

use crate::pdf::layout::sheet::{Field, Rect, Typed};

/// One drawn character.
#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    /// Its entry in `Fonts`.
    pub(crate) letter: u32,
    /// The start of its baseline.
    pub(crate) origin: (f32, f32),
    /// The unit vector along its baseline.
    pub(crate) along: (f32, f32),
    pub(crate) advance: f32,
    pub(crate) size: f32,
    pub(crate) ink: Ink,
    /// How many areas were painted before it.
    pub(crate) order: u32,
    /// Made bold by stroking or overprinting.
    pub(crate) thickened: bool,
    pub(crate) slanted: bool,
    pub(crate) clipped: bool,
    pub(crate) typed: Option<Typed>,
}

pub(crate) type Rgb = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ink {
    Solid(Rgb),
    Pattern,
    Invisible,
}

/// Something painted that text may lie on or under.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub(crate) rect: Rect,
    pub(crate) kind: AreaKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AreaKind {
    /// An opaque rectangle of one colour.
    Box(Rgb),
    /// A rectangle that may let things show through, with its colour on white paper.
    Tint(Rgb),
    /// Paint that may not fill its bounds or may let things show through, with its colour if it has one.
    Shape(Option<Rgb>),
    Picture,
}

/// What one page draws.
#[derive(Default)]
pub(crate) struct Canvas {
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) rules: Vec<Rect>,
    /// In painting order.
    pub(crate) areas: Vec<Area>,
    /// In painting order.
    pub(super) figures: Vec<Figure>,
    /// The bounds of the ovals that could be drawn round a word or two.
    pub(super) rings: Vec<Rect>,
    pub(super) bars: Vec<Bar>,
    /// The places that the word `[redacted]` stands for.
    pub(crate) redacted: Vec<Rect>,
    /// The form fields that can be written in or ticked.
    pub(crate) fields: Vec<Field>,
    /// The text fields that have no value.
    pub(crate) empty_fields: Vec<Rect>,
    /// The comments that are pinned to the page.
    pub(crate) notes: Vec<(Rect, String)>,
    /// The thin strokes that are not level, as a pen's are, in short steps.
    pub(super) slashes: Vec<kurbo::Line>,
    /// How many curve segments were filled.
    pub(super) curves: usize,
    /// Whether a font could not be loaded.
    pub(crate) lost_font: bool,
}

impl Canvas {
    /// A rectangle in shares of the page's width and height.
    pub(crate) fn place(&self, rect: Rect) -> affiant_core::BBox {
        let place = [
            rect.left / self.width,
            rect.top / self.height,
            rect.right / self.width,
            rect.bottom / self.height,
        ];
        affiant_core::BBox(place.map(|edge| edge.clamp(0.0, 1.0)))
    }

    /// The share of the page that pictures cover, counting overlaps twice.
    pub(crate) fn pictured(&self) -> f32 {
        let pictures = self.areas.iter().filter(|area| area.kind == AreaKind::Picture);
        pictures.map(|area| area.rect.width() * area.rect.height()).sum::<f32>() / (self.width * self.height)
    }

    pub(crate) fn is_scan(&self) -> bool {
        self.pictured() > 0.8
    }

    pub(crate) fn has_text_layer(&self) -> bool {
        self.glyphs.iter().any(|glyph| glyph.ink == Ink::Invisible)
    }

    /// Whether there are so many curves that they are probably letters converted to outlines.
    pub(crate) fn has_outlined_text(&self) -> bool {
        self.curves > 1000
    }
}

/// A shape no larger than a tick that overshoots its box.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) rect: Rect,
    pub(super) form: Form,
    pub(super) colour: Rgb,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// The outline of a rectangle or an oval.
    Frame,
    /// A filled rectangle or oval.
    Solid,
    /// Something with a slanting or curved stroke, as a tick or a cross has.
    Slanted,
}

/// A rectangle filled with black.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    pub(super) rect: Rect,
    /// How many areas were painted before it.
    pub(super) order: u32,
}

pub(super) fn rect(rect: kurbo::Rect) -> Rect {
    let rect = rect.abs();
    Rect::new(rect.x0 as f32, rect.y0 as f32, rect.x1 as f32, rect.y1 as f32)
}
