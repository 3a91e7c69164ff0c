//! Joins glyphs into words, and turns the page so that they read from left to right.

use unicode_normalization::UnicodeNormalization;

use super::backdrop::Backdrop;
use super::layout::sheet::{Field, Rect, Sheet, Word};
use super::paint::canvas::{AreaKind, Canvas, Glyph};
use super::paint::fonts::Fonts;
use crate::model::Style;
use crate::ticks;

/// A gap wider than this, in ems, is a space.
const SPACE: f32 = 0.15;
/// How far letters reach above and below the baseline, in ems.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.2;
/// The directions of reading, a quarter turn apart.
const DIRECTIONS: [(f32, f32); 4] = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];

/// A word, or a part of one whose other parts are drawn at another time.
struct Piece {
    word: Word,
    /// Whether a space is drawn after it.
    is_closed: bool,
}

/// One sheet for each direction in which the page has text, the fullest first.
pub(super) fn sheets(canvas: &Canvas, fonts: &Fonts, page: u32) -> Vec<Sheet> {
    let backdrop = Backdrop::new(canvas);
    let mut pieces: [Vec<Piece>; 4] = Default::default();
    let (mut hidden, mut watermark) = (Vec::new(), Vec::new());
    let glyphs = &canvas.glyphs;
    let is_space = |at: usize| glyphs.get(at).is_some_and(|glyph| fonts.text(glyph.letter).is_empty());
    let (mut end, mut before) = (0, None::<(Rect, f32)>);
    while end < glyphs.len() {
        let start = end;
        end += 1;
        if is_space(start) {
            continue;
        }
        while end < glyphs.len() && !is_space(end) && continues(glyphs, end, fonts) {
            end += 1;
        }
        let (first, last) = (&glyphs[start], &glyphs[end - 1]);
        let shown = bounds(first).union(bounds(last));
        // Scanners' text layers run a little askew.
        let turn = DIRECTIONS.iter().position(|&direction| dot(direction, first.along) > 0.985);
        let mut word = word(&glyphs[start..end], shown, turn.unwrap_or(0), canvas, fonts, page);
        let goes_on = |it: &(Rect, f32)| {
            (it.0.top - word.rect.top).abs() < 0.1
                && (0.0..0.45 * word.size).contains(&(word.rect.left - it.0.right))
        };
        word.run = before.filter(goes_on).map_or(word.run, |it| it.1);
        before = Some((word.rect, word.run));
        match (backdrop.contrast(first, shown), turn) {
            (None, _) => hidden.push(word),
            (Some(_), None) => watermark.push(word),
            (Some(contrast), Some(turn)) => {
                word.contrast = contrast;
                pieces[turn].push(Piece { word, is_closed: is_space(end) });
            }
        }
    }

    let mut turns: Vec<_> = pieces.into_iter().enumerate().collect();
    turns.sort_by_key(|(_, pieces)| std::cmp::Reverse(pieces.len()));
    let (mut sheets, is_upright) = (Vec::<Sheet>::new(), turns[0].0 == 0);
    for (turn, pieces) in turns {
        if sheets.is_empty() {
            let shaded = canvas.areas.iter().filter(|area| match area.kind {
                AreaKind::Box(colour) | AreaKind::Tint(colour) => colour.iter().any(|&part| part < 252),
                _ => false,
            });
            let paper = turned(Rect::new(0.0, 0.0, canvas.width, canvas.height), turn, canvas);
            sheets.push(Sheet {
                width: paper.width(),
                height: paper.height(),
                words: mend(pieces),
                rules: canvas.rules.iter().map(|&rule| turned(rule, turn, canvas)).collect(),
                fills: shaded.map(|area| turned(area.rect, turn, canvas)).collect(),
                fields: canvas
                    .fields
                    .iter()
                    .map(|&it| Field { rect: turned(it.rect, turn, canvas), ..it })
                    .collect(),
                hidden: std::mem::take(&mut hidden),
                watermark: std::mem::take(&mut watermark),
                is_aside: false,
            });
        } else if !pieces.is_empty() {
            let paper = turned(Rect::new(0.0, 0.0, canvas.width, canvas.height), turn, canvas);
            let (width, height) = (paper.width(), paper.height());
            let mut aside = Sheet { width, height, words: mend(pieces), is_aside: true, ..Sheet::default() };
            if is_upright {
                super::sideways::stand_up(&mut sheets[0], &mut aside);
            }
            sheets.extend((!aside.words.is_empty()).then_some(aside));
        }
    }
    sheets
}

fn dot(a: (f32, f32), b: (f32, f32)) -> f32 {
    a.0 * b.0 + a.1 * b.1
}

/// The gap between two glyphs and the shift of the baseline, in ems.
fn step(from: &Glyph, to: &Glyph) -> (f32, f32) {
    let moved = (to.origin.0 - from.origin.0, to.origin.1 - from.origin.1);
    let size = from.size.max(to.size);
    ((dot(moved, from.along) - from.advance) / size, dot(moved, (-from.along.1, from.along.0)).abs() / size)
}

