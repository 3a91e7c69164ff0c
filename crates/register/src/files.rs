//! The originals, each stored once under its hash, and their texts.

use std::io::Read;

use crate::db::{Db, sql};
use crate::digest::sha256;
use crate::fault::{Fault, Result};
use crate::text::Text;

/// An original is stored in pieces of this size, so that storing one takes little memory.
const CHUNK: u64 = 4 << 20;

/// Stores an original, and says whether it is new.
pub(crate) async fn keep(db: &mut Db, sha256: &str, size: usize, mut content: impl Read) -> Result<bool> {
    let mut next = || -> Result<Vec<u8>> {
        let mut chunk = Vec::with_capacity(size.min(CHUNK as usize));
        content.by_ref().take(CHUNK).read_to_end(&mut chunk)?;
        Ok(chunk)
    };
    if sql!("INSERT INTO files VALUES (?, ?, ?) ON CONFLICT DO NOTHING", sha256, size, next()?)
        .run(db)
        .await?
        == 0
    {
        return Ok(false);
    }
    for position in 1..size.div_ceil(CHUNK as usize) {
        sql!("INSERT INTO chunks VALUES (?, ?, ?)", sha256, position, next()?).run(db).await?;
    }
    Ok(true)
}

pub(crate) async fn content(db: &mut Db, sha256: &str) -> Result<Vec<u8>> {
    let first: Option<(i64, Vec<u8>)> =
        sql!("SELECT size, content FROM files WHERE sha256 = ?", sha256).first(db).await?;
    let (size, mut bytes) =
        first.ok_or_else(|| Fault::absent("original: it was deleted with another person's documents"))?;
    bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
    while bytes.len() < size as usize {
        let chunk = sql!(
            "SELECT content FROM chunks WHERE file = ? AND position = ?",
            sha256,
            bytes.len() / CHUNK as usize
        );
        let chunk: Option<Vec<u8>> = chunk.column(db).await?.pop();
        bytes.extend(
            chunk
                .filter(|it| !it.is_empty())
                .ok_or_else(|| Fault::internal("part of an original is missing"))?,
        );
    }
    Ok(bytes)
}

/// Deletes an original and its texts.
pub(crate) async fn delete(db: &mut Db, sha256: &str) -> Result<()> {
    for table in ["texts WHERE file", "chunks WHERE file", "files WHERE sha256"] {
        sql!(&format!("DELETE FROM {table} = ?"), sha256).run(db).await?;
    }
    Ok(())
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
        delete(db, sha256).await?;
    }
    Ok(())
}
