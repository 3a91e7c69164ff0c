//! The flags that say how filings are kept and searched.

use std::path::PathBuf;

use affiant_core::Error;
use affiant_engine::{FilingSettings, Filings};
use clap::{Args, ValueEnum};

use super::model::ModelArgs;
use crate::progress;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Search {
    /// BM25 and embeddings, and then a reranker
    Full,
    /// BM25 and the statements, with no model
    Lexical,
    /// BM25 on the question's own words, as a baseline
    Plain,
}

#[derive(Args, Clone)]
pub(crate) struct SearchArgs {
    /// How passages are ranked
    #[arg(long, value_enum, default_value_t = Search::Full)]
    search: Search,
    /// The embedding model: a Hugging Face name, downloaded once, a folder, or its name at --embeddings-url
    #[arg(long, value_name = "NAME|DIR", default_value = FilingSettings::DEFAULT_EMBEDDINGS)]
    pub(crate) embeddings: String,
    /// An OpenAI-compatible endpoint that makes the embeddings instead
    #[arg(long, value_name = "URL")]
    pub(crate) embeddings_url: Option<String>,
    /// The reranker: a Hugging Face name, downloaded once, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = FilingSettings::DEFAULT_RERANKER)]
    pub(crate) reranker: String,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Filings")]
pub(crate) struct FilingArgs {
    /// More measures, or other formulas for the built-in ones; may be repeated
    #[arg(long, value_name = "FILE.toml")]
    measures: Vec<PathBuf>,
    /// Where readings, vectors and fitted thresholds are kept [default: in affiant's cache folder]
    #[arg(long, value_name = "DIR", env = "AFFIANT_INDEX")]
    index_dir: Option<PathBuf>,
    /// Keep nothing of the filings, and read them afresh
    #[arg(long)]
    no_index: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl FilingArgs {
    /// No filings yet. The error is a mistake in the call.
    pub(crate) fn filings(&self, model: &ModelArgs) -> Result<Filings, Error> {
        let (SearchArgs { search, embeddings, embeddings_url, reranker }, mut settings) =
            (self.search.clone(), FilingSettings::default());
        let url = embeddings_url.filter(|_| search == Search::Full);
        settings.remote_embeddings = url.map(|url| model.at(&url, &embeddings)).transpose()?;
        settings.search = match search {
            Search::Full => affiant_engine::Search::Full,
            Search::Lexical => affiant_engine::Search::Lexical,
            Search::Plain => affiant_engine::Search::Plain,
        };
        (settings.embeddings, settings.reranker, settings.measures) =
            (embeddings, reranker, self.measures.clone());
        settings.index_folder = self.index_dir.clone().unwrap_or(settings.index_folder);
        (settings.keeps_index, settings.listener) = (!self.no_index, progress::listener());
        Filings::new(settings)
    }
}
