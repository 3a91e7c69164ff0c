//! Sums of money and ranges of them, as people write them.

mod currency;
mod doubt;
mod parse;
mod quantity;
mod value;

pub use self::currency::Currency;
pub use self::doubt::{is_ambiguous, is_mistyped, settle, with_decimal_comma};
pub use self::parse::{Context, currency_named, currency_opening, find, scale_named};
pub use self::quantity::{Quantity, quantities};
pub use self::value::{Doubt, Money, Sum};

/// A regular expression for the outline of a sum with its sign, for patterns that hand what they match to [`find`].
pub const SHAPE: &str =
    r"[-−]?(?:[£$€]|(?-i:GBP|EUR|USD) ?)[-−]?\d(?-i:(?:[\d,OlISB]*[\dO])?(?:\.[\dO]{2,3})?(?: ?CR\b)?)";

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

    #[test]
    fn other_figures_settle_a_point_only_if_they_agree() {
        let doubt = |around| settle(find("£1.250", &Context::default())[0].value, around).1;
        assert_eq!([doubt("£1.250 and £3.400,50"), doubt("€2.500")], [None; 2]);
        assert_eq!([doubt("£1.250"), doubt("£4,200"), doubt("£3,50 and £4.75")], [Some(Doubt::Point); 3]);
    }

    #[test]
    fn marks_out_of_place_are_a_slip() {
        assert!(["£8,2000", "8,2000", "£8,20", "£8.2000", "$1 - $1,5000"].into_iter().all(is_mistyped));
        assert!(!["£8,200", "£8,200.50", "8,20 €", "£1.2345m", "1.250,00 EUR"].into_iter().any(is_mistyped));
    }

    #[test]
    fn a_damaged_figure_is_read_whole() {
        for (text, minor) in [
            ("$64O.00", 64_000),
            ("$2,5O0.00", 250_000),
            ("£l,2S0", 125_000),
            ("£1,25B", 125_800),
            ("£3I5", 31_500),
            ("£S00", 50_000),
            ("£5,OOO", 500_000),
            ("£1Ok", 1_000_000),
            ("7,5O0 EUR", 750_000),
            ("£ 4 , 2 0 0", 420_000),
            ("£ 4 , 2 0 0 . 5 0.", 420_050),
            ("£ 4 2 0 0 in all", 420_000),
            ("£ 7 5", 7_500),
            ("£ 1 . 5 m", 150_000_000),
            ("4 , 2 0 0 €", 420_000),
            ("£4 ,200", 420_000),
            ("£4,2 00", 420_000),
            ("£5, 000 a year", 500_000),
        ] {
            let found = find(text, &Context::default());
            assert_eq!((only(text).0, is_ambiguous(&found[0].value)), (Exact(minor), false), "{text}");
        }
    }

    #[test]
    fn a_damaged_figure_with_two_readings_is_ambiguous() {
        for text in ["$37B", "£4Z0.00", "$S500", "£4, 200", "£1 3,750"] {
            assert!(is_ambiguous(&find(text, &Context::default())[0].value), "{text}");
        }
    }

    #[test]
    fn what_follows_a_whole_figure_is_no_part_of_it() {
        for text in [
            "£500.So far",
            "£500.I hold",
            "£500, 200 shares",
            "£500 2 times",
            "£500. 2. Gifts",
            "£500 01/02/2024",
            "£500GBP",
            "£500only",
            "£500 M Okafor",
            "£500 Grand total",
            "£500 CR",
            "₹500.00 Cr",
        ] {
            let found = find(text, &Context::default());
            assert_eq!((only(text).0, found[0].value.doubt), (Exact(50_000), None), "{text}");
        }
        assert_eq!(only("Rs 2.5 Cr").0, Exact(2_500_000_000));
        assert_eq!(only("KWD 1.250").0, Exact(1_250));
    }
}
