//! The Python arguments that several jobs share, as the library's settings.

use std::ffi::OsString;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use affiant::{Isolation, LanguageModel, MaskSettings, ModelSettings, Reader};
use pyo3::prelude::*;

use crate::errors::{error, invalid};
use crate::running::listener;

/// `affiant._settings.Parser`.
#[derive(FromPyObject)]
pub(crate) struct Parser {
    program: PathBuf,
    arguments: Vec<OsString>,
    time_limit: Duration,
    memory_limit: u64,
}

impl Parser {
    pub(crate) fn isolation(self) -> Isolation {
        Isolation::new(self.program)
            .arguments(self.arguments)
            .time_limit(self.time_limit)
            .memory_limit(self.memory_limit)
    }
}

/// `affiant.Model`.
#[derive(FromPyObject)]
pub(crate) struct Model {
    base_url: String,
    name: String,
    key: Option<String>,
    hybrid: bool,
    mask: bool,
    ner_model: Option<String>,
    patterns_only: bool,
    max_tokens: Option<u32>,
    reasoning_effort: Option<String>,
    timeout: Option<f64>,
    retries: Option<u32>,
    concurrency: Option<NonZeroUsize>,
    cache: bool,
}

pub(crate) fn masking(ner_model: Option<String>, patterns_only: bool) -> MaskSettings {
    let mut settings = MaskSettings::default();
    settings.ner_model = ner_model.or(settings.ner_model).filter(|_| !patterns_only);
    settings.listener = listener();
    settings
}

pub(crate) fn reader(model: Option<Model>) -> PyResult<Reader> {
    let Some(model) = model else { return Ok(Reader::rules()) };
    let mut settings = ModelSettings::default();
    settings.key = model.key.or(settings.key);
    settings.masking = model.mask.then(|| masking(model.ner_model, model.patterns_only));
    settings.max_tokens = model.max_tokens.unwrap_or(settings.max_tokens);
    settings.reasoning_effort = model.reasoning_effort;
    let timeout = model.timeout.map(Duration::try_from_secs_f64).transpose();
    settings.timeout = timeout.map_err(|why| invalid("timeout", why))?.unwrap_or(settings.timeout);
    settings.retries = model.retries.unwrap_or(settings.retries);
    settings.concurrency = model.concurrency.unwrap_or(settings.concurrency);
    settings.cache = settings.cache.filter(|_| model.cache);
    settings.listener = listener();
    let connected = LanguageModel::new(&model.base_url, &model.name, &settings).map_err(error)?;
    Ok(if model.hybrid { Reader::hybrid(&connected) } else { Reader::model(&connected) })
}

/// The value of an argument that is given as text.
pub(crate) fn parsed<T: FromStr<Err: Display>>(name: &str, given: Option<String>) -> PyResult<Option<T>> {
    given.map(|it| it.parse().map_err(|why| invalid(name, why))).transpose()
}
