//! The flags that add a language model, shared by every command that reads.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use affiant::Extractor;
use affiant_declarations::model::Mode;
use affiant_model::{Client, Endpoint, Masking, Model};
use clap::{Args, ValueEnum, value_parser};

use crate::mask::MaskArgs;
use crate::output::plain;
use crate::{batch, say};

const KEY_VARIABLE: &str = "AFFIANT_API_KEY";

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

    pub(crate) fn mode(self) -> Option<Mode> {
        match self {
            Self::Rules => None,
            Self::Model => Some(Mode::Model),
            Self::Hybrid => Some(Mode::Hybrid),
        }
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
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// The most rows in a reply, for a small model that repeats itself; any other answer becomes unparsed
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_rows: Option<u32>,
    /// For a model that reasons, such as low; not sent unless given
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// Give up on a request that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// How often to try again after a time-out, a rate limit or a server's error
    #[arg(long, value_name = "N", default_value_t = 3)]
    retries: u32,
    /// The most requests at once
    #[arg(long, value_name = "N", default_value = "4")]
    concurrency: NonZeroUsize,
    /// Where replies are kept, so that none is paid for twice [default: in affiant's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Keep no replies, and use none from before
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

/// The model that a command reads with, if it has one.
#[derive(Clone)]
pub(crate) struct Consulting(Option<(Model, Mode)>);

/// The flags are wrong, and that has been said.
pub(crate) struct WrongFlags;

fn wrong(message: &str) -> WrongFlags {
    say(format_args!("error: {message}"));
    WrongFlags
}

impl ModelArgs {
    fn model(&self, endpoint: Endpoint) -> Model {
        let mut endpoint = endpoint;
        endpoint.timeout = Duration::from_secs(self.timeout.into());
        (endpoint.retries, endpoint.max_tokens, endpoint.concurrency) =
            (self.retries, self.max_tokens, self.concurrency.get());
        endpoint.max_rows = self.max_rows;
        endpoint.reasoning_effort.clone_from(&self.reasoning_effort);
        endpoint.cache = (!self.no_cache)
            .then(|| self.cache.clone().unwrap_or_else(|| affiant_encoder::cache_dir().join("replies")));
        let masking = self.masking.clone();
        Model::new(
            Client::new(endpoint),
            if self.no_mask { Masking::Off } else { Masking::on(move || masking.masker()) },
        )
    }

    pub(crate) fn connect(&self, reader: ReaderChoice) -> Result<Consulting, WrongFlags> {
        if reader == ReaderChoice::Rules {
            return Ok(Consulting(None));
        }
        self.configured().and_then(|it| it.as_reader(reader)).map_err(wrong)
    }

    /// The model that the flags name, if they name one.
    pub(crate) fn configured(&self) -> Result<Consulting, &'static str> {
        let named = self.base_url.as_ref().zip(self.model.as_ref());
        Ok(Consulting(
            named.map(|(url, name)| self.at(url, name)).transpose()?.map(|model| (model, Mode::Model)),
        ))
    }

    /// A model at an endpoint. The error says what is wrong with the address or the key.
    pub(crate) fn at(&self, base_url: &str, name: &str) -> Result<Model, &'static str> {
        let endpoint = Endpoint::new(base_url, name, std::env::var(KEY_VARIABLE).ok().as_deref())?;
        if !endpoint.is_local() {
            notice_once(&affiant_encoder::cache_dir().join("notices"), &endpoint, !self.no_mask)
                .iter()
                .for_each(say);
        }
        Ok(self.model(endpoint))
    }

    /// A model for showing requests. It is never called, so it needs no real address.
    pub(crate) fn unconnected(&self) -> Model {
        let name = self.model.as_deref().unwrap_or("MODEL");
        self.model(Endpoint::new("http://unset.invalid", name, None).expect("the address is well formed"))
    }

    /// The flags that change a reading, as a run records them.
    pub(crate) fn settings(&self, endpoint: &Endpoint) -> impl Iterator<Item = (String, String)> {
        let settings = [
            ("endpoint", Some(endpoint.host().to_owned())),
            ("masking", Some(if self.no_mask { "off".to_owned() } else { self.masking.describe() })),
            ("max_rows", self.max_rows.map(|most| most.to_string())),
            ("reasoning_effort", self.reasoning_effort.clone()),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)))
    }
}

