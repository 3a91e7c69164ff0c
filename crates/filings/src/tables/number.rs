//! Numbers as tables print them.

use rust_decimal::Decimal;

use crate::currency::as_dollars;
use crate::words;

const DASHES: [char; 4] = ['—', '–', '-', '−'];

pub(super) fn number(word: &str) -> Option<Decimal> {
    let bare = word.trim_matches(['$', '(', ')', '%', '+', '*', ' ']);
    let digits = bare.trim_start_matches(DASHES).trim_start_matches('$');
    if digits.is_empty() {
        return (!bare.is_empty()).then_some(Decimal::ZERO);
    }
    let number = affiant_core::in_english(digits)?;
    Some(if word.contains('(') || digits.len() < bare.len() { -number } else { number })
}

pub(super) fn is_figure(text: &str) -> bool {
    let text = &*as_dollars(text).0;
    text == "$" || number(text).is_some() && words::year(text).is_none()
}
