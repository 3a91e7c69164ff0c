//! Who left what unanswered, and from whom no form came.

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Db, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::list::{self, Page, Paging};
use crate::periods::{IN_PERIOD, check_period, period_or_latest};
use crate::record::entry::Entry;
use crate::roster::{self, Absentee, Roster};

/// How many declarations have one sort of hole in one section.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, sqlx::FromRow)]
pub struct Tally {
    /// The section. It is empty for words that belong to none.
    pub section: String,
    /// Why nothing can be said of it.
    pub reason: String,
    /// How many declarations.
    pub count: i64,
}

/// The unanswered sections of current declarations.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Gaps {
    /// The period, if one was asked for.
    pub period: Option<String>,
    /// The counts by section and reason.
    pub tallies: Vec<Tally>,
    /// The declarations that have one, by name.
    pub declarations: Page<Entry>,
    /// Those in the roster from whom no form came, if there is a roster.
    pub no_form: Option<Page<Absentee>>,
    /// The period that `no_form` is for: the one asked for, or else the latest.
    pub no_form_period: Option<String>,
    /// How many files could not be read. Any of them may be someone's form.
    pub failures: i64,
    /// How many files are yet to be read, of which the same is true.
    pub waiting: i64,
}

pub(crate) async fn tallies(db: &mut Db, condition: Sql) -> Result<Vec<Tally>> {
    let select = sql!("SELECT section, reason, COUNT(*) AS count FROM holes WHERE").join(condition);
    let mut tallies: Vec<Tally> = select.join(sql!("GROUP BY kind, section, reason")).all(db).await?;
    tallies.sort_by(|a, b| (b.count, &a.section, &a.reason).cmp(&(a.count, &b.section, &b.reason)));
    Ok(tallies)
}

impl Register {
    /// The gaps of one period or of all. Without a `roster` the stored one is used, if there is one.
    pub async fn gaps(
        &self,
        period: Option<&str>,
        reason: Option<&str>,
        roster: Option<&Roster>,
        paging: Paging,
    ) -> Result<Gaps> {
        let mut db = self.read().await?;
        let stored = roster::stored(&mut db).await?;
        let roster = roster.or(stored.as_ref());
        if roster.is_none() {
            check_period(&mut db, period).await?;
        }
        if let Some(reason) = reason {
            serde_json::from_value::<affiant_core::Absence>(reason.into())
                .map_err(|it| Fault::invalid(format!("`reason`: {it}")))?;
        }
        let holes = sql!("kind = 'unanswered'").and(IN_PERIOD, period).and("reason = ?", reason);
        let mut having =
            sql!("kind = 'declaration' AND gaps > 0 AND superseded_by IS NULL").and(IN_PERIOD, period);
        if reason.is_some() {
            having = having
                .join(sql!("AND id IN (SELECT record FROM holes WHERE"))
                .join(holes.clone())
                .join(sql!(")"));
        }
        let (mut no_form, mut no_form_period) = (None, None);
        if let Some(roster) = roster {
            no_form_period = period_or_latest(&mut db, period).await?;
            no_form = Some(paging.of(roster.absentees(&mut db, no_form_period.as_deref()).await?));
        }
        Ok(Gaps {
            period: period.map(str::to_owned),
            tallies: tallies(&mut db, holes).await?,
            declarations: list::page(&mut db, having, "name_key, id", paging).await?,
            no_form,
            no_form_period,
            failures: sql!("SELECT COUNT(*) FROM records WHERE kind = 'failure'").number(&mut db).await?,
            waiting: list::waiting(&mut db).await?,
        })
    }
}
