//! Takes away what a page's annotations painted.

use crate::pdf::layout::sheet::Rect;
use crate::pdf::paint::canvas::{AreaKind, Canvas};

/// How much a page's own content painted, before its annotations did.
#[derive(Clone, Copy)]
pub(crate) struct Printed {
    pub(super) glyphs: usize,
    pub(super) rules: usize,
    pub(super) areas: usize,
    pub(super) figures: usize,
}

impl Printed {
    pub(crate) fn of(canvas: &Canvas) -> Self {
        let Canvas { glyphs, rules, areas, figures, .. } = canvas;
        Self { glyphs: glyphs.len(), rules: rules.len(), areas: areas.len(), figures: figures.len() }
    }
}

pub(super) fn erase_icon(canvas: &mut Canvas, icon: Rect, printed: Printed) {
    canvas.rules.extract_if(printed.rules.., |it| icon.encloses(*it)).for_each(drop);
    canvas.figures.extract_if(printed.figures.., |it| icon.encloses(it.rect)).for_each(drop);
    canvas.glyphs.extract_if(printed.glyphs.., |it| icon.contains(it.origin.0, it.origin.1)).for_each(drop);
    erase_areas(canvas, printed.areas, icon);
}

/// Takes away the areas from `first` on that lie in `within`. Glyphs count areas, so each keeps its slot.
pub(super) fn erase_areas(canvas: &mut Canvas, first: usize, within: Rect) {
    for area in canvas.areas.iter_mut().skip(first).filter(|area| within.encloses(area.rect)) {
        (area.rect, area.kind) = (Rect::default(), AreaKind::Shape(None));
    }
}
