//! Loads what the heads of all models stand on.

use crate::bert::Encoder;
use crate::error::Error;
use crate::hub::files::Files;
use crate::hub::names::VOCABULARY;
use crate::tokenizer::Tokenizer;
use crate::weights::Weights;

/// The parts that every model has, and its weights for the head.
pub(crate) fn load(files: &Files) -> Result<(Tokenizer, Encoder, Weights), Error> {
    let (tokenizer, weights) = (Tokenizer::load(files)?, Weights::load(files)?);
    let encoder = Encoder::load(files, &weights)?;
    if tokenizer.size() > encoder.vocabulary_size() {
        return Err(Error(format!("{VOCABULARY} has more tokens than the weights have")));
    }
    Ok((tokenizer, encoder, weights))
}
