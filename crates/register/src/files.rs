//! The originals, each stored once under its hash, and their texts.

use crate::db::{Db, sql};
use crate::digest::sha256;
use crate::fault::{Fault, Result};
use crate::text::Text;

/// Stores an original, and says whether it is new.
pub(crate) async fn keep(db: &mut Db, sha256: &str, bytes: &[u8]) -> Result<bool> {
    let keep = sql!(
        "INSERT INTO files VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        sha256,
        bytes.len(),
        bytes.to_vec()
    );
    Ok(keep.run(db).await? > 0)
}

pub(crate) async fn content(db: &mut Db, sha256: &str) -> Result<Vec<u8>> {
    let content = sql!("SELECT content FROM files WHERE sha256 = ?", sha256).column(db).await?;
    content
        .into_iter()
        .next()
        .ok_or_else(|| Fault::absent("original: it was deleted with another person's documents"))
}

/// Stores a text, and gives its id.
pub(crate) async fn keep_text(db: &mut Db, file: &str, text: Option<&Text>) -> Result<Option<String>> {
    let Some(text) = text else { return Ok(None) };
    let body = serde_json::to_string(text)?;
    let id = sha256(format!("{file}{body}"));
    sql!("INSERT INTO texts VALUES (?, ?, ?) ON CONFLICT DO NOTHING", &id, file, body).run(db).await?;
    Ok(Some(id))
}

/// Deletes a file that gave nothing new and that nothing waits for.
pub(crate) async fn drop_unused(db: &mut Db, sha256: &str) -> Result<()> {
    let uses = "SELECT (SELECT COUNT(*) FROM sources WHERE file = ?) + (SELECT COUNT(*) FROM arrivals WHERE file = ? AND state = 'waiting')";
    if sql!(uses, sha256, sha256).number(db).await? == 0 {
        sql!("DELETE FROM texts WHERE file = ?", sha256).run(db).await?;
        sql!("DELETE FROM files WHERE sha256 = ?", sha256).run(db).await?;
    }
    Ok(())
}
