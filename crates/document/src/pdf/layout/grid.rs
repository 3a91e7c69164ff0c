//! Tables whose columns are ruled.

use std::collections::BTreeMap;

use super::line::{self, PrintedLine};
use super::rows;
use super::rules::{Rule, Rules, SNAP, within};
use super::sheet::{Rect, Word};
use super::table::{Row, Table};

/// A lattice with more cells or crossings than this is graph paper or artwork.
const MOST_CELLS: usize = 100_000;
const MOST_GRIDS: usize = 200;
/// No column or row is narrower than this, in points; closer rules are a double border.
const NARROWEST: f32 = 5.0;
const TALLEST_HEADER: f32 = 60.0;

/// The ruled tables of a sheet, and the words that are in none of them.
pub(super) fn find<'a>(rules: &Rules, words: &'a [Word]) -> (Vec<Table<'a>>, Vec<&'a Word>) {
    let mut loose: Vec<&Word> = words.iter().collect();
    let mut lattices: Vec<Lattice> =
        networks(rules).iter().filter_map(|(across, down)| Lattice::new(across, down, rules)).collect();
    // The smallest first, so that a table keeps its words from a frame round it.
    lattices.sort_by(|a, b| a.rect.height().total_cmp(&b.rect.height()));
    let mut tables = Vec::new();
    for lattice in lattices.iter().take(MOST_GRIDS) {
        let is_inside = |word: &&Word| lattice.rect.contains(word.rect.centre(), word.rect.middle());
        let inside: Vec<&Word> = loose.iter().copied().filter(is_inside).collect();
        if !inside.is_empty() {
            loose.retain(|word| !is_inside(word));
            tables.push(lattice.table(inside, rules));
        }
    }
    (tables, loose)
}

/// The sets of horizontal and vertical rules that touch each other.
fn networks(rules: &Rules) -> Vec<(Vec<&Rule>, Vec<&Rule>)> {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let count = rules.across.len();
    let mut parents: Vec<usize> = (0..count + rules.down.len()).collect();
    let mut budget = 20 * MOST_CELLS;
    for (index, down) in rules.down.iter().enumerate() {
        let first = rules.across.partition_point(|rule| rule.at < down.start - 1.5 * SNAP);
        let level = within(&rules.across, down.start - 1.5 * SNAP, down.end + 1.5 * SNAP);
        let Some(left) = budget.checked_sub(level.len()) else { return Vec::new() };
        budget = left;
        for (other, _) in (first..).zip(level).filter(|(_, across)| across.covers(down.at)) {
            let joined = root(&mut parents, other);
            parents[joined] = root(&mut parents, count + index);
        }
    }
    let mut networks: BTreeMap<usize, (Vec<&Rule>, Vec<&Rule>)> = BTreeMap::new();
    for (index, rule) in rules.across.iter().chain(&rules.down).enumerate() {
        let (across, down) = networks.entry(root(&mut parents, index)).or_default();
        if index < count { across.push(rule) } else { down.push(rule) }
    }
    networks.into_values().filter(|(across, down)| !across.is_empty() && !down.is_empty()).collect()
}

struct Lattice {
    rect: Rect,
    xs: Vec<f32>,
    ys: Vec<f32>,
}

impl Lattice {
    fn new(across: &[&Rule], down: &[&Rule], rules: &Rules) -> Option<Self> {
        let boxes = across.iter().map(|rule| Rect::new(rule.start, rule.at, rule.end, rule.at));
        let boxes = boxes.chain(down.iter().map(|rule| Rect::new(rule.at, rule.start, rule.at, rule.end)));
        let mut rect = boxes.reduce(Rect::union)?;
        // A header is often a shaded band on top of the rules, with no border of its own.
        let band =
            within(&rules.dividers, rect.top - TALLEST_HEADER, rect.top - NARROWEST).iter().rfind(|rule| {
                let inside = |y: f32| rules.is_shaded(Rect { top: y, bottom: y, ..rect });
                let is_flush = (rule.start - rect.left).abs().max((rule.end - rect.right).abs()) < NARROWEST;
                is_flush && inside(rule.at + 1.5 * SNAP) && inside(rect.top - SNAP)
            });
        let ruled_top = rect.top;
        rect.top = band.map_or(rect.top, |rule| rule.at);
        let xs = distinct(down.iter().map(|rule| rule.at).chain([rect.left, rect.right]));
        // An underline that happens to touch a side ends nowhere in particular.
        let on_edge = |x: f32| {
            let reach = NARROWEST + SNAP;
            xs.get(xs.partition_point(|&edge| edge <= x - reach)).is_some_and(|&edge| edge < x + reach)
        };
        let ruled = across.iter().filter(|rule| on_edge(rule.start) && on_edge(rule.end)).map(|rule| rule.at);
        let is_whole = |rule: &&Rule| rule.covers(rect.left + SNAP) && rule.covers(rect.right - SNAP);
        let shaded = within(&rules.dividers, rect.top, rect.bottom).iter().filter(is_whole);
        let ys = distinct(ruled.chain(shaded.map(|rule| rule.at)).chain([rect.top, ruled_top, rect.bottom]));
        // A frame with no rule down its inside holds ordinary text, or columns that only alignment shows.
        let inner =
            down.iter().filter(|rule| rule.at.min(rect.right - rule.at + rect.left) > rect.left + NARROWEST);
        let inner: f32 = inner.map(|rule| rule.end - rule.start).sum();
        let is_table = xs.len() > 2 && ys.len() > 1 && inner > 0.25 * rect.height() && across.len() > 1;
        // Some columns may show only as the joints between the strokes of each cell.
        let level = within(&rules.dividers, rect.top - SNAP, rect.bottom + SNAP).iter();
        let joints = level.flat_map(|rule| rule.joints.iter().copied());
        let joints = joints.filter(|&x| rect.left < x && x < rect.right && !on_edge(x));
        let xs = distinct(xs.iter().copied().chain(joints));
        (is_table && xs.len() * ys.len() <= MOST_CELLS).then_some(Self { rect, xs, ys })
    }

