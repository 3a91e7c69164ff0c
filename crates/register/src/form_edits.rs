//! Shows a form line by line, changes it, and reads its returns again.

use std::sync::Arc;

use affiant_declarations::{Edit, FormLine, KnownFrom};
use serde::Serialize;
use utoipa::ToSchema;

use crate::clock::now;
use crate::db::{Db, Register, sql};
use crate::engine::{Engine, How, blocking};
use crate::fault::{Cause, Fault, Result};
use crate::form::{Form, FormFacts};
use crate::forms::found::FormCount;
use crate::intake::reread::Reread;
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::words::word;

/// How many edits of a form can be undone.
const MOST_UNDOS: usize = 30;

/// A form, line by line.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct FormView {
    /// The form. Its id changes with its questions.
    #[serde(flatten)]
    pub form: FormFacts,
    /// To be sent back as `seen` with an edit.
    pub version: String,
    /// Its printed text. Each has `line`, `text`, `purpose`, `section`, `heading`, `holder` and `interest_type`.
    #[schema(value_type = Vec<Value>)]
    pub lines: Vec<FormLine>,
    /// How many declarations are read against it.
    pub returns: i64,
    /// How many in the register are yet to be read again after an edit.
    pub waiting: i64,
    /// How many edits can be undone.
    pub edits: usize,
}

fn version(form: &Form) -> String {
    crate::digest::sha256(&form.profile)[..12].to_owned()
}

async fn earlier_profiles(db: &mut Db, id: &str) -> Result<Vec<String>> {
    let earlier = sql!("SELECT earlier FROM forms WHERE id = ?", id).column::<String>(db).await?.pop();
    Ok(serde_json::from_str(earlier.as_deref().unwrap_or("[]"))?)
}

async fn view(db: &mut Db, form: Form) -> Result<FormView> {
    Ok(FormView {
        version: version(&form),
        lines: form.known()?.lines(),
        returns: sql!("SELECT COUNT(*) FROM records WHERE form = ?", &form.facts.id).number(db).await?,
        waiting: sql!("SELECT COUNT(*) FROM records WHERE stale > 0").number(db).await?,
        edits: earlier_profiles(db, &form.facts.id).await?.len(),
        form: form.facts,
    })
}

impl Register {
    /// The forms of sheets, which are known by their header rows and are remembered only once they are edited.
    pub async fn sheet_forms(&self) -> Result<Vec<FormCount>> {
        let mut db = self.read().await?;
        let groups = "SELECT MIN(id), COUNT(*) FROM records WHERE form IS NOT NULL AND form NOT IN (SELECT id FROM forms) GROUP BY form LIMIT 200";
        let groups: Vec<(i64, i64)> = sql!(groups).all(&mut db).await?;
        let samples: Vec<Entry> =
            Entry::select().join(sql!("id IN").list(groups.iter().map(|it| it.0))).all(&mut db).await?;
        let count = |it: Entry| {
            let (returns, form) =
                (groups.iter().find(|group| group.0 == it.id)?.1 as usize, it.summary.form?);
            let title = form.title.clone().or(it.source.rsplit(['/', '\\']).next().map(str::to_owned));
            (form.known_from == KnownFrom::File)
                .then_some(FormCount { form: FormFacts { title, ..form }, returns })
        };
        Ok(samples.into_iter().filter_map(count).collect())
    }

    async fn known_form(&self, engine: &Arc<dyn Engine>, id: &str) -> Result<Form> {
        let mut db = self.read().await?;
        if let Some(form) = sql!("SELECT * FROM forms WHERE id = ?", id).first(&mut db).await? {
            return Ok(form);
        }
        let absent = || Fault::absent(format!("form {id}; it may have been edited or forgotten since"));
        let sample = Loaded::all(&mut db, sql!("form = ? ORDER BY r.id LIMIT 1", id)).await?.pop();
        let sample = sample
            .filter(|it| it.entry.summary.form.as_ref().is_some_and(|it| it.known_from == KnownFrom::File));
        let (sheet, engine) =
            (sample.ok_or_else(absent)?.document(0)?.original(&mut db).await?, engine.clone());
        drop(db);
        let Form { facts, profile } = blocking(move || engine.form_of(&sheet)).await??;
        Ok(Form { facts: FormFacts { id: id.to_owned(), known_from: KnownFrom::Round, ..facts }, profile })
    }

