//! Everyone's answers to one question, with identical ones together.

use affiant_declarations::RowData;
use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Db, Register, Sql, sql};
use crate::fault::{Cause, Fault, Result};
use crate::item::RowItem;
use crate::item::mark::Reviewed;
use crate::item::review::{Action, Change};
use crate::list::{Page, Paging};
use crate::periods::{IN_PERIOD, check_period};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::review::append;

/// How many of those who gave one answer are named.
const NAMED: usize = 12;
/// How many records are confirmed in one transaction, so that other writers get their turn.
const AT_ONCE: usize = 200;

/// A question, and how its answers stand. Each answer counts once, under the first of these four that it has.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Question {
    /// The `section` of its rows.
    pub section: String,
    /// Its heading.
    pub heading: String,
    /// How many answers name an interest.
    pub interests: i64,
    /// How many are unclear.
    pub unclear: i64,
    /// How many are not given, in whole or in part.
    pub unanswered: i64,
    /// How many say that there is nothing to declare.
    pub nil: i64,
    /// How many have a row with no review.
    pub to_review: i64,
}

impl Question {
    /// How many returns have it.
    pub fn answers(&self) -> i64 {
        self.interests + self.unclear + self.unanswered + self.nil
    }
}

/// One answer, and all who gave it.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Answer {
    /// What it is confirmed by. It changes when the words or their reading do.
    pub same: String,
    /// Its rows, as one of the returns has them.
    #[schema(value_type = Vec<Value>)]
    pub rows: Vec<Reviewed<RowData>>,
    /// How many returns give it.
    pub returns: i64,
    /// How many of those have no review of it.
    pub to_review: i64,
    /// The first few of those returns, the unreviewed first.
    pub declarations: Vec<Entry>,
}

/// The questions of the answers that meet a condition, in their forms' order.
pub(crate) async fn questions(db: &mut Db, condition: Sql) -> Result<Vec<Question>> {
    let counts = ["interests", "unclear", "unanswered", "nil"]
        .map(|it| format!("COUNT(CASE WHEN state = '{it}' THEN 1 END)"));
    let select = format!(
        "SELECT section, MIN(record), MIN(position), {}, COUNT(CASE WHEN unreviewed = 1 THEN 1 END) FROM answers WHERE",
        counts.join(", ")
    );
    type Counted = (String, i64, i64, i64, i64, i64, i64, i64);
    let mut counts: Vec<Counted> =
        sql!(&select).join(condition).join(sql!("GROUP BY section")).all(db).await?;
    counts.sort_by_key(|it| (it.1, it.2));
    let mut all = Vec::new();
    for some in counts.chunks(500) {
        let samples: Vec<Entry> =
            Entry::select().join(sql!("id IN").list(some.iter().map(|it| it.1))).all(db).await?;
        for (section, record, _, interests, unclear, unanswered, nil, to_review) in some.iter().cloned() {
            let heading =
                samples.iter().find(|it| it.id == record).map(|it| it.heading(&section)).unwrap_or_default();
            all.push(Question { section, heading, interests, unclear, unanswered, nil, to_review });
        }
    }
    Ok(all)
}

fn of_question(section: &str, period: Option<&str>) -> Sql {
    sql!("FROM answers WHERE section = ?", section).and(IN_PERIOD, period)
}

impl Register {
    /// The questions that have been answered, in one period or in all.
    pub async fn questions(&self, period: Option<&str>) -> Result<Vec<Question>> {
        let mut db = self.read().await?;
        check_period(&mut db, period).await?;
        questions(&mut db, sql!("1 = 1").and(IN_PERIOD, period)).await
    }

    /// The different answers to a question. Those that wait for review come first, and then the commonest.
    pub async fn answers(&self, section: &str, period: Option<&str>, paging: Paging) -> Result<Page<Answer>> {
        let (mut db, from) = (self.read().await?, of_question(section, period));
        let total = sql!("SELECT COUNT(DISTINCT same)").join(from.clone()).number(&mut db).await?;
        if total == 0 {
            return Err(Fault::absent(format!("answer to a question `{section}`")));
        }
        let groups =
            sql!("SELECT same, COUNT(*), COUNT(CASE WHEN unreviewed = 1 THEN 1 END)").join(from.clone());
        let groups = groups
            .join(sql!("GROUP BY same ORDER BY MAX(unreviewed) DESC, COUNT(*) DESC, MIN(record)"))
            .join(paging.sql());
        let mut answers = Vec::new();
        for (same, returns, to_review) in groups.all::<(String, i64, i64)>(&mut db).await? {
            let first = sql!("SELECT record").join(from.clone()).join(sql!(
                "AND same = ? ORDER BY unreviewed DESC, record LIMIT ?",
                &same,
                NAMED
            ));
            let ids: Vec<i64> = first.column(&mut db).await?;
            let sample = Loaded::one(&mut db, ids[0]).await?;
            let rows = sample.rows().filter(|it| it.section == section).map(RowItem::reviewed).collect();
            let mut declarations: Vec<Entry> = match ids.len() {
                1 => vec![sample.entry],
                _ => Entry::select().join(sql!("id IN").list(ids.iter().copied())).all(&mut db).await?,
            };
            declarations.sort_by_key(|it| ids.iter().position(|id| *id == it.id));
            answers.push(Answer { same, rows, returns, to_review, declarations });
        }
        Ok(paging.page(answers, total as usize))
    }

    /// Verifies an answer in every return that gives it and has no review of it. Gives their number.
    pub async fn confirm(&self, section: &str, same: &str, period: Option<&str>, by: &str) -> Result<usize> {
        let open = sql!("SELECT record")
            .join(of_question(section, period))
            .join(sql!("AND same = ? AND unreviewed = 1", same));
        let ids: Vec<i64> = open.column(&mut *self.read().await?).await?;
        let mut confirmed = 0;
        for some in ids.chunks(AT_ONCE) {
            let mut tx = self.write().await?;
            for record in Loaded::all(&mut tx, sql!("r.id IN").list(some.iter().copied())).await? {
                let open = record.rows().filter(|it| it.section == section && it.item.review.is_none());
                let items: Vec<String> = open.map(|it| it.item.key.clone()).collect();
                if !items.is_empty() && record.same(section) == same {
                    append(
                        &mut tx,
                        &record,
                        &Change { items, about: section.to_owned(), ..Change::new(Action::Verify) },
                        by,
                    )
                    .await?;
                    confirmed += 1;
                }
            }
            tx.commit().await?;
        }
        match confirmed {
            0 => Err(Fault::new(
                Cause::Conflict,
                "no return has that answer waiting for review now; look at the list again",
            )),
            _ => Ok(confirmed),
        }
    }
}
