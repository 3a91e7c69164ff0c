//! Keys and tools' output, from JSONL, JSON or CSV, as one object for each document.

use std::path::Path;

use serde_json::Value;

use crate::problem::{Problem, Problems, read_text};
use crate::record::{Object, text};
use crate::rubric::Rubric;

pub(super) const KEY_FILES: [&str; 2] = ["gold.jsonl", "gold.csv"];

/// The CSV columns that describe a document, besides the rubric's own and the slices.
const FORM_COLUMNS: [&str; 10] =
    ["id", "file", "source", "part", "family", "severity", "confirmed", "note", "error", "latency_ms"];
const SLICE_PREFIX: &str = "slices.";

/// One document's entry.
pub(crate) struct KeyEntry {
    pub(crate) line: usize,
    pub(crate) object: Object,
    /// The line of each of its rows, in CSV.
    pub(crate) row_lines: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Lines {
    pub(crate) entries: Vec<KeyEntry>,
    /// The header, in CSV.
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) problems: Problems,
}

pub(crate) fn read(file: &Path, rubric: &Rubric) -> Result<Lines, Problem> {
    let content = read_text(file)?;
    let is_csv =
        file.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("tsv"));
    Ok(if is_csv { csv(file, &content, rubric)? } else { json(file, &content) })
}

fn json(file: &Path, content: &str) -> Lines {
    let mut lines = Lines::default();
    let values: Vec<(usize, serde_json::Result<Value>)> = match content.trim_start().starts_with('[') {
        true => match serde_json::from_str::<Vec<&serde_json::value::RawValue>>(content) {
            Ok(items) => {
                let (mut line, mut counted) = (1, 0);
                let located = |item: &serde_json::value::RawValue| {
                    let start = item.get().as_ptr() as usize - content.as_ptr() as usize;
                    line += content[std::mem::replace(&mut counted, start)..start].matches('\n').count();
                    (line, serde_json::from_str(item.get()))
                };
                items.into_iter().map(located).collect()
            }
            Err(error) => vec![(error.line(), Err(error))],
        },
        false => (1..)
            .zip(content.lines())
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(line, text)| (line, serde_json::from_str(text)))
            .collect(),
    };
    for (line, value) in values {
        let message = match value {
            Ok(Value::Object(object)) => {
                lines.entries.push(KeyEntry { line, object, row_lines: Vec::new() });
                continue;
            }
            Ok(_) => "this must be a JSON object, one for each document".to_owned(),
            Err(error) => {
                let cause = error.to_string();
                format!(
                    "this is not valid JSON: {} at column {}",
                    cause.split(" at line ").next().unwrap_or_default(),
                    error.column()
                )
            }
        };
        lines.problems.0.push(Problem::at(file, line, message));
    }
    lines
}

fn column_name(heading: &str, rubric: &Rubric) -> String {
    let heading = heading.trim();
    match rubric.fields().find(|field| field.eq_ignore_ascii_case(heading)) {
        Some(field) => field.clone(),
        None => heading.to_lowercase().replace(' ', "_"),
    }
}

fn csv(file: &Path, content: &str, rubric: &Rubric) -> Result<Lines, Problem> {
    let records = |delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(delimiter);
        reader.from_reader(content.as_bytes()).into_records().flatten()
    };
    let names =
        |record: &csv::StringRecord| record.iter().map(|it| column_name(it, rubric)).collect::<Vec<_>>();
    let is_header = |columns: &[String]| {
        columns.len() > 1 && columns.iter().any(|column| ["id", "file", "source"].contains(&column.as_str()))
    };
    // A title may stand above the header.
    let header = |delimiter| {
        records(delimiter)
            .take(10)
            .enumerate()
            .map(|(at, it)| (delimiter, at, names(&it)))
            .find(|it| is_header(&it.2))
    };
    let missing = || Problem::at(file, 1, "there is no header with an `id` or `file` column");
    let (delimiter, above, columns) = b",;\t|".iter().copied().find_map(header).ok_or_else(missing)?;

    let mut lines = Lines::default();
    let (mut line, mut counted) = (1, 0);
    for record in
        records(delimiter).skip(above + 1).filter(|it| it.iter().any(|cell| !cell.trim().is_empty()))
    {
        // A record's position is the end of the one before, ahead of any empty lines.
        let after = record.position().map_or(counted, |position| position.byte() as usize);
        let start = content.len() - content[after..].trim_start_matches(['\r', '\n']).len();
        line += content[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        let added = match record.iter().skip(columns.len()).all(|cell| cell.trim().is_empty()) {
            true => add_row(
                &mut lines.entries,
                line,
                columns.iter().zip(record.iter().chain(std::iter::repeat(""))),
                rubric,
            ),
            false => {
                Err(format!("this line has {} cells and the header has {}", record.len(), columns.len()))
            }
        };
        lines.problems.0.extend(added.err().map(|message| Problem::at(file, line, message)));
    }
    lines.columns = Some(columns);
    Ok(lines)
}

/// A document's rows stand together. Its own columns may be repeated on each, or left empty after the first.
fn add_row<'a>(
    entries: &mut Vec<KeyEntry>,
    line: usize,
    cells: impl Iterator<Item = (&'a String, &'a str)>,
    rubric: &Rubric,
) -> Result<(), String> {
    let (mut form, mut row, mut slices) = (Object::new(), Object::new(), Object::new());
    for (column, cell) in cells {
        // The apostrophe keeps a spreadsheet from running a cell as a formula.
        let cell = cell.trim();
        let cell =
            cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell);
        if let Some(slice) = column.strip_prefix(SLICE_PREFIX) {
            slices.extend((!cell.is_empty()).then(|| (slice.to_owned(), cell.into())));
        } else if FORM_COLUMNS.contains(&column.as_str()) || rubric.form_fields().any(|field| field == column)
        {
            form.insert(column.clone(), cell.into());
        } else if !cell.is_empty() {
            row.insert(column.clone(), cell.into());
        }
    }
    let continues = |entry: &KeyEntry| {
        let names: &[&str] = if text(&form, "id").is_some() { &["id"] } else { &["file", "source", "part"] };
        names.iter().all(|name| text(&form, name).is_none_or(|it| Some(it) == text(&entry.object, name)))
    };
    if !entries.last().is_some_and(continues) {
        let mut object = form.clone();
        object.extend([("slices".to_owned(), slices.into()), ("rows".to_owned(), Value::Array(Vec::new()))]);
        entries.push(KeyEntry { line, object, row_lines: Vec::new() });
    }
    let entry = entries.last_mut().expect("there is one by now");
    for (column, cell) in form.into_iter().filter(|(_, cell)| cell != "") {
        match text(&entry.object, &column) {
            Some(first) if cell != first => {
                return Err(format!(
                    "`{column}` is {cell} here and \"{first}\" on line {}, under the same id",
                    entry.line
                ));
            }
            _ => entry.object.insert(column, cell),
        };
    }
    if let Some(rows) =
        entry.object["rows"].as_array_mut().filter(|_| rubric.record_fields().any(|it| row.contains_key(it)))
    {
        rows.push(row.into());
        entry.row_lines.push(line);
    }
    Ok(())
}
