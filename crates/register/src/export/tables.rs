//! The tables that spreadsheets get.

use affiant_declarations::flat;
use serde_json::{Value, json};

use super::Exported;
use crate::Kind;
use crate::review::{DERIVED, elements};

const PLACE: [&str; 4] = ["record", "person", "period", "superseded_by"];
const MARK: [&str; 6] =
    ["review", "reviewed_by", "reviewed_at", "corrected_from", "correction_source", "review_note"];
const WHOLE_NUMBERS: [&str; 11] = [
    "record",
    "person",
    "superseded_by",
    "page",
    "pages",
    "amount_cents",
    "amount_low_cents",
    "amount_high_cents",
    "id",
    "reading",
    "other",
];
const DATES: [&str; 4] = ["declared_on", "period_start", "period_end", "changed_on"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    Rows,
    Fields,
    Gaps,
    Sources,
    Reviews,
}

/// Such as "entity: Tarn Watr plc; percent: (none)".
pub(super) fn said(fields: &Value) -> Value {
    let fields =
        fields.as_object().into_iter().flatten().filter(|(field, _)| !DERIVED.contains(&field.as_str()));
    let one = |(field, value): (&String, &Value)| {
        format!("{field}: {}", if value.is_null() { "(none)".into() } else { flat::text(value) })
    };
    fields.map(one).collect::<Vec<_>>().join("; ").into()
}

fn mark(review: &Value) -> [Value; MARK.len()] {
    let field = |name: &str| review[name].clone();
    [field("status"), field("by"), field("at"), said(&review["was"]), field("source"), field("note")]
}

/// A line of `extract` with the register's own cells. They stand before `heading`, where scripts count on them.
fn with_own<T>(mut line: Vec<T>, own: impl Iterator<Item = T>) -> Vec<T> {
    let at = flat::columns().take_while(|it| *it != "heading").count();
    line.splice(at..at, own);
    line
}

fn row(json: &Value, row: &Value) -> Vec<Value> {
    let place = ["id", "person", "period", "superseded_by"].map(|it| json["register"][it].clone());
    let own = place.into_iter().chain(mark(&row["review"])).chain([said(&json["about_review"]["was"])]);
    with_own(flat::line(json, row), own)
}

fn field(json: &Value, path: &str, field: &Value) -> Vec<Value> {
    let conflict = elements(&json["conflicts"]).iter().find(|it| it["field"] == path).unwrap_or(&Value::Null);
    let others = elements(&conflict["values"]).iter().filter(|it| it["value"] != field["value"]);
    let others: Value =
        others.map(|it| format!("{} in {}", flat::text(&it["value"]), flat::text(&it["file"]))).collect();
    let mut cells = vec![json["register"]["id"].clone(), json["source"].clone(), path.into()];
    cells.extend(["outcome", "reason"].map(|it| field[it].clone()));
    cells.extend([flat::text(&field["value"]).into(), flat::joined(&field["doubts"], None, "; ")]);
    cells.push(flat::joined(&field["evidence"], Some("quote"), " … "));
    cells.extend(["file", "page"].map(|it| field["evidence"][0][it].clone()));
    cells.push(flat::joined(&others, None, "; "));
    cells.extend(mark(&field["review"]));
    cells
}

fn gaps(Exported { kind, json, .. }: &Exported) -> Vec<Vec<Value>> {
    let line = |cells: Value| elements(&cells).to_vec();
    let (place, who) = (&json["register"], &json["absentee"]);
    match kind {
        None => {
            let same_name = Some("a form has this name, and is not linked to the id")
                .filter(|_| !elements(&who["same_name"]).is_empty());
            vec![line(json!([
                who["name"],
                who["id"],
                who["unit"],
                json["period"],
                "no_form",
                null,
                null,
                null,
                same_name,
                null,
                null,
                null
            ]))]
        }
        Some(Kind::Failure) => {
            let error = &json["error"];
            vec![line(json!([
                null,
                null,
                null,
                null,
                "file_not_read",
                null,
                null,
                error["code"],
                error["message"],
                json["source"],
                place["id"],
                null
            ]))]
        }
        _ if !place["superseded_by"].is_null() => Vec::new(),
        _ => {
            let gap = |row: &Value| {
                let gap = match row["outcome"].as_str() {
                    _ if row["review"]["status"] == "flagged" => "misread",
                    Some("NOT_STATED") => "unanswered",
                    Some("AMBIGUOUS") => "unclear",
                    _ => return None,
                };
                let quote = flat::joined(&row["evidence"], Some("quote"), " … ");
                Some(line(json!([
                    json["declarant"],
                    place["roster_id"],
                    json["about"]["unit"],
                    place["period"],
                    gap,
                    row["section"],
                    row["holder"],
                    row["reason"],
                    quote,
                    json["source"],
                    place["id"],
                    row["heading"]
                ])))
            };
            elements(&json["rows"]).iter().filter_map(gap).collect()
        }
    }
}

