//! Carries what was found once to its other mentions in the pack.

use affiant_core::date::{Date, DateOrder, Written};
use affiant_core::person::Name;
use affiant_core::person::is_particle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::detection::Detection;
use super::names;
use crate::kind::Kind;
use crate::lists::WORDS;
use crate::people::name_at;
use crate::text::{Gap, Text, Word, squash};

/// A shorter value could be anything elsewhere.
const SHORTEST_VALUE: usize = 5;
const LONGEST_VALUE: usize = 16;

/// The details of a whole pack.
#[derive(Default)]
pub(crate) struct Known {
    values: FxHashMap<String, Kind>,
    births: FxHashSet<Date>,
    /// For each word of a name, the names that have it.
    names: FxHashMap<String, Vec<Name>>,
}

fn readings(written: Written) -> impl Iterator<Item = Date> {
    [DateOrder::DayFirst, DateOrder::MonthFirst]
        .into_iter()
        .filter_map(move |order| written.resolve(Some(order)))
}

impl Known {
    pub(crate) fn learn(&mut self, text: &Text, finds: &[Detection]) {
        for find in finds {
            let written = &text.text[find.span.range()];
            match find.kind {
                Kind::Person => {
                    let name = name_at(text, find.span);
                    for word in name.words().filter(|word| word.chars().count() > 1) {
                        let names = self.names.entry(word.to_owned()).or_default();
                        if !names.contains(&name) {
                            names.push(name.clone());
                        }
                    }
                }
                Kind::BirthDate => self
                    .births
                    .extend(affiant_core::date::find(written).iter().flat_map(|date| readings(date.value))),
                Kind::Address => {
                    // A street or a town may come again without the rest.
                    for part in written.split([',', '\n']) {
                        let kind = if part.contains(char::is_numeric) { Kind::Address } else { Kind::Place };
                        if !part.split_whitespace().all(|word| WORDS.wide_places.has(&squash(word))) {
                            self.values.entry(squash(part)).or_insert(kind);
                        }
                    }
                }
                kind => {
                    let known = self.values.entry(squash(written)).or_insert(kind);
                    *known = kind.min(*known);
                }
            }
        }
    }

    pub(crate) fn find(&self, text: &Text) -> Vec<Detection> {
        let births =
            text.dates.iter().filter(|date| readings(date.value).any(|date| self.births.contains(&date)));
        let mut finds: Vec<Detection> =
            births.map(|date| Detection { span: date.span, kind: Kind::BirthDate }).collect();
        for at in (0..text.words.len()).filter(|&at| !text.words[at].is_mark()) {
            finds.extend(self.value_at(text, at));
            finds.extend(self.name_at(text, at));
        }
        finds
    }

    /// The longest known value that starts at a word, however it is spaced.
    fn value_at(&self, text: &Text, start: usize) -> Option<Detection> {
        let (first, mut squashed, mut longest) = (&text.words[start], String::new(), None);
        for (at, word) in text.words.iter().enumerate().skip(start).take(LONGEST_VALUE) {
            if word.is_figure || (at > start && (word.gap > Gap::Line || word.is(","))) {
                break;
            }
            squashed.extend(word.key.chars().filter(|c| c.is_alphanumeric()));
            let kind =
                self.values.get(&squashed).filter(|_| !word.is_mark() && squashed.len() >= SHORTEST_VALUE);
            if let Some(&kind) = kind.filter(|&&kind| {
                kind != Kind::Place
                    || (first.is_capital && !first.in_body && (at > start || !first.is_ordinary))
            }) {
                longest = Some(Detection { span: text.span(start..at + 1), kind });
            }
        }
        longest
    }

    fn name_at(&self, text: &Text, at: usize) -> Option<Detection> {
        let having = |word: &Word| {
            word.key
                .split('-')
                .find_map(|part| self.names.get(&part.replace('\'', "")))
                .filter(|_| !word.is_figure)
        };
        let word = &text.words[at];
        let names = having(word)?;
        let is_alike = |other: &Word| having(other).is_some() && (other.is_capital || !word.is_capital);
        let words = names::widen(text, at, is_alike);
        let span = text.span(words.clone());
        let mention = name_at(text, span);
        let is_full = mention.words().count() > 1 && names.iter().any(|name| mention.spells(name));
        let is_distinct = !WORDS.everyday.has(&word.key) && !is_particle(&word.key) && !word.is_common();
        let is_likely = word.is_capital
            || (!word.is_ordinary
                && !word.key.contains('-')
                && word.key.len() > 3
                && (word.odds.person > 0.0 || names.iter().any(|name| name.words().count() > 1)));
        let is_free = !text.words[words].iter().any(|word| word.in_body);
        if is_full {
            return Some(Detection { span, kind: Kind::Person });
        }
        // An unknown word beside a known surname is a relative's first name.
        let words = names::widen(text, at, |other| {
            is_alike(other) || (other.is_proper() && !other.is_ordinary && other.odds.person > 0.0)
        });
        (is_distinct && is_likely && is_free)
            .then(|| Detection { span: text.span(words), kind: Kind::Person })
    }
}
