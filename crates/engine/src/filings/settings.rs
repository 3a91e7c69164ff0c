//! How filings are read, kept and searched.

use std::path::PathBuf;

use affiant_core::{Error, ErrorCode};
use affiant_filings::{Calibration, Catalogue};

use crate::language_model::LanguageModel;
use crate::notice::Listener;

/// How passages are ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// BM25 and embeddings, and then a reranker.
    #[default]
    Full,
    /// BM25 and the statements, with no model.
    Lexical,
    /// BM25 on the question's own words, as a baseline.
    Plain,
}

/// How filings are read, kept and searched. Start from the default, and set the fields that you need.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FilingSettings {
    /// TOML files of more measures, or of other formulas for the built-in ones.
    pub measures: Vec<PathBuf>,
    /// Where readings, vectors and fitted thresholds are kept. The default is in affiant's cache folder.
    pub index_folder: PathBuf,
    /// Whether readings and vectors are kept there, as they are by default.
    pub keeps_index: bool,
    /// How passages are ranked.
    pub search: Search,
    /// The local embedding model: a Hugging Face name, downloaded once, or a folder.
    pub embeddings: String,
    /// A model at an endpoint that makes the embeddings instead.
    pub remote_embeddings: Option<LanguageModel>,
    /// The local reranker: a Hugging Face name, downloaded once, or a folder.
    pub reranker: String,
    /// Is told of downloads, and of a model that can't be used.
    pub listener: Listener,
}

impl Default for FilingSettings {
    fn default() -> Self {
        Self {
            measures: Vec::new(),
            index_folder: affiant_encoder::cache_dir().join("filings"),
            keeps_index: true,
            search: Search::Full,
            embeddings: Self::DEFAULT_EMBEDDINGS.to_owned(),
            remote_embeddings: None,
            reranker: Self::DEFAULT_RERANKER.to_owned(),
            listener: Listener::default(),
        }
    }
}

impl FilingSettings {
    /// The embedding model that is used unless another is named.
    pub const DEFAULT_EMBEDDINGS: &str = "sentence-transformers/all-MiniLM-L6-v2";
    /// The reranker that is used unless another is named.
    pub const DEFAULT_RERANKER: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";

    pub(super) fn catalogue(&self) -> Result<Catalogue, Error> {
        let mut catalogue = Catalogue::built_in();
        for path in &self.measures {
            crate::named::load_text(path)
                .and_then(|text| catalogue.extend(&text))
                .map_err(|error| Error::new(error.code(), format!("{}: {error}", path.display())))?;
        }
        Ok(catalogue)
    }

    pub(super) fn thresholds_file(&self) -> PathBuf {
        self.index_folder.join("thresholds.json")
    }

    /// The thresholds that the user has fitted.
    pub(super) fn fitted(&self) -> Result<Vec<Calibration>, Error> {
        let path = self.thresholds_file();
        let damaged = |error| {
            Error::new(
                ErrorCode::Corrupt,
                format!("{}: {error}; delete it, and calibrate again", path.display()),
            )
        };
        std::fs::read(&path).map_or(Ok(Vec::new()), |bytes| serde_json::from_slice(&bytes).map_err(damaged))
    }
}
