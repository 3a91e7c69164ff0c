//! From words to a field's typed value, and whether two values mean the same.

use std::sync::LazyLock;

use affiant_core::date::{self, DateOrder};
use affiant_core::money::Doubt;
use affiant_core::name::entity_norm;
use affiant_document::ticks_in;
use affiant_layout::Text;
use regex::Regex;
use rust_decimal::Decimal;
use serde_json::Value;

use crate::schema::Field;
use crate::schema::file::{Compare, Type};
use crate::sums::{Sum, sums};
use crate::words::words;

const LONGEST_TEXT: usize = 12;
const LONGEST_PASSAGE: usize = 90;
/// Outside a box, a cross means no.
const CROSSES: [char; 2] = ['✗', '✘'];
const MARKS: [char; 4] = ['✓', '✔', CROSSES[0], CROSSES[1]];
pub(crate) const NOT_SELECTED: &str = "not_selected";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

// These are matched against `words`.
static NIL: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(none|nil|no|nothing|unmodified|not modified|there are no|no [a-z]+)( [a-z]+){0,4}$")
});
static UNANSWERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(|n a|na|tb[acd]|unknown|not (applicable|stated|known|provided|given|specified|answered|asked|supplied)|to be [a-z]+|(see|refer to|as per|as shown|as stated) .*)$",
    )
});
static DECLINED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(no|n|none|nil|not|declined|excluded|off|false|removed|unselected|opted out|does not|doesn t)( |$)",
    )
});
static ACCEPTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^(yes|y|true|on$|included|selected|covered|added|free|standard$|inc$|chosen|taken|purchased)( |$)",
    )
});
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:([0-9]{1,2})[:.]([0-9]{2})(?::[0-9]{2})?|([0-9]{2})([0-9]{2}) ?h|([0-9]{1,2}))? ?(a\.?m|p\.?m|noon|midday)?",
    )
});

/// What some words say of a field.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ParsedValue {
    pub(crate) value: Value,
    /// The document says that there is none.
    pub(crate) is_nil: bool,
    /// The words that say it.
    pub(crate) text: Text,
    /// Why they may say something else.
    pub(crate) doubt: Option<&'static str>,
}

impl ParsedValue {
    pub(crate) fn new(value: impl Into<Value>, text: &Text) -> Self {
        Self { value: value.into(), is_nil: false, text: text.clone(), doubt: None }
    }

    pub(crate) fn nil(value: impl Into<Value>, text: &Text) -> Self {
        Self { is_nil: true, ..Self::new(value, text) }
    }
}

/// The first group of a pattern that takes part in its match.
pub(crate) fn capture(pattern: &Regex, text: &Text) -> Option<Text> {
    let found = pattern.captures(&text.string)?.iter().skip(1).flatten().next()?;
    Some(text.slice(found.range()))
}

/// Of "☐ Yes ☒ No", the option that is ticked. With none ticked there is no answer.
fn ticked(text: &Text) -> Option<Text> {
    let boxes = ticks_in(&text.string);
    // A tick or a cross alone is the answer itself.
    if boxes.iter().all(|it| text.string[it.span.range()].starts_with(MARKS)) {
        return Some(text.clone());
    }
    let at = boxes.iter().position(|it| it.checked)?;
    let option = match boxes[0].span.start {
        0 => text.slice(boxes[at].span.end..boxes.get(at + 1).map_or(text.len(), |next| next.span.start)),
        _ => text.slice(boxes[..at].last().map_or(0, |before| before.span.end)..boxes[at].span.start),
    };
    Some(if option.is_empty() { text.clone() } else { option })
}

/// Whether a text opens with a tick, or with a box that has any mark in it.
fn opens_ticked(text: &Text) -> bool {
    ticks_in(&text.string).first().is_some_and(|it| it.checked && it.span.start == 0)
}

pub(crate) fn is_unanswered(text: &Text) -> bool {
    ticked(text).is_none_or(|it| {
        UNANSWERED.is_match(&words(&it.string)) && !ticks_in(&it.string).iter().any(|it| it.checked)
    })
}

fn time(text: &str) -> Option<(String, std::ops::Range<usize>)> {
    TIME.captures_iter(text).find_map(|found| {
        let number =
            |groups: &[usize]| groups.iter().find_map(|&at| found.get(at)?.as_str().parse::<u32>().ok());
        let half = found.get(6).map(|it| it.as_str().to_lowercase());
        let (hour, minute) = match (number(&[1, 3, 5]), number(&[2, 4]), half.as_deref().map(|it| &it[..1])) {
            (_, _, Some("n" | "m")) => (12, 0),
            (Some(hour), minute, Some(half)) => {
                (hour % 12 + if half == "p" { 12 } else { 0 }, minute.unwrap_or(0))
            }
            (hour, minute, _) => (hour?, minute?),
        };
        (hour <= 24 && minute < 60).then(|| (format!("T{hour:02}:{minute:02}"), found.get_match().range()))
    })
}

