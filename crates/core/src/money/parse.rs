//! Finds sums of money in a text.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::currency::{self, Currency, Sign};
use super::value::{Doubt, Money, Sum};
use crate::found::Found;
use crate::mend::{self, Trust};
use crate::number::Number;
use crate::scan::{self, Cursor};

/// What the surroundings say about figures that don't name their currency in full.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context {
    /// What a bare `$` means; US dollars if `None`.
    pub dollar: Option<Currency>,
    /// The currency of a figure with no sign, such as one under "Value (£)".
    pub unsigned: Option<Currency>,
    /// Whether a figure with no sign is money at all, as it is in a value column.
    pub accept_unsigned: bool,
}

impl Context {
    fn resolve(&self, sign: Option<Sign>) -> Option<Currency> {
        match sign {
            Some(Sign::Known(currency)) => Some(currency),
            Some(Sign::Dollar) => {
                self.unsigned.filter(|it| it.is_dollar()).or(self.dollar).or(Some(Currency::USD))
            }
            Some(Sign::Krone) | None => self.unsigned,
        }
    }
}

/// Every amount in a text.
pub fn find(text: &str, context: &Context) -> Vec<Found<Money>> {
    /// "up to and including AUD $" is the longest way into a figure.
    const LONGEST_LEAD: usize = 26;
    let parse = |at| amount(at, context);
    if scan::may_spell_figure(text) {
        scan::find_all(text, parse)
    } else {
        scan::find_near_digits(text, LONGEST_LEAD, parse)
    }
}

/// The currency that a heading or note names without a figure, as "Value (£)" does.
pub fn currency_named(text: &str, context: &Context) -> Option<Currency> {
    let signs = scan::find_all(text, currency::after);
    let sign = signs.iter().find(|sign| matches!(sign.value, Sign::Known(_))).or(signs.first())?;
    context.resolve(Some(sign.value))
}

/// The currency whose sign, code or name a text opens with, and its length. A bare "$" or "dollars" names none.
pub fn currency_opening(text: &str) -> Option<(Currency, usize)> {
    match currency::after(Cursor { text, at: 0 })? {
        (Sign::Known(currency), end) => Some((currency, end.at)),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Figure {
    number: Number,
    trust: Trust,
    scale: Option<i64>,
    sign: Option<Sign>,
}

impl Figure {
    fn units(self) -> Option<Decimal> {
        match self.scale {
            Some(scale) if self.number.lone_mark == Some('.') => {
                self.number.as_fraction().checked_mul(scale.into())
            }
            scale => self.number.value.checked_mul(scale.unwrap_or(1).into()),
        }
    }
}

#[rustfmt::skip]
const SCALES: [(&str, i64); 15] = [
    ("k", 1_000), ("thousand", 1_000), ("grand", 1_000), ("lakhs", 100_000), ("lakh", 100_000),
    ("m", 1_000_000), ("mm", 1_000_000), ("mn", 1_000_000), ("mio", 1_000_000), ("million", 1_000_000),
    ("crores", 10_000_000), ("crore", 10_000_000),
    ("bn", 1_000_000_000), ("billion", 1_000_000_000), ("trillion", 1_000_000_000_000),
];

/// What a word such as "million" or "bn" multiplies a figure by.
pub fn scale_named(word: &str) -> Option<i64> {
    SCALES.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1)
}

const ABOVE: [&str; 16] = [
    "over",
    "more than",
    "above",
    "in excess of",
    "exceeding",
    "exceeds",
    "at least",
    "greater than",
    "not less than",
    "no less than",
    "upwards of",
    "north of",
    "minimum of",
    ">=",
    ">",
    "≥",
];
const BELOW: [&str; 16] = [
    "under",
    "less than",
    "below",
    "up to and including",
    "up to",
    "upto",
    "not more than",
    "no more than",
    "not exceeding",
    "not over",
    "at most",
    "maximum of",
    "no greater than",
    "<=",
    "<",
    "≤",
];
const OR_ABOVE: [&str; 8] =
    ["or more", "or over", "or above", "or greater", "and over", "and above", "and up", "+"];
const OR_BELOW: [&str; 6] = ["or less", "or under", "or below", "and under", "and below", "or lower"];
const DASHES: [char; 5] = ['-', '–', '—', '−', '‑'];

/// The word that scales a figure which ends at `end`.
fn scale_after<'a>(
    end: Cursor<'a>,
    number: Number,
    currency: Option<Currency>,
    has_sign: bool,
) -> Option<(i64, Cursor<'a>)> {
    let next = end.spaces();
    if let Some(after) = next.phrase("cr") {
        // "CR" is a credit, except after a short figure of rupees.
        let is_entry = number.value >= Decimal::ONE_THOUSAND && number.value.scale() == 2
            || number.value.scale() == 2 && (number.value.is_integer() || next.rest().starts_with("CR"));
        let is_rupees =
            currency.is_some_and(Currency::has_crores) || after.spaces().phrase("rupees").is_some();
        return (is_rupees && !is_entry).then_some((10_000_000, after));
    }
    let (factor, after) = next.lookup(&SCALES).filter(|_| next.phrase("grand total").is_none())?;
    // A one-letter scale stands against its figure, or else is small: "£5 M Okafor" is five pounds.
    let is_small = has_sign
        && next.peek().is_some_and(char::is_lowercase)
        && next.at == end.at + 1
        && after.maybe(&['/', '.']).peek().is_none_or(|c| !c.is_alphanumeric());
    (next.at == end.at || after.at - end.at > 2 || is_small).then_some((factor, after))
}

