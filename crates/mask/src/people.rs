//! Which mentions are one person. Where that is in doubt, they are two.

use std::cmp::Reverse;

use affiant_core::Span;
use rustc_hash::FxHashMap;

use crate::lists::WORDS;
use crate::text::Text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Title {
    Male,
    Female,
}

/// A mention of a person, whatever its case, accents and punctuation.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name {
    /// Given names or initials, then the surname.
    words: Vec<String>,
    title: Option<Title>,
    generation: Option<String>,
}

fn is_initial(word: &str) -> bool {
    word.chars().count() == 1
}

fn abbreviates(short: &str, long: &str) -> bool {
    short == long || (is_initial(short) && long.starts_with(short))
}

impl Name {
    pub(crate) fn at(text: &Text, span: Span) -> Self {
        let within = text.within(span);
        let mut written: Vec<_> = text.words[within.clone()].iter().collect();
        if let Some(comma) = written.iter().position(|word| word.is(",")) {
            written.rotate_left(comma);
        }
        let parts = written.iter().filter(|word| !word.is_mark()).flat_map(|word| word.key.split('-'));
        let (generation, words): (Vec<_>, Vec<_>) =
            parts.map(|part| part.replace('\'', "")).partition(|part| WORDS.generations.has(part));
        let dot = usize::from(text.before(within.start).is_some_and(|word| word.is(".")));
        let title = text.before(within.start - dot).and_then(|word| match &*word.key {
            key if WORDS.male_titles.has(key) => Some(Title::Male),
            key if WORDS.female_titles.has(key) => Some(Title::Female),
            _ => None,
        });
        Self { words, title, generation: generation.into_iter().next() }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// Whether these words could be a way of writing the other's, with parts left out or cut to initials.
    pub(crate) fn spells(&self, full: &Name) -> bool {
        let in_order = |short: &[String], long: &[String]| {
            let mut long = long.iter();
            short.iter().all(|short| long.any(|long| abbreviates(short, long)))
        };
        match (&self.words[..], &full.words[..]) {
            ([only], [first, .., last] | [first @ last]) => {
                only == last || (only == first && self.title.is_none())
            }
            ([first, middle @ .., last], [full_first, full_middle @ .., full_last]) => {
                let is_same_order = abbreviates(first, full_first)
                    && abbreviates(last, full_last)
                    && !is_initial(last)
                    && (in_order(middle, full_middle) || full_middle.is_empty());
                let is_surname_first =
                    first == full_last && middle.is_empty() && abbreviates(last, full_first);
                // A surname of several words, alone.
                is_same_order || is_surname_first || full.words.ends_with(&self.words)
            }
            _ => false,
        }
    }

    fn fits(&self, person: &Name) -> bool {
        let titles_agree = match (self.title, person.title) {
            (Some(own), Some(other)) => own == other,
            // "Mrs Obi" may be Chidi Obi, or his wife.
            (Some(_), None) => self.words.len() > 1,
            (None, _) => true,
        };
        titles_agree
            && (self.generation.is_none() || self.generation == person.generation)
            && self.spells(person)
    }
}

/// A number for each mention, equal for those of one person.
pub(crate) fn identify(mentions: impl Iterator<Item = Name>) -> FxHashMap<Name, usize> {
    let mut names: Vec<Name> = mentions.collect();
    // The fullest first, so that everyone whom a mention could fit is known by its turn.
    names.sort_by_cached_key(|name| {
        let spelled_out = name.words().filter(|word| !is_initial(word)).count();
        (
            Reverse((spelled_out, name.words.len(), name.generation.is_some(), name.title.is_some())),
            name.clone(),
        )
    });
    names.dedup();
    let (mut people, mut numbers) = (Vec::<Name>::new(), FxHashMap::default());
    let mut by_word = FxHashMap::<&str, Vec<usize>>::default();
    for (index, name) in names.iter().enumerate() {
        let mut fitting: Vec<usize> =
            name.words().flat_map(|word| by_word.get(word).into_iter().flatten().copied()).collect();
        fitting.sort_unstable();
        fitting.dedup();
        fitting.retain(|&person| name.fits(&people[person]));
        // "Mr C Obi" and "Mrs C Obi" can't both be Chidi Obi, and nothing says which is.
        let is_contested = |person: &Name| {
            let is_rival = |other: &Name| {
                other.title.is_some()
                    && other.title != name.title
                    && other.words.len() == name.words.len()
                    && other.fits(person)
            };
            name.title.is_some()
                && person.title.is_none()
                && names[..index].iter().chain(&names[index + 1..]).any(is_rival)
        };
        let number = match fitting[..] {
            [person] if !is_contested(&people[person]) => {
                people[person].title = people[person].title.or(name.title);
                person
            }
            _ => {
                if fitting.len() < 2 {
                    name.words()
                        .filter(|word| !is_initial(word))
                        .for_each(|word| by_word.entry(word).or_default().push(people.len()));
                }
                people.push(name.clone());
                people.len() - 1
            }
        };
        numbers.insert(name.clone(), number);
    }
    numbers
}
