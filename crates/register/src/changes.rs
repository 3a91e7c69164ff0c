//! What changed between one person's successive declarations.

use std::collections::{HashMap, HashSet};

use affiant_core::Outcome;
use affiant_declarations::{Change, Holder, RowData};
use indexmap::IndexMap;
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

/// A declaration's rows, by their sections.
struct Sections<'a>(IndexMap<&'a str, Section<'a>>);

#[derive(Default)]
struct Section<'a> {
    /// The rows that are no named interest.
    unnamed: Vec<RowItem<'a>>,
    /// For each holder, their first row.
    first: HashMap<Option<Holder>, RowItem<'a>>,
    has_interests: bool,
    has_flagged_interest: bool,
    /// Whether any row is not from a notice of a change.
    is_answered: bool,
}

impl<'a> Sections<'a> {
    fn of(record: &'a Loaded) -> Self {
        let mut all: IndexMap<&str, Section> = IndexMap::new();
        for row in record.rows() {
            let section = all.entry(&row.item.name).or_default();
            section.first.entry(row.holder).or_insert(row);
            section.is_answered |= row.change.is_none();
            match row.outcome {
                Outcome::Extracted => {
                    section.has_interests = true;
                    section.has_flagged_interest |= row.item.verdict() == Some(Verdict::Flagged);
                }
                _ => section.unnamed.push(row),
            }
        }
        Self(all)
    }

    /// Whether a row's absence from its section means that it was not declared.
    fn is_clear(&self, row: &RowData) -> bool {
        let is_for_holder =
            |it: &&RowItem| it.item.is_interest() || it.holder.is_none() || it.holder == row.holder;
        let is_nil =
            |it: &RowItem| it.outcome == Outcome::NilDeclared && it.item.verdict() != Some(Verdict::Flagged);
        self.0.get(&*row.section).is_some_and(|section| {
            let mut others = section.unnamed.iter().filter(is_for_holder).peekable();
            (section.has_interests || others.peek().is_some())
                && section.is_answered
                && !section.has_flagged_interest
                && others.all(is_nil)
        })
    }
}

/// What two rows for one interest may differ in.
#[derive(Clone, Copy, PartialEq)]
enum Apart {
    Nothing,
    Figures,
    Holder,
    Type,
}

/// What two rows share if they differ in no more than that.
fn shared(row: &RowData, apart: Apart) -> String {
    let figures = (row.amount_cents, row.amount_low_cents, row.amount_high_cents, row.currency, &row.percent);
    let (holder, kind) =
        ((apart != Apart::Holder).then_some(row.holder), (apart != Apart::Type).then_some(row.interest_type));
    format!(
        "{:?}",
        (
            &row.section,
            &row.match_key,
            row.change,
            holder,
            kind,
            (apart == Apart::Nothing).then_some(figures)
        )
    )
}

pub(crate) fn compare(earlier: &Loaded, later: &Loaded) -> Comparison {
    let named = |it: &RowItem| it.outcome == Outcome::Extracted;
    let (mut before, mut after): (Vec<Option<RowItem>>, Vec<RowItem>) =
        (earlier.rows().filter(named).map(Some).collect(), later.rows().filter(named).collect());
    let (then, now, mut differences, mut unchanged) =
        (Sections::of(earlier), Sections::of(later), Vec::new(), 0);
    let mut note = |shift, before: Option<RowItem>, after: Option<RowItem>| {
        let (before, after) = (before.map(RowItem::reviewed), after.map(RowItem::reviewed));
        let section = after.as_ref().or(before.as_ref()).map(|it| it.section.clone()).unwrap_or_default();
        differences.push(Difference { section, shift, before, after });
    };
    // Equal rows pair off first, so that two interests in one entity are not crossed.
    for allowed in [Apart::Nothing, Apart::Figures, Apart::Holder, Apart::Type] {
        let mut unpaired: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, old) in before.iter().enumerate().rev().filter_map(|(at, it)| Some((at, (*it)?))) {
            unpaired.entry(shared(&old, allowed)).or_default().push(at);
        }
        after.retain(|&new| {
            let Some(old) = unpaired.get_mut(&shared(&new, allowed)).and_then(|it| before[it.pop()?].take())
            else {
                return true;
            };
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
            change if change.is_some() || then.is_clear(&new) => note(Shift::Added, None, Some(new)),
            _ => note(Shift::FirstStated, None, Some(new)),
        }
    }
    for old in before.into_iter().flatten().filter(|it| it.change != Some(Change::Deletion)) {
        let instead = now.0.get(&*old.section).and_then(|it| it.unnamed.first().copied());
        note(if now.is_clear(&old) { Shift::NoLongerListed } else { Shift::NotKnown }, Some(old), instead);
    }
    let known: HashSet<&String> = earlier.rows().map(|it| &it.item.key).collect();
    for new in later.rows() {
        let old = then.0.get(&*new.section).and_then(|it| it.first.get(&new.holder).copied());
        match (old.map(|it| it.outcome), new.outcome) {
            (Some(Outcome::NilDeclared), Outcome::NotStated) => note(Shift::NowUnanswered, old, Some(new)),
            (Some(Outcome::NotStated), Outcome::NilDeclared) => note(Shift::NowNil, old, Some(new)),
            (_, Outcome::Ambiguous) if !known.contains(&new.item.key) => {
                note(Shift::FirstStated, None, Some(new))
            }
            _ => {}
        }
    }
    differences.sort_by_key(|it| now.0.get_index_of(&*it.section));
    Comparison { from: earlier.entry.id, to: later.entry.id, unchanged, differences }
}

impl Register {
    /// A person's declarations, and what changed from each to the next.
    pub async fn history(&self, person: i64) -> Result<History> {
        let mut theirs = Loaded::all(&mut *self.read().await?, sql!("person = ?", person)).await?;
        if theirs.is_empty() {
            return Err(Fault::absent(format!("person {person}")));
        }
        theirs.sort_by(|a, b| a.order().cmp(&b.order()));
        let comparisons = theirs.windows(2).map(|pair| compare(&pair[0], &pair[1])).collect();
        Ok(History { person, declarations: theirs.into_iter().map(|it| it.entry).collect(), comparisons })
    }
}
