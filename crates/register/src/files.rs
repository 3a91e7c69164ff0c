//! The originals, each stored once under its hash.

use crate::db::{Db, sql};
use crate::fault::{Fault, Result};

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