fn moment(text: &Text, order: Option<DateOrder>, wants_time: bool) -> Option<ParsedValue> {
    /// "23:59 hours on Wednesday the" is the longest way into a date.
    const LONGEST_LEAD: usize = 32;
    let dates = date::find(&text.string);
    let found =
        dates.first().filter(|it| it.span.start <= LONGEST_LEAD && (dates.len() == 1 || !wants_time))?;
    let (day, span) = (found.value.resolve(order)?, found.span);
    let rest =
        format!("{}{}{}", &text.string[..span.start], " ".repeat(span.len()), &text.string[span.end..]);
    Some(match time(&rest).filter(|(_, at)| wants_time && at.start <= span.end + 12) {
        Some((time, at)) => ParsedValue::new(
            format!("{day}{time}"),
            &text.slice(at.start.min(span.start)..at.end.max(span.end)),
        ),
        None => ParsedValue::new(day.to_string(), &text.slice(span.range())),
    })
}

fn integer(text: &Text) -> Option<ParsedValue> {
    let lead = text
        .string
        .split(' ')
        .take(4)
        .scan(0, |at, word| Some((std::mem::replace(at, *at + word.len() + 1), word)));
    let mut figures = lead
        .filter(|(_, word)| !word.ends_with(['%', ')']) || word.starts_with('('))
        .filter(|(at, word)| !text.string[at + word.len()..].replace(' ', "").starts_with("percent"))
        .filter_map(|(at, word)| {
            let bare = word.trim_matches(['(', ')', '+', ',', '.']).trim_end_matches("yrs").replace(',', "");
            let thousands = || Some(bare.strip_suffix('k')?.parse::<u64>().ok()? * 1000);
            let spelled = || {
                affiant_core::word_value(&bare)
                    .map(i64::unsigned_abs)
                    .or(bare.eq_ignore_ascii_case("zero").then_some(0))
            };
            Some(ParsedValue::new(
                bare.parse::<u64>().ok().or_else(thousands).or_else(spelled)?,
                &text.slice(at..at + word.len()),
            ))
        });
    // A range or a date is no count.
    figures.next().filter(|_| {
        date::find(&text.string).is_empty() && !text.string.contains(" - ") || text.string.contains("year")
    })
}

fn boolean(field: &Field, text: &Text, said: &str) -> Option<ParsedValue> {
    let fits = |pattern: &Option<Regex>| pattern.as_ref().is_some_and(|it| it.is_match(&text.string));
    let count =
        integer(text).filter(|it| text.string.starts_with(&it.text.string)).and_then(|it| it.value.as_u64());
    match () {
        () if said.starts_with("none") || said == "nil" => Some(ParsedValue::nil(false, text)),
        () if DECLINED.is_match(said) || fits(&field.no) || text.string.starts_with(CROSSES) => {
            Some(ParsedValue::new(false, text))
        }
        () if ACCEPTED.is_match(said) || opens_ticked(text) => Some(ParsedValue::new(true, text)),
        () if fits(&field.yes) && !said.contains(" not ") => Some(ParsedValue::new(true, text)),
        () => count.map(|count| ParsedValue::new(count > 0, text)),
    }
}

/// Whether some words are a sum that can be read in two ways.
pub(crate) fn is_ambiguous(field: &Field, text: &Text) -> bool {
    matches!(field.kind, Type::Money | Type::Option)
        && sums(text).iter().any(|it| it.doubt > Some(Doubt::Mended))
}

fn signed(field: &Field, sum: &Sum) -> ParsedValue {
    let is_negative = sum.is_negative && field.kind == Type::Money && !field.never_negative;
    let doubt = match sum.doubt {
        Some(_) => Some("the figure has a letter or a space among its digits"),
        None => {
            (is_negative && sum.has_loose_dash).then_some("the dash beside the figure was taken as a minus")
        }
    };
    ParsedValue {
        doubt,
        ..ParsedValue::new(if is_negative { -sum.size } else { sum.size }.to_string(), &sum.text)
    }
}

