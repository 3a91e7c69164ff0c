//! Finds the columns of a table from the white space that runs down it.

use super::cut::CutLine;
use super::line::extent;
use super::rules::Rules;

pub(super) struct Columns {
    /// From the table's left edge to its right edge.
    pub(super) edges: Vec<f32>,
    /// Whether the edges are drawn, and so show how much room each cell has.
    pub(super) are_drawn: bool,
}

impl Columns {
    pub(super) fn at(&self, x: f32) -> usize {
        self.edges[1..self.edges.len() - 1].partition_point(|&edge| edge <= x)
    }
}

/// `None` if there is only one column.
pub(super) fn find(cuts: &[CutLine<'_, '_>], rules: &Rules) -> Option<Columns> {
    let left = cuts.iter().map(|cut| cut.line.rect.left).fold(f32::MAX, f32::min);
    let right = cuts.iter().map(|cut| cut.line.rect.right).fold(f32::MIN, f32::max);
    let (first, last) = (cuts.first()?.line, cuts.last()?.line);
    let dividers =
        rules.between(first.rect.top - first.size, last.rect.bottom + 1.5 * last.size, (left, right));
    let drawn = dividers.max_by_key(|rule| rule.joints.len());
    let joints = drawn.map_or(&[][..], |rule| &rule.joints);

    let mut edges = vec![left];
    let mut undrawn = 0;
    for (start, end) in gaps(cuts) {
        let inside = joints.iter().filter(|&&joint| start - 1.5 <= joint && joint <= end + 1.5);
        if let Some(&joint) = inside.clone().next() {
            // Of several, the first ends the cell before the gap. The rest are columns with nothing in them.
            edges.push(joint.min(end - 0.5));
            edges.extend(inside.skip(1).map(|joint| joint.min(end - 0.5)));
        } else if joints.len() < 2 {
            edges.push(end - 0.5);
            undrawn += 1;
        }
    }
    let are_drawn = undrawn == 0;
    if let Some(rule) = drawn.filter(|_| are_drawn) {
        edges[0] = left.min(rule.start);
    }
    edges.push(drawn.filter(|_| are_drawn).map_or(right, |rule| rule.end.max(right)));
    let mut columns = Columns { edges, are_drawn };
    if !are_drawn {
        join_headings(&mut columns, cuts);
    }
    (columns.edges.len() > 2).then_some(columns)
}

/// The stretches that no line of cells covers, or only the odd merged cell.
fn gaps(cuts: &[CutLine<'_, '_>]) -> Vec<(f32, f32)> {
    // At each x: the change in how many lines have text there, and in how many have a gap.
    let mut events: Vec<(f32, i32, i32)> = Vec::new();
    for cut in cuts.iter().filter(|cut| cut.pieces.len() > 1) {
        for (index, piece) in cut.pieces.iter().enumerate() {
            let (left, right) = extent(piece);
            events.push((left, 1, -i32::from(index > 0)));
            events.push((right, -1, i32::from(index + 1 < cut.pieces.len())));
        }
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut covered, mut open) = (0, 0);
    let mut gaps = Vec::new();
    for pair in events.windows(2) {
        (covered, open) = (covered + pair[0].1, open + pair[0].2);
        let is_trough = pair[0].1 < 0 && pair[1].1 > 0 && pair[1].0 - pair[0].0 > 2.0;
        if is_trough && (covered == 0 || 2 * covered <= open) {
            gaps.push((pair[0].0, pair[1].0, covered));
        }
    }
    // Under a merged cell, a column has text in several rows. One short cell beside a long one is no column.
    let starts_between = |from: f32, to: f32| {
        let rest = &events[events.partition_point(|event| event.0 < from)..];
        rest.iter().take_while(|event| event.0 < to).filter(|event| event.1 > 0).count()
    };
    let next_start = |index: usize| gaps.get(index + 1).map_or(f32::MAX, |gap: &(f32, f32, i32)| gap.0);
    let kept = gaps
        .iter()
        .enumerate()
        .filter(|&(index, gap)| gap.2 == 0 || starts_between(gap.1, next_start(index)) >= 2);
    let mut kept: Vec<(f32, f32)> = kept.map(|(_, gap)| (gap.0, gap.1)).collect();
    // A line of one tall cell can't show a gap, but it can show that its column starts sooner.
    for rect in cuts.iter().filter(|cut| cut.pieces.len() == 1).map(|cut| cut.line.rect) {
        let at = kept.partition_point(|gap| gap.1 <= rect.left);
        if let Some(gap) = kept.get_mut(at).filter(|gap| gap.0 + 2.0 < rect.left && gap.1 < rect.right) {
            gap.1 = rect.left;
        }
    }
    kept
}

/// A heading that is centred over left- or right-aligned cells may miss them. It is still their column.
fn join_headings(columns: &mut Columns, cuts: &[CutLine<'_, '_>]) {
    let mut used = vec![(false, false); columns.edges.len() - 1];
    for (index, cut) in cuts.iter().enumerate() {
        for piece in &cut.pieces {
            let (heading, body) = &mut used[columns.at(extent(piece).0)];
            *if index == 0 { heading } else { body } = true;
        }
    }
    let mut column = used.len() - 1;
    while column > 0 {
        let pair = (used[column - 1], used[column]);
        // A first column with no heading holds the rows' labels.
        if pair == ((true, false), (false, true)) || (column > 1 && pair == ((false, true), (true, false))) {
            columns.edges.remove(column);
            used[column - 1] = (true, true);
        }
        column -= 1;
    }
}
