//! Which forms some declarations are on, and how many are on each.

use serde::Serialize;
use utoipa::ToSchema;

use crate::batch::Batch;
use crate::db::{Db, Register, sql};
use crate::fault::Result;
use crate::form::FormFacts;
use crate::record::entry::Entry;
use crate::words::counted;

/// A summary names no more forms than this.
const MOST_FORMS: usize = 12;

/// A form, and how many returns are on it.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct FormCount {
    /// The form.
    #[serde(flatten)]
    pub form: FormFacts,
    /// How many.
    pub returns: usize,
}

/// The forms of some declarations.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct FormsFound {
    /// The forms that were known.
    pub known: Vec<FormCount>,
    /// How many declarations are on none of them.
    pub alone: usize,
}

impl FormsFound {
    /// Counts some returns on a known form.
    pub fn count(&mut self, form: FormFacts, returns: usize) {
        match self.known.binary_search_by(|it| it.form.id.cmp(&form.id)) {
            Ok(at) => self.known[at].returns += returns,
            Err(at) => self.known.insert(at, FormCount { form, returns }),
        }
    }

    /// A sentence for each form, the commonest first. There are none if no form was known.
    pub fn lines(&self) -> Vec<String> {
        let mut known: Vec<&FormCount> = self.known.iter().collect();
        known.sort_by_key(|it| std::cmp::Reverse(it.returns));
        let line = |FormCount { form, returns }: &FormCount| {
            format!(
                "Form {} ({}): {}, {}.",
                form.title.as_ref().map_or_else(|| form.id.clone(), |it| format!("\"{it}\"")),
                form.origin(),
                counted(returns, "return", "returns"),
                counted(form.questions, "question", "questions")
            )
        };
        let mut lines: Vec<String> = known.iter().copied().take(MOST_FORMS).map(line).collect();
        if known.len() > MOST_FORMS {
            lines.push(format!("And {}.", counted(known.len() - MOST_FORMS, "more form", "more forms")));
        }
        if self.alone > 0 && !known.is_empty() {
            let alone = counted(self.alone, "declaration", "declarations");
            lines.push(format!("On no known form, and read alone: {alone}."));
        }
        lines
    }
}

/// The forms of the declarations that a batch added, as they are now read.
pub(crate) async fn of_batch(db: &mut Db, batch: &str) -> Result<FormsFound> {
    let groups =
        "SELECT form, MIN(id), COUNT(*) FROM records WHERE batch = ? AND kind = 'declaration' GROUP BY form";
    let (groups, mut found): (Vec<(Option<String>, i64, i64)>, _) =
        (sql!(groups, batch).all(db).await?, FormsFound::default());
    for (form, first, returns) in groups {
        let first: Option<Entry> = Entry::select().join(sql!("id = ?", first)).first(db).await?;
        match form.and(first).and_then(|it| it.summary.form) {
            Some(form) => found.count(form, returns as usize),
            None => found.alone += returns as usize,
        }
    }
    Ok(found)
}

impl Register {
    /// The forms of the declarations that a batch added.
    pub async fn forms_found(&self, batch: &Batch) -> Result<FormsFound> {
        of_batch(&mut *self.read().await?, &batch.name).await
    }
}
