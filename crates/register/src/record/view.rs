//! A record as a reviewer opens it.

use affiant_core::Warning;
use serde::Serialize;
use utoipa::ToSchema;

use super::document::Document;
use super::earlier::{Earlier, earlier};
use super::entry::Entry;
use super::loaded::Loaded;
use super::log::Told;
use super::reviewed::Record;
use super::whose::{self, Namesake};
use crate::db::{Db, Register, sql};
use crate::fault::Result;
use crate::item::Item;
use crate::item::review::Review;
use crate::kind::Kind;
use crate::roster::member::{Member, members};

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
    #[schema(value_type = Vec<Value>)]
    pub warnings: Vec<Warning>,
    /// Its reviews, oldest first.
    pub reviews: Vec<Review>,
    /// The same in words.
    pub log: Vec<Told>,
    /// What the person declared before, for each row that refers back.
    pub earlier: Vec<Earlier>,
    /// The person in the roster whose it is.
    pub member: Option<Member>,
    /// After a review with `alike`, the other records that it was made in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_reviewed: Vec<i64>,
    /// The fields that a new member of a pack's list can have, with `[]` for its number.
    pub member_fields: Vec<String>,
    /// The same person's other declarations.
    pub others: Vec<Entry>,
    /// Other people of the same name. Nothing else says that they are the same person.
    pub namesakes: Vec<Namesake>,
    /// People in the roster of the same name, if the declaration is linked to no one there.
    pub in_roster: Vec<Member>,
    /// The record as it is exported.
    #[schema(value_type = Value)]
    pub record: Record,
}

impl Loaded {
    pub(crate) async fn view(self, db: &mut Db) -> Result<View> {
        let theirs = sql!(
            "person = ? AND id <> ? ORDER BY period, dated, id LIMIT 100",
            self.entry.person,
            self.entry.id
        );
        let schema = (self.kind == Kind::Pack).then(|| self.how.pack_schema()).transpose()?;
        Ok(View {
            others: Entry::select().join(theirs).all(db).await?,
            namesakes: whose::namesakes(db, &self).await?,
            in_roster: whose::in_roster(db, &self).await?,
            entry: self.entry.clone(),
            version: self.version(),
            log: self.log(),
            earlier: earlier(db, &self).await?,
            member: members(db, sql!("id_key = ?", &self.entry.roster_id)).await?.pop(),
            also_reviewed: Vec::new(),
            documents: self.documents.iter().map(|it| Document { identity: None, ..it.clone() }).collect(),
            items: self.items.clone(),
            warnings: self.read.warnings().to_vec(),
            reviews: self.reviews.clone(),
            member_fields: schema.iter().flat_map(|it| it.member_fields()).map(str::to_owned).collect(),
            record: self.into(),
        })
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
}
