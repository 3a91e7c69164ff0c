//! The periods that declarations are for.

use crate::db::{Db, sql};
use crate::fault::{Fault, Result};

/// An undated form may be for any period, so it is in each.
pub(crate) const IN_PERIOD: &str = "period IN (?, 'undated')";

/// The periods that declarations are for, in order.
async fn periods(db: &mut Db) -> Result<Vec<String>> {
    let periods = "SELECT period FROM records WHERE kind = 'declaration' GROUP BY status, period";
    let mut periods: Vec<String> = sql!(periods).column(db).await?;
    periods.sort();
    periods.dedup();
    Ok(periods)
}

pub(crate) async fn period_or_latest(db: &mut Db, period: Option<&str>) -> Result<Option<String>> {
    match period {
        Some(period) => Ok(Some(period.to_owned())),
        None => Ok(periods(db).await?.into_iter().rfind(|it| it != "undated")),
    }
}

/// Refuses a period that no declaration is for, since an empty answer would read as "no gaps".
pub(crate) async fn check_period(db: &mut Db, period: Option<&str>) -> Result<()> {
    let Some(period) = period else { return Ok(()) };
    if sql!("SELECT id FROM records WHERE kind = 'declaration' AND period = ? LIMIT 1", period)
        .number(db)
        .await?
        > 0
    {
        return Ok(());
    }
    let known = periods(db).await?.join(", ");
    Err(Fault::invalid(format!("no declaration is for the period `{period}`; the register has: {known}")))
}
