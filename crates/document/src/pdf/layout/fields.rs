//! Tables that are made of form fields, which need neither rules nor text to show their rows.

use super::line::{self, PrintedLine, extent};
use super::rules::Rules;
use super::sheet::{Field, Rect, Sheet, Word};
use super::table::{Row, Table, set_margins};

/// Edges this close, in points, are in line.
const SLACK: f32 = 5.0;
/// The most space between two rows, in points.
const WIDEST_GAP: f32 = 20.0;
const MOST_HEADING_LINES: usize = 6;
/// More words than this beside a row are another column of the page, and not the row's label.
const LONGEST_LABEL: usize = 30;
/// A page with more fields than this is left to its rules and words.
const MOST_FIELDS: usize = 2000;

/// Rows of text fields that stand under one another.
pub(super) struct Grid {
    rect: Rect,
    rows: Vec<Rect>,
    /// The fields of the first row, from left to right.
    columns: Vec<Rect>,
}

pub(super) fn find(sheet: &Sheet) -> Vec<Grid> {
    if sheet.fields.len() > MOST_FIELDS {
        return Vec::new();
    }
    let mut boxes: Vec<Rect> = sheet.fields.iter().filter(|it| it.is_text).map(|it| it.rect).collect();
    boxes.sort_by(|a, b| a.top.total_cmp(&b.top));
    let mut grids: Vec<Grid> = Vec::new();
    for row in boxes.chunk_by_mut(|a, b| b.top - a.top < SLACK).filter(|row| row.len() > 1) {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        let rect = row.iter().copied().fold(row[0], Rect::union);
        match grids.last_mut() {
            Some(grid) if grid.goes_on(row, rect, &sheet.words) => {
                grid.rect = grid.rect.union(rect);
                grid.rows.push(rect);
            }
            _ if row.windows(2).any(|pair| pair[1].left < pair[0].centre()) => {}
            _ => grids.push(Grid { rect, rows: vec![rect], columns: row.to_vec() }),
        }
    }
    grids
}

fn holds(rect: Rect, word: &Word) -> bool {
    rect.contains(word.rect.centre(), word.rect.middle())
}

impl Grid {
    fn goes_on(&self, row: &[Rect], rect: Rect, words: &[Word]) -> bool {
        let gap = Rect { top: self.rect.bottom, bottom: rect.top, ..self.rect };
        (-SLACK..WIDEST_GAP).contains(&gap.height())
            && row.iter().all(|it| self.columns.iter().any(|column| (column.left - it.left).abs() < SLACK))
            && !words.iter().any(|word| holds(gap, word) && word.text.contains(char::is_alphabetic))
    }

    /// The rules that a table with ruled columns lacks between these rows.
    pub(super) fn missing_rules(&self, drawn: &[Rect]) -> Vec<Rect> {
        let missing = self.rows.windows(2).filter_map(|pair| {
            let y = (pair[0].bottom + pair[1].top) / 2.0;
            let between = Rect { top: pair[0].middle(), bottom: pair[1].middle(), ..self.rect };
            let sides = drawn.iter().filter(|it| it.top < y - SLACK && y + SLACK < it.bottom);
            let sides = sides.map(|side| side.centre());
            let left = sides.clone().filter(|&x| x < self.rect.left + SLACK).reduce(f32::max)?;
            let right = sides.filter(|&x| x > self.rect.right - SLACK).reduce(f32::min)?;
            let parts = |it: &Rect| it.width() > it.height() && between.contains(it.centre(), it.middle());
            (!drawn.iter().any(parts)).then(|| Rect::new(left, y, right, y))
        });
        missing.collect()
    }

