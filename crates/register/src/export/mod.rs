//! Hands the register over. Records are read a few at a time, so any number take the same memory.

mod entities;
mod package;
mod tables;
mod workbook;

use std::io::Write;

use affiant_declarations::flat;
use serde::Deserialize;
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use self::tables::Table;
use crate::db::sql;
use crate::record::Loaded;
use crate::{Fault, Filter, Kind, Register, Result, Review, gaps, roster};

const AT_ONCE: i64 = 200;

/// The shape of an export.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    /// One line a row, or a pack's field.
    #[default]
    Csv,
    /// A workbook of rows, gaps and sources.
    Xlsx,
    /// One record a line, as `extract` or `pack` prints it.
    Jsonl,
    /// The same as one array.
    Json,
    /// A Frictionless data package, as a ZIP file.
    Datapackage,
    /// FollowTheMoney entities, one a line.
    Ftm,
    /// The review log, as CSV.
    Reviews,
}

impl ExportFormat {
    /// A name for the file, and its media type.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Self::Csv => ("register.csv", "text/csv; charset=utf-8"),
            Self::Xlsx => {
                ("register.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
            }
            Self::Jsonl => ("register.jsonl", "application/x-ndjson"),
            Self::Json => ("register.json", "application/json"),
            Self::Datapackage => ("register.datapackage.zip", "application/zip"),
            Self::Ftm => ("register.ftm.jsonl", "application/x-ndjson"),
            Self::Reviews => ("reviews.csv", "text/csv; charset=utf-8"),
        }
    }
}

/// What to export.
#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Export {
    /// Its shape. The default is `csv`.
    #[serde(default)]
    #[param(required = false, inline)]
    pub format: ExportFormat,
    /// Declarations unless it is set. The review log is of every kind unless it is.
    pub kind: Option<Kind>,
    /// Only this period's.
    pub period: Option<String>,
    /// Only this person's.
    pub person: Option<i64>,
    /// Leave out declarations that are superseded.
    pub current: Option<bool>,
    /// Start CSV with a byte-order mark, which Excel needs to see that it is UTF-8.
    pub bom: Option<bool>,
}

/// A record as it is exported, or a line that stands for a form that never came.
struct Exported {
    kind: Option<Kind>,
    json: Value,
    documents: Vec<crate::Document>,
    reviews: Vec<Review>,
}

/// A file that is written record by record.
trait Sink: Send {
    fn record(&mut self, record: &Exported) -> Result<()>;
    fn end(self: Box<Self>) -> Result<()>;
}

type Out<'a> = &'a mut (dyn Write + Send);

struct Csv<W: Write>(Table, csv::Writer<W>);

impl<W: Write> Csv<W> {
    fn new(table: Table, out: W) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(table.columns()).map_err(written)?;
        Ok(Self(table, writer))
    }

    fn write(&mut self, record: &Exported) -> Result<()> {
        let cell = |cell: &Value| cell.as_str().map_or_else(|| flat::text(cell), flat::inert).into_owned();
        self.0
            .lines(record)
            .iter()
            .try_for_each(|line| self.1.write_record(line.iter().map(cell)).map_err(written))
    }
}

fn written(error: csv::Error) -> Fault {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => Fault::internal(format!("a line of CSV could not be written: {other:?}")),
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

/// Records as JSON, with what goes before the next and after the last.
struct Json<'a> {
    out: Out<'a>,
    is_array: bool,
    is_begun: bool,
}

impl Sink for Json<'_> {
    fn record(&mut self, record: &Exported) -> Result<()> {
        if self.is_array {
            self.out.write_all(if std::mem::replace(&mut self.is_begun, true) { b"," } else { b"[" })?;
        }
        serde_json::to_writer(&mut self.out, &record.json)?;
        Ok(self.out.write_all(b"\n")?)
    }

    fn end(self: Box<Self>) -> Result<()> {
        if self.is_array {
            self.out.write_all(if self.is_begun { b"]\n" } else { b"[]\n" })?;
        }
        Ok(())
    }
}

