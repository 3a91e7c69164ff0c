//! Tells a line of figures from any other, and parts its label from its numbers.

use affiant_core::Span;
use affiant_core::money::Currency;
use affiant_layout::printed::{PrintedLine, Word, text_of};
use rust_decimal::Decimal;

use super::number::number;
use crate::currency::as_dollars;
use crate::words;

/// What may stand among figures and is none.
const FILLERS: [&str; 16] =
    ["N/A", "n/a", "NA", "NM", "nm", "N/M", "n/m", "*", "**", "pts", "pt", "bps", "points", "F", "U", "x"];

/// A number as it is printed in a table.
#[derive(Debug, Clone, Copy)]
pub(super) struct PrintedNumber {
    pub(super) span: Span,
    pub(super) left: f32,
    pub(super) right: f32,
    /// Negative if it is in brackets. A dash is zero.
    pub(super) number: Decimal,
    /// Whether it has the sign of any currency.
    pub(super) has_dollar: bool,
    /// The currency of that sign, unless it is a bare "$".
    pub(super) currency: Option<Currency>,
    pub(super) has_percent: bool,
}

fn is_sign(word: &str) -> bool {
    word.chars().all(|c| "$%()".contains(c))
}

/// How many words are the label, and the figures after them. A line with no figures gives `None`.
pub(super) fn parse(text: &str, line: &PrintedLine) -> Option<(usize, Vec<PrintedNumber>)> {
    let printed = |word: &Word| &text[word.span.range()];
    let said = |word: &Word| as_dollars(printed(word)).0;
    let is_cell = |word: &&Word| {
        let said = said(word);
        number(&said).is_some() || is_sign(&said) || FILLERS.contains(&&*said)
    };
    let tail = line.words.len() - line.words.iter().rev().take_while(is_cell).count();
    // A currency's code at the start of a line is the row's label.
    let is_code = |word: &Word| printed(word).chars().all(char::is_alphabetic) && said(word) == "$";
    let tail = tail.max(usize::from(line.words.first().is_some_and(is_code)));
    let is_year = |word: &Word| words::year(printed(word)).is_some();
    let opens = |&at: &usize| {
        let word = &line.words[at];
        let is_set_off =
            word.is_apart || printed(word).starts_with('$') || line.is_flat && at + 1 < line.words.len();
        is_set_off && !is_year(word) && !said(word).starts_with(['%', ')'])
    };
    let start = (tail..line.words.len()).find(opens)?;
    // Years before the first figure head columns, unless one alone is the row's label.
    if line.words[tail..start].iter().any(|word| is_year(word) && word.is_apart) && start > 1 {
        return None;
    }
    let mut cells: Vec<PrintedNumber> = Vec::new();
    for (at, word) in line.words.iter().enumerate().skip(start) {
        let before =
            line.words[start..at].iter().rev().take_while(|it| ["$", "(", "$("].contains(&&*said(it)));
        let signs: String = before.clone().map(said).collect();
        let is_note =
            !word.is_apart && !line.is_flat && signs.is_empty() && !cells.is_empty() && word.span.len() <= 3;
        match (number(&said(word)), cells.last_mut()) {
            (None, Some(last)) => last.has_percent |= said(word).contains(['%', 'p']),
            (Some(number), _) if !is_note || said(word).ends_with('%') => cells.push(PrintedNumber {
                span: word.span,
                left: before.clone().last().unwrap_or(word).left,
                right: word.right,
                number: if signs.contains('(') { -number } else { number },
                has_dollar: signs.contains('$') || said(word).contains('$'),
                currency: before.clone().chain([word]).find_map(|it| as_dollars(printed(it)).1),
                has_percent: said(word).contains('%'),
            }),
            _ => {}
        }
    }
    let label = text_of(text, &line.words[..start]);
    let is_lone = cells.len() == 1 && !cells[0].has_dollar && cells[0].span.len() <= 3;
    let is_furniture = is_lone
        && (start == 0 || label.contains("10-K") || label.contains("Annual Report") || label == "Page");
    let is_prose = cells.len() == 1 && !line.words[start].is_apart;
    (!cells.is_empty() && !is_furniture && !is_prose).then_some((start, cells))
}

/// A line with figures: its index, how many words its label has, and the figures.
pub(super) type FigureLine = (usize, usize, Vec<PrintedNumber>);
