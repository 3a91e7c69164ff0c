//! From a file to its declarations.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, ErrorCode};
use affiant_declarations::model::{self, Mode, Structures};
use affiant_declarations::{Declaration, KnownForm, LongSheet, Profile, Settings};
use affiant_document::{Document, Opened};
use affiant_model::{Model, Usage};
use serde::Serialize;
use serde_json::Value;

use crate::isolation::{Isolation, open_here};
use crate::round::Round;

/// Reads declarations. One extractor can serve many threads.
#[derive(Debug, Clone, Default)]
pub struct Extractor {
    settings: Settings,
    isolation: Option<Isolation>,
    model: Option<(Model, Mode)>,
    structures: Structures,
}

/// A file, or a part of one, that gave no declaration. It serialises to the error line of `affiant extract`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Unreadable {
    source: String,
    part: Option<String>,
    error: Error,
}

impl Unreadable {
    #[doc(hidden)]
    pub fn new(source: &str, error: Error) -> Self {
        Self { source: source.to_owned(), part: None, error }
    }

    /// The path or name that was given for the file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Which part of the file failed, where the file holds several.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The cause.
    pub fn error(&self) -> &Error {
        &self.error
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.part {
            Some(part) => write!(f, "{} ({part}): {}", self.source, self.error),
            None => write!(f, "{}: {}", self.source, self.error),
        }
    }
}

impl std::error::Error for Unreadable {}

impl Extractor {
    /// An extractor that recognises each form's profile by itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every form with this profile.
    #[must_use]
    pub fn profile(mut self, profile: Profile) -> Self {
        self.settings.profile = Some(profile);
        self
    }

    /// Adds a form as it was before anyone filled it in. Returns on it may be in any format.
    pub fn blank(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let form =
            self.form_of_blank(&path.as_ref().to_string_lossy(), &affiant_document::load(path.as_ref())?)?;
        Ok(self.with_forms([form]))
    }

    /// The form of the first document in a file that has one.
    #[doc(hidden)]
    pub fn form_of_blank(&self, source: &str, bytes: &[u8]) -> Result<KnownForm, Error> {
        let form = |part: Opened| guarded(|| affiant_declarations::from_blank(&part.document?));
        let forms = self.open(source, bytes).into_iter().map(form);
        forms.reduce(Result::or).unwrap_or_else(|| Err(Error::new(ErrorCode::Empty, "the file is empty")))
    }

