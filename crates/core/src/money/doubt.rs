//! Amounts that can be read two ways, and what settles them.

use super::parse::{Context, find, scale_named};
use super::value::{Doubt, Money};

/// Whether an amount's figure, such as "£1.250", can be read in more than one way.
pub fn is_ambiguous(money: &Money) -> bool {
    money.doubt > Some(Doubt::Mended)
}

/// Whether typed words have a figure whose marks are out of place, as in "£8,2000" or "£8,20".
pub fn is_mistyped(typed: &str) -> bool {
    let has_points = typed.contains(['£', '$']) || typed.contains("GBP") || typed.contains("USD");
    let is_scaled = typed.split(|c: char| !c.is_alphabetic()).any(|it| scale_named(it).is_some());
    typed.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').any(|figure| {
        let figure = figure.trim_matches([',', '.']);
        figure.rfind([',', '.']).is_some_and(|at| match (&figure[at..=at], figure.len() - at - 1) {
            (".", 4..) => !is_scaled,
            (_, 4..) => true,
            (",", 0..=2) => has_points,
            _ => false,
        })
    })
}

/// Whether the figures of a text show that its writer groups thousands with a point, and none shows otherwise.
fn groups_by_point(text: &str) -> bool {
    let figures = find(text, &Context { accept_unsigned: true, ..Context::default() });
    let mut signs = figures.iter().filter(|it| it.value.doubt.is_none()).filter_map(|found| {
        let printed = text[found.span.range()].trim_matches(|c: char| !c.is_ascii_digit());
        let at = printed.rfind([',', '.'])?;
        match (&printed[at..=at], printed.len() - at - 1) {
            (",", 2) | (".", 3) => Some(true),
            (".", 2) | (",", 3) => Some(false),
            _ => None,
        }
    });
    signs.next() == Some(true) && signs.all(|it| it)
}

/// The amount, without a doubt about its point if the figures `around` it settle that, and the doubt that is left.
pub fn settle(money: Money, around: &str) -> (Money, Option<Doubt>) {
    let doubt = money.doubt.filter(|&it| it != Doubt::Point || !groups_by_point(around));
    (Money { doubt, ..money }, doubt)
}

/// The amount as it is read in a language whose points only group thousands.
pub fn with_decimal_comma(money: Money) -> Money {
    Money { doubt: money.doubt.filter(|&it| it != Doubt::Point), ..money }
}
