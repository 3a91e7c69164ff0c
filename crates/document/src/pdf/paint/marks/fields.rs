//! Puts the values of form fields on the page, once each.

use std::iter::repeat_n;

use super::boxes;
use super::erase::{Printed, erase_areas};
use super::text::{MIDDLE, Spot, Text, USUAL_SIZE};
use crate::model::Style;
use crate::pdf::layout::sheet::{Field, Rect, Typed};
use crate::pdf::paint::annotations::{FieldText, Value, Widget};
use crate::pdf::paint::canvas::{Canvas, Ink};
use crate::pdf::paint::fonts::Fonts;

/// In ems: the width of an average letter, that of a space, and the distance between lines.
const LETTER: f32 = 0.5;
const SPACE: f32 = 0.28;
const LEADING: f32 = 1.15;
/// Between a field's border and its text, in points.
const PADDING: f32 = 2.0;
/// Smaller text would count as hidden.
const SMALLEST: f32 = 2.5;
const BREAKS: [char; 4] = ['\r', '\n', '\u{2028}', '\u{2029}'];

pub(super) fn rewrite(canvas: &mut Canvas, fonts: &mut Fonts, fields: &[Widget], printed: Printed) {
    if fields.is_empty() {
        return;
    }
    let mut text = Text::new(canvas, fonts);
    let paper = Rect::new(0.0, 0.0, canvas.width, canvas.height);
    let (mut rules, mut figures) =
        (canvas.rules.split_off(printed.rules), canvas.figures.split_off(printed.figures));
    // What a field cuts off is in its value, which is then written out in full.
    let cut_off = text.inside(paper.grown(1e6));
    text.remove(cut_off.iter().filter(|spot| spot.index >= printed.glyphs && spot.glyph.clipped));
    for (at, field) in fields.iter().enumerate() {
        let rect = field.rect.intersection(paper);
        let has_twin = fields[at + 1..].iter().any(|other| other.rect == field.rect && is_filled(other));
        if rect.width().min(rect.height()) < 2.0 || has_twin {
            continue;
        }
        // A field's border and shading are no part of the page's tables.
        let outer = rect.grown(1.5);
        rules.retain(|&rule| !outer.encloses(rule));
        figures.retain(|figure| !outer.encloses(figure.rect));
        erase_areas(canvas, printed.areas, outer);

        let (under, shown): (Vec<Spot>, Vec<Spot>) =
            text.inside(rect).into_iter().partition(|spot| spot.index < printed.glyphs);
        let number = canvas.fields.len() as u32;
        if !matches!(field.value, Value::Nothing) {
            canvas.fields.push(Field { rect, is_text: matches!(field.value, Value::Text(_)) });
        }
        match &field.value {
            Value::Nothing => text.remove(&shown),
            Value::Tick(is_ticked) => {
                text.remove(&shown);
                text.remove(
                    under.iter().filter(|spot| boxes::state(fonts.text(spot.glyph.letter)).is_some()),
                );
                text.stand_in(boxes::symbol(*is_ticked), Style::ENTERED, square(rect, &text), fonts);
            }
            Value::Text(entry) => {
                let value: String = entry.text.split_whitespace().collect();
                if value.is_empty() {
                    canvas.empty_fields.push(rect);
                }
                let spell = |spots: &[Spot]| {
                    spots.iter().map(|spot| fonts.text(spot.glyph.letter)).collect::<String>()
                };
                // Dots and underscores are the line to write on, and a flattened form repeats its values.
                let is_line = |spot: &&Spot| matches!(fonts.text(spot.glyph.letter), "_" | "." | "…");
                if !value.is_empty() && (spell(&under) == value || under.iter().all(|spot| is_line(&spot))) {
                    text.remove(&under);
                }
                let is_exact = spell(&shown) == value;
                let is_current = is_exact || (entry.is_formatted && !value.is_empty());
                if is_current
                    && !shown.is_empty()
                    && shown.iter().all(|spot| spot.glyph.ink != Ink::Invisible)
                {
                    let mut bytes =
                        typed(&entry.text, number).flat_map(|(word, at)| repeat_n(at, word.len()));
                    for (word, spot) in (0..).zip(&shown) {
                        let length = fonts.text(spot.glyph.letter).len();
                        let own = bytes.by_ref().take(length).last().filter(|_| is_exact);
                        let glyph = &mut canvas.glyphs[spot.index];
                        glyph.letter = fonts.restyle(spot.glyph.letter, style(entry));
                        glyph.typed = own.or(Some(Typed { field: number, line: 0, word }));
                    }
                } else {
                    text.remove(&shown);
                    set(entry, number, rect, &mut text, fonts);
                }
            }
        }
    }
    canvas.rules.extend(rules);
    canvas.figures.extend(figures);
    text.apply(canvas);
}

