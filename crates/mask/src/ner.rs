//! Asks the model what each word is.

use affiant_encoder::{Hub, Progress, Tagger};
use rustc_hash::FxHashMap;

use crate::text::{Odds, Text, Word};

pub(crate) struct Ner {
    tagger: Tagger,
}

/// "B-PER" and "I-PERSON" both give "PER".
fn class(label: &str) -> &str {
    let name = label.rsplit('-').next().unwrap_or(label);
    name.get(..3).unwrap_or(name)
}

impl Ner {
    pub(crate) fn load(model: &str, progress: Progress) -> Result<Self, String> {
        let tagger = Hub::from_env().get(model, progress).and_then(|files| Tagger::load(&files));
        let tagger = tagger.map_err(|error| error.to_string())?;
        if !tagger.labels().iter().any(|label| class(label) == "PER") {
            return Err("it has no label for people, such as B-PER".to_owned());
        }
        Ok(Self { tagger })
    }

    /// Sets the odds of every word. A line that a pack repeats is read once.
    pub(crate) fn read(&self, texts: &mut [Text]) {
        let (mut inputs, mut known, mut lines) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (index, text) in texts.iter_mut().enumerate() {
            for line in text.lines() {
                let Some((input, owners)) = self.prepare(text.text, &mut text.words[line.clone()]) else {
                    continue;
                };
                let input = *known.entry(input).or_insert_with_key(|input| {
                    inputs.push(input.clone());
                    inputs.len() - 1
                });
                lines.push((index, line.start, input, owners));
            }
        }
        let tagged = self.tagger.tag(&inputs);
        for (index, start, input, owners) in lines {
            // Backwards, so that a compound word is left with the odds of its first part.
            for (owner, scores) in owners.into_iter().zip(&tagged[input]).rev() {
                texts[index].words[start + owner].odds = self.odds(scores);
            }
        }
    }

    /// A line as the model should see it, and the word that each part of it comes from.
    fn prepare(&self, text: &str, line: &mut [Word]) -> Option<(Vec<String>, Vec<usize>)> {
        if line.iter().all(|word| !word.is_letters() || word.is_common()) {
            return None;
        }
        let tokenizer = self.tagger.tokenizer();
        let is_all_lower = !line.iter().any(|word| word.is_capital);
        let (mut input, mut owners) = (Vec::new(), Vec::new());
        for (owner, word) in line.iter_mut().enumerate() {
            let written = &text[word.span.range()];
            for part in affiant_encoder::words(written) {
                let part = &written[part];
                let (lower, title) = (part.to_lowercase(), title_case(part));
                let rank = |word| tokenizer.id(word).unwrap_or(u32::MAX);
                word.is_ordinary = !tokenizer.is_caseless() && rank(&lower) < rank(&title);
                // The model leans on capitals, so text in one case is given the case that it would have in prose.
                let is_shouted = part.chars().count() > 2 && part == part.to_uppercase();
                let lacks_capital =
                    is_all_lower && !word.is_ordinary && !word.is_common() && word.is_letters();
                word.is_capital |= lacks_capital;
                input.push(match () {
                    () if is_shouted && word.is_common() => lower,
                    () if is_shouted || lacks_capital => title,
                    () => part.to_owned(),
                });
                owners.push(owner);
            }
        }
        Some((input, owners))
    }

    fn odds(&self, scores: &[f32]) -> Odds {
        let mut odds = Odds::default();
        for (label, score) in self.tagger.labels().iter().zip(scores) {
            match class(label) {
                "PER" => odds.person += score,
                "LOC" | "GPE" => odds.place += score,
                "ORG" => odds.body += score,
                "O" => {}
                _ => odds.other += score,
            }
        }
        odds
    }
}

fn title_case(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters.as_str().to_lowercase().chars())
        .collect()
}
