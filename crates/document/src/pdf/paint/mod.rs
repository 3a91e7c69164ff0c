//! Records what pages draw, in points on the page as displayed, with y running down.

pub(super) mod annotations;
pub(super) mod canvas;
mod device;
mod face;
mod figures;
pub(super) mod fonts;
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

use self::canvas::Canvas;
use self::fonts::Fonts;
use self::marks::erase::Printed;

/// Room for a page of print, so that its glyphs are not copied as they are gathered.
const USUAL_GLYPHS: usize = 4096;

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
        annotated.push((annotations::read(pdf, page, transform), Printed::of(&canvas)));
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
