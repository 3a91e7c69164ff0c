//! Holds the parts of a breakdown against their total.

use rust_decimal::Decimal;

use crate::amount::Wording;
use crate::answer::{Lack, Missing};
use crate::catalogue::Catalogue;
use crate::tables::table::{FigureCell, Row, Table};

/// The sum of some parts, without those that are subtotals of their neighbours.
fn sum(parts: &[Decimal], slack: Decimal) -> Decimal {
    let (mut kept, mut at) = (Vec::<Decimal>::new(), 0);
    while let Some(&part) = parts.get(at) {
        let adds_up = |others: &[Decimal]| (others.iter().sum::<Decimal>() - part).abs() <= slack;
        if let Some(count) = (2..=kept.len()).find(|count| adds_up(&kept[kept.len() - count..])) {
            kept.truncate(kept.len() - count);
        } else {
            at += (2..parts.len() - at).find(|count| adds_up(&parts[at + 1..=at + count])).unwrap_or(0);
        }
        kept.push(part);
        at += 1;
    }
    kept.iter().sum()
}

/// The parts that a figure is one of, down its column or along its row, and last their total.
fn breakdown<'t>(
    catalogue: &Catalogue,
    table: &'t Table,
    at: usize,
    cell: &FigureCell,
) -> Option<Vec<&'t FigureCell>> {
    let is_total = |words: &[String]| words.first().is_some_and(|it| it == "total" || it == "consolidated");
    let is_like = |it: &&FigureCell| it.year == cell.year && it.amount.unit() == cell.amount.unit();
    let along: Vec<&FigureCell> = table.rows[at].cells.iter().filter(is_like).collect();
    if let [_, _, .., last] = along[..] {
        return is_total(&table.columns[last.column]).then_some(along);
    }
    let is_part = |row: &&Row| {
        row.section == table.rows[at].section
            && !is_total(&row.words)
            && catalogue.mentions(&row.words).is_empty()
    };
    let start = at - table.rows[..at].iter().rev().take_while(is_part).count();
    let end = at + table.rows[at..].iter().take_while(is_part).count();
    let is_whole = (start == 0 || table.rows[start - 1].section != table.rows[at].section)
        && end > at
        && end - start > 1;
    let total = table
        .rows
        .get(end)
        .filter(|row| is_whole && is_total(&row.words) && row.section == table.rows[at].section)?;
    table.rows[start..end]
        .iter()
        .chain([total])
        .map(|row| row.cells.iter().filter(is_like).find(|it| it.column == cell.column))
        .collect()
}

pub(super) fn check(
    catalogue: &Catalogue,
    table: &Table,
    at: usize,
    cell: &FigureCell,
) -> Result<(), Missing> {
    let Some(mut cells) = breakdown(catalogue, table, at, cell) else { return Ok(()) };
    let total = cells.pop().expect("it ends with its total").amount;
    let parts: Vec<Decimal> = cells.iter().map(|it| it.amount.value).collect();
    // Each part may have been rounded.
    let slack = Decimal::from(cell.scale.unwrap_or(1)) * Decimal::from(parts.len()) / Decimal::TWO;
    let nested = sum(&parts, Decimal::from(cell.scale.unwrap_or(1)));
    if [parts.iter().sum(), nested].iter().any(|sum: &Decimal| (sum - total.value).abs() <= slack) {
        return Ok(());
    }
    let [parts, total] = [total.with(nested), total].map(|it| it.words(Wording::default()));
    let label = &table.rows[at].label;
    Err(Missing(
        Lack::Mismatch,
        format!("the parts in the table that has \"{label}\" add up to {parts}, and its total is {total}"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtotal_counts_once_whether_it_stands_above_its_parts_or_below() {
        let total =
            |parts: &[i64]| sum(&parts.iter().map(|&it| it.into()).collect::<Vec<_>>(), Decimal::ZERO);
        assert_eq!([total(&[30, 10, 20, 7]), total(&[10, 20, 30, 7])], [Decimal::from(37); 2]);
    }
}
