//! Currencies and the ways they are written.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::scan::Cursor;

/// An ISO 4217 currency code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Currency([u8; 3]);

impl Currency {
    /// The US dollar.
    #[doc(hidden)]
    pub const USD: Currency = Currency(*b"USD");

    /// The three-letter code.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    /// How many decimal places its minor unit has: 2 for most, 0 for the yen.
    pub fn decimals(self) -> u32 {
        match &self.0 {
            b"JPY" | b"KRW" | b"ISK" | b"CLP" | b"VND" | b"UGX" => 0,
            b"KWD" | b"BHD" | b"OMR" | b"JOD" => 3,
            _ => 2,
        }
    }

    /// Whether a bare `$` can stand for this currency.
    pub fn is_dollar(self) -> bool {
        matches!(&self.0, b"USD" | b"AUD" | b"CAD" | b"NZD" | b"SGD" | b"HKD" | b"MXN" | b"TWD" | b"JMD")
    }

    /// Whether its users count in crores.
    pub(super) fn has_crores(self) -> bool {
        matches!(&self.0, b"INR" | b"PKR" | b"NPR" | b"LKR" | b"BDT")
    }

    /// Whether its users write a point, never a comma, before the minor unit.
    pub(super) fn uses_decimal_point(self) -> bool {
        self.is_dollar() || matches!(&self.0, b"GBP" | b"INR")
    }
}

impl FromStr for Currency {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        let letters =
            <[u8; 3]>::try_from(code.as_bytes()).ok().filter(|it| it.iter().all(u8::is_ascii_alphabetic));
        letters
            .map(|letters| Currency(letters.map(|letter| letter.to_ascii_uppercase())))
            .ok_or_else(|| format!("`{code}` is not a three-letter ISO currency code such as AUD"))
    }
}

