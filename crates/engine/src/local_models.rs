//! The three small models that run on this machine, and whether each is ready.

use affiant_encoder::{Embedder, Files, Hub, Reranker, Tagger};

use crate::notice::Listener;

/// What a local model is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    /// Finding names and places, for masking.
    Names,
    /// Embedding passages and questions.
    Embeddings,
    /// Reranking passages.
    Reranking,
}

/// Whether a local model can be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Readiness {
    /// It loads.
    Ready,
    /// It is yet to be downloaded.
    Absent,
    /// The cached file of this name is something else, such as a proxy's block page.
    Impostor(String),
    /// It can't be had or loaded, for this reason.
    Failed(String),
}

impl Job {
    /// What the model does, as in "ranks passages".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Names => "finds names for masking",
            Self::Embeddings => "finds passages by meaning",
            Self::Reranking => "ranks passages",
        }
    }

    /// The files of a model, by its Hugging Face name or its folder.
    pub(crate) fn fetch(self, name: &str, listener: &Listener) -> Result<Files, affiant_encoder::Error> {
        listener.downloading(name, self.describe(), |progress| Hub::from_env().get(name, progress))
    }

    /// Loads a model as this job would.
    pub fn check(self, name: &str, may_download: bool, listener: &Listener) -> Readiness {
        let hub = Hub::from_env();
        if let Some(file) = hub.impostor(name).filter(|_| !may_download) {
            return Readiness::Impostor(file.to_string());
        }
        if !may_download && hub.would_download(name) {
            return Readiness::Absent;
        }
        let loaded = self.fetch(name, listener).and_then(|files| match self {
            Self::Names => Tagger::load(&files).map(drop),
            Self::Embeddings => Embedder::load(&files, false).map(drop),
            Self::Reranking => Reranker::load(&files).map(drop),
        });
        loaded.map_or_else(|error| Readiness::Failed(error.to_string()), |()| Readiness::Ready)
    }
}
