//! Which filings a question is about.

use std::cmp::Reverse;

use crate::answer::{Lack, Missing};
use crate::index::{Entry, LoadedFiling};
use crate::question::company;
use crate::question::english::Cue;
use crate::question::token::{Token, TokenKind};
use crate::search::lexical::terms;

/// Each company's filings, the latest first. Of one year's, an annual report comes first and then its amendment.
pub(crate) fn by_company<'a>(entries: &[&'a Entry]) -> Vec<Vec<&'a Entry>> {
    let mut companies: Vec<Vec<&Entry>> = Vec::new();
    for &entry in entries {
        let is_same = |other: &&Entry| {
            company::key(&other.about.company) == company::key(&entry.about.company)
                || entry.about.ticker.is_some() && other.about.ticker == entry.about.ticker
        };
        match companies.iter_mut().find(|own| own.iter().any(is_same)) {
            Some(own) => own.push(entry),
            None => companies.push(vec![entry]),
        }
    }
    for own in &mut companies {
        own.sort_by_key(|it| (!it.about.is_annual(), Reverse(it.about.fiscal_year), it.about.form.len()));
    }
    companies
}

fn listed(names: impl Iterator<Item = String>) -> String {
    const MOST: usize = 8;
    let names: Vec<String> = names.collect();
    let more = if names.len() > MOST { format!(" and {} more", names.len() - MOST) } else { String::new() };
    format!("{}{more}", names[..names.len().min(MOST)].join("; "))
}

/// The companies that a question names, or the only one that there is.
pub(crate) fn companies(tokens: &[Token], all: &[Vec<&Entry>]) -> Result<Vec<usize>, Missing> {
    let mut named: Vec<usize> = Vec::new();
    for token in tokens {
        if let TokenKind::Company(at) = token.kind
            && !named.contains(&at)
        {
            named.push(at);
        }
    }
    let is_of_all = tokens.windows(2).any(|it| {
        ["each", "every", "all", "which"].iter().any(|word| it[0].says(word)) && it[1].stems == ["company"]
    });
    let names = || listed(all.iter().map(|own| own[0].about.company.clone()));
    match (named.len(), all.len()) {
        (_, 0) => Err(Missing(Lack::EmptyCorpus, "there is no filing to look in".to_owned())),
        (0, count) if count == 1 || is_of_all => Ok((0..count).collect()),
        (0, _) => Err(match tokens.iter().find(|it| is_owner(it)) {
            Some(other) => Missing(
                Lack::CompanyAbsent,
                format!("no filing here is {}; there are filings of {}", other.text, names()),
            ),
            None => Missing(
                Lack::AmbiguousCompany,
                format!("the question names none of the companies here: {}", names()),
            ),
        }),
        _ => Ok(named),
    }
}

fn is_owner(token: &Token) -> bool {
    token.kind == TokenKind::Word
        && token.is_content()
        && token.text.starts_with(char::is_uppercase)
        && (token.text.ends_with("'s") || token.text.ends_with("’s"))
}

/// Refuses a question that does not name the filer, and names someone of whom the filing says next to nothing.
pub(crate) fn check_company(tokens: &[Token], filing: LoadedFiling) -> Result<(), Missing> {
    /// A filing names its own products and subsidiaries in more passages than this.
    const IN_PASSING: u64 = 5;
    if tokens.iter().any(|it| matches!(it.kind, TokenKind::Company(_))) {
        return Ok(());
    }
    let count = |token: &Token| terms(&token.text).first().map_or(0, |term| filing.lexical().count(&term.0));
    let is_name = |at: usize, token: &Token| {
        at > 0
            && tokens[at - 1].kind != TokenKind::Stop
            && token.kind == TokenKind::Word
            && token.is_content()
            && token.text.starts_with(char::is_uppercase)
            && token.text.contains(char::is_lowercase)
    };
    match tokens.iter().enumerate().find(|&(at, it)| {
        is_owner(it) && count(it) <= IN_PASSING && !(at > 0 && tokens[at - 1].says("the") && count(it) > 0)
            || is_name(at, it) && count(it) == 0
    }) {
        Some((_, other)) => {
            let name = other.text.trim_end_matches("'s").trim_end_matches("’s");
            Err(Missing(
                Lack::CompanyAbsent,
                format!(
                    "the question is about {name}, and the filing is the {}",
                    filing.filing.about.title()
                ),
            ))
        }
        None => Ok(()),
    }
}

/// The last fiscal year that a question names.
pub(crate) fn year(tokens: &[Token], own: &[&Entry]) -> Option<i16> {
    let year = |token: &Token| match token.kind {
        TokenKind::Year(year) => Some(year),
        TokenKind::Date(day) => own[0].about.year_ending(day),
        _ => None,
    };
    tokens.iter().filter_map(year).max()
}

/// Refuses a figure for no year where the filings are for several.
pub(crate) fn check_year(tokens: &[Token], own: &[&Entry]) -> Result<(), Missing> {
    let mut years: Vec<i16> =
        own.iter().filter(|it| it.about.is_annual()).map(|it| it.about.fiscal_year).collect();
    years.dedup();
    if years.len() < 2 || year(tokens, own).is_some() || tokens.iter().any(|it| it.is(Cue::Latest)) {
        return Ok(());
    }
    let years = listed(years.iter().map(|year| format!("FY{year}")));
    Err(Missing(
        Lack::AmbiguousYear,
        format!(
            "the question names no year, and {} has filings for {years}; name one, or ask for the latest",
            own[0].about.company
        ),
    ))
}

/// The places of the filings that may give a year's figures: its own first, and then the later ones.
pub(crate) fn bases(own: &[&Entry], year: Option<i16>) -> Vec<usize> {
    let year = year.unwrap_or(own[0].about.fiscal_year);
    let mut bases: Vec<usize> = (0..own.len())
        .filter(|&at| own[at].about.is_annual() && (year..year + 5).contains(&own[at].about.fiscal_year))
        .collect();
    bases.sort_by_key(|&at| own[at].about.fiscal_year);
    if bases.is_empty() { vec![0] } else { bases }
}

/// Refuses "what is the eye colour of" an officer where the filing never has those two words together. Passages about
/// the person would score well, and say nothing of it.
pub(crate) fn check_attribute(tokens: &[Token], filings: &[LoadedFiling]) -> Result<(), Missing> {
    const ROLES: [&str; 8] =
        ["officer", "ceo", "cfo", "chair", "chairman", "director", "president", "founder"];
    /// These narrow a noun without making another attribute of it: a "current age" is an age.
    const QUALIFIERS: [&str; 10] = [
        "main",
        "primary",
        "full",
        "current",
        "exact",
        "total",
        "prior",
        "previous",
        "official",
        "professional",
    ];
    let is_noun = |it: &Token| it.kind == TokenKind::Word && it.is_content() && !it.says_any(&QUALIFIERS);
    let start = tokens.windows(6).position(|it| {
        it[0].says("what") && it[2].says("the") && is_noun(&it[3]) && is_noun(&it[4]) && it[5].says("of")
    });
    let asked = start.map(|at| &tokens[at..]).filter(|it| it[6..].iter().any(|it| it.says_any(&ROLES)));
    let Some(asked) = asked else { return Ok(()) };
    let attribute = [asked[3].stems[0].clone(), asked[4].stems[0].clone()];
    let has = |open: &LoadedFiling| {
        crate::words::all(open.filing.source.text()).windows(2).any(|it| it == attribute)
    };
    if filings.iter().any(has) {
        return Ok(());
    }
    Err(Missing(Lack::NotFound, format!("not found: no passage has \"{} {}\"", asked[3].text, asked[4].text)))
}
