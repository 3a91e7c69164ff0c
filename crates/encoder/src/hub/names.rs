//! The names of a model's files.

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub(crate) const VOCABULARY: &str = "vocab.txt";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(super) const NEEDED: [&str; 4] = [CONFIG, TOKENIZER_CONFIG, VOCABULARY, WEIGHTS];
pub(super) const RECORD: &str = "affiant-model.json";
