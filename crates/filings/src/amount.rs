//! Numbers with their units, the arithmetic on them, and how they are worded.

use std::fmt;

use affiant_core::money::Currency;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

/// What a figure counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Unit {
    /// US dollars.
    #[default]
    Usd,
    /// US dollars a share.
    PerShare,
    /// Shares.
    Shares,
    /// Percent, or percentage points.
    Percent,
    /// A multiple.
    Ratio,
    /// Days.
    Days,
    /// Anything else, such as employees or stores.
    Count,
    /// Another currency. Only an answer has this unit: until then all money is `Usd`, with its currency beside it.
    Other(Currency),
    /// Another currency, a share.
    OtherPerShare(Currency),
}

impl TryFrom<String> for Unit {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let named =
            [Self::Usd, Self::PerShare, Self::Shares, Self::Percent, Self::Ratio, Self::Days, Self::Count];
        let currency = name.get(..3).and_then(|code| code.parse().ok());
        let others = currency.into_iter().flat_map(|it| [Self::Other(it), Self::OtherPerShare(it)]);
        named.into_iter().chain(others).find(|it| it.to_string() == name).ok_or_else(|| {
            format!("`{name}` is no unit; the units are {}", named.map(|it| it.to_string()).join(", "))
        })
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Usd => "USD",
            Self::PerShare => "USD/share",
            Self::Shares => "shares",
            Self::Percent => "percent",
            Self::Ratio => "ratio",
            Self::Days => "days",
            Self::Count => "count",
            Self::Other(currency) => currency.as_str(),
            Self::OtherPerShare(currency) => return write!(f, "{currency}/share"),
        })
    }
}

impl Serialize for Unit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Unit {
    pub(crate) fn is_quotient(self) -> bool {
        matches!(self, Self::Percent | Self::Ratio | Self::Days)
    }
}

/// The powers of dollars, shares, days and other things in each unit.
const POWERS: [(Unit, [i8; 4]); 8] = [
    (Unit::Usd, [1, 0, 0, 0]),
    (Unit::Usd, [1, 0, 0, -1]),
    (Unit::PerShare, [1, -1, 0, 0]),
    (Unit::Shares, [0, 1, 0, 0]),
    (Unit::Ratio, [0; 4]),
    (Unit::Percent, [0; 4]),
    (Unit::Days, [0, 0, 1, 0]),
    (Unit::Count, [0, 0, 0, 1]),
];
pub(crate) const SCALES: [(&str, i64); 4] = [
    ("trillion", 1_000_000_000_000),
    ("billion", 1_000_000_000),
    ("million", 1_000_000),
    ("thousand", 1_000),
];

/// A percentage is held as a fraction, so that it can be multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Amount {
    #[serde(serialize_with = "to_bytes", deserialize_with = "from_bytes")]
    pub(crate) value: Decimal,
    powers: [i8; 4],
    is_percent: bool,
    /// None if it is no money.
    pub(crate) currency: Option<Currency>,
}

fn to_bytes<S: serde::Serializer>(value: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
    Decimal::serialize(value).serialize(serializer)
}

fn from_bytes<'d, D: serde::Deserializer<'d>>(deserializer: D) -> Result<Decimal, D::Error> {
    <[u8; 16]>::deserialize(deserializer).map(Decimal::deserialize)
}

/// How a question wants its answer worded.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Wording {
    pub(crate) scale: Option<i64>,
    pub(crate) places: Option<u32>,
}

impl Amount {
    pub(crate) fn new(value: Decimal, unit: Unit) -> Self {
        let powers = POWERS.iter().find(|it| it.0 == unit).expect("every unit is listed").1;
        Self { value, powers, is_percent: unit == Unit::Percent, currency: None }.of(Currency::USD)
    }

    /// The same in a currency, if it is money.
    pub(crate) fn of(self, currency: Currency) -> Self {
        Self { currency: (self.powers[0] != 0).then_some(currency), ..self }
    }

    /// Its unit as an answer gives it, with its own currency.
    pub(crate) fn stated_unit(self) -> Option<Unit> {
        Some(match (self.unit()?, self.currency.filter(|&it| it != Currency::USD)) {
            (Unit::Usd, Some(other)) => Unit::Other(other),
            (Unit::PerShare, Some(other)) => Unit::OtherPerShare(other),
            (unit, _) => unit,
        })
    }

    /// From a number as it is written, where 12 is 12%.
    pub(crate) fn written(number: Decimal, unit: Unit) -> Self {
        Self::new(if unit == Unit::Percent { number / Decimal::ONE_HUNDRED } else { number }, unit)
    }

