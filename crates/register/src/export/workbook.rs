//! An Excel workbook with a sheet for each table. Text is only ever written as text.

use rust_xlsxwriter::{Color, ExcelDateTime, Format, Workbook, XlsxError};
use serde_json::Value;

use super::sink::{Exported, Out, Sink};
use super::tables::Table;
use crate::fault::{Fault, Result};

/// Excel's limit, which it counts in UTF-16 units.
const LONGEST_CELL: usize = 32_767 / 2;
const WIDE: [&str; 12] = [
    "source",
    "declarant",
    "name",
    "entity",
    "quote",
    "words",
    "field",
    "value",
    "about",
    "error",
    "heading",
    "answer",
];

pub(super) struct Sheets<'a> {
    book: Workbook,
    /// Each table, with its columns and the number of its last line.
    tables: Vec<(Table, Vec<&'static str>, u32)>,
    /// For text, for a day, for an unanswered section and for a reviewer's change.
    looks: [Format; 4],
    out: Out<'a>,
}

impl From<XlsxError> for Fault {
    fn from(error: XlsxError) -> Self {
        match error {
            XlsxError::IoError(error) => error.into(),
            XlsxError::RowColumnLimitError => {
                Self::invalid("a sheet holds 1,048,576 lines and this is more; export one period, or CSV")
            }
            other => Self::internal(format!("the workbook could not be written: {other}")),
        }
    }
}

impl<'a> Sheets<'a> {
    pub(super) fn new(tables: &[Table], out: Out<'a>) -> Result<Self> {
        let (mut book, heading) =
            (Workbook::new(), Format::new().set_bold().set_background_color(Color::RGB(0xE7ECEF)));
        let tables: Vec<_> = tables.iter().map(|&table| (table, table.columns(), 0)).collect();
        for (table, columns, _) in &tables {
            let sheet = book
                .add_worksheet_with_constant_memory()?
                .set_name(table.about().0)?
                .set_freeze_panes(1, 0)?;
            for (at, name) in (0..).zip(columns) {
                sheet.set_column_width(
                    at,
                    if WIDE.contains(name) { 34 } else { name.len().max(12) as u32 + 4 },
                )?;
                sheet.write_string_with_format(0, at, *name, &heading)?;
            }
        }
        let filled = |colour| Format::new().set_bold().set_background_color(Color::RGB(colour));
        Ok(Self {
            book,
            tables,
            looks: [
                Format::new(),
                Format::new().set_num_format("yyyy-mm-dd"),
                filled(0xFFE3A3),
                filled(0xDDE3FF),
            ],
            out,
        })
    }
}

impl Sink for Sheets<'_> {
    fn record(&mut self, record: &Exported) -> Result<()> {
        let [plain, day, unanswered, changed] = &self.looks;
        for (index, (table, columns, last)) in self.tables.iter_mut().enumerate() {
            let sheet = self.book.worksheet_from_index(index)?;
            for line in table.lines(record) {
                *last += 1;
                for ((at, cell), column) in (0..).zip(&line).zip(&*columns) {
                    let (text, number) = match cell {
                        Value::String(text) => {
                            (text.as_str(), text.parse().ok().filter(|_| *column == "percent"))
                        }
                        other => ("", other.as_f64()),
                    };
                    let date = (Table::type_of(column) == "date")
                        .then(|| ExcelDateTime::parse_from_str(text).ok())
                        .flatten();
                    let look = match (*column, text) {
                        ("outcome", "NOT_STATED") => unanswered,
                        ("review", "corrected" | "added" | "chosen" | "flagged") => changed,
                        _ => plain,
                    };
                    match (number, date) {
                        (Some(number), _) => sheet.write_number(*last, at, number)?,
                        (_, Some(date)) => sheet.write_datetime_with_format(*last, at, date, day)?,
                        _ if text.is_empty() => continue,
                        _ => sheet.write_string_with_format(
                            *last,
                            at,
                            text.chars().take(LONGEST_CELL).collect::<String>(),
                            look,
                        )?,
                    };
                }
            }
        }
        Ok(())
    }

    fn end(mut self: Box<Self>) -> Result<()> {
        for (index, (_, columns, last)) in self.tables.iter().enumerate() {
            self.book.worksheet_from_index(index)?.autofilter(0, 0, *last, columns.len() as u16 - 1)?;
        }
        Ok(self.book.save_to_writer(self.out)?)
    }
}