    /// Adds forms that returns may be on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_forms(mut self, forms: impl IntoIterator<Item = KnownForm>) -> Self {
        self.settings.forms.extend(forms);
        self
    }

    #[doc(hidden)]
    pub fn forms(&self) -> &[KnownForm] {
        &self.settings.forms
    }

    /// Takes files as one round, and learns each form of which they have three or more returns. The files are
    /// opened on `threads` threads.
    pub fn round<'p>(&self, paths: impl IntoIterator<Item = &'p Path>, threads: usize) -> Round<'p> {
        Round::new(self, paths.into_iter().collect(), threads)
    }

    /// Whether forms are learned, as they are unless a profile is named.
    pub(crate) fn learns(&self) -> bool {
        self.settings.profile.is_none()
    }

    /// Whether a document is on no form that is known so far.
    #[doc(hidden)]
    pub fn needs_round(&self, document: &Document) -> bool {
        guarded(|| Ok(affiant_declarations::needs_round(document, &self.settings))).unwrap_or(false)
    }

    /// This extractor with the forms that some documents show, besides those that it has.
    #[doc(hidden)]
    #[must_use]
    pub fn learning_from(&self, documents: &[&Document]) -> Self {
        let strays: Vec<&Document> =
            documents.iter().copied().filter(|it| documents.len() > 1 && self.needs_round(it)).collect();
        let mut learning = self.clone();
        for form in &mut learning.settings.forms {
            *form = guarded(|| Ok(affiant_declarations::dated_by(form, documents)))
                .unwrap_or_else(|_| form.clone());
        }
        learning.with_forms(guarded(|| Ok(affiant_declarations::learn(&strays))).unwrap_or_default())
    }

    pub(crate) fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// The order of day and month, for a form that does not show it.
    #[must_use]
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.settings.date_order = Some(order);
        self
    }

    /// What a bare `$` means. The default is the profile's currency, or else US dollars.
    #[must_use]
    pub fn dollar(mut self, currency: Currency) -> Self {
        self.settings.dollar = Some(currency);
        self
    }

    /// Parses binary formats in child processes. Without this, a parser's hang or crash is the caller's own.
    #[must_use]
    pub fn isolate(mut self, isolation: Isolation) -> Self {
        self.isolation = Some(isolation);
        self
    }

    /// Reads a file. There is at least one result: one for each declaration in it, or one that says why there is none.
    pub fn extract_path(&self, path: impl AsRef<Path>) -> Vec<Result<Declaration, Unreadable>> {
        let source = path.as_ref().to_string_lossy();
        match affiant_document::load(path.as_ref()) {
            Ok(bytes) => self.extract_bytes(&source, &bytes),
            Err(error) => vec![Err(Unreadable::new(&source, error))],
        }
    }

    /// Reads a file's content, as [`extract_path`](Self::extract_path) does. `source` names it in the results.
    pub fn extract_bytes(&self, source: &str, bytes: &[u8]) -> Vec<Result<Declaration, Unreadable>> {
        self.read_bytes(source, bytes).into_iter().map(|reading| reading.result).collect()
    }

    /// The same results, each with its document.
    #[doc(hidden)]
    pub fn read_bytes(&self, source: &str, bytes: &[u8]) -> Vec<Reading> {
        self.read_opened(source, self.open(source, bytes))
    }

    /// The results for parts of a file that are already open.
    #[doc(hidden)]
    pub fn read_opened(&self, source: &str, parts: Vec<Opened>) -> Vec<Reading> {
        self.read_parts(source, &parts.into_iter().map(Part::from).collect::<Vec<_>>())
    }

    /// How a document is read, if it is a long sheet of responses and no model is to read it.
    #[doc(hidden)]
    pub fn long_sheet(&self, document: &Document) -> Option<LongSheet> {
        guarded(|| Ok(LongSheet::of(document, &self.settings))).ok()?.filter(|_| self.model.is_none())
    }

    /// The results for a few hundred of that sheet's rows.
    #[doc(hidden)]
    pub fn read_step(
        &self,
        sheet: &LongSheet,
        step: usize,
        document: &Document,
        sha256: &str,
    ) -> Vec<Result<Declaration, Unreadable>> {
        match guarded(|| Ok(sheet.read(step, document, sha256, &self.settings))) {
            Ok(declarations) => declarations.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(Unreadable::new(document.source.file(), error))],
        }
    }

    pub(crate) fn read_parts(&self, source: &str, parts: &[Part]) -> Vec<Reading> {
        without_cover_notes(
            parts.iter().flat_map(|it| self.read_part(source, it, self.model.as_ref())).collect(),
        )
    }

    /// The results for a file that is one long sheet of responses, a step at a time.
    pub(crate) fn read_in_steps<'e>(
        &'e self,
        parts: &[Part],
    ) -> Option<impl Iterator<Item = Vec<Result<Declaration, Unreadable>>> + Send + use<'e>> {
        let [Part { name: None, sha256, document: Ok(document) }] = parts else { return None };
        let (sheet, sha256, document) = (self.long_sheet(document)?, sha256.clone(), Arc::clone(document));
        Some((0..sheet.steps()).map(move |step| self.read_step(&sheet, step, &document, &sha256)))
    }

    /// The same without the language model.
    pub(crate) fn read_by_rules(&self, source: &str, parts: &[Part]) -> Vec<Reading> {
        without_cover_notes(parts.iter().flat_map(|it| self.read_part(source, it, None)).collect())
    }

    /// Has a language model read as well as the rules.
    #[doc(hidden)]
    #[must_use]
    pub fn consult(mut self, model: Model, mode: Mode) -> Self {
        self.model = Some((model, mode));
        self
    }

    /// The bodies of the requests that reading a file would make, for each of its parts. Nothing is sent.
    #[doc(hidden)]
    pub fn requests(&self, source: &str, bytes: &[u8]) -> Vec<Result<Vec<Value>, Unreadable>> {
        let of = |Opened { part, document, .. }| {
            let requests = document.and_then(|document| {
                let Some((model, mode)) = &self.model else { return Ok(Vec::new()) };
                let (tasks, documents) =
                    (guarded(|| model::tasks(&document, &self.settings, *mode))?, [&document]);
                let mut session = model.session(&documents);
                let request = |(task, other): &(_, Option<Document>)| match other {
                    Some(other) => model.session(&[other]).request(task),
                    None => session.request(task),
                };
                tasks.iter().map(request).collect()
            });
            requests.map_err(|error| Unreadable { source: source.to_owned(), part, error })
        };
        self.open(source, bytes).into_iter().map(of).collect()
    }

    pub(crate) fn open(&self, source: &str, bytes: &[u8]) -> Vec<Opened> {
        match &self.isolation {
            Some(isolation) => isolation.open(source, bytes),
            None => open_here(source, bytes),
        }
    }

    fn read_part(&self, source: &str, opened: &Part, model: Option<&(Model, Mode)>) -> Vec<Reading> {
        let Part { name: part, sha256, document } = opened;
        let reading = |result: Result<Declaration, Error>, inner: Option<String>, calls| {
            let unreadable = |error| {
                let part =
                    part.iter().cloned().chain(inner).reduce(|outer, inner| format!("{outer} > {inner}"));
                Unreadable { source: source.to_owned(), part, error }
            };
            let result = result.map(|it| it.within(part.as_deref())).map_err(unreadable);
            Reading { document: document.clone().ok(), within: part.clone(), result, calls }
        };
        let read = |document: Arc<Document>| match model {
            None => {
                let declarations = affiant_declarations::read(&document, sha256, &self.settings)?;
                Ok(declarations.into_iter().map(|it| reading(Ok(it), None, None)).collect())
            }
            Some((model, mode)) => {
                let documents = [&*document];
                model::read(
                    (&document, sha256),
                    &self.settings,
                    (*mode, &self.structures),
                    &mut model.session(&documents),
                    |it, session| {
                        let (usage, replies) = session.take_log();
                        reading(
                            it.result,
                            it.part,
                            Some(Box::new(Calls {
                                usage,
                                replies,
                                kept: session.take_kept(),
                                ungrounded: it.ungrounded,
                            })),
                        )
                    },
                )
            }
        };
        let admit =
            |document: &Document| match self.isolation.as_ref().map(|it| it.admit(document.source.text())) {
                Some(Err(error)) if model.is_some() || LongSheet::of(document, &self.settings).is_none() => {
                    Err(error)
                }
                _ => Ok(()),
            };
        let readings =
            document.clone().and_then(|document| guarded(|| admit(&document).and_then(|()| read(document))));
        readings.unwrap_or_else(|error| vec![reading(Err(error), None, None)])
    }
}

