//! Fetches BERT-family models and runs them on the CPU.
//!
//! [`Hub`] gives a model's [`Files`]. [`Tokenizer`] and [`Encoder`] turn words into vectors, and know nothing
//! of what the vectors are for. [`Tagger`] labels words, [`Embedder`] gives a text one vector, and [`Reranker`]
//! scores a passage against a question.

mod bert;
mod hub;
mod layers;
mod proxy;
mod ranking;
mod tagger;
mod tokenizer;
mod weights;

use std::fmt;

pub use crate::bert::Encoder;
pub use crate::hub::{Files, Hub, Progress, cache_dir};
pub use crate::proxy::{is_loopback, proxy_for};
pub use crate::ranking::{Embedder, Reranker};
pub use crate::tagger::Tagger;
pub use crate::tokenizer::{Tokenizer, words};

/// Why a model could not be had or used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The parts that every model has, and its weights for the head.
fn load(files: &Files) -> Result<(Tokenizer, Encoder, weights::Weights), Error> {
    let (tokenizer, weights) = (Tokenizer::load(files)?, weights::Weights::load(files)?);
    let encoder = Encoder::load(files, &weights)?;
    if tokenizer.size() > encoder.vocabulary_size() {
        return Err(Error(format!("{} has more tokens than the weights have", hub::VOCABULARY)));
    }
    Ok((tokenizer, encoder, weights))
}

/// How every HTTPS connection is secured. The system's roots are used, since bundled ones fail behind a company's proxy.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the other provider adds minutes to every build"
)]
pub fn tls() -> ureq::tls::TlsConfig {
    ureq::tls::TlsConfig::builder()
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .build()
}
