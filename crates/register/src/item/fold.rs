//! Lays reviews over a reading. Neither is changed by it.

use affiant_declarations::RowData;

use super::mark::{Decision, Mark, Verdict};
use super::review::{Action, Review, Standing};
use super::value::ItemValue;
use super::{Item, fingerprint, name_in};
use crate::fault::Result;

/// The end of the key of a row that an edited form no longer gives. A review of it has nothing to reopen.
pub(super) const GONE: &str = "@gone";

/// The key that additions to a section are about. It changes when the reader's rows for that section do.
pub(crate) fn section_key(items: &[Item], name: &str) -> String {
    let mut read: Vec<&Item> =
        items.iter().filter(|it| name_in(&it.key) == name && !it.is_reviewers()).collect();
    read.sort_by_key(|it| it.place);
    format!("{name}@{}+", fingerprint(&read.iter().map(|it| it.key.as_str()).collect()))
}

fn mark(item: &mut Item, review: &Review, status: Verdict) {
    let (was, source) = item.review.take().map(|it| (it.was, it.source)).unwrap_or_default();
    let (by, at, note) = (review.by.clone(), review.at.clone(), review.change.note.clone());
    item.review = Some(Mark { status, by, at, note, source: review.change.source.clone().or(source), was });
}

fn is_kept(item: &Item) -> bool {
    item.verdict() != Some(Verdict::Removed)
}

/// Puts an item last in its section. A row takes the section's name, number and heading.
fn insert(items: &mut Vec<Item>, mut item: Item) {
    let last = items.iter().rposition(|it| it.name == item.name);
    if let ItemValue::Row(row) = &mut item.value {
        row.section.clone_from(&item.name);
        if let Some(beside) = last.and_then(|at| items[at].value.row()) {
            (row.section_number, row.heading) = (beside.section_number.clone(), beside.heading.clone());
        }
    }
    items.insert(last.map_or(items.len(), |at| at + 1), item);
}

/// Moves a row to the section that it now names. If it was the only one, its section is left blank, and never nil.
fn relocate(items: &mut Vec<Item>, at: usize, before: &RowData, review: &Review) {
    let mut item = items.remove(at);
    if !items.iter().any(|it| it.name == item.name && is_kept(it)) {
        let mut left = RowData::empty(&item.name);
        (left.section_number, left.heading) = (before.section_number.clone(), before.heading.clone());
        left.reason = Some("blank".into());
        let key = format!("{}@left{}", item.name, review.id);
        items.insert(at, Item { key, ..Item::new(&item.name, ItemValue::Row(left.into()), Vec::new()) });
    }
    item.name = item.value.row().map(|it| it.section.clone()).unwrap_or_default();
    insert(items, item);
}

fn amend(items: &mut Vec<Item>, at: usize, review: &Review, status: Verdict) -> Result<()> {
    let (item, change) = (&mut items[at], &review.change);
    let (is_added, before) = (item.is_added(), item.value.clone());
    mark(item, review, if is_added { Verdict::Added } else { status });
    let (was, named) = (&mut item.review.as_mut().expect("it was just marked").was, before.named());
    for field in change.values.keys().filter(|_| !is_added) {
        was.entry(field).or_insert(named.get(field).or(change.was.get(field)).cloned().unwrap_or_default());
    }
    item.value = item.value.patched(&change.values)?;
    // Words that supported another answer don't support this one.
    let is_replaced =
        ["outcome", "quote"].iter().any(|it| change.values.contains_key(*it)) || item.value.field().is_some();
    let kept = if is_replaced { &[][..] } else { item.value.evidence() };
    if !change.evidence.is_empty() || change.source.is_some() {
        *item.value.evidence_mut() = [&change.evidence, kept].concat();
    }
    // What was released is not what the row says now.
    item.publication.take_if(|it| !it.withheld && change.values.contains_key("entity"));
    if let Some(before) = before.row().filter(|_| item.value.row().is_some_and(|it| it.section != item.name))
    {
        relocate(items, at, before, review);
    }
    Ok(())
}

fn added(name: &str, value: ItemValue, key: String, review: &Review) -> Item {
    let mut item = Item { key, ..Item::new(name, value, Vec::new()) };
    item.value.evidence_mut().clone_from(&review.change.evidence);
    mark(&mut item, review, Verdict::Added);
    item
}

