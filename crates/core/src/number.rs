//! Numbers as people write them: any grouping, either decimal mark, or in words.

use rust_decimal::Decimal;

use crate::scan::Cursor;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Number {
    pub(crate) value: Decimal,
    /// For "1.234" and "1,234": the mark, which `value` takes as grouping thousands.
    pub(crate) lone_mark: Option<char>,
}

impl Number {
    /// The value with a lone mark taken as the decimal point.
    pub(crate) fn as_fraction(self) -> Decimal {
        if self.lone_mark.is_some() { self.value / Decimal::ONE_THOUSAND } else { self.value }
    }
}

const GROUP_SPACES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// More digits than this is an account number or a reference.
const MOST_DIGITS: usize = 17;

pub(crate) fn number(start: Cursor) -> Option<(Number, Cursor)> {
    match start.peek()? {
        '0'..='9' => in_digits(start),
        _ => in_words(start).map(|(value, end)| (Number { value: value.into(), lone_mark: None }, end)),
    }
}

fn in_digits(start: Cursor) -> Option<(Number, Cursor)> {
    let (head, mut end) = start.digits();
    let mut groups: Vec<(char, &str)> = Vec::new();
    while let Some(mark) = end.peek() {
        let (digits, after) = end.advance(mark.len_utf8()).digits();
        let spaced = GROUP_SPACES.contains(&mark)
            && digits.len() == 3
            && head.len() <= 3
            && groups.iter().all(|(earlier, _)| GROUP_SPACES.contains(earlier));
        if digits.is_empty() || !(spaced || mark == '.' || mark == ',') {
            break;
        }
        groups.push((mark, digits));
        end = after;
    }
    let fraction = match groups[..] {
        [.., (mark @ ('.' | ','), digits)] => {
            let differs = groups.iter().any(|&(other, _)| other != mark);
            let alone = groups.len() == 1 && (digits.len() != 3 || head.len() > 3 || head == "0");
            (differs || alone).then_some(digits)
        }
        _ => None,
    };
    let whole = &groups[..groups.len() - usize::from(fraction.is_some())];
    // Indian grouping has pairs before the last three digits.
    if let [rest @ .., (_, last)] = whole
        && (last.len() != 3 || rest.iter().any(|(_, digits)| !matches!(digits.len(), 2 | 3)))
    {
        return None;
    }
    let digits = || std::iter::once(head).chain(groups.iter().map(|&(_, digits)| digits));
    if digits().map(str::len).sum::<usize>() > MOST_DIGITS {
        return None;
    }
    let lone_mark = match whole {
        [(mark @ ('.' | ','), _)] if fraction.is_none() => Some(*mark),
        _ => None,
    };
    let figure = digits().flat_map(str::bytes).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    let value = Decimal::new(figure, fraction.map_or(0, str::len) as u32);
    Some((Number { value, lone_mark }, end))
}

/// A word of digits with commas between thousands and a decimal point, such as "1,234.5".
pub fn in_english(word: &str) -> Option<Decimal> {
    let is_grouped = word.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    let is_plain = word.len() < 20
        && !word.ends_with('.')
        && word.bytes().all(|it| it.is_ascii_digit() || b",.".contains(&it));
    (is_grouped && is_plain).then(|| word.replace(',', "").parse().ok())?
}

/// The value of a number that is one word, from "one" to "ninety".
pub fn word_value(word: &str) -> Option<i64> {
    const UNITS: [&str; 19] = [
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "thirteen",
        "fourteen",
        "fifteen",
        "sixteen",
        "seventeen",
        "eighteen",
        "nineteen",
    ];
    const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let position = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    position(&UNITS).map(|at| at as i64 + 1).or_else(|| position(&TENS).map(|at| at as i64 * 10 + 20))
}

/// "twelve thousand five hundred", "a thousand".
fn in_words(start: Cursor) -> Option<(i64, Cursor)> {
    const SCALES: [(&str, i64); 4] =
        [("hundred", 100), ("thousand", 1_000), ("lakh", 100_000), ("million", 1_000_000)];
    // Most words are turned away by their first two letters.
    let opening = start.rest().as_bytes().first_chunk::<2>()?.map(|byte| byte | 0x20);
    if !matches!(
        &opening,
        b"on"
            | b"tw"
            | b"th"
            | b"fo"
            | b"fi"
            | b"si"
            | b"se"
            | b"ei"
            | b"ni"
            | b"te"
            | b"el"
            | [b'a', ..b'a']
    ) {
        return None;
    }
    let (first, mut end) = start.letters();
    let article = first.eq_ignore_ascii_case("a") && end.spaces().lookup(&SCALES).is_some();
    let (mut total, mut part) = (0, if article { 1 } else { word_value(first)? });
    let mut after_scale = false;
    loop {
        let next = end.maybe(&['-']).spaces();
        if let Some((scale, after)) = next.lookup(&SCALES).filter(|_| (1..1_000).contains(&part)) {
            (total, part) = if scale == 100 { (total, part * 100) } else { (total + part * scale, 0) };
            (end, after_scale) = (after, true);
            continue;
        }
        let next = next.phrase("and").filter(|_| after_scale).map_or(next, Cursor::spaces);
        let (word, after) = next.letters();
        match word_value(word) {
            Some(value) if after_scale || (value < 10 && part % 10 == 0) => part += value,
            _ => return Some((total + part, end)),
        }
        (end, after_scale) = (after, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_way_of_writing_a_number() {
        for (text, want) in [
            ("1,234.50", Some("1234.50")),
            ("1.234,50", Some("1234.50")),
            ("12 450,5", Some("12450.5")),
            ("1'250'000", Some("1250000")),
            ("12,50,000", Some("1250000")),
            ("0,125", Some("0.125")),
            ("3,600, and", Some("3600")),
            ("2500 2024", Some("2500")),
            ("twelve thousand five hundred and twenty-one", Some("12521")),
            ("15.10.2024", None),
            ("a share", None),
        ] {
            let got = number(Cursor { text, at: 0 }).map(|(number, _)| number.value.to_string());
            assert_eq!(got.as_deref(), want, "{text}");
        }
    }
}
