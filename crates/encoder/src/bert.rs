//! The encoder of BERT and DistilBERT.

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use serde::Deserialize;

use crate::error::Error;
use crate::hub::files::Files;
use crate::hub::names::CONFIG;
use crate::layers::{Linear, Norm, attend};
use crate::weights::Weights;

/// The aliases are DistilBERT's names.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    #[serde(alias = "activation")]
    hidden_act: String,
    #[serde(alias = "dim")]
    hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    vocab_size: usize,
    type_vocab_size: Option<usize>,
    layer_norm_eps: Option<f32>,
}

/// The prefix of a layer's tensors, then the names of the fields of `Layer`, in order.
type Names = [&'static str; 9];
const BERT: Names = [
    "encoder.layer",
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];
const DISTILBERT: Names = [
    "transformer.layer",
    "attention.q_lin",
    "attention.k_lin",
    "attention.v_lin",
    "attention.out_lin",
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.lin2",
    "output_layer_norm",
];
const FEWEST_POSITIONS: usize = 32;

struct Layer {
    projections: [Linear; 3],
    attended: Linear,
    attended_norm: Norm,
    widen: Linear,
    narrow: Linear,
    norm: Norm,
}

/// Turns sequences of token numbers into one vector for each token.
pub struct Encoder {
    width: usize,
    heads: usize,
    words: Vec<f32>,
    /// With the first segment's embedding added, where the model has segments.
    positions: Vec<f32>,
    /// What the second segment's embedding adds to the first's.
    second: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub(crate) fn load(files: &Files, weights: &Weights) -> Result<Self, Error> {
        let config: Config = files.json(CONFIG)?;
        let [prefix, query, key, value, attended, attended_norm, widen, narrow, last_norm] =
            match (&*config.model_type, &*config.hidden_act) {
                ("bert", "gelu") => BERT,
                ("distilbert", "gelu") => DISTILBERT,
                (kind, activation) => {
                    return Err(Error(format!(
                        "it is {kind} with {activation}; only bert and distilbert with gelu can be run"
                    )));
                }
            };
        let (width, inner, heads) =
            (config.hidden_size, config.intermediate_size, config.num_attention_heads);
        if [width, inner].contains(&0)
            || !width.is_multiple_of(heads)
            || config.max_position_embeddings < FEWEST_POSITIONS
        {
            return Err(Error(format!("the sizes in {CONFIG} are impossible")));
        }
        let norm = |name: &str| Norm::load(weights, name, width, config.layer_norm_eps.unwrap_or(1e-12));
        let layer = |index| {
            let name = |part| format!("{prefix}.{index}.{part}");
            let square = |part| Linear::load(weights, &name(part), width, width);
            Ok(Layer {
                projections: [square(query)?, square(key)?, square(value)?],
                attended: square(attended)?,
                attended_norm: norm(&name(attended_norm))?,
                widen: Linear::load(weights, &name(widen), width, inner)?,
                narrow: Linear::load(weights, &name(narrow), inner, width)?,
                norm: norm(&name(last_norm))?,
            })
        };
        let table =
            |name, rows| weights.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        let mut positions = table("position", config.max_position_embeddings)?;
        let mut second = Vec::new();
        if let Some(count) = config.type_vocab_size {
            let segments = table("token_type", count)?;
            second.extend(
                segments.iter().skip(width).zip(&segments).take(width).map(|(own, first)| own - first),
            );
            positions
                .iter_mut()
                .zip(segments.iter().take(width).cycle())
                .for_each(|(sum, more)| *sum += more);
        }
        Ok(Self {
            width,
            heads,
            words: table("word", config.vocab_size)?,
            positions,
            second,
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
        })
    }

    /// The length of a token's vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The most tokens that a sequence may have.
    pub fn longest(&self) -> usize {
        self.positions.len() / self.width
    }

    /// How many different tokens it knows.
    pub fn vocabulary_size(&self) -> usize {
        self.words.len() / self.width
    }

    /// The vectors of every token of every sequence, end to end. Sequences share the large multiplications,
    /// without padding, and don't affect each other.
    ///
    /// # Panics
    /// If a sequence is empty or longer than [`Self::longest`], or has a token that the model lacks.
    pub fn encode(&self, sequences: &[&[u32]]) -> Vec<f32> {
        self.encode_pairs(sequences, usize::MAX)
    }

    /// As [`Self::encode`], where each sequence's tokens after the `first` few are a second text.
    pub(crate) fn encode_pairs(&self, sequences: &[&[u32]], first: usize) -> Vec<f32> {
        let width = self.width;
        let (mut rows, mut positions) = (Vec::new(), Vec::new());
        for sequence in sequences {
            sequence
                .iter()
                .for_each(|&id| rows.extend_from_slice(&self.words[id as usize * width..][..width]));
            let start = positions.len() + first.min(sequence.len()) * width;
            positions.extend_from_slice(&self.positions[..sequence.len() * width]);
            positions[start..]
                .iter_mut()
                .zip(self.second.iter().cycle())
                .for_each(|(sum, more)| *sum += more);
        }
        self.norm.add(&mut rows, &positions);
        for layer in &self.layers {
            let projected = layer.projections.each_ref().map(|projection| projection.apply(&rows));
            let (mut mixed, mut at) = (vec![0.0; rows.len()], 0);
            for sequence in sequences {
                let own = at..at + sequence.len() * width;
                at = own.end;
                attend(projected.each_ref().map(|all| &all[own.clone()]), width, self.heads, &mut mixed[own]);
            }
            layer.attended_norm.add(&mut rows, &layer.attended.apply(&mixed));
            let mut wide = layer.widen.apply(&rows);
            Gelu {}.map_mut(&mut wide);
            layer.norm.add(&mut rows, &layer.narrow.apply(&wide));
        }
        rows
    }
}
