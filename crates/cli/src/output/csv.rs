//! Rows for a spreadsheet.

use std::io::{self, Write};

use affiant_declarations::flat;
use affiant_engine::Extracted;
use serde_json::Value;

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
    let json = result.as_ref().map_or_else(serde_json::to_value, serde_json::to_value)?;
    let mut writer = csv::Writer::from_writer(out);
    for row in json["rows"].as_array().map_or(&[Value::Null][..], Vec::as_slice) {
        let cells = flat::line(&json, row);
        let cells = with_error(cells.iter().collect(), [&json["error"]["code"], &json["error"]["message"]]);
        writer.write_record(cells.into_iter().map(|cell| flat::inert(&flat::text(cell)).into_owned()))?;
    }
    writer.flush()
}
