//! The only way from a document to an endpoint, and so the one place where it is masked.

use std::fmt;
use std::sync::{Arc, LazyLock};

use affiant_core::{Error, Span};
use affiant_document::Document;
use affiant_grounding::{Ask, Piece, Task};
use affiant_mask::{Masked, Masker};
use serde_json::Value;

use crate::client::{Client, Log};
use crate::usage::Usage;

type Loader = Box<dyn FnOnce() -> Result<Masker, Error> + Send>;

/// Whether personal details are hidden from the endpoint.
pub enum Masking {
    /// They are sent as they are.
    Off,
    /// The masker is loaded when it is first needed. If it can't be, nothing is sent.
    On(Box<LazyLock<Result<Masker, Error>, Loader>>),
}

impl Masking {
    /// Masking by whatever `load` gives.
    pub fn on(load: impl FnOnce() -> Result<Masker, Error> + Send + 'static) -> Self {
        Self::On(Box::new(LazyLock::new(Box::new(load))))
    }
}

impl fmt::Debug for Masking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Off) { "Off" } else { "On" })
    }
}

/// A language model, with what is hidden from it. Clones share one client.
#[derive(Debug, Clone)]
pub struct Model(Arc<(Client, Masking)>);

impl Model {
    /// A model behind a client.
    pub fn new(client: Client, masking: Masking) -> Self {
        Self(Arc::new((client, masking)))
    }

    /// Its client.
    pub fn client(&self) -> &Client {
        &self.0.0
    }

    fn mask(&self, documents: &[&Document]) -> Result<Option<Masked>, Error> {
        let Masking::On(masker) = &self.0.1 else { return Ok(None) };
        (***masker).as_ref().map_err(Error::clone)?.mask(documents).map(Some)
    }

    /// A vector for each text, from the endpoint's `/embeddings`.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let documents: Vec<Document> = texts.iter().cloned().map(affiant_document::plain).collect();
        let sent: Vec<String> = match self.mask(&documents.iter().collect::<Vec<_>>())? {
            Some(masked) => (0..texts.len()).map(|at| masked.excerpt(at, Span::new(0, usize::MAX))).collect(),
            None => texts.to_vec(),
        };
        self.client().embed(&sent)
    }

    /// Starts on one document, or on the documents of a pack, which then share their tokens.
    pub fn session<'a>(&'a self, documents: &'a [&'a Document]) -> Session<'a> {
        Session { model: self, documents, masked: None, log: Log::default() }
    }
}

/// The tasks about one document or pack.
pub struct Session<'a> {
    model: &'a Model,
    documents: &'a [&'a Document],
    masked: Option<Masked>,
    log: Log,
}

impl Session<'_> {
    fn content(&mut self, task: &Task) -> Result<String, Error> {
        if self.masked.is_none() {
            self.masked = self.model.mask(self.documents)?;
        }
        let text = |piece: &Piece| match (piece, &self.masked) {
            (Piece::Own(words), _) => words.clone(),
            (Piece::Quoted(span), Some(masked)) => masked.excerpt(task.document, *span),
            (Piece::Quoted(span), None) => self.documents[task.document].source.slice(*span).to_owned(),
        };
        Ok(task.pieces.iter().map(text).collect())
    }

    /// The body of the request that a task would make. Nothing is sent.
    pub fn request(&mut self, task: &Task) -> Result<Value, Error> {
        let content = self.content(task)?;
        Ok(self.model.client().first_request(task, &content))
    }

    /// What was used, and the replies as they came, since this was last asked.
    pub fn take_log(&mut self) -> (Usage, Vec<String>) {
        (std::mem::take(&mut self.log.usage), std::mem::take(&mut self.log.replies))
    }

    /// The files in which replies were cached since this was last asked, so that they can be deleted.
    pub fn take_kept(&mut self) -> Vec<std::path::PathBuf> {
        std::mem::take(&mut self.log.kept)
    }
}

fn unmask(value: &mut Value, masked: &Masked) {
    match value {
        Value::String(text) => *text = masked.unmask(text),
        Value::Array(items) => items.iter_mut().for_each(|item| unmask(item, masked)),
        Value::Object(fields) => fields.values_mut().for_each(|field| unmask(field, masked)),
        _ => {}
    }
}

impl Ask for Session<'_> {
    fn ask(&mut self, task: &Task) -> Result<Value, Error> {
        let content = self.content(task)?;
        let mut answer = self.model.client().answer(task, &content, &mut self.log)?;
        self.masked.iter().for_each(|masked| unmask(&mut answer, masked));
        Ok(answer)
    }

    fn ask_about(&mut self, document: &Document, task: &Task) -> Result<Value, Error> {
        let documents = [document];
        let mut other = Session { log: std::mem::take(&mut self.log), ..self.model.session(&documents) };
        let answer = other.ask(task);
        self.log = other.log;
        answer
    }
}
