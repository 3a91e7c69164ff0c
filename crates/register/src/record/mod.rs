//! One record: its current reading, with its reviews laid over it.

mod derive;
mod entry;

use affiant_packs::Identity;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

pub(crate) use self::derive::stated_period;
pub use self::entry::{Cell, Entry, Kind, Status, Summary, word};
pub(crate) use self::entry::{parsed, variant};
use crate::db::{Db, Sql, sql};
use crate::review::{self, Action, Change, Item, Review, Standing};
use crate::{Fault, How, Member, Namesake, Original, Register, Result, Text, people};

/// What a document is to its record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// The record is read from it.
    Main,
    /// The same, but other packs may have it too, as they do a booklet.
    Shared,
    /// It came with the return.
    Attachment,
}

/// One document of a reading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Document {
    /// The name that its file came under.
    pub name: String,
    /// Which part of the file it is.
    pub part: Option<String>,
    /// The SHA-256 of the whole file.
    pub file: String,
    /// The id of its text, if it could be opened.
    pub text: Option<String>,
    /// How many pages it has, which is 0 in formats that have none.
    pub pages: usize,
    /// What it is to the record.
    pub role: Relation,
    /// What it shows of the pack that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(ignore)]
    pub(crate) identity: Option<Identity>,
}

/// All that a reviewer needs of a record.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct View {
    /// What a list shows of it.
    #[serde(flatten)]
    pub entry: Entry,
    /// To be sent back as `seen` with a review.
    pub version: String,
    /// Its documents.
    pub documents: Vec<Document>,
    /// Its rows or fields, with corrections.
    pub items: Vec<Item>,
    /// The reader's warnings.
    pub warnings: Vec<Value>,
    /// Its reviews, oldest first.
    pub reviews: Vec<Review>,
    /// The fields that a new member of a pack's list can have, with `[]` for its number.
    pub member_fields: Vec<String>,
    /// The same person's other declarations.
    pub others: Vec<Entry>,
    /// Other people of the same name. Nothing else says that they are the same person.
    pub namesakes: Vec<Namesake>,
    /// People in the roster of the same name, if the declaration is linked to no one there.
    pub in_roster: Vec<Member>,
    /// The record as it is exported.
    pub record: Value,
}

pub(crate) struct Loaded {
    pub(crate) entry: Entry,
    pub(crate) kind: Kind,
    pub(crate) how: How,
    pub(crate) reading: i64,
    pub(crate) documents: Vec<Document>,
    /// As the reader gave it.
    pub(crate) body: Value,
    pub(crate) items: Vec<Item>,
    pub(crate) reviews: Vec<Review>,
    pub(crate) matched: Matched,
}

/// What was decided when a declaration arrived.
#[derive(Debug, Clone, Default)]
pub(crate) struct Matched {
    pub(crate) person: Option<i64>,
    pub(crate) roster_id: Option<String>,
    pub(crate) successor: Option<i64>,
}

impl FromRow<'_, AnyRow> for Review {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            record: row.try_get("record")?,
            reading: row.try_get("reading")?,
            at: row.try_get("made_at")?,
            by: row.try_get("made_by")?,
            standing: Standing::Stands,
            change: parsed(row, "body")?,
        })
    }
}

impl FromRow<'_, AnyRow> for Loaded {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let entry = Entry::from_row(row)?;
        Ok(Self {
            kind: entry.kind,
            entry,
            how: parsed(row, "how")?,
            reading: row.try_get("reading")?,
            documents: parsed(row, "documents")?,
            body: parsed(row, "body")?,
            items: Vec::new(),
            reviews: Vec::new(),
            matched: Matched {
                person: row.try_get("matched_person")?,
                roster_id: row.try_get("matched_roster_id")?,
                successor: row.try_get("matched_successor")?,
            },
        })
    }
}

/// Gives a declaration that an earlier release read the fields that it lacks, with nothing in them.
fn complete(body: &mut Value) {
    let ensure = |object: &mut Value, field: &str, nothing: Value| {
        object.as_object_mut().into_iter().for_each(|it| _ = it.entry(field).or_insert(nothing.clone()));
    };
    ensure(body, "form", Value::Null);
    ensure(body, "past", json!([]));
    ensure(&mut body["about"], "email", Value::Null);
    for row in body["rows"].as_array_mut().into_iter().flatten() {
        ensure(row, "heading", Value::Null);
        ensure(row, "answer", Value::Null);
    }
}

impl Loaded {
    /// The records that meet a condition on `r`, which may end with an order and a limit.
    pub(crate) async fn all(db: &mut Db, condition: Sql) -> Result<Vec<Self>> {
        let columns = "how, reading, documents, body, matched_person, matched_roster_id, matched_successor";
        let select = format!(
            "SELECT {}, {columns} FROM records r JOIN readings g ON g.id = r.reading WHERE",
            Entry::COLUMNS
        );
        let mut records: Vec<Self> = sql!(&select).join(condition).all(db).await?;
        for some in records.chunks_mut(500) {
            let of_these =
                sql!("SELECT * FROM reviews WHERE record IN").list(some.iter().map(|it| it.entry.id));
            let mut reviews: Vec<Review> = of_these.join(sql!("ORDER BY id")).all(db).await?;
            for record in some {
                record.reviews = reviews.extract_if(.., |it| it.record == record.entry.id).collect();
                record.fold();
            }
        }
        Ok(records)
    }

