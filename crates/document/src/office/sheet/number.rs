//! A number as Excel's format code shows it.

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

/// It is empty where the code hides the number, as it may a zero.
pub(super) fn show(value: f64, code: &str) -> String {
    // Without the noise past the 15 digits that a spreadsheet keeps.
    let value: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if value == 0.0 && code.split(';').nth(2) == Some("") {
        return String::new();
    }
    // How many digits these show depends on the column's width, or they are not how people write a figure.
    let is_plain = matches!(code, "General" | "@") || code.contains("E+") || code.contains("?/");
    // A spreadsheet rounds 1.005 up, though the nearest binary fraction is below it.
    let nudged = if value.fract() == 0.0 { value } else { value * (1.0 + 4.0 * f64::EPSILON) };
    let shown = (!is_plain).then(|| ssfmt::format_default(nudged, code).ok()).flatten();
    shown.map_or_else(|| value.to_string(), |it| it.split_whitespace().collect::<Vec<_>>().join(" "))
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
            (0.25, "[>=1]0;0%", "25%"),
            (0.0, "0;-0;", ""),
            (1500.0, "0.00E+00", "1500"),
            (300.0, "General\" shares\"", "300 shares"),
        ];
        for (value, code, shown) in cases {
            assert_eq!(super::show(value, code), shown, "{code}");
        }
    }
}
