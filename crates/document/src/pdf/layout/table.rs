//! A table as laid out, and how one carries on over a page break.

use super::line::PrintedLine;
use super::rules::Rules;
use super::sheet::{Rect, Word};

#[derive(Default)]
pub(super) struct Row<'a> {
    pub(super) cells: Vec<Vec<PrintedLine<'a>>>,
    pub(super) is_header: bool,
}

impl<'a> Row<'a> {
    pub(super) fn new(cells: Vec<Vec<PrintedLine<'a>>>) -> Self {
        Self { cells, is_header: false }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &PrintedLine<'a>> {
        self.cells.iter().flatten()
    }

    /// The number of lines in its fullest cell.
    pub(super) fn line_count(&self) -> usize {
        self.cells.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The columns in which it has text.
    pub(super) fn filled(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, _)| column)
    }

    pub(super) fn is_bold(&self) -> bool {
        self.line_count() > 0 && self.lines().all(|line| line.is_bold() || !has_letters(line))
    }

    /// Whether a cell holds nothing but a figure other than a year.
    pub(super) fn has_figure(&self) -> bool {
        let is_year = |text: &str| text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        self.cells.iter().any(|cell| matches!(&cell[..], [line] if is_figure(line) && !is_year(line.last())))
    }

    /// Adds the lines of another row below its own.
    pub(super) fn append(&mut self, other: Row<'a>) {
        self.cells.iter_mut().zip(other.cells).for_each(|(cell, more)| cell.extend(more));
    }

    /// The text of each cell that has any, without spaces, so that wrapping makes no difference.
    fn texts(&self) -> Vec<String> {
        let text = |cell: &[PrintedLine<'_>]| {
            cell.iter().flat_map(|line| &line.words).map(|word| &*word.text).collect()
        };
        self.filled().map(|column| text(&self.cells[column])).collect()
    }
}

fn has_letters(line: &PrintedLine<'_>) -> bool {
    line.words.iter().any(|word| word.text.contains(char::is_alphanumeric))
}

/// Whether a line is a number, amount or numeric date and nothing else.
pub(super) fn is_figure(line: &PrintedLine<'_>) -> bool {
    line.last().contains(|c: char| c.is_ascii_digit())
        && !line.last().ends_with(['.', ',', '-', '/'])
        && !line.words.iter().any(|word| word.text.contains(char::is_alphabetic))
}

/// Gives a cell's lines their margins, taking its padding on the right to be that on the left.
pub(super) fn set_margins(cell: &mut [PrintedLine<'_>], left: f32, right: f32) {
    let start = cell.iter().map(|line| line.rect.left).fold(f32::MAX, f32::min);
    for line in cell {
        // Room before centred or right-aligned text is room all the same.
        let padding = (start - left).clamp(0.0, line.size);
        line.margins = (start, right - padding);
        line.is_in_cell = true;
    }
}

pub(super) struct Table<'a> {
    /// There is at least one, and each has a cell for every column.
    pub(super) rows: Vec<Row<'a>>,
    /// The edges of the columns, on the last page that the table reaches.
    edges: Vec<f32>,
    pub(super) rect: Rect,
}