fn priced(field: &Field, text: &Text, said: &str) -> Option<ParsedValue> {
    /// "Included for an extra" is the longest way into a price.
    const LONGEST_LEAD: usize = 40;
    let sums = sums(text);
    let is_sentence = text.string.ends_with('.') && text.word_count() > 9;
    let is_limit = |sum: &Text| {
        ["up to ", "limit ", "limit of "]
            .iter()
            .any(|it| text.string.to_lowercase().contains(&format!("{it}{}", sum.string.to_lowercase())))
    };
    let price = sums.first().filter(|it| it.doubt <= Some(Doubt::Mended)).filter(|Sum { text: sum, .. }| {
        (sums.len() == 1 && !is_sentence && text.string.find(&sum.string) <= Some(LONGEST_LEAD)
            || text.string.starts_with(&sum.string))
            && !is_limit(sum)
            // A sum after a date is a past claim's or an instalment's.
            && date::find(&text.string).first().is_none_or(|it| Some(it.span.start) > text.string.find(&sum.string))
    });
    let price = price.map(|sum| signed(field, sum));
    match field.kind {
        Type::Option
            if DECLINED.is_match(said) && !said.starts_with("no charge") && !said.starts_with("no extra")
                || said.contains("not ")
                || text.string.starts_with(CROSSES) =>
        {
            Some(ParsedValue::nil(NOT_SELECTED, text))
        }
        Type::Option => price.or_else(|| {
            let word = text.slice(0..text.string.find([' ', ',']).unwrap_or(text.len()));
            ACCEPTED.is_match(said).then(|| ParsedValue::new(word.string.trim_end_matches('.'), &word))
        }),
        _ if field.words.as_ref().is_some_and(|it| it.is_match(&text.string)) => {
            Some(ParsedValue::new(text.string.as_str(), text))
        }
        _ => price.or_else(|| {
            ["nil", "none", "free", "no excess", "no charge", "nothing"]
                .contains(&said)
                .then(|| ParsedValue::nil("0.00", text))
        }),
    }
}

/// The value that some words give a field, if they are of its type and shape.
pub(crate) fn read(field: &Field, text: &Text, order: Option<DateOrder>) -> Option<ParsedValue> {
    let text = &ticked(text).filter(|_| !is_unanswered(text))?;
    let said = &words(&text.string);
    match field.kind {
        Type::Money | Type::Option => priced(field, text, said),
        Type::Integer if field.needs.as_ref().is_some_and(|it| !it.is_match(&text.string)) => None,
        Type::Integer => integer(text)
            .or_else(|| ["none", "nil"].contains(&said.as_str()).then(|| ParsedValue::nil(0, text))),
        Type::Boolean => boolean(field, text, said),
        Type::Date | Type::Moment => moment(text, order, field.kind == Type::Moment),
        Type::Text | Type::Passage | Type::Code | Type::Person => {
            let text =
                &field.pattern.as_ref().map_or(Some(text.clone()), |pattern| capture(pattern, text))?;
            let longest = if field.kind == Type::Passage { LONGEST_PASSAGE } else { LONGEST_TEXT };
            let is_heading =
                text.string.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
            let fits = (1..=longest).contains(&text.word_count())
                && !text.string.ends_with([':', '?'])
                && !text.string.contains("? ")
                && (field.kind == Type::Passage
                    || field.needs.is_some()
                    || !text.string.starts_with("Your ") && !is_heading)
                && field.needs.as_ref().is_none_or(|it| it.is_match(&text.string));
            fits.then(|| ParsedValue {
                is_nil: NIL.is_match(said),
                ..ParsedValue::new(text.string.as_str(), text)
            })
        }
    }
}

/// Whether two documents' values agree, in meaning if not in spelling.
pub(crate) fn agree(field: &Field, one: &ParsedValue, other: &ParsedValue) -> bool {
    let (Some(a), Some(b)) = (one.value.as_str(), other.value.as_str()) else {
        return one.value == other.value;
    };
    let meanings = |text: &str| {
        let meant = field.exclusions.as_ref().map_or(text.into(), |it| it.replace_all(text, ""));
        field.meanings.iter().map(|it| it.is_match(&meant)).collect::<Vec<bool>>()
    };
    let holds = |long: &str, short: &str| short.split(' ').all(|word| long.split(' ').any(|it| it == word));
    let is_price = |text: &str| text.parse::<Decimal>().is_ok();
    match field.kind {
        _ if field.compare == Compare::Never
            || (one.is_nil && other.is_nil)
            || affiant_grounding::fold(a) == affiant_grounding::fold(b) && !is_price(a) =>
        {
            true
        }
        Type::Date | Type::Moment => a.starts_with(b) || b.starts_with(a),
        // "Market value" and "Included" do not contradict a figure.
        Type::Money | Type::Option => a == b || (one.is_nil == other.is_nil && !(is_price(a) && is_price(b))),
        Type::Code => a.replace(' ', "") == b.replace(' ', ""),
        _ if field.compare == Compare::Name => {
            holds(&entity_norm(a), &entity_norm(b)) || holds(&entity_norm(b), &entity_norm(a))
        }
        _ if meanings(a).contains(&true) && meanings(b).contains(&true) => meanings(a) == meanings(b),
        _ => one.is_nil == other.is_nil && (holds(&words(a), &words(b)) || holds(&words(b), &words(a))),
    }
}
