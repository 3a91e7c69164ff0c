//! Lists of records, and their counts.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::db::{Db, Register, Sql, sql};
use crate::fault::Result;
use crate::kind::Kind;
use crate::people;
use crate::periods::{check_period, periods};
use crate::record::entry::{Entry, Status};
use crate::words::word;

/// Which page of a list.
#[derive(Debug, Clone, Copy, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many to pass over.
    pub offset: Option<u32>,
    /// The most to give: 50 unless it is set, and never over 1,000.
    pub limit: Option<u32>,
    /// Only the program itself can ask for more.
    #[serde(skip)]
    is_unbounded: bool,
}

impl Paging {
    /// The most that a page holds.
    pub const MOST: u32 = 1000;

    /// The start of a list, of any length.
    pub fn first(limit: u32) -> Self {
        Self { offset: None, limit: Some(limit), is_unbounded: true }
    }

    pub(crate) fn bounds(self) -> (usize, usize) {
        (
            self.offset.unwrap_or(0) as usize,
            self.limit.unwrap_or(50).min(if self.is_unbounded { u32::MAX } else { Self::MOST }) as usize,
        )
    }

    pub(crate) fn sql(self) -> Sql {
        sql!("LIMIT ? OFFSET ?", self.bounds().1, self.bounds().0)
    }

    pub(crate) fn page<T>(self, items: Vec<T>, total: usize) -> Page<T> {
        let (offset, limit) = self.bounds();
        Page { total, offset, next: Some(offset + limit).filter(|&next| next < total && limit > 0), items }
    }

    /// The page of a list that is all in memory.
    pub fn of<T>(self, all: Vec<T>) -> Page<T> {
        let ((offset, limit), total) = (self.bounds(), all.len());
        self.page(all.into_iter().skip(offset).take(limit).collect(), total)
    }
}

/// Which page of each of several lists. One that is not named has the common page.
#[derive(Debug, Clone, Default)]
pub struct Pagings {
    /// The common page.
    pub all: Paging,
    /// The offsets of lists by their names.
    pub offsets: Vec<(String, u32)>,
}

impl Pagings {
    /// The page of one list.
    pub fn of(&self, list: &str) -> Paging {
        Paging {
            offset: self.offsets.iter().find(|it| it.0 == list).map(|it| it.1).or(self.all.offset),
            ..self.all
        }
    }
}

impl From<Paging> for Pagings {
    fn from(all: Paging) -> Self {
        Self { all, offsets: Vec::new() }
    }
}

/// Part of a list.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Page<T> {
    /// How many the whole list has.
    pub total: usize,
    /// How many come before these.
    pub offset: usize,
    /// The offset of the next page, if there is one.
    pub next: Option<usize>,
    /// This page's.
    pub items: Vec<T>,
}

impl<T> Page<T> {
    pub(crate) fn map<U>(self, each: impl FnMut(T) -> U) -> Page<U> {
        Page {
            total: self.total,
            offset: self.offset,
            next: self.next,
            items: self.items.into_iter().map(each).collect(),
        }
    }
}

/// Which records.
#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// Only these.
    pub kind: Option<Kind>,
    /// Only those whose review has come this far.
    pub status: Option<Status>,
    /// Only those for this period.
    pub period: Option<String>,
    /// Only this person's.
    pub person: Option<i64>,
    /// Only those whose title holds these letters.
    pub name: Option<String>,
    /// Leave out declarations that are superseded.
    pub current: Option<bool>,
}

impl Filter {
    /// Conditions on `records`.
    pub(crate) fn sql(&self) -> Sql {
        let name = self
            .name
            .as_deref()
            .map(people::name_key)
            .map(|it| format!("%{}%", it.replace(['%', '_', '\\'], " ")));
        sql!(if self.current == Some(true) { "superseded_by IS NULL" } else { "1 = 1" })
            .and("kind = ?", self.kind.map(word))
            .and("status = ?", self.status.map(word))
            .and("period = ?", self.period.clone())
            .and("person = ?", self.person)
            .and("name_key LIKE ?", name)
    }
}

