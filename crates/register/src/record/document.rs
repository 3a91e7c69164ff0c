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
    /// Whether its file was written afresh, to take someone else's part out of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    /// What it shows of the pack that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(ignore)]
    pub(crate) identity: Option<Identity>,
}

/// Whether a part of a file is the one called `outer`, or is inside it. No name is the whole file.
pub(crate) fn is_within(part: Option<&str>, outer: Option<&str>) -> bool {
    outer.is_none_or(|outer| {
        part.and_then(|it| it.strip_prefix(outer))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(" > "))
    })
}

impl Document {
    /// Whether this attachment is from the same e-mail as a return, where one file holds many e-mails.
    pub(crate) fn came_with(&self, main: &Self) -> bool {
        let mail = self.part.as_deref().and_then(|it| it.split_once(" > ")).map(|it| it.0);
        self.file != main.file || is_within(main.part.as_deref(), mail)
    }

    pub(crate) async fn original(&self, db: &mut Db) -> Result<Original> {
        let bytes = files::content(db, &self.file).await?;
        Ok(Original { name: self.name.clone(), sha256: self.file.clone(), part: self.part.clone(), bytes })
    }
}
