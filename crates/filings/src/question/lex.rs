//! A question as tokens, in which a measure's name, a company, a year or a cue is one.

use std::sync::LazyLock;

use affiant_core::date::{self, DateOrder};
use regex::Regex;

use super::company;
use super::english::{Cue, ENGLISH};
use super::token::{Token, TokenKind};
use crate::amount::SCALES;
use crate::catalogue::Catalogue;
use crate::filing::about::About;
use crate::regexes::regex;
use crate::tables::table::Table;
use crate::words;

static YEAR: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(?:([1-4]q|q[1-4]) ?(?:fy)?['’]?|(?:fye?|cy|ye|f|fiscal(?: year)?)[ -]?['’]?|['’])([0-9]{4}|[0-9]{2})[ae]?(?:[-–/]([0-9]{2})(?-u:\b))?(?-u:\b)",
    )
});
static SPAN: LazyLock<Regex> = LazyLock::new(|| regex(r"^20([0-9]{2})[-–/]([0-9]{2})(?-u:\b)"));
static YEARS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^([2-9]|two|three|four|five|ten)[ -]?(?:fiscal )?(?:years?|yrs?|y)(?-u:\b)")
});

pub(super) fn spelled(word: &str) -> Option<u32> {
    word.parse().ok().or_else(|| affiant_core::word_value(word).map(|it| it as u32))
}

fn word(text: &str) -> Vec<Token> {
    let scale = match &*text.to_lowercase() {
        "m" | "mm" | "mn" => Some(1_000_000),
        "b" | "bn" => Some(1_000_000_000),
        other => SCALES.iter().find(|it| it.0 == other.trim_end_matches('s')).map(|it| it.1),
    };
    let number = text.replace(',', "").parse().ok().map(TokenKind::Number);
    let kind = words::year(text)
        .map(TokenKind::Year)
        .or(number)
        .or(scale.map(TokenKind::Scale))
        .unwrap_or(TokenKind::Word);
    words::stems(text)
        .into_iter()
        .map(|stem| Token { kind, text: text.to_owned(), stems: vec![stem] })
        .collect()
}

/// Words, numbers, periods and marks.
fn atoms(text: &str) -> Vec<Token> {
    let text = ENGLISH.in_full(text);
    let (dates, mut tokens, mut at) = (date::find(&text), Vec::<Token>::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let (before, rest) = (&text[..at], &text[at..]);
        let date = dates
            .iter()
            .find(|it| it.span.start == at)
            .and_then(|it| Some((it.value.resolve(Some(DateOrder::MonthFirst))?, it.span.len())));
        let length = if let Some((day, length)) = date {
            tokens.push(Token::new(TokenKind::Date(day), &rest[..length]));
            length
        } else if let Some(found) = YEAR.captures(rest) {
            let year = |it: regex::Match| {
                it.as_str().parse::<i16>().map_or(0, |it| if it < 100 { 2000 + it } else { it })
            };
            tokens.extend(found.get(1).map(|it| Token::new(TokenKind::Cue(Cue::Quarter), it.as_str())));
            tokens.extend(
                [2, 3]
                    .into_iter()
                    .filter_map(|at| Some(Token::new(TokenKind::Year(year(found.get(at)?)), &found[0]))),
            );
            found[0].len()
        } else if let Some(found) = SPAN.captures(rest) {
            tokens.extend(
                [&found[1], &found[2]]
                    .map(|it| Token::new(TokenKind::Year(2000 + it.parse().unwrap_or(0)), &found[0])),
            );
            found[0].len()
        } else if let Some(found) = YEARS.captures(rest) {
            tokens.push(Token::new(TokenKind::Years(spelled(&found[1]).unwrap_or(0) as i16), &found[0]));
            found[0].len()
        } else if c.is_alphanumeric() {
            tokens.extend(word(&rest[..words::length(rest)]));
            words::length(rest)
        } else {
            let after = &rest[c.len_utf8()..];
            let is_spaced = before.ends_with(' ') && after.starts_with(' ');
            let is_between_years = matches!(tokens.last().map(|it| it.kind), Some(TokenKind::Year(_)))
                && (YEAR.is_match(after.trim_start()) || after.trim_start().starts_with("20"));
            let is_abbreviation = tokens.last().is_some_and(|it| {
                it.text.contains('.') && it.kind == TokenKind::Word || it.says("inc") || it.says("corp")
            });
            let kind = match c {
                '-' | '–' | '/' if is_between_years => None,
                '-' | '–' if is_spaced || before.ends_with([')', '1']) && !after.starts_with('K') => {
                    Some(TokenKind::Sign('-'))
                }
                '−' => Some(TokenKind::Sign('-')),
                '+' | '*' | '/' | '=' => Some(TokenKind::Sign(c)),
                '×' => Some(TokenKind::Sign('*')),
                '÷' => Some(TokenKind::Sign('/')),
                '(' | '[' => Some(TokenKind::Open),
                ')' | ']' => Some(TokenKind::Close),
                ',' | '—' => Some(TokenKind::Comma),
                ':' => Some(TokenKind::Colon),
                '.' if is_abbreviation => None,
                '.' | '?' | '!' | ';' | '\n' => Some(TokenKind::Stop),
                '$' => Some(TokenKind::Cue(Cue::Dollars)),
                _ => None,
            };
            tokens.extend(kind.map(|kind| Token::new(kind, &c.to_string())));
            tokens.extend(if c == '%' { word("percent") } else { Vec::new() });
            c.len_utf8()
        };
        at += length;
    }
    tokens
}

