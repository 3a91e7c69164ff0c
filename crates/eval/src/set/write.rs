//! Writes invented forms and their key as a set.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use affiant_corpus::Form;
use serde_json::Value;

use super::lines::KEY_FILES;
use crate::problem::Problem;
use crate::rubric::{DECLARATIONS, Rubric, text_of};

const FORM_COLUMNS: [&str; 8] =
    ["id", "file", "family", "severity", "confirmed", "note", "declarant", "declared_on"];
const SLICES: [&str; 4] = ["document_type", "layout", "source", "locale"];

/// How a key is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyFormat {
    /// One line for each document.
    Jsonl,
    /// One line for each record, for a spreadsheet.
    Csv,
}

/// Writes the forms, then the key, and returns how many there are. A set that is already in the folder is
/// written over only with `replace`, or where it is the same byte for byte.
pub fn write(
    folder: &Path,
    forms: impl Iterator<Item = Form>,
    format: KeyFormat,
    replace: bool,
) -> Result<usize, Problem> {
    let taken = |file: &Path| {
        Problem::in_file(file, "this file is already there; choose an empty folder, or add --force")
    };
    let put = |file: &Path, content: &[u8]| match fs::read(file) {
        Ok(there) if there != content && !replace => Err(taken(file)),
        _ => fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(file, content))
            .map_err(|error| Problem::in_file(file, format!("it can't be written: {error}"))),
    };
    let key_file = folder.join(KEY_FILES[usize::from(format == KeyFormat::Csv)]);
    let rubric = Rubric::built_in(DECLARATIONS).expect("it is built in");
    let mut row_columns: Vec<&str> = rubric.record_fields().map(String::as_str).collect();
    row_columns.retain(|field| !["entity_norm", "held_via", "amount_basis"].contains(field));
    row_columns.splice(2..2, ["reason", "entity"]);
    let (mut key, mut count) = (Vec::new(), 0);
    for form in forms {
        put(&folder.join(&form.file), form.text.as_bytes())?;
        let added = match format {
            KeyFormat::Jsonl => writeln!(key, "{}", form.key),
            KeyFormat::Csv => csv_lines(&mut key, &form.key, &row_columns),
        };
        added.map_err(|error| Problem::in_file(&key_file, error))?;
        count += 1;
    }
    put(&key_file, &key).map(|()| count)
}

fn csv_lines(out: &mut Vec<u8>, key: &Value, row_columns: &[&str]) -> io::Result<()> {
    let is_first = out.is_empty();
    let mut out = csv::Writer::from_writer(out);
    if is_first {
        let plain = FORM_COLUMNS.iter().chain(row_columns).map(|&column| column.to_owned());
        out.write_record(plain.chain(SLICES.map(|slice| format!("slices.{slice}"))))?;
    }
    for row in key["rows"].as_array().into_iter().flatten() {
        let values = FORM_COLUMNS.iter().map(|&it| &key[it]).chain(row_columns.iter().map(|&it| &row[it]));
        out.write_record(
            values.chain(SLICES.map(|it| &key["slices"][it])).map(|it| text_of(it).unwrap_or_default()),
        )?;
    }
    out.flush()
}
