//! The lines that a declaration gives each table that is searched or counted.

use affiant_core::Outcome;
use affiant_core::name::{fold_spaces, search_words, written_out};
use affiant_declarations::{RowData, flat};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::document::Relation;
use super::entry::Cell;
use super::loaded::Loaded;
use super::privacy::{Withheld, withheld};
use crate::db::{Arg, Db, insert};
use crate::fault::{Cause, Result};
use crate::item::mark::Verdict;
use crate::item::{Item, RowItem, fingerprint};

/// The tables that are written here.
pub(crate) const INDEXES: [&str; 5] = ["names", "holes", "answers", "passages", "checks"];
/// The bands of confidence that accuracy is given by, each with its least value.
pub(crate) const BANDS: [(&str, f64); 4] =
    [("95% or more", 0.95), ("80 to 95%", 0.8), ("50 to 80%", 0.5), ("under 50%", 0.0)];
pub(crate) const UNRATED: &str = "not rated";

/// Where some words of a return stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Within {
    /// In an answer.
    Answer,
    /// In an interest that has ended.
    Past,
    /// In words that are in no row.
    Unplaced,
    /// In an attachment or a covering message.
    Attachment,
}

impl Within {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Answer => "in an answer",
            Self::Past => "in an interest that has ended",
            Self::Unplaced => "in words that are in no row",
            Self::Attachment => "in an attachment",
        }
    }
}

/// Some words of a return.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Passage {
    /// Where they stand.
    pub within: Within,
    /// Their section, if they have one.
    pub section: Option<String>,
    /// The words.
    pub quote: String,
}

/// All that was entered for a row.
pub(crate) fn entered(row: &RowData) -> String {
    let answer = match (&row.answer, row.outcome) {
        (Some(answer), _) => answer.clone(),
        (None, Outcome::NotStated) => String::new(),
        (None, _) => flat::quotes(&row.evidence),
    };
    let details = row.details.values().filter(|it| !answer.contains(*it));
    fold_spaces(&flat::joined(std::iter::once(&answer).chain(details).filter(|it| !it.is_empty()), " … "))
}

/// What a section comes to, for counting. Any gap outweighs a nil, and an interest outweighs both.
fn state(cell: &Cell) -> &'static str {
    match () {
        () if cell.named > 0 => "interests",
        () if !cell.unclear.is_empty() => "unclear",
        () if !cell.unanswered.is_empty() => "unanswered",
        () => "nil",
    }
}

impl Loaded {
    /// A hash that two answers share if they are read alike from the same words.
    pub(crate) fn same(&self, section: &str) -> String {
        let said = |it: RowItem| {
            let words = entered(&it).to_lowercase();
            json!([
                it.item.sense(true),
                words.trim_end_matches('.'),
                it.doubts.is_empty(),
                it.item.verdict() == Some(Verdict::Flagged)
            ])
        };
        fingerprint(&self.rows().filter(|it| it.section == section).map(said).collect())
    }

    async fn passages(&self, db: &mut Db) -> Result<Vec<Passage>> {
        let Some(read) = self.read.declaration() else { return Ok(Vec::new()) };
        let of_row = |within, row: &RowData| {
            let quote = entered(row);
            let is_bare_nil = row.outcome == Outcome::NilDeclared && quote.split(' ').count() < 3;
            let is_only_name =
                within == Within::Answer && self.rows().any(|it| it.entity.as_ref() == Some(&quote));
            (!is_bare_nil && !is_only_name).then(|| Passage {
                within,
                section: Some(row.section.clone()),
                quote,
            })
        };
        let apart = |within, quote: &str| Passage { within, section: None, quote: fold_spaces(quote) };
        let mut all: Vec<Passage> = read.rows.iter().filter_map(|it| of_row(Within::Answer, it)).collect();
        all.extend(read.past.iter().filter_map(|it| of_row(Within::Past, it)));
        let shown = read.warnings.iter().filter(|it| !["hidden_text", "struck_out"].contains(&it.code()));
        all.extend(shown.flat_map(|it| it.evidence()).map(|it| apart(Within::Unplaced, it.quote())));
        for at in (0..self.documents.len()).filter(|&at| self.documents[at].role == Relation::Attachment) {
            match self.text(db, at).await {
                Ok(text) => all.extend(text.text.split("\n\n").map(|it| apart(Within::Attachment, it))),
                Err(fault) if fault.cause == Cause::NotFound => {}
                Err(fault) => return Err(fault),
            }
        }
        all.retain(|it| it.quote.contains(char::is_alphabetic));
        all.dedup();
        Ok(all)
    }

