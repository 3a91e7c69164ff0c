//! Lists that are kept for a day, so that pages can refer to them: names to look for, and a roster to preview.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::clock::{after, now};
use crate::db::{Register, sql};
use crate::digest::sha256;
use crate::fault::{Fault, Result};

const KEPT_SECONDS: i64 = 24 * 60 * 60;

impl Register {
    /// Keeps a list, and gives its id.
    pub async fn keep_list(&self, list: &impl Serialize) -> Result<String> {
        let (mut tx, body) = (self.write().await?, serde_json::to_string(list)?);
        let id = sha256(&body)[..32].to_owned();
        sql!("DELETE FROM lists WHERE id = ? OR made_at < ?", &id, after(-KEPT_SECONDS)).run(&mut tx).await?;
        sql!("INSERT INTO lists VALUES (?, ?, ?)", &id, now(), body).run(&mut tx).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// The list with an id.
    pub async fn kept_list<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        let kept = sql!("SELECT body FROM lists WHERE id = ? AND made_at >= ?", id, after(-KEPT_SECONDS));
        let body = kept.column::<String>(&mut *self.read().await?).await?.pop();
        let list = body.and_then(|it| serde_json::from_str(&it).ok());
        list.ok_or_else(|| Fault::absent("such list: each is kept for a day, so send its file again"))
    }
}
