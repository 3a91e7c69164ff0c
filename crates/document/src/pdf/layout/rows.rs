//! Groups the lines of a table into rows, by its dividers and by how its cells wrap.

use super::cut::CutLine;
use super::gutters::Columns;
use super::line::{self, PrintedLine};
use super::rules::Rules;
use super::sheet::{Rect, Word};
use super::table::{Row, Table, is_figure, set_margins};

/// One printed line of a table: a row with at most one line in each cell.
struct Tier<'a> {
    row: Row<'a>,
    baseline: f32,
    size: f32,
}

pub(super) fn table<'a>(cuts: &[CutLine<'_, 'a>], columns: &Columns, rules: &Rules) -> Table<'a> {
    let rect = cuts.iter().map(|cut| cut.line.rect).reduce(Rect::union).unwrap_or_default();
    let mut tiers: Vec<Tier<'a>> = cuts.iter().map(|cut| tier(cut, columns)).collect();
    for (column, edges) in columns.edges.windows(2).enumerate() {
        let lines = tiers.iter().flat_map(|tier| &tier.row.cells[column]).map(|line| line.rect);
        let inside = lines.filter(|rect| rect.right <= edges[1] + 1.0).reduce(Rect::union).unwrap_or(rect);
        for cell in tiers.iter_mut().map(|tier| &mut tier.row.cells[column]) {
            set_margins(cell, edges[0], edges[1]);
            for line in cell {
                line.margins.0 = inside.left;
                if line.rect.right > edges[1] + 1.0 {
                    line.margins.1 = rect.right;
                } else if !columns.are_drawn {
                    // Text wraps somewhere between the longest line and the next column.
                    line.margins.1 = inside.right.max((inside.right + edges[1]) / 2.0 - line.size);
                }
            }
        }
    }

    let mut bands: Vec<Vec<Tier<'a>>> = Vec::new();
    for (tier, cut) in tiers.into_iter().zip(cuts) {
        let divides = |above: &Tier<'_>| {
            rules.between(above.baseline, cut.line.rect.middle(), (rect.left, rect.right)).next().is_some()
        };
        match bands.last_mut() {
            Some(band) if !band.last().is_some_and(divides) => band.push(tier),
            _ => bands.push(vec![tier]),
        }
    }
    let band_count = bands.len();
    let is_ruled_above =
        rules.between(rect.top - 1.5 * cuts[0].line.size, rect.top + 1.0, (rect.left, rect.right));
    let is_open_above = is_ruled_above.count() == 0;
    let mut rows: Vec<Row<'a>> = Vec::new();
    let mut is_set_off = false;
    for (index, band) in bands.into_iter().enumerate() {
        let is_head = index == 0 && band.len() <= 4 && !band.iter().any(|tier| tier.row.has_figure());
        let has_rows = (1..band.len()).any(|at| is_plainly_new(&band[0], &band[at - 1], &band[at]));
        if let Some(row) = rows.last_mut().filter(|row| is_note(&band, row)) {
            band.into_iter().for_each(|tier| row.append(tier.row));
        } else if band_count > 1 && (is_head || !has_rows) {
            is_set_off |= is_head && is_open_above && columns.edges.len() > 3;
            rows.extend(merge(band, |_| false));
        } else {
            is_set_off |= index == 1 && rows.len() == 1 && band_count <= 3;
            let starts = starts(&band, index == 0);
            rows.extend(merge(band, |at| starts[at]));
        }
    }
    Table::new(rows, columns.edges.clone(), rect, rules, is_set_off)
}

/// Whether a band is only small print under the first cell of a row.
fn is_note(band: &[Tier<'_>], row: &Row<'_>) -> bool {
    let is_under = |name: &PrintedLine<'_>| {
        band.iter()
            .all(|tier| tier.row.filled().eq([0]) && tier.size < 0.96 * name.size && !tier.row.is_bold())
    };
    !row.is_bold() && row.cells[0].first().is_some_and(is_under)
}