fn sources(Exported { kind, json, documents, .. }: &Exported) -> Vec<Vec<Value>> {
    let place = &json["register"];
    let line = |it: &crate::Document| {
        json!([
            place["id"],
            kind,
            json.get("declarant").unwrap_or(&json["company"]),
            it.name,
            it.part,
            it.role,
            it.file,
            it.pages,
            place["added_at"],
            place["status"],
            json["error"]["message"]
        ])
    };
    documents.iter().map(|it| elements(&line(it)).to_vec()).collect()
}

fn reviews(record: &Exported) -> Vec<Vec<Value>> {
    let line = |it: &crate::Review| {
        let change = &it.change;
        let mut values = change.values.clone();
        values
            .retain(|field, value| change.was.contains_key(field) || value.is_string() || value.is_number());
        let quote = flat::joined(&json!(change.evidence), Some("quote"), " … ");
        json!([
            it.id,
            it.at,
            it.by,
            change.action,
            it.standing,
            it.record,
            it.reading,
            record.json["source"],
            change.about,
            said(&json!(change.was)),
            said(&values.into()),
            quote,
            change.source,
            change.note,
            change.other,
            change.roster_id
        ])
    };
    record.reviews.iter().map(|it| elements(&line(it)).to_vec()).collect()
}

impl Table {
    /// The tables for a kind of record, the main one first.
    pub(super) fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Declaration => &[Self::Rows, Self::Gaps, Self::Sources, Self::Reviews],
            Kind::Pack => &[Self::Fields, Self::Sources, Self::Reviews],
            Kind::Filing | Kind::Failure => &[Self::Sources],
        }
    }

    /// Its name, and what a line of it is.
    pub(super) fn about(self) -> (&'static str, &'static str) {
        match self {
            Self::Rows => ("rows", "An interest, a nil or an unanswered section. NOT_STATED is never a nil."),
            Self::Fields => ("fields", "A field of a pack. NOT_STATED is never a nil."),
            Self::Gaps => (
                "gaps",
                "A section that gives no clear answer, a file that was not read, or a form that did not come.",
            ),
            Self::Sources => ("sources", "A document of a record."),
            Self::Reviews => ("reviews", "A review of a reading."),
        }
    }

    pub(super) fn columns(self) -> Vec<&'static str> {
        let own = match self {
            Self::Rows => {
                let own = PLACE.into_iter().chain(MARK).chain(["particulars_corrected_from"]);
                return with_own(flat::columns().collect(), own);
            }
            Self::Fields => "record source field outcome reason value doubts quote file page other_values",
            Self::Gaps => {
                "declarant roster_id unit period gap section holder reason words source record heading"
            }
            Self::Sources => "record kind name source part relation file_sha256 pages added_at status error",
            Self::Reviews => {
                "id at by action standing record reading source about was now quote stated_source note other roster_id"
            }
        };
        own.split(' ').chain(MARK.into_iter().filter(|_| self == Self::Fields)).collect()
    }

    /// A column's type in a Table Schema.
    pub(super) fn type_of(column: &str) -> &'static str {
        match column {
            _ if WHOLE_NUMBERS.contains(&column) => "integer",
            _ if DATES.contains(&column) => "date",
            "at" | "added_at" | "reviewed_at" => "datetime",
            "percent" => "number",
            _ => "string",
        }
    }

    pub(super) fn lines(self, record: &Exported) -> Vec<Vec<Value>> {
        let json = &record.json;
        match self {
            Self::Rows => elements(&json["rows"]).iter().map(|it| row(json, it)).collect(),
            Self::Fields => json["fields"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(path, it)| field(json, path, it))
                .collect(),
            Self::Gaps => gaps(record),
            Self::Sources => sources(record),
            Self::Reviews => reviews(record),
        }
    }
}