    /// A remembered form, or a sheet's.
    pub async fn form(&self, engine: &Arc<dyn Engine>, id: &str) -> Result<FormView> {
        let form = self.known_form(engine, id).await?;
        view(&mut *self.read().await?, form).await
    }

    /// Changes a line of a form, or with no edit undoes the last. Its returns then wait for [`read_stale`](Self::read_stale).
    pub async fn edit_form(
        &self,
        engine: &Arc<dyn Engine>,
        id: &str,
        seen: Option<&str>,
        edit: Option<(usize, &Edit)>,
    ) -> Result<FormView> {
        self.check_whole()?;
        let (before, mut tx) = (self.known_form(engine, id).await?, self.write().await?);
        let stored: Option<Form> = sql!("SELECT * FROM forms WHERE id = ?", id).first(&mut tx).await?;
        if seen.is_some_and(|it| it != version(&before)) || stored.as_ref().is_some_and(|it| *it != before) {
            return Err(Fault::new(
                Cause::Conflict,
                "the form was changed after you opened it; look at it again first",
            ));
        }
        let mut earlier = earlier_profiles(&mut tx, id).await?;
        let after = Form::from(&match edit {
            Some((line, edit)) => {
                earlier.push(before.profile.clone());
                before.known()?.edited(line, edit)?
            }
            None => Form {
                profile: earlier.pop().ok_or_else(|| Fault::invalid("the form has no edit to undo"))?,
                ..before.clone()
            }
            .known()?,
        });
        let (facts, earlier) =
            (&after.facts, serde_json::to_string(&earlier[earlier.len().saturating_sub(MOST_UNDOS)..])?);
        if stored.is_none() {
            let keep = "INSERT INTO forms (id, known_from, title, questions, profile, added_at, applied) VALUES (?, ?, ?, 0, '', ?, 1)";
            sql!(keep, id, word(facts.known_from), &facts.title, now()).run(&mut tx).await?;
        }
        // Another form that now has the same questions gives way, and its returns come along.
        sql!("DELETE FROM forms WHERE id = ? AND id <> ?", &facts.id, id).run(&mut tx).await?;
        let change = "UPDATE forms SET first_id = COALESCE(first_id, id), id = ?, questions = ?, profile = ?, earlier = ? WHERE id = ?";
        sql!(change, &facts.id, facts.questions, &after.profile, earlier, id).run(&mut tx).await?;
        sql!("UPDATE records SET stale = stale + 1 WHERE form IN (?, ?) OR stale > 0", id, &facts.id)
            .run(&mut tx)
            .await?;
        let view = view(&mut tx, after).await?;
        tx.commit().await?;
        Ok(view)
    }

    /// Reads again each return whose form has been edited. Its reviews follow their rows. It can be run again at any time.
    pub async fn read_stale(&self, engine: &Arc<dyn Engine>) -> Result<Reread> {
        let mut done = Reread::default();
        loop {
            let stale = "SELECT file, how, stale, id FROM records JOIN sources ON record = id AND position = 0 \
                WHERE stale > 0 ORDER BY file, how, stale, id LIMIT 20000";
            let stale: Vec<(String, String, i64, i64)> = sql!(stale).all(&mut *self.read().await?).await?;
            if stale.is_empty() {
                return Ok(done);
            }
            for group in stale.chunk_by(|a, b| (&a.0, &a.1, a.2) == (&b.0, &b.1, b.2)) {
                let ids: Vec<i64> = group.iter().map(|it| it.3).collect();
                match self.reread(engine, &ids, &How::default(), "a change to the form").await {
                    Err(fault) if fault.cause == Cause::NotFound => {}
                    read => done += read?,
                }
                // One whose form was edited again meanwhile has a higher count, and goes round once more.
                self.change(
                    sql!("UPDATE records SET stale = 0 WHERE stale = ? AND id IN", group[0].2).list(ids),
                )
                .await?;
            }
        }
    }
}
