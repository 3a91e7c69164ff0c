//! BM25 over one filing's passages.

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::filing::Filing;

/// BM25's usual constants: how soon repeats of a term stop counting, and how much a passage's length does.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// A longer run of letters and digits is no word.
const LONGEST_WORD: usize = 39;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| (1..=LONGEST_WORD).contains(&it.len()))
}

fn term(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// A text's terms as the index has them, each with the word that it comes from.
pub(crate) fn terms(text: &str) -> Vec<(String, &str)> {
    words(text).map(|word| (term(word), word)).collect()
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lexical {
    /// For each term, the passages that hold it and how often.
    postings: FxHashMap<String, Vec<(u32, u32)>>,
    /// How many words each passage has.
    lengths: Vec<u32>,
}

impl Lexical {
    pub(crate) fn of(filing: &Filing) -> Self {
        Self::over((0..filing.passages.len()).map(|at| filing.text_of(at)))
    }

    fn over(passages: impl Iterator<Item = String>) -> Self {
        let (mut index, mut known) = (Self::default(), FxHashMap::<String, String>::default());
        for (text, at) in passages.zip(0..) {
            index.lengths.push(words(&text).count() as u32);
            for word in words(&text) {
                let term = known.entry(word.to_owned()).or_insert_with(|| term(word));
                let holders = index.postings.entry(term.clone()).or_default();
                match holders.last_mut() {
                    Some(last) if last.0 == at => last.1 += 1,
                    _ => holders.push((at, 1)),
                }
            }
        }
        index
    }

    /// How many passages hold a term.
    pub(crate) fn count(&self, term: &str) -> u64 {
        self.postings.get(term).map_or(0, |it| it.len() as u64)
    }

    /// The best passages with their scores, the best first.
    pub(crate) fn search(&self, terms: &[String], most: usize) -> Vec<(usize, f32)> {
        let total = self.lengths.len() as f32;
        let usual = self.lengths.iter().sum::<u32>() as f32 / total;
        let mut scores = vec![0.0; self.lengths.len()];
        for holders in terms.iter().filter_map(|it| self.postings.get(it)) {
            let rarity = ((total - holders.len() as f32 + 0.5) / (holders.len() as f32 + 0.5)).ln_1p();
            for &(at, times) in holders {
                let (times, length) = (times as f32, self.lengths[at as usize] as f32);
                scores[at as usize] +=
                    rarity * times * (K1 + 1.0) / (times + K1 * (1.0 - B + B * length / usual));
            }
        }
        let mut hits: Vec<(usize, f32)> = scores.into_iter().enumerate().filter(|it| it.1 > 0.0).collect();
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        hits.truncate(most);
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_word_in_a_short_passage_ranks_first() {
        let passages =
            ["Sales rose.", "Sales of turbines and of valves rose.", "Turbine sales fell.", "Staff"];
        let index = Lexical::over(passages.into_iter().map(str::to_owned));
        let asked: Vec<String> = terms("turbine sale").into_iter().map(|it| it.0).collect();
        assert_eq!(index.search(&asked, 9).iter().map(|it| it.0).collect::<Vec<_>>(), [2, 1, 0]);
        assert_eq!(index.count(&asked[0]), 2);
    }
}
