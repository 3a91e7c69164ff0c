//! What changed between one person's successive declarations.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::db::sql;
use crate::record::Loaded;
use crate::{Entry, Fault, Item, Register, Result, Verdict};

/// The fields in which a row for the same entity can differ.
const COMPARED: [&str; 7] = [
    "holder",
    "interest_type",
    "amount_cents",
    "amount_low_cents",
    "amount_high_cents",
    "currency",
    "percent",
];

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

/// One difference.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Difference {
    /// Where.
    pub section: String,
    /// What sort.
    pub shift: Shift,
    /// The earlier row.
    pub before: Option<Value>,
    /// The later row.
    pub after: Option<Value>,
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
fn is_clear(record: &Loaded, row: &Item) -> bool {
    let is_for_holder = |it: &&Item| {
        it.is_interest() || it.value["holder"].is_null() || it.value["holder"] == row.value["holder"]
    };
    let mut section = record.rows().filter(|it| it.name == row.name).filter(is_for_holder).peekable();
    let is_only_notice = section.clone().all(|it| it.text("change").is_some());
    let is_plain = |it: &Item| {
        matches!(it.text("outcome"), Some("EXTRACTED" | "NIL_DECLARED"))
            && it.verdict() != Some(Verdict::Flagged)
    };
    section.peek().is_some() && !is_only_notice && section.all(is_plain)
}

fn compare(earlier: &Loaded, later: &Loaded) -> Comparison {
    let named = |it: &&Item| it.text("outcome") == Some("EXTRACTED");
    let (mut before, mut after): (Vec<&Item>, Vec<&Item>) =
        (earlier.rows().filter(named).collect(), later.rows().filter(named).collect());
    let (mut differences, mut unchanged) = (Vec::new(), 0);
    let mut note = |shift, before: Option<&Item>, after: Option<&Item>| {
        let section = after.or(before).map(|it| it.name.clone()).unwrap_or_default();
        differences.push(Difference {
            section,
            shift,
            before: before.map(Item::marked),
            after: after.map(Item::marked),
        });
    };
    // Equal rows pair off first, so that two interests in one entity are not crossed.
    for compared in [&COMPARED[..], &COMPARED[..2], &COMPARED[1..2], &COMPARED[..1]] {
        after.retain(|new| {
            let agrees = |old: &&Item| {
                ["section", "match_key", "change"]
                    .iter()
                    .chain(compared)
                    .all(|it| old.value[it] == new.value[it])
            };
            let Some(old) = before.iter().position(agrees).map(|at| before.remove(at)) else { return true };
            if compared.len() == COMPARED.len() {
                unchanged += 1
            } else {
                note(Shift::Changed, Some(old), Some(new))
            }
            false
        });
    }
    for new in after {
        match new.text("change") {
            Some("deletion") => note(Shift::NoLongerListed, Some(new), None),
            change if change.is_some() || is_clear(earlier, new) => note(Shift::Added, None, Some(new)),
            _ => note(Shift::FirstStated, None, Some(new)),
        }
    }
    for old in before.into_iter().filter(|it| it.text("change") != Some("deletion")) {
        let instead = later.rows().find(|it| it.name == old.name && !named(it));
        note(if is_clear(later, old) { Shift::NoLongerListed } else { Shift::NotKnown }, Some(old), instead);
    }
    for new in later.rows() {
        let old = earlier.rows().find(|it| it.name == new.name && it.value["holder"] == new.value["holder"]);
        match (old.and_then(|it| it.text("outcome")), new.text("outcome")) {
            (Some("NIL_DECLARED"), Some("NOT_STATED")) => note(Shift::NowUnanswered, old, Some(new)),
            (Some("NOT_STATED"), Some("NIL_DECLARED")) => note(Shift::NowNil, old, Some(new)),
            (_, Some("AMBIGUOUS")) if !earlier.rows().any(|it| it.key == new.key) => {
                note(Shift::FirstStated, None, Some(new))
            }
            _ => {}
        }
    }
    differences.sort_by_key(|it| later.rows().position(|row| row.name == it.section));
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
