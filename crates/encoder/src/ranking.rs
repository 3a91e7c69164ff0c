//! The two heads that rank passages: sentence embeddings, and a cross-encoder.

use crate::bert::Encoder;
use crate::error::Error;
use crate::hub::files::Files;
use crate::layers::Linear;
use crate::load::load;
use crate::tokenizer::{Tokenizer, words};

/// These models were trained on texts no longer than this, and the rest of a longer one is not seen.
const LONGEST_TEXT: usize = 256;
const LONGEST_QUESTION: usize = 64;

fn tokens(tokenizer: &Tokenizer, text: &str, most: usize) -> Vec<u32> {
    words(text).into_iter().flat_map(|word| tokenizer.pieces(&text[word])).take(most).collect()
}

/// Gives a text one vector, so that texts of like meaning point the same way.
pub struct Embedder {
    tokenizer: Tokenizer,
    encoder: Encoder,
    uses_first_token: bool,
}

impl Embedder {
    /// Reads a model. The vector is the mean of the tokens' own, or the first token's as BGE models want.
    pub fn load(files: &Files, uses_first_token: bool) -> Result<Self, Error> {
        let (tokenizer, encoder, _) = load(files)?;
        Ok(Self { tokenizer, encoder, uses_first_token })
    }

    /// The text's vector, which is not normalised.
    pub fn embed(&self, text: &str) -> Vec<f32> {
        let ([open, close], width) = (self.tokenizer.frame(), self.encoder.width());
        let own = tokens(&self.tokenizer, text, LONGEST_TEXT.min(self.encoder.longest()) - 2);
        let rows = self.encoder.encode(&[&[&[open], &own[..], &[close]].concat()]);
        let mut sum = vec![0.0; width];
        for row in rows.chunks(width).take(if self.uses_first_token { 1 } else { usize::MAX }) {
            sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        sum
    }
}

/// Reads a question and a passage together, and says how well one answers the other.
pub struct Reranker {
    tokenizer: Tokenizer,
    encoder: Encoder,
    pooler: Linear,
    head: Linear,
}

impl Reranker {
    /// Reads a BERT model for sequence classification with one label.
    pub fn load(files: &Files) -> Result<Self, Error> {
        let (tokenizer, encoder, weights) = load(files)?;
        let width = encoder.width();
        let pooler = Linear::load(&weights, "pooler.dense", width, width)?;
        Ok(Self { tokenizer, encoder, pooler, head: Linear::load(&weights, "classifier", width, 1)? })
    }

    /// The log-odds that the passage answers the question.
    pub fn score(&self, question: &str, passage: &str) -> f32 {
        let ([open, close], longest) = (self.tokenizer.frame(), LONGEST_TEXT.min(self.encoder.longest()));
        let asked = tokens(&self.tokenizer, question, LONGEST_QUESTION.min(longest / 2));
        let own = tokens(&self.tokenizer, passage, longest - asked.len() - 3);
        let pair = [&[open], &asked[..], &[close], &own[..], &[close]].concat();
        let rows = self.encoder.encode_pairs(&[&pair], asked.len() + 2);
        let pooled: Vec<f32> =
            self.pooler.apply(&rows[..self.encoder.width()]).into_iter().map(f32::tanh).collect();
        self.head.apply(&pooled)[0]
    }
}
