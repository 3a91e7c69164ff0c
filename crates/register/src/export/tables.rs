//! The tables that spreadsheets get.

use affiant_core::Outcome;
use affiant_declarations::{RowData, flat};
use affiant_packs::FieldResult;
use serde_json::{Map, Value, json};

use super::sink::Exported;
use crate::gaps::Absentee;
use crate::item::DERIVED;
use crate::item::mark::{Mark, Reviewed, Verdict};
use crate::item::review::Review;
use crate::kind::Kind;
use crate::record::document::Document;
use crate::record::reviewed::{DeclarationRecord, FailureRecord, PackRecord, Record, Registered};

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

/// A line of cells, each of which is text, a number or nothing.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => {
        vec![$(json!($cell)),*]
    };
}

/// Such as "entity: Tarn Watr plc; percent: (none)".
pub(super) fn said(fields: &Map<String, Value>) -> String {
    let fields = fields.iter().filter(|(field, _)| !DERIVED.contains(&field.as_str()));
    let one = |(field, value): (&String, &Value)| {
        format!("{field}: {}", if value.is_null() { "(none)".into() } else { flat::text(value) })
    };
    fields.map(one).collect::<Vec<_>>().join("; ")
}

fn mark(review: Option<&Mark>) -> Vec<Value> {
    match review {
        Some(it) => cells![it.status, it.by, it.at, said(&it.was), it.source, it.note],
        None => vec![Value::Null; MARK.len()],
    }
}

/// A line of `extract` with the register's own cells. They stand before `heading`, where scripts count on them.
fn with_own<T>(mut line: Vec<T>, own: impl Iterator<Item = T>) -> Vec<T> {
    let at = flat::columns().take_while(|it| *it != "heading").count();
    line.splice(at..at, own);
    line
}

fn row(record: &DeclarationRecord, row: &Reviewed<RowData>) -> Vec<Value> {
    let place = &record.register;
    let mut own = cells![place.id, place.person, place.period, place.superseded_by];
    own.extend(mark(row.review.as_ref()));
    own.push(json!(record.about_review.as_ref().map(|it| said(&it.was))));
    with_own(flat::line(&record.declaration, row), own.into_iter())
}

fn field(pack: &PackRecord, path: &str, field: &Reviewed<FieldResult>) -> Vec<Value> {
    let stated = pack.conflicts.iter().find(|it| it.field == path).into_iter().flat_map(|it| &it.values);
    let others = stated.filter(|it| it.value != field.value);
    let first = field.evidence.first();
    let mut cells = cells![
        pack.register.id,
        pack.source,
        path,
        field.outcome,
        field.reason,
        flat::text(&field.value),
        flat::joined(&field.doubts, "; "),
        flat::quotes(&field.evidence),
        first.map(|it| it.file()),
        first.and_then(|it| it.page()),
        flat::joined(others.map(|it| format!("{} in {}", flat::text(&it.value), it.file)), "; "),
    ];
    cells.extend(mark(field.review.as_ref()));
    cells
}

/// A line of the gaps.
#[derive(Default)]
struct Gap<'a> {
    declarant: Option<&'a str>,
    roster_id: Option<&'a str>,
    unit: Option<&'a str>,
    period: Option<&'a str>,
    gap: &'a str,
    row: Option<&'a RowData>,
    reason: Option<&'a str>,
    words: Option<&'a str>,
    source: Option<&'a str>,
    record: Option<i64>,
}

impl Gap<'_> {
    fn line(self) -> Vec<Value> {
        let Self { declarant, roster_id, unit, period, gap, row, reason, words, source, record } = self;
        let (section, holder) = (row.map(|it| &it.section), row.and_then(|it| it.holder));
        let heading = row.and_then(|it| it.heading.as_ref());
        cells![
            declarant, roster_id, unit, period, gap, section, holder, reason, words, source, record, heading
        ]
    }
}

