//! Hands the register over. Records are read a few at a time, so any number take the same memory.

mod delimited;
mod entities;
mod json;
mod package;
mod sink;
mod tables;
mod workbook;

use std::io::Write;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use self::delimited::Csv;
use self::json::Json;
use self::sink::{Exported, Out, Sink};
use self::tables::Table;
use crate::db::{Db, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::kind::Kind;
use crate::list::Filter;
use crate::periods::{check_period, period_or_latest};
use crate::record::loaded::Loaded;
use crate::record::reviewed::{DeclarationRecord, PackRecord, Record};
use crate::roster;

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

impl Export {
    /// Its records of one kind. A period or a person that the register lacks is refused.
    async fn filter(&self, db: &mut Db, kind: Kind) -> Result<Filter> {
        let Self { period, person, current, .. } = self.clone();
        if kind == Kind::Declaration {
            check_period(db, period.as_deref()).await?;
        }
        if let Some(id) = person
            && sql!("SELECT COUNT(*) FROM records WHERE person = ?", id).number(db).await? == 0
        {
            return Err(Fault::absent(format!("person {id}")));
        }
        Ok(Filter { kind: Some(kind), period, person, current, ..Filter::default() })
    }

    fn sink<'a>(&self, kind: Kind, out: Out<'a>) -> Result<Box<dyn Sink + 'a>> {
        let tables = Table::of(kind);
        if self.bom == Some(true) && matches!(self.format, ExportFormat::Csv | ExportFormat::Reviews) {
            out.write_all("\u{FEFF}".as_bytes())?;
        }
        Ok(match self.format {
            ExportFormat::Csv => Box::new(Csv::new(tables[0], out)?),
            ExportFormat::Reviews => Box::new(Csv::new(Table::Reviews, out)?),
            ExportFormat::Json | ExportFormat::Jsonl => {
                Box::new(Json::new(out, self.format == ExportFormat::Json))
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

/// The records that meet a condition, in the order of their ids.
struct Cursor {
    condition: Sql,
    last: i64,
    loaded: std::vec::IntoIter<Loaded>,
}

impl Cursor {
    fn new(condition: Sql) -> Self {
        Self { condition, last: 0, loaded: Vec::new().into_iter() }
    }

    async fn next(&mut self, db: &mut Db) -> Result<Option<Loaded>> {
        if self.loaded.len() == 0 {
            let next = sql!("r.id > ? AND", self.last).join(self.condition.clone());
            self.loaded =
                Loaded::all(db, next.join(sql!("ORDER BY r.id LIMIT ?", AT_ONCE))).await?.into_iter();
        }
        Ok(self.loaded.next().inspect(|it| self.last = it.entry.id))
    }

    /// Writes them all, and gives their number.
    async fn drain(mut self, db: &mut Db, sink: &mut dyn Sink) -> Result<usize> {
        let mut count = 0;
        while let Some(mut record) = self.next(db).await? {
            let (documents, reviews) = (record.documents.clone(), std::mem::take(&mut record.reviews));
            sink.record(&Exported::Record { record: record.into(), documents, reviews })?;
            count += 1;
        }
        Ok(count)
    }
}

impl Register {
    /// Writes the register as it is at one moment, with corrections, and gives the number of records.
    pub async fn export(&self, export: &Export, out: &mut (dyn Write + Send)) -> Result<usize> {
        let (mut db, kind) = (self.read().await?, export.kind.unwrap_or(Kind::Declaration));
        let own = export.filter(&mut db, kind).await?;
        let condition = match export.format {
            ExportFormat::Reviews => Filter { kind: export.kind, ..own }
                .sql()
                .join(sql!("AND r.id IN (SELECT record FROM reviews)")),
            _ => own.sql(),
        };
        let mut sink = export.sink(kind, out)?;
        let count = Cursor::new(condition).drain(&mut db, &mut *sink).await?;
        let has_gaps = kind == Kind::Declaration
            && export.person.is_none()
            && matches!(export.format, ExportFormat::Xlsx | ExportFormat::Datapackage);
        if has_gaps {
            // A file that failed may be someone's form, so it is among the gaps.
            Cursor::new(sql!("kind = 'failure'")).drain(&mut db, &mut *sink).await?;
            if let Some(roster) = roster::stored(&mut db).await? {
                let period = period_or_latest(&mut db, export.period.as_deref()).await?;
                for who in roster.absentees(&mut db, period.as_deref()).await? {
                    sink.record(&Exported::Absentee { who, period: period.clone() })?;
                }
            }
        }
        sink.end().map(|()| count)
    }

    /// Calls `each` with the records that `which` would export as JSON, and gives their number.
    ///
    /// They are those of one moment, in the order of their ids. `format` and `bom` play no part. The first
    /// fault that `each` gives ends the reading.
    pub async fn records(&self, which: &Export, mut each: impl FnMut(Record) -> Result<()>) -> Result<usize> {
        let (mut db, kind) = (self.read().await?, which.kind.unwrap_or(Kind::Declaration));
        let (mut cursor, mut count) = (Cursor::new(which.filter(&mut db, kind).await?.sql()), 0);
        while let Some(record) = cursor.next(&mut db).await? {
            each(record.into())?;
            count += 1;
        }
        Ok(count)
    }

    /// The declarations among the [`records`](Self::records), whatever `kind` is asked for.
    pub async fn declarations(
        &self,
        which: &Export,
        mut each: impl FnMut(DeclarationRecord) -> Result<()>,
    ) -> Result<usize> {
        let which = Export { kind: Some(Kind::Declaration), ..which.clone() };
        self.records(&which, |it| if let Record::Declaration(it) = it { each(*it) } else { Ok(()) }).await
    }

    /// The packs among the [`records`](Self::records), whatever `kind` is asked for.
    pub async fn packs(
        &self,
        which: &Export,
        mut each: impl FnMut(PackRecord) -> Result<()>,
    ) -> Result<usize> {
        let which = Export { kind: Some(Kind::Pack), ..which.clone() };
        self.records(&which, |it| if let Record::Pack(it) = it { each(*it) } else { Ok(()) }).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::{FORMAT, Location};
    use crate::item::mark::Verdict;

    /// A copy of the register that is kept of a format, which has reviews of every sort.
    async fn of_format(format: i64) -> (Register, tempfile::TempDir) {
        let (folder, fixtures) = (tempfile::tempdir().unwrap(), "../affiant/tests/fixtures");
        let stored = format!("{}/{fixtures}/register-{format}/register.sqlite", env!("CARGO_MANIFEST_DIR"));
        std::fs::write(folder.path().join("register.sqlite"), std::fs::read(stored).unwrap()).unwrap();
        (Register::open(&Location::Folder(folder.path().into())).await.unwrap(), folder)
    }

    #[tokio::test]
    async fn records_are_what_an_export_prints_both_ways() {
        for format in 1..=FORMAT {
            let (register, _folder) = of_format(format).await;
            for kind in [Kind::Declaration, Kind::Pack, Kind::Filing, Kind::Failure] {
                let which = Export { format: ExportFormat::Jsonl, kind: Some(kind), ..Export::default() };
                let (mut printed, mut records) = (Vec::new(), Vec::new());
                let count = register.export(&which, &mut printed).await.unwrap();
                let keep = |it| {
                    records.push(it);
                    Ok(())
                };
                assert_eq!(register.records(&which, keep).await, Ok(count));
                assert!(count > 0);
                for (line, record) in str::from_utf8(&printed).unwrap().lines().zip(records) {
                    let back: Record = serde_json::from_str(line).unwrap();
                    assert_eq!((back.kind(), &back), (kind, &record));
                    assert_eq!(serde_json::to_string(&back).unwrap(), line);
                }
            }
        }
    }

    #[tokio::test]
    async fn declarations_and_packs_come_with_their_reviews_until_a_fault() {
        let ((register, _folder), all) = (of_format(FORMAT).await, Export::default());
        let first = |it: DeclarationRecord| {
            let row = &it.declaration.rows[0];
            assert_eq!(
                (it.register.id, row.amount_cents, row.verdict()),
                (1, Some(825_000), Some(Verdict::Corrected))
            );
            Err(Fault::invalid("enough"))
        };
        assert_eq!(register.declarations(&all, first).await, Err(Fault::invalid("enough")));
        let only = |it: PackRecord| {
            let chosen = &it.fields["vehicle_details.vrm"];
            assert_eq!((chosen.value.as_str(), chosen.verdict()), (Some("LD21 VNX"), Some(Verdict::Chosen)));
            assert_eq!(it.conflicts[0].winner.as_deref(), Some("examples/packs/motor/doc2.pdf"));
            Ok(())
        };
        assert_eq!(register.packs(&all, only).await, Ok(1));
    }
}
