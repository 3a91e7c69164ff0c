//! Invented facts, and the same facts written out in each layout.

mod facts;
mod house;
mod other;
#[allow(dead_code)]
#[path = "../../../document/tests/pdf_writer/mod.rs"]
mod pdf_writer;

pub(crate) use self::facts::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Prose2019,
    Blocks2022,
    Pipes2025,
    FixedWidth,
    Markdown,
    Html,
    Csv,
    Pdf,
}

impl Layout {
    pub(crate) const HOUSE: [Self; 3] = [Self::Prose2019, Self::Blocks2022, Self::Pipes2025];
    pub(crate) const OTHER: [Self; 5] = [Self::FixedWidth, Self::Markdown, Self::Html, Self::Csv, Self::Pdf];

    pub(crate) fn all() -> Vec<Self> {
        [&Self::HOUSE[..], &Self::OTHER].concat()
    }

    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Markdown => "form.md",
            Self::Html => "form.html",
            Self::Csv => "form.csv",
            Self::Pdf => "form.pdf",
            _ => "form.txt",
        }
    }

    /// Every layout is UTF-8, even the PDF, so that a failing test can print its form.
    pub(crate) fn render(self, facts: &Facts) -> String {
        match self {
            Self::Prose2019 => house::prose(facts),
            Self::Blocks2022 => house::blocks(facts),
            Self::Pipes2025 => house::pipes(facts),
            Self::FixedWidth => other::fixed_width(facts),
            Self::Markdown => other::markdown(facts),
            Self::Html => other::html(facts),
            Self::Csv => other::csv(facts),
            Self::Pdf => other::pdf(facts),
        }
    }
}

const TITLE: &str = "Declaration of interests";
const COLUMNS: [&str; 5] = ["Entity", "Nature", "Held by", "Value", "Percent"];

/// The labelled values at the head of a form.
fn head(facts: &Facts, date: &str) -> [(&'static str, String); 6] {
    [
        ("Reference", facts.reference.clone()),
        ("Declarant", facts.declarant.to_owned()),
        ("Role", facts.role.to_owned()),
        ("Unit", facts.unit.to_owned()),
        ("Period", facts.period().join(" to ")),
        ("Date of declaration", date.to_owned()),
    ]
}

fn legend() -> [String; 3] {
    BANDS.map(|(letter, low, high)| format!("{letter} ${} - ${}", grouped(low), grouped(high)))
}

/// An item's cells under [`COLUMNS`].
fn cells(item: &Item) -> [String; 5] {
    [
        item.entity.to_owned(),
        item.kind.label.to_owned(),
        item.holder.label.to_owned(),
        item.value.map(Value::printed).unwrap_or_default(),
        item.percent.map(|percent| format!("{percent}%")).unwrap_or_default(),
    ]
}

/// The body of a section's table, with a nil in the first cell.
fn table(answer: &Answer, nil: &str) -> Vec<[String; 5]> {
    match answer {
        Answer::Items(items) => items.iter().map(cells).collect(),
        Answer::Nil => vec![[nil, "", "", "", ""].map(str::to_owned)],
        Answer::Silence => Vec::new(),
    }
}
