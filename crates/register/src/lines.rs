//! Writes CSV for people to open in a spreadsheet, in which text stays text.

use std::io::Write;

use affiant_declarations::flat;

use crate::fault::Result;

pub(crate) struct Lines<W: Write>(csv::Writer<W>);

impl<W: Write> Lines<W> {
    /// Starts with a byte-order mark, which Excel needs, and the columns, which have spaces between them.
    pub(crate) fn new(mut out: W, columns: &str) -> Result<Self> {
        out.write_all("\u{FEFF}".as_bytes())?;
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.split(' '))?;
        Ok(Self(writer))
    }

    pub(crate) fn write<const N: usize>(&mut self, cells: [&str; N]) -> Result<()> {
        Ok(self.0.write_record(cells.map(|it| flat::inert(it).into_owned()))?)
    }

    pub(crate) fn end(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}
