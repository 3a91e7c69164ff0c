//! Parts rows that the page's layout ran together, which only a knowledge of the labels can tell.

use super::Reader;
use super::rows::{Cell, Row, is_level, printed_lines, style_at};
use crate::text::Text;

/// A paragraph under a label with more words than this is a note.
const SHORTEST_NOTE: usize = 7;

/// Whether the words show that a line is the rest of the one above.
fn runs_on(line: &Text, next: &Text) -> bool {
    const COMPANY_ENDS: [&str; 9] =
        ["insurance", "assurance", "underwriting", "mutual", "company", "society", "limited", "ltd", "plc"];
    let is_company_end = |word: &str| COMPANY_ENDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let last = next.string.rsplit(' ').next().unwrap_or_default();
    let ends_a_name = next.string.split(' ').all(is_company_end) && !last.ends_with("ance");
    let is_open = [" and", " &", " or"].iter().any(|it| line.string.ends_with(it));
    let is_sentence = line.word_count() > 4 && next.string.starts_with(char::is_lowercase);
    !line.string.ends_with(['.', '?', ':']) && (is_open || is_sentence || ends_a_name)
}

impl Reader<'_> {
    /// The tops of a cell's lines that are each a label with a value level beside it.
    fn stacked_labels(&self, cell: &Cell, beside: &[Cell]) -> Vec<f32> {
        let lines = printed_lines(self.document, &cell.text);
        let values: Vec<(f32, Text)> =
            beside.iter().flat_map(|it| printed_lines(self.document, &it.text)).collect();
        let is_label = |line: &Text| {
            line.string.starts_with(char::is_uppercase)
                && line.word_count() <= 6
                && ![" of", " for", " and", " to", " in", " the", "/"]
                    .iter()
                    .any(|it| line.string.to_lowercase().ends_with(it))
                && self.is_label(&self.label(line))
        };
        let has_value = |top: f32| {
            values.iter().any(|(own, value)| {
                is_level(*own, top)
                    && !(is_label(value)
                        && value.origin(0).map(|at| style_at(self.document, at)) == Some(cell.style)
                        && !cell.style.is_empty())
            })
        };
        let is_one_face = lines
            .iter()
            .all(|(_, line)| line.origin(0).map(|at| style_at(self.document, at)) == Some(cell.style));
        let labels: Vec<f32> = lines
            .iter()
            .filter(|(top, line)| is_label(line) && has_value(*top))
            .map(|(top, _)| *top)
            .collect();
        if is_one_face && labels.len() * 3 > lines.len() * 2 { labels } else { Vec::new() }
    }

    /// Where a row is to be cut, if it is several.
    fn cuts(&self, row: &Row) -> Vec<f32> {
        let tops = |text: &Text| printed_lines(self.document, text).into_iter().map(|(top, _)| top);
        let is_sums = |cell: &&Cell| {
            cell.lines.iter().filter(|line| line.string.starts_with(['£', '$', '€'])).count() > 2
        };
        let stacks = (1..row.cells.len()).map(|at| self.stacked_labels(&row.cells[at - 1], &row.cells[at..]));
        let first = &row.cells[0];
        let note = first
            .lines
            .get(1)
            .filter(|it| row.cells.len() > 1 && it.word_count() >= SHORTEST_NOTE && it.string.ends_with('.'));
        match (
            row.cells.iter().skip(1).find(is_sums),
            stacks.max_by_key(Vec::len).filter(|it| it.len() > 1),
            note,
        ) {
            // A grid with no lines across it has a whole column in each cell.
            (Some(sums), ..) => tops(&sums.text).collect(),
            (_, Some(labels), _) => labels,
            (.., Some(note)) if row.cells[1..].iter().all(|it| tops(&it.text).count() == 1) => {
                tops(&first.text).take(1).chain(tops(note).take(1)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn unstack(&self, rows: &[Row]) -> Vec<Row> {
        let parted = |row: &Row| match &self.cuts(row)[..] {
            [] | [_] => vec![row.clone()],
            tops => row.cut(self.document, tops),
        };
        let mut rows: Vec<Row> = rows.iter().flat_map(parted).collect();
        (1..rows.len()).rev().for_each(|at| self.rejoin(&mut rows[at - 1..=at]));
        rows.retain(|row| !row.cells.is_empty());
        rows
    }

    /// Gives a sentence or a value back its next line, where another column's row cut the two apart.
    fn rejoin(&self, pair: &mut [Row]) {
        let [above, below] = pair else { return };
        let mut is_list_cut = false;
        let is_beside_another = above.cells.len() > 1 && above.page == below.page;
        for cell in above.cells.iter_mut().filter(|_| is_beside_another) {
            let goes_on = |next: &Cell| {
                cell.offset(next).is_some_and(|it| is_level(it, 0.0))
                    && next.style == cell.style
                    && runs_on(&cell.text, &next.text)
            };
            let Some(at) = below.cells.iter().position(goes_on) else { continue };
            let (mut lines, rest) = (cell.lines.clone(), below.cells.remove(at).lines);
            let joined = Text::join(lines.pop().iter().chain(&rest[..1]));
            lines.extend(std::iter::once(joined).chain(rest.into_iter().skip(1)));
            *cell = Cell::new(self.document, cell.column, lines).expect("it has more words than before");
            is_list_cut |= at == 0 && self.names_people(&self.label(&cell.text)) == Some(true);
        }
        // The names beside a label's second line belong with those beside its first.
        if let (true, [_, names], [more]) = (is_list_cut, &mut above.cells[..], &below.cells[..]) {
            let lines = [&names.lines[..], &more.lines].concat();
            *names = Cell::new(self.document, names.column, lines).expect("it has more words than before");
            below.cells.clear();
        }
    }
}
