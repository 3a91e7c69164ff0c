//! Deletes documents, and all that was made from them.

use std::str::FromStr;

use serde::Serialize;
use utoipa::ToSchema;

use crate::clock::{now, stamp};
use crate::db::{Db, Register, Sql, sql};
use crate::engine::How;
use crate::fault::{Cause, Fault, Result};
use crate::forms;
use crate::record::indexes::INDEXES;
use crate::record::loaded::Loaded;

/// How long documents are kept after they are added, such as `7y`, `18mo` or `90d`.
#[derive(Debug, Clone, Copy)]
pub struct Retention(jiff::Span);

impl FromStr for Retention {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        // "6m" is minutes to the parser, and months to most people.
        let is_days = |span: &jiff::Span| {
            span.is_positive() && span.hours(0).minutes(0).seconds(0).fieldwise() == *span
        };
        let span = given.parse().ok().filter(is_days);
        span.map(Self).ok_or_else(|| format!("a retention period is like 7y, 18mo or 90d, and not `{given}`"))
    }
}

/// What to delete.
#[derive(Debug, Clone, Copy)]
pub enum Erasure {
    /// All of a person's declarations.
    Person(i64),
    /// One record.
    Record(i64),
    /// Every record that has been kept for longer than this.
    OlderThan(Retention),
}

/// What was deleted, or would be.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Erased {
    /// How many records, each with its readings and reviews.
    pub records: usize,
    /// How many originals, each with its texts.
    pub files: usize,
    /// How many cached replies of a model.
    pub replies: usize,
    /// How many other people's declarations lost their original, and kept their rows.
    pub others: usize,
    /// How many learned forms, which had the person's name in their text.
    pub forms: usize,
}

/// Deletes records, and leaves their files.
pub(crate) async fn delete_records(db: &mut Db, ids: &[i64]) -> Result<()> {
    for some in ids.chunks(500) {
        for table in INDEXES.into_iter().chain(["reviews", "readings", "sources", "repeats"]) {
            sql!(&format!("DELETE FROM {table} WHERE record IN")).list(some.iter().copied()).run(db).await?;
        }
        sql!("DELETE FROM records WHERE id IN").list(some.iter().copied()).run(db).await?;
    }
    Ok(())
}

impl Erasure {
    fn condition(self) -> Result<(Sql, &'static str)> {
        Ok(match self {
            Self::Person(id) => (sql!("person = ?", id), "person"),
            Self::Record(id) => (sql!("id = ?", id), "record"),
            Self::OlderThan(Retention(span)) => {
                let then = jiff::Timestamp::now()
                    .to_zoned(jiff::tz::TimeZone::UTC)
                    .checked_sub(span)
                    .map_err(Fault::invalid)?;
                (sql!("added_at < ?", stamp(then.timestamp())), "retention")
            }
        })
    }
}

/// The failures that were added with one of a person's roster ids.
async fn unread_files_of(db: &mut Db, person: i64) -> Result<Vec<i64>> {
    let theirs: Vec<String> =
        sql!("SELECT roster_id FROM records WHERE person = ? AND roster_id IS NOT NULL", person)
            .column(db)
            .await?;
    let failures: Vec<(i64, String)> =
        sql!("SELECT id, how FROM records WHERE kind = 'failure'").all(db).await?;
    let given = |how: &str| serde_json::from_str::<How>(how).ok()?.roster_id();
    Ok(failures
        .into_iter()
        .filter(|it| given(&it.1).is_some_and(|id| theirs.contains(&id)))
        .map(|it| it.0)
        .collect())
}

/// The names on some declarations, as they were read and as they are corrected.
async fn declarants(db: &mut Db, ids: &[i64]) -> Result<Vec<String>> {
    let records = Loaded::all(db, sql!("r.id IN").list(ids.iter().copied())).await?;
    let read = records.iter().filter_map(|it| it.read.declaration()?.declarant.clone());
    let corrected = records.iter().filter_map(|it| it.particulars()?.declarant.clone());
    Ok(read.chain(corrected).collect())
}

/// Deletes an original and its texts, and gives the paths of the replies that were cached about it.
async fn delete_file(db: &mut Db, file: &str) -> Result<Vec<String>> {
    let replies = sql!("DELETE FROM replies WHERE file = ? RETURNING path", file).column(db).await?;
    for table in ["texts WHERE file", "arrivals WHERE file", "files WHERE sha256"] {
        sql!(&format!("DELETE FROM {table} = ?"), file).run(db).await?;
    }
    Ok(replies)
}