fn add(items: &mut Vec<Item>, review: &Review) -> Result<bool> {
    let (name, value) = (name_in(&review.change.items[0]), ItemValue::from_named(&review.change.values)?);
    let match_key = value.row().and_then(|it| it.match_key.as_ref());
    let is_same = |it: &Item| {
        !it.is_added()
            && it.value.row().is_none_or(|row| it.is_interest() && row.match_key.as_ref() == match_key)
    };
    let is_current = section_key(items, name) == review.change.items[0];
    // A row that a newer reader finds by itself is not added a second time.
    if is_current || !items.iter().any(|it| it.name == name && is_same(it)) {
        insert(items, added(name, value, format!("{name}@added{}", review.id), review));
    }
    Ok(is_current)
}

/// Puts an earlier return's rows in the place of the row that refers to them.
fn carry(items: &mut Vec<Item>, at: usize, review: &Review) {
    mark(&mut items[at], review, Verdict::Removed);
    let name = items[at].name.clone();
    for (row, number) in review.change.rows.iter().zip(1..) {
        insert(
            items,
            added(
                &name,
                ItemValue::Row(row.clone().into()),
                format!("{name}@added{}.{number}", review.id),
                review,
            ),
        );
    }
}

fn decision(review: &Review) -> Option<Decision> {
    let wording = review.change.values.get("wording").and_then(|it| it.as_str()).map(str::to_owned);
    Some(Decision {
        withheld: review.change.action == Action::Withhold,
        wording,
        by: review.by.clone(),
        at: review.at.clone(),
    })
}

/// Applies a review, and says whether all that it is about is still read as it was.
fn apply(items: &mut Vec<Item>, review: &Review) -> Result<bool> {
    let change = &review.change;
    if change.action == Action::Add {
        return add(items, review);
    }
    let mut is_current = true;
    for key in change.items.iter().filter(|it| !it.ends_with(GONE)) {
        let Some(at) = items.iter().position(|it| it.key == *key) else {
            // What was withheld stays so, however it is read now.
            let section =
                items.iter_mut().filter(|it| change.action == Action::Withhold && it.name == name_in(key));
            section.for_each(|it| it.publication = decision(review));
            is_current = false;
            continue;
        };
        let is_last = items.iter().filter(|it| it.name == items[at].name && is_kept(it)).count() < 2;
        let item = &mut items[at];
        match change.action {
            Action::Verify if item.is_added() => mark(item, review, Verdict::Added),
            // A correction that is verified is still a correction.
            Action::Verify if item.is_amended() => mark(item, review, Verdict::Corrected),
            Action::Verify => mark(item, review, Verdict::Verified),
            Action::Flag => mark(item, review, Verdict::Flagged),
            Action::Correct => amend(items, at, review, Verdict::Corrected)?,
            Action::Choose => amend(items, at, review, Verdict::Chosen)?,
            Action::Remove if !is_last => mark(item, review, Verdict::Removed),
            Action::RemoveSection => mark(item, review, Verdict::Removed),
            Action::Carry => carry(items, at, review),
            Action::Release | Action::Withhold => item.publication = decision(review),
            _ => is_current = false,
        }
    }
    Ok(is_current)
}

/// Applies the reviews in order, and sets the standing of each.
pub(crate) fn fold(items: &mut Vec<Item>, reviews: &mut [Review]) -> Result<()> {
    let undone: Vec<i64> = reviews
        .iter()
        .filter(|it| it.change.action == Action::Undo)
        .filter_map(|it| it.change.other)
        .collect();
    for review in reviews.iter_mut() {
        review.standing = match review.change.action {
            _ if undone.contains(&review.id) => Standing::Undone,
            Action::Undo | Action::Link | Action::Distinguish | Action::Supersede | Action::Period => {
                Standing::Stands
            }
            _ if apply(items, review)? => Standing::Stands,
            _ => Standing::Reopened,
        };
    }
    let filling: Vec<Item> = items.iter().filter(|it| it.is_amended() && is_kept(it)).cloned().collect();
    for item in items.iter_mut() {
        item.hidden = !is_kept(item) || filling.iter().any(|interest| item.covers(interest));
    }
    // A review is open again until someone has looked at what is now read in its place.
    for at in 0..reviews.len() {
        let (then, later) = reviews[at..].split_first_mut().expect("it is in range");
        if then.standing != Standing::Reopened {
            continue;
        }
        let lost = then.change.items.iter().filter(|key| items.iter().all(|it| it.key != **key));
        let is_unseen = |key: &String| {
            items.iter().any(|it| it.name == name_in(key) && it.review.is_none() && !it.hidden)
        };
        let is_answered = later.iter().any(|it| it.reading > then.reading && it.standing == Standing::Stands);
        if is_answered && !lost.clone().any(is_unseen) {
            then.standing = Standing::Outdated;
        }
    }
    Ok(())
}
