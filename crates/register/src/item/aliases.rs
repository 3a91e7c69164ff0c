//! Lets reviews follow their rows when a form is edited, and the rows' sections or holders change with it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fold::{GONE, section_key};
use super::mark::Verdict;
use super::review::Review;
use super::{Item, name_in};

/// For each key that a review may name, the key that its item has now.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Aliases(BTreeMap<String, String>);

/// The key under which the section that a review moved a row to is followed.
fn destination(review: &Review) -> Option<(String, &str)> {
    let section = review.change.values.get("section")?.as_str()?;
    review.change.was.contains_key("section").then(|| (format!("@to{}", review.id), section))
}

impl Aliases {
    /// From one reading to the next. `folded` is the first with its reviews.
    pub(crate) fn between(old: &[Item], new: &[Item], folded: &[Item], reviews: &[Review]) -> Self {
        let (mut keys, mut sections) = (BTreeMap::new(), BTreeMap::<&str, &str>::new());
        let mut fresh: Vec<&Item> = new.iter().filter(|it| old.iter().all(|old| old.key != it.key)).collect();
        let start = |it: &Item| it.value.evidence().first().map(|it| it.start());
        for item in old.iter().filter(|it| new.iter().all(|new| new.key != it.key)) {
            let is_verified =
                |it: &Item| it.verdict().is_none_or(|it| it == Verdict::Verified) && it.publication.is_none();
            match fresh.iter().position(|it| start(it) == start(item) && it.sense(false) == item.sense(false))
            {
                Some(at) => {
                    let now = fresh.remove(at);
                    sections.entry(&item.name).or_insert(&now.name);
                    keys.insert(item.key.clone(), now.key.clone());
                }
                // A correction whose row has gone is reopened, so that nothing typed is lost unseen.
                None if folded.iter().any(|it| it.key == item.key && !is_verified(it)) => {}
                None => _ = keys.insert(item.key.clone(), format!("{}{GONE}", item.name)),
            }
        }
        new.iter().for_each(|it| _ = sections.insert(&it.name, &it.name));
        for (from, to) in &sections {
            keys.insert(section_key(old, from), section_key(new, to));
        }
        for key in folded.iter().filter(|it| it.is_reviewers()).map(|it| &it.key) {
            let from = name_in(key);
            keys.extend(sections.get(from).map(|to| (key.clone(), format!("{to}{}", &key[from.len()..]))));
        }
        let moved = reviews.iter().filter_map(destination);
        keys.extend(moved.filter_map(|(key, to)| Some((key, (*sections.get(to)?).to_owned()))));
        Self(keys)
    }

    /// These and then `next`.
    pub(crate) fn then(mut self, next: &Self) -> Self {
        self.0.values_mut().for_each(|key| *key = next.0.get(key).unwrap_or(key).clone());
        for (from, to) in &next.0 {
            if from.starts_with("@to") || !self.0.contains_key(from) {
                self.0.insert(from.clone(), to.clone());
            }
        }
        self.0.retain(|from, to| from != to);
        self
    }

    /// Gives reviews the keys that their items have now.
    pub(crate) fn apply(&self, reviews: &mut [Review]) {
        for review in reviews.iter_mut().filter(|_| !self.0.is_empty()) {
            review.change.items.iter_mut().for_each(|key| *key = self.0.get(key).unwrap_or(key).clone());
            if let Some(section) = destination(review).and_then(|it| self.0.get(&it.0)) {
                review.change.values.insert("section".into(), section.as_str().into());
            }
        }
    }
}
