//! Decides which lines are one paragraph.

use super::line::PrintedLine;
use crate::model::Style;
use crate::ticks;

/// Baselines further apart than this, in ems, are separate unless a sentence plainly runs on.
const LOOSEST: f32 = 1.62;

/// Cuts lines into paragraphs.
pub(super) fn split<'l, 'a>(lines: &'l [PrintedLine<'a>]) -> Vec<&'l [PrintedLine<'a>]> {
    // Where a sentence runs on, the leading of wrapped lines shows.
    let running = lines.windows(2).filter(|pair| runs_on(&pair[0], &pair[1]) && pair[0].is_full(&pair[1]));
    let mut pitches: Vec<f32> = running.filter_map(|pair| pitch(&pair[0], &pair[1])).collect();
    pitches.sort_by(f32::total_cmp);
    let loosest = match pitches.get(pitches.len() / 2) {
        Some(&usual) if pitches.len() >= 3 || usual < LOOSEST => (usual + 0.2).clamp(1.4, 2.6),
        _ => LOOSEST,
    };
    let mut paragraphs = Vec::new();
    let mut start = 0;
    for at in 1..=lines.len() {
        if lines.get(at).is_none_or(|line| !continues(&lines[start..at], line, loosest)) {
            paragraphs.push(&lines[start..at]);
            start = at;
        }
    }
    paragraphs
}

/// Takes from the top of a page or column the lines that finish the last paragraph before it.
pub(super) fn take_continuation<'a>(
    before: &[PrintedLine<'a>],
    lines: &mut Vec<PrintedLine<'a>>,
) -> Vec<PrintedLine<'a>> {
    match before.last().zip(lines.first()) {
        Some((last, first)) if runs_on(last, first) && last.is_full(first) => {
            let count = split(lines)[0].len();
            lines.drain(..count).collect()
        }
        _ => Vec::new(),
    }
}

/// The distance between baselines in ems; `None` across a page or column break.
pub(super) fn pitch(above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> Option<f32> {
    (above.page() == line.page() && line.baseline > above.baseline)
        .then(|| (line.baseline - above.baseline) / above.size.max(line.size))
}

fn runs_on(above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> bool {
    line.first().starts_with(char::is_lowercase)
        && !line.has_marker()
        && !above.last().ends_with(['.', ':', ';', '?'])
}

fn continues(paragraph: &[PrintedLine<'_>], line: &PrintedLine<'_>, loosest: f32) -> bool {
    let (first, above) = (&paragraph[0], &paragraph[paragraph.len() - 1]);
    let (Some(end), Some(start)) = (above.words.last(), line.words.first()) else { return false };
    if let Some(settled) = super::values::continues(above, line) {
        return settled;
    }
    let runs_on = runs_on(above, line);
    let pitch = pitch(above, line);
    let is_close = pitch.is_none_or(|pitch| pitch <= loosest || (runs_on && pitch <= LOOSEST));
    let differs = |a: f32, b: f32| (a - b).abs() > 0.07 * a;
    let darkest = |line: &PrintedLine<'_>| line.words.iter().map(|word| word.contrast).fold(0.0, f32::max);
    let changes_weight = (end.style ^ start.style).contains(Style::BOLD);
    let changes_type = (differs(above.size, line.size) && differs(end.size, start.size))
        || (changes_weight && !runs_on)
        || ((darkest(above) - darkest(line)).abs() > 0.3
            && (end.contrast - start.contrast).abs() > 0.3
            && line.words.len() > 1);
    if !is_close || changes_type || line.is_ruled_off || starts_item(first, above, line) {
        return false;
    }

    let em = line.size;
    let shift = line.rect.left - above.rect.left;
    let is_centred = (line.rect.centre() - above.rect.centre()).abs() < 0.3 * em && shift.abs() > 0.3 * em;
    let hangs = above.words.iter().take(4).any(|word| (word.rect.left - line.rect.left).abs() < 0.3 * em);
    let is_aligned = pitch.is_none()
        || shift.abs() < 0.6 * em
        || is_centred
        || ((line.rect.right - above.rect.right).abs() < 0.2 * em && !above.last().ends_with('.'))
        || (paragraph.len() == 1
            && (hangs || (-5.0 * em..0.0).contains(&shift) || (runs_on && shift.abs() < 5.0 * em)));
    let width = above.margins.1 - above.margins.0;
    let is_full =
        if is_centred { above.rect.width() + start.rect.width() + em > width } else { above.is_full(line) };
    // Text in a box or an indented block wraps short of the margin.
    let is_long =
        above.words.len() >= 6 && above.rect.width() > if above.is_in_cell { 0.85 } else { 0.45 } * width;
    let is_unfinished = end.text.ends_with(['-', '–', '/', '&']) || (end.text.ends_with(',') && is_long);
    let are_figures = super::table::is_figure(above) && super::table::is_figure(line);
    is_aligned && !are_figures && (is_full || (runs_on && is_long) || is_unfinished)
}

/// Whether a line opens a new list item or labelled value.
fn starts_item(first: &PrintedLine<'_>, above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> bool {
    let has_label = |line: &PrintedLine<'_>| line.words.iter().take(3).any(|word| word.text.ends_with(':'));
    if line.has_marker() {
        // A wrapped sentence may happen to start with a dash, or with something like "2.5" or "(a)".
        let gap = line.words[1].rect.left - line.words[0].rect.right;
        let is_doubtful = matches!(line.first(), "-" | "–") || !line.has_bullet();
        let is_sibling = first.has_marker() && (first.rect.left - line.rect.left).abs() < line.size;
        let follows_end =
            above.last().ends_with(['.', ':', ';', '?']) || matches!(above.last(), "and" | "or");
        return !is_doubtful || is_sibling || follows_end || gap > 0.5 * line.size;
    }
    ticks::starts(line.first())
        || (has_label(first) && has_label(line) && line.first().starts_with(char::is_uppercase))
}
