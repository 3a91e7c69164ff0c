//! The models that rank passages, wherever they run.

use affiant_core::Error;

/// Gives texts vectors that point the same way when they mean the same.
pub trait Embed: Sync {
    /// What stored vectors are kept under. It changes whenever they would.
    fn key(&self) -> String;
    /// A vector for each text, which is a question or a passage.
    fn embed(&self, texts: &[String], is_question: bool) -> Result<Vec<Vec<f32>>, Error>;
}

/// Reads a question beside each passage.
pub trait Rerank: Sync {
    /// The log-odds that each passage answers the question.
    fn scores(&self, question: &str, passages: &[String]) -> Vec<f32>;
}

/// The models that can be had.
#[derive(Default)]
pub struct Models {
    /// With its name.
    pub embedder: Option<(String, Box<dyn Embed + Send>)>,
    /// With its name.
    pub reranker: Option<(String, Box<dyn Rerank + Send>)>,
}

impl Models {
    /// What an answer says ranked its passages, and what a threshold is stored under.
    pub fn name(&self) -> String {
        let names = [self.embedder.as_ref().map(|it| &it.0), self.reranker.as_ref().map(|it| &it.0)];
        names.into_iter().flatten().fold("bm25".to_owned(), |all, name| format!("{all} + {name}"))
    }
}
