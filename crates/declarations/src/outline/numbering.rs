//! Finds, among numbered lines, the run that numbers a form's sections.

use affiant_document::{Marker, Numbering};

/// A numbered line.
pub(super) struct Numbered<'m> {
    /// Its place among the entries.
    pub(super) at: usize,
    pub(super) marker: &'m Marker,
    /// How much it looks like a heading.
    pub(super) weight: i32,
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Digits,
    /// The last figure of "2.1".
    Dotted,
    Letters,
    Roman,
}

/// A way of numbering: how it counts, whether in capitals, and the word before the number.
type Scheme = (Count, bool, &'static str);
/// A number, and the letter after it: 4b is (4, 2).
type Ordinal = (u32, u32);

/// A run is looked for among this many numbered lines at most. More are a list of holdings.
const MOST_LINES: usize = 600;

fn roman(text: &str) -> Option<u32> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let units = text.trim_start_matches('x');
    let value = (text.len() - units.len()) * 10 + UNITS.iter().position(|it| *it == units)?;
    (value > 0).then_some(value as u32)
}

fn letter(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [] => Some(0),
        [only @ b'a'..=b'z'] => Some(u32::from(only - b'a') + 1),
        _ => roman(text),
    }
}

/// Every way to read a marker. "I" is the ninth letter or the first numeral.
fn readings(marker: &Marker) -> Vec<(Scheme, Ordinal)> {
    let number = marker.number.as_str();
    let upper = matches!(marker.numbering, Numbering::Upper | Numbering::UpperRoman)
        || (marker.numbering == Numbering::Dotted && number.starts_with(char::is_alphabetic));
    let (digits, suffix) =
        number.split_at(number.find(|c: char| !c.is_ascii_digit()).unwrap_or(number.len()));
    let with_suffix =
        || Some((roman(number.get(..number.len().checked_sub(1)?)?)?, letter(&number[number.len() - 1..])?));
    let ranks = match marker.numbering {
        Numbering::Arabic => vec![(Count::Digits, digits.parse().ok().zip(letter(suffix)))],
        Numbering::Dotted => {
            let (parent, last) = number.split_at(number.len() - 1);
            vec![
                (Count::Dotted, parent.parse().ok().or(letter(parent)).zip(last.parse().ok())),
                // "Schedule A-1" and "Schedule A-2" can stand in one run with "Schedule B".
                (Count::Letters, letter(parent).filter(|_| !marker.word.is_empty()).zip(last.parse().ok())),
            ]
        }
        _ => vec![
            (Count::Letters, letter(number).filter(|_| number.len() == 1).map(|it| (it, 0))),
            (Count::Roman, roman(number).map(|it| (it, 0)).or_else(with_suffix)),
        ],
    };
    ranks.into_iter().filter_map(|(count, rank)| Some(((count, upper, marker.word), rank?))).collect()
}

/// What it costs a run to go from one number to another, if it can.
fn step((number, part): Ordinal, (next, next_part): Ordinal) -> Option<i32> {
    match next.checked_sub(number)? {
        0 => (next_part == part + 1).then_some(0),
        1 => (next_part <= 1).then_some(0),
        // A section may be left out, or its number misread.
        2 => Some(4),
        _ => None,
    }
}

/// The best run among the lines: their places in `lines`, and its score. `bonus` is what a line gains from
/// standing over the lines up to the next of its run.
pub(super) fn best_run(lines: &[Numbered], bonus: &dyn Fn(usize, usize) -> i32) -> (Vec<usize>, i32) {
    let nodes: Vec<(usize, Scheme, Ordinal)> = lines
        .iter()
        .take(MOST_LINES)
        .enumerate()
        .flat_map(|(index, line)| {
            readings(line.marker).into_iter().map(move |(scheme, rank)| (index, scheme, rank))
        })
        .collect();
    let mut best: Vec<(i32, Option<usize>)> = Vec::with_capacity(nodes.len());
    for &(index, scheme, rank) in &nodes {
        let opening = if rank.0 <= 1 || scheme.0 == Count::Dotted { 0 } else { -4 };
        let earlier =
            best.iter().zip(&nodes).enumerate().filter(|(_, (_, node))| node.1 == scheme && node.0 < index);
        let joined = earlier.filter_map(|(at, (score, node))| {
            Some((score.0 - step(node.2, rank)? + bonus(node.0, index), Some(at)))
        });
        let (score, from) =
            joined.rev().max_by_key(|it| it.0).filter(|it| it.0 > opening).unwrap_or((opening, None));
        best.push((score + lines[index].weight, from));
    }
    let totals = (0..nodes.len()).rev().map(|at| (best[at].0 + bonus(nodes[at].0, lines.len()), at));
    let Some((score, last)) = totals.max_by_key(|it| it.0) else { return (Vec::new(), 0) };
    let mut run: Vec<usize> =
        std::iter::successors(Some(last), |&at| best[at].1).map(|at| nodes[at].0).collect();
    run.reverse();
    (run, score)
}

/// Whether a marker is the first of its kind: 1, (a), (i) or 2.1.
pub(super) fn is_first(marker: &Marker) -> bool {
    readings(marker).iter().any(
        |&((count, ..), rank)| if count == Count::Dotted || rank.1 > 0 { rank.1 == 1 } else { rank.0 == 1 },
    )
}
