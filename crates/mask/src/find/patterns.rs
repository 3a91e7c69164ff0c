//! Details that their shape gives away.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use affiant_core::Span;
use regex::Regex;

use super::detection::Detection;
use crate::kind::Kind;
use crate::lists::WORDS;
use crate::text::{Gap, Text};

const SHAPES: [(Kind, &str); 12] = [
    (Kind::Email, r"[\w.%+'-]*\w@[\w-]+(?:\.[\w-]+)+"),
    (Kind::Iban, r"(?i-u)\b[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?-i:(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?))\b"),
    (Kind::IpAddress, r"(?-u)\b\d{1,3}(?:\.\d{1,3}){3}\b"),
    (Kind::IpAddress, r"(?i-u)\b[\da-f]{1,4}(?::[\da-f]{0,4}){1,6}:[\da-f]{1,4}\b"),
    (Kind::Licence, r"(?-u)\b[A-Z][A-Z9]{4} ?\d{6} ?[A-Z][A-Z9]\d[A-Z]{2}(?: ?\d\d)?\b"),
    (Kind::NiNumber, r"(?i-u)\b(?:[a-z]{2}\d{6}[a-d]|(?-i:[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]))\b"),
    (Kind::Ssn, r"(?-u)\b\d{3}-\d\d-\d{4}\b"),
    (
        Kind::Registration,
        r"(?-u)\b(?:[A-Z]{2}\d\d ?[A-Z]{3}|[A-Z]\d{3} ?[A-Z]{3}|\d{2,3}-[A-Z]{1,2}-\d{3,6})\b",
    ),
    (Kind::Registration, r"(?-u)\b[a-z]{2}\d\d ?[a-z]{3}\b"),
    (
        Kind::Postcode,
        r"(?-u)\b(?:[A-Z]{1,2}\d[A-Z\d]? {0,2}\d[ABD-HJLNP-UW-Z]{2}|[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2})\b",
    ),
    // Canada and Ireland.
    (
        Kind::Postcode,
        r"(?-u)\b(?:[A-Z]\d[A-Z] ?\d[A-Z]\d|[AC-FHKNPRTV-Y]\d\d [AC-FHKNPRTV-Y][\dAC-FHKNPRTV-Y]\d[\dA-Z])\b",
    ),
    // Any long number, in groups or not; `number` says which kind it is.
    (Kind::Phone, r"(?-u)(?:\+ ?|\(\+?|\b)\d+(?:(?:\) ?|[ .-]?\(|[ .-])\d+)*(?: ?(?:x|ext\.? ?)\d{1,6})?\b"),
];

static PATTERNS: LazyLock<[(Kind, Regex); SHAPES.len()]> =
    LazyLock::new(|| SHAPES.map(|(kind, shape)| (kind, Regex::new(shape).expect("the pattern is valid"))));

pub(super) fn find(text: &Text) -> Vec<Detection> {
    let mut finds = Vec::new();
    for (kind, pattern) in PATTERNS.iter() {
        for found in pattern.find_iter(text.text) {
            let (span, value) = (Span::new(found.start(), found.end()), found.as_str());
            let holds = match kind {
                Kind::Phone => {
                    finds.extend(numbers(text, span));
                    continue;
                }
                Kind::Iban => is_iban(value),
                Kind::IpAddress => value.parse::<Ipv4Addr>().is_ok() || value.parse::<Ipv6Addr>().is_ok(),
                Kind::Registration => !text.words[text.within(span)].iter().any(|word| {
                    // Not "fy24 and".
                    word.is_figure
                        || WORDS.legal_forms.has(&word.key)
                        || word.is_lower && (word.is_common() || word.is_ordinary)
                }),
                // Not "q1 2nd".
                Kind::Postcode => !["1st", "2nd", "3rd", "th"].iter().any(|ending| value.ends_with(ending)),
                _ => true,
            };
            finds.extend(holds.then_some(Detection { span, kind: *kind }));
        }
    }
    finds
}

/// A mistyped IBAN still points at someone, so its check digits are not tested. An ISIN is shorter.
fn is_iban(value: &str) -> bool {
    value.bytes().filter(u8::is_ascii_alphanumeric).count() >= 15 && digits(value).len() >= 10
}

fn digits(value: &str) -> Vec<u32> {
    value.chars().filter_map(|c| c.to_digit(10)).collect()
}

/// The long numbers in a run of digits, which may also hold a date or an amount.
fn numbers(text: &Text, run: Span) -> Vec<Detection> {
    let words = &text.words[text.within(run)];
    // Part of a longer number can look like a date.
    let is_dialled = text.text[run.range()].starts_with(['+', '('])
        || words.iter().all(|word| word.gap == Gap::None || word.span.start == run.start)
            && !words.iter().all(|word| word.is_figure);
    let parts = words.split(|word| word.is_figure && !is_dialled).filter_map(|part| {
        let last = part.iter().rfind(|word| !word.is_mark())?;
        Some(Span::new(part.first()?.span.start.max(run.start), last.span.end.min(run.end)))
    });
    parts.filter_map(|span| Some(Detection { span, kind: number(text, span)? })).collect()
}

fn number(text: &Text, span: Span) -> Option<Kind> {
    let (value, within) = (&text.text[span.range()], text.within(span));
    let (digits, groups) = (
        digits(value),
        value.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect::<Vec<_>>(),
    );
    let is_measure = text.next(within.end).is_some_and(|word| WORDS.measures.has(&word.key) || word.is("%"));
    if digits.len() < 7 || is_measure || is_impersonal(text, within.start) {
        return None;
    }
    let is_dialled = value.starts_with(['0', '+', '(']);
    let is_year = |group: &&str| group.len() == 4 && (group.starts_with("19") || group.starts_with("20"));
    let is_quantity = match groups[..] {
        [_] => digits.len() < 9,
        [_, last] if value.contains('.') && last.len() <= 4 => true,
        [low, high] if value.contains('-') && high.ends_with("00") => low.ends_with(['0', '1']),
        [first, ref rest @ ..] => {
            groups.iter().all(is_year)
                || (first.len() <= 3 && rest.iter().all(|group| group.len() == 3) && value.ends_with("00"))
        }
        [] => true,
    };
    match digits.len() {
        12..=19 if !value.starts_with(['+', '(', '0']) && passes_luhn(&digits) => Some(Kind::Card),
        10 if !is_dialled && !value.contains(['-', '.']) && is_nhs_number(&digits) => Some(Kind::NhsNumber),
        _ if is_quantity && !is_dialled => None,
        _ if groups.len() == 1 && (!is_dialled || digits.len() < 9) => Some(Kind::Id),
        _ => Some(Kind::Phone),
    }
}

/// Whether the words before a number say that it is a body's, as "Company no." does.
pub(super) fn is_impersonal(text: &Text, at: usize) -> bool {
    let mut before = text.words[..at].iter().rev().take(5).filter(|word| !word.is_mark());
    before
        .find(|word| !["no", "number", "registration", "reg"].contains(&&*word.key))
        .is_some_and(|word| WORDS.impersonal.has(&word.key))
        && !text.text[text.words[at].span.start..].starts_with('+')
        && text.words[at].gap <= Gap::Space
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weigh =
        |(place, &digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    digits.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
}

fn is_nhs_number(digits: &[u32]) -> bool {
    digits.iter().zip((1..=10).rev()).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0
}
