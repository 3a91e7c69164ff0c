//! Puts columns of prose, and tables set side by side, into reading order.

use std::collections::BTreeMap;

use super::line::{self, PrintedLine, extent};
use super::rules::{Rule, Rules, within};
use super::sheet::{Rect, Word};

/// A phrase with this many words may be a line of prose.
const PROSE_WORDS: usize = 4;
/// How often a part of a page is split again.
const DEEPEST: u8 = 4;
/// In points. Shorter rules underline single columns.
const NARROWEST_TABLE: f32 = 140.0;

/// Regions in reading order, each read from the top down, with the margins of their lines set.
pub(super) fn split<'a>(lines: Vec<PrintedLine<'a>>, rules: &Rules, width: f32) -> Vec<Vec<PrintedLine<'a>>> {
    let mut regions = Vec::new();
    let margins = margins(&lines, Some(width));
    divide(lines, margins, rules, 0, &mut regions);
    regions
}

fn divide<'a>(
    mut lines: Vec<PrintedLine<'a>>,
    edges: (f32, f32),
    rules: &Rules,
    depth: u8,
    regions: &mut Vec<Vec<PrintedLine<'a>>>,
) {
    let found = starts(&lines, rules)
        .into_iter()
        .filter(|_| depth < DEEPEST)
        .flat_map(|x| [(x, false), (x, true)])
        .find_map(|(x, tables_only)| {
            let mut end = 0;
            // A larger heading below a space that spans both columns starts a new part of the page.
            let is_new_part = |a: &PrintedLine<'_>, b: &PrintedLine<'_>| {
                b.size > 1.15 * a.size && b.rect.top - a.rect.bottom > a.size && b.rect.right < x
            };
            // So does a rule across both, unless the two sides may be the cells of one row.
            let is_ruled = |a: &PrintedLine<'_>, b: &PrintedLine<'_>| {
                tables_only
                    && rules.between(a.baseline, b.rect.middle(), (x - 30.0, x + 30.0)).next().is_some()
            };
            lines
                .chunk_by(|a, b| !crosses(a, x) && !crosses(b, x) && !is_new_part(a, b) && !is_ruled(a, b))
                .find_map(|run| {
                    end += run.len();
                    Some((x, end - run.len() + two_sided(run, x, rules, tables_only)?, end))
                })
        });
    let Some((x, start, end)) = found else {
        let (mut above, mut was_shaded) = (f32::MAX, false);
        for line in &mut lines {
            line.margins =
                (edges.0, rules.boxed_margin(line.rect).map_or(edges.1, |right| right.min(edges.1)));

            let is_shaded = rules.is_shaded(line.rect);
            // A rule close under the line above is its underline.
            let is_ruled = within(&rules.across, above + 3.0, line.rect.middle())
                .iter()
                .take(8)
                .any(|rule| rule.covers(line.rect.left) && rule.covers(line.rect.right));
            line.is_ruled_off =
                is_ruled || (is_shaded != was_shaded && line.rect.top > above + 0.5 * line.size);
            (above, was_shaded) = (line.baseline, is_shaded);
        }
        regions.extend((!lines.is_empty()).then_some(lines));
        return;
    };
    let below = lines.split_off(end);
    let both = lines.split_off(start);
    divide(lines, edges, rules, depth + 1, regions);
    for is_left in [true, false] {
        let words = both.iter().flat_map(|line| &line.words).filter(|word| (word.rect.left < x) == is_left);
        let mut side = line::group(words.copied().collect());
        side.extend(
            both.iter().filter(|line| line.grid.is_some() && (line.rect.left < x) == is_left).cloned(),
        );
        side.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let edges = margins(&side, None);
        divide(side, edges, rules, depth + 1, regions);
    }
    divide(below, edges, rules, depth + 1, regions);
}

