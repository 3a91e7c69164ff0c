//! The filings, measures and models of one run of `affiant ask`, or of `affiant eval` on questions.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use affiant::{Error, ErrorCode, Isolation};
use affiant_document::Document;
use affiant_eval::questions::Question;
use affiant_filings::{
    Answer, Asker, Calibration, Catalogue, Consult, Embed, Entry, Index, Models, Origin, corpus,
};
use affiant_grounding::{Ask, Task};
use affiant_model::Model;
use clap::Args;

use super::models::{Search, SearchArgs};
use crate::model::{Consulting, ModelArgs};
use crate::output::plain;
use crate::progress::Progress;
use crate::{Ending, batch, inputs, say};

const THRESHOLDS: &str = "thresholds.json";

#[derive(Args, Clone)]
#[command(next_help_heading = "Filings")]
pub(crate) struct FilingArgs {
    /// More measures, or other formulas for the built-in ones; may be repeated
    #[arg(long, value_name = "FILE.toml")]
    measures: Vec<PathBuf>,
    /// Where readings, vectors and fitted thresholds are kept [default: in affiant's cache folder]
    #[arg(long, value_name = "DIR", env = "AFFIANT_INDEX")]
    index_dir: Option<PathBuf>,
    /// Keep nothing of the filings, and read them afresh
    #[arg(long)]
    no_index: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub(crate) struct Desk {
    args: FilingArgs,
    catalogue: Catalogue,
    calibrations: Vec<Calibration>,
    index: Index,
    consulting: Consulting,
    remote: Option<Model>,
    models: OnceLock<Models>,
    /// The filings of the paths on the command line.
    shared: Vec<Entry>,
    /// Those of each file that a question names.
    named: BTreeMap<PathBuf, Result<Vec<Entry>, Error>>,
    has_failed: AtomicBool,
}

/// The filings in a file, which is a document or a corpus of them.
fn read(path: &Path, index: &Index, isolation: &Isolation) -> Vec<Result<Entry, Error>> {
    let bytes = match affiant_document::load(path) {
        Ok(bytes) => bytes,
        Err(error) => return vec![Err(error)],
    };
    let origin = Origin::new(path, &bytes);
    // Of the documents in an archive or an e-mail, the filing is the longest.
    let open = |name: &str, bytes: &[u8]| {
        let documents = isolation.open(name, bytes).into_iter().map(|it| it.document);
        documents
            .max_by_key(|it| it.as_ref().map_or(0, |it| it.source.text().len()))
            .expect("there is at least one result")
    };
    let text = |text: corpus::Text| {
        let mut origin = origin.clone();
        origin.name = format!("{}#{}", origin.name, text.row);
        let is_html = text.text.trim_start().starts_with('<');
        let document = || {
            if is_html {
                open(&origin.name, text.text.as_bytes())
            } else {
                Ok(affiant_document::plain(text.text.clone()))
            }
        };
        let entry = index.entry(&origin, Some((&text.text, &text.metadata)), document);
        entry.map_err(|error| Error::new(error.code(), format!("row {}: {error}", text.row)))
    };
    let entries = || match corpus::read(path, &bytes) {
        Some(Ok(texts)) => texts.into_iter().map(text).collect(),
        Some(Err(error)) => vec![Err(error)],
        None => vec![index.entry(&origin, None, || open(&origin.name, &bytes))],
    };
    crate::guarded("this file", || Ok(entries())).unwrap_or_else(|error| vec![Err(error)])
}

impl FilingArgs {
    fn folder(&self) -> PathBuf {
        self.index_dir.clone().unwrap_or_else(|| affiant_encoder::cache_dir().join("filings"))
    }

    fn catalogue(&self) -> Result<Catalogue, String> {
        let mut catalogue = Catalogue::built_in();
        for path in &self.measures {
            let text = affiant_document::load(path).and_then(|bytes| affiant_document::decode(&bytes));
            text.and_then(|text| catalogue.extend(&text))
                .map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(catalogue)
    }

    /// The thresholds that the user has fitted.
    fn fitted(&self) -> Result<Vec<Calibration>, String> {
        let path = self.folder().join(THRESHOLDS);
        let parse = |bytes: Vec<u8>| {
            serde_json::from_slice(&bytes)
                .map_err(|error| format!("{}: {error}; delete it, and calibrate again", path.display()))
        };
        std::fs::read(&path).map_or(Ok(Vec::new()), parse)
    }
}

impl Desk {
    /// A desk with no filings of its own. The error is a mistake in the call.
    pub(crate) fn new(args: &FilingArgs, model: &ModelArgs, consulting: Consulting) -> Result<Self, String> {
        Ok(Self {
            args: args.clone(),
            catalogue: args.catalogue()?,
            calibrations: [args.fitted()?, Calibration::built_in()].concat(),
            index: if args.no_index { Index::default() } else { Index::at(&args.folder()) },
            consulting,
            remote: args.search.connect(model)?,
            models: OnceLock::new(),
            shared: Vec::new(),
            named: BTreeMap::new(),
            has_failed: AtomicBool::new(false),
        })
    }