/// What a register holds.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Overview {
    /// How many declarations.
    pub declarations: i64,
    /// How many packs.
    pub packs: i64,
    /// How many filings.
    pub filings: i64,
    /// How many files, or parts of files, could not be read.
    pub failures: i64,
    /// How many records wait for review.
    pub to_review: i64,
    /// How many of those the reader has doubts about.
    pub doubtful: i64,
    /// How many current declarations have an unanswered section.
    pub with_gaps: i64,
    /// How many uploaded files are yet to be read.
    pub waiting: i64,
    /// How many people the stored roster has, leavers aside.
    pub roster: i64,
    /// The rounds and the other periods that declarations are for, the latest first.
    pub periods: Vec<String>,
}

/// A page of the records that meet a condition. Only that page's rows are read.
pub(crate) async fn page(db: &mut Db, condition: Sql, order: &str, paging: Paging) -> Result<Page<Entry>> {
    let total = sql!("SELECT COUNT(*) FROM records WHERE").join(condition.clone()).number(db).await?;
    let order = sql!("ORDER BY").join(sql!(order));
    let ids =
        sql!("id IN (SELECT id FROM records WHERE").join(condition).join(order.clone()).join(paging.sql());
    Ok(paging.page(Entry::select().join(ids).join(sql!(")")).join(order).all(db).await?, total as usize))
}

/// How many files are yet to be read.
pub(crate) async fn waiting(db: &mut Db) -> Result<i64> {
    sql!("SELECT COUNT(*) FROM arrivals WHERE state = 'waiting'").number(db).await
}

impl Register {
    /// A page of the records that pass a filter and a further condition.
    async fn filtered(&self, filter: &Filter, also: Sql, order: &str, paging: Paging) -> Result<Page<Entry>> {
        let mut db = self.read().await?;
        let page = page(&mut db, filter.sql().join(also), order, paging).await?;
        if page.total == 0 && filter.kind.is_none_or(|it| it == Kind::Declaration) {
            check_period(&mut db, filter.period.as_deref()).await?;
        }
        Ok(page)
    }

    /// Records by kind and title.
    pub async fn list(&self, filter: &Filter, paging: Paging) -> Result<Page<Entry>> {
        self.filtered(filter, Sql::default(), "kind, name_key, id", paging).await
    }

    /// The records that wait for review, the most doubtful first.
    pub async fn queue(&self, filter: &Filter, paging: Paging) -> Result<Page<Entry>> {
        self.filtered(filter, sql!("AND status IN ('open', 'reopened')"), "doubt DESC, id", paging).await
    }

    /// The record that follows one in the queue, given the doubt that it had. After the last comes the first.
    pub async fn next_in_queue(&self, id: i64, doubt: i64) -> Result<Option<i64>> {
        let mut db = self.read().await?;
        for from in [sql!("doubt = ? AND id > ?", doubt, id), sql!("doubt < ?", doubt), sql!("id <> ?", id)] {
            let waiting =
                sql!("SELECT id FROM records WHERE status IN ('open', 'reopened') AND id <> ? AND", id)
                    .join(from);
            if let Some(next) =
                waiting.join(sql!("ORDER BY doubt DESC, id LIMIT 1")).column(&mut db).await?.pop()
            {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Its counts.
    pub async fn overview(&self) -> Result<Overview> {
        let mut db = self.read().await?;
        let counts = "SELECT kind, status, period, COUNT(*), COUNT(CASE WHEN doubt > 0 THEN 1 END), \
            COUNT(CASE WHEN gaps > 0 AND superseded_by IS NULL THEN 1 END) FROM records GROUP BY kind, status, period";
        let mut all = Overview {
            waiting: waiting(&mut db).await?,
            roster: sql!("SELECT COUNT(*) FROM roster WHERE left_on IS NULL").number(&mut db).await?,
            ..Overview::default()
        };
        let counts: Vec<(String, String, Option<String>, i64, i64, i64)> = sql!(counts).all(&mut db).await?;
        for (kind, status, _, count, doubtful, with_gaps) in counts {
            match kind.as_str() {
                "declaration" => all.declarations += count,
                "pack" => all.packs += count,
                "filing" => all.filings += count,
                _ => all.failures += count,
            }
            if ["open", "reopened"].contains(&status.as_str()) {
                all.to_review += count;
                all.doubtful += doubtful;
            }
            all.with_gaps += with_gaps;
        }
        all.periods = periods(&mut db).await?.into_iter().rev().map(|it| it.name).collect();
        Ok(all)
    }
}
