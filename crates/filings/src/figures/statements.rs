//! Finds a measure of the catalogue: by its tag or its label in a statement, and failing that in the notes.

use affiant_document::Tag;
use rust_decimal::Decimal;

use super::operand::Operand;
use crate::amount::Amount;
use crate::catalogue::{Measure, Sign};
use crate::filing::{Filing, tags};
use crate::tables::table::{FigureCell, Row, Statement, Table};

fn is_of(measure: &Measure, tag: &Tag) -> bool {
    measure.tags.iter().any(|it| it == tags::concept(tag))
}

/// The figure with the measure's own sign.
fn signed(filing: &Filing, measure: &Measure, table: &Table, at: usize, cell: &FigureCell) -> Amount {
    let (printed, row) = (cell.amount.value, &table.rows[at]);
    // Only the measure's own concept has the measure's sign.
    let tag = cell.tag.map(|at| &filing.tags[at]).filter(|tag| is_of(measure, tag));
    let is_tagged_negative = tag.is_some_and(|tag| tag.value.starts_with('-'));
    let is_called_negative = row.names().any(|name| measure.negative.rank(&name).is_some())
        && row.cells.iter().all(|it| it.amount.value >= Decimal::ZERO);
    let beside = |row: &Row| row.cells.iter().find(|it| it.column == cell.column).map(|it| it.amount.value);
    let before = table.rows[..at]
        .iter()
        .rev()
        .take(4)
        .find(|row| row.words.iter().any(|it| it == "before"))
        .and_then(beside);
    let is_added = before.is_some_and(|before| {
        table.rows[at + 1..].iter().take(3).any(|row| beside(row) == before.checked_add(printed))
    });
    match measure.sign {
        Sign::Cost => cell.amount.with(printed.abs()),
        _ if (is_tagged_negative || is_called_negative) && !printed.is_zero() => {
            cell.amount.with(-printed.abs())
        }
        Sign::Tax if is_added => cell.amount.with(-printed),
        Sign::Tax | Sign::Printed => cell.amount,
    }
}

/// The rows that can be the measure, each with its place and its figure for the year.
fn rows<'t>(
    measure: &Measure,
    table: &'t Table,
    year: i16,
) -> impl Iterator<Item = (usize, &'t Row, &'t FigureCell)> {
    let has_parts = table.rows.iter().any(|row| row.part == measure.part);
    let is_in_part =
        move |row: &Row| measure.part.is_none() || row.part == measure.part || !has_parts && !measure.sum;
    let is_whole = |cell: &&FigureCell| {
        table.statement.is_some()
            || table.columns[cell.column].iter().all(|it| it == "total" || it == "consolidated")
    };
    table
        .rows
        .iter()
        .enumerate()
        .filter(move |(_, row)| is_in_part(row) && !measure.not.is_in(&row.words))
        .filter_map(move |(at, row)| {
            let cell = row
                .cells
                .iter()
                .filter(is_whole)
                .find(|cell| cell.year == Some(year) && cell.amount.unit() == Some(measure.unit))?;
            Some((at, row, cell))
        })
}

fn rank(measure: &Measure, row: &Row) -> Option<usize> {
    // "Diluted" means something only with its sub-heading, and "Other" under "Revenues" is not revenue.
    let is_bare = row.words.len() <= 1
        && row.words.iter().all(|it| ["total", "diluted", "basic"].contains(&it.as_str()));
    row.names()
        .take(if is_bare || row.section.iter().any(|it| it == "paid") { 2 } else { 1 })
        .filter_map(|name| measure.rows.rank(&name))
        .min()
}

fn found(
    filing: &Filing,
    measure: &Measure,
    table: &Table,
    (at, row, cell): (usize, &Row, &FigureCell),
) -> Operand {
    Operand { amount: signed(filing, measure, table, at, cell), span: cell.span, label: row.label.clone() }
}