/// What a question's words may name.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) companies: &'a [&'a About],
    pub(crate) tables: &'a [Table],
}

impl Names<'_> {
    /// The length of the longest of the filing's own labels that some words start with.
    fn label(&self, stems: &[String]) -> usize {
        let rows =
            self.tables.iter().flat_map(|table| &table.rows).flat_map(|row| [&row.words, &row.section]);
        let labels = rows.chain(self.tables.iter().flat_map(|table| &table.columns));
        let is_own = |label: &&Vec<String>| {
            let mut rest = label.to_vec();
            self.catalogue.mentions(label).into_iter().take(1).for_each(|(_, range)| drop(rest.drain(range)));
            let opens_with_cue = ENGLISH.cue(label).is_some_and(|(cue, _)| {
                !matches!(cue, Cue::Ask | Cue::Average | Cue::Change)
                    || cue == Cue::Average && label.len() < 3
                    || rest.len() < 2
            });
            !opens_with_cue
                && rest.iter().any(|it| {
                    !ENGLISH.is_filler(it)
                        && ENGLISH.cue(std::slice::from_ref(it)).is_none_or(|it| {
                            it.0 != Cue::Percent && it.0 != Cue::Growth && it.0 != Cue::Change
                        })
                })
        };
        labels
            .filter(|label| label.len() > 1 && stems.starts_with(label))
            .filter(is_own)
            .map(Vec::len)
            .max()
            .unwrap_or(0)
    }

    /// The phrase that some atoms start with, and how many it takes.
    fn phrase(&self, atoms: &[Token]) -> Option<(TokenKind, usize)> {
        let exact: Vec<String> = atoms.iter().map_while(|it| it.stems.first().cloned()).take(8).collect();
        let cue = ENGLISH.cue(&exact).map(|(cue, length)| (TokenKind::Cue(cue), length));
        // A name may have joiners, commas and brackets between its words.
        let run = atoms.iter().take(24).take_while(|it| {
            matches!(it.kind, TokenKind::Word | TokenKind::Comma | TokenKind::Open | TokenKind::Close)
                || it.kind == TokenKind::Sign('-')
        });
        let is_word = |it: &Token| it.kind == TokenKind::Word && !words::is_joiner(&it.stems[0]);
        let (places, stems): (Vec<usize>, Vec<String>) =
            run.enumerate().filter(|it| is_word(it.1)).map(|(at, it)| (at, it.stems[0].clone())).unzip();
        if places.first() != Some(&0) {
            return cue;
        }
        let taking = |kind: TokenKind, length: usize| Some((kind, places[length.checked_sub(1)?] + 1));
        let company = self.companies.iter().enumerate().filter_map(|(at, about)| {
            taking(TokenKind::Company(at), company::opening(about, self.catalogue, &stems, &atoms[0].text))
        });
        let measure =
            self.catalogue.opening(&stems).and_then(|(at, length)| taking(TokenKind::Measure(at), length));
        // "Cash - debt" and "debt (equity)" are not one name.
        let is_parted =
            |length: usize| atoms[..length].iter().any(|it| it.kind == TokenKind::Sign('-')) && length < 4;
        let measure = measure
            .filter(|it| !is_parted(it.1))
            .or_else(|| self.catalogue.opening(&stems[..1]).map(|it| (TokenKind::Measure(it.0), 1)));
        taking(TokenKind::Label, self.label(&stems))
            .into_iter()
            .chain(cue)
            .chain(measure)
            .chain(company)
            .max_by_key(|it| it.1)
    }

    pub(crate) fn lex(&self, text: &str) -> Vec<Token> {
        let (mut atoms, mut tokens, mut at) = (atoms(text), Vec::new(), 0);
        while at < atoms.len() {
            let (kind, length) = self.phrase(&atoms[at..]).unwrap_or((atoms[at].kind, 1));
            let own = &atoms[at..at + length];
            let content = own
                .iter()
                .flat_map(|it| &it.stems)
                .filter(|it| length == 1 || !words::is_joiner(it))
                .cloned();
            let mut texts: Vec<&str> =
                own.iter().filter(|it| length == 1 || !it.stems.is_empty()).map(|it| &*it.text).collect();
            texts.dedup();
            if kind == TokenKind::Label {
                tokens.extend(content.enumerate().map(|(at, stem)| Token {
                    kind,
                    text: if at == 0 { texts.join(" ") } else { String::new() },
                    stems: vec![stem],
                }));
            } else {
                tokens.push(Token { kind, text: texts.join(" "), stems: content.collect() });
            }
            let opened = own
                .iter()
                .map(|it| i32::from(it.kind == TokenKind::Open) - i32::from(it.kind == TokenKind::Close))
                .sum::<i32>();
            at += length;
            // A name that opened a bracket takes its end too.
            if let Some(close) = atoms[at..]
                .iter()
                .position(|it| it.kind == TokenKind::Close)
                .filter(|_| opened > 0 && length > 1)
            {
                atoms.remove(at + close);
            }
        }
        super::tidy::tidy(&mut tokens, self.catalogue);
        tokens
    }
}
