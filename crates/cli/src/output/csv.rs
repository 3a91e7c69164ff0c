//! Rows for a spreadsheet.

use std::io::{self, Write};

use affiant_declarations::{DeclarationData, flat};
use affiant_engine::Extracted;
use serde_json::{Value, json};

const ERROR: [&str; 2] = ["error_code", "error"];

fn with_error<T>(mut cells: Vec<T>, error: [T; 2]) -> Vec<T> {
    let at = cells.len() - flat::LAST.len();
    cells.splice(at..at, error);
    cells
}

pub(super) fn header(bom: bool, out: &mut impl Write) -> io::Result<()> {
    let names = with_error(flat::columns().collect(), ERROR);
    writeln!(out, "{}{}", if bom { "\u{FEFF}" } else { "" }, names.join(","))
}

pub(super) fn write(result: &Extracted, out: &mut Vec<u8>) -> io::Result<()> {
    let lines = match result.as_ref().map(DeclarationData::from) {
        Ok(it) => {
            it.rows.iter().map(|row| with_error(flat::line(&it, row), [Value::Null, Value::Null])).collect()
        }
        Err(it) => {
            let error = [json!(it.error().code()), json!(it.error().message())];
            vec![with_error(flat::unread(it.source(), it.part()), error)]
        }
    };
    let mut writer = csv::Writer::from_writer(out);
    for cells in lines {
        writer.write_record(cells.iter().map(|cell| flat::inert(&flat::text(cell)).into_owned()))?;
    }
    writer.flush()
}
