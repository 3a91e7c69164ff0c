//! Calendar dates in their many spellings. A date that could be read two ways is kept both ways.

use std::str::FromStr;

pub use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::found::Found;
use crate::scan::{self, Cursor};

/// Which comes first in a date such as 03/04/2025.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DateOrder {
    /// Day, month, year.
    #[serde(rename = "dmy")]
    DayFirst,
    /// Month, day, year.
    #[serde(rename = "mdy")]
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(format!("`{text}` is not a date order: use dmy or mdy")),
        }
    }
}

/// A date as written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    /// It has one reading, and says nothing of how the writer orders numbers.
    Plain(Date),
    /// It is all numbers and only this order gives a date.
    Ordered(Date, DateOrder),
    /// It is all numbers and both orders give a date: day first, then month first.
    Either(Date, Date),
}

impl Written {
    /// The date, if it has one reading or `order` settles it.
    pub fn resolve(self, order: Option<DateOrder>) -> Option<Date> {
        match self {
            Self::Plain(date) | Self::Ordered(date, _) => Some(date),
            Self::Either(day_first, month_first) => {
                order.map(|order| if order == DateOrder::DayFirst { day_first } else { month_first })
            }
        }
    }
}

/// Every full date in a text.
pub fn find(text: &str) -> Vec<Found<Written>> {
    scan::find_near_digits(text, "September the ".len(), |at| {
        numeric(at).or_else(|| day_then_month(at)).or_else(|| month_then_day(at))
    })
}

/// The order that a printed hint such as "DD/MM/YYYY" gives.
pub fn order_hint(text: &str) -> Option<DateOrder> {
    const DAY: [&str; 3] = ["dd", "d", "day"];
    const MONTH: [&str; 3] = ["mm", "m", "month"];
    let spelled = |at: Cursor, first: &[&str], second: &[&str]| {
        let middle = at.any(first)?.spaces().one_of(&SEPARATORS)?.spaces().any(second)?;
        middle.spaces().one_of(&SEPARATORS)?.spaces().any(&["yyyy", "yy", "y", "year"]).map(|_| ())
    };
    let hints = scan::find_all(text, |at| {
        let day_first = spelled(at, &DAY, &MONTH).is_some() || at.any(&["day first", "ddmmyyyy"]).is_some();
        let month_first =
            spelled(at, &MONTH, &DAY).is_some() || at.any(&["month first", "mmddyyyy"]).is_some();
        (day_first || month_first).then_some((day_first, at))
    });
    hints.first().map(|hint| if hint.value { DateOrder::DayFirst } else { DateOrder::MonthFirst })
}

/// The order that the text's own dates show, if those that show one agree.
pub fn order_shown(text: &str) -> Option<DateOrder> {
    let mut orders = find(text).into_iter().filter_map(|found| match found.value {
        Written::Ordered(_, order) => Some(order),
        _ => None,
    });
    let first = orders.next()?;
    orders.all(|order| order == first).then_some(first)
}

const SEPARATORS: [char; 4] = ['/', '-', '.', '–'];

/// Each month in English, French, German, Spanish and Dutch. English ones may be cut to three letters.
const MONTHS: [&[&str]; 12] = [
    &["january", "janvier", "januar", "enero", "januari"],
    &["february", "février", "februar", "febrero", "februari"],
    &["march", "mars", "märz", "marzo", "maart"],
    &["april", "avril", "abril"],
    &["may", "mai", "mayo", "mei"],
    &["june", "juin", "juni", "junio"],
    &["july", "juillet", "juli", "julio"],
    &["august", "août", "agosto", "augustus"],
    &["september", "septembre", "septiembre"],
    &["october", "octobre", "oktober", "octubre"],
    &["november", "novembre", "noviembre"],
    &["december", "décembre", "dezember", "diciembre"],
];

/// Whether a word in lower case is an English month, in full or cut short.
pub fn is_month(word: &str) -> bool {
    MONTHS.iter().any(|names| word == names[0] || word == &names[0][..3]) || word == "sept"
}

/// A regular expression for an English month, in any letter case.
pub fn month_shape() -> String {
    format!("(?i:(?:{})[a-z]*)", MONTHS.map(|names| &names[0][..3]).join("|"))
}

/// A regular expression for the outline of a date with its weekday, for patterns that hand what they match to [`find`].
pub fn shape() -> String {
    let (month, day) = (month_shape(), r"\d\d?(?:st|nd|rd|th)?");
    let weekday = "(?:[a-z]{3,6}day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?(?:the )?";
    let numeric = r"\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d-\d\d";
    format!(
        r"{weekday}(?:{numeric}|{day}[- ]?(?:of |day of )?{month}[-,. ]*\d{{2,4}}|{month} {day},? \d{{4}})"
    )
}