impl<'a> Table<'a> {
    /// `is_set_off` says that a rule sets the first row apart from the others.
    pub(super) fn new(
        mut rows: Vec<Row<'a>>,
        edges: Vec<f32>,
        rect: Rect,
        rules: &Rules,
        is_set_off: bool,
    ) -> Self {
        let is_shaded =
            |row: &Row<'_>| row.line_count() > 0 && row.lines().all(|line| rules.is_shaded(line.rect));
        let leading = |test: &dyn Fn(&Row<'_>) -> bool| {
            let count = rows.iter().take(4).take_while(|row| test(row) && !row.has_figure()).count();
            if count == 4 || (count > 1 && count == rows.len()) { 0 } else { count }
        };
        // A shaded first row may be only the first stripe.
        let is_striped = rows.get(2).is_some_and(is_shaded) && !is_shaded(&rows[1]);
        let shaded = if is_striped { 0 } else { leading(&is_shaded) };
        let mut count = match (leading(&|row| row.is_bold()), shaded) {
            (0, 0) => usize::from(is_set_off && rows.first().is_some_and(|row| !row.has_figure())),
            (0, count) | (count, 0) => count,
            (bold, shaded) => bold.min(shaded),
        };
        // A lone bold cell under the header heads a group of rows.
        while count > 1 && rows[count - 1].filled().eq([0]) {
            count -= 1;
        }
        rows[..count].iter_mut().for_each(|row| row.is_header = true);
        Self { rows, edges, rect }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a Word> {
        self.rows.iter().flat_map(Row::lines).flat_map(|line| line.words.iter().copied())
    }

    /// Takes in the table at the top of the next page if it carries this one on, or else gives it back.
    pub(super) fn absorb(&mut self, mut next: Table<'a>) -> Option<Table<'a>> {
        let pairs = self.rows.iter().zip(&next.rows).take(3).enumerate();
        let repeats = |&(index, (old, new)): &(usize, (&Row<'_>, &Row<'_>))| {
            (index == 0 || old.is_header) && old.line_count() > 0 && old.texts() == new.texts()
        };
        let repeated = pairs.take_while(repeats).count();
        let columns = match repeated {
            0 if next.rows[0].is_header => None,
            0 => self.match_by_place(&next),
            _ => Some(self.match_by_header(&next, repeated - 1)),
        };
        let Some(columns) = columns else { return Some(next) };

        self.rows[..repeated].iter_mut().for_each(|row| row.is_header = true);
        let width = self.edges.len() - 1;
        if columns.len() == width {
            self.edges = next.edges;
        }
        let mut rows = next.rows.drain(repeated..).map(|row| {
            let mut cells = vec![Vec::new(); width];
            row.cells.into_iter().zip(&columns).for_each(|(cell, &column)| cells[column].extend(cell));
            Row::new(cells)
        });
        if let Some(first) = rows.next() {
            let is_remainder = self.is_remainder(&first);
            match self.rows.last_mut() {
                Some(last) if is_remainder => {
                    // The page ended these lines, and not their writer.
                    let cut = last
                        .cells
                        .iter_mut()
                        .zip(&first.cells)
                        .filter_map(|(own, rest)| own.last_mut().filter(|_| !rest.is_empty()));
                    cut.for_each(|line| line.margins.1 = line.rect.right);
                    last.append(first);
                }
                _ => self.rows.push(first),
            }
        }
        self.rows.extend(rows);
        None
    }

    /// This table's column for each of `next`'s. Columns without a heading are added as needed.
    fn match_by_header(&mut self, next: &Table<'_>, header: usize) -> Vec<usize> {
        let mut columns = Vec::new();
        let mut column = 0;
        for cell in &next.rows[header].cells {
            let is_headed =
                |table: &Self, at: usize| table.rows[header].cells.get(at).map(|cell| !cell.is_empty());
            if !cell.is_empty() {
                while is_headed(self, column) == Some(false) {
                    column += 1;
                }
            } else if is_headed(self, column) != Some(false) {
                self.rows.iter_mut().for_each(|row| row.cells.insert(column, Vec::new()));
                self.edges.insert(column, self.edges[column]);
            }
            columns.push(column);
            column += 1;
        }
        columns
    }

    fn match_by_place(&self, next: &Table<'_>) -> Option<Vec<usize>> {
        let slack = 0.15 * self.rect.width();
        if self.edges.len() == next.edges.len() {
            let mut starts = self.edges.iter().zip(&next.edges).rev().skip(1);
            return starts.all(|(a, b)| (a - b).abs() < slack).then(|| (0..self.edges.len() - 1).collect());
        }
        // A column that is empty on this page can't be seen, but the others must start where they did.
        let starts = &self.edges[..self.edges.len() - 1];
        let place = |edge: &f32| starts.iter().position(|start| (start - edge).abs() < 6.0);
        next.edges[..next.edges.len() - 1].iter().map(place).collect()
    }

    /// Whether the first row of a page is the rest of the last row before it.
    fn is_remainder(&self, row: &Row<'_>) -> bool {
        let body =
            || self.rows.iter().rev().take(20).filter(|row| !row.is_header && row.filled().count() > 1);
        let Some(last) = self.rows.last().filter(|last| !last.is_header) else { return false };
        let always_filled = |column: usize| body().all(|row| !row.cells[column].is_empty());
        let lacks = |column: usize| row.cells[column].is_empty() && always_filled(column);
        let carries_on = |column: usize| match (last.cells[column].last(), row.cells[column].first()) {
            (Some(above), Some(below)) => {
                !(is_figure(above) && is_figure(below))
                    && (lacks(0) || above.is_full(below) || below.size < 0.95 * above.size)
            }
            _ => false,
        };
        // In a table that has no headings over groups of rows, a first cell alone is no row.
        let is_rest_of_name = row.filled().eq([0])
            && row.line_count() == 1
            && (1..row.cells.len()).all(always_filled)
            && self.rows.len() > 2
            && !self.rows.iter().any(|it| it.filled().count() < 2)
            && !row.cells[0][0].has_marker();
        let is_cut_range = |column: usize| {
            last.cells[column].last().is_some_and(|it| {
                it.last().ends_with(['-', '–']) && it.words[0].text.contains(|c: char| c.is_ascii_digit())
            }) && is_figure(&row.cells[column][0])
        };
        row.line_count() > 0
            && !row.is_bold()
            && (0..row.cells.len()).any(lacks)
            && (row.filled().all(carries_on) || row.filled().any(is_cut_range) || is_rest_of_name)
    }
}
