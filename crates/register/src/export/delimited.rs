//! A table as CSV, in which text stays text.

use std::io::Write;

use affiant_declarations::flat;
use serde_json::Value;

use super::sink::{Exported, Out, Sink};
use super::tables::Table;
use crate::fault::Result;

pub(super) struct Csv<W: Write>(pub(super) Table, pub(super) csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub(super) fn new(table: Table, out: W) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(table.columns())?;
        Ok(Self(table, writer))
    }

    pub(super) fn write(&mut self, record: &Exported) -> Result<()> {
        let cell = |cell: &Value| cell.as_str().map_or_else(|| flat::text(cell), flat::inert).into_owned();
        self.0.lines(record).iter().try_for_each(|line| Ok(self.1.write_record(line.iter().map(cell))?))
    }
}

impl Sink for Csv<Out<'_>> {
    fn record(&mut self, record: &Exported) -> Result<()> {
        self.write(record)
    }

    fn end(mut self: Box<Self>) -> Result<()> {
        Ok(self.1.flush()?)
    }
}
