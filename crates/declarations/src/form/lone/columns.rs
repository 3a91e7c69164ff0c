//! What a table's columns say of its cells, where the labeller sees only one cell and its neighbours.

use affiant_layout::{Cell, Layout, PhraseExt};

use super::segments::Segment;
use crate::context::Context;
use crate::form::labels;
use crate::phrase::label::column_of;
use crate::profile::keys::Column;

/// Corrects `entered`: a row of column headings is print, and a column of holders or of sections is typed in all its
/// rows or in none.
pub(super) fn correct<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    segments: &[Segment<'a>],
    entered: &mut [bool],
) {
    let cell = |at: usize| layout.lines[segments[at].line].cell;
    let place = |it: Option<Cell>| it.map(|it| (it.table, it.row));
    let all: Vec<usize> = (0..segments.len()).collect();
    let rows: Vec<&[usize]> = all.chunk_by(|&a, &b| place(cell(a)) == place(cell(b))).collect();
    let heads = |at: usize| column_of(cx, segments[at].words.trimmed());
    let is_header = |row: &[usize]| {
        cell(row[0]).is_some()
            && row.len() > 2
            && row.iter().any(|&at| heads(at) == Some(Column::Entity))
            && row.windows(2).all(|pair| cell(pair[0]) != cell(pair[1]))
            && row.iter().all(|&at| segments[at].words.size() <= 5 && heads(at).is_some())
    };
    for (index, row) in rows.iter().enumerate().filter(|it| is_header(it.1)) {
        row.iter().for_each(|&at| entered[at] = false);
        let under = |wanted: Column| -> Vec<usize> {
            let Some(top) = row.iter().find(|&&at| heads(at) == Some(wanted)).and_then(|&at| cell(at)) else {
                return Vec::new();
            };
            let is_next = |(below, row): &(usize, &&[usize])| {
                place(cell(row[0])) == Some((top.table, top.row + 1 + below)) && !is_header(row)
            };
            let body = rows[index + 1..].iter().enumerate().take_while(is_next).flat_map(|it| it.1.iter());
            body.copied().filter(|&at| cell(at).is_some_and(|it| it.column == top.column)).collect()
        };
        let (holders, sections) = (under(Column::Holder), under(Column::Section));
        if holders.iter().any(|&at| entered[at]) {
            holders.iter().for_each(|&at| entered[at] |= cx.words.holders.any(segments[at].words));
        }
        if sections.iter().any(|&at| !entered[at]) {
            sections.iter().for_each(|&at| entered[at] &= !labels::names_a_kind(cx, segments[at].words));
        }
    }
}
