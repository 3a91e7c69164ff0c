//! A record's reviews in plain words.

use affiant_declarations::{RowData, flat};
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::loaded::Loaded;
use crate::item::review::{Action, Review};
use crate::item::value::ItemValue;
use crate::item::{DERIVED, name_in};
use crate::words::{self, counted, spaced};

const FIGURES: [&str; 4] = ["amount_cents", "amount_low_cents", "amount_high_cents", "currency"];

/// A value that a review changed.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Altered {
    /// Which, in words.
    pub field: String,
    /// What it was. It is empty if there was none.
    pub old: String,
    /// What it became.
    pub new: String,
}

/// One review in words.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Told {
    /// The review's id.
    pub review: i64,
    /// What was done.
    pub what: String,
    /// The values that changed.
    pub values: Vec<Altered>,
}

fn value(field: &str, fields: &Map<String, Value>) -> String {
    match (field, fields.get(field).unwrap_or(&Value::Null)) {
        ("outcome", Value::String(outcome)) => {
            words::outcome(outcome, fields.get("reason").and_then(Value::as_str))
        }
        ("holder" | "interest_type" | "section", Value::String(name)) => spaced(name),
        ("reason", Value::String(code)) => words::reason(code),
        (_, Value::Bool(is_so)) => if *is_so { "yes" } else { "no" }.to_owned(),
        (_, other) => flat::text(other).into_owned(),
    }
}

impl Loaded {
    /// The words for a section or a field.
    pub(crate) fn title_of(&self, name: &str) -> String {
        let heading =
            self.items.iter().filter(|it| it.name == name).find_map(|it| it.value.row()?.heading.clone());
        heading.unwrap_or_else(|| words::capital(&spaced(name)))
    }

    fn altered(&self, review: &Review) -> Vec<Altered> {
        let change = &review.change;
        let row = self.items.iter().find(|it| change.items.contains(&it.key)).and_then(|it| it.value.row());
        let amount = |fields: &Map<String, Value>| {
            let now = ItemValue::Row(row.cloned().unwrap_or_else(|| RowData::empty("")).into());
            now.patched(fields).ok().and_then(|it| flat::amount(it.row()?)).unwrap_or_default()
        };
        let is_told = |field: &&String| {
            let is_part_of_outcome = *field == "reason" && change.was.contains_key("outcome");
            let is_of_section =
                change.was.contains_key("section") && ["section", "section_number"].contains(&field.as_str());
            !(is_part_of_outcome
                || is_of_section
                || DERIVED.contains(&field.as_str())
                || FIGURES.contains(&field.as_str())
                || *field == "details")
        };
        let one = |field: &String| Altered {
            field: words::field(field),
            old: value(field, &change.was),
            new: value(field, &change.values),
        };
        let mut all: Vec<Altered> = change.was.keys().filter(is_told).map(one).collect();
        if FIGURES.iter().any(|it| change.was.contains_key(*it)) {
            all.push(Altered {
                field: "Amount".into(),
                old: amount(&change.was),
                new: amount(&change.values),
            });
        }
        all
    }

    fn what(&self, review: &Review) -> String {
        let change = &review.change;
        let name = change.items.first().map_or("", |it| name_in(it));
        let under = format!("“{}”", self.title_of(name));
        let it = match (name, change.about.split_once(": ")) {
            ("about", _) => "the particulars".to_owned(),
            (_, Some((_, entity))) => format!("{entity}, under {under}"),
            _ if self.read.declaration().is_some() => format!("the answer to {under}"),
            _ => under.clone(),
        };
        let rows = |rows: &[RowData]| flat::joined(rows.iter().map(words::row), "; ");
        match change.action {
            Action::Verify if change.items.len() == 1 => format!("Verified {it}"),
            Action::Verify => format!("Verified {}", counted(change.items.len(), "item", "items")),
            Action::Flag => format!("Flagged as misread {it}"),
            Action::Correct if change.was.contains_key("section") => format!("Moved {it}"),
            Action::Correct => format!("Corrected {it}"),
            Action::Add => match ItemValue::from_named(&change.values) {
                Ok(ItemValue::Row(row)) => format!("Added {}, under {under}", words::row(&row)),
                _ => format!("Added {under}: {}", value("value", &change.values)),
            },
            Action::Remove => format!("Removed {it}"),
            Action::RemoveSection => format!("Removed the section {under}"),
            Action::Carry => format!("Carried forward {}, under {under}", rows(&change.rows)),
            Action::Choose => format!("Chose a value for {it}"),
            Action::Release => format!("Released for publication {it}"),
            Action::Withhold if name == "about" => "Withheld the whole return from publication".to_owned(),
            Action::Withhold => format!("Withheld from publication {it}"),
            Action::Link => match &change.roster_id {
                Some(id) => format!("Linked the form to {id} in the roster"),
                None => "Said whose form it is, with no link to the roster".to_owned(),
            },
            Action::Distinguish => "Said that a form with the same name is someone else's".to_owned(),
            Action::Supersede => change.other.map_or("Kept this form current".to_owned(), |id| {
                format!("Said that record {id} supersedes this form")
            }),
            Action::Period => {
                change.period.as_ref().map_or("Let the form's own date decide its round".to_owned(), |it| {
                    format!("Put the form in {it}")
                })
            }
            Action::Undo => {
                let undone = self.reviews.iter().find(|it| Some(it.id) == change.other);
                format!("Undid: {}", undone.map_or(String::new(), |it| self.what(it)))
            }
        }
    }

    /// Each review in words, oldest first.
    pub(crate) fn log(&self) -> Vec<Told> {
        self.reviews
            .iter()
            .map(|it| Told { review: it.id, what: self.what(it), values: self.altered(it) })
            .collect()
    }
}
