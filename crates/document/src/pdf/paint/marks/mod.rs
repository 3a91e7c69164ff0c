//! Rewrites what a page says without glyphs as glyphs, so that later stages need only know about words.

mod bars;
mod boxes;
mod choices;
pub(super) mod erase;
mod fields;
mod geometry;
mod strikes;
mod text;

use self::erase::{Printed, erase_icon};
use super::annotations::Annotations;
use super::canvas::{Canvas, rect};
use super::fonts::Fonts;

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
            Some(width) => {
                redactions.push(rect(hayro::kurbo::Rect::from_points(line.p0, line.p1)).grown(width / 2.0))
            }
            None => canvas.slashes.push(line),
        }
    }
    bars::rewrite(canvas, fonts, &redactions);
    strikes::rewrite(canvas, fonts, &annotations.strike_outs);
}
