//! Publishes a register: as a site, a document to print or CSV, and as a report for a board.
//!
//! All that is published is a [`public::Return`], which has no field for an original, a quote or a contact detail.

mod pages;
pub(crate) mod public;
pub(crate) mod report;

use std::collections::HashSet;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::public::{Concealed, Return};
use crate::db::{Db, Packed, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::item::mark::Decision;
use crate::lines::Lines;
use crate::list::{Filter, Page, Paging};
use crate::periods::{check_period, period_or_current};
use crate::record::cursor::Cursor;
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::record::privacy::Withheld;
use crate::words;

/// The shape of a publication.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A static site, as a ZIP file.
    #[default]
    Site,
    /// One page of HTML, to print.
    Document,
    /// One line an entry.
    Csv,
    /// One page of counts and charts, with no names.
    Report,
}

impl Shape {
    /// A name for the file, and its media type.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Self::Site => ("register-site.zip", "application/zip"),
            Self::Document => ("register.html", "text/html; charset=utf-8"),
            Self::Csv => ("register-public.csv", "text/csv; charset=utf-8"),
            Self::Report => ("board-report.html", "text/html; charset=utf-8"),
        }
    }
}

/// What to publish.
#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Publication {
    /// Its shape. The default is `site`.
    #[serde(default)]
    #[param(required = false, inline)]
    pub format: Shape,
    /// The period. The default is the current one.
    pub period: Option<String>,
    /// Its title. The default is "Register of interests".
    pub title: Option<String>,
    /// Publish returns that are not wholly reviewed too, each marked so.
    pub unreviewed: Option<bool>,
}

/// A named interest, and whether it would be published.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Listed {
    /// The declaration.
    pub declaration: Entry,
    /// To be sent back as `seen` with a `release` or a `withhold`.
    pub version: String,
    /// The row's key.
    pub item: String,
    /// The row's section.
    pub section: String,
    /// The row in words.
    pub entry: String,
    /// Why it would be left out, if it would.
    pub withheld: Option<Withheld>,
    /// What an officer decided.
    pub decision: Option<Decision>,
}

/// What a publication would hold.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Readiness {
    /// Its period.
    pub period: Option<String>,
    /// How many current returns are reviewed, and would be published.
    pub reviewed: i64,
    /// How many are not, and would be left out.
    pub unreviewed: i64,
    /// How many are undated, and so in no period's publication.
    pub undated: i64,
    /// The named interests that were asked for.
    pub entries: Page<Listed>,
}

fn current(period: &Option<String>) -> Sql {
    sql!("kind = 'declaration' AND superseded_by IS NULL AND period = ?", period)
}

/// The names that an officer has withheld in any of each person's returns.
async fn concealed(db: &mut Db) -> Result<Concealed> {
    let all = Packed::select(
        db,
        ["person", "match_key"],
        sql!("names JOIN records ON id = record WHERE withheld > 0 AND withheld = 2"),
    )
    .await?;
    Ok(all.rows().map(|[person, key]| (person.parse().ok(), key.to_owned())).collect::<HashSet<_>>())
}

impl Publication {
    fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Register of interests")
    }
}

fn csv(returns: &[Return], period: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut lines =
        Lines::new(&mut bytes, "name role period signed question answer entity type holder amount reviewed")?;
    for it in returns {
        for (heading, entry) in it
            .sections
            .iter()
            .flat_map(|(heading, entries)| entries.iter().map(move |entry| (heading, entry)))
        {
            let reviewed = if it.is_reviewed { "yes" } else { "no" };
            lines.write([
                &it.name,
                &it.role,
                period,
                &it.signed,
                heading,
                entry.answer.words(),
                &entry.entity,
                &entry.kind,
                &entry.holder,
                &entry.amount,
                reviewed,
            ])?;
        }
    }
    lines.end()?;
    Ok(bytes)
}

