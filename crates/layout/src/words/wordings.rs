//! Lists of phrases for words that the caller has cut and folded, as in measures and masking labels.

use super::matcher::{Element, walk};
use super::token::{Key, key};

/// Phrases with commas between them. `a|b` is either word, `[a|b]` may be left out, and `*` is any words or none.
#[derive(Debug, Clone, Default)]
pub struct Wordings(Vec<Vec<Element>>);

/// A point counts here, so that "a." and "a" are two words.
fn exact_key(word: &str) -> Key {
    key(word).wrapping_add(Key::from(word.ends_with('.')))
}

fn keys(words: &[impl AsRef<str>]) -> Vec<Key> {
    words.iter().map(|it| exact_key(it.as_ref())).collect()
}

impl Wordings {
    /// `cut` gives the words that a written one is compared as, and `fold` does so for one of several choices.
    pub fn parse(list: &str, cut: fn(&str) -> Vec<String>, fold: fn(&str) -> String) -> Self {
        let elements = |word: &str| match word {
            "*" => vec![Element::Any],
            _ if word.starts_with('[') || word.contains('|') => {
                let choices: Vec<String> = word.trim_matches(['[', ']']).split('|').map(fold).collect();
                vec![Element::one_of(keys(&choices), Vec::new(), word.starts_with('['))]
            }
            _ => {
                keys(&cut(word)).into_iter().map(|it| Element::one_of(vec![it], Vec::new(), false)).collect()
            }
        };
        let phrases = list.split(',').map(|it| it.split_whitespace().flat_map(elements).collect::<Vec<_>>());
        Self(phrases.filter(|it| !it.is_empty()).map(|it| [it, vec![Element::End]].concat()).collect())
    }

    fn longest(&self, keys: &[Key], from: usize) -> usize {
        let ends = self.0.iter().filter_map(|it| walk(&it[..it.len() - 1], keys, from, &mut None));
        ends.max().map_or(0, |end| end - from)
    }

    /// How many words the longest phrase takes from the start; 0 if none fits.
    pub fn opening(&self, words: &[impl AsRef<str>]) -> usize {
        self.longest(&keys(words), 0)
    }

    /// The place in the list of the first phrase that is all of the words.
    pub fn rank(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        let keys = keys(words);
        self.0.iter().position(|it| walk(it, &keys, 0, &mut None).is_some())
    }

    /// Whether a phrase stands anywhere in the words.
    pub fn is_in(&self, words: &[impl AsRef<str>]) -> bool {
        let keys = keys(words);
        (0..keys.len()).any(|at| self.longest(&keys, at) > 0)
    }

    /// Puts another list's phrases first.
    pub fn prepend(&mut self, other: Self) {
        self.0.splice(..0, other.0);
    }
}
