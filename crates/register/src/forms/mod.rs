//! The forms that a register remembers, from their blanks and from their returns.

mod found;
mod learn;
mod phrases;

use std::sync::Arc;

use affiant_core::{Error, ErrorCode};
use affiant_declarations::{KnownForm, KnownFrom, Profile};
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

pub(crate) use self::found::of_batch;
pub use self::found::{FormCount, FormFacts, FormsFound};
use crate::db::{Db, sql};
use crate::record::variant;
use crate::{Fault, Register, Result, people, word};

/// A first name and a surname are one person's if they are within this many words.
const LONGEST_NAME: usize = 4;

/// A form that returns can be read against.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Form {
    /// What a declaration on it says of it.
    #[serde(flatten)]
    pub facts: FormFacts,
    /// Its printed text, as a profile in TOML.
    pub profile: String,
}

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

impl From<&KnownForm> for Form {
    fn from(known: &KnownForm) -> Self {
        let (id, known_from, questions) = (known.id(), known.known_from(), known.questions());
        let title = Some(known.profile().title()).filter(|it| !it.is_empty()).map(str::to_owned);
        Self { facts: FormFacts { id, known_from, title, questions }, profile: known.profile().toml().into() }
    }
}

impl Form {
    /// The form as the reader takes it.
    pub fn known(&self) -> Result<KnownForm, Error> {
        let unusable = |cause: &dyn std::fmt::Display| {
            let id = &self.facts.id;
            let advice = format!("forget it with `affiant register forms --forget {id}`");
            Error::new(ErrorCode::InvalidProfile, format!("form {id} can't be used ({cause}); {advice}"))
        };
        let profile = Profile::from_toml(&self.profile).map_err(|error| unusable(&error))?;
        KnownForm::new(profile, self.facts.known_from).ok_or_else(|| unusable(&"it has no printed text"))
    }

    /// Whether its text has a name, in either order and with or without its middle.
    fn names(&self, name: &str) -> bool {
        let key = people::name_key(name);
        let (Some(first), Some(last)) = (key.split_whitespace().next(), key.split_whitespace().last()) else {
            return false;
        };
        let text = self.profile.replace("'s ", " ").replace("’s ", " ");
        let keys: Vec<String> =
            text.split([' ', '\n', '.', '@', '_']).map(affiant_core::name::match_key).collect();
        let words: Vec<&str> = keys.iter().flat_map(|it| it.split_whitespace()).collect();
        words.windows(LONGEST_NAME).any(|near| near.contains(&first) && near.contains(&last))
    }
}

impl FromRow<'_, AnyRow> for Form {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let facts = FormFacts {
            id: row.try_get("id")?,
            known_from: variant(row, "known_from")?,
            title: row.try_get("title")?,
            questions: row.try_get::<i64, _>("questions")? as usize,
        };
        Ok(Self { facts, profile: row.try_get("profile")? })
    }
}

/// All forms, in the order in which they came.
pub(crate) async fn all(db: &mut Db) -> Result<Arc<[Form]>> {
    Ok(sql!("SELECT * FROM forms ORDER BY serial").all(db).await?.into())
}

/// The serial of the form that came last.
async fn latest(db: &mut Db) -> Result<i64> {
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
    /// learned form never does.
    pub async fn remember(&self, forms: &[Form]) -> Result<i64> {
        if forms.is_empty() {
            return latest(&mut *self.read().await?).await;
        }
        let mut tx = self.write().await?;
        for Form { facts, profile } in forms {
            let (id, known_from) = (&facts.id, word(facts.known_from));
            if facts.known_from == KnownFrom::Blank {
                let other = "DELETE FROM forms WHERE id = ? AND (known_from <> ? OR profile <> ?)";
                sql!(other, id, &known_from, profile).run(&mut tx).await?;
            }
            let keep = "INSERT INTO forms (id, known_from, title, questions, profile, added_at) \
                VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
            sql!(keep, id, known_from, &facts.title, facts.questions, profile, crate::now())
                .run(&mut tx)
                .await?;
        }
        let latest = latest(&mut tx).await?;
        tx.commit().await?;
        Ok(latest)
    }

    /// Forgets a form. The declarations that were read against it keep their readings.
    pub async fn forget_form(&self, id: &str) -> Result<()> {
        match self.change(sql!("DELETE FROM forms WHERE id = ?", id)).await? {
            0 => Err(Fault::absent(format!("form {id}; `affiant register forms` lists them"))),
            _ => self.scrub().await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_a_form_however_it_is_written() {
        let names = |text: &str, name: &str| {
            let facts =
                FormFacts { id: String::new(), known_from: KnownFrom::Round, title: None, questions: 1 };
            Form { facts, profile: format!("form = [\n  {{ text = \"{text}\" }},\n]\n") }.names(name)
        };
        for text in [
            "Return it to Zoë Quill.",
            "Clerk: QUILL, Zoe",
            "At Zoe M. Quill's desk",
            "zoe.quill@example.org",
        ] {
            assert!(names(text, "Cllr Zoe Mary Quill"), "{text}");
        }
        assert!(!names("Return it to Zoe Fell at the office in Quill Street", "Zoe Quill"));
        assert!(!names("Return it to Zoe Quill", ""));
    }
}
