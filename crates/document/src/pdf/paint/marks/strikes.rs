//! Marks the words that a line is drawn through.

use super::super::{Canvas, Fonts, Glyph, Ink};
use super::text::{Spot, Text};
use crate::model::Style;
use crate::pdf::layout::Rect;

/// How far from the middle of the letters a line may run, in ems. An underline is twice as far.
const OFF_MIDDLE: f32 = 0.18;
/// How far a line may run past its words, in ems. A longer one is a rule that text has strayed over.
const OVERHANG: f32 = 1.0;
/// How far from a line to look for the middles of letters, in points.
const REACH: f32 = 5.0;

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, strike_outs: &[Rect]) {
    if canvas.rules.is_empty() && strike_outs.is_empty() {
        return;
    }
    let text = Text::new(canvas, fonts);
    let mut struck: Vec<Spot> = strike_outs.iter().flat_map(|&rect| text.inside(rect)).collect();
    canvas.rules.retain(|&rule| {
        let crossed = crossed(rule, &text, fonts);
        struck.extend(&crossed);
        crossed.is_empty()
    });
    if struck.is_empty() {
        return;
    }
    for spot in struck {
        canvas.glyphs[spot.index].letter = fonts.restyle(spot.glyph.letter, Style::STRUCK);
    }
    // A word has one style, so "Yes/No" with one half struck out must become two.
    let space = fonts.invent("", Style::empty());
    let is_struck = |glyph: &Glyph| fonts.style(glyph.letter).contains(Style::STRUCK);
    let runs = canvas.glyphs.chunk_by(|a, b| is_struck(a) == is_struck(b));
    let spaced =
        runs.flat_map(|run| [Glyph { letter: space, ..run[0] }].into_iter().chain(run.iter().copied()));
    canvas.glyphs = spaced.collect();
}

fn crossed(rule: Rect, text: &Text, fonts: &Fonts) -> Vec<Spot> {
    let line = text.upright(rule);
    if line.width() < 3.0 * line.height().max(1.0) {
        return Vec::new();
    }
    let is_crossed = |spot: &&Spot| {
        let letter = text.upright(spot.rect);
        (line.left..line.right).contains(&letter.centre())
            && (letter.middle() - line.middle()).abs() < OFF_MIDDLE * spot.glyph.size
            && text.is_upright(spot)
            && !spot.glyph.clipped
            && spot.glyph.ink != Ink::Invisible
            && !fonts.style(spot.glyph.letter).contains(Style::ENTERED)
    };
    let spots: Vec<Spot> = text.level_with(rule.grown(REACH)).filter(is_crossed).copied().collect();
    let words = spots.iter().map(|spot| text.upright(spot.rect)).reduce(Rect::union);
    let fits =
        |words: Rect| (words.left - line.left).max(line.right - words.right) < OVERHANG * words.height();
    if words.is_some_and(fits) { spots } else { Vec::new() }
}