fn figure<'a>(at: Cursor<'a>, context: &Context) -> Option<(Figure, Cursor<'a>)> {
    let (mut sign, start) = match currency::before(at) {
        Some((sign, end)) => (Some(sign), end.spaces()),
        None => (None, at),
    };
    // "GBP B2" is no sum, and "£B20" may be one.
    let is_joined = !start.text[..start.at].ends_with(|c: char| c.is_whitespace() || c.is_alphabetic());
    let has_currency = sign.is_some() && (is_joined || start.peek()?.is_ascii_digit());
    let (number, trust, mut end) = mend::figure(start, has_currency)?;
    let mut scale = None;
    let may_name = |at: Cursor| {
        at.spaces().peek().is_some_and(|c| !matches!(c, '0'..='9' | ',' | '.' | ';' | '|' | '-' | '/'))
    };
    if may_name(end)
        && let Some((factor, after)) = scale_after(end, number, context.resolve(sign), sign.is_some())
    {
        (scale, end) = (Some(factor), after);
    }
    end = end
        .any(&["/-", ",-", ".-"])
        .filter(|after| after.peek().is_none_or(|c| !c.is_ascii_digit()))
        .unwrap_or(end);
    if matches!(sign, None | Some(Sign::Dollar | Sign::Krone)) && may_name(end) {
        let bracket = end.spaces().one_of(&['(']);
        if let Some((named, after)) = currency::after(bracket.unwrap_or(end.spaces())) {
            // In "200 £1 shares" the sign belongs to the next figure.
            let leads_next = after.peek().is_some_and(|c| c.is_ascii_digit());
            let closed = if bracket.is_some() { after.one_of(&[')']) } else { Some(after) };
            if let Some(after) =
                closed.filter(|_| !leads_next && (sign.is_none() || matches!(named, Sign::Known(_))))
            {
                (sign, end) = (Some(named), after);
            }
        }
    }
    let is_percent = crate::percent::sign(end).is_some();
    (!is_percent && (sign.is_some() || end.peek().is_none_or(|c| !c.is_alphanumeric())))
        .then_some((Figure { number, trust, scale, sign }, end))
}