    /// Makes its table of loose words, unless it is part of a larger ruled one. Ruled tables that only go
    /// round its fields give way to it.
    pub(super) fn take<'a>(
        &self,
        fields: &[Field],
        rules: &Rules,
        tables: &mut Vec<Table<'a>>,
        loose: &mut Vec<&'a Word>,
    ) {
        let meets = |table: &Table<'_>| {
            let shared = table.rect.intersection(self.rect);
            shared.width().min(shared.height()) > SLACK
        };
        let is_larger = |it: Rect| it.top < self.rect.top - SLACK || it.bottom > self.rect.bottom + SLACK;
        if tables.iter().any(|table| meets(table) && is_larger(table.rect)) {
            return;
        }
        let mut words = loose.clone();
        words.extend(tables.iter().filter(|table| meets(table)).flat_map(Table::words));
        if let Some(table) = self.table(&words, fields, rules) {
            tables.retain(|table| !meets(table));
            words.retain(|word| !holds(table.rect, word));
            tables.push(table);
            *loose = words;
        }
    }

    fn table<'a>(&self, words: &[&'a Word], fields: &[Field], rules: &Rules) -> Option<Table<'a>> {
        let level = |word: &&Word| (self.rect.top..=self.rect.bottom).contains(&word.rect.middle());
        let body: Vec<&Word> = words.iter().copied().filter(level).collect();
        let is_tick = |it: &&Field| !it.is_text && self.rows[0].contains(self.rect.left, it.rect.middle());
        let mut slots: Vec<(Rect, bool)> = self.columns.iter().map(|&rect| (rect, true)).collect();
        slots.extend(fields.iter().filter(is_tick).map(|field| (field.rect, false)));
        slots.sort_by(|a, b| a.0.left.total_cmp(&b.0.left));

        let mut rect = slots.iter().fold(self.rect, |all, slot| all.union(slot.0));
        let first = rect.left;
        for is_left in [true, false] {
            let is_beside = |it: &Rect| if is_left { it.centre() < first } else { it.centre() > rect.right };
            let beside: Vec<Rect> = body.iter().map(|word| word.rect).filter(is_beside).collect();
            if beside.len() <= LONGEST_LABEL * self.rows.len() {
                rect = beside.into_iter().fold(rect, Rect::union);
            }
        }
        if first - rect.left > SLACK {
            slots.insert(0, (Rect { right: first - SLACK, ..rect }, true));
        }

        let heading = self.heading(words, &slots, rect, fields);
        let is_label = |word: &&Word| {
            word.typed.is_none() && holds(self.rect, word) && word.text.contains(char::is_alphabetic)
        };
        // "Name: … Date: …" is a line of labelled values, whatever stands above it.
        let mut labels = body.iter().copied().filter(is_label);
        if labels.any(|word| heading.is_empty() || word.text.ends_with(':'))
            || (heading.is_empty() && self.rows.len() == 1)
        {
            return None;
        }
        // A tick box is a column only under a heading of its own.
        let mut edges = vec![rect.left];
        for (at, pair) in slots.windows(2).enumerate() {
            let ((before, follows_text), (own, is_text)) = (pair[0], pair[1]);
            if is_text || follows_text || heading.iter().any(|run| run.0 == at + 1) {
                edges.push(if follows_text { before.right.min(own.left) } else { own.left });
            }
        }
        edges.push(rect.right);
        let column = |x: f32| edges[1..edges.len() - 1].partition_point(|&edge| edge <= x);

        let head = usize::from(!heading.is_empty());
        let mut cells: Vec<Vec<Vec<&Word>>> = vec![vec![Vec::new(); edges.len() - 1]; head + self.rows.len()];
        for word in body.into_iter().filter(|word| holds(rect, word)) {
            let row = self.rows[1..].partition_point(|row| row.top <= word.rect.middle());
            cells[head + row][column(word.rect.centre())].push(word);
        }
        for (slot, run) in heading {
            rect = run.iter().fold(rect, |all, word| all.union(word.rect));
            cells[0][column(slots[slot].0.centre())].extend(run);
        }
        let row = |cells: Vec<Vec<&'a Word>>| {
            let mut cells: Vec<Vec<PrintedLine<'a>>> = cells.into_iter().map(line::group).collect();
            cells.iter_mut().zip(edges.windows(2)).for_each(|(cell, at)| set_margins(cell, at[0], at[1]));
            Row::new(cells)
        };
        let mut table = Table::new(cells.into_iter().map(row).collect(), edges.clone(), rect, rules, false);
        table.rows.iter_mut().enumerate().for_each(|(at, row)| row.is_header = at < head);
        Some(table)
    }

    /// The printed phrases that head the columns, each with its slot. Empty if fewer than two have one.
    fn heading<'a>(
        &self,
        words: &[&'a Word],
        slots: &[(Rect, bool)],
        rect: Rect,
        fields: &[Field],
    ) -> Vec<(usize, Vec<&'a Word>)> {
        let above = Rect { top: f32::MIN, bottom: self.rect.top - 0.01, ..rect.grown(2.0 * SLACK) };
        let lines = line::group(words.iter().copied().filter(|word| holds(above, word)).collect());
        let runs = |line: &PrintedLine<'a>| -> Option<Vec<(usize, Vec<&'a Word>)>> {
            let runs = line.words.chunk_by(|a, b| b.rect.left - a.rect.right < 0.45 * a.size);
            let place = |run: &[&'a Word]| {
                let (left, right) = extent(run);
                let shared = |at: usize| slots[at].0.right.min(right) - slots[at].0.left.max(left);
                let best = (0..slots.len()).max_by(|&a, &b| shared(a).total_cmp(&shared(b)))?;
                let bridges = (0..slots.len()).any(|at| at != best && shared(at) > line.size);
                let is_entered = run.iter().any(|it| it.typed.is_some() || crate::ticks::starts(&it.text));
                (!bridges && !is_entered).then(|| (best, run.to_vec()))
            };
            runs.map(place).collect()
        };
        let Some(lowest) = lines.last() else { return Vec::new() };
        let (mut found, mut top) = (Vec::new(), self.rect.top);
        for (at, line) in lines.iter().enumerate().rev().take(MOST_HEADING_LINES) {
            let reach = if found.is_empty() { 2.0 } else { 0.6 };
            let Some(own) = runs(line).filter(|_| top - line.rect.bottom < reach * line.size) else { break };
            let is_alike = (line.size - lowest.size).abs() < 0.5 && line.is_bold() == lowest.is_bold();
            let ends_prose = lines[..at].last().is_some_and(|before| {
                line.rect.top - before.rect.bottom < 0.6 * line.size && runs(before).is_none()
            });
            let is_stray = !is_alike || (own[0].0 == 0 && (ends_prose || line.has_marker()));
            if own.len() == 1 && !found.is_empty() && is_stray {
                break;
            }
            found.extend(own);
            top = line.rect.top;
        }
        // Captions are printed under their fields as often as over them.
        let gap = self.rect.top - lowest.rect.bottom;
        let is_caption = |it: &Field| it.is_text && (-SLACK..gap).contains(&(top - it.rect.bottom));
        if found.iter().all(|run| run.0 == found[0].0)
            || (self.rows.len() == 1 && fields.iter().any(is_caption))
        {
            found.clear();
        }
        found
    }
}
