//! Workbooks: each sheet as a table of the cells that hold something.

mod copies;
mod excel;
mod floating;
mod number;
pub(super) mod ods;
mod worksheet;
pub(super) mod xls;
mod xls_runs;
pub(super) mod xlsx;

use affiant_core::Error;

use self::worksheet::{CellAddress, SheetCell, Worksheet};
use super::contents::Contents;
use crate::builder::Builder;
use crate::errors::empty;
use crate::limits;
use crate::model::{Document, Format, Notice, Style};

fn contents(mut sheets: Vec<Worksheet>, format: Format) -> Result<Contents, Error> {
    for sheet in &mut sheets {
        sheet.floating.sort_by_key(|it| it.0);
        let anchor = |&((row, column), _): &(CellAddress, _)| SheetCell {
            row,
            column,
            text: String::new(),
            style: Style::empty(),
            runs: Vec::new(),
        };
        sheet.cells.extend(sheet.floating.iter().map(anchor));
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        sheet.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
    if sheets.iter().all(|sheet| sheet.cells.is_empty()) {
        return Err(empty());
    }
    sheets.retain(|sheet| !sheet.cells.is_empty());
    limits::check_cells(sheets.iter().map(|sheet| sheet.rows().count() * sheet.columns().len()).sum())?;
    let (hidden, shown): (Vec<&Worksheet>, Vec<&Worksheet>) =
        sheets.iter().partition(|sheet| sheet.is_hidden);
    if !copies::any(&shown) {
        return Ok(Contents::One(Box::new(document(&sheets, shown.len() > 1, format, Vec::new()))));
    }
    let notices = Vec::from_iter(hidden.iter().map(|sheet| Notice {
        code: "hidden_sheet".into(),
        message: format!("the hidden sheet `{}` was not read; unhide it if it holds a form", sheet.name),
    }));
    let part = |sheet: &Worksheet| {
        (sheet.name.clone(), document(std::slice::from_ref(sheet), false, format, notices.clone()))
    };
    Ok(Contents::Sheets(shown.into_iter().map(part).collect()))
}

fn document(sheets: &[Worksheet], is_titled: bool, format: Format, notices: Vec<Notice>) -> Document {
    let mut builder = Builder::default();
    builder.notices = notices;
    sheets.iter().for_each(|sheet| sheet.write(&mut builder, is_titled));
    builder.finish(format)
}

/// An ISO date and time to the minute, or the date alone at midnight.
fn iso_date(moment: &str) -> String {
    match moment.split_once('T').map(|(day, time)| (day, time.get(..5).unwrap_or("00:00"))) {
        Some((day, "00:00")) => day.to_owned(),
        Some((day, time)) => format!("{day} {time}"),
        None => moment.to_owned(),
    }
}
