//! How alike two names are, and which of many stored names are worth comparing with one.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
use utoipa::ToSchema;

use crate::vocabulary::WORDS;

/// Near spellings are looked up by this many letters from the start of a name.
const OPENING: usize = 7;

/// How a row's name stands to the one that was looked for. None of these proves that they are one company.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// The same, apart from case, punctuation, legal form and common abbreviations.
    Same,
    /// One holds all the words of the other.
    Contains,
    /// A letter or two differ.
    Near,
    /// One is the initials of the other.
    Initials,
}

impl Likeness {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "same name",
            Self::Contains => "part of the name",
            Self::Near => "near spelling",
            Self::Initials => "its initials",
        }
    }
}

/// A name, ready to be compared with many.
pub(super) struct Key<'a> {
    pub(super) text: &'a str,
    /// How often it has each letter or digit, of which several share a place.
    letters: [u8; 32],
    pub(super) length: usize,
}

impl<'a> Key<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let letters = text.chars().filter(|c| *c != ' ');
        Self {
            text,
            length: letters.clone().count(),
            letters: letters.fold([0_u8; 32], |mut all, c| {
                all[c as usize % 32] = all[c as usize % 32].saturating_add(1);
                all
            }),
        }
    }

    /// How many of the other's letters it has not. It is quick to count, and rules most names out.
    fn lacks(&self, other: &Key) -> usize {
        other
            .letters
            .iter()
            .zip(&self.letters)
            .map(|(wanted, own)| u32::from(wanted.saturating_sub(*own)))
            .sum::<u32>() as usize
    }

    /// Whether it has all of the other's words in a row.
    fn holds(&self, other: &Key) -> bool {
        let is_edge =
            |at: usize| at == 0 || at == self.text.len() || self.text.as_bytes()[at - 1..=at].contains(&b' ');
        self.lacks(other) == 0
            && self.text.match_indices(other.text).any(|(at, found)| is_edge(at) && is_edge(at + found.len()))
    }

    fn initials(&self) -> impl Iterator<Item = char> {
        self.text
            .split(' ')
            .filter(|it| !WORDS.no_initial.iter().any(|small| small == it))
            .filter_map(|it| it.chars().next())
    }

    fn is_initials_of(&self, other: &Key) -> bool {
        (3..=6).contains(&self.text.len()) && other.initials().eq(self.text.chars())
    }

    fn slips(&self) -> usize {
        [5, 10].iter().filter(|&&length| self.length >= length).count()
    }

    pub(super) fn likeness(&self, stored: &Key) -> Option<Likeness> {
        let slips = self.slips();
        let is_close = |one: &str, other: &str| {
            strsim::osa_distance(&one.replace(' ', ""), &other.replace(' ', "")) <= slips
        };
        let lacking = stored.lacks(self);
        let opening = || {
            stored
                .text
                .match_indices(' ')
                .nth(self.text.matches(' ').count())
                .map(|(at, _)| &stored.text[..at])
        };
        match () {
            () if self.text == stored.text => Some(Likeness::Same),
            () if stored.holds(self) || stored.length >= 4 && self.holds(stored) => Some(Likeness::Contains),
            () if self.is_initials_of(stored) || stored.is_initials_of(self) => Some(Likeness::Initials),
            () if lacking > slips => None,
            () if self.length.abs_diff(stored.length) <= slips && is_close(self.text, stored.text) => {
                Some(Likeness::Near)
            }
            () => opening()
                .filter(|it| it.len().abs_diff(self.text.len()) <= slips && is_close(self.text, it))
                .map(|_| Likeness::Near),
        }
    }

    /// Every run of its words.
    fn runs(&self) -> impl Iterator<Item = &'a str> {
        let text = self.text;
        let starts = std::iter::once(0).chain(text.match_indices(' ').map(|it| it.0 + 1));
        starts.flat_map(move |start| {
            let rest = &text[start..];
            rest.match_indices(' ').map(|it| &rest[..it.0]).chain([rest])
        })
    }
}

