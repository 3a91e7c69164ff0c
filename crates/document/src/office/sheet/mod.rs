//! Workbooks: each sheet as a table of the cells that hold something.

mod copies;
mod excel;
mod number;
pub(super) mod ods;
pub(super) mod xls;
pub(super) mod xlsx;

use affiant_core::Error;

use super::Contents;
use crate::builder::Builder;
use crate::delimited::column_name;
use crate::limits;
use crate::model::{Document, Format, Kind, Notice, Style};

/// A cell that is not empty. Rows and columns count from 0.
struct Cell {
    row: u32,
    column: u32,
    text: String,
    style: Style,
}

struct Sheet {
    name: String,
    is_hidden: bool,
    /// In reading order.
    cells: Vec<Cell>,
}

impl Sheet {
    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }

    /// The columns in use. Empty rows and columns are left out, so that a stray cell far away costs little.
    fn columns(&self) -> Vec<u32> {
        let columns: std::collections::BTreeSet<u32> = self.cells.iter().map(|cell| cell.column).collect();
        columns.into_iter().collect()
    }

    fn write(&self, builder: &mut Builder, is_titled: bool) {
        let hidden = if self.is_hidden { Style::HIDDEN } else { Style::empty() };
        if is_titled {
            builder.locate(self.name.clone());
            builder.paragraph(Kind::Heading(1), 0, true);
            builder.text(&self.name, hidden);
        }
        let is_plain = self.name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let name = if is_plain { self.name.clone() } else { format!("'{}'", self.name.replace('\'', "''")) };
        let columns = self.columns();
        builder.table();
        for row in self.rows() {
            builder.row(false);
            let mut cells = row.iter().peekable();
            for &column in &columns {
                builder.cell();
                if let Some(cell) = cells.next_if(|cell| cell.column == column) {
                    builder.locate(format!(
                        "{name}!{}{}",
                        column_name(column as usize),
                        u64::from(cell.row) + 1
                    ));
                    builder.lines(&cell.text, cell.style | hidden);
                }
            }
        }
        builder.end_table();
    }
}

fn contents(mut sheets: Vec<Sheet>, format: Format, mut notices: Vec<Notice>) -> Result<Contents, Error> {
    for sheet in &mut sheets {
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        sheet.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
    if sheets.iter().all(|sheet| sheet.cells.is_empty()) {
        return Err(super::empty());
    }
    sheets.retain(|sheet| !sheet.cells.is_empty());
    limits::check_cells(sheets.iter().map(|sheet| sheet.rows().count() * sheet.columns().len()).sum())?;
    let (hidden, shown): (Vec<&Sheet>, Vec<&Sheet>) = sheets.iter().partition(|sheet| sheet.is_hidden);
    if !copies::any(&shown) {
        return Ok(Contents::One(Box::new(document(&sheets, shown.len() > 1, format, notices))));
    }
    notices.extend(hidden.iter().map(|sheet| Notice {
        code: "hidden_sheet".into(),
        message: format!("the hidden sheet `{}` was not read; unhide it if it holds a form", sheet.name),
    }));
    let part = |sheet: &Sheet| {
        (sheet.name.clone(), document(std::slice::from_ref(sheet), false, format, notices.clone()))
    };
    Ok(Contents::Sheets(shown.into_iter().map(part).collect()))
}

fn document(sheets: &[Sheet], is_titled: bool, format: Format, notices: Vec<Notice>) -> Document {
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