/// What a user is told the first time that they use a remote endpoint, with masking or without.
fn notice_once(folder: &std::path::Path, endpoint: &Endpoint, is_masked: bool) -> Option<String> {
    let marker = folder.join(affiant_eval::sha256(format!(
        "{} {is_masked} {}",
        endpoint.host(),
        endpoint.is_encrypted()
    )));
    if marker.exists() {
        return None;
    }
    // If this fails, the notice is given again.
    let _ = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(marker, ""));
    let what = match is_masked {
        true => {
            "Names, addresses and other personal details are masked first, but masking misses some and is not \
                 anonymity. Company names, posts, amounts, dates and family relationships are still sent, and can identify a person."
        }
        false => "Masking is off, so every personal detail in them is sent.",
    };
    let how = if endpoint.is_encrypted() { "" } else { " without encryption" };
    Some(plain(&format!(
        "notice: the text of your documents goes to {}{how}. {what} Whether it may be sent is your decision. \
         `affiant prompt FILE` shows exactly what is.",
        endpoint.host()
    )))
}

impl Consulting {
    /// The same model as another reader would use it.
    pub(crate) fn as_reader(&self, reader: ReaderChoice) -> Result<Self, &'static str> {
        let lacking = "this reader needs --base-url and --model, because there is no default endpoint";
        reader.mode().map(|mode| Ok((self.0.as_ref().ok_or(lacking)?.0.clone(), mode))).transpose().map(Self)
    }

    pub(crate) fn report_if_used(&self) {
        if self.0.as_ref().map(|it| it.0.client().spent()).is_some_and(|it| it.calls + it.from_cache > 0) {
            self.report();
        }
    }

    pub(crate) fn endpoint(&self) -> Option<&Endpoint> {
        self.0.as_ref().map(|(model, _)| model.client().endpoint())
    }

    pub(crate) fn model(&self) -> Option<&(Model, Mode)> {
        self.0.as_ref()
    }

    pub(crate) fn extractor(&self, rules: Extractor) -> Extractor {
        self.0.iter().fold(rules, |extractor, (model, mode)| extractor.consult(model.clone(), *mode))
    }

    /// Threads that wait for an endpoint use no core, so there are enough to keep it busy.
    pub(crate) fn threads(&self, jobs: Option<NonZeroUsize>) -> usize {
        let least = self.endpoint().filter(|_| jobs.is_none()).map_or(1, |endpoint| endpoint.concurrency);
        batch::threads(jobs).max(least)
    }

    /// Says what was used.
    pub(crate) fn report(&self) {
        let Some((model, _)) = &self.0 else { return };
        let (client, spent) = (model.client(), model.client().spent());
        let counts = [
            ("input", spent.input),
            ("cached", spent.cached),
            ("output", spent.output),
            ("reasoning", spent.reasoning),
        ];
        let tokens: Vec<String> =
            counts.into_iter().filter_map(|(name, count)| Some(format!("{} {name}", count?))).collect();
        let tokens =
            if tokens.is_empty() { String::new() } else { format!(" Tokens: {}.", tokens.join(", ")) };
        say(format_args!(
            "Model calls: {}, and {} answered from the cache.{tokens}",
            spent.calls, spent.from_cache
        ));
        if let Some(fault) = client.cache_fault() {
            say(format_args!("warning: replies could not be cached, so a second run pays again: {fault}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notice_comes_once_for_an_endpoint_and_again_when_masking_is_turned_off() {
        let (folder, endpoint) =
            (tempfile::tempdir().unwrap(), Endpoint::new("https://llm.example/v1", "m", None).unwrap());
        let [first, second, unmasked] =
            [true, true, false].map(|is_masked| notice_once(folder.path(), &endpoint, is_masked));
        assert!(first.is_some_and(|it| {
            ["llm.example", "not anonymity", "your decision"].iter().all(|words| it.contains(words))
        }));
        assert_eq!(second, None);
        assert!(unmasked.is_some_and(|it| it.contains("Masking is off")));
    }
}