    /// Reads the filings, and says which can't be read. The error is a mistake in the call.
    pub(crate) fn open(
        args: &FilingArgs,
        model: &ModelArgs,
        consulting: Consulting,
        isolation: &Isolation,
        paths: &[PathBuf],
        questions: &[Question],
    ) -> Result<Self, String> {
        let mut desk = Self::new(args, model, consulting)?;
        let mut files: Vec<&PathBuf> = questions.iter().filter_map(|it| it.file.as_ref()).collect();
        files.sort();
        files.dedup();
        let shared = inputs::expand(paths).into_iter().map(|input| (input, false));
        let all: Vec<(inputs::Input, bool)> =
            shared.chain(files.into_iter().map(|it| (Ok(it.as_path().into()), true))).collect();
        let (index, mut progress) = (desk.index.clone(), Progress::new(all.len(), true));
        let work = |(input, is_named): &(inputs::Input, bool)| match input {
            Ok(path) => (path.to_path_buf(), *is_named, read(path, &index, isolation)),
            Err(failure) => (failure.source().into(), false, vec![Err(failure.error().clone())]),
        };
        let _ = batch::in_order(&all, batch::threads(None), work, |(path, is_named, results)| {
            if is_named {
                desk.named.insert(path, results.into_iter().collect());
            } else {
                results
                    .iter()
                    .filter_map(|it| it.as_ref().err())
                    .for_each(|error| progress.aside(|| desk.fail(&path.to_string_lossy(), error)));
                desk.shared.extend(results.into_iter().flatten());
            }
            progress.step();
            Ok(())
        });
        Ok(desk)
    }

    pub(crate) fn fail(&self, what: &str, error: &Error) {
        self.has_failed.store(true, Ordering::Relaxed);
        say(plain(&format!("error: {what}: {error}")));
    }

    pub(crate) fn entries(&self) -> Vec<&Entry> {
        self.shared.iter().collect()
    }

    fn models(&self) -> &Models {
        self.models.get_or_init(|| self.args.search.load(self.remote.clone()))
    }

    pub(crate) fn embedder(&self) -> Option<&dyn Embed> {
        self.models().embedder.as_ref().map(|it| &*it.1 as &dyn Embed)
    }

    pub(crate) fn prune(&self) -> usize {
        self.index.prune()
    }

    pub(crate) fn with_asker<T>(&self, work: impl FnOnce(&Asker) -> Result<T, Error>) -> Result<T, Error> {
        self.consulting(&self.consulting, work)
    }

    /// The same with another reader than the desk's own.
    pub(crate) fn consulting<T>(
        &self,
        consulting: &Consulting,
        work: impl FnOnce(&Asker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let consult = |document: &Document, task: &Task| match consulting.model() {
            Some((model, _)) => model.session(&[document]).ask(task),
            None => Err(Error::new(ErrorCode::Endpoint, "there is no model")),
        };
        let asker = Asker {
            catalogue: &self.catalogue,
            models: &|| self.models(),
            calibrations: &self.calibrations,
            is_plain: self.args.search.search == Search::Plain,
            consult: consulting.model().map(|(_, mode)| (*mode, &consult as Consult)),
        };
        crate::guarded("this question", || work(&asker))
    }

    /// Hands on each question's result, in order.
    pub(crate) fn answer_each(
        &self,
        questions: &[Question],
        mut sink: impl FnMut(&Question, Result<Answer, Error>) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let work = |question: &Question| {
            let entries = match &question.file {
                Some(file) => self.named[file].as_ref().map_err(Error::clone)?,
                None => &self.shared,
            };
            self.with_asker(|asker| asker.ask(&question.question, &entries.iter().collect::<Vec<_>>()))
        };
        let (mut progress, mut asked) = (Progress::new(questions.len(), true), questions.iter());
        batch::in_order(questions, self.consulting.threads(None), work, |result| {
            let question = asked.next().expect("there is a result for each");
            progress.step();
            progress.aside(|| {
                if let Err(error) = &result {
                    self.fail(
                        &question
                            .file
                            .as_ref()
                            .map_or(question.question.clone(), |it| it.display().to_string()),
                        error,
                    );
                }
                sink(question, result)
            })
        })
    }

    /// Stores a threshold in place of any for the same models, and says where.
    pub(crate) fn keep(&self, fitted: &Calibration) -> io::Result<PathBuf> {
        let mut all = self.args.fitted().unwrap_or_default();
        all.retain(|it| it.search != fitted.search);
        all.push(fitted.clone());
        std::fs::create_dir_all(self.args.folder())?;
        let path = self.args.folder().join(THRESHOLDS);
        std::fs::write(&path, serde_json::to_string_pretty(&all)? + "\n").map(|()| path)
    }

    pub(crate) fn close(self) -> Ending {
        self.consulting.report();
        if self.has_failed.into_inner() { Ending::SomeUnreadable } else { Ending::AllRead }
    }
}
