//! Rows for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use affiant::{Declaration, Row};

use super::{Outcome, figures};

const FORM: [&str; 11] = [
    "source",
    "part",
    "sha256",
    "profile",
    "declarant",
    "declared_on",
    "reference",
    "role",
    "unit",
    "period_start",
    "period_end",
];
const ROW: [&str; 24] = [
    "section",
    "section_number",
    "outcome",
    "reason",
    "holder",
    "held_via",
    "entity",
    "entity_norm",
    "match_key",
    "interest_type",
    "amount_basis",
    "amount_cents",
    "amount_low_cents",
    "amount_high_cents",
    "currency",
    "percent",
    "change",
    "changed_on",
    "details",
    "doubts",
    "quote",
    "page",
    "locator",
    "warnings",
];
const ERROR: [&str; 2] = ["error_code", "error"];

pub(super) fn header(bom: bool, out: &mut impl Write) -> io::Result<()> {
    let names: Vec<&str> = FORM.into_iter().chain(ROW).chain(ERROR).collect();
    writeln!(out, "{}{}", if bom { "\u{FEFF}" } else { "" }, names.join(","))
}

/// A cell that a spreadsheet would run as a formula gets an apostrophe, which keeps it text.
pub(crate) fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn form(it: &Declaration) -> [String; FORM.len()] {
    [
        it.source().to_owned(),
        text(it.part()),
        it.sha256().to_owned(),
        it.profile().to_owned(),
        text(it.declarant()),
        text(it.declared_on()),
        text(it.reference()),
        text(it.role()),
        text(it.unit()),
        text(it.period_start()),
        text(it.period_end()),
    ]
}

fn row(row: &Row, warnings: &str) -> [String; ROW.len()] {
    let [exact, low, high] = row.amount().map_or([None; 3], figures);
    let basis = if exact.is_some() {
        "exact"
    } else if low.or(high).is_some() {
        "range"
    } else {
        "not_stated"
    };
    let joined = |parts: Vec<String>| parts.join("; ");
    let first = row.evidence().first();
    [
        row.section().to_owned(),
        text(row.section_number()),
        row.outcome().as_str().to_owned(),
        text(row.reason()),
        text(row.holder().map(|holder| holder.as_str())),
        text(row.holder().map(|holder| holder.held_via())),
        text(row.entity()),
        text(row.entity_norm()),
        text(row.match_key()),
        text(row.interest_type().map(|it| it.as_str())),
        basis.to_owned(),
        text(exact),
        text(low),
        text(high),
        text(row.amount().and_then(|money| money.currency)),
        text(row.percent()),
        text(row.change().map(|change| change.as_str())),
        text(row.changed_on()),
        joined(row.details().map(|(heading, text)| format!("{heading}: {text}")).collect()),
        joined(row.doubts().to_vec()),
        row.evidence().iter().map(|it| it.quote().replace('\n', " ")).collect::<Vec<_>>().join(" … "),
        text(first.and_then(|it| it.page())),
        text(first.and_then(|it| it.locator())),
        warnings.to_owned(),
    ]
}

pub(super) fn write(result: &Outcome, out: &mut Vec<u8>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut line =
        |cells: Vec<String>| writer.write_record(cells.iter().map(|cell| inert(cell).into_owned()));
    match result {
        Ok(declaration) => {
            let warnings =
                declaration.warnings().iter().map(|it| it.message()).collect::<Vec<_>>().join("; ");
            for it in declaration.rows() {
                line(
                    [&form(declaration)[..], &row(it, &warnings), &[String::new(), String::new()]].concat(),
                )?;
            }
        }
        Err(failure) => {
            let mut cells = vec![failure.source().to_owned(), text(failure.part())];
            cells.resize(FORM.len() + ROW.len(), String::new());
            cells.extend([failure.error().code().as_str().to_owned(), failure.error().message().to_owned()]);
            line(cells)?;
        }
    }
    writer.flush()
}