impl TryFrom<String> for Currency {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        code.parse()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> String {
        currency.as_str().to_owned()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A currency as written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Known(Currency),
    /// `$` or "dollars".
    Dollar,
    /// "kr", which four countries use.
    Krone,
}

const fn known(code: &[u8; 3]) -> Sign {
    Sign::Known(Currency(*code))
}

const CODES: [&[u8; 3]; 60] = [
    b"PHP", b"TZS", b"UGX", b"ZMW", b"BWP", b"NAD", b"MUR", b"TTD", b"BBD", b"FJD", b"PGK", b"NPR", b"ARS",
    b"BHD", b"OMR", b"USD", b"GBP", b"EUR", b"AUD", b"CAD", b"NZD", b"CHF", b"JPY", b"CNY", b"INR", b"ZAR",
    b"SEK", b"NOK", b"DKK", b"PLN", b"CZK", b"HUF", b"RON", b"BGN", b"SGD", b"HKD", b"MXN", b"BRL", b"AED",
    b"SAR", b"QAR", b"ILS", b"KRW", b"ISK", b"KES", b"NGN", b"GHS", b"MYR", b"THB", b"IDR", b"PKR", b"LKR",
    b"BDT", b"EGP", b"TWD", b"JMD", b"KWD", b"CLP", b"VND", b"UAH",
];

#[rustfmt::skip]
const SYMBOLS: [(&str, Sign); 40] = [
    ("₱", known(b"PHP")), ("RM", known(b"MYR")), ("GH₵", known(b"GHS")), ("J$", known(b"JMD")), ("TT$", known(b"TTD")), ("₺", known(b"TRY")),
    ("£", known(b"GBP")), ("€", known(b"EUR")), ("¥", known(b"JPY")), ("₹", known(b"INR")), ("₦", known(b"NGN")),
    ("₩", known(b"KRW")), ("₪", known(b"ILS")), ("zł", known(b"PLN")), ("Kč", known(b"CZK")),
    ("US $", known(b"USD")), ("U.S. $", known(b"USD")), ("A$", known(b"AUD")), ("AU $", known(b"AUD")),
    ("C$", known(b"CAD")), ("CA $", known(b"CAD")), ("Can$", known(b"CAD")), ("Cdn $", known(b"CAD")),
    ("NZ $", known(b"NZD")), ("S$", known(b"SGD")), ("HK $", known(b"HKD")), ("R$", known(b"BRL")),
    ("$A", known(b"AUD")), ("$US", known(b"USD")), ("$NZ", known(b"NZD")), ("$", Sign::Dollar),
    ("Rs.", known(b"INR")), ("Rs", known(b"INR")), ("RMB", known(b"CNY")), ("KSh", known(b"KES")),
    ("Stg£", known(b"GBP")), ("SFr.", known(b"CHF")), ("NT$", known(b"TWD")), ("kr.", Sign::Krone), ("kr", Sign::Krone),
];

#[rustfmt::skip]
const WORDS: [(&str, Sign); 42] = [
    ("pounds sterling", known(b"GBP")), ("pounds", known(b"GBP")), ("sterling", known(b"GBP")),
    ("quid", known(b"GBP")), ("euros", known(b"EUR")), ("euro", known(b"EUR")), ("US dollars", known(b"USD")),
    ("U.S. dollars", known(b"USD")), ("Australian dollars", known(b"AUD")), ("Canadian dollars", known(b"CAD")),
    ("New Zealand dollars", known(b"NZD")), ("Singapore dollars", known(b"SGD")), ("dollars", Sign::Dollar),
    ("bucks", Sign::Dollar), ("rand", known(b"ZAR")), ("rupees", known(b"INR")), ("yen", known(b"JPY")),
    ("Swiss francs", known(b"CHF")), ("Swedish kronor", known(b"SEK")), ("kronor", known(b"SEK")),
    ("Danish kroner", known(b"DKK")), ("Norwegian kroner", known(b"NOK")), ("kroner", Sign::Krone),
    ("zloty", known(b"PLN")), ("CDN", known(b"CAD")), ("United States dollars", known(b"USD")),
    ("Hong Kong dollars", known(b"HKD")), ("New Taiwan dollars", known(b"TWD")), ("British pounds", known(b"GBP")),
    ("Japanese yen", known(b"JPY")), ("renminbi", known(b"CNY")), ("Chinese renminbi", known(b"CNY")),
    ("Chinese yuan", known(b"CNY")), ("Indian rupees", known(b"INR")), ("Mexican pesos", known(b"MXN")),
    ("Brazilian reais", known(b"BRL")), ("reais", known(b"BRL")), ("Korean won", known(b"KRW")),
    ("South African rand", known(b"ZAR")), ("New Israeli shekels", known(b"ILS")), ("shekels", known(b"ILS")),
    ("Malaysian ringgit", known(b"MYR")),
];

fn code(at: Cursor) -> Option<(Sign, Cursor)> {
    let (word, end) = at.letters();
    if word.len() != 3 {
        return None;
    }
    let code = CODES.iter().find(|code| word.as_bytes().eq_ignore_ascii_case(&code[..]))?;
    // "Ron" and "Sar" are names, so mixed case is no code.
    let one_case =
        word.bytes().all(|b| b.is_ascii_uppercase()) || word.bytes().all(|b| b.is_ascii_lowercase());
    one_case.then_some((known(code), end))
}

/// A currency written before its figure.
pub(super) fn before(at: Cursor) -> Option<(Sign, Cursor)> {
    if at.peek()?.is_ascii_digit() {
        return None;
    }
    if let Some((sign, end)) = code(at) {
        return Some((sign, end.spaces().maybe(&['$', '£', '€'])));
    }
    if let Some(end) = at.one_of(&['R']) {
        // "R25 000" is rand; "R2" is a label.
        let (figure, after) = end.maybe(&[' ']).digits();
        let grouped = after.one_of(&[',', ' ', '\u{a0}', '.', 'k']).is_some_and(|next| {
            next.peek().is_some_and(|c| c.is_ascii_digit()) || next.any(&["million"]).is_some()
        });
        if !figure.is_empty() && (figure.len() >= 3 || grouped || after.any(&["k", "m"]).is_some()) {
            return Some((known(b"ZAR"), end));
        }
    }
    // No symbol holds more than three letters in a row.
    at.lookup(if at.rest().bytes().take(4).filter(u8::is_ascii_alphabetic).count() == 4 {
        &[]
    } else {
        &SYMBOLS
    })
}

/// A currency written after its figure.
pub(super) fn after(at: Cursor) -> Option<(Sign, Cursor)> {
    code(at).or_else(|| at.lookup(&WORDS)).or_else(|| at.lookup(&SYMBOLS))
}
