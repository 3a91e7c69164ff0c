//! Looks for a date in its common spellings.

const MONTHS: &str = "january february march april may june july august september october november december";

/// Words that can stand between the parts of a date, as in "this 3rd day of May".
const FILLERS: [&str; 7] = ["st", "nd", "rd", "th", "day", "of", "the"];

#[derive(Clone, Copy)]
pub(super) struct Date {
    year: u32,
    month: u32,
    day: u32,
}

/// Reads a real day written as YYYY-MM-DD.
pub(super) fn parse(iso: &str) -> Option<Date> {
    let mut parts = iso.split('-').map(|part| part.parse::<u32>().ok());
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    let is_valid = (1..=days).contains(&day) && iso == format!("{year:04}-{month:02}-{day:02}");
    is_valid.then_some(Date { year, month, day })
}

pub(super) fn is_printed(Date { year, month, day }: Date, text: &str) -> bool {
    let text = text.to_lowercase();
    let tokens = tokens(&text);
    let month_name = MONTHS.split(' ').nth(month as usize - 1).unwrap_or_default();
    let is_day = |token: &str| token.len() <= 2 && token.parse() == Ok(day);
    let is_named_month = |token: &str| token.len() >= 3 && month_name.starts_with(token);
    let is_month = |token: &str| is_named_month(token) || (token.len() <= 2 && token.parse() == Ok(month));
    let is_year = |token: &str| token.parse() == Ok(if token.len() == 2 { year % 100 } else { year });

    let hints =
        |order: [&str; 3]| tokens.windows(3).any(|it| it[..2] == order[..2] && it[2].starts_with(order[2]));
    let (day_first, month_first) = (hints(["dd", "mm", "yy"]), hints(["mm", "dd", "yy"]));
    let spells_it = |parts: &[&str]| {
        let (first, second, third) = (parts[0], parts[1], parts[2]);
        let as_day_first =
            is_day(first) && is_month(second) && (day_first || !month_first || is_named_month(second));
        let as_month_first =
            is_month(first) && is_day(second) && (month_first || !day_first || is_named_month(first));
        (is_year(third) && (as_day_first || as_month_first))
            || (first.len() == 4 && is_year(first) && is_month(second) && is_day(third))
    };
    tokens.windows(3).any(spells_it) || tokens.contains(&format!("{year}{month:02}{day:02}").as_str())
}

/// Runs of digits and runs of letters.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut word in text.split(|letter: char| !letter.is_alphanumeric()) {
        while let Some(first) = word.chars().next() {
            let end = word.find(|letter: char| letter.is_numeric() != first.is_numeric());
            let (token, rest) = word.split_at(end.unwrap_or(word.len()));
            tokens.extend(Some(token).filter(|token| !FILLERS.contains(token)));
            word = rest;
        }
    }
    tokens
}
