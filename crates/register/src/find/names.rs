//! Reads a list of names to look for.

use crate::fault::{Fault, Result};
use crate::vocabulary::WORDS;

/// The names in a file, given its table's `rows`: a column of them, or else its lines.
pub fn names_in(bytes: &[u8], rows: &[Vec<String>]) -> Result<Vec<String>> {
    let heads = |cell: &String, heading: &str| {
        [heading, &format!("{heading} name")].contains(&&*cell.to_lowercase().replace('_', " "))
    };
    let column = |(at, row): (usize, &Vec<String>)| {
        Some((at, WORDS.sought.iter().find_map(|heading| row.iter().position(|cell| heads(cell, heading)))?))
    };
    let (is_binary, is_one_column) =
        (affiant_document::is_binary(bytes), rows.iter().all(|row| row.len() == 1));
    let names: Vec<String> = match rows.iter().enumerate().take(10).find_map(column) {
        Some((at, column)) if rows[at].len() > 1 || is_binary => {
            rows[at + 1..].iter().filter_map(|row| row.get(column).cloned()).collect()
        }
        None if is_binary && is_one_column => rows.concat(),
        _ if is_binary || rows.iter().all(|row| row.len() > 2) => {
            return Err(Fault::invalid(
                "no column is headed name, supplier or company; head one so, or give one name a line",
            ));
        }
        _ => {
            let text = affiant_document::decode(bytes)?;
            let is_heading = |line: &&str| WORDS.sought.iter().any(|it| heads(&line.trim().to_owned(), it));
            text.lines().skip_while(is_heading).map(str::to_owned).collect()
        }
    };
    let names = names.iter().map(|it| it.trim_matches([' ', '\t', '"', ',', ';']));
    Ok(names.filter(|it| it.contains(char::is_alphanumeric)).map(str::to_owned).collect())
}
