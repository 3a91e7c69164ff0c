//! Loads records, and lays each one's reviews over its reading.

use std::sync::Arc;

use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};

use super::document::Document;
use super::entry::Entry;
use super::reading::Reading;
use crate::db::{Db, Sql, insert, parsed, sql, variant};
use crate::engine::How;
use crate::fault::{Fault, Result};
use crate::item::aliases::Aliases;
use crate::item::fold::fold;
use crate::item::review::{Action, Change, Review, Standing};
use crate::item::value::Particulars;
use crate::item::{Item, RowItem};
use crate::kind::Kind;
use crate::roster::matching::LinkedBy;
use crate::rounds::Rounds;
use crate::text::Text;
use crate::words::word;

/// The `profile` of a declaration that was not read, and whose rows a reviewer types.
pub(crate) const TYPED: &str = "typed";

pub(crate) struct Loaded {
    pub(crate) entry: Entry,
    pub(crate) kind: Kind,
    pub(crate) how: How,
    pub(crate) reading: i64,
    pub(crate) documents: Vec<Document>,
    /// As the reader gave it.
    pub(crate) read: Reading,
    /// The same, as the JSON that is stored.
    pub(crate) body: String,
    pub(crate) items: Vec<Item>,
    pub(crate) reviews: Vec<Review>,
    pub(crate) matched: Matched,
    /// The register's.
    pub(crate) rounds: Arc<Rounds>,
    /// Whether its form was edited after it was read.
    pub(crate) is_stale: bool,
    pub(crate) aliases: Aliases,
}

/// What was decided when a declaration arrived.
#[derive(Debug, Clone, Default)]
pub(crate) struct Matched {
    pub(crate) person: Option<i64>,
    pub(crate) roster_id: Option<String>,
    pub(crate) by: Option<LinkedBy>,
    pub(crate) successor: Option<i64>,
}

impl FromRow<'_, AnyRow> for Loaded {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (entry, body): (_, String) = (Entry::from_row(row)?, row.try_get("body")?);
        let read = Reading::parse(entry.kind, &body).map_err(sqlx::Error::decode)?;
        Ok(Self {
            kind: entry.kind,
            entry,
            how: parsed(row, "how")?,
            reading: row.try_get("reading")?,
            documents: parsed(row, "documents")?,
            read,
            body,
            items: Vec::new(),
            reviews: Vec::new(),
            matched: Matched {
                person: row.try_get("matched_person")?,
                roster_id: row.try_get("matched_roster_id")?,
                by: variant(row, "matched_by")?,
                successor: row.try_get("matched_successor")?,
            },
            rounds: Arc::default(),
            is_stale: row.try_get::<i64, _>("stale")? > 0,
            aliases: parsed(row, "aliases")?,
        })
    }
}

impl Loaded {
    /// The records that meet a condition on `r`, which may end with an order and a limit.
    pub(crate) async fn all(db: &mut Db, condition: Sql) -> Result<Vec<Self>> {
        let columns = "how, reading, documents, body, matched_person, matched_roster_id, matched_by, matched_successor, stale, aliases";
        let select = format!(
            "SELECT {}, {columns} FROM records r JOIN readings g ON g.id = r.reading WHERE",
            Entry::COLUMNS
        );
        let mut records: Vec<Self> = sql!(&select).join(condition).all(db).await?;
        let rounds =
            Arc::new(if records.is_empty() { Rounds::default() } else { Rounds::stored(db).await? });
        for some in records.chunks_mut(500) {
            let of_these =
                sql!("SELECT * FROM reviews WHERE record IN").list(some.iter().map(|it| it.entry.id));
            let mut reviews: Vec<Review> = of_these.join(sql!("ORDER BY id")).all(db).await?;
            for record in some {
                record.reviews = reviews.extract_if(.., |it| it.record == record.entry.id).collect();
                record.rounds = rounds.clone();
                record.aliases.apply(&mut record.reviews);
                record.fold()?;
            }
        }
        Ok(records)
    }

    pub(crate) async fn one(db: &mut Db, id: i64) -> Result<Self> {
        Self::all(db, sql!("r.id = ?", id)).await?.pop().ok_or_else(|| Fault::absent(format!("record {id}")))
    }

    pub(crate) fn fold(&mut self) -> Result<()> {
        self.items = self.read.items();
        fold(&mut self.items, &mut self.reviews)
    }

    /// The items that are part of the record.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().filter(|it| !it.hidden)
    }

    /// A declaration's rows.
    pub(crate) fn rows(&self) -> impl Iterator<Item = RowItem<'_>> + Clone {
        self.shown().filter_map(Item::row)
    }

    /// A declaration's particulars, with corrections.
    pub(crate) fn particulars(&self) -> Option<&Particulars> {
        self.items.first()?.value.particulars()
    }

    pub(crate) fn declarant(&self) -> Option<&str> {
        self.particulars()?.declarant.as_deref()
    }

    /// The declarant's address, as addresses are compared.
    pub(crate) fn email(&self) -> Option<String> {
        self.particulars()?.about.email.as_deref().map(str::to_lowercase)
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.read.declaration().is_some_and(|it| it.profile == TYPED)
    }

    /// What a review must have seen.
    pub(crate) fn version(&self) -> String {
        format!("{}.{}", self.reading, self.reviews.last().map_or(0, |it| it.id))
    }

    /// What puts one person's declarations in order of time.
    pub(crate) fn order(&self) -> (&str, &Option<String>, i64) {
        (self.rounds.order(self.entry.period.as_deref().unwrap_or("")), &self.entry.dated, self.entry.id)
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

    pub(crate) async fn write_sources(&self, db: &mut Db) -> Result<()> {
        let id = self.entry.id;
        let source = |(at, it): (usize, &Document)| {
            vec![
                id.into(),
                at.into(),
                (&it.file).into(),
                (&it.name).into(),
                (&it.part).into(),
                word(it.role).into(),
            ]
        };
        insert(db, "sources", self.documents.iter().enumerate().map(source).collect()).await
    }

    /// Stores that its documents are now in other files. The old ones are no longer its own if they come again.
    pub(crate) async fn move_to_files(&self, db: &mut Db) -> Result<()> {
        let (id, documents) = (self.entry.id, serde_json::to_string(&self.documents)?);
        sql!("UPDATE readings SET documents = ? WHERE record = ?", documents, id).run(db).await?;
        sql!("UPDATE records SET identity = ? WHERE id = ?", format!("moved {id}"), id).run(db).await?;
        sql!("DELETE FROM sources WHERE record = ?", id).run(db).await?;
        self.write_sources(db).await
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
}
