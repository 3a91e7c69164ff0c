//! affiant's readers, as the [`Engine`] of a register.

mod learner;
mod recent;
mod routing;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use affiant_core::{Error, ErrorCode};
use affiant_declarations::ReadBy;
use affiant_document::{Likeness, Opened};
use affiant_engine::{Extractor, Filings, LanguageModel, Opener, Reader, batch, guarded};
use affiant_filings::{Answer, Entry, Index, Origin};
use affiant_packs::{Identity, Input};

use self::learner::Learner;
use self::recent::Recent;
use self::routing::{Router, wrong};
use crate::engine::{Engine, Found, How, Original, PackReading, Part};
use crate::form::Form;
use crate::text::Text;

/// What is said of a reader that needs a language model where there is none.
pub const NO_MODEL: &str = "this reader needs --base-url and --model, because there is no default endpoint";

/// Reads a register's files with affiant's own readers.
pub struct Readers {
    opener: Opener,
    /// The model that is configured, whichever reader is asked for.
    model: Option<LanguageModel>,
    /// What answers questions, where any are taken.
    asked: Option<Filings>,
    learner: Learner,
    jobs: Option<NonZeroUsize>,
    routers: Recent<How, Router>,
    filings: Recent<(String, String), Entry>,
}

impl Readers {
    /// Readers that open `jobs` files at once, or one for each core. `model` serves any reading that asks for one.
    pub fn new(opener: Opener, model: Option<LanguageModel>, jobs: Option<NonZeroUsize>) -> Self {
        let mut learner = Learner::new(opener.clone());
        learner.threads = batch::threads(jobs);
        Self { opener, model, asked: None, learner, jobs, routers: Recent::new(), filings: Recent::new() }
    }

    /// Takes questions about the register's filings too, with the measures and models of `asked`.
    #[must_use]
    pub fn answering(self, asked: Filings) -> Self {
        Self { asked: Some(asked), ..self }
    }

    /// The language model that is configured.
    pub fn model(&self) -> Option<&LanguageModel> {
        self.model.as_ref()
    }

    /// How many files are read at once with these settings.
    pub(crate) fn threads(&self, how: &How) -> usize {
        self.router(how).map_or(self.learner.threads, |it| it.reader.threads(self.jobs))
    }

    /// The forms, besides those that are known, that some files on the disk show.
    pub(crate) fn learn_from(&self, paths: &[&Path], known: &[Form]) -> Result<Vec<Form>, Error> {
        self.learner.round(paths, known)
    }

    fn router(&self, how: &How) -> Result<Arc<Router>, Error> {
        self.routers.get(how, || {
            let choice =
                how.reader.as_deref().map_or(Ok(ReadBy::Rules), |it| serde_json::from_value(it.into()));
            let choice = choice.map_err(|_| wrong("a reader is rules, model or hybrid"))?;
            Router::new(
                how,
                &self.opener,
                Reader::chosen(choice, self.model.as_ref()).ok_or_else(|| wrong(NO_MODEL))?,
            )
        })
    }

    fn opened(&self, file: &Original) -> Opened {
        let mut parts = self.opener.open(&file.name, &file.bytes);
        // A file that can no longer be opened at all has one part, which is the reason.
        let at = parts
            .iter()
            .position(|it| it.part == file.part)
            .or(parts.iter().position(|it| it.document.is_err()));
        let absent = || Opened {
            part: file.part.clone(),
            sha256: file.sha256.clone(),
            document: Err(Error::new(ErrorCode::Empty, "the file has no such part")),
        };
        at.map_or_else(absent, |at| parts.swap_remove(at))
    }
}

impl Engine for Readers {
    fn check(&self, how: &How) -> Result<(), Error> {
        match how.period.as_deref() {
            Some(period) if !(1..=40).contains(&period.trim().chars().count()) => {
                Err(wrong("a period has 1 to 40 characters"))
            }
            _ => self.router(how).map(drop),
        }
    }

    fn read(&self, name: &str, bytes: &[u8], how: &How) -> Vec<Part> {
        match self.router(how) {
            Ok(router) => {
                let opened =
                    self.learner.kept.take(name, bytes).unwrap_or_else(|| self.opener.open(name, bytes));
                router.read_file(name, opened, how.kind, affiant_document::is_mail(bytes))
            }
            Err(error) => vec![Part {
                name: None,
                text: None,
                found: vec![Found::Failure(None, error)],
                replies: Vec::new(),
            }],
        }
    }

    fn open(&self, name: &str, bytes: &[u8]) -> Vec<Part> {
        let part = |it: Opened| Part {
            name: it.part,
            text: it.document.as_ref().ok().map(Text::of),
            found: vec![Found::Attachment],
            replies: Vec::new(),
        };
        self.opener.open(name, bytes).into_iter().map(part).collect()
    }

    fn blank(&self, name: &str, bytes: &[u8]) -> Result<Form, Error> {
        Ok(Form::from(&Extractor::new().opening_with(self.opener.clone()).form_of_blank(name, bytes)?))
    }

    fn form_of(&self, file: &Original) -> Result<Form, Error> {
        let document = self.opened(file).document?;
        guarded("this sheet", || Ok(Form::from(&affiant_declarations::from_blank(&document)?)))
    }

    fn learn(&self, files: &[Original], known: &[Form]) -> Vec<Form> {
        self.learner.learn(files, known)
    }

    fn is_on(&self, file: &Original, forms: &[Form]) -> bool {
        self.learner.is_on(file, forms)
    }

    fn read_pack(&self, source: &str, files: &[Original], how: &How) -> Result<PackReading, Error> {
        let input = |file: &Original| {
            let Opened { part, sha256, document } = self.opened(file);
            Input { file: file.name.clone(), part, sha256: Some(sha256), document }
        };
        let (router, inputs) = (self.router(how)?, files.iter().map(input).collect::<Vec<_>>());
        let (pack, calls) = router.packs.read_opened(source, &inputs);
        let document = |it: &Input| match &it.document {
            Ok(document) => (Some(Text::of(document)), router.packs.identify(document)),
            Err(_) => (None, Identity::default()),
        };
        Ok(PackReading {
            pack: pack?,
            documents: inputs.iter().map(document).collect(),
            replies: calls.cached,
        })
    }

    fn draw(&self, file: &Original, page: u32, width: u32) -> Result<Vec<u8>, Error> {
        self.opener.draw(&file.bytes, Likeness { part: file.part.clone(), page, width })
    }

    fn ask(&self, question: &str, filings: &[Original], how: &How) -> Result<Answer, Error> {
        let (router, asked) =
            (self.router(how)?, self.asked.as_ref().ok_or_else(|| wrong("this command takes no questions"))?);
        // Nothing of a filing is indexed on disk, so deleting it from the register leaves nothing.
        let entry = |file: &Original| {
            let read = || {
                Index::default()
                    .entry(&Origin::stored(&file.name, &file.sha256), None, || self.opened(file).document)
            };
            self.filings.get(&(file.name.clone(), file.sha256.clone()), || guarded("this filing", read))
        };
        let entries: Vec<Arc<Entry>> = filings.iter().map(entry).collect::<Result<_, _>>()?;
        asked.ask_of(question, &entries.iter().map(|it| &**it).collect::<Vec<_>>(), &router.reader)
    }
}
