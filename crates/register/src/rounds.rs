//! Rounds: the named periods, with their dates, in which an organisation collects declarations.

use affiant_core::date::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::{Db, Packed, Register, sql};
use crate::fault::{Fault, Result};
use crate::typed;

/// The tables that repeat a declaration's period, each with its column for the record.
const WITH_PERIODS: [&str; 6] =
    ["records id", "names record", "holes record", "answers record", "passages record", "checks record"];

/// A round. Its name is the `period` of its declarations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::FromRow)]
pub struct Round {
    /// Such as `2025/26`.
    pub name: String,
    /// Its first day.
    pub opens: String,
    /// Its last day.
    pub closes: String,
}

/// A register's rounds, the earliest first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rounds(pub(crate) Vec<Round>);

impl Rounds {
    pub(crate) async fn stored(db: &mut Db) -> Result<Self> {
        Ok(Self(sql!("SELECT * FROM rounds ORDER BY opens").all(db).await?))
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Round> {
        self.0.iter().find(|it| it.name == name)
    }

    /// The last round that had opened by a day. It takes late returns until a year after it opened.
    pub(crate) fn on(&self, day: &str) -> Option<&Round> {
        let is_late = |it: &Round| {
            it.opens
                .parse::<Date>()
                .is_ok_and(|opens| day < &*opens.saturating_add(jiff::Span::new().years(1)).to_string())
        };
        self.0.iter().rfind(|it| *it.opens <= *day).filter(|it| day <= &*it.closes || is_late(it))
    }

    /// The period of a declaration that has `own` in no round, and whose round is decided by a day.
    pub(crate) fn period<'a>(&'a self, own: &'a str, day: Option<&str>) -> &'a str {
        day.and_then(|it| self.on(it)).map_or(own, |it| &it.name)
    }

    /// What puts periods in order of time. Undated declarations come first.
    pub(crate) fn order<'a>(&'a self, period: &'a str) -> &'a str {
        self.named(period).map_or(if period == "undated" { "" } else { period }, |it| &it.opens)
    }
}

/// Moves each declaration to the round that it is now in.
async fn place_all(db: &mut Db) -> Result<()> {
    let rounds = Rounds::stored(db).await?;
    let all = Packed::select(
        db,
        ["id", "period", "own_period", "placed_on"],
        sql!("records WHERE placed_on IS NOT NULL"),
    )
    .await?;
    let moved = all.rows().map(|[id, now, own, day]| (rounds.period(own, Some(day)), now, id));
    let mut moved: Vec<(&str, i64)> =
        moved.filter(|it| it.0 != it.1).filter_map(|it| Some((it.0, it.2.parse().ok()?))).collect();
    moved.sort_unstable();
    for some in moved.chunk_by(|a, b| a.0 == b.0).flat_map(|it| it.chunks(500)) {
        for (table, column) in WITH_PERIODS.iter().filter_map(|it| it.split_once(' ')) {
            let update = sql!(&format!("UPDATE {table} SET period = ? WHERE {column} IN"), some[0].0);
            update.list(some.iter().map(|it| it.1)).run(db).await?;
        }
    }
    Ok(())
}

impl Register {
    /// The rounds, the earliest first.
    pub async fn rounds(&self) -> Result<Vec<Round>> {
        Ok(Rounds::stored(&mut *self.read().await?).await?.0)
    }

    /// Makes a round or changes its dates, and puts in it the declarations that were signed then.
    pub async fn set_round(&self, given: &Round) -> Result<Round> {
        let day = |field: &str, words: &str| {
            typed::day(words).map(|it| it.to_string()).ok_or_else(|| typed::no_day(field, words))
        };
        let round = Round {
            name: typed::period(&given.name)?,
            opens: day("opens", &given.opens)?,
            closes: day("closes", &given.closes)?,
        };
        if round.opens > round.closes {
            return Err(Fault::invalid("the round closes before it opens"));
        }
        let mut tx = self.write().await?;
        let overlaps =
            |it: &Round| it.name != round.name && it.opens <= round.closes && round.opens <= it.closes;
        if let Some(Round { name, opens, closes }) =
            Rounds::stored(&mut tx).await?.0.into_iter().find(overlaps)
        {
            return Err(Fault::invalid(format!(
                "those dates overlap the round {name}, which runs from {opens} to {closes}"
            )));
        }
        sql!("DELETE FROM rounds WHERE name = ?", &round.name).run(&mut tx).await?;
        sql!("INSERT INTO rounds VALUES (?, ?, ?)", &round.name, &round.opens, &round.closes)
            .run(&mut tx)
            .await?;
        place_all(&mut tx).await?;
        tx.commit().await?;
        Ok(round)
    }

    /// Removes a round. Its declarations go back to the periods that they show.
    pub async fn remove_round(&self, name: &str) -> Result<()> {
        let mut tx = self.write().await?;
        if sql!("DELETE FROM rounds WHERE name = ?", name).run(&mut tx).await? == 0 {
            return Err(Fault::absent(format!("round {name}")));
        }
        place_all(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}
