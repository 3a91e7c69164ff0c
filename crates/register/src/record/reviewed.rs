//! A record as it is handed over: its reading with corrections, and where it stands in the register.

use affiant_core::Warning;
use affiant_declarations::{DeclarationData, RowData};
use affiant_packs::{Conflict, FieldResult, Listed, Pack, Stated};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::Relation;
use super::entry::Status;
use super::loaded::Loaded;
use super::reading::{Failure, Filing, Reading};
use crate::item::mark::{Mark, Reviewed, Verdict};
use crate::item::value::ItemValue;
use crate::item::{Item, RowItem};
use crate::kind::Kind;

/// A record of any kind. Its JSON is a line of `affiant export --format jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Record {
    /// One person's declaration of interests.
    Declaration(Box<DeclarationRecord>),
    /// Several documents, merged.
    Pack(Box<PackRecord>),
    /// A 10-K.
    Filing(Box<FilingRecord>),
    /// A file that gave none of these.
    Failure(Box<FailureRecord>),
}

/// Where a record stands in the register.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Registered {
    /// It is never given to another record.
    pub id: i64,
    /// When it was added, in UTC.
    pub added_at: String,
    /// The id of the person whose declaration it is.
    pub person: Option<i64>,
    /// That person's id in the roster, in capitals and digits.
    pub roster_id: Option<String>,
    /// Such as `2025` or `2024/25`.
    pub period: Option<String>,
    /// The id of the declaration that replaces it.
    pub superseded_by: Option<i64>,
    /// How far its review has come.
    pub status: Status,
    /// Whether a reviewer has changed, added or removed anything.
    pub corrected: bool,
    /// The documents that came with it, and give no rows.
    pub attachments: Vec<Attached>,
}

/// A document that came with a declaration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attached {
    /// The name that its file came under.
    pub source: String,
    /// Which part of the file it is.
    pub part: Option<String>,
    /// The SHA-256 of the whole file.
    pub file: String,
}

/// A declaration with its corrections.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DeclarationRecord {
    /// As `affiant extract` prints it, with each reviewed row's mark.
    #[serde(flatten)]
    pub declaration: DeclarationData<Reviewed<RowData>>,
    /// The rows that reviewers took out. It is `None` until some item has a review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_rows: Option<Vec<Reviewed<RowData>>>,
    /// The review of its particulars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about_review: Option<Mark>,
    /// Where it stands.
    pub register: Registered,
}

/// A field on which a pack's documents disagree, and how a reviewer settled that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReviewedConflict {
    /// The field's path.
    pub field: String,
    /// The document whose value the record has. There is none if a reviewer typed another.
    pub winner: Option<String>,
    /// Every document's value, the winner's first.
    pub values: Vec<Stated>,
    /// The field's review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Mark>,
}

/// A pack with its corrections.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PackRecord {
    /// The path of its folder, or of its first file.
    pub source: String,
    /// The schema's name.
    pub schema: String,
    /// Its documents.
    pub documents: Vec<Listed>,
    /// The disagreements.
    pub conflicts: Vec<ReviewedConflict>,
    /// What a handler should know about this reading.
    pub warnings: Vec<Warning>,
    /// Each field by its path, in the schema's order. Those that reviewers added come last.
    pub fields: IndexMap<String, Reviewed<FieldResult>>,
    /// The values alone, nested by their paths.
    pub record: Value,
    /// Where it stands.
    pub register: Registered,
}

/// A stored filing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FilingRecord {
    /// Whose it is.
    #[serde(flatten)]
    pub filing: Filing,
    /// Where it stands.
    pub register: Registered,
}

/// A stored file that could not be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailureRecord {
    /// Which, and why.
    #[serde(flatten)]
    pub failure: Failure,
    /// Where it stands.
    pub register: Registered,
}

