//! From a file to its declarations.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, ErrorCode};
use affiant_declarations::{KnownForm, LongSheet, Profile, Settings};
use affiant_document::{Document, Opened};

use super::reading::{Extracted, Reading, without_cover_notes};
use crate::isolation::Isolation;
use crate::opener::Opener;
use crate::reader::{Found, Reader};
use crate::unreadable::Unreadable;

/// Reads declarations. One extractor can serve many threads.
#[derive(Debug, Clone, Default)]
pub struct Extractor {
    settings: Settings,
    pub(super) opener: Opener,
    pub(super) reader: Reader,
    pub(super) jobs: Option<NonZeroUsize>,
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    crate::guard::guarded("this file", work)
}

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
        let forms = self.opener.open(source, bytes).into_iter().map(form);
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

    /// Whether forms are learned, as they are unless a profile is named.
    pub(super) fn learns(&self) -> bool {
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
        self.opener = self.opener.isolate(isolation);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn opening_with(self, opener: Opener) -> Self {
        Self { opener, ..self }
    }

    /// What reads the forms.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// How many files [`extract`](Self::extract) reads at once. The default is one for each core.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Reads a file. There is at least one result: one for each declaration in it, or one that says why there is none.
    pub fn extract_path(&self, path: impl AsRef<Path>) -> Vec<Extracted> {
        let source = path.as_ref().to_string_lossy();
        match affiant_document::load(path.as_ref()) {
            Ok(bytes) => self.extract_bytes(&source, &bytes),
            Err(error) => vec![Err(Unreadable::new(&source, error))],
        }
    }

    /// Reads a file's content, as [`extract_path`](Self::extract_path) does. `source` names it in the results.
    pub fn extract_bytes(&self, source: &str, bytes: &[u8]) -> Vec<Extracted> {
        self.read_bytes(source, bytes).into_iter().map(|reading| reading.result).collect()
    }

    /// The same results, each with its document.
    #[doc(hidden)]
    pub fn read_bytes(&self, source: &str, bytes: &[u8]) -> Vec<Reading> {
        self.read_opened(source, self.opener.open(source, bytes))
    }

    /// The results for parts of a file that are already open.
    #[doc(hidden)]
    pub fn read_opened(&self, source: &str, parts: Vec<Opened>) -> Vec<Reading> {
        self.read_parts(source, &parts.into_iter().map(Part::from).collect::<Vec<_>>())
    }

    /// How a document is read, if it is a long sheet of responses and no model is to read it.
    #[doc(hidden)]
    pub fn long_sheet(&self, document: &Document) -> Option<LongSheet> {
        guarded(|| Ok(LongSheet::of(document, &self.settings))).ok()?.filter(|_| !self.reader.has_model())
    }

    /// The results for a few hundred of that sheet's rows.
    #[doc(hidden)]
    pub fn read_step(
        &self,
        sheet: &LongSheet,
        step: usize,
        document: &Document,
        sha256: &str,
    ) -> Vec<Extracted> {
        match guarded(|| Ok(sheet.read(step, document, sha256, &self.settings))) {
            Ok(declarations) => declarations.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(Unreadable::new(document.source.file(), error))],
        }
    }

    pub(super) fn read_parts(&self, source: &str, parts: &[Part]) -> Vec<Reading> {
        without_cover_notes(parts.iter().flat_map(|it| self.read_part(source, it, &self.reader)).collect())
    }

    /// The results for a file that is one long sheet of responses, a step at a time.
    pub(super) fn read_in_steps<'e>(
        &'e self,
        parts: &[Part],
    ) -> Option<impl Iterator<Item = Vec<Extracted>> + Send + use<'e>> {
        let [Part { name: None, sha256, document: Ok(document) }] = parts else { return None };
        let (sheet, sha256, document) = (self.long_sheet(document)?, sha256.clone(), Arc::clone(document));
        Some((0..sheet.steps()).map(move |step| self.read_step(&sheet, step, &document, &sha256)))
    }

    /// The same without the language model.
    pub(super) fn read_by_rules(&self, source: &str, parts: &[Part]) -> Vec<Reading> {
        without_cover_notes(
            parts.iter().flat_map(|it| self.read_part(source, it, &Reader::rules())).collect(),
        )
    }

    /// The bodies of the requests that reading a file would make to the reader's model, for each of the file's parts.
    /// Nothing is sent.
    #[cfg(feature = "models")]
    pub fn requests(&self, path: impl AsRef<Path>) -> Vec<Result<Vec<serde_json::Value>, Unreadable>> {
        let (source, parts) = self.opener.open_input(&Ok(path.as_ref().into()));
        let of = |Opened { part, document, .. }| {
            let requests = document.and_then(|it| guarded(|| self.reader.requests(&it, &self.settings)));
            requests.map_err(|error| Unreadable::new(&source, error).in_part(part))
        };
        parts.map_or_else(
            |error| vec![Err(Unreadable::new(&source, error))],
            |it| it.into_iter().map(of).collect(),
        )
    }

    /// Refuses a document that could not be read within the memory limit.
    fn admit(&self, document: &Document, reader: &Reader) -> Result<(), Error> {
        match self.opener.isolation.as_ref().map(|it| it.admit(document.source.text())) {
            Some(Err(error)) if reader.has_model() || LongSheet::of(document, &self.settings).is_none() => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn read_part(&self, source: &str, opened: &Part, reader: &Reader) -> Vec<Reading> {
        let Part { name, sha256, document } = opened;
        let reading = |Found { result, part, calls }| {
            let unreadable = |error| {
                let part =
                    name.iter().cloned().chain(part).reduce(|outer, inner| format!("{outer} > {inner}"));
                Unreadable::new(source, error).in_part(part)
            };
            let result = result.map(|it| it.within(name.as_deref())).map_err(unreadable);
            Reading { document: document.clone().ok(), within: name.clone(), result, calls }
        };
        let read = |document: Arc<Document>| {
            guarded(|| {
                self.admit(&document, reader)
                    .and_then(|()| reader.declarations(&document, sha256, &self.settings))
            })
        };
        let failed = |error| vec![Found { result: Err(error), part: None, calls: None }];
        document.clone().and_then(read).unwrap_or_else(failed).into_iter().map(reading).collect()
    }
}

/// An open part of a file, whose document its readings share.
#[derive(Debug)]
pub(super) struct Part {
    name: Option<String>,
    sha256: String,
    document: Result<Arc<Document>, Error>,
}

impl From<Opened> for Part {
    fn from(Opened { part, sha256, document }: Opened) -> Self {
        Part { name: part, sha256, document: document.map(Arc::new) }
    }
}
