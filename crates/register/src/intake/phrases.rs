//! Tells from stored texts which files may be on one form, so that no other original has to be parsed.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A phrase has this many words.
const WORDS: usize = 3;
/// Only this many words of a text are looked at.
const MOST_WORDS: usize = 5_000;
/// Texts are alike if they share one in this many of the shorter's phrases.
const ONE_IN: usize = 5;

/// The hashes of a text's phrases, in order.
pub(super) struct Phrases(Vec<u64>);

impl Phrases {
    pub(super) fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        let words: Vec<String> = words.take(MOST_WORDS).map(str::to_lowercase).collect();
        let hash = |phrase: &[String]| {
            let mut hasher = DefaultHasher::new();
            phrase.hash(&mut hasher);
            hasher.finish()
        };
        let mut hashes: Vec<u64> = words.windows(WORDS).map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// The phrases of the strings in a form's TOML, whose keys are in no return.
    pub(super) fn of_profile(toml: &str) -> Self {
        let printed = toml.lines().filter_map(|line| line.split(['"']).max_by_key(|it| it.len()));
        Self::of(&printed.collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let shared = few.0.iter().filter(|it| many.0.binary_search(it).is_ok()).count();
        shared > 0 && shared * ONE_IN >= few.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn returns_on_one_form_are_alike_however_they_are_wrapped() {
        let one = Phrases::of(
            "1. Do you own any land in the parish?\nNo\n2. Have you had any gifts this year?\nA hamper",
        );
        let other =
            Phrases::of("DO YOU OWN ANY\nLAND IN THE PARISH? Two fields at Mill End. Have you had any gifts");
        let form = Phrases::of_profile(
            "form = [\n  { question = \"1. Do you own any land in the parish?\", name = \"land\" },\n]",
        );
        assert!(one.is_like(&other) && form.is_like(&one));
        assert!(!one.is_like(&Phrases::of("Dear Clerk, I hold shares in Tarn Water plc and nothing else.")));
        assert!(!Phrases::of("").is_like(&one));
    }
}