/// Where lines start and wrap. If too few are long to show where, the page's margins are taken to be equal.
fn margins(lines: &[PrintedLine<'_>], width: Option<f32>) -> (f32, f32) {
    let all = lines.iter().map(|line| line.rect).reduce(Rect::union).unwrap_or_default();
    let wraps = lines.windows(2).filter(|pair| {
        let is_long = pair[0].words.len() >= 2 * PROSE_WORDS && pair[0].phrases().count() <= 2;
        is_long && all.right - pair[0].rect.right < 5.0 * pair[0].size
    });
    match width {
        Some(width) if wraps.count() < 2 => (all.left, all.right.max(width - all.left.max(0.1 * width))),
        _ => (all.left, all.right),
    }
}

/// Just left of the places, away from the left margin, where lines of prose or wide rules most often start.
fn starts(lines: &[PrintedLine<'_>], rules: &Rules) -> Vec<f32> {
    let left = lines.iter().map(|line| line.rect.left).fold(f32::MAX, f32::min);
    let mut counts: BTreeMap<i32, usize> = BTreeMap::new();
    for phrase in lines.iter().flat_map(PrintedLine::phrases) {
        let is_marker =
            phrase.len() == 1 && (line::is_number(&phrase[0].text) || line::is_bullet(&phrase[0].text));
        if (is_marker || phrase.len() >= PROSE_WORDS) && phrase[0].rect.left > left + 10.0 * phrase[0].size {
            *counts.entry(phrase[0].rect.left as i32).or_default() += 1;
        }
    }
    for rule in rules.dividers.iter().filter(|rule| is_wide(rule) && rule.start > left + NARROWEST_TABLE) {
        *counts.entry(rule.start as i32).or_default() += 1;
    }
    let mut starts: Vec<(i32, usize)> = counts.into_iter().filter(|&(_, count)| count >= 2).collect();
    starts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    starts.truncate(5);
    starts.sort_unstable();
    starts.into_iter().map(|(x, _)| x as f32 - 2.0).collect()
}

fn is_wide(rule: &Rule) -> bool {
    rule.end - rule.start > NARROWEST_TABLE
}

fn crosses(line: &PrintedLine<'_>, x: f32) -> bool {
    let spans = |(left, right): (f32, f32)| left < x && x < right;
    spans((line.rect.left, line.rect.right)) && (line.grid.is_some() || line.phrases().map(extent).any(spans))
}

/// The line from which a run has prose or a table on both sides of `x`, if it has.
fn two_sided(run: &[PrintedLine<'_>], x: f32, rules: &Rules, tables_only: bool) -> Option<usize> {
    if run.len() < 4 || run.iter().any(|line| crosses(line, x)) {
        return None;
    }
    let sides = |is_left: bool| -> Vec<&[&Word]> {
        let side = run.iter().map(|line| {
            let (left, right) = line.words.split_at(line.words.partition_point(|word| word.rect.left < x));
            if is_left { left } else { right }
        });
        side.filter(|words| !words.is_empty()).collect()
    };
    let (left, right) = (sides(true), sides(false));
    let width = x - left.iter().map(|words| words[0].rect.left).fold(x, f32::min);
    // Prose fills its lines, and its sentences run on from one line to the next.
    let is_prose = |side: &[&[&Word]], fewest: usize| {
        let full = side.iter().filter(|words| {
            let phrases = words.chunk_by(|a, b| b.rect.left - a.rect.right < 1.2 * a.size);
            let mut long = phrases.take(2).filter(|phrase| phrase.len() >= PROSE_WORDS).map(extent);
            long.any(|(left, right)| right - left > 0.65 * width && right - left < 1.7 * width)
        });
        let (full, running) =
            (full.count(), side.iter().filter(|w| w[0].text.starts_with(char::is_lowercase)));
        !tables_only && full >= fewest && 5 * full >= 2 * side.len() && 5 * running.count() >= full
    };
    let (top, bottom) = (run[0].baseline, run[run.len() - 1].rect.top);
    let ruled = rules.between(top, bottom, (x - width / 2.0, x + width / 2.0)).count();
    // A table has rules of its own, and gaps between its cells.
    let level = within(&rules.dividers, top - 2.0 * run[0].size, bottom);
    let is_table = |side: &[&[&Word]], is_left: bool| {
        let is_own = |rule: &&Rule| is_wide(rule) && if is_left { rule.end < x } else { rule.start > x };
        let is_row = |words: &&&[&Word]| {
            words.windows(2).any(|pair| pair[1].rect.left - pair[0].rect.right > pair[0].size)
        };
        level.iter().filter(is_own).count() >= 2 && 2 * side.iter().filter(is_row).count() > side.len()
    };
    if !(is_prose(&left, 3) || is_table(&left, true))
        || !(is_prose(&right, 2) || is_table(&right, false))
        || ruled >= 2
    {
        return None;
    }
    // What stands clear above the right column, such as a title, is read before both.
    let first = run.iter().position(|line| line.rect.right > x)?;
    let stands_clear = first > 0 && run[first].rect.top - run[first - 1].rect.bottom > run[first].size;
    Some(if stands_clear { first } else { 0 })
}
