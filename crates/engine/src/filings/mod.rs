//! Answers questions about company filings.

mod ranking;
mod settings;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use affiant_filings::{
    About, Answer, Asker, Calibration, Catalogue, Consult, Embed, Entry, Index, Models, Origin, Trial, corpus,
};
use affiant_grounding::{Ask, Task};

pub use self::settings::{FilingSettings, Search};
use crate::batch::{self, Progress};
use crate::files::{self, Input};
use crate::guard::guarded;
use crate::isolation::Isolation;
use crate::opener::Opener;
use crate::reader::Reader;
use crate::unreadable::Unreadable;

/// Some 10-K filings, ready for questions. They can serve many threads.
pub struct Filings {
    settings: FilingSettings,
    catalogue: Catalogue,
    calibrations: Vec<Calibration>,
    index: Index,
    opener: Opener,
    reader: Reader,
    models: OnceLock<Models>,
    entries: Vec<Entry>,
}

/// One question of a batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question<'a> {
    /// What is asked.
    pub question: &'a str,
    /// The filing to look in, instead of those that were added.
    pub file: Option<&'a Path>,
}

/// What indexing did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Indexed {
    /// How many filings there are.
    pub filings: usize,
    /// How many passages they have.
    pub passages: usize,
    /// How many filings were dropped from the index, since their files are gone or changed.
    pub deleted: usize,
}

impl Filings {
    /// No filings yet. The error is a mistake in a file of measures or of thresholds.
    pub fn new(settings: FilingSettings) -> Result<Self, Error> {
        Ok(Self {
            catalogue: settings.catalogue()?,
            calibrations: [settings.fitted()?, Calibration::built_in()].concat(),
            index: if settings.keeps_index { Index::at(&settings.index_folder) } else { Index::default() },
            settings,
            opener: Opener::new(),
            reader: Reader::rules(),
            models: OnceLock::new(),
            entries: Vec::new(),
        })
    }

    /// Parses binary formats in child processes.
    #[must_use]
    pub fn isolate(self, isolation: Isolation) -> Self {
        Self { opener: self.opener.isolate(isolation), ..self }
    }

