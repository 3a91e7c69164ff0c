//! One sheet of a workbook of any format, and how it is written as a table.

use crate::builder::Builder;
use crate::delimited::column_name;
use crate::model::{Kind, Style};

/// A cell that is not empty. Rows and columns count from 0.
pub(super) struct SheetCell {
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) text: String,
    pub(super) style: Style,
    /// Where parts of the text have styles of their own, those parts.
    pub(super) runs: Vec<(String, Style)>,
}

/// The row and the column of a cell.
pub(super) type CellAddress = (u32, u32);

/// Something that lies over a sheet's cells, and is read with the cell that it is anchored in.
pub(super) enum Floating {
    /// A comment or a text box.
    Text(String),
    /// A tick box or a button, with its label.
    Tick(bool, String),
    /// With its width and height in points, if they are known.
    Picture(Vec<u8>, Option<(f32, f32)>),
}

pub(super) struct Worksheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    /// In reading order.
    pub(super) cells: Vec<SheetCell>,
    pub(super) floating: Vec<(CellAddress, Floating)>,
    /// The top cell of each merged range, and its last row.
    pub(super) merges: Vec<(CellAddress, u32)>,
}

impl SheetCell {
    pub(super) fn write(&self, builder: &mut Builder, hidden: Style, over: &[&Floating]) {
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

impl Worksheet {
    pub(super) fn rows(&self) -> impl Iterator<Item = &[SheetCell]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }

    /// The columns in use. Empty rows and columns are left out, so that a stray cell far away costs little.
    pub(super) fn columns(&self) -> Vec<u32> {
        let columns: std::collections::BTreeSet<u32> = self.cells.iter().map(|cell| cell.column).collect();
        columns.into_iter().collect()
    }

    pub(super) fn write(&self, builder: &mut Builder, is_titled: bool) {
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
        let merges: rustc_hash::FxHashMap<CellAddress, u32> = self.merges.iter().copied().collect();
        for row in self.rows() {
            // A picture on rows of its own may be a table.
            let is_alone = |(place, over): &&(CellAddress, Floating)| match (row, over) {
                ([only], Floating::Picture(..)) => only.text.is_empty() && place.0 == only.row,
                _ => false,
            };
            while let Some((_, Floating::Picture(bytes, size))) = floating.next_if(is_alone) {
                builder.end_table();
                builder.locate(format!(
                    "{name}!{}{}",
                    column_name(row[0].column as usize),
                    u64::from(row[0].row) + 1
                ));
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

/// The row and column of a name such as `B3`.
pub(super) fn place(name: &str) -> Option<CellAddress> {
    let (letters, digits) = name.split_at(name.bytes().take(3).take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    digits.parse::<u32>().ok()?.checked_sub(1).zip(column.checked_sub(1))
}
