//! Which currency a filing, a table or a figure is in.

use std::borrow::Cow;
use std::sync::LazyLock;

use affiant_core::money::{Currency, currency_opening, scale_named};
use affiant_document::Document;
use regex::Regex;

use crate::filing::tags;
use crate::regexes::regex;

/// What stands before the currency in a table's note: "in thousands of", "expressed in", "(in".
static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)((?:thousand|million|billion)s(?: of |, (?:in )?| \(| ))|(?:expressed|stated|presented|reported) in |(?:\(|^)(?:all )?(?:amounts |figures )?(?:are )?(?:in )?",
    )
});
/// What stands after one that opens a note: "€ million", "£'000", "(€m)", "(in euros)".
static AFTER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^,? ?(?:in )?(?:(thousand|million|billion)s?\b|(['’]?000|m|mn|bn)s?\b|(\)|$|except))")
});
static OTHER_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i:(thousand|million|billion)s of) [A-Z][a-z]+(?: [A-Z][a-z]+)? [A-Za-z]+"));
static REPORTED_IN: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)(?:\ball (?:dollar |monetary )?(?:amounts|figures)[^.]{0,80}? are|consolidated financial statements are) (?:expressed |stated |presented |reported )?in |(?:our|company['’]s) (?:functional and )?(?:reporting|presentation) currency is (?:the )?",
    )
});

/// ISO's code for no currency, which stands for one that is named and not known.
pub(crate) fn unknown() -> Currency {
    "XXX".parse().expect("it has three letters")
}

/// The currency of a figure that has a bare "$", among figures in `around`.
pub(crate) fn dollar(around: Currency) -> Currency {
    if around.is_dollar() || around == unknown() { around } else { Currency::USD }
}

/// A word with "$" in place of any other currency's sign, and that currency.
pub(crate) fn as_dollars(word: &str) -> (Cow<'_, str>, Option<Currency>) {
    let bare = word.trim_start_matches(['(', '-', '−']);
    let could_be = !bare.starts_with(|c: char| c.is_ascii_digit() || c.is_lowercase());
    let sign = could_be.then(|| currency_opening(bare)).flatten();
    // "Sterling" and "Rand" may be labels.
    match sign.filter(|it| bare[..it.1].chars().filter(|c| c.is_lowercase()).count() < 3) {
        Some((currency, length)) => {
            (format!("{}${}", &word[..word.len() - bare.len()], &bare[length..]).into(), Some(currency))
        }
        None => (word.into(), None),
    }
}

fn scale(words: &str) -> Option<i64> {
    let word = words.split([' ', ',']).next()?.trim_end_matches(['s', 'S']);
    if word.ends_with("000") { Some(1_000) } else { scale_named(word) }
}

/// The currency that a table's note names, and the scale that it gives. Only in a statement are pounds money.
pub(crate) fn noted(note: &str, is_statement: bool) -> Option<(Currency, Option<i64>)> {
    let known = BEFORE.captures_iter(note).find_map(|before| {
        let rest = &note[before.get_match().end()..];
        let (currency, length) = currency_opening(rest)?;
        let after = AFTER.captures(&rest[length..]);
        let word = before.get(1).or(after.as_ref().and_then(|it| it.get(1).or(it.get(2))));
        let is_weight = !is_statement && rest[..length].eq_ignore_ascii_case("pounds");
        // A line that is only "Euro" heads some rows.
        let is_note = word.is_some() || after.is_some() && !before[0].is_empty() && before[0].len() > 1;
        (is_note && !is_weight).then(|| (currency, word.and_then(|it| scale(it.as_str()))))
    });
    known.or_else(|| {
        let other = OTHER_NAME.captures(note).filter(|_| is_statement)?;
        let name = other[0].to_lowercase();
        let is_plain = ["of dollars", "of shares", "of units"].iter().any(|it| name.contains(it));
        (!is_plain).then(|| (unknown(), scale(&other[1])))
    })
}

/// The currency of most tagged sums, or else the one that the statements or a sentence name, or else US dollars.
pub(crate) fn of_filing(document: &Document, of_statements: impl FnOnce() -> Option<Currency>) -> Currency {
    let mut tallies: Vec<(Currency, usize)> = Vec::new();
    for currency in document.tags.iter().filter_map(tags::currency) {
        match tallies.iter_mut().find(|it| it.0 == currency) {
            Some(tally) => tally.1 += 1,
            None => tallies.push((currency, 1)),
        }
    }
    let said = || {
        let text = document.source.text();
        REPORTED_IN.find_iter(text).find_map(|it| {
            let words: Vec<&str> = text[it.end()..].split_whitespace().take(3).collect();
            // "the Canadian dollar" is in the singular.
            let plural = |count: usize| format!("{}s", words[..count].join(" ").trim_end_matches(['.', ',']));
            let mut readings = std::iter::once(words.join(" ")).chain((1..=words.len()).map(plural));
            let is_dollars = words.first().is_some_and(|it| it.starts_with("dollar"));
            readings.find_map(|it| Some(currency_opening(&it)?.0)).or(is_dollars.then_some(Currency::USD))
        })
    };
    let tagged = tallies.into_iter().rev().max_by_key(|it| it.1).map(|it| it.0);
    tagged.or_else(of_statements).or_else(said).unwrap_or(Currency::USD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_gives_a_currency_and_a_scale() {
        for (note, want) in [
            ("(In millions of euros, except per share data)", "EUR 1000000"),
            ("(Amounts in thousands of C$)", "CAD 1000"),
            ("(€ in millions)", "EUR 1000000"),
            ("£'000", "GBP 1000"),
            ("(in CHF thousands)", "CHF 1000"),
            ("(Expressed in Australian dollars)", "AUD 0"),
            ("(In thousands of Ruritanian crowns)", "XXX 1000"),
            ("(In Thousands of Dollars Except Per Share)", ""),
            ("Euro notes due 2031", ""),
            ("Euro", ""),
            ("(€500 million facility)", ""),
        ] {
            let got = noted(note, true).map(|(code, scale)| format!("{code} {}", scale.unwrap_or(0)));
            assert_eq!(got.unwrap_or_default(), want, "{note}");
        }
        assert_eq!(noted("(millions of pounds)", false), None);
    }
}
