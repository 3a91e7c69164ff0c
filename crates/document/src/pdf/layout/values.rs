//! Keeps the value of a form field together through layout, and apart from its neighbours after it.

use super::line::PrintedLine;
use super::sheet::{Rect, Sheet, Word};

/// The width of a space, in ems.
const SPACE: f32 = 0.25;

/// Sets each value on one line, level with its label, so that no column or row is found inside it.
/// Words keep their places on the page.
pub(crate) fn gather(sheet: &mut Sheet) {
    if sheet.fields.is_empty() {
        return;
    }
    sheet.words.sort_by_key(|word| word.typed);
    let count = sheet.words.partition_point(|word| word.typed.is_none());
    let (printed, entered) = sheet.words.split_at_mut(count);
    let field = |word: &Word| word.typed.map(|typed| typed.field as usize);
    for value in entered.chunk_by_mut(|a, b| field(a) == field(b)) {
        let Some(frame) = field(&value[0]).and_then(|at| sheet.fields.get(at)) else { continue };
        let own = value[0].baseline;
        let is_label = |word: &&Word| {
            word.rect.centre() < frame.rect.left
                && (frame.rect.top..frame.rect.bottom).contains(&word.rect.middle())
        };
        let levels = printed.iter().filter(is_label).map(|word| word.baseline);
        let baseline = levels.min_by(|a, b| (a - own).abs().total_cmp(&(b - own).abs())).unwrap_or(own);
        let all = value.iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default();
        let space = SPACE * value[0].size;
        let natural = value.iter().map(|word| word.rect.width() + space).sum::<f32>() - space;
        let scale = (all.width() / natural).min(1.0);
        let mut left = all.left;
        for word in value {
            let (right, shift) = (left + scale * word.rect.width(), baseline - word.baseline);
            word.rect = Rect::new(left, word.rect.top + shift, right, word.rect.bottom + shift);
            word.baseline = baseline;
            left = right + scale * space;
        }
    }
}

/// Whether a line carries on the paragraph above, if form fields settle that.
pub(super) fn continues(above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> Option<bool> {
    let (end, start) = (above.words.last()?, line.words.first()?);
    if end.typed.is_some() || start.typed.is_some() {
        return Some(end.page == start.page && typed_line(end) == typed_line(start));
    }
    // A printed sentence may have a field in the middle of it.
    let has_value = above.words.iter().any(|word| word.typed.is_some());
    (has_value && !start.text.starts_with(char::is_lowercase)).then_some(false)
}

fn typed_line(word: &Word) -> Option<(u32, u32)> {
    word.typed.map(|typed| (typed.field, typed.line))
}

/// Breaks lines where a line break was typed, and before each further value or its label.
pub(super) fn part(lines: &mut Vec<PrintedLine<'_>>) {
    if !lines.iter().flat_map(|line| &line.words).any(|word| word.typed.is_some()) {
        return;
    }
    for line in std::mem::take(lines) {
        let words = &line.words;
        let entered: Vec<usize> = (0..words.len()).filter(|&at| words[at].typed.is_some()).collect();
        let breaks = entered.windows(2).filter(|pair| {
            let before = words[pair[1] - 1];
            typed_line(words[pair[0]]) != typed_line(words[pair[1]])
                && (before.typed.is_some() || before.text.ends_with([':', '?']))
        });
        let mut start = 0;
        for (index, end) in breaks.map(|pair| pair[0] + 1).chain([words.len()]).enumerate() {
            let piece = PrintedLine::new(words[start..end].to_vec());
            lines.push(PrintedLine {
                baseline: line.baseline + index as f32 * line.size,
                margins: (line.margins.0 + (piece.rect.left - line.rect.left), line.margins.1),
                is_ruled_off: line.is_ruled_off && index == 0,
                is_in_cell: line.is_in_cell,
                ..piece
            });
            start = end;
        }
    }
}