/// A name's opening letters, with up to `slips` of them left out in each possible way.
fn shortened(text: &str, slips: usize) -> Vec<Vec<u8>> {
    let mut all = vec![text.chars().filter(|c| *c != ' ').take(OPENING).map(|c| c as u8).collect::<Vec<_>>()];
    let mut from = 0;
    for _ in 0..slips {
        let longer = from..all.len();
        from = all.len();
        for at in longer {
            for left_out in 0..all[at].len() {
                all.push([&all[at][..left_out], &all[at][left_out + 1..]].concat());
            }
        }
    }
    all
}

/// Stored names by the hashes of their parts, for a long list. It offers every name that has a likeness, and few others.
pub(super) struct Shortlist {
    hasher: RandomState,
    by_part: HashMap<u64, Vec<u32>>,
}

#[derive(Hash)]
enum Part<'a> {
    Whole(&'a str),
    Run(&'a str),
    Initials(String),
    Opening(Vec<u8>),
}

impl Shortlist {
    pub(super) fn of(stored: &[Key]) -> Self {
        let mut list = Self { hasher: RandomState::new(), by_part: HashMap::new() };
        for (key, at) in stored.iter().zip(0..) {
            let openings = key
                .text
                .match_indices(' ')
                .map(|it| &key.text[..it.0])
                .take_while(|it| it.len() < 2 * OPENING);
            let near = openings.chain([key.text]).flat_map(|it| shortened(it, 2)).map(Part::Opening);
            for part in key
                .runs()
                .map(Part::Run)
                .chain([Part::Whole(key.text), Part::Initials(key.initials().collect())])
                .chain(near)
            {
                let listed = list.by_part.entry(list.hasher.hash_one(part)).or_default();
                if listed.last() != Some(&at) {
                    listed.push(at);
                }
            }
        }
        list
    }

    /// The places of the stored names that may be like one.
    pub(super) fn for_name(&self, wanted: &Key) -> impl Iterator<Item = usize> {
        let initials: String = wanted.initials().collect();
        let own = [Part::Run(wanted.text), Part::Initials(wanted.text.to_owned()), Part::Whole(&initials)];
        let near = shortened(wanted.text, wanted.slips()).into_iter().map(Part::Opening);
        let parts = wanted.runs().map(Part::Whole).chain(own).chain(near);
        let mut all: Vec<u32> =
            parts.filter_map(|it| self.by_part.get(&self.hasher.hash_one(it))).flatten().copied().collect();
        all.sort_unstable();
        all.dedup();
        all.into_iter().map(|it| it as usize)
    }
}

#[cfg(test)]
mod tests {
    use affiant_core::name::{match_key, written_out};

    use super::Likeness::*;
    use super::*;

    #[test]
    fn spellings_are_told_from_other_names_and_a_shortlist_loses_none() {
        for (wanted, stored, likeness) in [
            ("TARN WATER", "Tarn Water plc", Some(Same)),
            ("Tarn Hospitals NHS FT", "Tarn Hospitals NHS Foundation Trust", Some(Same)),
            ("Tarn", "Tarn Water plc", Some(Contains)),
            ("Water", "Tarn Water plc", Some(Contains)),
            ("North Tarn Water Services", "Tarn Water plc", Some(Contains)),
            ("Tarn Watre", "Tarn Water plc", Some(Near)),
            ("Tranwater", "Tarn Water plc", Some(Near)),
            ("Xmbergil Ferries", "Ambergill Ferries plc", Some(Near)),
            ("Ambergil", "Ambergill Ferries plc", Some(Near)),
            ("Orlpo", "Orlop Marine", Some(Near)),
            ("TWB", "Tarn Water Board", Some(Initials)),
            ("Society of Tarn Weavers", "STW", Some(Initials)),
            ("Tarn", "Tarnish Ltd", None),
            ("BHP", "BHQ Ltd", None),
            ("Tarn Water", "Fell Water plc", None),
        ] {
            let [wanted, stored] = [wanted, stored].map(|it| written_out(&match_key(it)));
            assert_eq!(Key::new(&wanted).likeness(&Key::new(&stored)), likeness, "{wanted}");
            assert!(
                likeness.is_none()
                    || Shortlist::of(&[Key::new(&stored)]).for_name(&Key::new(&wanted)).eq([0]),
                "{wanted}"
            );
        }
    }
}
