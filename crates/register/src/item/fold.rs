//! Lays reviews over a reading. Neither is changed by it.

use super::mark::{Mark, Verdict};
use super::review::{Action, Review, Standing};
use super::value::ItemValue;
use super::{Item, fingerprint};
use crate::fault::Result;

/// The key that additions to a section are about. It changes when the reader's rows for that section do.
pub(crate) fn section_key(items: &[Item], name: &str) -> String {
    let read = items.iter().filter(|it| it.name == name && !it.key.contains("@added"));
    format!("{name}@{}+", fingerprint(&read.map(|it| it.key.as_str()).collect()))
}

/// The section or field in a key.
fn name_in(key: &str) -> &str {
    key.rsplit_once('@').map_or(key, |it| it.0)
}

fn mark(item: &mut Item, review: &Review, status: Verdict) {
    let (was, source) = item.review.take().map(|it| (it.was, it.source)).unwrap_or_default();
    let (by, at, note) = (review.by.clone(), review.at.clone(), review.change.note.clone());
    item.review = Some(Mark { status, by, at, note, source: review.change.source.clone().or(source), was });
}

fn amend(item: &mut Item, review: &Review, status: Verdict) -> Result<()> {
    let is_added = item.key.contains("@added");
    mark(item, review, if is_added { Verdict::Added } else { status });
    let was = &mut item.review.as_mut().expect("it was just marked").was;
    let (change, before) = (&review.change, item.value.named());
    for field in change.values.keys().filter(|_| !is_added) {
        was.entry(field).or_insert(before.get(field).cloned().unwrap_or_default());
    }
    item.value = item.value.patched(&change.values)?;
    // Words that supported another answer don't support this one.
    let is_replaced = change.values.contains_key("outcome") || item.value.field().is_some();
    let kept = if is_replaced { &[][..] } else { item.value.evidence() };
    if !change.evidence.is_empty() || change.source.is_some() {
        *item.value.evidence_mut() = [&change.evidence, kept].concat();
    }
    Ok(())
}

/// Applies a review, and says whether all that it is about is still read as it was.
fn apply(items: &mut Vec<Item>, review: &Review) -> Result<bool> {
    let change = &review.change;
    if change.action == Action::Add {
        let name = name_in(&change.items[0]);
        let value = ItemValue::from_named(&change.values)?;
        let match_key = value.row().and_then(|it| it.match_key.as_ref());
        let is_same = |it: &Item| {
            !it.key.contains("@added")
                && it.value.row().is_none_or(|row| it.is_interest() && row.match_key.as_ref() == match_key)
        };
        let is_current = section_key(items, name) == change.items[0];
        // A row that a newer reader finds by itself is not added a second time.
        if is_current || !items.iter().any(|it| it.name == name && is_same(it)) {
            let mut item =
                Item { key: format!("{name}@added{}", review.id), ..Item::new(name, value, Vec::new()) };
            item.value.evidence_mut().clone_from(&change.evidence);
            mark(&mut item, review, Verdict::Added);
            let after = items.iter().rposition(|it| it.name == name).map_or(items.len(), |at| at + 1);
            items.insert(after, item);
        }
        return Ok(is_current);
    }
    let mut is_current = true;
    for key in &change.items {
        let is_kept = |it: &&Item| it.name == name_in(key) && it.verdict() != Some(Verdict::Removed);
        let is_last = change.action == Action::Remove && items.iter().filter(is_kept).count() < 2;
        match (items.iter_mut().find(|it| it.key == *key), change.action) {
            (Some(item), Action::Verify) if item.key.contains("@added") => mark(item, review, Verdict::Added),
            // A correction that is verified is still a correction.
            (Some(item), Action::Verify) if item.is_amended() => mark(item, review, Verdict::Corrected),
            (Some(item), Action::Verify) => mark(item, review, Verdict::Verified),
            (Some(item), Action::Flag) => mark(item, review, Verdict::Flagged),
            (Some(item), Action::Correct) => amend(item, review, Verdict::Corrected)?,
            (Some(item), Action::Choose) => amend(item, review, Verdict::Chosen)?,
            (Some(item), Action::Remove) if !is_last => mark(item, review, Verdict::Removed),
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
            Action::Undo | Action::Link | Action::Distinguish | Action::Supersede => Standing::Stands,
            _ if apply(items, review)? => Standing::Stands,
            _ => Standing::Reopened,
        };
    }
    let is_kept = |it: &Item| it.verdict() != Some(Verdict::Removed);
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
