//! Looks for amounts and percentages among the numbers that a form prints.

use std::ops::Range;

/// Numbers are held in millionths, so that they compare exactly.
const ONE: u128 = 1_000_000;

const NO_MINOR_UNIT: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const PERCENT_SIGNS: [&str; 5] = ["%", "percent", "per cent", "pct", "pc "];

/// One printed number.
struct Figure {
    span: Range<usize>,
    /// Every value it could stand for: "1.250" is two, and so is "5 m".
    values: Vec<u128>,
}

pub(super) struct Figures<'a> {
    text: &'a str,
    figures: Vec<Figure>,
}

impl<'a> Figures<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut figures = Vec::new();
        let mut at = 0;
        while let Some(skipped) = text[at..].find(|letter: char| letter.is_ascii_digit()) {
            let figure = figure(text, at + skipped);
            at = figure.span.end;
            figures.push(figure);
        }
        // Backwards, because in "10-15k" the first number takes its scale from the second.
        let mut next: Option<(usize, u128)> = None;
        for figure in figures.iter_mut().rev() {
            let end = figure.span.end;
            let shared =
                next.filter(|&(start, _)| matches!(text[end..start].trim(), "-" | "–" | "to" | "and"));
            let scale = scale(&text[end..]).or(shared.map(|(_, scale)| scale));
            next = scale.map(|scale| (figure.span.start, scale));
            if let Some(scale) = scale {
                figure.values.extend(figure.values.clone().iter().map(|value| value.saturating_mul(scale)));
            }
        }
        Self { text, figures }
    }

    pub(super) fn has_amount(&self, cents: u64, currency: Option<&str>) -> bool {
        self.figures.iter().any(|figure| figure.is_amount(cents, currency))
    }

    /// Whether the bounds are printed side by side and, if that is in a legend, the form uses their band.
    pub(super) fn has_range(&self, low: u64, high: u64, currency: Option<&str>) -> bool {
        self.figures.windows(2).any(|pair| {
            pair[0].is_amount(low, currency)
                && pair[1].is_amount(high, currency)
                && self
                    .band_before(&pair[0])
                    .is_none_or(|band| words(self.text).filter(|it| *it == band).count() > 1)
        })
    }

    /// The letter in `B $5,001`. It must stand apart, unlike those of `A$5,001` and `R 5 001`.
    fn band_before(&self, figure: &Figure) -> Option<&str> {
        let before = self.text[..figure.span.start].trim_end_matches(['$', '£', '€']);
        let is_apart = before.ends_with(' ') && before.len() < figure.span.start;
        words(before).next_back().filter(|word| is_apart && matches!(word.as_bytes(), [b'A'..=b'Z']))
    }

    /// A number with no sign of its own counts only if a label or column heading could supply one.
    pub(super) fn has_percent(&self, value: u128) -> bool {
        let has_sign = |figure: &&Figure| {
            let after: String =
                self.text[figure.span.end..].split_whitespace().take(2).collect::<Vec<_>>().join(" ");
            PERCENT_SIGNS.iter().any(|sign| after.to_lowercase().starts_with(sign))
        };
        let text = self.text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let signs: usize = PERCENT_SIGNS.iter().map(|sign| text.matches(sign).count()).sum();
        let has_label = signs > self.figures.iter().filter(has_sign).count();
        self.figures.iter().any(|figure| figure.values.contains(&value) && (has_label || has_sign(&figure)))
    }
}

impl Figure {
    /// A currency with no minor unit may be keyed in whole units or in hundredths.
    fn is_amount(&self, cents: u64, currency: Option<&str>) -> bool {
        let whole = u128::from(cents) * ONE;
        self.values.contains(&(whole / 100))
            || (NO_MINOR_UNIT.split(' ').any(|code| currency == Some(code)) && self.values.contains(&whole))
    }
}

/// Reads a key's decimal, which has no grouping and no trailing zeros.
pub(super) fn decimal(text: &str) -> Option<u128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && !(text.contains('.') && text.ends_with(['0', '.']));
    value(whole, fraction).filter(|_| is_plain)
}

fn value(whole: &str, fraction: &str) -> Option<u128> {
    let millionths: u128 = format!("{fraction:0<6}").get(..6)?.parse().ok()?;
    whole.parse::<u128>().ok()?.checked_mul(ONE)?.checked_add(millionths)
}

/// The longest number that starts at `start`, under any convention of grouping and decimal mark.
fn figure(text: &str, start: usize) -> Figure {
    let conventions = [(',', '.'), ('.', ','), (' ', '.'), (' ', ','), ('\'', '.'), ('’', '.')];
    let readings = conventions.map(|(group, point)| reading(&text[start..], group, point));
    let end = start + readings.iter().map(|(length, _)| *length).max().unwrap_or(1);
    let longest = readings.iter().filter(|(length, _)| start + length == end);
    let mut values: Vec<_> = longest.filter_map(|(_, value)| *value).collect();

    // A space, or a comma in a line of comma-separated fields, may instead divide two numbers.
    let in_fields = text[..start].ends_with(',');
    let pieces = text[start..end].split(|letter| letter == ' ' || (in_fields && letter == ','));
    values.extend(pieces.filter_map(|piece| reading(piece, ',', '.').1));
    Figure { span: start..end, values }
}

/// The length and value of the number at the start of `text`.
fn reading(text: &str, group: char, point: char) -> (usize, Option<u128>) {
    let mut whole = digits(text).to_owned();
    let mut rest = &text[whole.len()..];
    if whole.len() <= 3 && !whole.starts_with('0') {
        // Indian grouping has pairs before the last three, so a pair counts only once a three follows.
        let (mut ahead, mut pending) = (rest, String::new());
        while let Some(after) = ahead.strip_prefix(group) {
            let run = digits(after);
            if run.len() != 3 && (run.len() != 2 || group != ',') {
                break;
            }
            pending += run;
            ahead = &after[run.len()..];
            if run.len() == 3 {
                whole += &std::mem::take(&mut pending);
                rest = ahead;
            }
        }
    }
    let fraction = rest.strip_prefix(point).map(digits).unwrap_or_default();
    // Three digits after a comma are a group, and in "900,0.25" the comma divides two numbers.
    let has_own_point = || {
        let after = rest.get(1 + fraction.len()..).and_then(|after| after.strip_prefix('.'));
        after.is_some_and(|after| !digits(after).is_empty())
    };
    let is_other_comma = point == ',' && ((fraction.len() > 2 && whole != "0") || has_own_point());
    let fraction = if is_other_comma { "" } else { fraction };
    let tail = if fraction.is_empty() { 0 } else { 1 + fraction.len() };
    (text.len() - rest.len() + tail, value(&whole, fraction))
}

fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The multiplier that `text` starts with.
fn scale(text: &str) -> Option<u128> {
    let word = text.trim_start().split(|letter: char| !letter.is_alphabetic()).next()?;
    match word.to_lowercase().as_str() {
        "k" | "thousand" => Some(1_000),
        "l" | "lac" | "lacs" | "lakh" | "lakhs" => Some(100_000),
        "m" | "mm" | "mn" | "mio" | "million" => Some(1_000_000),
        "cr" | "crore" | "crores" => Some(10_000_000),
        "b" | "bn" | "billion" => Some(1_000_000_000),
        _ => None,
    }
}
