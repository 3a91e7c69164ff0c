//! Turns drawn tick boxes, radio buttons and bullets into the characters for them.

use super::erase::erase_areas;
use super::geometry::{holds_centre, is_cell};
use super::text::{Text, bounds};
use crate::model::Style;
use crate::pdf::layout::sheet::Rect;
use crate::pdf::paint::canvas::{Area, AreaKind, Canvas, Figure, Form, Ink, Rgb};
use crate::pdf::paint::figures::LARGEST_BOX;
use crate::pdf::paint::fonts::Fonts;

/// Anything smaller, in points, is a bullet.
const SMALLEST_BOX: f32 = 5.5;
/// A page with more small shapes or strokes than this is artwork.
const MOST_SHAPES: usize = 10_000;
const WHITE: Rgb = [255; 3];

pub(super) fn symbol(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}

/// Whether a character in a box ticks it. `None` for one that makes the box something else, such as a digit.
pub(super) fn state(letter: &str) -> Option<bool> {
    match letter {
        "☐" | "□" | "○" | "◯" | "◻" => Some(false),
        "x" | "X" | "×" | "✓" | "✔" | "✕" | "✖" | "✗" | "✘" | "√" | "☒" | "☑" | "•" | "●" | "■" | "◉" => {
            Some(true)
        }
        _ => None,
    }
}

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts) {
    let frames = frames(canvas);
    let typed =
        canvas.glyphs.iter().filter(|glyph| matches!(fonts.text(glyph.letter), "☐" | "□") && !glyph.clipped);
    let typed: Vec<Rect> = typed.map(bounds).collect();
    if canvas.figures.len() + frames.len() + typed.len() == 0
        || canvas.figures.len() + typed.len() > MOST_SHAPES
    {
        return;
    }
    let mut text = Text::new(canvas, fonts);
    let solids = canvas.figures.iter().filter(|it| it.form == Form::Solid && differ(it.colour, WHITE));
    let solids: Vec<Rect> = solids.map(|figure| figure.rect).filter(|&rect| is_square(rect)).collect();
    let mut candidates: Vec<(Rect, bool)> = frames.iter().map(|&rect| (rect, true)).collect();
    candidates.extend(solids.iter().map(|&rect| (rect, false)));
    // The outermost shape speaks for those in it, and an outline for the fill that it goes round.
    let rank = |&(rect, is_frame): &(Rect, bool)| rect.width() + if is_frame { 2.0 } else { 0.0 };
    candidates.sort_by(|a, b| rank(b).total_cmp(&rank(a)));

    let mut taken: Vec<Rect> = Vec::new();
    for (rect, is_frame) in candidates {
        if taken.iter().any(|&outer| holds_centre(outer, rect)) || is_cell(rect, &canvas.rules) {
            continue;
        }
        let inside = text.inside(rect);
        let seen = || inside.iter().filter(|spot| spot.glyph.ink != Ink::Invisible && !spot.glyph.clipped);
        let (drawn, ground) = drawn_in(rect, canvas);
        let states = seen().map(|spot| {
            let shows = !matches!(spot.glyph.ink, Ink::Solid(ink) if !differ(ink, ground));
            state(fonts.text(spot.glyph.letter)).map(|is_tick| is_tick && shows)
        });
        let Some(states) = states.collect::<Option<Vec<bool>>>() else { continue };
        let is_marked = drawn || states.contains(&true);
        let is_filled = ground.iter().any(|&part| part < 110);
        let has_twin = || frames.iter().any(|frame| (frame.width() - rect.width()).abs() < 1.5);
        // Without text near it, a shape is a picture's, or a letter drawn as an outline.
        let word = if text.level_with(rect.grown(3.0 * rect.height())).next().is_none() {
            continue;
        } else if is_bullet(rect, &text) {
            "•"
        } else if rect.width() >= SMALLEST_BOX
            && (is_frame || is_marked || ground == WHITE || (is_filled && has_twin()))
        {
            symbol(is_marked || is_filled)
        } else {
            continue;
        };
        let style = seen().fold(Style::empty(), |style, spot| style | fonts.style(spot.glyph.letter));
        text.remove(&inside);
        text.stand_in(word, style & Style::ENTERED, rect, fonts);
        taken.push(rect.grown(1.6));
    }

    // A form that is filled in on screen has its ticks drawn or typed over the characters for empty boxes.
    for rect in typed.into_iter().filter(|&rect| !taken.iter().any(|&outer| holds_centre(outer, rect))) {
        let mut inside = text.inside(rect);
        inside.retain(|spot| state(fonts.text(spot.glyph.letter)).is_some());
        let is_typed_over = inside.iter().any(|spot| state(fonts.text(spot.glyph.letter)) == Some(true));
        if is_typed_over || drawn_in(rect, canvas).0 {
            text.remove(&inside);
            text.stand_in(symbol(true), Style::empty(), rect, fonts);
        }
    }

    for &rect in &taken {
        canvas.rules.retain(|&rule| !rect.encloses(rule));
        canvas.bars.retain(|bar| !rect.encloses(bar.rect));
        erase_areas(canvas, 0, rect);
    }
    text.apply(canvas);
}

