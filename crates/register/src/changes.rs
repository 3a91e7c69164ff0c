//! What changed between one person's successive declarations.

use affiant_core::Outcome;
use affiant_declarations::{Change, RowData};
use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Register, sql};
use crate::fault::{Fault, Result};
use crate::item::RowItem;
use crate::item::mark::{Reviewed, Verdict};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;

/// How the later declaration differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shift {
    /// It has a row that the earlier, which answered this section, lacks.
    Added,
    /// It has a row where the earlier gave no clear answer, so the interest may not be new.
    FirstStated,
    /// It answers the section, and lacks this row.
    NoLongerListed,
    /// It gives no clear answer here, so nothing is known of this row.
    NotKnown,
    /// It has the same entity with another holder, type or amount.
    Changed,
    /// It leaves unanswered a section that was nil.
    NowUnanswered,
    /// It says nil to a section that was unanswered.
    NowNil,
}

impl Shift {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Added => "new",
            Self::FirstStated => "first stated",
            Self::NoLongerListed => "no longer listed",
            Self::NotKnown => "not known, as no clear answer is given",
            Self::Changed => "changed",
            Self::NowUnanswered => "now unanswered",
            Self::NowNil => "now nil",
        }
    }
}

/// One difference.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Difference {
    /// Where.
    pub section: String,
    /// What sort.
    pub shift: Shift,
    /// The earlier row.
    #[schema(value_type = Option<Value>)]
    pub before: Option<Reviewed<RowData>>,
    /// The later row.
    #[schema(value_type = Option<Value>)]
    pub after: Option<Reviewed<RowData>>,
}

/// Two successive declarations.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Comparison {
    /// The earlier one's id.
    pub from: i64,
    /// The later one's id.
    pub to: i64,
    /// How many rows are in both.
    pub unchanged: usize,
    /// The differences.
    pub differences: Vec<Difference>,
}

/// One person's declarations.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct History {
    /// Their id.
    pub person: i64,
    /// Their declarations, the earliest first.
    pub declarations: Vec<Entry>,
    /// Each against the one before it.
    pub comparisons: Vec<Comparison>,
}

/// Whether a row's absence from a section means that it was not declared.
fn is_clear(record: &Loaded, row: &RowData) -> bool {
    let is_for_holder =
        |it: &RowItem| it.item.is_interest() || it.holder.is_none() || it.holder == row.holder;
    let mut section = record.rows().filter(|it| it.section == row.section).filter(is_for_holder).peekable();
    let is_only_notice = section.clone().all(|it| it.change.is_some());
    let is_plain = |it: RowItem| {
        matches!(it.outcome, Outcome::Extracted | Outcome::NilDeclared)
            && it.item.verdict() != Some(Verdict::Flagged)
    };
    section.peek().is_some() && !is_only_notice && section.all(is_plain)
}

/// What two rows for one interest differ in.
#[derive(Clone, Copy, PartialEq)]
enum Apart {
    Nothing,
    Figures,
    Holder,
    Type,
}

/// `None` if the rows are not about one interest.
fn apart(old: &RowData, new: &RowData) -> Option<Apart> {
    let is_one_entity =
        (&old.section, &old.match_key, old.change) == (&new.section, &new.match_key, new.change);
    let is_same_sum = (old.amount_cents, old.amount_low_cents, old.amount_high_cents, old.currency)
        == (new.amount_cents, new.amount_low_cents, new.amount_high_cents, new.currency);
    match (old.holder == new.holder, old.interest_type == new.interest_type) {
        _ if !is_one_entity => None,
        (true, true) if is_same_sum && old.percent == new.percent => Some(Apart::Nothing),
        (true, true) => Some(Apart::Figures),
        (false, true) => Some(Apart::Holder),
        (true, false) => Some(Apart::Type),
        (false, false) => None,
    }
}

fn compare(earlier: &Loaded, later: &Loaded) -> Comparison {
    let named = |it: &RowItem| it.outcome == Outcome::Extracted;
    let (mut before, mut after): (Vec<RowItem>, Vec<RowItem>) =
        (earlier.rows().filter(named).collect(), later.rows().filter(named).collect());
    let (mut differences, mut unchanged) = (Vec::new(), 0);
    let mut note = |shift, before: Option<RowItem>, after: Option<RowItem>| {
        let (before, after) = (before.map(RowItem::reviewed), after.map(RowItem::reviewed));
        let section = after.as_ref().or(before.as_ref()).map(|it| it.section.clone()).unwrap_or_default();
        differences.push(Difference { section, shift, before, after });
    };
    // Equal rows pair off first, so that two interests in one entity are not crossed.
    for allowed in [Apart::Nothing, Apart::Figures, Apart::Holder, Apart::Type] {
        after.retain(|&new| {
            let at = before.iter().position(|old| apart(old, &new) == Some(allowed));
            let Some(old) = at.map(|at| before.remove(at)) else { return true };
            match allowed {
                Apart::Nothing => unchanged += 1,
                _ => note(Shift::Changed, Some(old), Some(new)),
            }
            false
        });
    }
    for new in after {
        match new.change {
            Some(Change::Deletion) => note(Shift::NoLongerListed, Some(new), None),
            change if change.is_some() || is_clear(earlier, &new) => note(Shift::Added, None, Some(new)),
            _ => note(Shift::FirstStated, None, Some(new)),
        }
    }
    for old in before.into_iter().filter(|it| it.change != Some(Change::Deletion)) {
        let instead = later.rows().find(|it| it.section == old.section && !named(it));
        note(if is_clear(later, &old) { Shift::NoLongerListed } else { Shift::NotKnown }, Some(old), instead);
    }
    for new in later.rows() {
        let old = earlier.rows().find(|it| it.section == new.section && it.holder == new.holder);
        match (old.map(|it| it.outcome), new.outcome) {
            (Some(Outcome::NilDeclared), Outcome::NotStated) => note(Shift::NowUnanswered, old, Some(new)),
            (Some(Outcome::NotStated), Outcome::NilDeclared) => note(Shift::NowNil, old, Some(new)),
            (_, Outcome::Ambiguous) if !earlier.rows().any(|it| it.item.key == new.item.key) => {
                note(Shift::FirstStated, None, Some(new))
            }
            _ => {}
        }
    }
    differences.sort_by_key(|it| later.rows().position(|row| row.section == it.section));
    Comparison { from: earlier.entry.id, to: later.entry.id, unchanged, differences }
}

impl Register {
    /// A person's declarations, and what changed from each to the next.
    pub async fn history(&self, person: i64) -> Result<History> {
        let mut theirs = Loaded::all(&mut *self.read().await?, sql!("person = ?", person)).await?;
        if theirs.is_empty() {
            return Err(Fault::absent(format!("person {person}")));
        }
        theirs.sort_by_key(|it| {
            (it.entry.period.clone().filter(|it| it != "undated"), it.entry.dated.clone(), it.entry.id)
        });
        let comparisons = theirs.windows(2).map(|pair| compare(&pair[0], &pair[1])).collect();
        Ok(History { person, declarations: theirs.into_iter().map(|it| it.entry).collect(), comparisons })
    }
}
