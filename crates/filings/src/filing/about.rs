//! Whose filing it is, of which form, and for which fiscal year.

use std::sync::LazyLock;

use affiant_core::date::{self, Date, DateOrder};
use affiant_core::{Error, ErrorCode};
use affiant_document::{Document, Tag};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::regexes::regex;

static FORM: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bform\s+(10\s?[-‑–]\s?[KQ])(?:T|405|SB)?(/A)?"));
static NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)\(\s*exact\s+name\s+of\s+(?:the\s+)?(?:registrant|issuer)"));
static ENDED: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)for\s+the\s+(?:fiscal\s+year|year|quarterly\s+period|quarter|5[23][- ]weeks?(?:\s+period)?)\s+ended:?",
    )
});
/// The cover's particulars stand within this many bytes of the registrant's name.
const COVER: usize = 4_000;
/// A 52-week year ends within this many days of the same date.
const DRIFT: i32 = 10;

/// What a corpus says of one of its texts. It is believed before the text is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metadata {
    /// The company's name.
    pub company: Option<String>,
    /// Its trading symbol.
    pub ticker: Option<String>,
    /// Such as `10-K`.
    pub form: Option<String>,
    /// The filer's own.
    pub fiscal_year: Option<i16>,
}

/// What tells one filing from another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// The registrant's name.
    pub company: String,
    /// Its trading symbol.
    pub ticker: Option<String>,
    /// `10-K`, `10-K/A` or `10-Q`.
    pub form: String,
    /// The filer's own name for the year.
    pub fiscal_year: i16,
    /// The last day of the period.
    pub period_end: Option<Date>,
}

fn around(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(COVER))..text.floor_char_boundary(at + COVER)]
}

/// The name over "(Exact name of registrant", or where that is a logo, the one over the signatures.
fn registrant(text: &str, end: usize) -> Option<String> {
    let is_name = |it: &&str| !it.contains('_') && !it.to_lowercase().contains("file n");
    let is_filled = |it: &&str| it.contains(char::is_alphabetic);
    let on_cover =
        text[..end].rsplit(['\n', '|', '¶']).map(str::trim).filter(is_filled).take(2).find(is_name);
    let signed = || {
        text.split_once("duly authorized.")?
            .1
            .split(['\n', '|', '¶'])
            .map(str::trim)
            .filter(is_filled)
            .take(3)
            .find(|it| !it.starts_with("Date") && !it.contains(|c: char| c.is_ascii_digit()))
    };
    let name = on_cover.or_else(signed)?;
    (name.len() < 90).then(|| name.to_owned())
}

/// The first short word in capitals under the heading "Trading Symbol".
fn symbol(cover: &str) -> Option<String> {
    let words: Vec<&str> =
        cover[cover.find("Symbol").or(cover.find("symbol"))?..].split_whitespace().take(60).collect();
    let is_symbol = |pair: &&[&str]| {
        pair[1].len() <= 5
            && pair[1].bytes().all(|it| it.is_ascii_uppercase())
            && !["Class", "Series"].contains(&pair[0])
            && !["NYSE", "LLC"].contains(&pair[1])
    };
    Some(words.windows(2).find(is_symbol)?[1].to_owned())
}

/// A year that ends early in 2025 is 2025 to some filers and 2024 to others, and their text shows which.
fn year_named(text: &str, end: Date) -> i16 {
    let (year, lower) = (end.year(), if end.month() < 6 { text.to_lowercase() } else { String::new() });
    let count = |year: i16| {
        ["fiscal ", "fiscal year ", "fy", "fy "]
            .iter()
            .map(|it| lower.matches(&format!("{it}{year}")).count())
            .sum::<usize>()
    };
    let is_earlier = end.day_of_year() <= DRIFT as i16 || count(year) * 2 < count(year - 1);
    year - i16::from(is_earlier)
}

impl About {
    /// From the cover and the tags. The error says why the document is no filing.
    pub fn read(document: &Document, given: &Metadata) -> Result<Self, Error> {
        let text = document.source.text();
        let named = |name: &str| -> Vec<&Tag> {
            document.tags.iter().filter(|tag| tag.name.strip_prefix("dei:") == Some(name)).collect()
        };
        // In a combined filing, the facts of every registrant but the filer carry a member.
        let others: Vec<&String> =
            named("EntityRegistrantName").iter().flat_map(|tag| &tag.members).collect();
        let tagged = |name: &str| {
            let own =
                named(name).into_iter().filter(|tag| !tag.members.iter().any(|it| others.contains(&it)));
            own.min_by_key(|tag| !tag.members.is_empty())
        };
        let said = |name: &str| tagged(name).map(|tag| tag.value.clone());
        let name = NAME.find(text);
        let cover = around(text, name.map_or(0, |it| it.start()));
        let printed = FORM.captures(cover).map(|it| {
            let letter = if it[1].ends_with(['q', 'Q']) { 'Q' } else { 'K' };
            format!("10-{letter}{}", if it.get(2).is_some() { "/A" } else { "" })
        });
        let printed_end = ENDED.find_iter(cover).find_map(|it| {
            let after = cover[it.end()..]
                .split_whitespace()
                .filter(|it| *it != "|")
                .take(4)
                .collect::<Vec<_>>()
                .join(" ");
            date::find(&after.replace(" ,", ",")).first()?.value.resolve(Some(DateOrder::MonthFirst))
        });
        let period_end = tagged("DocumentType").and_then(|tag| tag.end.parse().ok()).or(printed_end);
        let lacks = |what: &str| {
            let message = format!(
                "this is no 10-K or 10-Q that affiant can identify, because {what}; check that it is the right file"
            );
            Error::new(ErrorCode::NotAFiling, message)
        };
        let assumed = given.fiscal_year.map(|_| "10-K".to_owned());
        let form = given
            .form
            .clone()
            .or(said("DocumentType"))
            .or(printed)
            .or(assumed)
            .ok_or_else(|| lacks("its cover names no such form"))?;
        if !form.starts_with("10-") {
            return Err(lacks(&format!("it is a form {form}")));
        }
        let company = given
            .company
            .clone()
            .or(said("EntityRegistrantName"))
            .or_else(|| registrant(text, name?.start()))
            .or_else(|| Some(named("EntityRegistrantName").first()?.value.clone()));
        let fiscal_year = given.fiscal_year.or_else(|| said("DocumentFiscalYearFocus")?.parse().ok());

        Ok(Self {
            company: company
                .or(given.ticker.clone())
                .ok_or_else(|| lacks("its cover names no registrant"))?,
            ticker: given.ticker.clone().or(said("TradingSymbol")).or_else(|| symbol(cover)),
            fiscal_year: fiscal_year
                .or(period_end.map(|end| year_named(text, end)))
                .ok_or_else(|| lacks("its cover gives no period"))?,
            form,
            period_end,
        })
    }

    pub(crate) fn is_annual(&self) -> bool {
        self.form.starts_with("10-K")
    }

    /// The fiscal year that ends on a day, if one does.
    pub(crate) fn year_ending(&self, day: Date) -> Option<i16> {
        let Some(end) = self.period_end else { return Some(day.year()) };
        let days = (end - day).get_days();
        let years = (f64::from(days) / 365.25).round();
        ((f64::from(days) - years * 365.25).abs() <= f64::from(DRIFT))
            .then(|| self.fiscal_year - years as i16)
    }

    /// Such as "Tarn Water Inc. FY2024 10-K".
    pub fn title(&self) -> String {
        format!("{} FY{} {}", self.company, self.fiscal_year, self.form)
    }
}
