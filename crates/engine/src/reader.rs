//! What reads a document: the built-in rules, a language model, or both.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant_core::Error;
use affiant_declarations::{Declaration, Settings};
use affiant_document::Document;
use affiant_packs::{Input, Pack};
use serde_json::Value;
#[cfg(feature = "models")]
use {
    crate::language_model::LanguageModel,
    affiant_declarations::ReadBy,
    affiant_declarations::model::{self, Structures},
    affiant_grounding::Mode,
    affiant_model::Session,
};

use crate::batch;

/// What reads documents. The default is the built-in reader, which works offline.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    /// The model, how much it is asked, and what it has said of each form's questions.
    #[cfg(feature = "models")]
    model: Option<(LanguageModel, Mode, Structures)>,
}

/// What a language model was paid for one result, and what it said.
#[derive(Debug, Default)]
pub struct Calls {
    /// The calls and tokens.
    #[cfg(feature = "models")]
    pub usage: affiant_model::Usage,
    /// The replies as they came.
    pub replies: Vec<String>,
    /// The files in which they were cached.
    pub cached: Vec<PathBuf>,
    /// The model's own answer, before grounding.
    pub ungrounded: Option<Value>,
}

/// One declaration of a document, or why there is none.
pub(crate) struct Found {
    pub(crate) result: Result<Declaration, Error>,
    /// Which declarant's part of the document failed.
    pub(crate) part: Option<String>,
    pub(crate) calls: Option<Box<Calls>>,
}

/// The documents of a pack that could be opened.
#[cfg(feature = "models")]
pub(crate) fn readable(inputs: &[Input]) -> Vec<&Document> {
    inputs.iter().filter_map(|input| input.document.as_ref().ok()).collect()
}

impl Reader {
    /// The built-in reader.
    pub fn rules() -> Self {
        Self::default()
    }

    /// How many requests the model takes at once, if there is one.
    fn concurrency(&self) -> Option<usize> {
        #[cfg(feature = "models")]
        return self.language_model().map(|it| it.endpoint().concurrency);
        #[cfg(not(feature = "models"))]
        None
    }

    #[doc(hidden)]
    pub fn has_model(&self) -> bool {
        self.concurrency().is_some()
    }

    /// Threads that wait for an endpoint use no core, so there are enough to keep it busy.
    #[doc(hidden)]
    pub fn threads(&self, jobs: Option<NonZeroUsize>) -> usize {
        batch::threads(jobs).max(self.concurrency().filter(|_| jobs.is_none()).unwrap_or(1))
    }

    pub(crate) fn declarations(
        &self,
        document: &Document,
        sha256: &str,
        settings: &Settings,
    ) -> Result<Vec<Found>, Error> {
        #[cfg(feature = "models")]
        if let Some((model, mode, structures)) = &self.model {
            let found = |it: model::Consulted, session: &mut Session| Found {
                result: it.result,
                part: it.part,
                calls: Some(Box::new(Calls { ungrounded: it.ungrounded, ..Calls::take(session) })),
            };
            let documents = [document];
            let mut session = model.session(&documents);
            return model::read((document, sha256), settings, (*mode, structures), &mut session, found);
        }
        let declarations = affiant_declarations::read(document, sha256, settings)?;
        Ok(declarations.into_iter().map(|it| Found { result: Ok(it), part: None, calls: None }).collect())
    }

    pub(crate) fn pack(
        &self,
        source: &str,
        inputs: &[Input],
        settings: &affiant_packs::Settings,
    ) -> (Result<Pack, Error>, Calls) {
        let read = |model: Option<(affiant_grounding::Mode, &mut dyn affiant_grounding::Ask)>| {
            crate::guard::guarded("this pack", || affiant_packs::read(source, inputs, settings, model))
        };
        #[cfg(feature = "models")]
        if let Some((model, mode, _)) = &self.model {
            let documents = readable(inputs);
            let mut session = model.session(&documents);
            return (read(Some((*mode, &mut session))), Calls::take(&mut session));
        }
        (read(None), Calls::default())
    }
}

#[cfg(feature = "models")]
impl Calls {
    /// What a session has used since this was last asked.
    fn take(session: &mut Session) -> Self {
        let (usage, replies) = session.take_log();
        Self { usage, replies, cached: session.take_kept(), ungrounded: None }
    }
}

#[cfg(feature = "models")]
impl Reader {
    /// A language model reads everything, and is held to the document's own words.
    pub fn model(model: &LanguageModel) -> Self {
        Self { model: Some((model.clone(), Mode::Model, Structures::default())) }
    }

    /// The built-in reader reads first, and a language model reads only what it is unsure of.
    pub fn hybrid(model: &LanguageModel) -> Self {
        Self { model: Some((model.clone(), Mode::Hybrid, Structures::default())) }
    }

    /// The reader that `--reader` names. There is none if it needs a model and none is given.
    pub fn chosen(choice: ReadBy, model: Option<&LanguageModel>) -> Option<Self> {
        match choice {
            ReadBy::Model => model.map(Self::model),
            ReadBy::Hybrid => model.map(Self::hybrid),
            _ => Some(Self::rules()),
        }
    }

    /// Its language model, if it has one.
    pub fn language_model(&self) -> Option<&LanguageModel> {
        self.consulted().map(|it| it.0)
    }

    pub(crate) fn consulted(&self) -> Option<(&LanguageModel, Mode)> {
        self.model.as_ref().map(|(model, mode, _)| (model, *mode))
    }

    /// The bodies of the requests that reading a declaration would make. Nothing is sent.
    pub(crate) fn requests(&self, document: &Document, settings: &Settings) -> Result<Vec<Value>, Error> {
        let Some((model, mode)) = self.consulted() else { return Ok(Vec::new()) };
        let (tasks, documents) = (model::tasks(document, settings, mode)?, [document]);
        let mut session = model.session(&documents);
        let request = |(task, other): &(_, Option<Document>)| match other {
            Some(other) => model.session(&[other]).request(task),
            None => session.request(task),
        };
        tasks.iter().map(request).collect()
    }

    /// The same for a pack.
    pub(crate) fn pack_requests(
        &self,
        inputs: &[Input],
        settings: &affiant_packs::Settings,
    ) -> Result<Vec<Value>, Error> {
        let Some((model, mode)) = self.consulted() else { return Ok(Vec::new()) };
        let documents = readable(inputs);
        let mut session = model.session(&documents);
        affiant_packs::tasks(inputs, settings, mode).iter().map(|task| session.request(task)).collect()
    }
}
