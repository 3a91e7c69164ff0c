//! The models that rank passages: local ones, or an endpoint for the embeddings.

use affiant_core::Error;
use affiant_encoder::{Embedder, Files, Reranker};
use affiant_filings::{Embed, Models, Rerank};

use super::settings::{FilingSettings, Search};
use crate::batch;
use crate::language_model::LanguageModel;
use crate::local_models::Job;
use crate::notice::{Listener, Notice};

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
        Ok(batch::map(texts, batch::threads(None), |text| {
            self.model.embed(&format!("{}{text}", self.prefixes[usize::from(is_question)]))
        }))
    }
}

struct Remote(LanguageModel);

impl Embed for Remote {
    fn key(&self) -> String {
        format!("{} at {}", self.0.name(), self.0.host())
    }

    fn embed(&self, texts: &[String], _: bool) -> Result<Vec<Vec<f32>>, Error> {
        self.0.embed(texts)
    }
}

struct Cross(Reranker);

impl Rerank for Cross {
    fn scores(&self, question: &str, passages: &[String]) -> Vec<f32> {
        batch::map(passages, batch::threads(None), |passage| self.0.score(question, passage))
    }
}

/// A model by its name, or a notice of why it can't be had.
fn local<T>(
    name: &str,
    job: Job,
    listener: &Listener,
    load: impl FnOnce(&Files) -> Result<T, affiant_encoder::Error>,
) -> Option<(String, T)> {
    let model = job.fetch(name, listener).and_then(|files| load(&files)).inspect_err(|cause| {
        listener.tell(Notice::Message(&format!("{name}, which {}, can't be used: {cause}", job.describe())));
    });
    Some((name.to_owned(), model.ok()?))
}

pub(super) fn load(settings: &FilingSettings) -> Models {
    if settings.search != Search::Full {
        return Models::default();
    }
    let (name, listener) = (settings.embeddings.to_lowercase(), &settings.listener);
    let embedder = |files: &Files| {
        let prefixes = match () {
            () if name.contains("bge-") => ["", "Represent this sentence for searching relevant passages: "],
            () if name.contains("e5-") => ["passage: ", "query: "],
            () => ["", ""],
        };
        let model = Embedder::load(files, name.contains("bge-"))?;
        Ok(Box::new(Local { model, key: format!("{name} {}", files.identity()?), prefixes })
            as Box<dyn Embed + Send>)
    };
    let models = Models {
        embedder: match &settings.remote_embeddings {
            Some(model) => Some((model.name().to_owned(), Box::new(Remote(model.clone())))),
            None => local(&settings.embeddings, Job::Embeddings, listener, embedder),
        },
        reranker: local(&settings.reranker, Job::Reranking, listener, |files| {
            Ok(Box::new(Cross(Reranker::load(files)?)) as Box<dyn Rerank + Send>)
        }),
    };
    if models.embedder.is_none() && models.reranker.is_none() {
        listener.tell(Notice::Message("with no model, passages are found by their words alone"));
    }
    models
}
