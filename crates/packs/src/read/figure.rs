//! Tells a cell of figures from one of words.

use affiant_core::date;
use affiant_layout::rows::Cell;

use crate::sums::sums;

/// Whether a cell holds a sum, a date or a number, as no label does.
pub(super) fn has_figure(cell: &Cell) -> bool {
    let text = &cell.text;
    let is_numeric = text.string.contains(|c: char| c.is_ascii_digit())
        && !text.string.contains(char::is_lowercase)
        && text.word_count() <= 2
        && !text.string.contains("DRIVER")
        && !text.string.split_once(' ').is_some_and(|(number, word)| {
            number.len() <= 2 && word.len() > 5 && word.bytes().all(|it| it.is_ascii_uppercase())
        });
    is_numeric
        || text.string.starts_with(['£', '$', '€'])
        || !date::find(&text.string).is_empty()
        || sums(text).len() == 1 && text.word_count() <= 3
}