fn style(entry: &FieldText) -> Style {
    if entry.is_preset { Style::ENTERED | Style::PRESET } else { Style::ENTERED }
}

fn is_filled(field: &Widget) -> bool {
    match &field.value {
        Value::Text(entry) => !entry.text.trim().is_empty(),
        Value::Tick(is_ticked) => *is_ticked,
        Value::Nothing => false,
    }
}

/// A tick box's widget may stretch over its label, and the box is then at its start.
fn square(rect: Rect, text: &Text) -> Rect {
    if text.upright(rect) == rect {
        Rect { right: rect.right.min(rect.left + rect.height()), ..rect }
    } else {
        rect
    }
}

/// Sets a value in its field as a viewer would, but narrower where a viewer would scroll.
fn set(entry: &FieldText, field: u32, rect: Rect, text: &mut Text, fonts: &mut Fonts) {
    let own = text.upright(rect);
    let room = (own.width() - 2.0 * PADDING).max(1.0);
    let mut size = entry.size.unwrap_or(USUAL_SIZE).min(own.height()).max(SMALLEST);
    let fit = |size: f32| (own.height() / (LEADING * size)).max(1.0) as usize;
    let typed = lines(&entry.text, f32::MAX);
    while typed.len() > fit(size) && 0.9 * size >= SMALLEST {
        size *= 0.9;
    }
    // Narrower letters keep a long value on the lines that it has, where smaller ones would be small print.
    let rooms = std::iter::successors(Some(room / size), |room| Some(1.2 * room)).take(20);
    let mut wrapped = rooms.filter(|_| entry.is_multiline).map(|room| lines(&entry.text, room));
    let lines = wrapped.find(|lines| lines.len() <= fit(size)).unwrap_or(typed);
    let starts_at_top = lines.len() > 1 || (entry.is_multiline && fit(size) > 1);
    let mut middle = if starts_at_top { own.top + 0.6 * LEADING * size } else { own.middle() };
    if let Some(label) = text.neighbour(rect) {
        let level = text.upright(label.rect).middle();
        middle = if (level - middle).abs() < 0.6 * label.glyph.size { level } else { middle };
    }
    let mut places = self::typed(&entry.text, field).map(|(_, at)| at);
    for line in lines {
        let natural = line.iter().map(|word| width(word) + SPACE).sum::<f32>() - SPACE;
        let em = size.min(room / natural);
        let mut left = own.left + PADDING + entry.alignment * (room - natural * em);
        for word in line {
            let start = (left, middle + MIDDLE * size);
            text.write(word, style(entry), places.next(), start, (width(word) * em, size), fonts);
            left += (width(word) + SPACE) * em;
        }
        middle += LEADING * size;
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
}

/// The words of a value, each with its place in it.
fn typed(value: &str, field: u32) -> impl Iterator<Item = (&str, Typed)> {
    let lines = (0..).zip(value.split(BREAKS));
    let all = lines.flat_map(|(line, text)| words(text).map(move |word| (line, word)));
    (0..).zip(all).map(move |(word, (line, text))| (text, Typed { field, line, word }))
}

fn width(word: &str) -> f32 {
    LETTER * word.chars().count() as f32
}

/// Breaks a value into lines of words that fit in `room` ems.
fn lines(value: &str, room: f32) -> Vec<Vec<&str>> {
    let mut lines: Vec<Vec<&str>> = Vec::new();
    for typed in value.split(BREAKS) {
        let mut used = f32::INFINITY;
        for word in words(typed) {
            match lines.last_mut() {
                Some(line) if used + width(word) <= room => line.push(word),
                _ => {
                    lines.push(vec![word]);
                    used = 0.0;
                }
            }
            used += width(word) + SPACE;
        }
    }
    lines
}