    /// There is none part of the way through a formula, as for dollars times days.
    pub(crate) fn unit(self) -> Option<Unit> {
        let unit = POWERS.iter().find(|it| it.1 == self.powers)?.0;
        Some(if unit == Unit::Ratio && self.is_percent { Unit::Percent } else { unit })
    }

    pub(crate) fn with(self, value: Decimal) -> Self {
        Self { value, ..self }
    }

    /// A number without a dimension as a percentage, a ratio or days. Any other stays as it is.
    pub(crate) fn shown_as(self, unit: Unit) -> Self {
        let is_pure = self.powers == [0; 4] && unit.is_quotient();
        if is_pure { Self::new(self.value, unit) } else { self }
    }

    /// The error says why it can't be done.
    pub(crate) fn apply(self, sign: char, other: Self) -> Result<Self, &'static str> {
        let powers = |way: i8| std::array::from_fn(|at| self.powers[at] + way * other.powers[at]);
        let (value, powers) = match sign {
            _ if self.currency.zip(other.currency).is_some_and(|it| it.0 != it.1) => {
                return Err("the figures are in different currencies");
            }
            '+' | '-' if self.powers != other.powers => {
                return Err("the formula adds figures of different units");
            }
            '/' if other.value.is_zero() => return Err("the formula divides by zero"),
            '+' => (self.value.checked_add(other.value), self.powers),
            '-' => (self.value.checked_sub(other.value), self.powers),
            '*' => (self.value.checked_mul(other.value), powers(1)),
            _ => (self.value.checked_div(other.value), powers(-1)),
        };
        let is_percent = sign != '/' && (self.is_percent || other.is_percent);
        let amount = Self { value: value.ok_or("the result is too large")?, powers, is_percent, ..self };
        Ok(amount.of(self.currency.or(other.currency).unwrap_or(Currency::USD)))
    }

    fn number(self) -> Decimal {
        if self.unit() == Some(Unit::Percent) {
            self.value.saturating_mul(Decimal::ONE_HUNDRED)
        } else {
            self.value
        }
    }

    /// The number in whole units, as JSON gives it.
    pub(crate) fn decimal(self, is_computed: bool) -> String {
        let mut number = self.number().round_dp(6).normalize();
        if is_computed && number.scale() < 4 {
            number.rescale(4);
        }
        number.to_string()
    }

    pub(crate) fn words(self, wording: Wording) -> String {
        let (unit, number) = (self.unit(), self.number());
        let is_large = matches!(unit, Some(Unit::Usd | Unit::Shares | Unit::Count) | None);
        let usual = (number.abs() >= Decimal::from(1_000_000)).then_some(1_000_000);
        let scale = SCALES.into_iter().find(|it| is_large && Some(it.1) == wording.scale.or(usual));
        let number = number / Decimal::from(scale.map_or(1, |it| it.1));
        let places = wording.places.unwrap_or(if scale.is_some() { 3 } else { 2 });
        let mut rounded =
            number.abs().round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize();
        if wording.places.is_some()
            || unit == Some(Unit::PerShare)
            || unit == Some(Unit::Usd) && scale.is_none() && rounded.scale() > 0
        {
            rounded.rescale(places);
        }
        let mut digits = rounded.to_string();
        let whole = digits.find('.').unwrap_or(digits.len());
        (1..whole).rev().filter(|at| (whole - at).is_multiple_of(3)).for_each(|at| digits.insert(at, ','));
        let code = self.currency.filter(|&it| it != Currency::USD).map(|it| format!("{it} "));
        let (before, after) = match unit {
            Some(Unit::Usd | Unit::PerShare) => (code.as_deref().unwrap_or("$"), ""),
            Some(Unit::Percent) => ("", "%"),
            Some(Unit::Shares) => ("", " shares"),
            Some(Unit::Days) => ("", " days"),
            _ => ("", ""),
        };
        let scale = scale.map(|it| format!(" {}", it.0)).unwrap_or_default();
        format!("{}{before}{digits}{scale}{after}", if number < Decimal::ZERO { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_follow_the_arithmetic() {
        let (dollars, shares) = (Amount::new(9.into(), Unit::Usd), Amount::new(4.into(), Unit::Shares));
        assert_eq!(dollars.apply('/', shares).unwrap().words(Wording::default()), "$2.25");
        assert!(
            dollars.apply('+', shares).is_err() && dollars.apply('/', dollars.with(Decimal::ZERO)).is_err()
        );
    }

    #[test]
    fn the_wording_is_rounded_and_the_value_is_not() {
        let amount = Amount::new((-1_234_550_000).into(), Unit::Usd);
        assert_eq!(amount.words(Wording { scale: None, places: Some(1) }), "-$1,234.6 million");
        assert_eq!(amount.decimal(false), "-1234550000");
    }
}
