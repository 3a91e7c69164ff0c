//! Reads the dates and labels that people type.

use affiant_core::date::{self, Date};

use crate::clock::today;
use crate::fault::{Fault, Result};

/// No day in a register is earlier than this year, or more than this many years ahead.
const FIRST_YEAR: i16 = 1950;
const YEARS_AHEAD: i16 = 10;

/// The one day that some words are, unless it is too far off to be meant.
pub(crate) fn day(words: &str) -> Option<Date> {
    let day = match &date::find(words.trim())[..] {
        [only] if only.span.len() == words.trim().len() => only.value.resolve(None),
        _ => None,
    };
    day.filter(|it| (FIRST_YEAR..=today().year() + YEARS_AHEAD).contains(&it.year()))
}

pub(crate) fn no_day(field: &str, words: &str) -> Fault {
    let last = today().year() + YEARS_AHEAD;
    Fault::invalid(format!(
        "`{field}` takes a date from {FIRST_YEAR} to {last}, such as 2025-03-17, and \"{words}\" is not that"
    ))
}

/// The name of a round or a period.
pub(crate) fn period(name: &str) -> Result<String> {
    match name.trim() {
        name if (1..=40).contains(&name.chars().count()) && name != "undated" => Ok(name.to_owned()),
        _ => Err(Fault::invalid("a round's name has 1 to 40 characters, and is not \"undated\"")),
    }
}
