//! A Parquet or JSONL file of texts with their metadata.

use std::fs::File;
use std::path::Path;

use affiant_core::{Error, ErrorCode};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use crate::filing::about::Metadata;

const TEXT: [&str; 6] = ["text", "content", "document", "body", "full_text", "html"];

/// One text of a corpus. Rows that give the same company, year and form are parts of one, in their order.
#[derive(Debug, Clone)]
pub struct Text {
    /// Its first row, from 1.
    pub row: usize,
    /// Its words.
    pub text: String,
    /// What its row says of it.
    pub metadata: Metadata,
}

type Columns = Vec<(String, String)>;

fn corrupt(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the corpus can't be read: {what}"))
}

fn parquet(path: &Path) -> Result<Vec<Columns>, Error> {
    let reader = SerializedFileReader::new(File::open(path).map_err(corrupt)?).map_err(corrupt)?;
    let cell = |(name, field): (&String, &Field)| match field {
        Field::Null => None,
        Field::Str(text) => Some((name.clone(), text.clone())),
        other => Some((name.clone(), other.to_string())),
    };
    let rows = reader.get_row_iter(None).map_err(corrupt)?;
    rows.map(|row| Ok(row.map_err(corrupt)?.get_column_iter().filter_map(cell).collect())).collect()
}

fn lines(bytes: &[u8]) -> Result<Vec<Columns>, Error> {
    let row = |(at, line): (usize, &str)| {
        let mut object: serde_json::Map<String, serde_json::Value> = serde_json::from_str(line)
            .map_err(|error| corrupt(format_args!("line {} is no JSON object: {error}", at + 1)))?;
        object.extend(object.get("metadata").and_then(|it| it.as_object().cloned()).unwrap_or_default());
        let cells = object.into_iter().filter(|it| !it.1.is_null());
        Ok(cells
            .map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
            .collect())
    };
    affiant_document::decode(bytes)?
        .lines()
        .enumerate()
        .filter(|it| !it.1.trim().is_empty())
        .map(row)
        .collect()
}

/// The texts of a file, if it is a corpus.
pub fn read(path: &Path, bytes: &[u8]) -> Option<Result<Vec<Text>, Error>> {
    let rows = match () {
        () if bytes.starts_with(b"PAR1") => {
            std::panic::catch_unwind(|| parquet(path)).unwrap_or_else(|_| Err(corrupt("it is damaged")))
        }
        () if bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start().starts_with(b"{\"") => {
            lines(bytes)
        }
        () => return None,
    };
    Some(rows.and_then(texts))
}

fn texts(rows: Vec<Columns>) -> Result<Vec<Text>, Error> {
    let mut texts: Vec<Text> = Vec::new();
    for (row, cells) in (1..).zip(&rows) {
        let get = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| cells.iter().find(|it| it.0.eq_ignore_ascii_case(name)))
                .map(|it| it.1.clone())
        };
        let sections = cells
            .iter()
            .filter(|it| it.0.starts_with("section_") || it.0.starts_with("item_"))
            .map(|it| it.1.clone());
        let Some(text) = get(&TEXT).or(sections.reduce(|all, next| format!("{all}\n\n{next}"))) else {
            let message =
                format!("row {row} of the corpus has no text; name its column one of {}", TEXT.join(", "));
            return Err(Error::new(ErrorCode::NotAFiling, message));
        };
        let metadata = Metadata {
            company: get(&["company", "company_name", "registrant", "name"]),
            ticker: get(&["ticker", "symbol"]),
            form: get(&["form", "form_type", "filing_type"])
                .map(|it| it.to_uppercase().replace("10K", "10-K").replace("10Q", "10-Q")),
            fiscal_year: get(&["fiscal_year", "fy", "year"])
                .and_then(|it| crate::words::year(it.trim_start_matches("FY").get(..4)?)),
        };
        let is_named =
            metadata.fiscal_year.is_some() && (metadata.company.is_some() || metadata.ticker.is_some());
        match texts.iter_mut().rfind(|it| is_named && it.metadata == metadata) {
            Some(known) => known.text += &format!("\n\n{text}"),
            None => texts.push(Text { row, text, metadata }),
        }
    }
    if texts.is_empty() {
        Err(Error::new(ErrorCode::Empty, "the corpus has no rows; check that it is the right file"))
    } else {
        Ok(texts)
    }
}
