//! Figures in English prose, each with its sign and scale, whether or not it is money.

use rust_decimal::Decimal;

use super::currency::{self, Currency, Sign};
use super::parse::scale_named;
use crate::found::Found;
use crate::number::in_english;
use crate::scan::{self, Cursor};

/// A figure such as "2,300", "4.5 million" or "C$1.20".
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quantity {
    /// As printed, before its scale.
    pub number: Decimal,
    /// What the word after it multiplies it by, or 1.
    pub scale: i64,
    /// Whether it has the sign or code of a currency.
    pub has_sign: bool,
    /// That currency, unless the sign is a bare "$".
    pub currency: Option<Currency>,
}

fn quantity(at: Cursor) -> Option<(Quantity, Cursor)> {
    let (sign, start) = currency::before(at).map_or((None, at), |(sign, end)| (Some(sign), end.spaces()));
    start.peek().filter(char::is_ascii_digit)?;
    let digits =
        start.take_while(|c| c.is_ascii_digit() || c == ',' || c == '.').0.trim_end_matches([',', '.']);
    let (number, end) = (in_english(digits)?, start.advance(digits.len()));
    // A letter or two after a figure may be anything.
    let (word, after) = end.spaces().letters();
    let (scale, end) = scale_named(word).filter(|_| word.len() > 5).map_or((1, end), |it| (it, after));
    let currency = if let Some(Sign::Known(it)) = sign { Some(it) } else { None };
    Some((Quantity { number, scale, has_sign: sign.is_some(), currency }, end))
}

/// Every figure in digits. The two ends of a range are two.
pub fn quantities(text: &str) -> Vec<Found<Quantity>> {
    scan::find_near_digits(text, "U.S. $ ".len(), quantity)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_has_its_sign_and_scale() {
        let text = "From $4.2 billion to C$1.205, in 2,300 stores.";
        let found = quantities(text);
        let said: Vec<_> = found.iter().map(|it| (&text[it.span.range()], it.value.scale)).collect();
        assert_eq!(said, [("$4.2 billion", 1_000_000_000), ("C$1.205", 1), ("2,300", 1)]);
        assert_eq!(
            (found[1].value.number, found[1].value.currency),
            (Decimal::new(1205, 3), "CAD".parse().ok())
        );
        assert_eq!(found.iter().map(|it| it.value.has_sign).collect::<Vec<_>>(), [true, true, false]);
    }
}