impl Export {
    fn sink<'a>(&self, kind: Kind, out: Out<'a>) -> Result<Box<dyn Sink + 'a>> {
        let tables = Table::of(kind);
        if self.bom == Some(true) && matches!(self.format, ExportFormat::Csv | ExportFormat::Reviews) {
            out.write_all("\u{FEFF}".as_bytes())?;
        }
        Ok(match self.format {
            ExportFormat::Csv => Box::new(Csv::new(tables[0], out)?),
            ExportFormat::Reviews => Box::new(Csv::new(Table::Reviews, out)?),
            ExportFormat::Json | ExportFormat::Jsonl => {
                Box::new(Json { out, is_array: self.format == ExportFormat::Json, is_begun: false })
            }
            ExportFormat::Xlsx => Box::new(workbook::Sheets::new(tables, out)?),
            ExportFormat::Datapackage => Box::new(package::Package::new(tables, out)?),
            ExportFormat::Ftm if kind == Kind::Declaration => Box::new(entities::Entities(out)),
            ExportFormat::Ftm => {
                return Err(Fault::invalid("only declarations can be FollowTheMoney entities"));
            }
        })
    }
}

impl Register {
    /// Writes the register as it is at one moment, with corrections, and gives the number of records.
    pub async fn export(&self, export: &Export, out: &mut (dyn Write + Send)) -> Result<usize> {
        let (mut db, kind) = (self.read().await?, export.kind.unwrap_or(Kind::Declaration));
        if kind == Kind::Declaration {
            gaps::check_period(&mut db, export.period.as_deref()).await?;
        }
        if let Some(id) = export.person
            && sql!("SELECT COUNT(*) FROM records WHERE person = ?", id).number(&mut db).await? == 0
        {
            return Err(crate::Fault::absent(format!("person {id}")));
        }
        let Export { period, person, current, .. } = export.clone();
        let own = Filter { kind: Some(kind), period, person, current, ..Filter::default() };
        let has_gaps = kind == Kind::Declaration
            && person.is_none()
            && matches!(export.format, ExportFormat::Xlsx | ExportFormat::Datapackage);
        let mut conditions = vec![match export.format {
            ExportFormat::Reviews => Filter { kind: export.kind, ..own }
                .sql()
                .join(sql!("AND r.id IN (SELECT record FROM reviews)")),
            _ => own.sql(),
        }];
        // A file that failed may be someone's form, so it is among the gaps.
        conditions.extend(has_gaps.then(|| sql!("kind = 'failure'")));
        let (mut sink, mut count) = (export.sink(kind, out)?, 0);
        for (pass, condition) in conditions.into_iter().enumerate() {
            let mut last = 0;
            loop {
                let next = sql!("r.id > ? AND", last)
                    .join(condition.clone())
                    .join(sql!("ORDER BY r.id LIMIT ?", AT_ONCE));
                let records = Loaded::all(&mut db, next).await?;
                let Some(end) = records.last() else { break };
                last = end.entry.id;
                for mut record in records {
                    let (kind, documents, reviews) =
                        (Some(record.kind), record.documents.clone(), std::mem::take(&mut record.reviews));
                    sink.record(&Exported { kind, json: record.into_json(), documents, reviews })?;
                    count += usize::from(pass == 0);
                }
            }
        }
        if let Some(roster) = roster::stored(&mut db).await?.filter(|_| has_gaps) {
            let period = gaps::period_or_latest(&mut db, export.period.as_deref()).await?;
            for absentee in roster.absentees(&mut db, period.as_deref()).await? {
                let json = serde_json::json!({"absentee": absentee, "period": period});
                sink.record(&Exported { kind: None, json, documents: Vec::new(), reviews: Vec::new() })?;
            }
        }
        sink.end().map(|()| count)
    }
}
