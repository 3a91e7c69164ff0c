//! The functions of `affiant._native`, which `_native.pyi` declares.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use affiant::{
    Extractor, FilingSettings, Masker, Opener, PackReader, Register, Search, Selection, Unreadable,
};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{error, fault, invalid, unreadable};
use crate::running::{listener, run};
use crate::settings::{Model, Parser, masking, parsed, reader};

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are JSON")
}

/// Each result, or the error line that stands in its place.
fn lines<T: Serialize>(results: Vec<Result<T, Unreadable>>) -> Vec<String> {
    results.iter().map(|it| it.as_ref().map_or_else(json, json)).collect()
}

/// The arguments of `affiant.extract` that say how declarations are read.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Reading {
    blanks: Vec<PathBuf>,
    profile: Option<String>,
    date_order: Option<String>,
    dollar: Option<String>,
    jobs: Option<NonZeroUsize>,
}

impl Reading {
    fn extractor(self, parser: Parser) -> PyResult<Extractor> {
        let profile = self.profile.as_deref().map_or(Ok(None), affiant::find_profile).map_err(error)?;
        if profile.is_some() && !self.blanks.is_empty() {
            return Err(invalid(
                "blank",
                "a blank is not used beside a named profile; leave out one of them",
            ));
        }
        let extractor =
            profile.into_iter().fold(Extractor::new().isolate(parser.isolation()), Extractor::profile);
        let extractor =
            parsed("date_order", self.date_order)?.into_iter().fold(extractor, Extractor::date_order);
        let extractor = parsed("dollar", self.dollar)?.into_iter().fold(extractor, Extractor::dollar);
        self.blanks.iter().try_fold(self.jobs.into_iter().fold(extractor, Extractor::jobs), |it, path| {
            it.blank(path).map_err(|why| unreadable(Unreadable::new(&path.to_string_lossy(), why)))
        })
    }
}

#[pyfunction]
pub(crate) fn extract(
    py: Python,
    paths: Vec<PathBuf>,
    reading: Reading,
    model: Option<Model>,
    parser: Parser,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<String>> {
    run(py, progress, move |watch| {
        let (extractor, mut all) = (reading.extractor(parser)?.reader(reader(model)?), Vec::new());
        extractor.extract_mapped(paths, lines, |lines, progress| {
            all.extend(lines);
            watch.step(progress)
        })?;
        Ok(all)
    })
}

#[pyfunction]
pub(crate) fn pack(
    py: Python,
    paths: Vec<PathBuf>,
    schema: String,
    as_of: Option<String>,
    date_order: Option<String>,
    model: Option<Model>,
    parser: Parser,
) -> PyResult<String> {
    run(py, None, move |_| {
        let packs = PackReader::new(affiant::find_schema(&schema).map_err(error)?);
        let packs = parsed("as_of", as_of)?.into_iter().fold(packs, PackReader::as_of);
        let packs = parsed("date_order", date_order)?.into_iter().fold(packs, PackReader::date_order);
        Ok(json(&packs.isolate(parser.isolation()).reader(reader(model)?).read(paths).map_err(unreadable)?))
    })
}

#[pyfunction]
pub(crate) fn mask(
    py: Python,
    paths: Vec<PathBuf>,
    together: bool,
    ner_model: Option<String>,
    patterns_only: bool,
    parser: Parser,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<String>> {
    run(py, progress, move |watch| {
        let masker =
            Masker::new(&masking(ner_model, patterns_only)).map_err(error)?.isolate(parser.isolation());
        if together {
            return masker.mask_together(paths, |progress| watch.step(progress)).map(lines);
        }
        let mut all = Vec::new();
        masker.mask_each(paths, |results, progress| {
            all.extend(lines(results));
            watch.step(progress)
        })?;
        Ok(all)
    })
}

/// The arguments of `affiant.Filings` that say how filings are kept and searched.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Searching {
    search: String,
    measures: Vec<PathBuf>,
    index: bool,
    index_dir: Option<PathBuf>,
}

#[pyclass(frozen, module = "affiant._native")]
pub(crate) struct Filings {
    filings: Arc<affiant::Filings>,
    /// How many filings were read.
    #[pyo3(get)]
    count: usize,
    /// The error lines of the files that could not be.
    #[pyo3(get)]
    failures: Vec<String>,
}

#[pymethods]
impl Filings {
    #[new]
    fn new(
        py: Python,
        paths: Vec<PathBuf>,
        searching: Searching,
        model: Option<Model>,
        parser: Parser,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        run(py, progress, move |watch| {
            let mut settings = FilingSettings::default();
            settings.search = match &*searching.search {
                "full" => Search::Full,
                "lexical" => Search::Lexical,
                "plain" => Search::Plain,
                _ => return Err(invalid("search", "it is full, lexical or plain")),
            };
            settings.index_folder = searching.index_dir.unwrap_or(settings.index_folder);
            (settings.measures, settings.keeps_index, settings.listener) =
                (searching.measures, searching.index, listener());
            let filings = affiant::Filings::new(settings).map_err(error)?;
            let (mut filings, mut failures) =
                (filings.isolate(parser.isolation()).reader(reader(model)?), Vec::new());
            filings.add_each(paths, |more, progress| {
                failures.extend(more.iter().map(json));
                watch.step(progress)
            })?;
            Ok(Self { count: filings.about().count(), filings: filings.into(), failures })
        })
    }

    fn ask(&self, py: Python, question: String) -> PyResult<String> {
        let filings = self.filings.clone();
        run(py, None, move |_| Ok(json(&filings.ask(&question).map_err(error)?)))
    }
}

#[pyfunction]
pub(crate) fn text(py: Python, path: PathBuf, part: Option<String>, parser: Parser) -> PyResult<String> {
    run(py, None, move |_| {
        let text = Opener::new().isolate(parser.isolation()).text(&path, part.as_deref());
        Ok(text.map_err(|why| unreadable(Unreadable::new(&path.to_string_lossy(), why)))?.as_str().to_owned())
    })
}

#[pyfunction]
pub(crate) fn page(
    py: Python,
    path: PathBuf,
    part: Option<String>,
    page: u32,
    width: u32,
    parser: Parser,
) -> PyResult<Vec<u8>> {
    run(py, None, move |_| {
        let picture = Opener::new().isolate(parser.isolation()).page(&path, part.as_deref(), page, width);
        picture.map_err(|why| unreadable(Unreadable::new(&path.to_string_lossy(), why)))
    })
}

/// A register's `declarations`, `packs` or `failures`.
#[pyfunction]
pub(crate) fn records(
    py: Python,
    location: String,
    kind: String,
    period: Option<String>,
    current: bool,
) -> PyResult<Vec<String>> {
    run(py, None, move |_| {
        let (register, mut selection) = (Register::open(&location).map_err(fault)?, Selection::default());
        (selection.period, selection.current) = (period, current);
        match &*kind {
            "declarations" => register.declarations(&selection).map(|all| all.iter().map(json).collect()),
            "packs" => register.packs().map(|all| all.iter().map(json).collect()),
            _ => register.failures().map(|all| all.iter().map(json).collect()),
        }
        .map_err(fault)
    })
}

/// Runs the command line, and gives its exit status.
#[pyfunction]
pub(crate) fn command(py: Python, arguments: Vec<OsString>, program: PathBuf, before: Vec<OsString>) -> u8 {
    py.detach(|| affiant_cli::run(arguments, affiant::Isolation::new(program).arguments(before)))
}