/// Splits a ruled row that is really several, each with figures on a line of its own.
pub(super) fn unstack(row: Row<'_>) -> Vec<Row<'_>> {
    let has_figures = row.cells.iter().any(|cell| cell.len() >= 3 && cell.iter().all(is_figure));
    if !has_figures || row.cells[0].len() < 3 {
        return vec![row];
    }
    let width = row.cells.len();
    let cells = row.cells.into_iter().enumerate();
    let mut lines: Vec<_> =
        cells.flat_map(|(column, cell)| cell.into_iter().map(move |line| (column, line))).collect();
    lines.sort_by(|a, b| a.1.baseline.total_cmp(&b.1.baseline));
    let mut tiers: Vec<Tier<'_>> = Vec::new();
    for (column, line) in lines {
        if tiers.last().is_none_or(|tier| line.baseline - tier.baseline > 0.35 * line.size) {
            tiers.push(Tier {
                row: Row::new(vec![Vec::new(); width]),
                baseline: line.baseline,
                size: line.size,
            });
        }
        if let Some(tier) = tiers.last_mut() {
            tier.row.cells[column].push(line);
        }
    }
    let starts = starts(&tiers, false);
    merge(tiers, |at| starts[at])
}

fn tier<'a>(cut: &CutLine<'_, 'a>, columns: &Columns) -> Tier<'a> {
    let mut cells: Vec<Vec<&Word>> = vec![Vec::new(); columns.edges.len() - 1];
    for piece in &cut.pieces {
        // A piece that runs over an edge is a merged cell, unless it breaks there with more than a space.
        let breaks = |a: &Word, b: &Word| {
            b.rect.left - a.rect.right > 0.45 * a.size
                && columns.at(a.rect.right - 1.0) < columns.at(b.rect.left)
        };
        for part in piece.chunk_by(|a, b| cut.pieces.len() == 1 && !cut.line.has_marker() || !breaks(a, b)) {
            cells[columns.at(line::extent(part).0 + 0.5)].extend(part);
        }
    }
    let cells = cells
        .into_iter()
        .map(|words| if words.is_empty() { Vec::new() } else { vec![PrintedLine::new(words)] });
    Tier { row: Row::new(cells.collect()), baseline: cut.line.baseline, size: cut.line.size }
}

fn merge<'a>(tiers: Vec<Tier<'a>>, starts_row: impl Fn(usize) -> bool) -> Vec<Row<'a>> {
    let mut rows: Vec<Row<'a>> = Vec::new();
    for (at, tier) in tiers.into_iter().enumerate() {
        match rows.last_mut() {
            Some(row) if !starts_row(at) => row.append(tier.row),
            _ => rows.push(tier.row),
        }
    }
    rows
}

/// The cells that have a line in both tiers.
fn stacked<'t, 'a>(
    above: &'t Tier<'a>,
    tier: &'t Tier<'a>,
) -> impl Iterator<Item = (&'t PrintedLine<'a>, &'t PrintedLine<'a>)> {
    above.row.cells.iter().zip(&tier.row.cells).filter_map(|(a, b)| a.first().zip(b.first()))
}

fn can_wrap((above, below): (&PrintedLine<'_>, &PrintedLine<'_>)) -> bool {
    below.size < 0.92 * above.size
        || above.last().ends_with(['-', '–', ',', '/', '&'])
        || (above.is_full(below) && !(is_figure(above) && is_figure(below)))
}

/// Whether a tier starts a row even though no divider says so, in a table that has dividers.
fn is_plainly_new(first: &Tier<'_>, above: &Tier<'_>, tier: &Tier<'_>) -> bool {
    let is_complete = tier.row.filled().count() >= first.row.filled().count().max(2);
    is_complete
        && !tier.row.cells[0].is_empty()
        && first.row.cells[0].len() == 1
        && (!stacked(above, tier).all(can_wrap) || tier.baseline - above.baseline > 1.6 * tier.size)
}

/// Which tiers start a row, judging by text alone.
fn starts(tiers: &[Tier<'_>], has_header: bool) -> Vec<bool> {
    let pitch =
        |at: usize| (tiers[at].baseline - tiers[at - 1].baseline) / tiers[at].size.max(tiers[at - 1].size);
    let tightest = (1..tiers.len()).map(pitch).filter(|&pitch| pitch > 0.9).fold(1.45, f32::min);
    let is_loose = |at: usize| pitch(at) > tightest + 0.15;
    // Where cells are padded, the space between rows is greater than that between wrapped lines.
    let is_padded = (2..tiers.len()).any(is_loose);
    let mut starts = vec![true; tiers.len()];
    let mut first = 0;
    for at in 1..tiers.len() {
        let (above, tier) = (&tiers[at - 1], &tiers[at]);
        let opening = tier.row.cells[0].first();
        let wraps = stacked(above, tier).all(can_wrap);
        let in_header = has_header && first == 0 && above.row.is_bold() && tier.row.is_bold();
        let has_figures = stacked(&tiers[first], tier).any(|(a, b)| is_figure(a) && is_figure(b));
        starts[at] = if pitch(at) < 0.9 {
            false
        } else if is_loose(at) {
            // Cells centred on their row start below its first line.
            let mut rest = (at + 1..tiers.len()).take(8).take_while(|&next| !is_loose(next));
            let opens_later = rest.any(|next| !tiers[next].row.cells[0].is_empty());
            opening.is_some() || opens_later || tier.row.filled().count() > 1 || pitch(at) > 1.6
        } else if in_header && !tier.row.has_figure() && !tier.row.filled().eq([0]) {
            false
        } else if let Some(opening) = opening {
            let is_sparse = tier.row.filled().count() < tiers[first].row.filled().count();
            let runs_on = opening.first().starts_with(char::is_lowercase) || is_padded;
            let is_label = tier.row.filled().eq([0]) && opening.last().ends_with(':');
            let is_centred = is_padded && tiers[first].row.cells[0].is_empty();
            has_figures
                || is_label
                || !(is_centred || wraps && (is_sparse || runs_on))
                || above.row.is_bold() != tier.row.is_bold() && !is_sparse
        } else {
            has_figures && tier.row.filled().count() > 1
        };
        if starts[at] {
            first = at;
        }
    }
    starts
}
