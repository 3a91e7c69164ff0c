//! Figures that reach the reader damaged: with a letter for a digit, or with spaces between their digits.

use crate::number::{Number, number};
use crate::scan::Cursor;

/// No figure is written with more characters than this, its spaces included.
const LONGEST: usize = 48;
const GAPS: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\u{2009}'];
const MARKS: [char; 2] = [',', '.'];

/// How far a figure can be trusted, from the surest down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    Whole,
    /// It is damaged, and has only one reading.
    Mended,
    /// It is damaged, and has another reading.
    Unsure,
}

type Figure<'a> = (Number, Trust, Cursor<'a>);

/// The digit that a letter is taken for, and whether it could be another.
fn digit(letter: char) -> Option<(char, Trust)> {
    Some(match letter {
        'O' | 'o' => ('0', Trust::Mended),
        'l' | 'I' => ('1', Trust::Mended),
        'S' => ('5', Trust::Mended),
        'B' => ('8', Trust::Mended),
        'D' | 'Q' | 'G' | 'Z' | 'z' | 'g' | 'q' => ('0', Trust::Unsure),
        _ => return None,
    })
}

/// The number that all of some digits and marks make.
fn whole(digits: &str) -> Option<Number> {
    number(Cursor { text: digits, at: 0 }).filter(|(_, end)| end.rest().is_empty()).map(|it| it.0)
}

/// Whether its marks stand where a sum's do.
fn is_shapely(digits: &str) -> bool {
    whole(digits).is_some_and(|it| matches!(it.value.scale(), 0 | 2))
}

/// "2,5O0", "37O.00" or, after a currency, "l,200".
fn lettered(start: Cursor<'_>, has_currency: bool) -> Option<Figure<'_>> {
    let is_part = |c: char| c.is_ascii_digit() || digit(c).is_some();
    let mut end = start.take_while(is_part).1;
    while let Some((group, after)) = end.one_of(&MARKS).map(|it| it.take_while(is_part)) {
        // In "£500.So far" the letters are the next word.
        let is_noughts = (2..=3).contains(&group.len()) && group.chars().all(|c| "Oo".contains(c));
        if !is_noughts && !group.contains(|c: char| c.is_ascii_digit()) || after.at - start.at > LONGEST {
            break;
        }
        end = after;
    }
    let printed = &start.text[start.at..end.at];
    let mut trust = printed.chars().filter_map(digit).map(|it| it.1).max()?;
    let goes_on = end.peek().is_some_and(char::is_alphabetic) && end.any(&["k", "m", "bn"]).is_none();
    let (first, last) = (printed.chars().next()?, printed.chars().next_back()?);
    if goes_on || !printed.contains(|c: char| c.is_ascii_digit()) || first.is_alphabetic() && !has_currency {
        return None;
    }
    let digits: String = printed.chars().map(|c| digit(c).map_or(c, |it| it.0)).collect();
    // A letter at either end may be no digit, as in "$5B", unless the figure needs it.
    if last.is_alphabetic() && !"Oo".contains(last) && !(digits.contains(MARKS) && is_shapely(&digits)) {
        trust = Trust::Unsure;
    }
    if first.is_alphabetic() && !"lI".contains(first) && !digits[1..].starts_with(['0', ',', '.']) {
        trust = Trust::Unsure;
    }
    // Without a currency, "4B" and "2S1" are labels.
    let is_label = !has_currency
        && (trust == Trust::Unsure || !digits.contains(MARKS) && printed.contains(['l', 'I', 'S', 'B']));
    Some((whole(&digits).filter(|_| !is_label)?, trust, end))
}

/// "4 , 2 0 0", "4 ,200" or "4,2 00". `plain_end` is where the figure ends if its spaces are believed.
fn spaced(start: Cursor<'_>, plain_end: usize, has_currency: bool) -> Option<Figure<'_>> {
    let is_set_off = has_currency && start.text[..start.at].ends_with(GAPS);
    let (mut digits, mut pieces, mut longest, mut best) = (String::new(), 0, 0, None);
    let (mut at, mut before_mark, mut after_mark, mut in_group) = (start, false, false, false);
    while at.at - start.at < LONGEST {
        let (piece, after) = at.take_while(|c| c.is_ascii_digit() || MARKS.contains(&c));
        if piece.is_empty() {
            break;
        } else if piece.starts_with(MARKS) {
            before_mark = true;
        } else if digits.ends_with(MARKS) {
            after_mark = true;
        } else {
            in_group |= digits.rsplit_once(',').is_some_and(|it| it.1.len() < 3);
        }
        let figure = piece.trim_end_matches(MARKS);
        let (end, joined) = (at.advance(figure.len()), format!("{digits}{figure}"));
        (pieces, digits) = (pieces + 1, digits + piece);
        let is_other = end.one_of(&['/', ':']).is_some_and(|it| !it.digits().0.is_empty());
        if !figure.is_empty() && end.at > plain_end && pieces > 1 && !is_other {
            // In "£500, 200 shares" the second figure counts something.
            let counts = end.maybe(&GAPS).peek().is_some_and(char::is_alphabetic) && !figure.starts_with('0');
            let is_grouped = joined.rsplit_once(',').is_some_and(|it| it.1.len() >= 3);
            let trust = match () {
                () if longest.max(figure.len()) == 1 && (pieces > 2 || is_set_off) => Some(Trust::Whole),
                () if !has_currency || !is_shapely(&joined) || joined.starts_with('0') => None,
                () if before_mark || in_group && is_grouped => Some(Trust::Mended),
                () if counts || !is_grouped => None,
                () if after_mark && figure.starts_with('0') => Some(Trust::Mended),
                () => Some(Trust::Unsure),
            };
            best = trust.and_then(|trust| Some((whole(&joined)?, trust, end))).or(best);
        }
        longest = longest.max(piece.len());
        let Some(next) = after.one_of(&GAPS) else { break };
        // Only single characters are spaced more widely.
        at = if longest == 1 { next.maybe(&GAPS).maybe(&GAPS) } else { next };
    }
    best
}

/// The number that starts here, mended if it must be. `has_currency` says that a currency stands before it.
pub(crate) fn figure(start: Cursor<'_>, has_currency: bool) -> Option<Figure<'_>> {
    let plain = number(start).map(|(number, end)| (number, Trust::Whole, end));
    if !start.peek()?.is_ascii_digit() {
        return plain.or_else(|| lettered(start, true).filter(|_| has_currency));
    }
    let next = start.take_while(|c| c.is_ascii_digit() || MARKS.contains(&c)).1;
    let is_spaced = next.peek().is_some_and(|c| GAPS.contains(&c))
        && next.spaces().peek().is_some_and(|c| c.is_ascii_digit() || MARKS.contains(&c));
    let mended = match next.peek().and_then(digit) {
        Some(_) => lettered(start, has_currency),
        None if is_spaced => spaced(start, plain.map_or(0, |it| it.2.at), has_currency),
        None => None,
    };
    mended.or(plain)
}
