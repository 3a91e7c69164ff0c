//! A language model behind an OpenAI-compatible endpoint, with what is hidden from it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use affiant_model::{Client, Endpoint, Masking, Model, Session, Usage};
use sha2::{Digest, Sha256};

use crate::mask::MaskSettings;
use crate::notice::{Listener, Notice};

/// How a language model is called. Start from the default, which masks, and set the fields that you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct ModelSettings {
    /// The endpoint's key. The default is the variable `AFFIANT_API_KEY`.
    pub key: Option<String>,
    /// How personal details are hidden. With `None` they are sent as they are.
    pub masking: Option<MaskSettings>,
    /// The most tokens in a reply, reasoning included.
    pub max_tokens: u32,
    /// The most rows in a reply, for a small model that repeats itself.
    pub max_rows: Option<u32>,
    /// For a model that reasons, such as `low`.
    pub reasoning_effort: Option<String>,
    /// How long one request may take.
    pub timeout: Duration,
    /// How often to try again after a time-out, a rate limit or a server's error.
    pub retries: u32,
    /// The most requests at once.
    pub concurrency: NonZeroUsize,
    /// Where replies are kept, so that none is paid for twice. The default is in affiant's cache folder.
    pub cache: Option<PathBuf>,
    /// Is told what goes to an endpoint on another machine, the first time that it is used.
    pub listener: Listener,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            key: std::env::var("AFFIANT_API_KEY").ok(),
            masking: Some(MaskSettings::default()),
            max_tokens: 8192,
            max_rows: None,
            reasoning_effort: None,
            timeout: Duration::from_secs(300),
            retries: 3,
            concurrency: const { NonZeroUsize::new(4).unwrap() },
            cache: Some(affiant_encoder::cache_dir().join("replies")),
            listener: Listener::default(),
        }
    }
}

/// A language model at an endpoint. Clones share one connection, and one count of what was used.
#[derive(Debug, Clone)]
pub struct LanguageModel(Model);

impl LanguageModel {
    /// The model of this name at an endpoint such as `http://localhost:8080/v1`. Nothing is sent yet.
    pub fn new(base_url: &str, name: &str, settings: &ModelSettings) -> Result<Self, Error> {
        let mut endpoint = Endpoint::new(base_url, name, settings.key.as_deref())
            .map_err(|why| Error::new(ErrorCode::Endpoint, why))?;
        if !endpoint.is_local() && settings.listener.is_listening() {
            let notice = notice_once(
                &affiant_encoder::cache_dir().join("notices"),
                &endpoint,
                settings.masking.is_some(),
            );
            notice.iter().for_each(|it| settings.listener.tell(Notice::Message(it)));
        }
        (endpoint.timeout, endpoint.retries) = (settings.timeout, settings.retries);
        (endpoint.max_tokens, endpoint.max_rows) = (settings.max_tokens, settings.max_rows);
        endpoint.concurrency = settings.concurrency.get();
        endpoint.reasoning_effort.clone_from(&settings.reasoning_effort);
        endpoint.cache.clone_from(&settings.cache);
        let masking = settings.masking.clone().map_or(Masking::Off, |it| Masking::on(move || it.load()));
        Ok(Self(Model::new(Client::new(endpoint), masking)))
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.endpoint().model
    }

    /// The host that documents go to.
    pub fn host(&self) -> &str {
        self.endpoint().host()
    }

    /// The calls and tokens so far.
    pub fn usage(&self) -> Usage {
        self.0.client().spent()
    }

    /// Why replies could not be cached, if they could not.
    pub fn cache_fault(&self) -> Option<String> {
        self.0.client().cache_fault().map(|it| it.to_string())
    }

    /// Checks that the endpoint answers in JSON. No document is sent.
    pub fn probe(&self) -> Result<(), Error> {
        self.0.client().probe()
    }

    pub(crate) fn endpoint(&self) -> &Endpoint {
        self.0.client().endpoint()
    }

    pub(crate) fn session<'a>(&'a self, documents: &'a [&'a Document]) -> Session<'a> {
        self.0.session(documents)
    }

    #[cfg(feature = "filings")]
    pub(crate) fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        self.0.embed(texts)
    }
}

/// What a user is told the first time that they use a remote endpoint, with masking or without.
fn notice_once(folder: &Path, endpoint: &Endpoint, is_masked: bool) -> Option<String> {
    let marker = folder.join(format!(
        "{:x}",
        Sha256::digest(format!("{} {is_masked} {}", endpoint.host(), endpoint.is_encrypted()))
    ));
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
    Some(format!(
        "the text of your documents goes to {}{how}. {what} Whether it may be sent is your decision. \
         `affiant prompt FILE` shows exactly what is.",
        endpoint.host()
    ))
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
