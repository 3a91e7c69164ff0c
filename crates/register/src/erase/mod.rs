//! Deletes documents, and all that was made from them.

mod cut;
mod rewrite;
mod traces;
mod wipe;

use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use self::cut::Cut;
use self::traces::Subject;
use crate::clock::{now, stamp};
use crate::db::{Db, OF_RECORDS, Register, Sql, sql};
use crate::engine::Engine;
use crate::fault::{Fault, Result};
use crate::kind::Kind;
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::{files, forms};

/// No more records than this are named in a result.
const MOST_NAMED: usize = 100;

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

/// How to delete.
#[derive(Debug, Clone, Default)]
pub struct Erasing {
    /// Records to delete too, such as those that may be the person's.
    pub also: Vec<i64>,
    /// Delete a file whole even if it holds other people's declarations, which then keep only their rows.
    pub whole_files: bool,
    /// Only say what would be deleted.
    pub is_trial: bool,
}

/// What was deleted, or would be.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Erased {
    /// The person's name.
    pub name: Option<String>,
    /// How many records, each with its readings and reviews.
    pub records: usize,
    /// The first hundred of them.
    pub gone: Vec<Entry>,
    /// How many originals, each with its texts.
    pub files: usize,
    /// The names of the files that hold other people's parts too, and that keep only those.
    pub cut: Vec<String>,
    /// How many cached replies of a model.
    pub replies: usize,
    /// How many other people's declarations lost their original, and kept their rows.
    pub others: usize,
    /// How many learned forms, which had the person's name in their text.
    pub forms: usize,
    /// Whether the person was taken out of the roster.
    pub roster: bool,
    /// What stays and may be theirs: forms of a like name that are not linked, and files that could not be read.
    pub may_be_theirs: Vec<Entry>,
    /// Other people's declarations that name them, and stay.
    pub named_in: Vec<Entry>,
    /// Why the deleted bytes are still in the store's own files, if they are. Deleting again finishes the work.
    pub unfinished: Option<String>,
}

/// Deletes records, and leaves their files.
pub(crate) async fn delete_records(db: &mut Db, ids: &[i64]) -> Result<()> {
    for some in ids.chunks(500) {
        for table in OF_RECORDS {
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

/// Deletes an original with all that refers to it.
async fn delete_file(db: &mut Db, file: &str) -> Result<()> {
    sql!("DELETE FROM arrivals WHERE file = ?", file).run(db).await?;
    files::delete(db, file).await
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

/// Deletes some records, and takes their parts out of their files. Gives the paths of the replies that were cached.
async fn delete_some(
    db: &mut Db,
    engine: &Arc<dyn Engine>,
    ids: &[i64],
    how: &Erasing,
    erased: &mut Erased,
) -> Result<Vec<String>> {
    let gone = Loaded::all(db, sql!("r.id IN").list(ids.iter().copied())).await?;
    let replaced: Vec<i64> =
        sql!("SELECT id FROM records WHERE superseded_by IN").list(ids.iter().copied()).column(db).await?;
    let (cuts, mut replies) = (Cut::all(db, &gone).await?, Vec::new());
    delete_records(db, ids).await?;
    erased.records += gone.len();
    erased.gone.extend(gone.iter().take(MOST_NAMED - erased.gone.len()).map(|it| it.entry.clone()));
    for cut in cuts {
        replies.extend(
            sql!("DELETE FROM replies WHERE file = ? RETURNING path", &cut.file).column::<String>(db).await?,
        );
        let users = "id IN (SELECT record FROM sources WHERE file = ?)";
        let mut users: Vec<Entry> = Entry::select().join(sql!(users, &cut.file)).all(db).await?;
        if cut.is_one_persons && users.iter().all(|it| it.kind == Kind::Failure) {
            delete_records(db, &users.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
            erased.records += users.len();
            erased.gone.extend(users.drain(..).take(MOST_NAMED - erased.gone.len()));
        }
        if users.is_empty() || how.whole_files && users.iter().any(|it| it.person.is_some()) {
            delete_file(db, &cut.file).await?;
            (erased.files, erased.others) = (erased.files + 1, erased.others + users.len());
        } else if let Some(name) = cut.apply(db, engine, how.is_trial).await? {
            erased.cut.push(name);
        }
    }
    for mut record in Loaded::all(db, sql!("r.id IN").list(replaced)).await? {
        record.save(db).await?;
    }
    Ok(replies)
}

impl Register {
    /// Deletes records with their originals, texts, reviews, index entries and cached replies. A file that holds other
    /// people's records too is written afresh with only theirs. A person leaves the roster as well.
    pub async fn erase(
        &self,
        engine: &Arc<dyn Engine>,
        what: Erasure,
        how: &Erasing,
        by: &str,
    ) -> Result<Erased> {
        let (mut tx, (condition, reason)) = (self.write().await?, what.condition()?);
        let mut ids: Vec<i64> = sql!("SELECT id FROM records WHERE")
            .join(condition)
            .join(sql!("ORDER BY id"))
            .column(&mut tx)
            .await?;
        let named = match what {
            Erasure::Person(id) | Erasure::Record(id) => Some(format!("{reason} {id}")),
            Erasure::OlderThan(_) => None,
        };
        if ids.is_empty() {
            let is_unfinished =
                sql!("SELECT COUNT(*) FROM erasures WHERE subject = ?", &named).number(&mut tx).await? > 0;
            drop(tx);
            return match &named {
                Some(named) if !is_unfinished => Err(Fault::absent(named)),
                _ => Ok(Erased { unfinished: self.wipe(&named).await, ..Erased::default() }),
            };
        }
        let mut erased = Erased::default();
        let subject = Subject::of(
            &Loaded::all(&mut tx, sql!("r.id IN").list(ids.iter().copied().filter(|_| named.is_some())))
                .await?,
        );
        if matches!(what, Erasure::Person(_)) {
            ids.extend(subject.unread_files(&mut tx).await?);
        }
        for &id in &how.also {
            ids.push(Loaded::one(&mut tx, id).await?.entry.id);
        }
        ids.sort_unstable();
        ids.dedup();
        erased.forms = forms::forget_naming(&mut tx, &subject.names).await?;
        let mut replies = Vec::new();
        for some in ids.chunks(5_000) {
            replies.extend(delete_some(&mut tx, engine, some, how, &mut erased).await?);
        }
        if let Erasure::Person(id) = what {
            sql!("DELETE FROM people WHERE id = ?", id).run(&mut tx).await?;
            erased.name = subject.names.last().cloned();
            erased.roster = subject.leave_lists(&mut tx).await?;
            erased.may_be_theirs = subject.may_own(&mut tx).await?;
            erased.named_in = subject.named_in(&mut tx).await?;
            erased.named_in.retain(|it| erased.may_be_theirs.iter().all(|own| own.id != it.id));
        }
        replies.sort();
        replies.dedup();
        erased.replies = replies.len();
        if how.is_trial {
            return Ok(erased);
        }
        replies.iter().try_for_each(|path| delete_reply(path))?;
        let log = "INSERT INTO erasures (made_at, made_by, reason, records, files, due, subject) VALUES (?, ?, ?, ?, ?, ?, ?)";
        let due = if self.is_shared() { 0 } else { wipe::STEPS };
        sql!(log, now(), by, reason, erased.records, erased.files, due, &named).run(&mut tx).await?;
        tx.commit().await?;
        Ok(Erased { unfinished: self.wipe(&named).await, ..erased })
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