/// An open part of a file, whose document its readings share.
#[derive(Debug)]
pub(crate) struct Part {
    name: Option<String>,
    sha256: String,
    document: Result<Arc<Document>, Error>,
}

impl From<Opened> for Part {
    fn from(Opened { part, sha256, document }: Opened) -> Self {
        Part { name: part, sha256, document: document.map(Arc::new) }
    }
}

/// What a language model was paid for one result, and what it said.
#[doc(hidden)]
#[derive(Debug)]
pub struct Calls {
    pub usage: Usage,
    pub replies: Vec<String>,
    pub kept: Vec<std::path::PathBuf>,
    pub ungrounded: Option<Value>,
}

/// A result, with the document that it was read from if that could be opened.
#[doc(hidden)]
#[derive(Debug)]
pub struct Reading {
    pub document: Option<Arc<Document>>,
    /// The part of the file that the document is.
    pub within: Option<String>,
    pub result: Result<Declaration, Unreadable>,
    pub calls: Option<Box<Calls>>,
}

impl Reading {
    pub(crate) fn failed(failure: Unreadable) -> Self {
        Reading { document: None, within: None, result: Err(failure), calls: None }
    }

    pub fn part(&self) -> Option<&str> {
        self.result.as_ref().map_or_else(Unreadable::part, Declaration::part)
    }
}

/// Drops an e-mail's own text where one of its attachments is a declaration, unless the text declares something too.
fn without_cover_notes(mut readings: Vec<Reading>) -> Vec<Reading> {
    let is_declaration = |it: &&Reading| it.result.is_ok() || it.calls.is_some();
    let declared: Vec<String> =
        readings.iter().filter(is_declaration).filter_map(|it| it.part().map(Into::into)).collect();
    let is_cover_note = |reading: &Reading| {
        let mail = reading.part().and_then(|part| part.strip_suffix(affiant_document::MESSAGE));
        let mail = mail.filter(|mail| mail.is_empty() || mail.ends_with(" > "));
        let adds_nothing = match &reading.result {
            Ok(declaration) => declaration.rows().iter().all(|row| row.absence().is_some()),
            Err(failure) => failure.error.code() == ErrorCode::NotADeclaration,
        };
        let is_attachment =
            |part: &String, mail: &str| part.starts_with(mail) && Some(part.as_str()) != reading.part();
        adds_nothing && mail.is_some_and(|mail| declared.iter().any(|part| is_attachment(part, mail)))
    };
    readings.retain(|reading| !is_cover_note(reading));
    readings
}

/// Turns a panic into an error, so that a bug costs one file.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let failed = |_| {
        Err(Error::new(ErrorCode::Internal, "affiant failed on this file, which is a bug; please report it"))
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed)
}
