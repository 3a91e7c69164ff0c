//! A declaration's JSON as lines of cells, for spreadsheets.

use std::borrow::Cow;

use serde_json::Value;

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

/// The names of a line's cells.
pub fn columns() -> impl Iterator<Item = &'static str> {
    FORM.into_iter().chain(ABOUT).chain(ROW).chain(JOINED)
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
    ]);
    cells
}
