//! Hands the register over. Records are read a few at a time, so any number take the same memory.

mod chase;
mod delimited;
mod entities;
mod golden;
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
use crate::periods::{check_period, period_or_current};
use crate::record::cursor::Cursor;
use crate::record::reviewed::{DeclarationRecord, PackRecord, Record};
use crate::roster::member;
use crate::{gaps, round_changes};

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
    /// Who owes a return or an answer, with their e-mail addresses, as CSV.
    Chase,
    /// What changed for everyone since their last return, as CSV.
    Changes,
    /// The reviewed declarations as a golden set, in a ZIP file.
    Golden,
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
            Self::Chase => ("chase-list.csv", "text/csv; charset=utf-8"),
            Self::Changes => ("changes.csv", "text/csv; charset=utf-8"),
            Self::Golden => ("golden-set.zip", "application/zip"),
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
            _ => return Err(Fault::invalid("only declarations can be exported in that format")),
        })
    }
}

/// Writes the records that meet a condition, and gives their number.
async fn drain(db: &mut Db, condition: Sql, sink: &mut dyn Sink) -> Result<usize> {
    let (mut records, mut count) = (Cursor::new(condition), 0);
    while let Some(mut record) = records.next(db).await? {
        let (documents, reviews) = (record.documents.clone(), std::mem::take(&mut record.reviews));
        sink.record(&Exported::Record { record: record.into(), documents, reviews })?;
        count += 1;
    }
    Ok(count)
}

impl Register {
    /// Writes the register as it is at one moment, with corrections, and gives the number of records.
    pub async fn export(&self, export: &Export, out: &mut (dyn Write + Send)) -> Result<usize> {
        let (mut db, kind) = (self.read().await?, export.kind.unwrap_or(Kind::Declaration));
        let own = export.filter(&mut db, kind).await?;
        let (period, is_declarations) = (export.period.as_deref(), kind == Kind::Declaration);
        let condition = match export.format {
            ExportFormat::Chase if is_declarations => return chase::write(&mut db, period, out).await,
            ExportFormat::Changes if is_declarations => {
                return round_changes::write(&mut db, period, out).await;
            }
            ExportFormat::Golden if is_declarations => {
                self.check_whole()?;
                return golden::write(&mut db, own.sql(), out).await;
            }
            ExportFormat::Reviews => Filter { kind: export.kind, ..own }
                .sql()
                .join(sql!("AND r.id IN (SELECT record FROM reviews)")),
            _ => own.sql(),
        };
        let mut sink = export.sink(kind, out)?;
        let count = drain(&mut db, condition, &mut *sink).await?;
        let has_gaps = kind == Kind::Declaration
            && export.person.is_none()
            && matches!(export.format, ExportFormat::Xlsx | ExportFormat::Datapackage);
        if has_gaps {
            // A file that failed may be someone's form, so it is among the gaps.
            drain(&mut db, sql!("kind = 'failure'"), &mut *sink).await?;
            // So are the gaps of an undated form, which may be for this period.
            let mut undated =
                Cursor::new(sql!("kind = 'declaration' AND period = 'undated' AND period <> ?", period));
            while let Some(record) = undated.next(&mut db).await? {
                sink.record(&Exported::Gaps(record.into()))?;
            }
            if let Some(roster) = member::stored(&mut db).await? {
                let period = period_or_current(&mut db, period).await?;
                for who in gaps::absentees(&mut db, &roster, period.as_deref()).await? {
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
