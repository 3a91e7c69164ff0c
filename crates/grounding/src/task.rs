//! One question for a model.

use affiant_core::{Error, Span};
use affiant_document::Document;
use serde_json::Value;

use crate::schema::Schema;

/// A part of the message that changes from document to document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    /// Our own words. They are not masked, so nothing from a document may be in them.
    Own(String),
    /// A stretch of the document's text, which is masked before it is sent.
    Quoted(Span),
}

/// One call's worth of a document, and what to do with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    /// The prompt's name and version, such as `declarations_v2`.
    pub name: String,
    /// The part that is the same for every document of a kind. It goes first, so that an endpoint can cache it.
    pub instructions: String,
    /// The shape of the answer.
    pub schema: Schema,
    /// Which document of the pack the pieces quote; 0 for one on its own.
    pub document: usize,
    /// The rest of the message.
    pub pieces: Vec<Piece>,
}

/// How much a model is asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Everything. What the model does not confirm is `unparsed`.
    Model,
    /// Only what the rules could not read, or read with low confidence.
    Hybrid,
}

/// Whatever answers tasks.
pub trait Ask {
    /// An answer that fits the task's schema, with personal details turned back. It may still be untrue.
    fn ask(&mut self, task: &Task) -> Result<Value, Error>;

    /// The same for a task that quotes another document, such as a form's printed text.
    fn ask_about(&mut self, document: &Document, task: &Task) -> Result<Value, Error>;
}

/// The stretches of a span that a person sees on the page. Hidden and struck-out text is never sent.
pub fn visible(document: &Document, span: Span) -> Vec<Span> {
    let (mut spans, mut start) = (Vec::new(), span.start);
    for mark in document.marks_in(span).iter().filter(|mark| mark.style.is_left_out()) {
        spans.push(Span::new(start, mark.span.start));
        start = mark.span.end;
    }
    spans.push(Span::new(start, span.end));
    spans.retain(|span| !span.is_empty());
    spans
}
