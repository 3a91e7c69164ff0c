//! Checks a key against itself and against the text of its form.

mod dates;
mod derived;
mod figures;
mod markup;
mod names;
mod row;
mod rules;

use serde_json::Value;

use figures::Figures;
use names::Page;
use row::Row;

/// The faults in `key`, one line of a declarations `gold.jsonl`, given the `text` of its form.
///
/// Each fault is a plain sentence that names the field and the row, counting from 1. A field left out of a
/// row is null, but a derived field that no row has is not checked.
///
/// Values are looked for anywhere in the text. So the check finds a value that the form does not print, but
/// not one keyed to the wrong row, an item left out of the key, or a silence keyed as a nil.
pub fn check_labels(key: &Value, text: &str) -> Vec<String> {
    let text = markup::plain(text);
    let (page, figures) = (Page::new(&text), Figures::new(&text));
    let mut faults = Vec::new();
    check_head(key, &text, &page, &mut faults);
    let Some(rows) = key["rows"].as_array().filter(|rows| !rows.is_empty()) else {
        faults.push("The key has no list of rows.".to_owned());
        return faults;
    };
    let rows: Vec<_> = rows.iter().zip(1..).map(|(fields, number)| Row { number, fields }).collect();
    let is_standard = derived::is_standard(&rows);
    for row in &rows {
        rules::check_row(row, is_standard, &mut faults);
        derived::check(row, &rows, is_standard, &mut faults);
        if row.text("entity").is_some_and(|entity| !page.has_name(entity)) {
            faults.push(row.fault("entity", "is not in the form"));
        }
        check_figures(row, &figures, &mut faults);
    }
    rules::check_sections(&rows, is_standard, &mut faults);
    faults
}

fn check_head(key: &Value, text: &str, page: &Page, faults: &mut Vec<String>) {
    let (declarant, date) = (&key["declarant"], &key["declared_on"]);
    if !declarant.is_null() && !declarant.as_str().is_some_and(|name| page.has_person(name)) {
        faults.push(format!("The declarant {declarant} is not in the form."));
    }
    match date.as_str().and_then(dates::parse) {
        Some(day) if dates::is_printed(day, text) => {}
        Some(_) => faults.push(format!("The declared_on date {date} is not in the form.")),
        None if date.is_null() => {}
        None => faults.push(format!("The declared_on value {date} is not a date written as YYYY-MM-DD.")),
    }
}

fn check_figures(row: &Row, figures: &Figures, faults: &mut Vec<String>) {
    let currency = row.text("currency");
    let before = faults.len();
    for field in row::AMOUNTS {
        if row.cents(field).is_some_and(|cents| !figures.has_amount(cents, currency)) {
            faults.push(row.fault(field, "is not in the form"));
        }
    }
    if faults.len() == before
        && let (Some(low), Some(high)) = (row.cents("amount_low_cents"), row.cents("amount_high_cents"))
        && !figures.has_range(low, high, currency)
    {
        let problem = format!("to amount_high_cents {high} is not a range or band that the form declares");
        faults.push(row.fault("amount_low_cents", &problem));
    }
    if let Some(percent) = row.text("percent") {
        match figures::decimal(percent) {
            Some(value) if figures.has_percent(value) => {}
            Some(_) => faults.push(row.fault("percent", "is not in the form")),
            None => faults.push(row.fault("percent", "is not a plain decimal without trailing zeros")),
        }
    }
}