/// A statement's only line for a measure, which is the whole although its tag calls it a product's or a service's.
fn only_line(filing: &Filing, measure: &Measure, table: &Table, year: i16) -> Option<Operand> {
    let tag = |cell: &FigureCell| filing.tags.get(cell.tag?);
    let mut lines = rows(measure, table, year)
        .filter(|it| rank(measure, it.1).is_some() || tag(it.2).is_some_and(|tag| is_of(measure, tag)));
    let (Some(line @ (at, row, cell)), None) = (lines.next(), lines.next()) else { return None };
    let members = &tag(cell)?.members;
    // A subsidiary's or a segment's own statement has its member on every line.
    let is_alike = |it: &&Row| {
        it.cell(year).and_then(tag).is_some_and(|tag| tag.members.iter().any(|it| members.contains(it)))
    };
    let is_summed = table.rows.get(at + 1).is_some_and(|it| it.words.first().is_none_or(|it| it == "total"));
    let is_whole = rank(measure, row).is_some()
        && !is_summed
        && row.cells.iter().filter(|it| it.year == Some(year)).count() == 1
        && table.rows.iter().filter(is_alike).count() * 2 <= table.rows.len()
        && tagged(filing, measure, year).is_none();
    is_whole.then(|| found(filing, measure, table, line))
}

/// One figure, or the lines that add up to the measure. `named` is a statement that the question asks for.
pub(super) fn find(filing: &Filing, measure: &Measure, year: i16, named: Option<Statement>) -> Vec<Operand> {
    let mut kinds = measure.statements.clone();
    kinds.sort_by_key(|&kind| Some(kind) != named);
    for table in kinds.into_iter().flat_map(|kind| filing.statements(kind)) {
        let concept = |cell: &FigureCell| {
            let tag = filing.tags.get(cell.tag?).filter(|tag| tag.members.is_empty())?;
            measure.tags.iter().position(|it| it == tags::concept(tag))
        };
        let own = || rows(measure, table, year);
        let is_a_part = |cell: &FigureCell| cell.tag.is_some_and(|at| !filing.tags[at].members.is_empty());
        let labelled =
            || own().filter(|it| !is_a_part(it.2)).filter_map(|it| Some((rank(measure, it.1)?, it)));
        let lines: Vec<_> = match measure.sum {
            true => labelled().map(|it| it.1).collect(),
            false => {
                let tagged = own().filter_map(|it| Some((concept(it.2)?, it))).min_by_key(|it| it.0);
                tagged.or_else(|| labelled().min_by_key(|it| it.0)).map(|it| it.1).into_iter().collect()
            }
        };
        if !lines.is_empty() {
            let more = own().filter(|it| measure.with.rank(&it.1.words).is_some());
            return lines.into_iter().chain(more).map(|line| found(filing, measure, table, line)).collect();
        }
    }
    let first = measure.statements.first().filter(|_| !measure.sum).map(|&kind| filing.statements(kind));
    first.and_then(|tables| only_line(filing, measure, tables.first()?, year)).into_iter().collect()
}

/// A tag with no dimension, wherever it is printed.
fn tagged(filing: &Filing, measure: &Measure, year: i16) -> Option<Operand> {
    measure.tags.iter().find_map(|concept| {
        let own = filing
            .tags
            .iter()
            .filter(|tag| tags::concept(tag) == concept && tag.members.is_empty() && !tag.span.is_empty());
        // A figure in prose may be the rounded one.
        let tag = own
            .filter(|tag| tags::year(tag, &filing.about) == Some(year))
            .rev()
            .max_by_key(|tag| tag.span.len())?;
        Some(Operand {
            amount: tags::amount(tag).filter(|it| it.unit() == Some(measure.unit))?,
            span: tag.span,
            label: concept.clone(),
        })
    })
}

/// A row of any other table, if most of those that have the label agree.
fn in_notes(filing: &Filing, measure: &Measure, year: i16) -> Option<Operand> {
    let tables =
        filing.tables.iter().filter(|table| measure.in_notes && table.statement != Some(Statement::CashFlow));
    let own = |table| {
        let fits =
            move |it: &(usize, &Row, &FigureCell)| rank(measure, it.1).is_some() && it.2.scale.is_some();
        rows(measure, table, year).filter(fits).map(move |it| found(filing, measure, table, it))
    };
    let all: Vec<Operand> = tables.flat_map(own).collect();
    all.iter().find(|one| all.iter().filter(|it| it.amount == one.amount).count() * 2 > all.len()).cloned()
}

/// Outside the statements a tag is surer than a label, but a table may have in full what a sentence rounds.
pub(super) fn elsewhere(filing: &Filing, measure: &Measure, year: i16) -> Option<Operand> {
    let (tagged, listed) = (tagged(filing, measure, year), in_notes(filing, measure, year));
    let is_fuller = |tagged: &Operand| {
        listed.as_ref().is_some_and(|it| {
            (it.amount.value - tagged.amount.value).abs() * Decimal::TEN < tagged.amount.value.abs()
        })
    };
    tagged.filter(|it| !is_fuller(it)).or(listed)
}
