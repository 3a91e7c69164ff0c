//! Rewrites what a page says without glyphs as glyphs, so that later stages need only know about words.

mod bars;
mod boxes;
mod choices;
mod fields;
mod strikes;
mod text;

use super::annotations::Annotations;
use super::{AreaKind, Canvas, Fonts};
use crate::pdf::layout::Rect;

/// How much a page's own content painted, before its annotations did.
#[derive(Clone, Copy)]
pub(super) struct Printed {
    glyphs: usize,
    rules: usize,
    areas: usize,
    figures: usize,
}

impl Printed {
    pub(super) fn of(canvas: &Canvas) -> Self {
        let Canvas { glyphs, rules, areas, figures, .. } = canvas;
        Self { glyphs: glyphs.len(), rules: rules.len(), areas: areas.len(), figures: figures.len() }
    }
}

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, annotations: &Annotations, printed: Printed) {
    // Each step sees the last one's result: a bar may cover a field, and a box's cross strikes nothing out.
    annotations.icons.iter().for_each(|icon| erase_icon(canvas, icon.grown(2.0), printed));
    canvas.notes.clone_from(&annotations.notes);
    fields::rewrite(canvas, fonts, &annotations.fields, printed);
    choices::rewrite(canvas, fonts, &annotations.choices);
    boxes::rewrite(canvas, fonts);
    let mut redactions = annotations.redactions.clone();
    for &(line, width) in &annotations.strokes {
        match width {
            Some(width) => redactions.push(
                super::device::rect(hayro::kurbo::Rect::from_points(line.p0, line.p1)).grown(width / 2.0),
            ),
            None => canvas.slashes.push(line),
        }
    }
    bars::rewrite(canvas, fonts, &redactions);
    strikes::rewrite(canvas, fonts, &annotations.strike_outs);
}

fn erase_icon(canvas: &mut Canvas, icon: Rect, printed: Printed) {
    canvas.rules.extract_if(printed.rules.., |it| icon.encloses(*it)).for_each(drop);
    canvas.figures.extract_if(printed.figures.., |it| icon.encloses(it.rect)).for_each(drop);
    canvas.glyphs.extract_if(printed.glyphs.., |it| icon.contains(it.origin.0, it.origin.1)).for_each(drop);
    erase_areas(canvas, printed.areas, icon);
}

/// Takes away the areas from `first` on that lie in `within`. Glyphs count areas, so each keeps its slot.
fn erase_areas(canvas: &mut Canvas, first: usize, within: Rect) {
    for area in canvas.areas.iter_mut().skip(first).filter(|area| within.encloses(area.rect)) {
        (area.rect, area.kind) = (Rect::default(), AreaKind::Shape(None));
    }
}

/// Whether the lines along two or more of a rectangle's sides run on past it, as a table's do.
fn is_cell(rect: Rect, rules: &[Rect]) -> bool {
    let runs_on = |side: &Rect| {
        let reach = side.grown(1.2);
        rules.iter().any(|rule| {
            let shared = rule.intersection(reach);
            shared.width().min(shared.height()) >= 0.0
                && if side.width() > side.height() {
                    rule.width() > rule.height()
                        && (rule.left < rect.left - 4.0 || rule.right > rect.right + 4.0)
                } else {
                    rule.height() > rule.width()
                        && (rule.top < rect.top - 4.0 || rule.bottom > rect.bottom + 4.0)
                }
        })
    };
    rect.edges().into_iter().filter(runs_on).count() >= 2
}

fn holds_centre(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.centre(), inner.middle())
}
