//! The documents that a record is read from, or that came with it.

use affiant_packs::Identity;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::Db;
use crate::engine::Original;
use crate::fault::Result;
use crate::files;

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

impl Document {
    pub(crate) async fn original(&self, db: &mut Db) -> Result<Original> {
        let bytes = files::content(db, &self.file).await?;
        Ok(Original { name: self.name.clone(), sha256: self.file.clone(), part: self.part.clone(), bytes })
    }
}
