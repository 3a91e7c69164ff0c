//! Documents with their personal details replaced by tokens, as a language model is sent them.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::path::Path;

use affiant_core::{Error, Span};
use affiant_document::Document;
use affiant_mask::Masked;
use serde::{Deserialize, Serialize};

use crate::batch::{self, Progress};
use crate::files::{self, Input};
use crate::isolation::Isolation;
use crate::local_models::Job;
use crate::notice::Listener;
use crate::opener::Opener;
use crate::unreadable::Unreadable;

/// How personal details are found. Start from the default, and set the fields that you need.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MaskSettings {
    /// The local model that finds names and places: a Hugging Face name, downloaded once, or a folder. With `None`
    /// only patterns are used, which miss most names and places in running text.
    pub ner_model: Option<String>,
    /// Is told of that download.
    pub listener: Listener,
}

impl Default for MaskSettings {
    fn default() -> Self {
        Self { ner_model: Some(Self::DEFAULT_NER_MODEL.to_owned()), listener: Listener::default() }
    }
}

impl MaskSettings {
    /// The model that is used unless another is named.
    pub const DEFAULT_NER_MODEL: &str = affiant_mask::DEFAULT_NER_MODEL;

    pub(crate) fn load(&self) -> Result<affiant_mask::Masker, Error> {
        let Some(name) = &self.ner_model else { return Ok(affiant_mask::Masker::patterns_only()) };
        self.listener.downloading(name, Job::Names.describe(), |progress| {
            affiant_mask::Masker::with_ner(name, progress)
        })
    }
}

/// One document, masked. It serialises to the JSON that `affiant mask` prints.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaskedText {
    /// The path that was given for the file.
    pub source: String,
    /// Which part of the file this is, where the file holds several.
    pub part: Option<String>,
    /// What a model would be sent.
    pub text: String,
    /// What was hidden.
    pub spans: Vec<MaskedSpan>,
}

/// One personal detail. Its offsets count Unicode scalar values in the document's own [`Text`](crate::Text).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaskedSpan {
    /// Where it starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// What kind of detail it is.
    pub kind: String,
    /// What stands in its place.
    pub token: String,
}

/// Hides personal details. One masker can serve many threads.
pub struct Masker {
    masker: affiant_mask::Masker,
    opener: Opener,
    jobs: Option<NonZeroUsize>,
}

/// One document of a file.
struct Part {
    source: String,
    name: Option<String>,
    document: Result<Document, Error>,
}

fn masked_text(masked: &Masked, index: usize, document: &Document) -> (String, Vec<MaskedSpan>) {
    let source = &document.source;
    let spans = masked.spans(index).iter().map(|it| MaskedSpan {
        start: source.char_offset(it.span.start),
        end: source.char_offset(it.span.end),
        kind: it.kind.as_str().to_owned(),
        token: it.token.clone(),
    });
    (masked.excerpt(index, Span::new(0, source.text().len())), spans.collect())
}

impl Masker {
    /// Loads the model that the settings name, which may download it.
    pub fn new(settings: &MaskSettings) -> Result<Self, Error> {
        Ok(Self { masker: settings.load()?, opener: Opener::new(), jobs: None })
    }

    /// Parses binary formats in child processes.
    #[must_use]
    pub fn isolate(self, isolation: Isolation) -> Self {
        Self { opener: self.opener.isolate(isolation), ..self }
    }

    /// How many files are read at once. The default is one for each core.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Masks files, and the files in folders. Each file has tokens of its own.
    pub fn mask(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<Result<MaskedText, Unreadable>> {
        let mut all = Vec::new();
        let Ok(()) = self.mask_each(paths, |results, _| {
            all.extend(results);
            Ok::<_, Infallible>(())
        });
        all
    }

    /// The same, with each file's results handed to `take` in order. An error from `take` ends the work.
    pub fn mask_each<E: Send>(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        take: impl FnMut(Vec<Result<MaskedText, Unreadable>>, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let work = |input: &Input| self.mask_parts(self.open(input));
        batch::with_progress(&files::expand(paths), batch::threads(self.jobs), work, take)
    }

    /// Gives all the files one set of tokens, and hides in each what was found in any. `opened` is told as each is opened.
    pub fn mask_together<E: Send>(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        mut opened: impl FnMut(Progress) -> Result<(), E> + Send,
    ) -> Result<Vec<Result<MaskedText, Unreadable>>, E> {
        let mut parts = Vec::new();
        let gather = |more, progress| {
            parts.extend(more);
            opened(progress)
        };
        batch::with_progress(&files::expand(paths), batch::threads(self.jobs), |it| self.open(it), gather)?;
        Ok(self.mask_parts(parts))
    }

    fn open(&self, input: &Input) -> Vec<Part> {
        match self.opener.open_input(input) {
            (source, Ok(parts)) => parts
                .into_iter()
                .map(|it| Part { source: source.clone(), name: it.part, document: it.document })
                .collect(),
            (source, Err(error)) => vec![Part { source, name: None, document: Err(error) }],
        }
    }

    /// Masks the parts with one set of tokens.
    fn mask_parts(&self, parts: Vec<Part>) -> Vec<Result<MaskedText, Unreadable>> {
        let documents: Vec<&Document> = parts.iter().filter_map(|it| it.document.as_ref().ok()).collect();
        let (masked, mut done) = (crate::guard::guarded("this file", || self.masker.mask(&documents)), 0);
        let result = |Part { source, name, document }| {
            let text = document.and_then(|document| {
                done += 1;
                Ok(masked_text(masked.as_ref().map_err(Error::clone)?, done - 1, &document))
            });
            match text {
                Ok((text, spans)) => Ok(MaskedText { source, part: name, text, spans }),
                Err(error) => Err(Unreadable::new(&source, error).in_part(name)),
            }
        };
        parts.into_iter().map(result).collect()
    }
}
