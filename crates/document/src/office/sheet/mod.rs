//! Workbooks: each sheet as a table of the cells that hold something.

mod copies;
mod excel;
mod floating;
mod number;
pub(super) mod ods;
pub(super) mod xls;
mod xls_runs;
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
    /// Where parts of the text have styles of their own, those parts.
    runs: Vec<(String, Style)>,
}

/// The row and the column of a cell.
type Place = (u32, u32);

/// Something that lies over a sheet's cells, and is read with the cell that it is anchored in.
enum Floating {
    /// A comment or a text box.
    Text(String),
    /// A tick box or a button, with its label.
    Tick(bool, String),
    /// With its width and height in points, if they are known.
    Picture(Vec<u8>, Option<(f32, f32)>),
}

struct Sheet {
    name: String,
    is_hidden: bool,
    /// In reading order.
    cells: Vec<Cell>,
    floating: Vec<(Place, Floating)>,
    /// The top cell of each merged range, and its last row.
    merges: Vec<(Place, u32)>,
}

impl Cell {
    fn write(&self, builder: &mut Builder, hidden: Style, over: &[&Floating]) {
        for over in over {
            if let Floating::Tick(is_ticked, label) = over {
                builder.text(&format!(" {} {label} ", if *is_ticked { '☒' } else { '☐' }), hidden);
            }
        }
        if self.runs.is_empty() {
            builder.lines(&self.text, self.style | hidden);
        }
        for (text, style) in &self.runs {
            for (index, line) in text.split('\n').enumerate() {
                if index > 0 {
                    builder.line_break();
                }
                builder.text(line, *style | self.style & (Style::HIDDEN | Style::REDACTED) | hidden);
            }
        }
        for over in over {
            builder.paragraph(Kind::Body, 0, false);
            match over {
                Floating::Text(text) => builder.lines(text, hidden),
                Floating::Picture(bytes, size) => crate::pasted::picture(builder, Some(bytes), *size, hidden),
                Floating::Tick(..) => {}
            }
        }
    }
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
        let mut floating = self.floating.iter().peekable();
        // For each column, the last row of the merged cell above.
        let mut merged_to: Vec<Option<u32>> = vec![None; columns.len()];
        let merges: rustc_hash::FxHashMap<Place, u32> = self.merges.iter().copied().collect();
        for row in self.rows() {
            // A picture on rows of its own may be a table.
            while let Some((_, Floating::Picture(bytes, size))) = floating.next_if(|it| {
     matches!((row, &it.1), ([only], Floating::Picture(..)) if only.text.is_empty() && it.0.0 == only.row)
  }) {
     builder.end_table();
     builder.locate(format!("{name}!{}{}", column_name(row[0].column as usize), u64::from(row[0].row) + 1));
     crate::pasted::picture(builder, Some(bytes), *size, hidden);
  }
            builder.row(false);
            let mut cells = row.iter().peekable();
            for (&column, merged_to) in columns.iter().zip(&mut merged_to) {
                builder.cell();
                if *merged_to >= Some(row[0].row) {
                    builder.cell_as_above();
                }
                if let Some(cell) = cells.next_if(|cell| cell.column == column) {
                    builder.locate(format!(
                        "{name}!{}{}",
                        column_name(column as usize),
                        u64::from(cell.row) + 1
                    ));
                    let place = (cell.row, cell.column);
                    let over: Vec<&Floating> =
                        std::iter::from_fn(|| floating.next_if(|it| it.0 == place)).map(|it| &it.1).collect();
                    cell.write(builder, hidden, &over);
                    if let Some(&last) = merges.get(&place).filter(|_| !cell.style.contains(Style::BOLD)) {
                        *merged_to = Some(last);
                    }
                }
            }
        }
        builder.end_table();
    }
}

fn contents(mut sheets: Vec<Sheet>, format: Format) -> Result<Contents, Error> {
    for sheet in &mut sheets {
        sheet.floating.sort_by_key(|it| it.0);
        let anchor = |&((row, column), _): &(Place, _)| Cell {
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
        return Err(super::empty());
    }
    sheets.retain(|sheet| !sheet.cells.is_empty());
    limits::check_cells(sheets.iter().map(|sheet| sheet.rows().count() * sheet.columns().len()).sum())?;
    let (hidden, shown): (Vec<&Sheet>, Vec<&Sheet>) = sheets.iter().partition(|sheet| sheet.is_hidden);
    if !copies::any(&shown) {
        return Ok(Contents::One(Box::new(document(&sheets, shown.len() > 1, format, Vec::new()))));
    }
    let notices = Vec::from_iter(hidden.iter().map(|sheet| Notice {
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
