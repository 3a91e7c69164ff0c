//! Token classification: a label for each word, however long the text.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use crate::bert::Encoder;
use crate::error::Error;
use crate::hub::files::Files;
use crate::hub::names::CONFIG;
use crate::layers::{Linear, softmax};
use crate::load::load;
use crate::tokenizer::Tokenizer;

/// Taggers are trained on sentences, and miss more in longer sequences.
const WINDOW: usize = 160;
/// About this many tokens go through the encoder together.
const BATCH: usize = 512;

#[derive(Deserialize)]
struct Config {
    #[serde(default)]
    id2label: BTreeMap<usize, String>,
}

/// A stretch of one text's tokens, framed for the encoder.
struct Window {
    text: usize,
    tokens: Vec<u32>,
    /// The positions at which the words that this window answers for start.
    starts: Vec<usize>,
}

/// Gives each word the probability of each label.
pub struct Tagger {
    tokenizer: Tokenizer,
    encoder: Encoder,
    head: Linear,
    labels: Vec<String>,
}

impl Tagger {
    /// Reads a model for token classification.
    pub fn load(files: &Files) -> Result<Self, Error> {
        let labels: Vec<String> = files.json::<Config>(CONFIG)?.id2label.into_values().collect();
        if labels.is_empty() {
            return Err(Error("it has no labels, so it is not for token classification".to_owned()));
        }
        let (tokenizer, encoder, weights) = load(files)?;
        let head = Linear::load(&weights, "classifier", encoder.width(), labels.len())?;
        Ok(Self { tokenizer, encoder, head, labels })
    }

    /// The model's labels, such as `B-PER`.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The model's tokenizer.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// For each word of each text, a probability for each of the [`Self::labels`].
    pub fn tag(&self, texts: &[Vec<String>]) -> Vec<Vec<Vec<f32>>> {
        let mut windows = texts.iter().enumerate().flat_map(|(text, words)| self.windows(text, words));
        let mut tagged = vec![Vec::new(); texts.len()];
        loop {
            let (mut batch, mut size) = (Vec::new(), 0);
            while size < BATCH
                && let Some(window) = windows.next()
            {
                size += window.tokens.len();
                batch.push(window);
            }
            if batch.is_empty() {
                return tagged;
            }
            let sequences: Vec<&[u32]> = batch.iter().map(|window| &*window.tokens).collect();
            let mut scores = self.head.apply(&self.encoder.encode(&sequences));
            scores.chunks_mut(self.labels.len()).for_each(softmax);
            let mut rows = scores.chunks(self.labels.len());
            for window in batch {
                let own: Vec<&[f32]> = rows.by_ref().take(window.tokens.len()).collect();
                tagged[window.text].extend(window.starts.iter().map(|&at| own[at].to_vec()));
            }
        }
    }

    fn windows(&self, text: usize, words: &[String]) -> Vec<Window> {
        let (mut tokens, mut starts) = (Vec::new(), Vec::new());
        for word in words {
            starts.push(tokens.len());
            tokens.extend(self.tokenizer.pieces(word));
        }
        let [open, close] = self.tokenizer.frame();
        let window = |(seen, own): (Range<usize>, Range<usize>)| {
            let [first, last] = [own.start, own.end].map(|edge| starts.partition_point(|&at| at < edge));
            let starts = starts[first..last].iter().map(|at| at - seen.start + 1).collect();
            Window { text, tokens: [&[open], &tokens[seen], &[close]].concat(), starts }
        };
        stretches(tokens.len(), WINDOW.min(self.encoder.longest() - 2)).into_iter().map(window).collect()
    }
}

/// What each window sees, and the part that it answers for, which has context on both sides.
fn stretches(length: usize, size: usize) -> Vec<(Range<usize>, Range<usize>)> {
    let (margin, mut done, mut stretches) = (size / 8, 0_usize, Vec::new());
    while done < length {
        let start = done.saturating_sub(margin);
        let end = length.min(start + size);
        let own = done..if end == length { end } else { end - margin };
        done = own.end;
        stretches.push((start..end, own));
    }
    stretches
}
