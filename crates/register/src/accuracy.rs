//! How often reviewers found the reader right.

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Register, sql};
use crate::fault::Result;
use crate::periods::{IN_PERIOD, check_period};
use crate::record::entry::Entry;
use crate::record::indexes::{BANDS, UNRATED};

/// What reviewers made of some of the reader's rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Checked {
    /// The form's title, or the band of confidence.
    pub name: String,
    /// How many rows were verified as they were read.
    pub confirmed: i64,
    /// How many were corrected, removed or flagged as misread.
    pub corrected: i64,
    /// How many rows reviewers added from the document.
    pub missed: i64,
}

impl Checked {
    /// The share of the reviewed rows that were confirmed, from 0 to 1.
    pub fn share(&self) -> Option<f64> {
        (self.confirmed + self.corrected > 0)
            .then(|| self.confirmed as f64 / (self.confirmed + self.corrected) as f64)
    }

    fn count(all: &mut Vec<Self>, name: &str, [confirmed, corrected, missed]: [i64; 3]) {
        let at = all.iter().position(|it| it.name == name).unwrap_or_else(|| {
            all.push(Self { name: name.to_owned(), ..Self::default() });
            all.len() - 1
        });
        all[at].confirmed += confirmed;
        all[at].corrected += corrected;
        all[at].missed += missed;
    }
}

/// The reader's accuracy on a register's own declarations. A change that has a stated source counts for neither side.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Accuracy {
    /// Over all rows that have a review.
    pub all: Checked,
    /// For each form.
    pub by_form: Vec<Checked>,
    /// For each band of the confidence that the reader gave, the highest first.
    pub by_confidence: Vec<Checked>,
}

impl Register {
    /// What reviewers made of the reader's rows, in one period or in all.
    pub async fn accuracy(&self, period: Option<&str>) -> Result<Accuracy> {
        let mut db = self.read().await?;
        check_period(&mut db, period).await?;
        let sums =
            ["confirmed", "corrected", "missed"].map(|it| format!("CAST(SUM({it}) AS BIGINT)")).join(", ");
        let select = sql!(&format!("SELECT form, band, MIN(record), {sums} FROM checks WHERE 1 = 1"))
            .and(IN_PERIOD, period);
        let sums: Vec<(String, String, i64, i64, i64, i64)> =
            select.join(sql!("GROUP BY form, band ORDER BY form")).all(&mut db).await?;
        let (mut all, mut by_form, mut by_confidence) =
            (vec![Checked { name: "All".into(), ..Checked::default() }], Vec::new(), Vec::new());
        for (form, band, record, confirmed, corrected, missed) in sums {
            let sample: Option<Entry> = Entry::select().join(sql!("id = ?", record)).first(&mut db).await?;
            let title = sample.and_then(|it| it.summary.form?.title).unwrap_or(format!("Form {form}"));
            Checked::count(&mut all, "All", [confirmed, corrected, missed]);
            Checked::count(
                &mut by_form,
                if form.is_empty() { "Read alone, on no known form" } else { &title },
                [confirmed, corrected, missed],
            );
            if confirmed + corrected > 0 {
                Checked::count(&mut by_confidence, &band, [confirmed, corrected, 0]);
            }
        }
        by_confidence
            .sort_by_key(|it| BANDS.iter().map(|it| it.0).chain([UNRATED]).position(|band| band == it.name));
        Ok(Accuracy { all: all.swap_remove(0), by_form, by_confidence })
    }
}
