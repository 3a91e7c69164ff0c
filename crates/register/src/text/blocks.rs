//! A text as the lines and tables that a person is shown. A table's row is a line with `|` between its cells.

use serde::Serialize;

use super::Text;

/// The offsets of a stretch's first character and of the one after its last.
pub type Stretch = [usize; 2];

/// A part of a document that has no pages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Lines with no gap between them.
    Lines(Vec<Stretch>),
    /// Rows of cells.
    Table(Vec<Vec<Stretch>>),
    /// One declarant's row of a shared sheet, as each column's heading and what is under it.
    Answers(Vec<[Stretch; 2]>),
}

/// Without the columns that merged cells leave empty in every row.
fn narrowed(mut rows: Vec<Vec<Stretch>>) -> Vec<Vec<Stretch>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_used: Vec<bool> =
        (0..width).map(|at| rows.iter().any(|row| row.get(at).is_some_and(|it| it[0] < it[1]))).collect();
    for row in &mut rows {
        let mut used = is_used.iter();
        row.retain(|_| used.next() == Some(&true));
    }
    rows
}

impl Text {
    /// Each line's cells, without the spaces round them.
    pub(super) fn lines(&self) -> Vec<Vec<Stretch>> {
        let (mut lines, mut cells, mut cell) = (Vec::new(), Vec::new(), None::<Stretch>);
        let mut end = 0;
        for (at, c) in self.characters().chain((!self.text.ends_with('\n')).then_some((usize::MAX, '\n'))) {
            end = if at == usize::MAX { end } else { at };
            if c == '\n' || c == '|' && self.pipes.binary_search(&at).is_err() {
                cells.push(cell.take().unwrap_or([end, end]));
                if c == '\n' {
                    lines.push(std::mem::take(&mut cells));
                }
            } else if !c.is_whitespace() {
                cell = Some([cell.map_or(at, |it| it[0]), at + 1]);
            }
        }
        lines
    }

    /// The blocks of a text that has no pages.
    pub fn blocks(&self) -> Vec<Block> {
        let (lines, mut blocks) = (if self.pages.is_empty() { self.lines() } else { Vec::new() }, Vec::new());
        for run in
            lines.split(|it| matches!(it[..], [[start, end]] if start == end)).filter(|it| !it.is_empty())
        {
            let first = run.iter().position(|it| it.len() > 1).unwrap_or(run.len());
            let end = run.iter().rposition(|it| it.len() > 1).map_or(first, |at| at + 1);
            let plain = |lines: &[Vec<Stretch>]| (!lines.is_empty()).then(|| Block::Lines(lines.concat()));
            blocks.extend(plain(&run[..first]));
            blocks.extend(match &run[first..end] {
                [] => None,
                [headers @ .., own]
                    if self.excerpts.len() == 2
                        && !headers.is_empty()
                        && own[0][0] >= self.excerpts[1].start =>
                {
                    let longest =
                        |at: usize| headers.iter().filter_map(|it| it.get(at)).max_by_key(|it| it[1] - it[0]);
                    let pair = |(at, cell): (usize, &Stretch)| [*longest(at).unwrap_or(&[cell[0]; 2]), *cell];
                    let pairs = own.iter().enumerate().map(pair);
                    Some(Block::Answers(pairs.filter(|pair| pair.iter().any(|it| it[0] < it[1])).collect()))
                }
                rows => Some(Block::Table(narrowed(rows.to_vec()))),
            });
            blocks.extend(plain(&run[end..]));
        }
        blocks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_a_table_and_a_typed_pipe_stays_in_its_cell() {
        let text = Text { text: "Title\n\nA | | B|C\nD | |".into(), pipes: vec![14], ..Text::default() };
        let table = Block::Table(vec![vec![[7, 8], [13, 16]], vec![[17, 18], [21, 21]]]);
        assert_eq!(text.blocks(), [Block::Lines(vec![[0, 5]]), table]);
    }
}
