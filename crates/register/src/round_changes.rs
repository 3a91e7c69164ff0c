//! What changed for everyone, from their last return to the one for a period.

use std::collections::HashMap;
use std::io::Write;

use serde::Serialize;
use utoipa::ToSchema;

use crate::changes::{Comparison, compare};
use crate::db::{Db, Packed, Register, sql};
use crate::fault::Result;
use crate::lines::Lines;
use crate::list::{Page, Paging};
use crate::periods::{check_period, period_or_current};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::rounds::Rounds;
use crate::words;

/// A declaration that differs from the person's last.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Changed {
    /// The declaration.
    pub declaration: Entry,
    /// The period of the last.
    pub earlier_period: String,
    /// How they differ.
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// A period's declarations against those before.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RoundChanges {
    /// The period: the one asked for, or else the current one.
    pub period: Option<String>,
    /// Those that differ, by name.
    pub changed: Page<Changed>,
    /// How many say the same as the last.
    pub unchanged: usize,
    /// How many have no earlier declaration to be compared with.
    pub first: usize,
}

/// The ids of the declarations that differ, each after its earlier one's, and how many are the same or the first.
async fn pairs(db: &mut Db, period: &str) -> Result<(Vec<[i64; 2]>, usize, usize)> {
    let (rounds, columns) =
        (Rounds::stored(db).await?, ["id", "person", "period", "dated", "form", "says", "name_key"]);
    let all =
        Packed::select(db, columns, sql!("records WHERE kind = 'declaration' AND superseded_by IS NULL"))
            .await?;
    let mut before: HashMap<&str, Vec<[&str; 7]>> = HashMap::new();
    for it in all.rows().filter(|it| it[2] != "undated" && rounds.order(it[2]) < rounds.order(period)) {
        before.entry(it[1]).or_default().push(it);
    }
    let (mut differing, mut unchanged, mut first) = (Vec::new(), 0, 0);
    for [id, person, _, _, form, says, name] in all.rows().filter(|it| it[2] == period) {
        // Someone who fills in two forms a year has each compared with its like.
        match before
            .get(person)
            .into_iter()
            .flatten()
            .max_by_key(|it| (rounds.order(it[2]), it[4] == form, it[3]))
        {
            None => first += 1,
            Some(earlier) if earlier[5] == says => unchanged += 1,
            Some(earlier) => differing.push((name, [earlier[0], id].map(|it| it.parse().unwrap_or(0)))),
        }
    }
    differing.sort_unstable();
    Ok((differing.into_iter().map(|it| it.1).collect(), unchanged, first))
}

async fn compared(db: &mut Db, pairs: &[[i64; 2]]) -> Result<Vec<Changed>> {
    let mut all = Vec::new();
    for some in pairs.chunks(100) {
        let records = Loaded::all(db, sql!("r.id IN").list(some.concat())).await?;
        let changed = |ids: &[i64; 2]| {
            let [earlier, later] = ids.map(|id| records.iter().find(|it| it.entry.id == id));
            let (earlier, later) = earlier.zip(later)?;
            Some(Changed {
                declaration: later.entry.clone(),
                earlier_period: earlier.entry.period.clone()?,
                comparison: compare(earlier, later),
            })
        };
        all.extend(some.iter().filter_map(changed));
    }
    Ok(all)
}

/// Writes a line of CSV for each difference, and gives the number of declarations that have one.
pub(crate) async fn write(db: &mut Db, period: Option<&str>, out: impl Write) -> Result<usize> {
    check_period(db, period).await?;
    let period = period_or_current(db, period).await?.unwrap_or_default();
    let (pairs, ..) = pairs(db, &period).await?;
    let mut lines = Lines::new(out, "declarant earlier_period period section change before after record")?;
    for some in pairs.chunks(100) {
        for Changed { declaration: entry, earlier_period, comparison } in compared(db, some).await? {
            for it in &comparison.differences {
                let [before, after] =
                    [&it.before, &it.after].map(|it| it.as_deref().map(words::row).unwrap_or_default());
                lines.write([
                    &entry.title,
                    &earlier_period,
                    &period,
                    &entry.heading(&it.section),
                    it.shift.words(),
                    &before,
                    &after,
                    &entry.id.to_string(),
                ])?;
            }
        }
    }
    lines.end().map(|()| pairs.len())
}

impl Register {
    /// Each declaration of a period against the same person's last one before it.
    pub async fn changes(&self, period: Option<&str>, paging: Paging) -> Result<RoundChanges> {
        let mut db = self.read().await?;
        check_period(&mut db, period).await?;
        let period = period_or_current(&mut db, period).await?;
        let (pairs, unchanged, first) = pairs(&mut db, period.as_deref().unwrap_or("")).await?;
        let page = paging.of(pairs);
        Ok(RoundChanges {
            period,
            changed: paging.page(compared(&mut db, &page.items).await?, page.total),
            unchanged,
            first,
        })
    }
}