fn delete_reply(path: &str) -> Result<()> {
    // The path is the store's word, so nothing but a cache's entry is ever deleted by it.
    let name = std::path::Path::new(path).file_stem().and_then(|it| it.to_str()).unwrap_or("");
    let is_entry =
        path.ends_with(".json") && name.len() >= 60 && name.bytes().all(|it| it.is_ascii_hexdigit());
    match is_entry.then(|| std::fs::remove_file(path)) {
        Some(Err(error)) if error.kind() != std::io::ErrorKind::NotFound => Err(Fault::internal(format!(
            "the cached reply {path} can't be deleted ({error}), so nothing else was"
        ))),
        _ => Ok(()),
    }
}

impl Register {
    /// Deletes records with their originals, texts, reviews, index entries and cached replies.
    ///
    /// A file that holds other people's declarations too is deleted only with `shared_too`. With `is_trial`, nothing is.
    pub async fn erase(&self, what: Erasure, shared_too: bool, is_trial: bool, by: &str) -> Result<Erased> {
        let (mut tx, (mut condition, reason)) = (self.write().await?, what.condition()?);
        if let Erasure::Person(id) = what {
            condition = condition.join(sql!("OR id IN")).list(unread_files_of(&mut tx, id).await?);
        }
        let chosen =
            |columns: &str| sql!(&format!("SELECT {columns} FROM records WHERE")).join(condition.clone());
        let ids: Vec<i64> = chosen("id").column(&mut tx).await?;
        match what {
            Erasure::Person(id) | Erasure::Record(id) if ids.is_empty() => {
                return Err(Fault::absent(format!("{reason} {id}")));
            }
            _ if ids.is_empty() => return Ok(Erased::default()),
            _ => {}
        }
        let among = |start: &str| sql!(start).join(sql!("(")).join(chosen("id")).join(sql!(")"));
        let files = among("SELECT file FROM sources WHERE record IN")
            .join(among("UNION SELECT file FROM repeats WHERE record IN"));
        let files: Vec<String> = files.column(&mut tx).await?;
        let replaced: Vec<i64> =
            among("SELECT id FROM records WHERE superseded_by IN").column(&mut tx).await?;
        let names = match what {
            Erasure::OlderThan(_) => Vec::new(),
            _ => declarants(&mut tx, &ids).await?,
        };
        let forms = forms::forget_naming(&mut tx, &names).await?;
        delete_records(&mut tx, &ids).await?;
        let (mut erased, mut replies) =
            (Erased { records: ids.len(), forms, ..Erased::default() }, Vec::new());
        for file in files {
            let users = "SELECT DISTINCT id, kind FROM sources JOIN records ON id = record WHERE file = ?";
            let users: Vec<(i64, String)> = sql!(users, &file).all(&mut tx).await?;
            let (failed, users): (Vec<_>, Vec<_>) = users.into_iter().partition(|it| it.1 == "failure");
            // A booklet that other packs have says nothing of this one, and an unexpired record keeps its file.
            let is_personal =
                !matches!(what, Erasure::OlderThan(_)) && users.iter().any(|it| it.1 == "declaration");
            let is_ours = reason == "person" || users.is_empty() || shared_too;
            if is_personal && is_ours && !shared_too {
                return Err(Fault::new(
                    Cause::Conflict,
                    format!(
                        "a file of theirs also holds {} other declarations, which would keep their rows and lose their original; \
                     nothing was deleted. To go on, allow shared files, as --shared does",
                        users.len()
                    ),
                ));
            }
            if is_personal && is_ours || users.is_empty() && (failed.is_empty() || reason == "person") {
                // A part that failed may be the form of one of the others, so it stays as long as they do.
                if users.is_empty() {
                    delete_records(&mut tx, &failed.iter().map(|it| it.0).collect::<Vec<_>>()).await?;
                    erased.records += failed.len();
                }
                replies.extend(delete_file(&mut tx, &file).await?);
                (erased.files, erased.others) = (erased.files + 1, erased.others + users.len());
            }
        }
        for some in replaced.chunks(500) {
            for mut record in Loaded::all(&mut tx, sql!("r.id IN").list(some.iter().copied())).await? {
                record.save(&mut tx).await?;
            }
        }
        replies.sort();
        replies.dedup();
        erased.replies = replies.len();
        if is_trial {
            return Ok(erased);
        }
        replies.iter().try_for_each(|path| delete_reply(path))?;
        let log = "INSERT INTO erasures (made_at, made_by, reason, records, files) VALUES (?, ?, ?, ?, ?)";
        sql!(log, now(), by, reason, erased.records, erased.files).run(&mut tx).await?;
        tx.commit().await?;
        self.scrub().await.map(|()| erased)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retention_period_is_never_minutes() {
        assert_eq!(
            ["7y", "18mo", "90d", "6m", "0d", "-1y", "soon"].map(|it| it.parse::<Retention>().is_ok()),
            [true, true, true, false, false, false, false]
        );
    }
}
