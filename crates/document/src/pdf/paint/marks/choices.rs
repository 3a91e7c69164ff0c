//! Marks the words that are highlighted, ringed, or underlined by an annotation.

use super::boxes;
use super::geometry::is_cell;
use super::text::{Spot, Text};
use crate::model::Style;
use crate::pdf::layout::sheet::Rect;
use crate::pdf::paint::canvas::{Area, AreaKind, Canvas, Glyph};
use crate::pdf::paint::fonts::Fonts;

/// How far a highlight may reach past its words, in ems. More is the shading of a cell or a band.
const OVERHANG: f32 = 0.5;
/// In points.
const TALLEST_HIGHLIGHT: f32 = 30.0;
/// A page with more rings or highlights than this is artwork.
const MOST: usize = 200;

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, annotated: &[Rect]) {
    let mut tints: Vec<&Area> = canvas.areas.iter().filter(|area| is_bright(area)).take(MOST + 1).collect();
    if tints.len() > MOST {
        tints.clear();
    }
    let rings = if canvas.rings.len() > MOST { &[] } else { &canvas.rings[..] };
    if tints.is_empty() && rings.is_empty() && annotated.is_empty() {
        return;
    }
    let text = Text::new(canvas, fonts);
    let highlighted = tints.iter().map(|area| highlighted(area, &text, canvas));
    let others = rings.iter().chain(annotated).map(|&rect| text.inside(rect));
    // A ring round a cross is a radio button.
    let is_letter = |spot: &Spot| boxes::state(fonts.text(spot.glyph.letter)).is_none();
    let marked: Vec<Spot> =
        highlighted.chain(others).filter(|it| it.iter().any(is_letter)).flatten().collect();
    if marked.is_empty() {
        return;
    }
    for spot in marked {
        canvas.glyphs[spot.index].letter = fonts.restyle(spot.glyph.letter, Style::MARKED);
    }
    // A word has one style, so "Yes/No" with one half marked must become two.
    let space = fonts.invent("", Style::empty());
    let is_marked = |glyph: &Glyph| fonts.style(glyph.letter).contains(Style::MARKED);
    let is_slash = |glyph: &Glyph| fonts.text(glyph.letter) == "/";
    let runs = canvas.glyphs.chunk_by(|a, b| is_marked(a) == is_marked(b) || !(is_slash(a) || is_slash(b)));
    let spaced =
        runs.flat_map(|run| [Glyph { letter: space, ..run[0] }].into_iter().chain(run.iter().copied()));
    canvas.glyphs = spaced.skip(1).collect();
}

/// Whether an area has the colour and height of a highlight.
fn is_bright(area: &Area) -> bool {
    let (AreaKind::Box(colour) | AreaKind::Tint(colour)) = area.kind else { return false };
    let (least, most) = colour.into_iter().fold((255, 0), |(least, most), it| (it.min(least), it.max(most)));
    most > 200 && most - least > 60 && area.rect.width().min(area.rect.height()) < TALLEST_HIGHLIGHT
}

fn highlighted(area: &Area, text: &Text, canvas: &Canvas) -> Vec<Spot> {
    let spots = text.inside(area.rect);
    let Some(words) = spots.iter().map(|spot| spot.rect).reduce(Rect::union) else { return spots };
    // A shaded cell is often painted again behind each of its lines.
    let is_ground = |other: &Area| {
        other.kind == area.kind
            && other.rect.encloses(area.rect)
            && !area.rect.grown(1.0).encloses(other.rect)
    };
    let is_highlight = words.grown(OVERHANG * spots[0].glyph.size).encloses(area.rect)
        && !is_cell(area.rect, &canvas.rules)
        && !canvas.areas.iter().any(is_ground);
    if is_highlight { spots } else { Vec::new() }
}
