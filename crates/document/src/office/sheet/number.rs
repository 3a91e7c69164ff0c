//! A number as Excel's format code shows it.

use std::iter::Peekable;
use std::str::Chars;

/// The code of a format that files name only by number. The symbol of 5 to 8 and 42 to 44 is the viewer's own.
pub(super) fn built_in(id: u16) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 | 5 | 6 | 37 | 38 | 41 | 42 => "#,##0",
        4 | 7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00",
        9 => "0%",
        10 => "0.00%",
        _ => "General",
    }
}

/// One of a code's sections: digits, with text on either side.
#[derive(Default)]
struct Section {
    before: String,
    digits: String,
    after: String,
    is_percent: bool,
    is_general: bool,
    /// A fraction, an exponent, a condition or a pattern such as a telephone number's.
    is_exotic: bool,
}

impl Section {
    fn literal(&mut self, text: &str) {
        let is_before = self.digits.is_empty() && !self.is_general;
        if is_before { &mut self.before } else { &mut self.after }.push_str(text);
    }
}

fn until(chars: &mut Peekable<Chars>, end: char) -> String {
    chars.by_ref().take_while(|&c| c != end).collect()
}

fn sections(code: &str) -> Vec<Section> {
    let (mut all, mut section) = (Vec::new(), Section::default());
    let mut chars = code.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            ';' => all.push(std::mem::take(&mut section)),
            '"' => section.literal(&until(&mut chars, '"')),
            '\\' => section.literal(&chars.next().map(String::from).unwrap_or_default()),
            // Padding as wide as the next character, or made of it.
            '_' | '*' => drop(chars.next()),
            '[' => {
                let inside = until(&mut chars, ']');
                section.is_exotic |= inside.starts_with(['<', '>', '=']);
                let currency = inside.strip_prefix('$').and_then(|it| it.split('-').next());
                section.literal(currency.unwrap_or_default());
            }
            '0' | '#' | '?' => {
                section.is_exotic |= !section.after.is_empty();
                section.digits.push(c);
            }
            '.' | ',' if section.after.is_empty() => section.digits.push(c),
            'G' | 'g' | '@' => {
                section.is_general = true;
                while chars.next_if(char::is_ascii_alphabetic).is_some() {}
            }
            _ => {
                section.is_percent |= c == '%';
                section.literal(c.encode_utf8(&mut [0; 4]));
            }
        }
    }
    all.push(section);
    all
}

/// Without the noise past the 15 digits that a spreadsheet keeps.
fn clean(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

pub(super) fn show(value: f64, code: &str) -> String {
    let sections = sections(code);
    let (section, sign) = match sections.get(1) {
        Some(negative) if value < 0.0 => (negative, ""),
        _ => (&sections[0], if value < 0.0 { "-" } else { "" }),
    };
    let size = value.abs() * if section.is_percent { 100.0 } else { 1.0 };
    if section.is_exotic || !size.is_finite() || (section.digits.is_empty() && !section.is_general) {
        return clean(value).to_string();
    }
    let digits = if section.is_general { clean(size).to_string() } else { digits(size, &section.digits) };
    format!("{sign}{}{digits}{}", section.before, section.after).trim().to_owned()
}

fn digits(size: f64, pattern: &str) -> String {
    // Each comma at the end shows the number in thousands.
    let unscaled = pattern.trim_end_matches(',');
    let size = size / 1000_f64.powi((pattern.len() - unscaled.len()) as i32);
    let (whole_pattern, fraction_pattern) = unscaled.split_once('.').unwrap_or((unscaled, ""));
    let places = fraction_pattern.len().min(15);
    // Spreadsheets round a half away from zero, and Rust's formatting does not.
    let scale = 10_f64.powi(places as i32);
    let rounded = format!("{:.places$}", clean(size * scale).round() / scale);
    let (whole, fraction) = rounded.split_once('.').unwrap_or((&rounded, ""));
    let whole = format!("{whole:0>width$}", width = whole_pattern.matches('0').count().min(32));
    let mut shown = String::new();
    for (at, digit) in whole.char_indices() {
        if at > 0 && (whole.len() - at).is_multiple_of(3) && whole_pattern.contains(',') {
            shown.push(',');
        }
        shown.push(digit);
    }
    let kept =
        fraction.trim_end_matches('0').len().max(fraction_pattern.matches('0').count().min(fraction.len()));
    if kept == 0 { shown } else { format!("{shown}.{}", &fraction[..kept]) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shows_numbers_as_a_spreadsheet_does() {
        let cases = [
            (0.1 + 0.2, "General", "0.3"),
            (0.125, "0.0%", "12.5%"),
            (0.07, "0%", "7%"),
            (8200.0, "\"£\"#,##0", "£8,200"),
            (1234567.5, "[$€-407]#,##0.00", "€1,234,567.50"),
            (950.0, "#,##0.00\\ [$CHF-807]", "950.00 CHF"),
            (12.0, "_-\"£\"* #,##0.00_-;\\-\"£\"* #,##0.00_-;_-\"£\"* \"-\"??_-;_-@_-", "£12.00"),
            (-40.0, "$#,##0;[Red]($#,##0)", "($40)"),
            (-2.5, "0", "-3"),
            (1.005, "0.00", "1.01"),
            (2.5, "0.0##", "2.5"),
            (42.0, "00000", "00042"),
            (2_500_000.0, "£0.0,,\"m\"", "£2.5m"),
            (1500.0, "0.00E+00", "1500"),
            (300.0, "General\" shares\"", "300 shares"),
        ];
        for (value, code, shown) in cases {
            assert_eq!(super::show(value, code), shown, "{code}");
        }
    }
}
