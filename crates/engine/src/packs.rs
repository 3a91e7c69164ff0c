//! From the files of a pack to its one record.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use affiant_core::Error;
use affiant_core::date::{Date, DateOrder};
use affiant_document::{Document, Opened};
use affiant_packs::{Identity, Input, Pack, Schema, Settings};

use crate::batch::{self, Progress};
use crate::files;
use crate::isolation::Isolation;
use crate::opener::Opener;
use crate::reader::{Calls, Reader};
use crate::unreadable::Unreadable;

/// Merges the documents of a pack into one cited record. One pack reader can serve many threads.
#[derive(Debug, Clone)]
pub struct PackReader {
    settings: Settings,
    opener: Opener,
    reader: Reader,
    jobs: Option<NonZeroUsize>,
}

/// What came of one pack in a batch.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PackReading {
    /// The record, or why there is none.
    pub result: Result<Pack, Unreadable>,
    /// The files that could not be opened.
    pub unreadable: Vec<Unreadable>,
    /// The files that are no documents, such as `.json` ones.
    pub skipped: Vec<PathBuf>,
}

impl Default for PackReader {
    fn default() -> Self {
        Self::new(Schema::named("uk-motor").expect("it is built in"))
    }
}

impl PackReader {
    /// A reader of the packs that a schema describes. The default reader has `uk-motor`.
    pub fn new(schema: Schema) -> Self {
        let settings = Settings { schema, as_of: None, date_order: None };
        Self { settings, opener: Opener::new(), reader: Reader::rules(), jobs: None }
    }

    /// Of two schedules, takes the one in force on this day, and not the later.
    #[must_use]
    pub fn as_of(mut self, day: Date) -> Self {
        self.settings.as_of = Some(day);
        self
    }

    /// The order of day and month, where neither the document nor the schema says.
    #[must_use]
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.settings.date_order = Some(order);
        self
    }

    /// Parses binary formats in child processes.
    #[must_use]
    pub fn isolate(self, isolation: Isolation) -> Self {
        Self { opener: self.opener.isolate(isolation), ..self }
    }

    /// What reads the documents.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// How many packs are read at once. The default is one for each core.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Reads one pack, from its folder or its files. A file that can't be read is listed in the pack with its error.
    pub fn read(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Pack, Unreadable> {
        self.reading(&paths.into_iter().map(|it| it.as_ref().to_owned()).collect::<Vec<_>>()).result
    }

    /// Reads several packs, and hands each to `take` in order. An error from `take` ends the work.
    pub fn read_each<E: Send>(
        &self,
        packs: &[Vec<PathBuf>],
        take: impl FnMut(PackReading, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        batch::with_progress(packs, self.reader.threads(self.jobs), |paths| self.reading(paths), take)
    }

    /// The bodies of the requests that reading a pack would make to the reader's model. Nothing is sent.
    #[cfg(feature = "models")]
    pub fn requests(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Vec<serde_json::Value>, Error> {
        self.reader.pack_requests(&self.open(paths).0, &self.settings)
    }

    fn reading(&self, paths: &[PathBuf]) -> PackReading {
        let (source, (inputs, skipped)) =
            (paths.first().map(|it| it.to_string_lossy()).unwrap_or_default(), self.open(paths));
        let unreadable = |it: &Input| {
            Some(Unreadable::new(&it.file, it.document.as_ref().err()?.clone()).in_part(it.part.clone()))
        };
        PackReading {
            result: self.read_opened(&source, &inputs).0.map_err(|error| Unreadable::new(&source, error)),
            unreadable: inputs.iter().filter_map(unreadable).collect(),
            skipped,
        }
    }

    /// The files of a pack, opened, and the names of those that are no documents.
    pub(crate) fn open(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> (Vec<Input>, Vec<PathBuf>) {
        let (mut documents, mut skipped) = (Vec::new(), Vec::new());
        for input in files::expand(paths) {
            if let Some(path) = input.as_deref().ok().filter(|path| files::is_data(path)) {
                skipped.push(path.to_owned());
                continue;
            }
            match self.opener.open_input(&input) {
                (file, Ok(parts)) => {
                    documents.extend(parts.into_iter().map(|Opened { part, sha256, document }| Input {
                        file: file.clone(),
                        part,
                        sha256: Some(sha256),
                        document,
                    }))
                }
                (file, Err(error)) => {
                    documents.push(Input { file, part: None, sha256: None, document: Err(error) })
                }
            }
        }
        (documents, skipped)
    }

    /// The record of documents that are already open, with what a model used and said.
    #[doc(hidden)]
    pub fn read_opened(&self, source: &str, inputs: &[Input]) -> (Result<Pack, Error>, Calls) {
        self.reader.pack(source, inputs, &self.settings)
    }

    /// What ties a document to the others of its pack.
    #[doc(hidden)]
    pub fn identify(&self, document: &Document) -> Identity {
        affiant_packs::identify(document, &self.settings)
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

/// The packs that some paths stand for. Each folder is one, unless files are named too: then all are one pack.
pub fn packs_among(paths: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    match paths.iter().all(|path| path.is_dir()) {
        true => paths.iter().map(|path| vec![path.clone()]).collect(),
        false => vec![paths.to_vec()],
    }
}

/// The packs inside some folders: each folder or file in them is one.
pub fn packs_inside(folders: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let inside = |folder: &PathBuf| {
        let mut paths: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let has_folders = paths.iter().any(|path| path.is_dir());
        paths.retain(|path| !path.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.')));
        paths.retain(|path| {
            path.is_dir()
                || !has_folders
                || path.extension().is_some_and(|it| {
                    ["pdf", "zip", "eml"].iter().any(|ending| it.eq_ignore_ascii_case(ending))
                })
        });
        paths.sort();
        if paths.is_empty() { vec![folder.clone()] } else { paths }
    };
    folders.iter().flat_map(inside).map(|path| vec![path]).collect()
}