fn is_square(rect: Rect) -> bool {
    let (short, long) = (rect.width().min(rect.height()), rect.width().max(rect.height()));
    short >= 2.0 && long <= LARGEST_BOX && long < 1.4 * short
}

fn differ(a: Rgb, b: Rgb) -> bool {
    a.into_iter().zip(b).any(|(a, b)| a.abs_diff(b) > 20)
}

/// The outlines of small squares and circles, whether drawn whole or side by side.
fn frames(canvas: &Canvas) -> Vec<Rect> {
    let whole = canvas.figures.iter().filter(|it| it.form == Form::Frame && differ(it.colour, WHITE));
    let mut frames: Vec<Rect> = whole.map(|figure| figure.rect).collect();
    let is_side = |rule: &Rect| (SMALLEST_BOX - 2.0..=LARGEST_BOX).contains(&rule.width().max(rule.height()));
    let (across, down): (Vec<Rect>, Vec<Rect>) =
        canvas.rules.iter().copied().filter(is_side).partition(|rule| rule.width() > rule.height());
    if across.len() + down.len() <= MOST_SHAPES {
        let near = |a: f32, b: f32| (a - b).abs() < 2.0;
        for top in &across {
            let hanging =
                |x: f32| down.iter().find(|side| near(side.centre(), x) && near(side.top, top.middle()));
            let Some((left, right)) = hanging(top.left).and_then(|left| Some((left, hanging(top.right)?)))
            else {
                continue;
            };
            let closes = |it: &&Rect| {
                near(it.middle(), left.bottom) && near(it.left, top.left) && near(it.right, top.right)
            };
            frames.extend(
                across.iter().find(closes).map(|bottom| top.union(*bottom).union(*left).union(*right)),
            );
        }
    }
    frames.retain(|&rect| is_square(rect));
    frames
}

/// Whether a tick, cross or dot is drawn in a box, and the colour that the box is filled with.
fn drawn_in(rect: Rect, canvas: &Canvas) -> (bool, Rgb) {
    let side = rect.width().min(rect.height());
    let (core, reach) = (rect.grown(-0.15 * side), rect.grown(0.75 * side));
    let is_picture = |area: &&Area| area.kind == AreaKind::Picture;
    let mut is_marked = canvas.areas.iter().filter(is_picture).any(|area| rect.encloses(area.rect));
    let mut ground = WHITE;
    let is_within = |figure: &&Figure| holds_centre(core, figure.rect) && reach.encloses(figure.rect);
    for figure in canvas.figures.iter().filter(is_within) {
        let share = figure.rect.width().min(figure.rect.height()) / side;
        match figure.form {
            Form::Solid if share > 0.72 => (is_marked, ground) = (false, figure.colour),
            Form::Solid | Form::Slanted if share > 0.2 => is_marked |= differ(figure.colour, ground),
            _ => {}
        }
    }
    (is_marked, ground)
}

/// Whether a shape is much smaller than the text that follows it, and starts its line.
fn is_bullet(rect: Rect, text: &Text) -> bool {
    let own = text.upright(rect);
    text.neighbour(rect.grown(1.5)).is_some_and(|next| {
        let gap = (text.upright(next.rect).left - own.right) / next.glyph.size;
        own.width() < SMALLEST_BOX.max(0.45 * next.glyph.size) && (0.0..2.5).contains(&gap)
    })
}