    /// What words an answer from passages. Figures are always computed in code.
    #[must_use]
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// Adds files, folders, or a Parquet or JSONL corpus, and gives back those that can't be read.
    #[must_use = "a filing that can't be read is left out of every answer"]
    pub fn add(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<Unreadable> {
        let mut all = Vec::new();
        let Ok(()) = self.add_each(paths, |failures, _| {
            all.extend(failures);
            Ok::<_, Infallible>(())
        });
        all
    }

    /// The same, with each file's failures handed to `take` in order. An error from `take` ends the work.
    pub fn add_each<E: Send>(
        &mut self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        mut take: impl FnMut(Vec<Unreadable>, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let work = |input: &Input| match input {
            Ok(path) => {
                let failure = |error| Unreadable::new(&path.to_string_lossy(), error);
                self.read(path).into_iter().map(|it| it.map_err(failure)).collect()
            }
            Err(failure) => vec![Err((**failure).clone())],
        };
        let mut added = Vec::new();
        let ended =
            batch::with_progress(&files::expand(paths), batch::threads(None), work, |results, progress| {
                take(
                    results.into_iter().filter_map(|it| it.map(|entry| added.push(entry)).err()).collect(),
                    progress,
                )
            });
        self.entries.append(&mut added);
        ended
    }

    /// The filings in a file, which is a document or a corpus of them.
    fn read(&self, path: &Path) -> Vec<Result<Entry, Error>> {
        let bytes = match affiant_document::load(path) {
            Ok(bytes) => bytes,
            Err(error) => return vec![Err(error)],
        };
        let origin = Origin::new(path, &bytes);
        // Of the documents in an archive or an e-mail, the filing is the longest.
        let open = |name: &str, bytes: &[u8]| {
            let documents = self.opener.open(name, bytes).into_iter().map(|it| it.document);
            documents
                .max_by_key(|it| it.as_ref().map_or(0, |it| it.source.text().len()))
                .expect("there is at least one result")
        };
        let text = |text: corpus::Text| {
            let mut origin = origin.clone();
            origin.name = format!("{}#{}", origin.name, text.row);
            let document = || match text.text.trim_start().starts_with('<') {
                true => open(&origin.name, text.text.as_bytes()),
                false => Ok(affiant_document::plain(text.text.clone())),
            };
            let entry = self.index.entry(&origin, Some((&text.text, &text.metadata)), document);
            entry.map_err(|error| Error::new(error.code(), format!("row {}: {error}", text.row)))
        };
        let entries = || match corpus::read(path, &bytes) {
            Some(Ok(texts)) => texts.into_iter().map(text).collect(),
            Some(Err(error)) => vec![Err(error)],
            None => vec![self.index.entry(&origin, None, || open(&origin.name, &bytes))],
        };
        guarded("this file", || Ok(entries())).unwrap_or_else(|error| vec![Err(error)])
    }

    /// Whose each filing is, and for which year.
    pub fn about(&self) -> impl Iterator<Item = &About> {
        self.entries.iter().map(|it| &it.about)
    }

    /// Answers a question with citations, or abstains and says what is missing.
    pub fn ask(&self, question: &str) -> Result<Answer, Error> {
        self.ask_of(question, &self.entries.iter().collect::<Vec<_>>(), &self.reader)
    }

    /// Answers several questions, and hands each result to `take` in order. An error from `take` ends the work.
    pub fn ask_each<E: Send>(
        &self,
        questions: &[Question],
        take: impl FnMut(Result<Answer, Error>, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let mut files: Vec<&Path> = questions.iter().filter_map(|it| it.file).collect();
        files.sort_unstable();
        files.dedup();
        let read = |&path: &&Path| self.read(path).into_iter().collect::<Result<Vec<Entry>, Error>>();
        let named: BTreeMap<&Path, _> =
            files.iter().copied().zip(batch::map(&files, batch::threads(None), read)).collect();
        let work = |question: &Question| {
            let entries =
                question.file.map_or(Ok(&self.entries), |file| named[file].as_ref().map_err(Error::clone))?;
            self.ask_of(question.question, &entries.iter().collect::<Vec<_>>(), &self.reader)
        };
        batch::with_progress(questions, self.reader.threads(None), work, take)
    }

    /// Puts a question to filings that are kept elsewhere, with any reader.
    #[doc(hidden)]
    pub fn ask_of(&self, question: &str, entries: &[&Entry], reader: &Reader) -> Result<Answer, Error> {
        self.with_asker(reader, |asker| asker.ask(question, entries))
    }

    /// The answer for each measure, for each company and year.
    pub fn table(&self, measures: &[String]) -> Result<Vec<(About, Vec<Answer>)>, Error> {
        self.with_asker(&self.reader, |asker| asker.table(measures, &self.entries.iter().collect::<Vec<_>>()))
    }

    /// Embeds every passage now, and deletes what is kept of files that are gone. `take` is told as each filing is done.
    pub fn index(&self, mut take: impl FnMut(Option<Unreadable>, Progress)) -> Indexed {
        let (mut progress, mut passages) = (Progress::of(self.entries.len()), 0);
        for entry in &self.entries {
            let done = entry.complete(self.models().embedder.as_ref().map(|it| &*it.1 as &dyn Embed));
            (passages, progress.done) = (passages + done.as_ref().unwrap_or(&0), progress.done + 1);
            take(done.err().map(|error| Unreadable::new(&entry.name, error)), progress);
        }
        Indexed { filings: self.entries.len(), passages, deleted: self.index.prune() }
    }

    /// Fits the threshold for abstaining to answers, each with whether its question can be answered. The threshold is
    /// stored in place of any for the same models, in the file that is named. There is none unless passages answered
    /// questions of both kinds.
    #[doc(hidden)]
    pub fn calibrate(&self, answers: &[(Answer, bool)]) -> io::Result<Option<(Calibration, PathBuf)>> {
        let trial = |(answer, is_answerable): &(Answer, bool)| {
            let company = answer.passages.first().map(|it| it.citation.company.clone()).unwrap_or_default();
            Some(Trial { company, confidence: answer.confidence?, is_answerable: *is_answerable })
        };
        let search = answers.iter().rfind(|it| it.0.confidence.is_some()).map_or("", |it| &it.0.search);
        let Some(fitted) = Calibration::fit(search, &answers.iter().filter_map(trial).collect::<Vec<_>>())
        else {
            return Ok(None);
        };
        let (mut all, path) = (self.settings.fitted().unwrap_or_default(), self.settings.thresholds_file());
        all.retain(|it| it.search != fitted.search);
        all.push(fitted.clone());
        std::fs::create_dir_all(&self.settings.index_folder)?;
        std::fs::write(&path, serde_json::to_string_pretty(&all)? + "\n")?;
        Ok(Some((fitted, path)))
    }

    fn models(&self) -> &Models {
        self.models.get_or_init(|| ranking::load(&self.settings))
    }

    fn with_asker<T>(
        &self,
        reader: &Reader,
        work: impl FnOnce(&Asker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let consult = |document: &Document, task: &Task| match reader.language_model() {
            Some(model) => model.session(&[document]).ask(task),
            None => Err(Error::new(ErrorCode::Endpoint, "there is no model")),
        };
        let asker = Asker {
            catalogue: &self.catalogue,
            models: &|| self.models(),
            calibrations: &self.calibrations,
            is_plain: self.settings.search == Search::Plain,
            consult: reader.consulted().map(|(_, mode)| (mode, &consult as Consult)),
        };
        guarded("this question", || work(&asker))
    }
}
