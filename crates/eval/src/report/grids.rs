//! The slice grid and the coverage matrix.

use maud::{Markup, html};

use super::chart;
use super::column::{Column, spaced};
use crate::rate::{ENOUGH, Rate};
use crate::score::slices::{Slice, Support};

/// A slice with more values than this is nearly one for each form, and starts folded away.
const MOST_VALUES: usize = 12;

fn by_name(slices: &[Slice]) -> impl Iterator<Item = &[Slice]> {
    slices.chunk_by(|a, b| a.slice == b.slice)
}

fn slice_table<'a>(columns: &[Column], groups: impl Iterator<Item = &'a [Slice]>) -> Markup {
    let rate_in = |column: &Column, like: &Slice| -> Rate {
        let own =
            column.run.score.slices.iter().find(|it| (&it.slice, &it.value) == (&like.slice, &like.value));
        own.map(|slice| slice.row_exact).unwrap_or_default()
    };
    html! {
        div.scroll { table.chart {
            thead { tr {
                th { "Slice" } th { "Value" } th.number { "Forms" }
                @for column in columns { th.plot { (column.name) (chart::axis()) } th.number { "Rate" } }
            } }
            @for group in groups { tbody { @for (at, slice) in group.iter().enumerate() {
                tr {
                    @if at == 0 { th scope="rowgroup" rowspan=(group.len()) { (spaced(&slice.slice)) } }
                    td { (spaced(&slice.value)) }
                    td.number { (slice.row_exact.total) @if slice.row_exact.total < ENOUGH { span.quiet { " (few)" } } }
                    @for (series, column) in columns.iter().enumerate() {
                        @let rate = rate_in(column, slice);
                        td.plot { (chart::interval(&rate, Some(series))) }
                        td.number title=(rate) { (rate.percent()) }
                    }
                }
            } } }
        } }
    }
}

pub(super) fn slices(columns: &[Column]) -> Markup {
    let slices = &columns[0].run.score.slices;
    html! {
        p.quiet { "Forms with every row right. A slice of fewer than " (ENOUGH) " forms is too small to support a claim." }
        (slice_table(columns, by_name(slices).filter(|group| group.len() <= MOST_VALUES)))
        @for group in by_name(slices).filter(|group| group.len() > MOST_VALUES) {
            details {
                summary { (spaced(&group[0].slice)) ": " (group.len()) " values" }
                (slice_table(columns, std::iter::once(group)))
            }
        }
    }
}

fn matrix(column: &Column, groups: &[&[Slice]]) -> Markup {
    let is_shown = |name: &String| groups.iter().any(|group| group[0].slice == *name);
    html! {
        div.scroll { table.matrix {
            thead {
                tr { th rowspan="2" { "Case family" } @for group in groups { th colspan=(group.len()) { (spaced(&group[0].slice)) } } }
                tr { @for slice in groups.iter().copied().flatten() { th { (spaced(&slice.value)) } } }
            }
            tbody { @for family in column.run.score.coverage.chunk_by(|a, b| a.family == b.family) {
                tr {
                    th scope="row" { (spaced(&family[0].family)) }
                    @for cell in family.iter().filter(|cell| is_shown(&cell.slice)) {
                        @let rate = cell.row_exact;
                        @if cell.support == Support::Empty { td.empty { "none" } } @else {
                            td.few[cell.support == Support::TooSmall].missed[rate.hits < rate.total] title=(rate) {
                                (rate.hits) "/" (rate.total) @if cell.support == Support::TooSmall { "*" }
                            }
                        }
                    }
                }
            } }
        } }
    }
}

pub(super) fn coverage(columns: &[Column]) -> Markup {
    html! {
        p.quiet { "Forms right, of the forms in each cell. A star marks fewer than " (ENOUGH) ", too few to support a claim. The set says nothing about a cell marked none." }
        @for column in columns {
            @let (narrow, wide): (Vec<_>, Vec<_>) = by_name(&column.run.score.slices).partition(|it| it.len() <= MOST_VALUES);
            @if columns.len() > 1 { h3 { (column.name) } }
            (matrix(column, &narrow))
            @for group in wide { details { summary { (spaced(&group[0].slice)) ": " (group.len()) " values" } (matrix(column, &[group])) } }
        }
    }
}
