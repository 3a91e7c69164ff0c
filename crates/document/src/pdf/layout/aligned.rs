//! Finds the runs of lines that form tables without ruled columns.

use std::ops::Range;

use super::cut::{CutLine, cut};
use super::line::PrintedLine;
use super::rules::{Rule, Rules, SNAP};
use super::sheet::Word;
use super::table::Table;
use super::{gutters, rows};

/// The most lines that one ruled row is taken to hold.
const TALLEST_ROW: usize = 40;
/// More columns than this are scattered labels, as on a map.
const MOST_COLUMNS: usize = 64;

/// The tables in a region, with the lines that each takes.
pub(super) fn find<'a>(lines: &[PrintedLine<'a>], rules: &Rules) -> Vec<(Range<usize>, Table<'a>)> {
    let cuts: Vec<CutLine<'_, 'a>> = lines.iter().map(|line| cut(line, rules)).collect();
    let mut tables = Vec::new();
    let (mut at, mut free) = (0, 0);
    while at < cuts.len() {
        if !cuts[at].is_split() || cuts[at].pieces.len() > MOST_COLUMNS {
            at += 1;
            continue;
        }
        let mut run = Run::new(&cuts, at, rules);
        while run.grow() {}
        run.reach_up(free);
        let range = run.range.clone();
        at = range.end;
        if run.is_table()
            && let Some(columns) = gutters::find(&cuts[range.clone()], rules)
        {
            tables.push((range.clone(), rows::table(&cuts[range], &columns, rules)));
            free = at;
        }
    }
    tables
}

/// A table as it grows down the page.
struct Run<'c, 'l, 'a> {
    cuts: &'c [CutLine<'l, 'a>],
    rules: &'c Rules,
    range: Range<usize>,
    /// The stretches that text has covered so far, from left to right.
    columns: Vec<(f32, f32)>,
    size: f32,
    /// The last divider met.
    divider: Option<&'c Rule>,
}

impl<'c, 'l, 'a> Run<'c, 'l, 'a> {
    fn new(cuts: &'c [CutLine<'l, 'a>], at: usize, rules: &'c Rules) -> Self {
        let line = cuts[at].line;
        let columns = cuts[at].extents().collect();
        let mut run = Self { cuts, rules, range: at..at + 1, columns, size: line.size, divider: None };
        run.divider =
            rules.between(line.rect.top - 2.0 * line.size, line.rect.middle(), run.reach()).next_back();
        run
    }

    fn reach(&self) -> (f32, f32) {
        (self.columns[0].0, self.columns[self.columns.len() - 1].1)
    }

    /// The columns that a stretch overlaps.
    fn under(&self, (left, right): (f32, f32)) -> Range<usize> {
        let first = self.columns.partition_point(|column| column.1 < left);
        first..self.columns.partition_point(|column| column.0 <= right).max(first)
    }

    fn bridges(&self, cut: &CutLine<'_, '_>) -> usize {
        cut.extents().filter(|&piece| self.under(piece).len() > 1).count()
    }

    fn fits(&self, cut: &CutLine<'_, '_>) -> bool {
        let single = cut.extents().filter(|&piece| self.under(piece).len() == 1).count();
        cut.is_split() && (self.bridges(cut) == 0 && single > 0 || single >= 2 * self.bridges(cut).max(1))
    }

    /// The dividers between the line at `at` and the one before it.
    fn dividers(&self, at: usize) -> impl DoubleEndedIterator<Item = &'c Rule> + use<'c> {
        let above = self.cuts[at - 1].line;
        let bottom =
            self.cuts.get(at).map_or(above.baseline + 6.0 * above.size, |cut| cut.line.rect.middle());
        self.rules.between(above.baseline, bottom, self.reach())
    }

    fn is_heading(&self, line: &PrintedLine<'_>) -> bool {
        line.grid.is_some() || line.size > 1.15 * self.size
    }

    /// The end of the ruled row that holds the line at `at`, if a divider like the last one closes it.
    fn row_end(&self, at: usize, last: &Rule) -> Option<usize> {
        for end in at + 1..=self.cuts.len().min(at + TALLEST_ROW) {
            let line = self.cuts[end - 1].line;
            let gap = line.rect.top - self.cuts[end - 2].line.rect.bottom;
            if self.is_heading(line)
                || (end > at + 1 && gap > 2.0 * self.size)
                || !last.covers(line.rect.left)
            {
                return None;
            }
            if let Some(rule) = self.dividers(end).next() {
                return rule.is_like(last).then_some(end);
            }
        }
        None
    }

    /// Takes in the next line or ruled row, if it belongs.
    fn grow(&mut self) -> bool {
        let at = self.range.end;
        let Some(end) = self.cuts.get(at).and_then(|cut| self.next_end(at, cut)) else { return false };
        self.divider = self.dividers(at).next_back().or(self.divider);
        for cut in &self.cuts[at..end] {
            for piece in cut.extents() {
                let under = self.under(piece);
                match &mut self.columns[under.clone()] {
                    [column] => *column = (column.0.min(piece.0), column.1.max(piece.1)),
                    [] if cut.is_split() => self.columns.insert(under.start, piece),
                    _ => {}
                }
            }
            if cut.is_split() {
                self.size = self.size.max(cut.line.size);
            }
        }
        self.range.end = end;
        self.columns.len() <= MOST_COLUMNS
    }

