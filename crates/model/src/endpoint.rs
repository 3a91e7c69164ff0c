//! Where a model is, and how to treat it. There is no default endpoint.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use ureq::http::Uri;

/// It has no `Display`, and its `Debug` shows nothing.
#[derive(Clone)]
pub(crate) struct Key(pub(crate) String);

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[key]")
    }
}

/// An endpoint and its settings.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub(crate) url: Uri,
    pub(crate) key: Option<Key>,
    /// The model's name at the endpoint.
    pub model: String,
    /// How long one request may take.
    pub timeout: Duration,
    /// How many times a request is tried again after a failure that may pass.
    pub retries: u32,
    /// The most tokens in a reply, reasoning included.
    pub max_tokens: u32,
    /// The most items in an answer's list, for a small model that does not know when to stop.
    pub max_rows: Option<u32>,
    /// The most requests at once.
    pub concurrency: usize,
    /// Sent only if it is set.
    pub reasoning_effort: Option<String>,
    /// The folder for replies, if they are kept.
    pub cache: Option<PathBuf>,
}

impl Endpoint {
    /// `base_url` is what comes before `/chat/completions`. The error says what is wrong with it or the key.
    pub fn new(base_url: &str, model: &str, key: Option<&str>) -> Result<Self, &'static str> {
        const SHAPE: &str = "the base URL must look like http://localhost:8080/v1";
        let (path, query) =
            base_url.split_once('?').map_or((base_url, String::new()), |(path, it)| (path, format!("?{it}")));
        let path = path.trim_end_matches('/').trim_end_matches("/chat/completions");
        let url: Uri = format!("{path}/chat/completions{query}").parse().map_err(|_| SHAPE)?;
        if !matches!(url.scheme_str(), Some("http" | "https")) || url.host().is_none_or(str::is_empty) {
            return Err(SHAPE);
        }
        if url.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            return Err("the base URL must hold no password; put the key in AFFIANT_API_KEY");
        }
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err("AFFIANT_API_KEY holds a space or another character that no key has");
        }
        Ok(Self {
            url,
            key: key.map(|key| Key(key.to_owned())),
            model: model.to_owned(),
            timeout: Duration::from_secs(300),
            retries: 3,
            max_tokens: 8192,
            max_rows: None,
            concurrency: 4,
            reasoning_effort: None,
            cache: None,
        })
    }

    /// The host and port, which is all of the URL that messages and records show.
    pub fn host(&self) -> &str {
        self.url.authority().map_or("", |authority| authority.as_str())
    }

    /// Whether requests stay on this machine.
    pub fn is_local(&self) -> bool {
        affiant_encoder::is_loopback(&self.url)
    }

    /// Whether requests are encrypted.
    pub fn is_encrypted(&self) -> bool {
        self.url.scheme_str() == Some("https")
    }

    /// A text from the endpoint without the key, which some echo in their errors.
    pub(crate) fn scrub(&self, text: &str) -> String {
        // Local servers are given keys such as "none", which are no secret and are words of real answers.
        const SHORTEST_SECRET: usize = 8;
        match self.key.as_ref().filter(|key| key.0.len() >= SHORTEST_SECRET) {
            // A slash may be escaped, and twice in an error that is quoted in another.
            Some(Key(key)) => ["/", r"\/", r"\\/", r"\\\/"]
                .iter()
                .fold(text.to_owned(), |text, slash| text.replace(&key.replace('/', slash), "[key]")),
            None => text.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_url_is_taken_as_people_write_it() {
        let url = |base| Endpoint::new(base, "m", None).map(|it| it.url.to_string());
        for base in [
            "http://localhost:8080/v1",
            "http://localhost:8080/v1/",
            "http://localhost:8080/v1/chat/completions",
        ] {
            assert_eq!(url(base).as_deref(), Ok("http://localhost:8080/v1/chat/completions"));
        }
        assert_eq!(
            url("https://llm.example/d?v=1").as_deref(),
            Ok("https://llm.example/d/chat/completions?v=1")
        );
        assert!(
            ["localhost:8080", "ftp://llm.example", "https://me:secret@llm.example"]
                .iter()
                .all(|it| url(it).is_err())
        );
    }

    #[test]
    fn only_loopback_is_local_and_the_key_is_never_shown() {
        let local = |base| Endpoint::new(base, "m", None).unwrap().is_local();
        assert_eq!(
            ["http://[::1]:1", "http://127.0.0.2", "http://localhost.example"].map(local),
            [true, true, false]
        );
        assert!(
            !format!("{:?}", Endpoint::new("http://localhost", "m", Some("sk-secret-1"))).contains("secret")
        );
    }
}
