//! A document's text, with the places that matter marked.

use maud::{Markup, html};

/// A longer text is shown only around its marks.
const WHOLE_UP_TO: usize = 4_000;
const AROUND: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Skipped,
    Plain,
    Evidence,
    Keyed,
}

/// Where the words of a value stand in a text, whatever their case and whatever is between them.
fn find(text: &[char], value: &str) -> Option<[usize; 2]> {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let (places, letters): (Vec<usize>, Vec<char>) =
        text.iter().enumerate().filter(|(_, c)| c.is_alphanumeric()).map(|(at, &c)| (at, lower(c))).unzip();
    let wanted: Vec<char> = value.chars().filter(|c| c.is_alphanumeric()).map(lower).collect();
    let last = wanted.len().checked_sub(1)?;
    letters.windows(wanted.len()).position(|run| run == wanted).map(|at| [places[at], places[at + last] + 1])
}

/// `evidence` is in Unicode scalar values. `keyed` are names from the key, which has no offsets.
pub(super) fn marked(text: &str, evidence: &[[usize; 2]], keyed: &[&str]) -> Markup {
    let has_columns =
        text.lines().filter(|line| line.contains('|') || line.trim().contains("   ")).count() > 2;
    let text: Vec<char> = text.chars().collect();
    let keyed = keyed.iter().filter_map(|value| find(&text, value)).map(|span| (span, Paint::Keyed));
    let marks: Vec<_> = evidence.iter().map(|&span| (span, Paint::Evidence)).chain(keyed).collect();
    let mut paints = vec![Paint::Skipped; text.len()];
    let mut paint = |start: usize, end: usize, with| {
        let end = end.min(text.len());
        paints[start.min(end)..end].fill(with);
    };
    if text.len() <= WHOLE_UP_TO || marks.is_empty() {
        paint(0, WHOLE_UP_TO, Paint::Plain);
    }
    marks.iter().for_each(|&([start, end], _)| {
        paint(start.saturating_sub(AROUND), end.saturating_add(AROUND), Paint::Plain)
    });
    marks.iter().for_each(|&([start, end], with)| paint(start, end, with));
    let painted: Vec<(char, Paint)> = text.iter().copied().zip(paints).collect();
    html! {
        pre.columns[has_columns] tabindex="0" { @for run in painted.chunk_by(|a, b| a.1 == b.1) {
            @let words: String = run.iter().map(|&(c, _)| c).collect();
            @match run[0].1 {
                Paint::Skipped => span.quiet { "\n[…]\n" },
                Paint::Plain => (words),
                Paint::Evidence => mark { (words) },
                Paint::Keyed => mark.keyed { (words) },
            }
        } }
    }
}
