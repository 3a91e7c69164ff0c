//! The flags that add a language model, shared by every command that reads.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use affiant_core::{Error, ErrorCode};
use affiant_declarations::ReadBy;
use affiant_engine::{LanguageModel, Listener, ModelSettings, Reader};
use clap::{Args, ValueEnum, value_parser};

use super::masking::MaskArgs;
use crate::progress;
use crate::terminal::say;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ReaderChoice {
    /// affiant's own rules, offline
    Rules,
    /// A language model, held to the document's words
    Model,
    /// The rules, and a model for what they leave unparsed
    Hybrid,
}

impl ReaderChoice {
    pub(crate) fn name(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }

    fn with(self, model: Option<&LanguageModel>) -> Result<Reader, Error> {
        let choice = match self {
            Self::Rules => ReadBy::Rules,
            Self::Model => ReadBy::Model,
            Self::Hybrid => ReadBy::Hybrid,
        };
        Reader::chosen(choice, model)
            .ok_or_else(|| Error::new(ErrorCode::Endpoint, affiant_register::NO_MODEL))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Language model (the key comes from AFFIANT_API_KEY)")]
pub(crate) struct ModelArgs {
    /// An OpenAI-compatible endpoint, such as http://localhost:8080/v1; there is no default
    #[arg(long, value_name = "URL")]
    #[allow(rustdoc::bare_urls, reason = "this is help text")]
    base_url: Option<String>,
    /// The model's name at that endpoint
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Send personal details as they are
    #[arg(long)]
    no_mask: bool,
    #[command(flatten)]
    pub(crate) masking: MaskArgs,
    /// The most tokens in a reply, reasoning included
    #[arg(long, value_name = "N", default_value_t = ModelSettings::default().max_tokens, value_parser = value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// The most rows in a reply, for a small model that repeats itself; any other answer becomes unparsed
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_rows: Option<u32>,
    /// For a model that reasons, such as low; not sent unless given
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// Give up on a request that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = ModelSettings::default().timeout.as_secs(), value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    timeout: u64,
    /// How often to try again after a time-out, a rate limit or a server's error
    #[arg(long, value_name = "N", default_value_t = ModelSettings::default().retries)]
    retries: u32,
    /// The most requests at once
    #[arg(long, value_name = "N", default_value_t = ModelSettings::default().concurrency)]
    concurrency: NonZeroUsize,
    /// Where replies are kept, so that none is paid for twice [default: in affiant's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Keep no replies, and use none from before
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl ModelArgs {
    fn settings(&self) -> ModelSettings {
        let mut settings = ModelSettings::default();
        settings.masking = (!self.no_mask).then(|| self.masking.settings());
        (settings.max_tokens, settings.max_rows) = (self.max_tokens, self.max_rows);
        (settings.timeout, settings.retries) = (Duration::from_secs(self.timeout), self.retries);
        (settings.concurrency, settings.listener) = (self.concurrency, progress::listener());
        settings.reasoning_effort.clone_from(&self.reasoning_effort);
        settings.cache = self.cache.clone().or(settings.cache).filter(|_| !self.no_cache);
        settings
    }

    /// The reader that was chosen. The error is a mistake in the flags.
    pub(crate) fn reader(&self, choice: ReaderChoice) -> Result<Reader, Error> {
        if choice == ReaderChoice::Rules {
            Ok(Reader::rules())
        } else {
            choice.with(self.configured()?.as_ref())
        }
    }

    /// The model that the flags name, if they name one.
    pub(crate) fn configured(&self) -> Result<Option<LanguageModel>, Error> {
        self.base_url.as_ref().zip(self.model.as_ref()).map(|(url, name)| self.at(url, name)).transpose()
    }

    /// A model at an endpoint. The error says what is wrong with the address or the key.
    pub(crate) fn at(&self, base_url: &str, name: &str) -> Result<LanguageModel, Error> {
        LanguageModel::new(base_url, name, &self.settings())
    }

    /// A reader for showing requests. Its model is never called, so it needs no real address.
    pub(crate) fn unconnected(&self, choice: ReaderChoice) -> Reader {
        let mut settings = self.settings();
        (settings.key, settings.listener) = (None, Listener::default());
        let model =
            LanguageModel::new("http://unset.invalid", self.model.as_deref().unwrap_or("MODEL"), &settings);
        model.and_then(|it| choice.with(Some(&it))).expect("the address is well formed")
    }

    /// The flags that change a reading, as a run records them.
    pub(crate) fn recorded(&self, model: &LanguageModel) -> impl Iterator<Item = (String, String)> {
        let settings = [
            ("endpoint", Some(model.host().to_owned())),
            ("masking", Some(if self.no_mask { "off".to_owned() } else { self.masking.describe() })),
            ("max_rows", self.max_rows.map(|most| most.to_string())),
            ("reasoning_effort", self.reasoning_effort.clone()),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)))
    }
}

/// Says what a reader's model has used, if it has one.
pub(crate) fn report(model: Option<&LanguageModel>) {
    let Some(model) = model else { return };
    let spent = model.usage();
    let counts = [
        ("input", spent.input),
        ("cached", spent.cached),
        ("output", spent.output),
        ("reasoning", spent.reasoning),
    ];
    let tokens: Vec<String> =
        counts.into_iter().filter_map(|(name, count)| Some(format!("{} {name}", count?))).collect();
    let tokens = if tokens.is_empty() { String::new() } else { format!(" Tokens: {}.", tokens.join(", ")) };
    say(format_args!(
        "Model calls: {}, and {} answered from the cache.{tokens}",
        spent.calls, spent.from_cache
    ));
    if let Some(fault) = model.cache_fault() {
        say(format_args!("warning: replies could not be cached, so a second run pays again: {fault}"));
    }
}
