//! Which mentions are one person. Where that is in doubt, they are two.

use std::cmp::Reverse;

use affiant_core::Span;
use affiant_core::person::{Name, is_initial, title};
use rustc_hash::FxHashMap;

use crate::text::Text;

/// The name that a mention gives, with the title before it.
pub(crate) fn name_at(text: &Text, span: Span) -> Name {
    let within = text.within(span);
    let written = text.words[within.clone()].iter().filter(|word| word.is(",") || !word.is_mark());
    let dot = usize::from(text.before(within.start).is_some_and(|word| word.is(".")));
    let sex = text.before(within.start - dot).and_then(|word| title(&word.key)?.sex);
    Name::untitled(&written.map(|word| &*word.key).collect::<Vec<_>>().join(" "), sex)
}

fn fits(mention: &Name, person: &Name) -> bool {
    let titles_agree = match (mention.sex, person.sex) {
        (Some(own), Some(other)) => own == other,
        // "Mrs Obi" may be Chidi Obi, or his wife.
        (Some(_), None) => mention.words().count() > 1,
        (None, _) => true,
    };
    titles_agree
        && (mention.generation.is_none() || mention.generation == person.generation)
        && mention.spells(person)
}

/// A number for each mention, equal for those of one person.
pub(crate) fn identify(mentions: impl Iterator<Item = Name>) -> FxHashMap<Name, usize> {
    let mut names: Vec<Name> = mentions.collect();
    // The fullest first, so that everyone whom a mention could fit is known by its turn.
    names.sort_by_cached_key(|name| {
        let spelled_out = name.words().filter(|word| !is_initial(word)).count();
        (
            Reverse((spelled_out, name.words().count(), name.generation.is_some(), name.sex.is_some())),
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
        fitting.retain(|&person| fits(name, &people[person]));
        // "Mr C Obi" and "Mrs C Obi" can't both be Chidi Obi, and nothing says which is.
        let is_contested = |person: &Name| {
            let is_rival = |other: &Name| {
                other.sex.is_some()
                    && other.sex != name.sex
                    && other.words().count() == name.words().count()
                    && fits(other, person)
            };
            name.sex.is_some()
                && person.sex.is_none()
                && names[..index].iter().chain(&names[index + 1..]).any(is_rival)
        };
        let number = match fitting[..] {
            [person] if !is_contested(&people[person]) => {
                people[person].sex = people[person].sex.or(name.sex);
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
