//! Sums of money and ranges of them, as people write them.

mod currency;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

pub use self::currency::Currency;
use self::currency::Sign;
use crate::Found;
use crate::number::{Number, number};
use crate::scan::{self, Cursor};

/// A sum or a range, in minor units of its currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sum {
    /// One figure.
    Exact(i64),
    /// A low and a high bound. An open end is `None`, and the printed figure is the bound.
    Range(Option<i64>, Option<i64>),
}

impl Sum {
    /// The sum scaled up, as under a heading that says "in thousands".
    #[doc(hidden)]
    pub fn times(self, factor: i64) -> Sum {
        let scale = |minor: i64| minor.saturating_mul(factor);
        match self {
            Sum::Exact(minor) => Sum::Exact(scale(minor)),
            Sum::Range(low, high) => Sum::Range(low.map(scale), high.map(scale)),
        }
    }
}

/// An amount of money.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Money {
    /// How much.
    pub sum: Sum,
    /// In what; `None` where the document does not say.
    pub currency: Option<Currency>,
    /// The figure, such as "£1.250", could also be read with its point as a decimal point.
    pub(crate) ambiguous: bool,
}

/// Whether an amount's figure, such as "£1.250", could also be read with its point as a decimal point.
pub fn is_ambiguous(money: &Money) -> bool {
    money.ambiguous
}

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

#[derive(Clone, Copy)]
struct Figure {
    number: Number,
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
    ("crores", 10_000_000), ("crore", 10_000_000), ("cr", 10_000_000),
    ("bn", 1_000_000_000), ("billion", 1_000_000_000),
];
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

fn figure(at: Cursor) -> Option<(Figure, Cursor)> {
    let (mut sign, start) = match currency::before(at) {
        Some((sign, end)) => (Some(sign), end.spaces()),
        None => (None, at),
    };
    let (number, mut end) = number(start)?;
    let mut scale = None;
    let may_name = |at: Cursor| {
        at.spaces().peek().is_some_and(|c| !matches!(c, '0'..='9' | ',' | '.' | ';' | '|' | '-' | '/'))
    };
    // A one-letter scale stands against its figure: "£5 M Okafor" is five pounds.
    if let Some((factor, after)) = Some(end).filter(|&end| may_name(end)).and_then(|end| {
        end.lookup(&SCALES)
            .or_else(|| end.spaces().lookup(&SCALES).filter(|(_, after)| after.at - end.at > 2))
    }) {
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
        .then_some((Figure { number, scale, sign }, end))
}

/// The upper figure of a range whose lower one ends at `at`.
fn upper(at: Cursor, low: Figure, between: bool) -> Option<(Figure, Cursor)> {
    let at = at.spaces();
    let joined = at
        .one_of(&DASHES)
        .or_else(|| at.any(&["to less than", "to under", "to", "up to", "through"]))
        .or_else(|| at.phrase("and").filter(|_| between))
        .or_else(|| {
            at.maybe(&[',']).spaces().any(&["but", "and"]).and_then(|next| next.spaces().any(&BELOW))
        })?;
    let (high, end) = figure(joined.spaces())?;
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
    let (mut low, mut end) = figure(above.or(below).or(between).map_or(start, Cursor::spaces))?;
    let high = upper(end, low, between.is_some());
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
    let minor = |figure: Figure| figure.units()?.checked_mul(per_unit)?.round().to_i64();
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
    let ambiguous = low.number.lone_mark == Some('.')
        && low.scale.is_none()
        && currency.is_none_or(Currency::uses_decimal_point);
    Some((Money { sum, currency, ambiguous }, or_above.or(or_below).unwrap_or(end)))
}

#[cfg(test)]
mod tests {
    use super::Sum::{Exact, Range};
    use super::*;

    fn only(text: &str) -> (Sum, String) {
        let found = find(text, &Context::default());
        assert_eq!(found.len(), 1, "{text}: {found:?}");
        (found[0].value.sum, found[0].value.currency.map(String::from).unwrap_or_default())
    }

    #[test]
    fn reads_exact_sums() {
        for (text, minor, code) in [
            ("1,200 shares worth £8,340.", 834_000, "GBP"),
            ("12.450,00 €", 1_245_000, "EUR"),
            ("SA, 8 300 €", 830_000, "EUR"),
            ("A$18,400", 1_840_000, "AUD"),
            ("$5,000 CAD", 500_000, "CAD"),
            ("CAD $11,000", 1_100_000, "CAD"),
            ("£1.2m", 120_000_000, "GBP"),
            ("Rs. 2.5 lakh", 25_000_000, "INR"),
            ("R85 000", 8_500_000, "ZAR"),
            ("¥300,000", 300_000, "JPY"),
            ("four thousand pounds", 400_000, "GBP"),
            ("£500 + VAT", 50_000, "GBP"),
            ("£500 - 2024", 50_000, "GBP"),
            ("£500 - 600 shares", 50_000, "GBP"),
        ] {
            assert_eq!(only(text), (Exact(minor), code.into()), "{text}");
        }
    }

    #[test]
    fn reads_ranges_with_the_printed_figure_as_the_bound() {
        for (text, low, high) in [
            ("$10,001 - $50,000", Some(1_000_100), Some(5_000_000)),
            ("between £5,000 and £10,000", Some(500_000), Some(1_000_000)),
            ("£5-10k", Some(500_000), Some(1_000_000)),
            ("5 000 to 9 000 €", Some(500_000), Some(900_000)),
            ("more than $1,000 but less than $5,000", Some(100_000), Some(500_000)),
            ("over £70,000", Some(7_000_000), None),
            ("$100,000 or more", Some(10_000_000), None),
            ("None (or less than $201)", None, Some(20_100)),
        ] {
            assert_eq!(only(text).0, Range(low, high), "{text}");
        }
    }

    #[test]
    fn a_figure_with_no_sign_is_money_only_where_the_context_says() {
        assert!(find("1,200 shares, 12.5%, room R2", &Context::default()).is_empty());
        let unsigned = currency_named("Value (£)", &Context::default());
        let found = find("1,200", &Context { unsigned, accept_unsigned: true, dollar: None });
        assert_eq!((found[0].value.sum, found[0].value.currency), (Exact(120_000), "GBP".parse().ok()));
    }

    #[test]
    fn a_lone_point_before_three_digits_is_ambiguous_in_pounds() {
        let ambiguous = |text| is_ambiguous(&find(text, &Context::default())[0].value);
        assert!(ambiguous("£1.250"));
        assert!(!ambiguous("€1.250"));
    }
}