/// Whether the glyph at `at` belongs to the same word as the one before it.
fn continues(glyphs: &[Glyph], at: usize, fonts: &Fonts) -> bool {
    let (before, glyph) = (&glyphs[at - 1], &glyphs[at]);
    let (gap, shift) = step(before, glyph);
    let (last, text) = (fonts.text(before.letter), fonts.text(glyph.letter));
    // A footnote mark must not become part of a name, or one more digit of a number.
    let smaller = if glyph.size < before.size { text } else { last };
    let is_raised_digit =
        || shift > 0.15 && smaller.parse::<u8>().is_ok() && text.starts_with(char::is_alphanumeric);
    let is_box = |text: &str| !text.is_ascii() && (ticks::starts(text) || text == "•");
    if shift > 0.5
        || gap < -0.1 - before.advance / before.size
        || dot(before.along, glyph.along) < 0.99
        || before.clipped != glyph.clipped
        || before.typed.map(|it| (it.field, it.line)) != glyph.typed.map(|it| (it.field, it.line))
        || (before.ink != glyph.ink && text.starts_with(char::is_alphanumeric))
        || is_raised_digit()
        || is_box(last)
        || is_box(text)
    {
        return false;
    }
    gap < SPACE || (gap < 0.5 && is_letter_spaced(glyphs, at, gap, fonts))
}

/// Whether the gap before `at` is one of three like gaps in a row between letters or digits.
fn is_letter_spaced(glyphs: &[Glyph], at: usize, gap: f32, fonts: &Fonts) -> bool {
    glyphs[at.saturating_sub(3)..glyphs.len().min(at + 3)].windows(4).any(|run| {
        run.windows(2).all(|pair| (step(&pair[0], &pair[1]).0 - gap).abs() < 0.09)
            && run.iter().all(|glyph| fonts.text(glyph.letter).chars().all(|c| c != '_'))
            && run.iter().any(|glyph| fonts.text(glyph.letter).contains(char::is_alphanumeric))
    })
}

fn bounds(glyph: &Glyph) -> Rect {
    let ((x, y), (dx, dy)) = (glyph.origin, glyph.along);
    let corner = |along: f32, up: f32| (x + dx * along + dy * up, y + dy * along - dx * up);
    let (a, b) = (corner(0.0, -DESCENT * glyph.size), corner(glyph.advance, ASCENT * glyph.size));
    Rect::new(a.0.min(b.0), a.1.min(b.1), a.0.max(b.0), a.1.max(b.1))
}

fn turned(rect: Rect, turn: usize, canvas: &Canvas) -> Rect {
    let (Rect { left, top, right, bottom }, width, height) = (rect, canvas.width, canvas.height);
    match turn {
        0 => rect,
        1 => Rect::new(top, width - right, bottom, width - left),
        2 => Rect::new(width - right, height - bottom, width - left, height - top),
        _ => Rect::new(height - bottom, left, height - top, right),
    }
}

fn word(glyphs: &[Glyph], shown: Rect, turn: usize, canvas: &Canvas, fonts: &Fonts, page: u32) -> Word {
    let mut text = String::with_capacity(glyphs.len());
    let mut main = &glyphs[0];
    for glyph in glyphs {
        text.push_str(fonts.text(glyph.letter));
        if glyph.size > main.size * 1.05 {
            main = glyph;
        }
    }
    if !text.is_ascii() {
        text = text.nfc().collect();
    }
    let mut style = fonts.style(main.letter);
    style.set(Style::BOLD, main.thickened || style.contains(Style::BOLD));
    style.set(Style::ITALIC, main.slanted || style.contains(Style::ITALIC));
    let marked = glyphs.iter().filter(|glyph| fonts.style(glyph.letter).contains(Style::MARKED));
    style.set(Style::MARKED, 2 * marked.count() > glyphs.len());
    let (x, y) = main.origin;

    Word {
        text,
        rect: turned(shown, turn, canvas),
        baseline: turned(Rect::new(x, y, x, y), turn, canvas).top,
        size: main.size,
        style,
        contrast: 1.0,
        page,
        place: canvas.place(shown),
        typed: glyphs[0].typed,
        run: turned(shown, turn, canvas).left,
    }
}

/// Joins pieces that touch, and drops a word printed over its twin.
fn mend(mut pieces: Vec<Piece>) -> Vec<Word> {
    pieces.sort_by(|a, b| a.word.baseline.total_cmp(&b.word.baseline));
    for line in pieces.chunk_by_mut(|a, b| b.word.baseline - a.word.baseline < 0.1 * a.word.size) {
        line.sort_by(|a, b| a.word.rect.left.total_cmp(&b.word.rect.left));
    }
    let mut words: Vec<Word> = Vec::with_capacity(pieces.len());
    let mut is_open = false;
    for Piece { word, is_closed } in pieces {
        let near = |a: f32, b: f32, ems: f32| (a - b).abs() < ems * word.size;
        match words.last_mut().filter(|last| near(last.baseline, word.baseline, 0.1)) {
            Some(last) if last.text == word.text && near(last.rect.left, word.rect.left, 0.12) => {
                last.style.set(Style::BOLD, last.rect != word.rect || last.style.contains(Style::BOLD));
            }
            Some(last)
                if is_open
                    && last.typed == word.typed
                    && near(last.rect.right, word.rect.left, 0.08)
                    && !ticks::starts(&last.text)
                    && !ticks::starts(&word.text)
                    && last.text != "•" =>
            {
                last.text.push_str(&word.text);
                (last.rect, last.place) = (last.rect.union(word.rect), last.place.union(word.place));
            }
            _ => words.push(word),
        }
        is_open = !is_closed;
    }
    words
}
