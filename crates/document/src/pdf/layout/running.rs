//! Finds running headers, footers and page numbers.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::line::{PrintedLine, Type, extent};

/// The share of the page's height, at the top and at the bottom, in which they are looked for.
const MARGIN: f32 = 0.13;
const MOST_LINES: usize = 4;

/// A line near the top or bottom of a sheet.
struct Candidate {
    sheet: usize,
    /// Its distance from that edge.
    depth: f32,
    key: String,
    is_page_number: bool,
    /// Whether it opens with a number, as a heading does.
    is_numbered: bool,
    /// Whether it could be running text if it repeats.
    is_plausible: bool,
    /// Whether a space parts it from the next line inwards.
    stands_clear: bool,
}

/// Moves running lines out of each draft's body.
pub(super) fn peel(drafts: &mut [Draft<'_>], body: Type) {
    for from_top in [true, false] {
        let found: Vec<Vec<Candidate>> = drafts
            .iter()
            .enumerate()
            .map(|(index, draft)| candidates(index, draft, from_top, body))
            .collect();
        let mut depths: FxHashMap<&str, Vec<f32>> = FxHashMap::default();
        for candidate in found.iter().flatten() {
            depths.entry(&candidate.key).or_default().push(candidate.depth);
        }
        depths.values_mut().for_each(|depths| depths.sort_by(f32::total_cmp));
        let below = |depths: &[f32], depth: f32| depths.partition_point(|&other| other < depth);
        let repeats = |candidate: &Candidate| {
            let depths = &depths[&*candidate.key];
            below(depths, candidate.depth + 3.0) - below(depths, candidate.depth - 3.0)
        };
        // Where other pages have their own text, a repeat is a coincidence.
        let own = found
            .iter()
            .filter_map(|lines| lines.iter().find(|line| repeats(line) < 2 && !line.is_page_number));
        let mut own: Vec<f32> = own.map(|line| line.depth).collect();
        own.sort_by(f32::total_cmp);

        for lines in &found {
            let is_running = |line: &&Candidate| {
                let (repeats, rivals) = (repeats(line), below(&own, line.depth + 3.0));
                // In a file of several people's forms, one heading opens the second page of each.
                let is_heading = line.is_numbered
                    && ![line.sheet.wrapping_sub(1), line.sheet + 1]
                        .iter()
                        .filter_map(|&it| found.get(it))
                        .flatten()
                        .any(|it| it.key == line.key);
                line.is_page_number
                    || (line.is_plausible && !is_heading && repeats >= 2 && 2 * rivals <= repeats)
            };
            let count = lines.iter().take_while(is_running).count();
            let Some(last) = lines[..count].iter().rposition(|line| line.stands_clear) else { continue };
            let draft = &mut drafts[lines[0].sheet];
            let length = draft.lines.len();
            let range = if from_top { 0..last + 1 } else { length - last - 1..length };
            draft.running.extend(draft.lines.drain(range));
        }
    }
}

fn candidates(sheet: usize, draft: &Draft<'_>, from_top: bool, body: Type) -> Vec<Candidate> {
    let (lines, height) = (&draft.lines, draft.sheet.height);
    let inwards = |step: usize| lines.get(if from_top { step } else { lines.len().wrapping_sub(step + 1) });
    let mut found = Vec::new();
    for step in 0..MOST_LINES {
        let Some(line) = inwards(step).filter(|line| line.grid.is_none()) else { break };
        let depth = if from_top { line.rect.top } else { height - line.rect.bottom };
        if depth > MARGIN * height {
            break;
        }
        let next = inwards(step + 1);
        let gap = next.map_or(f32::MAX, |next| -next.rect.intersection(line.rect).height()) / line.size;
        let is_tabular =
            gap < 3.0 && depth > 0.025 * height && next.is_some_and(|next| share_columns(line, next));
        let is_small = line.words.iter().all(|word| body.dwarfs(word));
        let has_digits = line.words.iter().any(|word| word.text.contains(|c: char| c.is_ascii_digit()));
        // A short answer sits where body text may, in the body's type.
        let is_answer = line.words.len() <= 3
            && !has_digits
            && !is_small
            && depth > 0.05 * height
            && line.size < 1.1 * body.size;
        let is_heading = line.has_marker() || line.size > 1.1 * body.size || (line.is_bold() && !is_small);
        let letters = line.words.iter().flat_map(|word| word.text.chars());
        // Only a page number changes from page to page; lines that differ in other figures are content.
        let is_counter = |text: &str| {
            !is_heading && text.split('/').all(|part| part.len() <= 3 && part.parse::<u16>().is_ok())
        };
        let key = match has_digits {
            true => {
                line.words.iter().map(|word| if is_counter(&word.text) { "#" } else { &word.text }).collect()
            }
            false => letters.collect(),
        };
        found.push(Candidate {
            sheet,
            depth,
            key,
            is_page_number: !is_tabular && is_page_number(line, from_top, is_small),
            is_numbered: line.has_marker(),
            is_plausible: !is_tabular && !is_answer,
            stands_clear: gap > 0.7 || (is_small && depth < 0.04 * height),
        });
    }
    found
}

/// Whether two lines look like rows of one table.
fn share_columns(a: &PrintedLine<'_>, b: &PrintedLine<'_>) -> bool {
    let others: Vec<(f32, f32)> = b.phrases().map(extent).take(64).collect();
    let aligned = |&(left, right): &(f32, f32)| {
        others.iter().any(|other| (other.0 - left).abs() < 2.0 || (other.1 - right).abs() < 2.0)
    };
    let count = a.phrases().count();
    let is_like = (a.size - b.size).abs() < 0.15 * a.size;
    count > 3
        || (count > 1 && others.len() > 1 && is_like && a.phrases().map(extent).filter(aligned).count() > 1)
}

/// Whether a line is "7", "- 7 -" or "7 of 9", or says "Page 7" at one end.
fn is_page_number(line: &PrintedLine<'_>, from_top: bool, is_small: bool) -> bool {
    let page = line.page();
    let is_number = |text: &str| text.split('/').all(|part| part.len() <= 3 && part.parse::<u16>().is_ok());
    let words: Vec<&str> = line
        .words
        .iter()
        .map(|word| &*word.text)
        .filter(|text| !matches!(*text, "-" | "–" | "—" | "|"))
        .collect();
    let is_page = |text: &str| text.eq_ignore_ascii_case("page");
    match words[..] {
        [number] => number.split('/').next().and_then(|number| number.parse().ok()) == Some(page),
        [number, "of" | "/", total] => is_number(number) && is_number(total),
        [word, number] | [word, number, "of" | "/", _] if is_page(word) => is_number(number),
        [.., word, number] | [.., word, number, "of" | "/", _] if is_page(word) && is_number(number) => {
            // "See page 7" is a sentence.
            !from_top && (word != "page" || is_small || number.parse() == Ok(page))
        }
        _ => false,
    }
}