/// The upper figure of a range whose lower one ends at `at`.
fn upper<'a>(at: Cursor<'a>, low: Figure, between: bool, context: &Context) -> Option<(Figure, Cursor<'a>)> {
    let at = at.spaces();
    let joined = at
        .one_of(&DASHES)
        .or_else(|| at.any(&["to less than", "to under", "to", "up to", "through"]))
        .or_else(|| at.phrase("and").filter(|_| between))
        .or_else(|| {
            at.maybe(&[',']).spaces().any(&["but", "and"]).and_then(|next| next.spaces().any(&BELOW))
        })?;
    let (high, end) = figure(joined.spaces(), context)?;
    // "£500 - 2024" and "£500 - 600 shares" give a sum and then something else.
    let counts_something = high.sign.is_none()
        && high.scale.is_none()
        && (end.spaces().any(&["shares", "units", "ordinary", "hours", "days"]).is_some()
            || (high.number.lone_mark.is_none() && (1990..2100).contains(&high.number.value.to_i64()?)));
    // In "2 up to £5,000" the first figure is a band's code.
    let is_code = low.sign.is_none()
        && currency::before(joined.spaces()).is_some()
        && low.number.value < Decimal::ONE_HUNDRED
        && !low.number.value.is_zero()
        && at.one_of(&DASHES).is_none_or(|_| joined.at != joined.spaces().at);
    (!counts_something && !is_code && high.units()? > low.units()?).then_some((high, end))
}

fn amount<'a>(start: Cursor<'a>, context: &Context) -> Option<(Money, Cursor<'a>)> {
    let lead = Some(start).filter(|start| start.peek().is_some_and(|c| !c.is_ascii_digit()));
    let (above, below, between) =
        lead.map_or((None, None, None), |it| (it.any(&ABOVE), it.any(&BELOW), it.phrase("between")));
    let (mut low, mut end) = figure(above.or(below).or(between).map_or(start, Cursor::spaces), context)?;
    let high = upper(end, low, between.is_some(), context);
    if let Some((high, after)) = high {
        end = after;
        // "£5-10k" scales both ends; "£500-10k" does not.
        if low.scale.is_none() && low.number.value < high.number.value {
            low.scale = high.scale;
        }
        low.sign = [high.sign, low.sign]
            .into_iter()
            .flatten()
            .find(|it| matches!(it, Sign::Known(_)))
            .or(low.sign)
            .or(high.sign);
    }
    let in_words = start.peek().is_some_and(char::is_alphabetic)
        && !start.text[start.at..end.at].contains(|c: char| c.is_ascii_digit());
    if low.sign.is_none() && (!context.accept_unsigned || in_words) {
        return None;
    }
    let currency = context.resolve(low.sign);
    let per_unit = Decimal::from(10_i64.pow(currency.map_or(2, Currency::decimals)));
    // A dinar has a thousand fils, so "KWD 1.250" has a decimal point.
    let has_mills = currency.is_some_and(|it| it.decimals() == 3);
    let minor = |figure: Figure| {
        let scale = figure.scale.or(has_mills.then_some(1));
        Figure { scale, ..figure }.units()?.checked_mul(per_unit)?.round().to_i64()
    };
    let (or_above, or_below) = (end.spaces().any(&OR_ABOVE), end.spaces().any(&OR_BELOW));
    // "£500 + VAT" is no open range.
    let or_above = or_above.filter(|after| {
        after.at == end.at + 1
            || !after.text[..after.at].ends_with('+')
            || after.spaces().peek().is_none_or(|c| !c.is_alphabetic())
    });
    let figure = minor(low)?;
    let sum = match high {
        Some((high, _)) => Sum::Range(Some(figure), Some(minor(high)?)),
        None if above.or(or_above).is_some() => Sum::Range(Some(figure), None),
        None if below.or(or_below).is_some() => Sum::Range(None, Some(figure)),
        None => Sum::Exact(figure),
    };
    // No range starts at a fraction of a penny.
    let has_two_points = low.number.lone_mark == Some('.')
        && low.scale.is_none()
        && high.is_none()
        && currency.is_none_or(Currency::uses_decimal_point);
    let doubt = match high.map_or(low.trust, |it| it.0.trust.max(low.trust)) {
        Trust::Unsure => Some(Doubt::Garbled),
        _ if has_two_points => Some(Doubt::Point),
        Trust::Mended => Some(Doubt::Mended),
        Trust::Whole => None,
    };
    Some((Money { sum, currency, doubt }, or_above.or(or_below).unwrap_or(end)))
}
