//! A form that returns are read against, and what a declaration says of it.

use affiant_core::{Error, ErrorCode};
use affiant_declarations::{FormUsed, KnownForm, KnownFrom, Profile};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use crate::db::variant;
use crate::people;

/// A first name and a surname are one person's if they are within this many words.
const LONGEST_NAME: usize = 4;

/// A declaration's `form`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FormFacts {
    /// It is the same for every form with the same questions.
    pub id: String,
    /// `profile`, `blank`, `round` or `file`.
    #[schema(value_type = String)]
    pub known_from: KnownFrom,
    /// Its title, if it shows one.
    pub title: Option<String>,
    /// How many questions about interests it has.
    pub questions: usize,
}

impl From<&FormUsed> for FormFacts {
    fn from(it: &FormUsed) -> Self {
        let (id, title) = (it.id().to_owned(), it.title().map(str::to_owned));
        Self { id, known_from: it.known_from(), title, questions: it.questions() }
    }
}

impl FormFacts {
    /// Whether it was known from more than the look of one return. An export's rows are known by its header row.
    pub fn is_known(&self, part: Option<&str>) -> bool {
        self.known_from != KnownFrom::File || part.is_some_and(|it| it.contains("row "))
    }

    /// How it was known, in words.
    pub fn origin(&self) -> &'static str {
        match self.known_from {
            KnownFrom::Blank => "from its blank",
            KnownFrom::Round => "learned from its returns",
            KnownFrom::Profile => "from its profile",
            _ => "from its header row",
        }
    }
}

/// A form that returns can be read against.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Form {
    /// What a declaration on it says of it.
    #[serde(flatten)]
    pub facts: FormFacts,
    /// Its printed text, as a profile in TOML.
    pub profile: String,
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
    pub(crate) fn names(&self, name: &str) -> bool {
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
