//! Percentages.

use rust_decimal::Decimal;

use crate::found::Found;
use crate::mend;
use crate::scan::{self, Cursor};

pub(crate) fn sign(at: Cursor) -> Option<Cursor> {
    at.spaces().any(&["%", "percent", "per cent", "pct", "pc"])
}

fn figure(at: Cursor) -> Option<(Decimal, Cursor)> {
    let (number, _, end) = mend::figure(at, false)?;
    Some((number.as_fraction().normalize(), end))
}

/// Every percentage in a text, without trailing zeros.
pub fn find(text: &str) -> Vec<Found<Decimal>> {
    // Every sign is "%", or has "pc" or "ce" in it.
    let pairs = text.bytes().zip(text.bytes().skip(1));
    if !text.contains('%')
        && !pairs.fold(false, |any, (one, next)| {
            any | matches!((one | 32, next | 32), (b'p', b'c') | (b'c', b'e'))
        })
    {
        return Vec::new();
    }
    let parse = |at| {
        let (value, end) = figure(at)?;
        Some((value, sign(end)?))
    };
    if scan::may_spell_figure(text) {
        scan::find_all(text, parse)
    } else {
        scan::find_near_digits(text, 0, parse)
    }
}

/// The percentage in a cell whose column holds percentages, where the sign may be left out.
pub fn parse_cell(text: &str) -> Option<Decimal> {
    let (value, end) = figure(Cursor { text: text.trim(), at: 0 })?;
    (sign(end).unwrap_or(end).rest().is_empty() && value <= Decimal::ONE_HUNDRED).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_trailing_zeros_and_takes_either_decimal_mark() {
        let found = find("0,4 %, 12.50%, ten per cent, 33.333%, 100% and 7 shares");
        let values: Vec<_> = found.iter().map(|found| found.value.to_string()).collect();
        assert_eq!(values, ["0.4", "12.5", "10", "33.333", "100"]);
    }

    #[test]
    fn a_cell_needs_no_sign_but_must_be_only_a_percentage() {
        assert_eq!(parse_cell("33.30").unwrap().to_string(), "33.3");
        assert_eq!(parse_cell("1,200 shares"), None);
        assert_eq!(parse_cell("250"), None);
    }

    #[test]
    fn a_letter_for_a_digit_or_spaced_digits_do_not_cut_it_short() {
        for text in ["2O.5%", "2 0 . 5 %"] {
            assert_eq!(find(text)[0].value.to_string(), "20.5", "{text}");
        }
    }
}