    /// For each band of confidence, how many of the reader's rows were confirmed, corrected and missed.
    fn checks(&self) -> Vec<(&'static str, [usize; 3])> {
        let mut counts: Vec<(&str, [usize; 3])> = Vec::new();
        let is_filled = |silence: &Item| {
            self.items
                .iter()
                .any(|it| silence.covers(it) && it.review.as_ref().is_some_and(|it| it.source.is_none()))
        };
        for row in self.items.iter().filter_map(Item::row).filter(|_| !self.is_typed()) {
            let column = match &row.item.review {
                // What was learnt elsewhere is no mistake of the reader's.
                Some(mark) if mark.source.is_some() => continue,
                Some(mark) if row.item.is_added() => {
                    if mark.status == Verdict::Removed {
                        continue;
                    } else {
                        2
                    }
                }
                Some(mark) if mark.status == Verdict::Verified && !row.item.hidden => 0,
                Some(_) => 1,
                None if row.item.hidden && is_filled(row.item) => 1,
                None => continue,
            };
            let band = row
                .confidence
                .and_then(|it| BANDS.iter().find(|band| it >= band.1))
                .map_or(UNRATED, |it| it.0);
            let at = counts.iter().position(|it| it.0 == band).unwrap_or_else(|| {
                counts.push((band, [0; 3]));
                counts.len() - 1
            });
            counts[at].1[column] += 1;
        }
        counts
    }

    /// Stores a declaration's lines in each of the [`INDEXES`].
    pub(super) async fn write_indexes(&self, db: &mut Db) -> Result<()> {
        let it = &self.entry;
        let (id, period) = (|| Arg::from(it.id), || Arg::from(&it.period));
        let name = |(at, row): (usize, RowItem)| {
            let level = withheld(row, self.declarant())
                .map_or(0_usize, |it| if it == Withheld::Officer { 2 } else { 1 });
            Some(vec![id(), at.into(), written_out(row.match_key.as_ref()?).into(), period(), level.into()])
        };
        insert(db, "names", self.rows().enumerate().filter_map(name).collect()).await?;
        let answer = |(at, cell): (usize, &Cell)| {
            let is_open = self.rows().any(|row| row.section == cell.section && row.item.review.is_none());
            let (section, same) = (Arg::from(&cell.section), self.same(&cell.section).into());
            vec![
                id(),
                at.into(),
                section,
                period(),
                state(cell).into(),
                same,
                is_open.into(),
                it.superseded_by.is_some().into(),
            ]
        };
        insert(db, "answers", it.summary.cells.iter().enumerate().map(answer).collect()).await?;
        let passage = |(at, own): (usize, &Passage)| {
            vec![
                id(),
                at.into(),
                period(),
                format!(" {} ", search_words(&own.quote)).into(),
                json!(own).to_string().into(),
            ]
        };
        let passages = self.passages(db).await?;
        insert(db, "passages", passages.iter().enumerate().map(passage).collect()).await?;
        let form = it
            .summary
            .form
            .as_ref()
            .filter(|form| form.is_known(it.summary.part.as_deref()))
            .map_or("", |it| &it.id);
        let check = |(band, [confirmed, corrected, missed]): (&str, [usize; 3])| {
            vec![id(), band.into(), form.into(), period(), confirmed.into(), corrected.into(), missed.into()]
        };
        insert(db, "checks", self.checks().into_iter().map(check).collect()).await?;
        if it.superseded_by.is_some() {
            return Ok(());
        }
        let hole = |kind: &str, section: &str, reason: &str| {
            vec![id(), kind.into(), section.into(), reason.into(), period()]
        };
        let mut holes = Vec::new();
        for cell in &it.summary.cells {
            holes.extend(cell.unanswered.iter().map(|reason| hole("unanswered", &cell.section, reason)));
            holes.extend(cell.unclear.iter().map(|reason| hole("unclear", &cell.section, reason)));
        }
        holes.extend(it.summary.holes().map(|reason| hole("unclear", "", reason)));
        insert(db, "holes", holes).await
    }
}
