//! The periods that declarations are for. Each is a round, or what the forms themselves show.

use serde::Serialize;
use utoipa::ToSchema;

use crate::clock::today;
use crate::db::{Db, Register, sql};
use crate::fault::{Fault, Result};
use crate::rounds::{Round, Rounds};

/// An undated form may be for any period, so it is in each.
pub(crate) const IN_PERIOD: &str = "period IN (?, 'undated')";

/// A period that has declarations, or a round that may have none yet.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Period {
    /// Its name.
    pub name: String,
    /// Its dates, if it is a round.
    pub round: Option<Round>,
    /// How many declarations it has.
    pub declarations: i64,
    /// Whether it is the one that is meant where none is named.
    pub current: bool,
}

/// The periods, the earliest first.
pub(crate) async fn periods(db: &mut Db) -> Result<Vec<Period>> {
    let counts = "SELECT period, COUNT(*) FROM records WHERE kind = 'declaration' GROUP BY status, period";
    let (counts, rounds): (Vec<(String, i64)>, _) = (sql!(counts).all(db).await?, Rounds::stored(db).await?);
    let mut names: Vec<&String> =
        counts.iter().map(|it| &it.0).chain(rounds.0.iter().map(|it| &it.name)).collect();
    names.sort_by_key(|it| (rounds.order(it), *it));
    names.dedup();
    let period = |name: &String| Period {
        declarations: counts.iter().filter(|it| it.0 == *name).map(|it| it.1).sum(),
        round: rounds.named(name).cloned(),
        name: name.clone(),
        current: false,
    };
    let mut all: Vec<Period> = names.into_iter().map(period).collect();
    let (today, dated) = (today().to_string(), (0..all.len()).filter(|&at| all[at].name != "undated"));
    let opened = all.iter().rposition(|it| it.round.as_ref().is_some_and(|it| it.opens <= today));
    // A few forms that were signed in January begin no new year.
    let busy = dated
        .reduce(|kept, next| if all[next].declarations * 2 > all[kept].declarations { next } else { kept });
    opened.or(busy).into_iter().for_each(|at| all[at].current = true);
    Ok(all)
}

pub(crate) async fn period_or_current(db: &mut Db, period: Option<&str>) -> Result<Option<String>> {
    match period {
        Some(period) => Ok(Some(period.to_owned())),
        None => Ok(periods(db).await?.into_iter().find(|it| it.current).map(|it| it.name)),
    }
}

/// Refuses a period that is no round and has no declaration, since an empty answer would read as "no gaps".
pub(crate) async fn check_period(db: &mut Db, period: Option<&str>) -> Result<()> {
    let Some(period) = period else { return Ok(()) };
    let known: Vec<String> = periods(db).await?.into_iter().map(|it| it.name).collect();
    match known.iter().any(|it| it == period) {
        true => Ok(()),
        false => Err(Fault::invalid(format!(
            "no declaration is for the period `{period}`; the register has: {}",
            known.join(", ")
        ))),
    }
}

impl Register {
    /// The rounds and the other periods, the earliest first.
    pub async fn periods(&self) -> Result<Vec<Period>> {
        periods(&mut *self.read().await?).await
    }
}