impl Record {
    /// What it is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Declaration(_) => Kind::Declaration,
            Self::Pack(_) => Kind::Pack,
            Self::Filing(_) => Kind::Filing,
            Self::Failure(_) => Kind::Failure,
        }
    }

    /// The name that its file or folder came under.
    pub fn source(&self) -> &str {
        match self {
            Self::Declaration(it) => &it.declaration.source,
            Self::Pack(it) => &it.source,
            Self::Filing(it) => &it.filing.source,
            Self::Failure(it) => &it.failure.source,
        }
    }

    /// Where it stands.
    pub fn register(&self) -> &Registered {
        match self {
            Self::Declaration(it) => &it.register,
            Self::Pack(it) => &it.register,
            Self::Filing(it) => &it.register,
            Self::Failure(it) => &it.register,
        }
    }
}

fn declaration(mut read: DeclarationData, items: &[Item], register: Registered) -> DeclarationRecord {
    let rows = |is_wanted: fn(&Item) -> bool| -> Vec<_> {
        items.iter().filter(|it| is_wanted(it)).filter_map(Item::row).map(RowItem::reviewed).collect()
    };
    let mut about_review = None;
    if let Some(Item { value: ItemValue::Particulars(it), review, .. }) = items.first() {
        (read.declarant, read.declared_on, read.about) =
            (it.declarant.clone(), it.declared_on, it.about.clone());
        about_review.clone_from(review);
    }
    let is_reviewed = items.iter().any(|it| it.review.is_some());
    DeclarationRecord {
        declaration: read.with_rows(rows(|it| !it.hidden)),
        removed_rows: is_reviewed.then(|| rows(|it| it.verdict() == Some(Verdict::Removed))),
        about_review,
        register,
    }
}

fn settled(conflict: Conflict, fields: &IndexMap<String, Reviewed<FieldResult>>) -> ReviewedConflict {
    let Conflict { field, winner, mut values, .. } = conflict;
    let Some(now) = fields.get(&field).filter(|it| it.review.is_some()) else {
        return ReviewedConflict { field, winner: Some(winner), values, review: None };
    };
    values.sort_by_key(|it| it.evidence != now.evidence);
    let winner = values.first().filter(|it| it.value == now.value).map(|it| it.file.clone());
    ReviewedConflict { field, winner, values, review: now.review.clone() }
}

fn pack(read: Pack, items: &[Item], register: Registered) -> PackRecord {
    let Pack { source, schema, documents, conflicts, warnings, mut record, .. } = read;
    let fields: IndexMap<_, _> =
        items.iter().filter_map(|it| Some((it.name.clone(), it.marks(it.value.field()?)))).collect();
    for (path, field) in fields.iter().filter(|it| it.1.review.is_some()) {
        *affiant_packs::slot(&mut record, path) = field.value.clone();
    }
    let conflicts = conflicts.into_iter().map(|it| settled(it, &fields)).collect();
    PackRecord { source, schema, documents, conflicts, warnings, fields, record, register }
}

impl From<Loaded> for Record {
    fn from(Loaded { entry, read, items, documents, .. }: Loaded) -> Self {
        let attached = documents.into_iter().filter(|it| it.role == Relation::Attachment);
        let register = Registered {
            id: entry.id,
            added_at: entry.added_at,
            person: entry.person,
            roster_id: entry.roster_id,
            period: entry.period,
            superseded_by: entry.superseded_by,
            status: entry.status,
            corrected: items.iter().any(|it| it.is_amended() || it.hidden),
            attachments: attached
                .map(|it| Attached { source: it.name, part: it.part, file: it.file })
                .collect(),
        };
        match read {
            Reading::Declaration(read) => Self::Declaration(declaration(*read, &items, register).into()),
            Reading::Pack(read) => Self::Pack(pack(*read, &items, register).into()),
            Reading::Filing(filing) => Self::Filing(FilingRecord { filing, register }.into()),
            Reading::Failure(failure) => Self::Failure(FailureRecord { failure, register }.into()),
        }
    }
}
