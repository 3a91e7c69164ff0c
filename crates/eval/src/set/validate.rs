//! From a key's entry to a case, with everything that is wrong with it.

use std::path::Path;

use serde_json::Value;

use super::case::Case;
use super::lines::KeyEntry;
use crate::hash::sha256;
use crate::normalise::Step;
use crate::record::{Object, Record, text};
use crate::rubric::{DECLARATIONS, Rubric, text_of};

/// A line, and what is wrong on it.
type Fault = (usize, String);

/// A CSV key is held only to the values that it has columns for.
pub(super) fn columns(rubric: &mut Rubric, columns: &[String]) -> Result<(), String> {
    let has = |field: &str| columns.iter().any(|column| column == field);
    let is_derived = rubric.kind == DECLARATIONS;
    let known = |field: &String| match field.as_str() {
        _ if has(field) => true,
        "entity_norm" => is_derived && has("entity"),
        "held_via" => is_derived,
        "amount_basis" | "amount_low_cents" | "amount_high_cents" => is_derived && has("amount_cents"),
        _ => false,
    };
    if let Some(field) = rubric.identity.iter().find(|field| !known(field)) {
        return Err(format!("the header has no `{field}` column, which tells records apart"));
    }
    [&mut rubric.values, &mut rubric.form_values, &mut rubric.also_report]
        .into_iter()
        .for_each(|it| it.retain(known));
    Ok(())
}

pub(super) fn case(entry: KeyEntry, rubric: &Rubric, key_file: &Path) -> (Case, Vec<Fault>) {
    let KeyEntry { line, object: key, row_lines } = entry;
    let mut faults = Vec::new();
    let mut checked = |result: Result<(), String>| faults.extend(result.err().map(|message| (line, message)));
    let file = text(&key, "file").unwrap_or_default();
    let part = text(&key, "part");
    let named = || part.as_ref().map_or_else(|| file.clone(), |part| format!("{file} > {part}"));
    let id = text(&key, "id").unwrap_or_else(named);
    let mut case = Case { id, family: text(&key, "family"), line, file, part, ..Case::default() };

    checked(document_hash(&case.file, key_file).map(|hash| case.sha256 = hash));
    checked(text(&key, "severity").map(|it| it.parse()).transpose().map(|severity| case.severity = severity));
    checked(confirmed(&key).map(|confirmed| case.confirmed = confirmed));
    checked(match key.get("slices") {
        Some(Value::Object(slices)) => {
            case.slices =
                slices.iter().filter_map(|(name, value)| Some((name.clone(), text_of(value)?))).collect();
            Ok(())
        }
        None | Some(Value::Null) => Ok(()),
        Some(_) => Err("`slices` must be an object, such as {\"locale\": \"en-GB\"}".to_owned()),
    });
    for field in rubric.form_fields() {
        checked(key.get(field).and_then(|value| rubric.fault(field, value)).map_or(Ok(()), Err));
    }
    match key.get("rows").and_then(Value::as_array) {
        Some(rows) if rows.is_empty() && rubric.group.is_some() => {
            faults.push((line, "there are no rows; an unanswered section has a NOT_STATED row".to_owned()));
        }
        Some(rows) => {
            for (at, row) in rows.iter().enumerate() {
                let place = |message| match row_lines.get(at) {
                    Some(&line) => (line, message),
                    None => (line, format!("row {}: {message}", at + 1)),
                };
                faults.extend(row_faults(row, rubric).into_iter().map(place));
            }
        }
        None => faults.push((line, "`rows` must be there, as a list of the document's records".to_owned())),
    }
    (Case { key, ..case }, faults)
}

fn document_hash(file: &str, key_file: &Path) -> Result<String, String> {
    if file.is_empty() {
        return Err("`file` must give the document's path, relative to the key".to_owned());
    }
    std::fs::read(key_file.with_file_name("").join(file)).map(sha256).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => {
            format!("the form `{file}` is missing; paths are relative to the key")
        }
        _ => format!("the form `{file}` can't be opened: {error}"),
    })
}

fn confirmed(key: &Object) -> Result<bool, String> {
    match text(key, "confirmed").map(|it| it.to_lowercase()).as_deref() {
        None | Some("true" | "yes") => Ok(true),
        Some("false" | "no") => Ok(false),
        Some(other) => Err(format!("`confirmed` is `{other}`, and must be true or false")),
    }
}

fn row_faults(row: &Value, rubric: &Rubric) -> Vec<String> {
    let Some(row) = row.as_object() else { return vec!["a row must be an object".to_owned()] };
    let record = Record::new(rubric, row);
    let required = [&rubric.group, &rubric.outcome].into_iter().flatten();
    let missing =
        required.filter(|field| record.get(field).is_none()).map(|field| format!("`{field}` is missing"));
    let mut faults: Vec<String> =
        missing.chain(row.iter().filter_map(|(field, value)| rubric.fault(field, value))).collect();
    if faults.is_empty() && rubric.identity.iter().all(|field| record.get(field).is_none()) {
        faults.push(format!("the row has none of the identity fields: {}", rubric.identity.join(", ")));
    }
    faults
}

/// A declaration's key with JSON's types, which CSV does not have.
pub(super) fn typed(key: &Object) -> Value {
    let mut key = Value::Object(key.clone());
    if let Some(date) = key.get_mut("declared_on") {
        *date = text_of(date).and_then(|text| Step::Date.apply(&text).ok()).into();
    }
    let rows = key["rows"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
    for (field, value) in rows.flatten() {
        let number = || Step::Number.apply(&text_of(value)?).ok();
        if field.ends_with("_cents") {
            *value = number().and_then(|it| it.parse::<i64>().ok()).into();
        } else if field == "percent" {
            *value = number().into();
        }
    }
    key
}
