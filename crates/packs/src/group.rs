//! Sorts loose documents into packs.

use affiant_document::Document;
use affiant_grounding::fold;
use serde::{Deserialize, Serialize};

use crate::pack::{Settings, TYPING_SLIP, typed};

/// What a document shows of the pack that it belongs to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The schema's types that it is of. There are none if it is of no known type.
    pub types: Vec<String>,
    /// The folded value of each of the schema's identity fields, such as a policy number and a registration.
    pub keys: Vec<Option<String>>,
}

impl Identity {
    /// The first identity field, which names the pack.
    pub fn key(&self) -> Option<&str> {
        self.keys.first()?.as_deref()
    }

    /// Whether it says which pack it is of. A policy booklet does not.
    pub fn is_keyed(&self) -> bool {
        self.keys.iter().any(Option::is_some)
    }
}

/// Types a document and finds its references.
pub fn identify(document: &Document, settings: &Settings) -> Identity {
    let rules = &*settings.schema.0;
    let mut parts = typed(settings, (0, 0), document);
    parts.retain(|it| it.kind != rules.unknown());
    let supplying = || parts.iter().filter(|it| rules.types[it.kind].supplies);
    Identity {
        types: parts.iter().map(|it| rules.types[it.kind].name.clone()).collect(),
        keys: rules
            .identity
            .iter()
            .map(|&field| supplying().find_map(|it| it.text(field)).map(fold))
            .collect(),
    }
}

/// The keyed documents, by their places in the list, in groups that are each about one thing.
///
/// Equal references go together. Two policies can have consecutive numbers, so a near reference joins a group only
/// if it brings types of document that the group lacks.
pub fn groups(all: &[&Identity]) -> Vec<Vec<usize>> {
    let is_same = |one: &Identity, other: &Identity| one.key().is_some() && one.key() == other.key();
    let shares = |one: &Identity, other: &Identity| {
        one.keys.iter().zip(&other.keys).any(|(a, b)| a.is_some() && a == b)
    };
    let is_near = |one: &Identity, other: &Identity| {
        one.key().zip(other.key()).is_some_and(|(a, b)| strsim::damerau_levenshtein(a, b) <= TYPING_SLIP)
    };
    let mut groups: Vec<Vec<usize>> =
        (0..all.len()).filter(|&at| all[at].is_keyed()).map(|at| vec![at]).collect();
    type Test<'a> = &'a dyn Fn(&Identity, &Identity) -> bool;
    for (test, is_sure) in [(&is_same as Test, true), (&shares, false), (&is_near, false)] {
        for group in std::mem::take(&mut groups) {
            let fits = |kept: &&mut Vec<usize>| {
                let mut pairs = kept.iter().flat_map(|&a| group.iter().map(move |&b| (all[a], all[b])));
                pairs.clone().any(|(a, b)| test(a, b))
                    && (is_sure || pairs.all(|(a, b)| a.types.iter().all(|kind| !b.types.contains(kind))))
            };
            match groups.iter_mut().find(fits) {
                Some(kept) => kept.extend(group),
                None => groups.push(group),
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_number_joins_its_pack_and_a_consecutive_one_does_not() {
        let of = |kind: &str, number: &str| Identity {
            types: vec![kind.into()],
            keys: vec![Some(number.to_owned()).filter(|it| !it.is_empty()), None],
        };
        let all = [
            of("schedule", "tm4410"),
            of("schedule", "tm4411"),
            of("certificate", "tm4411"),
            of("booklet", ""),
            of("certificate", "tm4401"),
        ];
        assert_eq!(groups(&all.each_ref()), [[0, 4], [1, 2]]);
    }
}
