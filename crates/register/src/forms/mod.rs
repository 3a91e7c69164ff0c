//! The forms that a register remembers, from their blanks and from their returns.

pub(crate) mod found;

use std::sync::Arc;

use affiant_declarations::KnownFrom;
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use crate::clock::now;
use crate::db::{Db, Register, sql};
use crate::fault::{Fault, Result};
use crate::form::Form;
use crate::words::word;

/// A form in a register.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Remembered {
    /// The form.
    #[serde(flatten)]
    pub form: Form,
    /// When it was remembered, in UTC.
    pub added_at: String,
    /// How many stored declarations are read against it.
    pub returns: i64,
}

/// All forms, in the order in which they came.
pub(crate) async fn all(db: &mut Db) -> Result<Arc<[Form]>> {
    Ok(sql!("SELECT * FROM forms ORDER BY serial").all(db).await?.into())
}

/// The serial of the form that came last.
pub(crate) async fn latest(db: &mut Db) -> Result<i64> {
    sql!("SELECT MAX(serial) FROM forms").number(db).await
}

/// Deletes the learned forms that have one of these names in their text, and gives their number.
pub(crate) async fn forget_naming(db: &mut Db, names: &[String]) -> Result<usize> {
    let learned: Vec<Form> =
        sql!("SELECT * FROM forms WHERE known_from = ?", word(KnownFrom::Round)).all(db).await?;
    let naming = learned.iter().filter(|form| names.iter().any(|name| form.names(name)));
    let ids: Vec<&String> = naming.map(|it| &it.facts.id).collect();
    Ok(sql!("DELETE FROM forms WHERE id IN").list(ids).run(db).await? as usize)
}

impl Register {
    /// The forms that returns are read against, as [`How::forms`](crate::How::forms) takes them.
    pub async fn forms(&self) -> Result<Arc<[Form]>> {
        all(&mut *self.read().await?).await
    }

    /// The same forms, each with its number of returns.
    pub async fn remembered(&self) -> Result<Vec<Remembered>> {
        let select = "SELECT f.*, (SELECT COUNT(*) FROM records WHERE form = f.id) AS returns FROM forms f ORDER BY serial";
        let listed = |row: &AnyRow| {
            let (added_at, returns) = (row.try_get("added_at")?, row.try_get("returns")?);
            Ok(Remembered { form: Form::from_row(row)?, added_at, returns })
        };
        sql!(select).rows(&mut *self.read().await?).await?.iter().map(listed).collect()
    }

    /// Remembers forms, and gives the serial of the latest in the register.
    ///
    /// There is one form for each set of questions. A blank takes the place of the one that is there, and a
    /// learned form never does. Neither takes the place of one that was edited.
    pub async fn remember(&self, forms: &[Form]) -> Result<i64> {
        if forms.is_empty() {
            return latest(&mut *self.read().await?).await;
        }
        let mut tx = self.write().await?;
        for Form { facts, profile } in forms {
            let (id, known_from) = (&facts.id, word(facts.known_from));
            let edited = sql!("SELECT COUNT(*) FROM forms WHERE earlier <> '[]' AND ? IN (id, first_id)", id);
            if edited.number(&mut tx).await? > 0 {
                continue;
            }
            if facts.known_from == KnownFrom::Blank {
                let other = "DELETE FROM forms WHERE id = ? AND (known_from <> ? OR profile <> ?)";
                sql!(other, id, &known_from, profile).run(&mut tx).await?;
            }
            let keep = "INSERT INTO forms (id, known_from, title, questions, profile, added_at) \
                VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
            sql!(keep, id, known_from, &facts.title, facts.questions, profile, now()).run(&mut tx).await?;
        }
        let latest = latest(&mut tx).await?;
        tx.commit().await?;
        Ok(latest)
    }

    /// Remembers a blank's form, and gives the form that now stands for it, which is another if that was edited.
    pub async fn remember_blank(&self, form: Form) -> Result<Form> {
        self.remember(std::slice::from_ref(&form)).await?;
        let stored = sql!("SELECT * FROM forms WHERE ? IN (id, first_id) ORDER BY serial", &form.facts.id);
        Ok(stored.first(&mut *self.read().await?).await?.unwrap_or(form))
    }

    /// Forgets a form. The declarations that were read against it keep their readings.
    pub async fn forget_form(&self, id: &str) -> Result<()> {
        match self.change(sql!("DELETE FROM forms WHERE id = ?", id)).await? {
            0 => Err(Fault::absent(format!("form {id}; `affiant register forms` lists them"))),
            _ => self.empty_log().await.map(drop),
        }
    }
}