    fn table<'a>(&self, words: Vec<&'a Word>, rules: &Rules) -> Table<'a> {
        let (xs, ys) = (&self.xs, &self.ys);
        let (columns, rows) = (xs.len() - 1, ys.len() - 1);
        let is_ruled = |rules: &[Rule], at: f32, along: f32| {
            within(rules, at - 0.1, at + NARROWEST).iter().any(|rule| rule.start < along && along < rule.end)
        };
        let index = |edges: &[f32], at: f32| edges[1..edges.len() - 1].partition_point(|&edge| edge <= at);
        // Where no rule parts two slots, they are one cell only if text runs from one into the other.
        let mut is_crossed = vec![false; rows * columns];
        let mut bands: Vec<Vec<&Word>> = vec![Vec::new(); rows];
        words.iter().for_each(|&word| bands[index(ys, word.rect.middle())].push(word));
        for (row, band) in bands.into_iter().enumerate() {
            let lines = line::group(band);
            let runs = lines
                .iter()
                .flat_map(|line| line.words.chunk_by(|a, b| b.rect.left - a.rect.right < 0.45 * a.size));
            for (left, right) in runs.map(line::extent) {
                for column in index(xs, left + 1.0)..index(xs, right - 1.0) {
                    is_crossed[row * columns + column + 1] = true;
                }
            }
        }
        // Each slot belongs to the top left slot of its merged cell.
        let mut owners: Vec<usize> = (0..rows * columns).collect();
        let mut rights = vec![0.0; rows * columns];
        for slot in 0..rows * columns {
            let (row, column) = (slot / columns, slot % columns);
            if is_crossed[slot] && !is_ruled(&rules.down, xs[column], (ys[row] + ys[row + 1]) / 2.0) {
                owners[slot] = owners[slot - 1];
            } else if row > 0
                && owners[slot - columns] % columns == column
                && !is_ruled(&rules.dividers, ys[row] - SNAP, (xs[column] + xs[column + 1]) / 2.0)
            {
                owners[slot] = owners[slot - columns];
            }
            rights[owners[slot]] = xs[column + 1];
        }

        let mut slots: Vec<Vec<&Word>> = vec![Vec::new(); rows * columns];
        // Text that runs past its cell's border prints over that border, or over the next cell's own text.
        let is_in_line = |a: &Word, b: &Word| (a.baseline - b.baseline).abs() < 0.5 * a.size;
        let start = |word: &Word| word.rect.left + word.rect.width().min(2.0 * word.size) / 2.0;
        let overflows = |word: &Word| {
            let run = || words.iter().filter(|it| it.run == word.run && is_in_line(it, word));
            let edge = xs[index(xs, start(word))];
            word.run < edge - word.size
                && run().any(|own| {
                    own.rect.left + 1.0 < edge && edge < own.rect.right - 1.0
                        || words.iter().any(|it| {
                            it.run != own.run
                                && is_in_line(it, own)
                                && it.rect.intersection(own.rect).width() > 2.0
                        })
                })
                && is_ruled(&rules.down, edge, word.rect.middle())
        };
        for &word in &words {
            let x = if overflows(word) { word.run + word.size } else { start(word) };
            slots[owners[index(ys, word.rect.middle()) * columns + index(xs, x)]].push(word);
        }
        let mut cells: Vec<Vec<PrintedLine<'a>>> = slots.into_iter().map(line::group).collect();
        for (slot, cell) in cells.iter_mut().enumerate() {
            super::table::set_margins(cell, xs[slot % columns], rights[slot]);
        }
        // A column in which no cell starts is only a joint in the border, unless it is ruled.
        let is_real = |column: usize| {
            let mut sides = ys.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0);
            column == 0
                || cells[column..].iter().step_by(columns).any(|cell| !cell.is_empty())
                || sides.any(|y| is_ruled(&rules.down, xs[column], y))
        };
        let kept: Vec<bool> = (0..columns).map(is_real).collect();
        let edges: Vec<f32> =
            (0..=columns).filter(|&at| kept.get(at) != Some(&false)).map(|at| xs[at]).collect();
        let columns = edges.len() - 1;
        let mut cells = cells.into_iter().zip(kept.iter().cycle()).filter(|pair| *pair.1).map(|pair| pair.0);
        let mut found: Vec<Row<'a>> =
            (0..rows).map(|_| Row::new(cells.by_ref().take(columns).collect())).collect();
        // With no rules across its body, a table's rows show only in its text.
        if rows <= 3 && rows > 1 && found[0].line_count() <= 3 && found[1].line_count() >= 3 {
            let body = found.remove(1);
            found.splice(1..1, rows::unstack(body));
        }
        Table::new(found, edges, self.rect, rules, false)
    }
}

fn distinct(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.dedup_by(|next, kept| *next - *kept < NARROWEST);
    values
}
