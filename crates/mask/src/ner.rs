//! Asks the model what each word is.

use affiant_encoder::{Hub, Progress, Tagger};
use rustc_hash::FxHashMap;

use crate::find::lower;
use crate::lists::WORDS;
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

    /// Sets the odds of every word. A line that a pack repeats is read once. One that may have a name in lower
    /// case is read a second time, with capitals on those words.
    pub(crate) fn read(&self, texts: &mut [Text]) {
        let (mut inputs, mut known, mut lines) = (Vec::new(), FxHashMap::default(), Vec::new());
        let mut number = |input: Vec<String>| {
            *known.entry(input).or_insert_with_key(|input| {
                inputs.push(input.clone());
                inputs.len() - 1
            })
        };
        for (index, text) in texts.iter_mut().enumerate() {
            for line in text.lines() {
                let Some((input, owners)) = self.prepare(text.text, &mut text.words[line.clone()]) else {
                    continue;
                };
                let mut is_name = vec![false; line.len()];
                lower::candidates(text, line.clone())
                    .into_iter()
                    .flatten()
                    .for_each(|at| is_name[at - line.start] = true);
                let raise = |(part, &owner): (&String, &usize)| {
                    if is_name[owner] { title_case(part) } else { part.clone() }
                };
                let raised = input.iter().zip(&owners).map(raise).collect();
                lines.push((index, line.start, number(input), number(raised), owners));
            }
        }
        let tagged = self.tagger.tag(&inputs);
        for (index, start, input, raised, owners) in lines {
            // Backwards, so that a compound word is left with the odds of its first part.
            for (at, owner) in owners.into_iter().enumerate().rev() {
                let word = &mut texts[index].words[start + owner];
                (word.odds, word.odds_as_name) =
                    (self.odds(&tagged[input][at]), self.odds(&tagged[raised][at]));
            }
        }
    }

    /// Whether the model knows a word, given in lower case, better so than with a capital.
    fn is_ordinary(&self, word: &str) -> bool {
        let tokenizer = self.tagger.tokenizer();
        let rank = |word| tokenizer.id(word).unwrap_or(u32::MAX);
        !tokenizer.is_caseless() && rank(word) < rank(&title_case(word))
    }

    /// Whether a word in lower case is known only as a name, or else is no form of an everyday word.
    fn is_rare(&self, word: &str) -> bool {
        let is_stem = |stem: &str| {
            stem.len() >= 4 && ["", "e", "y"].iter().any(|end| self.is_ordinary(&format!("{stem}{end}")))
        };
        let is_derived = |word: &str| {
            let mut cuts = word.char_indices().map(|(at, _)| word.split_at(at));
            cuts.any(|(start, end)| WORDS.suffixes.has(end) && is_stem(start))
        };
        let has_prefix = word.char_indices().take(6).map(|(at, _)| word.split_at(at)).any(|(start, end)| {
            WORDS.prefixes.has(start) && (end.len() >= 5 && self.is_ordinary(end) || is_derived(end))
        });
        let tokenizer = self.tagger.tokenizer();
        let is_known = |word: &str| tokenizer.id(word).is_some();
        let is_name = is_known(&title_case(word)) && !is_known(word) && !word.ends_with(['s', 'g']);
        !tokenizer.is_caseless()
            && !self.is_ordinary(word)
            && (is_name || !(is_derived(word) || has_prefix || WORDS.endings.ends(word)))
    }

    /// A line as the model should see it, and the word that each part of it comes from.
    fn prepare(&self, text: &str, line: &mut [Word]) -> Option<(Vec<String>, Vec<usize>)> {
        if line.iter().all(|word| !word.is_letters() || word.is_common()) {
            return None;
        }
        let is_all_lower = !line.iter().any(|word| word.is_capital);
        let (mut input, mut owners) = (Vec::new(), Vec::new());
        for (owner, word) in line.iter_mut().enumerate() {
            let written = &text[word.span.range()];
            for part in affiant_encoder::words(written) {
                let part = &written[part];
                let (lower, title) = (part.to_lowercase(), title_case(part));
                word.is_ordinary = self.is_ordinary(&lower);
                word.is_rare |= part.chars().count() > 2
                    && word.is_letters()
                    && !word.is_figure
                    && !word.is_common()
                    && !WORDS.legal_forms.has(&word.key)
                    && self.is_rare(&lower);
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
