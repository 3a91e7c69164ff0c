//! Marks the words that a line is drawn through.

use super::text::{MIDDLE, Spot, Text};
use crate::model::Style;
use crate::pdf::layout::sheet::Rect;
use crate::pdf::paint::canvas::{Canvas, Glyph, Ink};
use crate::pdf::paint::fonts::Fonts;

/// How far from the middle of the letters a line may run, in ems. An underline is twice as far.
const OFF_MIDDLE: f32 = 0.18;
/// The same for a stroke that is not level.
const SLASH_REACH: f32 = 0.36;
/// A page with more such strokes than this has a drawing on it.
const MOST_SLASHES: usize = 2000;
/// How far a line may run past its words, in ems. A longer one is a rule that text has strayed over.
const OVERHANG: f32 = 1.0;
/// How far from a line to look for the middles of letters, in points.
const REACH: f32 = 5.0;
/// With more rules than this, sorting the glyphs is quicker than trying each rule.
const MOST_RULES: usize = 500;

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, strike_outs: &[Rect]) {
    if strike_outs.is_empty() && canvas.slashes.is_empty() && !has_rule_near_a_middle(canvas) {
        return;
    }
    let text = Text::new(canvas, fonts);
    let mut struck: Vec<Spot> = strike_outs.iter().flat_map(|&rect| text.inside(rect)).collect();
    struck.extend(slashed(canvas, &text, fonts));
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

/// The words that have a pen's stroke through most of their letters. A ring or an underline passes by them.
fn slashed(canvas: &Canvas, text: &Text, fonts: &Fonts) -> Vec<Spot> {
    if canvas.slashes.is_empty() || canvas.slashes.len() > MOST_SLASHES {
        return Vec::new();
    }
    let is_crossed = |spot: &&Spot| {
        let (x, y) = (f64::from(spot.rect.centre()), f64::from(spot.rect.middle()));
        canvas.slashes.iter().any(|line| {
            let along = (x - line.p0.x) / (line.p1.x - line.p0.x);
            (0.0..=1.0).contains(&along)
                && (line.p0.lerp(line.p1, along).y - y).abs() < f64::from(SLASH_REACH * spot.glyph.size)
        })
    };
    let mut spots = text.inside(Rect::new(0.0, 0.0, canvas.width, canvas.height));
    spots.retain(|it| text.is_upright(it) && fonts.text(it.glyph.letter).contains(char::is_alphanumeric));
    let words = spots
        .chunk_by(|a, b| b.index - a.index <= 2 && (b.rect.left - a.rect.right).abs() < 0.15 * a.glyph.size);
    // One letter may be under a tick or a cross.
    let is_struck =
        |word: &&[Spot]| word.len() > 1 && 10 * word.iter().filter(is_crossed).count() >= 7 * word.len();
    words.filter(is_struck).flatten().copied().collect()
}

/// A quick test that spares most pages the sorting of their glyphs. It may say yes wrongly, and never no.
fn has_rule_near_a_middle(canvas: &Canvas) -> bool {
    let lines = canvas.glyphs.chunk_by(|a, b| (a.origin.1, a.along, a.size) == (b.origin.1, b.along, b.size));
    let is_near = |first: &Glyph| {
        let middle = first.origin.1 - MIDDLE * first.size;
        let is_level = |rule: &Rect| (rule.middle() - middle).abs() < OFF_MIDDLE * first.size + 0.01;
        first.along != (1.0, 0.0) || canvas.rules.iter().any(|rule| rule.width() >= 3.0 && is_level(rule))
    };
    let is_too_many = canvas.rules.len() > MOST_RULES;
    !canvas.rules.is_empty() && (is_too_many || lines.map(|line| &line[0]).any(is_near))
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
