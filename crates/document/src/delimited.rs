//! Values separated by commas, semicolons or tabs.

use csv::{ReaderBuilder, StringRecord};

use crate::builder::Builder;
use crate::model::{Document, Format, Style};

const SAMPLE_ROWS: usize = 200;

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> + '_ {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().filter_map(Result::ok)
}

/// Excel's `sep=;` line: the delimiter it names, and the text after it.
fn declared(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once('\n')?;
    match first.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[delimiter] => Some((delimiter, rest)),
        _ => None,
    }
}

/// The delimiter, if the text is a delimited file. `named` lowers the bar for a file called `.csv` or `.tsv`.
pub(crate) fn sniff(text: &str, named: bool) -> Option<u8> {
    if let Some((delimiter, _)) = declared(text) {
        return Some(delimiter);
    }
    let lines = text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS);
    let score = |delimiter: u8| {
        let parts = |line: &&str| {
            line.match_indices(char::from(delimiter))
                .any(|(at, _)| named || delimiter == b'\t' || !line[at + 1..].starts_with(' '))
        };
        if !text.as_bytes().contains(&delimiter) {
            return None;
        }
        let with_it = lines.clone().filter(parts).count();
        // A form's header row may be all that the file has.
        let fewest = if named && lines.clone().count() == 1 { 1 } else { 2 };
        if with_it < fewest || (!named && with_it * 2 < lines.clone().count()) {
            return None;
        }
        let (mut rows, mut split, mut clean, mut prose) = (0, 0, 0, 0);
        for record in records(text, delimiter).take(SAMPLE_ROWS) {
            rows += 1;
            split += usize::from(record.len() > 1);
            for (before, field) in record.iter().zip(record.iter().skip(1)) {
                // In running text a comma has a space after it, or stands inside a figure.
                let in_figure = delimiter == b','
                    && before.ends_with(|c: char| c.is_ascii_digit())
                    && field.bytes().take_while(u8::is_ascii_digit).count() == 3;
                let is_prose = delimiter != b'\t' && (field.starts_with(' ') || in_figure);
                *if is_prose { &mut prose } else { &mut clean } += 1;
            }
        }
        let regular = split * 10 >= rows * 7 && clean >= prose * 4;
        (regular || (named && split * 4 >= rows)).then_some((split, clean))
    };
    [b',', b';', b'\t']
        .into_iter()
        .filter_map(|delimiter| Some((score(delimiter)?, delimiter)))
        .max_by_key(|&(score, _)| score)
        .map(|(_, it)| it)
}

pub(crate) fn read(text: &str, delimiter: u8) -> Document {
    let body = declared(text).map_or(text, |(_, rest)| rest);
    let mut builder = Builder::default();
    builder.table();
    // The parser skips empty lines, which a spreadsheet counts as rows.
    let mut row = 0;
    for record in records(body, delimiter) {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        row += 1 + body.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        builder.row(false);
        for (column, field) in record.iter().enumerate() {
            builder.cell();
            if !field.is_empty() {
                builder.locate(format!("cell {}{row}", column_name(column)));
                builder.lines(crate::ticks::of_truth(field), Style::empty());
            }
        }
    }
    builder.finish(Format::Csv)
}

/// A, B, … Z, AA, as a spreadsheet names its columns.
pub(crate) fn column_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", column_name(index / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_delimited_files_from_prose() {
        assert_eq!(sniff("Title\n\nName;Value\nTarn Ltd;1,50\nOrrin plc;2,75\n", false), Some(b';'));
        assert_eq!(sniff("Name,Answer\nShares,\"Tarn Ltd; Orrin plc\"\n", false), Some(b','));
        assert_eq!(sniff("Dear Ada,\nI hold £1,200, more or less.\nYours, Ben\n", false), None);
    }

    #[test]
    fn evidence_names_the_cell_as_a_spreadsheet_would() {
        let document = read("a,b\n\nc,Tarn\n", b',');
        let start = document.source.text().find("Tarn").unwrap();
        let cited = document.source.cite([affiant_core::Span::new(start, start + 4)]).unwrap();
        assert_eq!(cited[0].locator(), Some("cell B3"));
    }
}