fn no_form(who: &Absentee, period: Option<&str>) -> Vec<Value> {
    let gap = Gap {
        declarant: Some(&who.member.name),
        roster_id: Some(&who.member.id),
        unit: who.member.unit.as_deref(),
        period,
        gap: "no_form",
        words: (!who.same_name.is_empty()).then_some("another form may be their return"),
        ..Gap::default()
    };
    gap.line()
}

fn not_read(FailureRecord { failure, register }: &FailureRecord) -> Vec<Value> {
    let gap = Gap {
        gap: "file_not_read",
        reason: Some(failure.error.code().as_str()),
        words: Some(failure.error.message()),
        source: Some(&failure.source),
        record: Some(register.id),
        ..Gap::default()
    };
    gap.line()
}

fn unanswered(record: &DeclarationRecord, row: &Reviewed<RowData>) -> Option<Vec<Value>> {
    let DeclarationRecord { declaration, register, .. } = record;
    let gap = match row.outcome {
        _ if register.superseded_by.is_some() => return None,
        _ if row.verdict() == Some(Verdict::Flagged) => "misread",
        Outcome::NotStated => "unanswered",
        Outcome::Ambiguous => "unclear",
        _ => return None,
    };
    let quote = flat::quotes(&row.evidence);
    let gap = Gap {
        declarant: declaration.declarant.as_deref(),
        roster_id: register.roster_id.as_deref(),
        unit: declaration.about.unit.as_deref(),
        period: register.period.as_deref(),
        gap,
        row: Some(row),
        reason: row.reason.as_deref(),
        words: Some(&quote),
        source: Some(&declaration.source),
        record: Some(register.id),
    };
    Some(gap.line())
}

fn source(record: &Record, it: &Document) -> Vec<Value> {
    let (whose, error) = match record {
        Record::Declaration(it) => (it.declaration.declarant.as_ref(), None),
        Record::Pack(_) => (None, None),
        Record::Filing(it) => (Some(&it.filing.about.company), None),
        Record::Failure(it) => (None, Some(it.failure.error.message())),
    };
    let Registered { id, added_at, status, .. } = record.register();
    cells![id, record.kind(), whose, it.name, it.part, it.role, it.file, it.pages, added_at, status, error]
}

fn review(record: &Record, it: &Review) -> Vec<Value> {
    let change = &it.change;
    let mut values = change.values.clone();
    values.retain(|field, value| change.was.contains_key(field) || value.is_string() || value.is_number());
    cells![
        it.id,
        it.at,
        it.by,
        change.action,
        it.standing,
        it.record,
        it.reading,
        record.source(),
        change.about,
        said(&change.was),
        said(&values),
        flat::quotes(&change.evidence),
        change.source,
        change.note,
        change.other,
        change.roster_id,
    ]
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

    pub(super) fn lines(self, exported: &Exported) -> Vec<Vec<Value>> {
        let (record, documents, reviews) = match exported {
            Exported::Record { record, documents, reviews } => (record, documents, reviews),
            Exported::Absentee { who, period } if self == Self::Gaps => {
                return vec![no_form(who, period.as_deref())];
            }
            Exported::Gaps(record) if self == Self::Gaps => (record, &Vec::new(), &Vec::new()),
            Exported::Gaps(_) | Exported::Absentee { .. } => return Vec::new(),
        };
        match (self, record) {
            (Self::Rows, Record::Declaration(of)) => {
                of.declaration.rows.iter().map(|it| row(of, it)).collect()
            }
            (Self::Fields, Record::Pack(of)) => {
                of.fields.iter().map(|(path, it)| field(of, path, it)).collect()
            }
            (Self::Gaps, Record::Declaration(of)) => {
                of.declaration.rows.iter().filter_map(|it| unanswered(of, it)).collect()
            }
            (Self::Gaps, Record::Failure(it)) => vec![not_read(it)],
            (Self::Sources, _) => documents.iter().map(|it| source(record, it)).collect(),
            (Self::Reviews, _) => reviews.iter().map(|it| review(record, it)).collect(),
            _ => Vec::new(),
        }
    }
}
