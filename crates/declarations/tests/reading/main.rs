//! Small forms, one for each kind of wording or layout that the reader must get right.

mod figures;
mod known;
mod layouts;
mod names;
mod nils;
mod one_offs;
mod particulars;
mod printed;
mod profiles;
mod prose;
mod sheets;
mod unowned;

use affiant_core::money::Sum;
use affiant_declarations::{Declaration, Outcome, Profile, Row, Settings};

fn read(text: &str) -> Declaration {
    read_with(text, &Settings::default())
}

fn read_with(text: &str, settings: &Settings) -> Declaration {
    let document = affiant_document::read("form", text.as_bytes()).unwrap();
    affiant_declarations::read(&document, "", settings)
        .unwrap_or_else(|error| panic!("{error}:\n{text}"))
        .remove(0)
}

/// A row in few words: "spouse directorship Tarn Ltd GBP 500", "nil" or "blank".
fn short(row: &Row) -> String {
    let bound = |minor: Option<i64>| minor.map(|minor| (minor / 100).to_string()).unwrap_or_default();
    let amount = row.amount().map(|money| {
        let sum = match money.sum {
            Sum::Exact(minor) => bound(Some(minor)),
            Sum::Range(low, high) => format!("{}..{}", bound(low), bound(high)),
            _ => unreachable!("the reader gives only sums and ranges"),
        };
        format!("{} {sum}", money.currency.map(String::from).unwrap_or_default())
    });
    let parts = [
        (row.outcome() == Outcome::NilDeclared).then(|| "nil".to_owned()),
        row.holder().map(|holder| holder.as_str().to_owned()),
        row.interest_type().map(|it| it.as_str().to_owned()),
        row.entity().or(row.reason()).map(str::to_owned),
        amount,
        row.percent().map(|percent| format!("{percent}%")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The rows of a form: sections apart by " | ", and the rows of one section by "; ".
fn rows(text: &str) -> String {
    let declaration = read(text);
    let sections = declaration.rows().chunk_by(|one, other| one.section() == other.section());
    sections.map(|rows| rows.iter().map(short).collect::<Vec<_>>().join("; ")).collect::<Vec<_>>().join(" | ")
}

/// The rows that an answer gives under one of the four headings, leaving out the sections that stay blank.
fn under(section: usize, answer: &str) -> String {
    let headings =
        ["Shares and investments", "Directorships and offices", "Outside employment", "Family interests"];
    let sections = headings.iter().zip(1..).map(|(heading, number)| {
        format!("{number}. {heading}\n{}\n\n", if number == section { answer } else { "" })
    });
    let all = rows(&format!(
        "Declaration of interests\nName: Ada Quill\n\n{}Signed: A. Quill\n",
        sections.collect::<String>()
    ));
    let answered = all.split(" | ").zip(1..).filter(|&(rows, number)| rows != "blank" || number == section);
    answered.map(|(rows, _)| rows).collect::<Vec<_>>().join(" | ")
}

fn letter(body: &str) -> String {
    rows(&format!(
        "Subject: My declaration of interests\n\nDear Ben,\n\n{body}\n\nYours sincerely,\nAda Quill\n"
    ))
}

/// Checks every case before failing, so that one run shows all that broke.
#[track_caller]
fn check<T: Copy + std::fmt::Debug>(cases: &[(T, &str)], read: impl Fn(T) -> String) {
    let results = cases.iter().map(|&(given, want)| (given, want, read(given)));
    let wrong: Vec<String> = results
        .filter(|(_, want, got)| got != want)
        .map(|(given, want, got)| format!("{given:?}\n  want {want}\n   got {got}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The rows that a named profile gives, each after its section's number.
fn numbered_rows(profile: &str, text: &str) -> Vec<String> {
    let settings = Settings { profile: Some(Profile::named(profile).unwrap()), ..Settings::default() };
    let line = |row: &Row| format!("{} {}", row.section_number().unwrap_or("-"), short(row));
    read_with(text, &settings).rows().iter().map(line).collect()
}
