//! The models that rank passages: local ones, or an endpoint for the embeddings.

use affiant::Error;
use affiant_encoder::{Embedder, Files, Hub, Reranker};
use affiant_filings::{Embed, Models, Rerank};
use affiant_model::Model;
use clap::{Args, ValueEnum};

use crate::model::ModelArgs;
use crate::output::plain;
use crate::{batch, progress, say};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Search {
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
    pub(super) search: Search,
    /// The embedding model: a Hugging Face name, downloaded once, a folder, or its name at --embeddings-url
    #[arg(long, value_name = "NAME|DIR", default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    pub(crate) embeddings: String,
    /// An OpenAI-compatible endpoint that makes the embeddings instead
    #[arg(long, value_name = "URL")]
    pub(crate) embeddings_url: Option<String>,
    /// The reranker: a Hugging Face name, downloaded once, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = "cross-encoder/ms-marco-MiniLM-L6-v2")]
    pub(crate) reranker: String,
}

fn on_all_cores<T: Send>(texts: &[String], work: impl Fn(&String) -> T + Sync) -> Vec<T> {
    let mut results = Vec::new();
    let _ = batch::in_order(texts, batch::threads(None), work, |result| {
        results.push(result);
        Ok(())
    });
    results
}

struct Local {
    model: Embedder,
    key: String,
    /// What the model wants before a passage, and before a question.
    prefixes: [&'static str; 2],
}

impl Embed for Local {
    fn key(&self) -> String {
        self.key.clone()
    }

    fn embed(&self, texts: &[String], is_question: bool) -> Result<Vec<Vec<f32>>, Error> {
        Ok(on_all_cores(texts, |text| {
            self.model.embed(&format!("{}{text}", self.prefixes[usize::from(is_question)]))
        }))
    }
}

struct Remote(Model);

impl Embed for Remote {
    fn key(&self) -> String {
        let endpoint = self.0.client().endpoint();
        format!("{} at {}", endpoint.model, endpoint.host())
    }

    fn embed(&self, texts: &[String], _: bool) -> Result<Vec<Vec<f32>>, Error> {
        self.0.embed(texts)
    }
}

struct Cross(Reranker);

impl Rerank for Cross {
    fn scores(&self, question: &str, passages: &[String]) -> Vec<f32> {
        on_all_cores(passages, |passage| self.0.score(question, passage))
    }
}

/// A model by its name, or a notice of why it can't be had.
fn local<T>(
    name: &str,
    job: &str,
    load: impl FnOnce(&Files) -> Result<T, affiant_encoder::Error>,
) -> Option<(String, T)> {
    let files = progress::downloading(name, job, |progress| Hub::from_env().get(name, progress));
    let model = files.and_then(|files| load(&files));
    let model = model
        .inspect_err(|cause| say(plain(&format!("notice: {name}, which {job}, can't be used: {cause}"))));
    Some((name.to_owned(), model.ok()?))
}

impl SearchArgs {
    pub(crate) const EMBEDDER_JOB: &str = "finds passages by meaning";
    pub(crate) const RERANKER_JOB: &str = "ranks passages";

    pub(super) fn connect(&self, model: &ModelArgs) -> Result<Option<Model>, String> {
        let url = self.embeddings_url.as_ref().filter(|_| self.search == Search::Full);
        url.map(|url| model.at(url, &self.embeddings)).transpose().map_err(str::to_owned)
    }

    pub(super) fn load(&self, remote: Option<Model>) -> Models {
        if self.search != Search::Full {
            return Models::default();
        }
        let name = self.embeddings.to_lowercase();
        let embedder = |files: &Files| {
            let prefixes = match () {
                () if name.contains("bge-") => {
                    ["", "Represent this sentence for searching relevant passages: "]
                }
                () if name.contains("e5-") => ["passage: ", "query: "],
                () => ["", ""],
            };
            let model = Embedder::load(files, name.contains("bge-"))?;
            Ok(Box::new(Local { model, key: format!("{name} {}", files.identity()?), prefixes })
                as Box<dyn Embed + Send>)
        };
        let models = Models {
            embedder: match remote {
                Some(model) => Some((self.embeddings.clone(), Box::new(Remote(model)))),
                None => local(&self.embeddings, Self::EMBEDDER_JOB, embedder),
            },
            reranker: local(&self.reranker, Self::RERANKER_JOB, |files| {
                Ok(Box::new(Cross(Reranker::load(files)?)) as Box<dyn Rerank + Send>)
            }),
        };
        if models.embedder.is_none() && models.reranker.is_none() {
            say("notice: with no model, passages are found by their words alone");
        }
        models
    }
}