    pub(crate) async fn one(db: &mut Db, id: i64) -> Result<Self> {
        Self::all(db, sql!("r.id = ?", id)).await?.pop().ok_or_else(|| Fault::absent(format!("record {id}")))
    }

    pub(crate) fn fold(&mut self) {
        self.items = review::items(self.kind, &self.body);
        review::fold(&mut self.items, &mut self.reviews);
    }

    /// The items that are part of the record.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(|it| !it.hidden)
    }

    /// A declaration's rows.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Item> + Clone {
        self.shown().filter(|it| it.is_row())
    }

    /// The changes of one sort that count, the latest first.
    pub(crate) fn standing(&self, action: Action) -> impl Iterator<Item = &Change> {
        let counts = move |it: &&Review| it.standing == Standing::Stands && it.change.action == action;
        self.reviews.iter().rev().filter(counts).map(|it| &it.change)
    }

    pub(crate) fn document(&self, position: usize) -> Result<&Document> {
        self.documents
            .get(position)
            .ok_or_else(|| Fault::absent(format!("document {position} in this record")))
    }

    pub(crate) async fn text(&self, db: &mut Db, position: usize) -> Result<Text> {
        let body = sql!("SELECT body FROM texts WHERE id = ?", &self.document(position)?.text)
            .column::<String>(db)
            .await?;
        let body = body
            .first()
            .ok_or_else(|| Fault::absent("text of this document: it could not be opened, or was deleted"))?;
        Ok(serde_json::from_str(body)?)
    }

    /// The reading with its corrections, and where it stands in the register.
    pub(crate) fn into_json(self) -> Value {
        let Self { kind, entry, mut body, items, documents, .. } = self;
        review::write_back(kind, &items, &mut body);
        if kind == Kind::Declaration {
            complete(&mut body);
        }
        let attached = documents.iter().filter(|it| it.role == Relation::Attachment);
        let attachments: Vec<Value> =
            attached.map(|it| json!({"source": it.name, "part": it.part, "file": it.file})).collect();
        body["register"] = json!({
            "id": entry.id, "added_at": entry.added_at, "person": entry.person, "roster_id": entry.roster_id,
            "period": entry.period, "superseded_by": entry.superseded_by, "status": entry.status,
            "corrected": items.iter().any(|it| it.is_amended() || it.hidden), "attachments": attachments,
        });
        body
    }

    pub(crate) async fn view(self, db: &mut Db) -> Result<View> {
        let theirs = sql!(
            "person = ? AND id <> ? ORDER BY period, dated, id LIMIT 100",
            self.entry.person,
            self.entry.id
        );
        let schema = (self.kind == Kind::Pack).then(|| self.how.pack_schema()).transpose()?;
        Ok(View {
            others: Entry::select().join(theirs).all(db).await?,
            namesakes: people::namesakes(db, &self).await?,
            in_roster: people::in_roster(db, &self).await?,
            entry: self.entry.clone(),
            version: format!("{}.{}", self.reading, self.reviews.last().map_or(0, |it| it.id)),
            documents: self.documents.iter().map(|it| Document { identity: None, ..it.clone() }).collect(),
            items: self.items.clone(),
            warnings: review::elements(&self.body["warnings"]).to_vec(),
            reviews: self.reviews.clone(),
            member_fields: schema.iter().flat_map(|it| it.member_fields()).map(str::to_owned).collect(),
            record: self.into_json(),
        })
    }
}

impl Document {
    pub(crate) async fn original(&self, db: &mut Db) -> Result<Original> {
        let bytes = crate::intake::content(db, &self.file).await?;
        Ok(Original { name: self.name.clone(), sha256: self.file.clone(), part: self.part.clone(), bytes })
    }
}

impl Register {
    /// A record, for review.
    pub async fn record(&self, id: i64) -> Result<View> {
        let mut db = self.read().await?;
        Loaded::one(&mut db, id).await?.view(&mut db).await
    }

    /// Those of some records that are there, as a list shows them.
    pub async fn entries(&self, ids: &[i64]) -> Result<Vec<Entry>> {
        let these = sql!("id IN").list(ids.iter().copied()).join(sql!("ORDER BY id"));
        Entry::select().join(these).all(&mut *self.read().await?).await
    }

    /// The text of one of a record's documents.
    pub async fn text(&self, id: i64, document: usize) -> Result<Text> {
        let mut db = self.read().await?;
        Loaded::one(&mut db, id).await?.text(&mut db, document).await
    }

    /// The file that one of a record's documents is, or is part of.
    pub async fn original(&self, id: i64, document: usize) -> Result<Original> {
        let mut db = self.read().await?;
        Loaded::one(&mut db, id).await?.document(document)?.original(&mut db).await
    }
}
