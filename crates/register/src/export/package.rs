//! A Frictionless data package: a ZIP file of CSV tables, and `datapackage.json`, which describes them.

use std::fs::File;
use std::io::{self, Seek};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::delimited::Csv;
use super::sink::{Exported, Out, Sink};
use super::tables::Table;
use crate::clock::now;
use crate::fault::Result;

/// The tables wait in temporary files, since an archive takes them one after another.
pub(super) struct Package<'a>(Vec<Csv<File>>, Out<'a>);

impl<'a> Package<'a> {
    pub(super) fn new(tables: &[Table], out: Out<'a>) -> Result<Self> {
        Ok(Self(
            tables.iter().map(|&table| Csv::new(table, tempfile::tempfile()?)).collect::<Result<_>>()?,
            out,
        ))
    }
}

fn resource(table: Table) -> Value {
    let (name, description) = table.about();
    let fields: Value =
        table.columns().into_iter().map(|name| json!({"name": name, "type": Table::type_of(name)})).collect();
    json!({"name": name, "description": description, "path": format!("{name}.csv"), "profile": "tabular-data-resource",
        "format": "csv", "mediatype": "text/csv", "encoding": "utf-8", "schema": {"fields": fields}})
}

impl Sink for Package<'_> {
    fn record(&mut self, record: &Exported) -> Result<()> {
        self.0.iter_mut().try_for_each(|table| table.write(record))
    }

    fn end(self: Box<Self>) -> Result<()> {
        let (mut zip, options) = (ZipWriter::new_stream(self.1), SimpleFileOptions::default());
        let resources: Value = self.0.iter().map(|it| resource(it.0)).collect();
        let descriptor = json!({"name": "affiant-register", "profile": "tabular-data-package", "created": now(), "resources": resources});
        zip.start_file("datapackage.json", options).map_err(io::Error::from)?;
        serde_json::to_writer_pretty(&mut zip, &descriptor)?;
        for Csv(table, writer) in self.0 {
            let mut file = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
            let is_large = file.stream_position()? > u64::from(u32::MAX / 2);
            zip.start_file(format!("{}.csv", table.about().0), options.large_file(is_large))
                .map_err(io::Error::from)?;
            file.rewind()?;
            io::copy(&mut file, &mut zip)?;
        }
        Ok(zip.finish().map(drop).map_err(io::Error::from)?)
    }
}
