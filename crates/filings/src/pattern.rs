//! Phrases in the data files. `a|b` is either word, `[a|b]` may be left out, and `*` is any words or none.

use serde::Deserialize;

use crate::words;

#[derive(Debug, Clone)]
enum Slot {
    One(Vec<String>),
    Optional(Vec<String>),
    Any,
}

/// Phrases with commas between them, the likeliest first. Unless `EXACT`, joiners are left out.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrases<const EXACT: bool = false>(Vec<Vec<Slot>>);

impl<const EXACT: bool> From<String> for Phrases<EXACT> {
    fn from(text: String) -> Self {
        let slots = |word: &str| {
            let options = || word.trim_matches(['[', ']']).split('|').map(words::stem).collect();
            match word {
                "*" => vec![Slot::Any],
                _ if word.starts_with('[') => vec![Slot::Optional(options())],
                _ if word.contains('|') => vec![Slot::One(options())],
                _ => {
                    let words = if EXACT { words::all(word) } else { words::content(word) };
                    words.into_iter().map(|word| Slot::One(vec![word])).collect()
                }
            }
        };
        let phrases =
            text.split(',').map(|phrase| phrase.split_whitespace().flat_map(slots).collect::<Vec<_>>());
        Self(phrases.filter(|slots| !slots.is_empty()).collect())
    }
}

/// The most words that the slots can take from the start.
fn longest(slots: &[Slot], words: &[String]) -> Option<usize> {
    let Some((slot, rest)) = slots.split_first() else { return Some(0) };
    let taking = |count: usize| Some(longest(rest, &words[count..])? + count);
    let one =
        |options: &[String]| words.first().filter(|word| options.contains(word)).and_then(|_| taking(1));
    match slot {
        Slot::One(options) => one(options),
        Slot::Optional(options) => one(options).max(taking(0)),
        Slot::Any => (0..=words.len()).filter_map(taking).max(),
    }
}

impl<const EXACT: bool> Phrases<EXACT> {
    /// How many words the longest phrase takes from the start; 0 if none fits.
    pub(crate) fn opening(&self, words: &[String]) -> usize {
        self.0.iter().filter_map(|slots| longest(slots, words)).max().unwrap_or(0)
    }

    /// The place in the list of the first phrase that is all of the words.
    pub(crate) fn rank(&self, words: &[String]) -> Option<usize> {
        self.0.iter().position(|slots| longest(slots, words) == Some(words.len()))
    }

    pub(crate) fn is_in(&self, words: &[String]) -> bool {
        (0..words.len()).any(|at| self.opening(&words[at..]) > 0)
    }

    pub(crate) fn prepend(&mut self, other: Self) {
        self.0.splice(..0, other.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_has_choices_optional_words_and_gaps() {
        let phrases: Phrases = "[total] cost of sales|revenues, net cash * operations".to_owned().into();
        let rank = |text| phrases.rank(&words::content(text));
        assert_eq!([rank("Cost of revenue"), rank("Net cash used in operations")], [Some(0), Some(1)]);
        assert_eq!(rank("Cost of sales and marketing"), None);
    }
}
