//! Fetches BERT-family models and runs them on the CPU.
//!
//! [`Hub`] gives a model's [`Files`]. [`Tokenizer`] and [`Encoder`] turn words into vectors, and know nothing
//! of what the vectors are for. [`Tagger`] labels words, [`Embedder`] gives a text one vector, and [`Reranker`]
//! scores a passage against a question. [`tls()`] and [`proxy_for`] serve every request that affiant makes.
//!
//! A model is given by its name on the hub, or by its folder. This folder holds only what a tokenizer needs:
//!
//! ```
//! use affiant_encoder::{Hub, Tokenizer};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("tokenizer_config.json"), "{}")?;
//! std::fs::write(folder.path().join("vocab.txt"), "[UNK]\n[CLS]\n[SEP]\ntrust\n##ee\n")?;
//!
//! let files = Hub::from_env().get(&folder.path().to_string_lossy(), &|_, _, _| {})?;
//! assert_eq!(Tokenizer::load(&files)?.pieces("Trustee"), [3, 4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod bert;
mod cache;
mod error;
mod hub;
mod layers;
mod load;
mod proxy;
mod ranking;
mod tagger;
mod tls;
mod tokenizer;
mod weights;

pub use crate::bert::Encoder;
pub use crate::cache::cache_dir;
pub use crate::error::Error;
pub use crate::hub::Hub;
pub use crate::hub::download::Progress;
pub use crate::hub::files::Files;
pub use crate::proxy::{is_loopback, proxy_for};
pub use crate::ranking::{Embedder, Reranker};
pub use crate::tagger::Tagger;
pub use crate::tls::{cryptography, tls};
pub use crate::tokenizer::{Tokenizer, words};
