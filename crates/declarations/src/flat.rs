//! A declaration as cells and words, for spreadsheets and tables.

use std::borrow::Cow;

use affiant_core::Evidence;
use affiant_core::money::Currency;
use serde_json::{Value, json};

use crate::data::{DeclarationData, RowData};
use crate::record::{Holder, InterestType, Named};

const FORM: [&str; 6] = ["source", "part", "sha256", "profile", "declarant", "declared_on"];
const ABOUT: [&str; 5] = ["reference", "role", "unit", "period_start", "period_end"];
const ROW: [&str; 18] = [
    "section",
    "section_number",
    "outcome",
    "reason",
    "holder",
    "held_via",
    "entity",
    "entity_norm",
    "match_key",
    "interest_type",
    "amount_basis",
    "amount_cents",
    "amount_low_cents",
    "amount_high_cents",
    "currency",
    "percent",
    "change",
    "changed_on",
];
const JOINED: [&str; 6] = ["details", "doubts", "quote", "page", "locator", "warnings"];
/// The last of a line's cells, which a table with columns of its own puts after those.
pub const LAST: [&str; 5] = ["heading", "answer", "email", "form", "confidence"];

/// The names of a line's cells.
pub fn columns() -> impl Iterator<Item = &'static str> {
    FORM.into_iter().chain(ABOUT).chain(ROW).chain(JOINED).chain(LAST)
}

/// The names that `holder` can have.
pub fn holders() -> Vec<&'static str> {
    Holder::ALL.iter().map(|it| it.as_str()).collect()
}

/// The names that `interest_type` can have.
pub fn interest_types() -> Vec<&'static str> {
    InterestType::ALL.iter().map(|it| it.as_str()).collect()
}

/// A cell as text.
pub fn text(cell: &Value) -> Cow<'_, str> {
    match cell {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// A cell that a spreadsheet would run as a formula gets an apostrophe, which keeps it text.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

/// Several texts as one cell.
pub fn joined(texts: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    texts.into_iter().map(|it| it.as_ref().replace('\n', " ")).collect::<Vec<_>>().join(separator)
}

/// The words of some evidence as one cell.
pub fn quotes(evidence: &[Evidence]) -> String {
    joined(evidence.iter().map(Evidence::quote), " … ")
}

/// One row of a declaration, with a cell for each of the [`columns`].
pub fn line<R>(declaration: &DeclarationData<R>, row: &RowData) -> Vec<Value> {
    let (about, first) = (&declaration.about, row.evidence.first());
    let details: Vec<String> = row.details.iter().map(|(heading, it)| format!("{heading}: {it}")).collect();
    let form: [Value; FORM.len()] = [
        json!(declaration.source),
        json!(declaration.part),
        json!(declaration.sha256),
        json!(declaration.profile),
        json!(declaration.declarant),
        json!(declaration.declared_on),
    ];
    let particulars: [Value; ABOUT.len()] = [
        json!(about.reference),
        json!(about.role),
        json!(about.unit),
        json!(about.period_start),
        json!(about.period_end),
    ];
    let own: [Value; ROW.len()] = [
        json!(row.section),
        json!(row.section_number),
        json!(row.outcome),
        json!(row.reason),
        json!(row.holder),
        json!(row.held_via),
        json!(row.entity),
        json!(row.entity_norm),
        json!(row.match_key),
        json!(row.interest_type),
        json!(row.amount_basis),
        json!(row.amount_cents),
        json!(row.amount_low_cents),
        json!(row.amount_high_cents),
        json!(row.currency),
        json!(row.percent),
        json!(row.change),
        json!(row.changed_on),
    ];
    let lists: [Value; JOINED.len()] = [
        details.join("; ").into(),
        joined(&row.doubts, "; ").into(),
        quotes(&row.evidence).into(),
        json!(first.and_then(Evidence::page)),
        json!(first.and_then(Evidence::locator)),
        joined(declaration.warnings.iter().map(|it| it.message()), "; ").into(),
    ];
    let last: [Value; LAST.len()] = [
        json!(row.heading),
        json!(row.answer),
        json!(about.email),
        json!(declaration.form.as_ref().map(|it| it.id())),
        json!(row.confidence),
    ];
    form.into_iter().chain(particulars).chain(own).chain(lists).chain(last).collect()
}

/// The line of a file, or of a part of one, that gave no declaration.
pub fn unread(source: &str, part: Option<&str>) -> Vec<Value> {
    let mut cells = vec![json!(source), json!(part)];
    cells.resize(columns().count(), Value::Null);
    cells
}

/// A row's amount in words, such as "GBP 8,200" or "USD 1,001 - 15,000".
pub fn amount(row: &RowData) -> Option<String> {
    let places = row.currency.map_or(2, Currency::decimals);
    let grouped = |minor: i64| {
        let (unit, sign) = (10_u64.pow(places), if minor < 0 { "-" } else { "" });
        let (whole, fraction) = ((minor.unsigned_abs() / unit).to_string(), minor.unsigned_abs() % unit);
        let groups: Vec<&str> = whole.as_bytes().rchunks(3).rev().flat_map(str::from_utf8).collect();
        let fraction = if fraction == 0 {
            String::new()
        } else {
            format!(".{fraction:0width$}", width = places as usize)
        };
        format!("{sign}{}{fraction}", groups.join(","))
    };
    let code = row.currency.map(|code| format!("{code} ")).unwrap_or_default();
    Some(match [row.amount_cents, row.amount_low_cents, row.amount_high_cents].map(|it| it.map(grouped)) {
        [Some(exact), ..] => format!("{code}{exact}"),
        [_, Some(low), Some(high)] => format!("{code}{low} - {high}"),
        [_, Some(low), None] => format!("{code}{low} or more"),
        [_, _, high] => format!("up to {code}{}", high?),
    })
}

/// A row's amount and percentage in words.
pub fn figures(row: &RowData) -> String {
    amount(row)
        .into_iter()
        .chain(row.percent.as_ref().map(|it| format!("{it}%")))
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_is_under_the_name_that_it_has_in_json() {
        let row = json!({"section": "land", "section_number": "4", "outcome": "EXTRACTED", "reason": "why",
            "holder": "joint", "held_via": "direct", "entity": "Fell", "entity_norm": "fell", "match_key": "fel",
            "interest_type": "gift", "amount_basis": "exact", "amount_cents": 1, "amount_low_cents": 2,
            "amount_high_cents": 3, "currency": "GBP", "percent": "5", "heading": "Land", "answer": "Fell Farm",
            "change": "addition", "changed_on": "2025-04-01", "confidence": 0.5});
        let about = json!({"reference": "E1", "email": "ada@example.org", "role": "Clerk", "unit": "Audit",
            "period_start": "2025-01-01", "period_end": "2025-12-31"});
        let whole = json!({"source": "a.zip", "part": "a.txt", "sha256": "0a", "profile": "standard",
            "reader": "rules", "declarant": "Ada Quill", "declared_on": "2025-03-17", "warnings": [],
            "about": about, "about_evidence": {}, "rows": [row]});
        let declaration: DeclarationData = serde_json::from_value(whole.clone()).unwrap();
        let cells = columns().zip(line(&declaration, &declaration.rows[0]));
        for (column, cell) in cells.filter(|it| !JOINED.contains(&it.0)) {
            let named = [&whole, &about, &row].into_iter().find_map(|it| it.get(column));
            assert_eq!(&cell, named.unwrap_or(&Value::Null), "{column}");
        }
    }
}
