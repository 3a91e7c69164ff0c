//! A declaration's JSON as cells and words, for spreadsheets and tables.

use std::borrow::Cow;

use affiant_core::money::Currency;
use serde_json::Value;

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

/// The elements of a list, or those of their fields that `field` names, as one cell.
pub fn joined(list: &Value, field: Option<&str>, separator: &str) -> Value {
    let each = list
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| text(field.map_or(it, |field| &it[field])).replace('\n', " "));
    each.collect::<Vec<_>>().join(separator).into()
}

/// One row of a declaration.
pub fn line(declaration: &Value, row: &Value) -> Vec<Value> {
    let mut cells = FORM.map(|it| declaration[it].clone()).to_vec();
    cells.extend(ABOUT.map(|it| declaration["about"][it].clone()));
    cells.extend(ROW.map(|it| row[it].clone()));
    let details = row["details"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(heading, it)| format!("{heading}: {}", text(it)));
    cells.extend([
        details.collect::<Vec<_>>().join("; ").into(),
        joined(&row["doubts"], None, "; "),
        joined(&row["evidence"], Some("quote"), " … "),
        row["evidence"][0]["page"].clone(),
        row["evidence"][0]["locator"].clone(),
        joined(&declaration["warnings"], Some("message"), "; "),
        row["heading"].clone(),
        row["answer"].clone(),
        declaration["about"]["email"].clone(),
        declaration["form"]["id"].clone(),
        row["confidence"].clone(),
    ]);
    cells
}

/// A row's amount in words, such as "GBP 8,200" or "USD 1,001 - 15,000".
pub fn amount(row: &Value) -> Option<String> {
    let currency = row["currency"].as_str().and_then(|code| code.parse::<Currency>().ok());
    let places = currency.map_or(2, Currency::decimals);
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
    let code = currency.map(|code| format!("{code} ")).unwrap_or_default();
    Some(
        match ["amount_cents", "amount_low_cents", "amount_high_cents"]
            .map(|it| row[it].as_i64().map(grouped))
        {
            [Some(exact), ..] => format!("{code}{exact}"),
            [_, Some(low), Some(high)] => format!("{code}{low} - {high}"),
            [_, Some(low), None] => format!("{code}{low} or more"),
            [_, _, high] => format!("up to {code}{}", high?),
        },
    )
}

/// A row's amount and percentage in words.
pub fn figures(row: &Value) -> String {
    amount(row)
        .into_iter()
        .chain(row["percent"].as_str().map(|it| format!("{it}%")))
        .collect::<Vec<_>>()
        .join(", ")
}
