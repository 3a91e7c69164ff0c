//! The ways in which a question may name a company.

use affiant_core::name::is_dropped_ending;

use crate::catalogue::Catalogue;
use crate::filing::about::About;
use crate::words;

/// First words that too many names share to stand for one.
const COMMON: &str = "american general united international national first new home union global best bank southern northern western \
                      eastern public capital digital energy advanced applied air state dollar target";

/// "International" tells one company from another, and "com" doesn't.
fn is_ending(stem: &str) -> bool {
    stem == "com" || is_dropped_ending(stem) && !["international", "worldwide", "as"].contains(&stem)
}

/// A company's name without "The" or "Inc.", which is the same in each of its filings.
pub(crate) fn key(name: &str) -> Vec<String> {
    let mut words = words::content(name.split('/').next().unwrap_or(name));
    while words.len() > 1 && words.last().is_some_and(|last| is_ending(last)) {
        words.pop();
    }
    words
}

/// How many of some words, each with its spelling in the question, name the company.
pub(super) fn opening(about: &About, catalogue: &Catalogue, stems: &[String], first: &str) -> usize {
    let name = key(&about.company);
    let first = first.trim_end_matches("'s").trim_end_matches("’s");
    let initials: String =
        name.iter().filter_map(|word| word.chars().next()).collect::<String>().to_uppercase();
    let is_symbol = about.ticker.as_deref().is_some_and(|it| {
        it == first || it.len() > 2 && it.eq_ignore_ascii_case(first) && catalogue.opening(stems).is_none()
    });
    let is_nickname = catalogue.nicknames.get(&stems[0]).is_some_and(|it| key(it) == name);
    let is_short = name.first() == Some(&stems[0]) && !COMMON.split_whitespace().any(|it| it == stems[0]);
    let length = match (1..=stems.len().min(8)).find(|&end| stems[..end].concat() == name.concat()) {
        Some(length) => length,
        None if is_symbol || is_nickname || is_short || name.len() > 1 && initials == first => 1,
        None => return 0,
    };
    length + stems[length..].iter().take_while(|word| is_ending(word)).count()
}
