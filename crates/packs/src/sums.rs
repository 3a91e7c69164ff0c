//! The sums of money in some words, each with its sign.

use std::ops::Range;
use std::sync::LazyLock;

use affiant_core::money::{self, Doubt};
use affiant_layout::Text;
use regex::Regex;
use rust_decimal::Decimal;

/// Every character that is printed for a minus. All but the first are dashes too.
const MINUSES: [char; 9] = ['−', '-', '–', '—', '‐', '‑', '‒', '﹣', '－'];

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("{minus}", r"−\-–—‐‑‒﹣－")).expect("the pattern is valid")
}

/// A minus or a bracket between a currency and its figure, or between a figure and its currency.
static INSIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[^0-9 ]) ?[£$€¥₹] ?([{minus}(]) ?[0-9]|(?:^[A-Z]{3} ([{minus}]) |[A-Z]{3} ?([{minus}(]))[0-9]|[0-9]([{minus})]) ?(?:[£$€¥₹]|[A-Z]{3})$",
    )
});
/// A figure alone, which needs no currency to be a sum.
static BARE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[{minus}(]? ?(?:[0-9,.]+|[0-9]{1,3}(?: [0-9]{3})+[.,][0-9]{2}|[0-9][0-9OlISB,]*\.[0-9O]{2})(?: ?[{minus})]| ?\(?(?i:cr|dr)\)?\.?)?$",
    )
});
static CREDIT_AFTER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ ?(?:\(?(?:CR|Cr|cr)(?-u:\b)\)?|(?i:\(?(?:in )?credit\)?\.?)$)"));

/// A sum with its words.
#[derive(Debug, Clone)]
pub(crate) struct Sum {
    /// Without its sign.
    pub(crate) size: Decimal,
    pub(crate) is_negative: bool,
    pub(crate) doubt: Option<Doubt>,
    /// Its sign is a dash with a space beside it, which may only be punctuation.
    pub(crate) has_loose_dash: bool,
    pub(crate) text: Text,
}

/// Where a sum stands together with what makes it negative, and whether that is a loose dash.
fn negative(string: &str, own: Range<usize>) -> Option<(Range<usize>, bool)> {
    let (before, printed, after) = (&string[..own.start], &string[own.clone()], &string[own.end..]);
    let (lead, rest) = (before.trim_end(), after.trim_start());
    let through = |rest: &str| own.start..string.len() - rest.len();
    if let Some(credit) = CREDIT_AFTER.find(after) {
        return Some((own.start..own.end + credit.end(), false));
    } else if ["CR", "minus", "Minus"].contains(&lead) || lead == "(" && rest.starts_with(')') {
        return Some((0..through(rest.strip_prefix(')').unwrap_or(after)).end, false));
    }
    let digits = printed.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    if let Some(rest) = rest.strip_prefix(')').filter(|_| printed[..digits].contains('(')) {
        return Some((through(rest), false));
    } else if printed[..digits].contains(MINUSES) || !printed.ends_with(MINUSES) && printed.contains(MINUSES)
    {
        return Some((own, false));
    } else if lead == "(" && printed.contains(')') {
        return Some((0..own.end, false));
    }
    if let Some(earlier) = lead.strip_suffix(MINUSES) {
        let (is_joined, is_minus) = (lead.len() == before.len(), lead.ends_with(MINUSES[0]));
        // In "Included - £25", "Cover-£25" and "Cover ----£25" the dash parts two things.
        let is_sign = is_minus || earlier.is_empty() || is_joined && earlier.ends_with([' ', '(']);
        return is_sign.then_some((earlier.len()..own.end, !is_joined && !is_minus));
    }
    let trailing = rest.strip_prefix(MINUSES).filter(|it| it.is_empty() || *it == ".");
    trailing.map(|end| (through(end), rest.len() < after.len()))
}

/// The exact sums that are in no aside.
pub(crate) fn sums(text: &Text) -> Vec<Sum> {
    let string = &text.string;
    let mut unsigned = string.clone();
    for sign in INSIDE.captures_iter(string).filter_map(|it| it.iter().skip(1).flatten().next()) {
        unsigned.replace_range(sign.range(), &" ".repeat(sign.len()));
    }
    let is_bare = BARE.is_match(string);
    if is_bare {
        // "108.00CR" is no word.
        unsigned.truncate(unsigned.trim_end_matches(['C', 'D', 'R', 'c', 'd', 'r']).len());
    }
    let found = money::find(&unsigned, &money::Context { accept_unsigned: is_bare, ..Default::default() });
    let is_aside =
        |at: usize| at > 2 && string[..at].matches('(').count() > string[..at].matches(')').count();
    let exact = |found: affiant_core::Found<money::Money>| {
        let money::Sum::Exact(minor) = found.value.sum else { return None };
        let mut size = Decimal::new(minor, found.value.currency.map_or(2, |it| it.decimals()));
        size.rescale(size.scale().max(2));
        let signed = negative(string, found.span.range());
        // "(2)" is a note's mark.
        if is_bare && string.starts_with('(') && !string.contains(['.', ',']) {
            return None;
        }
        Some(Sum {
            size,
            is_negative: signed.is_some() && !size.is_zero(),
            doubt: money::settle(found.value, string).1,
            has_loose_dash: signed.as_ref().is_some_and(|it| it.1),
            text: text.slice(signed.map_or(found.span.range(), |it| it.0)),
        })
    };
    found.into_iter().filter(|it| !is_aside(it.span.start)).filter_map(exact).collect()
}
