//! Records what pages draw, in points on the page as displayed, with y running down.

mod annotations;
mod device;
mod face;
mod figures;
mod fonts;
mod marks;
mod recover;
mod symbols;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt,
    interpret_page,
};
use hayro::hayro_syntax::Pdf;
use hayro::kurbo;

use super::layout::{Field, Rect, Typed};
pub(super) use annotations::text;
pub(super) use fonts::Fonts;

/// Room for a page of print, so that its glyphs are not copied as they are gathered.
const USUAL_GLYPHS: usize = 4096;

/// One drawn character.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// Its entry in [`Fonts`].
    pub(super) letter: u32,
    /// The start of its baseline.
    pub(super) origin: (f32, f32),
    /// The unit vector along its baseline.
    pub(super) along: (f32, f32),
    pub(super) advance: f32,
    pub(super) size: f32,
    pub(super) ink: Ink,
    /// How many areas were painted before it.
    pub(super) order: u32,
    /// Made bold by stroking or overprinting.
    pub(super) thickened: bool,
    pub(super) slanted: bool,
    pub(super) clipped: bool,
    pub(super) typed: Option<Typed>,
}

pub(super) type Rgb = [u8; 3];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Solid(Rgb),
    Pattern,
    Invisible,
}

/// Something painted that text may lie on or under.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) rect: Rect,
    pub(super) kind: AreaKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AreaKind {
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
pub(super) struct Canvas {
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) glyphs: Vec<Glyph>,
    pub(super) rules: Vec<Rect>,
    /// In painting order.
    pub(super) areas: Vec<Area>,
    /// In painting order.
    figures: Vec<figures::Figure>,
    /// The bounds of the ovals that could be drawn round a word or two.
    rings: Vec<Rect>,
    bars: Vec<figures::Bar>,
    /// The places that the word `[redacted]` stands for.
    pub(super) redacted: Vec<Rect>,
    /// The form fields that can be written in or ticked.
    pub(super) fields: Vec<Field>,
    /// The text fields that have no value.
    pub(super) empty_fields: Vec<Rect>,
    /// The comments that are pinned to the page.
    pub(super) notes: Vec<(Rect, String)>,
    /// The thin strokes that are not level, as a pen's are, in short steps.
    slashes: Vec<kurbo::Line>,
    /// How many curve segments were filled.
    curves: usize,
    /// Whether a font could not be loaded.
    pub(super) lost_font: bool,
}

impl Canvas {
    /// A rectangle in shares of the page's width and height.
    pub(super) fn place(&self, rect: Rect) -> affiant_core::BBox {
        let place = [
            rect.left / self.width,
            rect.top / self.height,
            rect.right / self.width,
            rect.bottom / self.height,
        ];
        affiant_core::BBox(place.map(|edge| edge.clamp(0.0, 1.0)))
    }

    /// The share of the page that pictures cover, counting overlaps twice.
    pub(super) fn pictured(&self) -> f32 {
        let pictures = self.areas.iter().filter(|area| area.kind == AreaKind::Picture);
        pictures.map(|area| area.rect.width() * area.rect.height()).sum::<f32>() / (self.width * self.height)
    }

    pub(super) fn is_scan(&self) -> bool {
        self.pictured() > 0.8
    }

    pub(super) fn has_text_layer(&self) -> bool {
        self.glyphs.iter().any(|glyph| glyph.ink == Ink::Invisible)
    }

    /// Whether there are so many curves that they are probably letters converted to outlines.
    pub(super) fn has_outlined_text(&self) -> bool {
        self.curves > 1000
    }
}

pub(super) fn pages(pdf: &Pdf) -> (Vec<Canvas>, Fonts) {
    let cache = InterpreterCache::new();
    let lost_font = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&lost_font);
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            flag.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
        }),
        ..InterpreterSettings::default()
    };
    let mut fonts = Fonts::default();
    let (mut canvases, mut annotated) = (Vec::new(), Vec::new());
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let bounds = kurbo::Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let glyphs = Vec::with_capacity(USUAL_GLYPHS);
        let mut canvas = Canvas { width, height, glyphs, ..Canvas::default() };
        let mut paint = |render_content, canvas: &mut Canvas| {
            let settings = InterpreterSettings { render_content, ..settings.clone() };
            let mut context = Context::new(transform, bounds, &cache, pdf.xref(), settings);
            interpret_page(page, &mut context, &mut device::Recorder::new(canvas, &mut fonts));
        };
        paint(RenderContent::PAGE, &mut canvas);
        annotated.push((annotations::read(pdf, page, transform), marks::Printed::of(&canvas)));
        if page.raw().contains_key(b"Annots") {
            paint(RenderContent::ANNOTATIONS, &mut canvas);
        }
        canvas.lost_font = lost_font.swap(false, Ordering::Relaxed);
        canvas.glyphs.shrink_to_fit();
        canvases.push(canvas);
    }
    fonts.recover();
    annotations::settle_defaults(annotated.iter_mut().map(|it| &mut it.0));
    for (canvas, (annotations, printed)) in canvases.iter_mut().zip(annotated) {
        marks::rewrite(canvas, &mut fonts, &annotations, printed);
    }
    (canvases, fonts)
}