    fn next_end(&self, at: usize, cut: &CutLine<'_, '_>) -> Option<usize> {
        let (line, above) = (cut.line, self.cuts[at - 1].line);
        let gap = (line.rect.top - above.rect.bottom) / self.size;
        let (first, last) = (self.dividers(at).next(), self.dividers(at).next_back());
        if line.grid.is_some() || (self.is_heading(line) && (!cut.is_split() || gap > 1.5)) {
            return None;
        }
        // Between lists of labels and values, a shaded title heads the next list.
        if self.columns.len() == 2
            && !cut.is_split()
            && line.is_bold()
            && gap > 0.8
            && self.rules.is_shaded(line.rect)
            && !self.rules.is_shaded(above.rect)
        {
            return None;
        }
        // One table's bottom border, a space, and the next one's top border.
        let is_new_header =
            line.is_bold() && !above.is_bold() && !line.words.iter().any(|word| is_amount(word));
        if first.zip(last).is_some_and(|(first, last)| last.at - first.at > 2.0 * SNAP)
            && line.is_bold()
            && !cut.is_split()
            || (is_new_header && cut.is_split() && gap > 1.6 && self.range.len() > 1)
        {
            return None;
        }
        let is_indented = line.rect.left > self.columns[0].1;
        if let Some(divider) = last.or(self.divider)
            && let Some(end) = self.row_end(at, divider)
        {
            let row = &self.cuts[at..end];
            let is_near = last.is_none_or(|rule| line.rect.top - rule.at < 2.0 * self.size);
            let is_clean = row.iter().all(|cut| self.bridges(cut) == 0);
            let is_tight =
                row.windows(2).all(|pair| pair[1].line.rect.top - pair[0].line.rect.bottom < 0.6 * self.size);
            let has_cells = row.iter().any(|cut| self.fits(cut));
            let carries_on = self.cuts.get(end).is_some_and(|next| self.fits(next) && !next.line.is_bold());
            let belongs = match last {
                None => gap < 2.0 && (row.len() <= 8 || is_clean),
                Some(_) if cut.is_split() => {
                    self.fits(cut) && (row.len() <= 8 || is_clean || !divider.joints.is_empty())
                }
                Some(_) => {
                    is_indented && is_clean
                        || is_tight && (has_cells && is_clean || row.len() <= 3 && carries_on)
                }
            };
            if is_near && belongs {
                return Some(end);
            }
        }
        let belongs = if cut.is_split() {
            // A heading over several columns comes before the line that shows them.
            let refines = self.range.len() <= 2 && gap < 1.0 && cut.pieces.len() > self.columns.len();
            gap < if last.is_some() { 4.5 } else { 2.6 } && (self.fits(cut) || refines)
        } else if self.bridges(cut) > 0 {
            false
        } else if is_indented {
            gap < 1.2 && self.under((line.rect.left, line.rect.right)).len() == 1
        } else {
            let is_wrapped = gap < 0.45 && last.is_none() && self.wraps(above, line);
            let ahead = self.cuts[at + 1..].iter().take(3).take_while(|cut| !self.is_heading(cut.line));
            let next = ahead.take_while(|cut| self.bridges(cut) == 0).find(|cut| cut.is_split());
            let resumes = next.is_some_and(|next| {
                self.fits(next)
                    && !next.line.is_bold()
                    && next.line.rect.top - line.rect.bottom < 3.0 * self.size
            });
            let heads_group = !line.is_bold() || self.columns.len() > 2;
            is_wrapped || (resumes && gap < 1.6 && !line.has_marker() && (heads_group || gap < 0.6))
        };
        belongs.then_some(at + 1)
    }

    /// Whether `line` may be more of the first cell of `above`.
    fn wraps(&self, above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> bool {
        let Some(&(limit, _)) = self.columns.get(1) else { return false };
        let end = above.words.iter().map(|word| word.rect.right).take_while(|&right| right < limit).last();
        let word = line.words[0].rect.width();
        line.size < 0.92 * above.size
            || line.first().starts_with(char::is_lowercase)
            || end.is_some_and(|end| end + word + 2.0 * self.size > limit)
    }

    /// Takes in the lines above that start a tall cell of the first row.
    fn reach_up(&mut self, free: usize) {
        while self.range.start > free {
            let (cut, below) = (&self.cuts[self.range.start - 1], self.cuts[self.range.start].line);
            let line = cut.line;
            let gap = (below.rect.top - line.rect.bottom) / self.size;
            let is_inside = match self.under((line.rect.left, line.rect.right)).len() {
                1 => true,
                _ => {
                    self.columns.len() > 2
                        && line.rect.left > self.columns[0].1
                        && line.rect.right < self.reach().1 + self.size
                }
            };
            let is_cell = line.rect.left > self.columns[0].1 && gap < 0.7 || gap < -0.1;
            if self.is_heading(line)
                || !is_inside
                || !is_cell
                || self.dividers(self.range.start).next().is_some()
            {
                break;
            }
            self.range.start -= 1;
        }
    }

    /// Justified or typed prose has wide gaps too, but few that line up and none that is very wide.
    fn is_table(&self) -> bool {
        let split = || self.cuts[self.range.clone()].iter().filter(|cut| cut.is_split());
        let is_wide = split().any(|cut| cut.widest_gap() > 2.5 * self.size);
        match split().count() {
            1 => {
                is_wide
                    && (self.range.len() > 1
                        || self.columns.len() > 2
                        || self.dividers(self.range.end).next().is_some())
            }
            2 => {
                is_wide
                    || self.divider.is_some()
                    || split().all(|cut| cut.pieces.iter().all(|piece| piece.len() < 5))
            }
            _ => true,
        }
    }
}

fn is_amount(word: &Word) -> bool {
    word.text.contains(|c: char| c.is_ascii_digit())
        && word.text.parse::<u16>().map_or(true, |year| year < 1900)
}