impl Register {
    /// The files of a publication, each with its name, and the number of returns in it. A site has several.
    pub async fn publication(&self, what: &Publication) -> Result<(Vec<(String, Vec<u8>)>, usize)> {
        let mut db = self.read().await?;
        check_period(&mut db, what.period.as_deref()).await?;
        let period = period_or_current(&mut db, what.period.as_deref()).await?;
        let name = period
            .as_deref()
            .ok_or_else(|| Fault::invalid("the register has no dated declaration to publish"))?;
        let one = |bytes: Vec<u8>| vec![(what.format.file().0.to_owned(), bytes)];
        if what.format == Shape::Report {
            let figures = report::figures(&mut db, name).await?;
            return Ok((one(figures.page(what.title()).into()), figures.returns as usize));
        }
        let (concealed, mut returns) = (concealed(&mut db).await?, Vec::new());
        let only_reviewed = sql!(if what.unreviewed == Some(true) { "" } else { "AND status = 'reviewed'" });
        let mut records = Cursor::new(current(&period).join(only_reviewed));
        while let Some(record) = records.next(&mut db).await? {
            returns.push(Return::of(&record, &concealed));
        }
        if returns.is_empty() {
            return Err(Fault::invalid(format!(
                "no return for {name} is wholly reviewed yet, so there is nothing to publish"
            )));
        }
        returns.sort_by(|a, b| (&a.order, &a.signed).cmp(&(&b.order, &b.signed)));
        let all = sql!("SELECT COUNT(*) FROM records WHERE").join(current(&period)).number(&mut db).await?;
        let cover =
            pages::Cover { title: what.title(), period: name, left_out: all as usize - returns.len() };
        let files = match what.format {
            Shape::Document => one(cover.document(&returns).into()),
            Shape::Csv => one(csv(&returns, name)?),
            _ => cover
                .site(&returns)
                .into_iter()
                .map(|it| (it.0, it.1.into()))
                .chain([("register.csv".to_owned(), csv(&returns, name)?)])
                .collect(),
        };
        Ok((files, returns.len()))
    }

    /// Writes a publication as one file, which for a site is a ZIP file. Gives the number of returns in it.
    pub async fn publish(&self, what: &Publication, mut out: impl Write) -> Result<usize> {
        let (files, count) = self.publication(what).await?;
        if what.format != Shape::Site {
            return Ok(out.write_all(&files[0].1).map(|()| count)?);
        }
        let mut zip = ZipWriter::new_stream(out);
        for (name, bytes) in files {
            zip.start_file(name, SimpleFileOptions::default()).map_err(io::Error::from)?;
            zip.write_all(&bytes)?;
        }
        Ok(zip.finish().map(|_| count).map_err(io::Error::from)?)
    }

    /// What a period's publication would hold. It lists the withheld entries, or with a `name` all of those people's.
    pub async fn readiness(
        &self,
        period: Option<&str>,
        name: Option<&str>,
        paging: Paging,
    ) -> Result<Readiness> {
        let mut db = self.read().await?;
        check_period(&mut db, period).await?;
        let (period, concealed) = (period_or_current(&mut db, period).await?, concealed(&mut db).await?);
        let counts =
            sql!("SELECT COUNT(CASE WHEN status = 'reviewed' THEN 1 END), COUNT(*) FROM records WHERE")
                .join(current(&period));
        let (reviewed, all): (i64, i64) = counts.first(&mut db).await?.unwrap_or_default();
        let from = sql!("FROM names WHERE period = ? AND", &period).join(match name {
            Some(name) => sql!("record IN (SELECT id FROM records WHERE kind = 'declaration' AND")
                .join(Filter { name: Some(name.into()), current: Some(true), ..Filter::default() }.sql())
                .join(sql!(")")),
            None => sql!(
                "withheld > 0 AND record NOT IN (SELECT id FROM records WHERE superseded_by IS NOT NULL)"
            ),
        });
        let total = sql!("SELECT COUNT(*)").join(from.clone()).number(&mut db).await?;
        let places: Vec<(i64, i64)> = sql!("SELECT record, position")
            .join(from)
            .join(sql!("ORDER BY record, position"))
            .join(paging.sql())
            .all(&mut db)
            .await?;
        let records = Loaded::all(&mut db, sql!("r.id IN").list(places.iter().map(|it| it.0))).await?;
        let listed = |&(id, position): &(i64, i64)| {
            let record = records.iter().find(|it| it.entry.id == id)?;
            let row = record.rows().nth(position as usize)?;
            Some(Listed {
                declaration: record.entry.clone(),
                version: record.version(),
                item: row.item.key.clone(),
                section: row.section.clone(),
                entry: words::row(&row),
                withheld: public::why_withheld(record, row, &concealed),
                decision: row.item.publication.clone(),
            })
        };
        let undated = sql!("SELECT COUNT(*) FROM records WHERE")
            .join(current(&Some("undated".into())))
            .number(&mut db)
            .await?;
        let entries = paging.page(places.iter().filter_map(listed).collect(), total as usize);
        Ok(Readiness { period, reviewed, unreviewed: all - reviewed, undated, entries })
    }
}
