//! Where else a person is, beside their own records.

use affiant_core::name::plain_words;

use crate::db::{Db, sql};
use crate::engine::How;
use crate::fault::Result;
use crate::people::{could_be_one, id_key, name_key};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::roster::member::{Member, surname};

const MOST_LISTED: usize = 50;

/// Whose records are deleted.
#[derive(Clone, Default)]
pub(super) struct Subject {
    /// As they were read and as they are corrected.
    pub(super) names: Vec<String>,
    keys: Vec<String>,
    emails: Vec<String>,
    roster_ids: Vec<String>,
}

impl Subject {
    pub(super) fn of<'r>(records: impl IntoIterator<Item = &'r Loaded>) -> Self {
        let mut all = Self::default();
        for it in records {
            let read = it.read.declaration().and_then(|it| it.declarant.as_deref());
            all.names.extend(read.into_iter().chain(it.declarant()).map(str::to_owned));
            all.emails.extend(it.email());
            all.roster_ids.extend(it.entry.roster_id.clone());
        }
        all.keys = all.names.iter().map(|it| name_key(it)).filter(|it| it.contains(' ')).collect();
        all.keys.sort();
        all.keys.dedup();
        all
    }

    /// Whether some words have the first and last words of their name, or their e-mail address.
    pub(super) fn is_named_in(&self, text: &str) -> bool {
        let (words, lower) = (plain_words(text), text.to_lowercase());
        let has = |word: Option<&String>| word.is_some_and(|it| words.contains(it));
        self.keys.iter().map(|it| plain_words(it)).any(|name| has(name.first()) && has(name.last()))
            || self.emails.iter().any(|it| lower.contains(it))
    }

    /// The failures that were added with one of their roster ids.
    pub(super) async fn unread_files(&self, db: &mut Db) -> Result<Vec<i64>> {
        let failures: Vec<(i64, String)> =
            sql!("SELECT id, how FROM records WHERE kind = 'failure'").all(db).await?;
        let given = |how: &str| serde_json::from_str::<How>(how).ok()?.roster_id();
        Ok(failures
            .into_iter()
            .filter(|it| given(&it.1).is_some_and(|id| self.roster_ids.contains(&id)))
            .map(|it| it.0)
            .collect())
    }

    /// Takes them out of the roster, its undo, kept lists and the settings of uploads. Says whether the roster had them.
    pub(super) async fn leave_lists(&self, db: &mut Db) -> Result<bool> {
        let is_theirs = |id: &str| id_key(id).is_some_and(|it| self.roster_ids.contains(&it));
        if let Some(body) = sql!("SELECT body FROM earlier_roster").column::<String>(db).await?.pop() {
            let mut earlier: Vec<Member> = serde_json::from_str(&body)?;
            earlier.retain(|it| !is_theirs(&it.key));
            sql!("UPDATE earlier_roster SET body = ?", serde_json::to_string(&earlier)?).run(db).await?;
        }
        let lists: Vec<(String, String)> = sql!("SELECT id, body FROM lists").all(db).await?;
        let naming = lists.into_iter().filter(|it| self.is_named_in(&it.1)).map(|it| it.0);
        sql!("DELETE FROM lists WHERE id IN").list(naming).run(db).await?;
        for (id, how) in
            sql!("SELECT id, how FROM uploads WHERE state = 'done'").all::<(i64, String)>(db).await?
        {
            let mut how: How = serde_json::from_str(&how)?;
            if how.person.take_if(|it| is_theirs(it)).is_some() {
                sql!("UPDATE uploads SET how = ? WHERE id = ?", serde_json::to_string(&how)?, id)
                    .run(db)
                    .await?;
            }
        }
        let unused = "DELETE FROM roster WHERE NOT EXISTS (SELECT 1 FROM records WHERE roster_id = id_key) AND id_key IN";
        Ok(sql!(unused).list(&self.roster_ids).run(db).await? > 0)
    }

    /// Forms of a like name that are linked to no one else in the roster, and files that were not read, the likeliest first.
    pub(super) async fn may_own(&self, db: &mut Db) -> Result<Vec<Entry>> {
        let mut found: Vec<Entry> = Vec::new();
        for key in &self.keys {
            let near = "kind = 'declaration' AND roster_id IS NULL AND (name_key LIKE ? OR name_key = '') ORDER BY id LIMIT 500";
            let near: Vec<Entry> =
                Entry::select().join(sql!(near, format!("%{}%", surname(key)))).all(db).await?;
            let is_like = |it: &Entry| {
                let own = name_key(&it.title);
                could_be_one(key, &own)
                    || plain_words(&own.replace('-', " ")).iter().any(|it| it == surname(key))
                        && own.get(..1) == key.get(..1)
                    || it.title == it.source
            };
            found.extend(near.into_iter().filter(is_like));
        }
        for email in &self.emails {
            found.extend(
                Entry::select()
                    .join(sql!("roster_id IS NULL AND email = ? LIMIT 50", email))
                    .all::<Entry>(db)
                    .await?,
            );
        }
        found.sort_by_key(|it| it.id);
        found.dedup_by_key(|it| it.id);
        let mut unread: Vec<Entry> =
            Entry::select().join(sql!("kind = 'failure' ORDER BY id LIMIT 2000")).all(db).await?;
        let has_surname = |it: &Entry| {
            let words = plain_words(
                &format!("{} {}", it.source, it.summary.part.as_deref().unwrap_or(""))
                    .replace(['_', '.', '-', '/'], " "),
            );
            self.keys.iter().any(|key| words.iter().any(|word| word == surname(key)))
        };
        unread.sort_by_key(|it| !has_surname(it));
        Ok(found.into_iter().chain(unread).take(MOST_LISTED).collect())
    }

    /// The records whose reading has their name.
    pub(super) async fn named_in(&self, db: &mut Db) -> Result<Vec<Entry>> {
        let mut naming = sql!("1 = 0");
        for key in &self.keys {
            let words = format!("% {} %", plain_words(key).join(" "));
            naming = naming.join(sql!("OR id IN (SELECT record FROM passages WHERE words LIKE ?)", &words));
            naming = naming.join(sql!(
                "OR id IN (SELECT record FROM names WHERE ' ' || match_key || ' ' LIKE ?)",
                words
            ));
        }
        Entry::select()
            .join(sql!("("))
            .join(naming)
            .join(sql!(") ORDER BY id LIMIT ?", MOST_LISTED))
            .all(db)
            .await
    }
}
