//! Parts rows that the page's layout ran together, which only a knowledge of the labels can tell.

use affiant_document::Style;
use affiant_layout::Text;
use affiant_layout::rows::{Cell, Row, is_level, printed_lines, style_at};

use super::Reader;
use crate::person::Person;

/// A paragraph under a label with more words than this is a note.
const SHORTEST_NOTE: usize = 7;
/// A line's next is among this many rows, where other columns' rows come between.
const FURTHEST_LINE: usize = 3;

/// Whether a line stops at a word that no phrase ends with.
fn is_open(line: &Text) -> bool {
    [" and", " &", " or", " a", " an", " the"].iter().any(|it| line.string.ends_with(it))
}

/// Whether the words show that a line is the rest of the one above.
fn runs_on(line: &Text, next: &Text) -> bool {
    const COMPANY_ENDS: [&str; 6] =
        ["insurance", "assurance", "underwriting", "mutual", "company", "society"];
    let is_company_end = |word: &str| {
        affiant_core::name::is_closing_form(word)
            || COMPANY_ENDS.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    let last = next.string.rsplit(' ').next().unwrap_or_default();
    let ends_a_name = next.string.split(' ').all(is_company_end) && !last.ends_with("ance");

    let is_sentence = line.word_count() > 4 && next.string.starts_with(char::is_lowercase);
    !line.string.ends_with(['.', '?', ':']) && (is_open(line) || is_sentence || ends_a_name)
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
        // Where paragraphs stand level in pairs, one whose label is unknown is a label all the same.
        let top = |text: &Text| printed_lines(self.document, text).first().map(|it| it.0);
        let tops: Vec<f32> = cell.lines.iter().filter_map(top).collect();
        let is_paired = |(own, value): (&f32, &Text)| top(value).is_some_and(|it| is_level(*own, it));
        let paired = tops.iter().zip(&beside[0].lines).filter(|&pair| is_paired(pair)).count();
        if is_one_face && paired > 2 && paired + 1 >= tops.len() && labels.len() * 2 >= tops.len() {
            return tops;
        }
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

    /// A title with a whole unruled table beside it, as a heading and that table's rows.
    fn under_side_title(&self, row: &Row) -> Option<Vec<Row>> {
        let [title, first, second, ..] = &row.cells[..] else { return None };
        let tops = |cell: &Cell| -> Vec<f32> {
            cell.lines.iter().filter_map(|line| Some(printed_lines(self.document, line).first()?.0)).collect()
        };
        let own = tops(first);
        let beside: Vec<f32> = printed_lines(self.document, &second.text).iter().map(|it| it.0).collect();
        let level = own.iter().filter(|&&top| beside.iter().any(|&it| is_level(it, top))).count();
        let is_title =
            title.lines.len() == 1 && title.text.word_count() <= 5 && title.style.contains(Style::BOLD);
        if !is_title
            || level < 2
            || level * 3 < own.len() * 2
            || Person::opening(&first.text).is_some()
            || first.text.string.contains(": ") && second.text.string.contains(": ")
        {
            return None;
        }
        let heading = Row { cells: vec![title.clone()], heading: Some(3), ..row.clone() };
        let table = Row { cells: row.cells[1..].to_vec(), ..row.clone() };
        let is_label = |line: &&Text| self.is_label(&self.label(line));
        // A label's next line starts a row only if it is a label too, or has a value beside it.
        let lines = printed_lines(self.document, &first.text);
        let starts = lines.iter().filter(|(top, line)| {
            own.iter().any(|&it| is_level(it, *top))
                || line.string.starts_with(char::is_uppercase)
                    && (is_label(&line) || Person::opening(line).is_some_and(|it| it.title.is_some()))
                    && beside.iter().any(|&it| is_level(it, *top))
        });
        // The columns' headings may stand above the first label.
        let headings = beside.first().copied().filter(|&top| top < own[0] && !is_level(top, own[0]));
        let starts: Vec<f32> = headings.into_iter().chain(starts.map(|it| it.0)).collect();
        Some([vec![heading], table.cut(self.document, &starts)].concat())
    }

    pub(super) fn unstack(&self, rows: &[Row]) -> Vec<Row> {
        let parted = |row: &Row| match &self.cuts(row)[..] {
            [] | [_] => vec![row.clone()],
            tops => row.cut(self.document, tops),
        };
        let mut rows = rows.to_vec();
        self.part_columns(&mut rows);
        let mut rows: Vec<Row> =
            rows.iter().flat_map(|row| self.under_side_title(row).unwrap_or_else(|| parted(row))).collect();
        self.drop_columns(&mut rows);
        rows.retain(|row| !row.cells.is_empty());
        for at in (1..rows.len()).rev() {
            self.mend_cells(&mut rows[at]);
            for gap in 1..=FURTHEST_LINE.min(rows.len() - at) {
                let [above, below] = rows.get_disjoint_mut([at - 1, at - 1 + gap]).expect("both are rows");
                if gap == 1 {
                    self.part_under(above, below);
                }
                self.rejoin(above, below, gap);
            }
        }
        rows.retain(|row| !row.cells.is_empty());
        rows
    }

    /// Joins a sentence whose first line ran into its label's cell.
    fn mend_cells(&self, row: &mut Row) {
        let [first, second] = &row.cells[..] else { return };
        let last_style = first.text.origin(first.text.len() - 1).map(|at| style_at(self.document, at));
        if last_style != Some(first.style)
            && last_style == Some(second.style)
            && runs_on(&first.text, &second.text)
        {
            row.cells = Cell::new(self.document, 0, vec![row.text()]).into_iter().collect();
        }
    }

    /// Parts values that stand so close under their labels that they were taken for one line.
    fn part_under(&self, labels: &Row, values: &mut Row) {
        let lefts: Vec<f32> = labels.cells.iter().filter_map(|cell| Some(cell.edges?[0])).collect();
        let [line] = &values.cells[..] else { return };
        let source = &self.document.source;
        let words: Vec<_> =
            line.text.spans(source).into_iter().flat_map(|span| source.places(span)).collect();
        let is_parted = lefts.len() > 1
            && line.text.word_count() <= 5 * lefts.len()
            && lefts.iter().all(|left| words.iter().any(|word| (word.bbox.0[0] - left).abs() < 0.001))
            && labels.cells.iter().all(|cell| self.is_field_label(&self.label(&cell.text)));
        let part = |(at, label): (usize, &Cell)| {
            let own = words
                .iter()
                .filter(|word| lefts.partition_point(|left| left - 0.001 <= word.bbox.0[0]) == at + 1);
            let own: Vec<Text> = own.map(|word| line.text.within(word.span)).collect();
            Cell::new(self.document, label.column, vec![Text::join(&own)])
        };
        if is_parted {
            values.cells = labels.cells.iter().enumerate().filter_map(part).collect();
        }
    }

    /// Gives a sentence or a value back its next line, where another column's row cut the two apart.
    fn rejoin(&self, above: &mut Row, below: &mut Row, gap: usize) {
        let mut is_list_cut = false;
        let (is_on_page, is_alone) = (above.page == below.page, above.cells.len() + below.cells.len() == 2);
        for cell in above.cells.iter_mut().filter(|it| is_on_page && (gap == 1 || is_open(&it.text))) {
            let goes_on = |next: &Cell| {
                cell.offset(next).is_some_and(|it| is_level(it, 0.0) || is_alone && gap == 1)
                    && cell.text.origin(cell.text.len() - 1).map(|at| style_at(self.document, at))
                        == Some(next.style)
                    && runs_on(&cell.text, &next.text)
                    && (next.text.string.starts_with(char::is_lowercase)
                        || is_open(&cell.text)
                        || !self.is_field_label(&self.label(&next.text)))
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