fn month(at: Cursor) -> Option<(i8, Cursor)> {
    let initial = at.peek().filter(|c| "jfmasonde".contains(c.to_ascii_lowercase()))?.to_ascii_lowercase();
    let (word, end) = at.letters();
    let names_it = |names: &&[&str]| {
        let short =
            word.len() >= 3 && names[0].get(..word.len()).is_some_and(|cut| cut.eq_ignore_ascii_case(word));
        short || names.iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    // Only "enero" opens with another letter than the English name does.
    let may_be = |names: &&[&str]| initial == 'e' || names[0].starts_with(initial);
    Some((MONTHS.iter().position(|names| may_be(names) && names_it(names))? as i8 + 1, end.maybe(&['.'])))
}

fn small(at: Cursor) -> Option<(i8, Cursor)> {
    let (digits, end) = at.digits();
    Some((digits.parse().ok().filter(|_| digits.len() <= 2)?, end))
}

fn day(at: Cursor) -> Option<(i8, Cursor)> {
    let (day, end) = small(at)?;
    Some((day, end.any(&["st", "nd", "rd", "th", "er"]).unwrap_or(end)))
}

fn year(at: Cursor, may_be_short: bool) -> Option<(i16, Cursor)> {
    let apostrophe = at.one_of(&['\'', '’']);
    let (digits, end) = apostrophe.unwrap_or(at).digits();
    let value: i16 = digits.parse().ok()?;
    let is_time = end.one_of(&[':']).is_some_and(|next| !next.digits().0.is_empty());
    match digits.len() {
        4 if (1800..2200).contains(&value) => Some((value, end)),
        2 if (may_be_short || apostrophe.is_some()) && !is_time => {
            Some((value + if value < 70 { 2000 } else { 1900 }, end))
        }
        _ => None,
    }
}

fn separator(at: Cursor) -> Cursor {
    past_leader(past_leader(at).maybe(&['/', '-', '.', ',', '–']))
}

/// Skips spaces, and what is left of a dotted line that a part of a date was typed on.
fn past_leader(at: Cursor) -> Cursor {
    let (leader, end) = at.spaces().take_while(|c| matches!(c, '…' | '_' | '.' | ' '));
    if leader.contains(['…', '_']) || leader.contains("..") { end } else { at.spaces() }
}

fn numeric(at: Cursor) -> Option<(Written, Cursor)> {
    if let Some((year, end)) = year(at, false) {
        let next = end.one_of(&SEPARATORS)?;
        let (month, end) = small(next).or_else(|| month(next))?;
        let (day, end) = small(end.one_of(&SEPARATORS)?)?;
        return Some((Written::Plain(Date::new(year, month, day).ok()?), end));
    }
    let (first, end) = small(at)?;
    let mark = end.spaces().peek().filter(|mark| SEPARATORS.contains(mark))?;
    let (second, end) = small(end.spaces().one_of(&[mark])?.spaces())?;
    let (year, end) = year(end.spaces().one_of(&[mark])?.spaces(), true)?;
    let written = match (Date::new(year, second, first), Date::new(year, first, second)) {
        (Ok(one), Ok(other)) if one == other => Written::Plain(one),
        (Ok(day_first), Ok(month_first)) => Written::Either(day_first, month_first),
        (Ok(date), Err(_)) => Written::Ordered(date, DateOrder::DayFirst),
        (Err(_), Ok(date)) => Written::Ordered(date, DateOrder::MonthFirst),
        (Err(_), Err(_)) => return None,
    };
    Some((written, end))
}

fn day_then_month(at: Cursor) -> Option<(Written, Cursor)> {
    let (day, end) = day(at)?;
    let next = separator(end);
    let (month, end) = month(next.any(&["day of", "of", "de"]).map_or(next, past_leader))?;
    let next = separator(end);
    let (year, end) = year(next.any(&["in the year", "of", "de"]).map_or(next, Cursor::spaces), true)?;
    Some((Written::Plain(Date::new(year, month, day).ok()?), end))
}

fn month_then_day(at: Cursor) -> Option<(Written, Cursor)> {
    let (month, end) = month(at)?;
    let next = separator(end);
    let (day, end) = day(next.phrase("the").map_or(next, Cursor::spaces))?;
    let (year, end) = year(separator(end), end.one_of(&['-', '/', ',']).is_some())?;
    Some((Written::Plain(Date::new(year, month, day).ok()?), end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_day() {
        for text in [
            "14 April 2024",
            "Sun, 14 Apr 2024 09:12",
            "the 14th day of April, 2024",
            "on this …14th… day of …April……… 2024",
            "APRIL 14TH, 2024",
            "14-Apr-24",
            "14Apr2024",
            "2024-04-14T10:00:00Z",
            "2024/4/14",
            "14.04.2024",
            "4/14/24",
            "14 / 04 / 2024",
            "14. April 2024",
            "14 avril 2024",
            "Apr. 14 2024",
        ] {
            let dates: Vec<_> = find(text).iter().map(|found| found.value.resolve(None)).collect();
            assert_eq!(dates, [Some(Date::constant(2024, 4, 14))], "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_waits_for_an_order() {
        let written = find("03/11/2025")[0].value;
        assert_eq!(written.resolve(None), None);
        assert_eq!(written.resolve(order_hint("Date (MM/DD/YYYY)")), Some(Date::constant(2025, 3, 11)));
        assert_eq!(written.resolve(order_shown("from 25/12/2024")), Some(Date::constant(2025, 11, 3)));
        assert_eq!(order_shown("25/12/2024 and 12/25/2024"), None);
    }

    #[test]
    fn other_numbers_are_not_dates() {
        assert!(find("2025/26, 31/02/2024, May 2024, section 2.1, 1-5,000").is_empty());
    }
}
