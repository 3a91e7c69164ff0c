//! A model's files: from a folder, from the cache, or downloaded into the cache.

pub(crate) mod download;
pub(crate) mod files;
pub(crate) mod names;
mod shape;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use self::download::Progress;
use self::files::Files;
use self::names::RECORD;
use crate::cache::cache_dir;
use crate::error::Error;

/// Where models come from and where they are kept.
#[derive(Debug, Clone)]
pub struct Hub {
    /// The address of the Hugging Face hub, or of a mirror.
    pub endpoint: String,
    /// The folder whose `models` holds the downloads.
    pub cache: PathBuf,
    /// Whether downloading is ruled out.
    pub offline: bool,
}

impl Hub {
    /// As `HF_ENDPOINT`, `HF_HUB_OFFLINE` and [`cache_dir`] say.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: cache_dir(),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|it| ["1", "on", "true", "yes"].contains(&&*it.to_lowercase())),
        }
    }

    fn folder(&self, model: &str) -> PathBuf {
        self.cache.join("models").join(model.replace('/', "--"))
    }

    /// The file of a cached model in whose place something else was downloaded, such as a proxy's block page.
    /// [`get`](Self::get) downloads such a model again.
    pub fn impostor(&self, model: &str) -> Option<&'static str> {
        Files::open(&self.folder(model)).ok().filter(|_| !Path::new(model).is_dir())?.impostor()
    }

    fn has(&self, model: &str) -> bool {
        self.folder(model).exists() && self.impostor(model).is_none()
    }

    /// Whether [`get`](Self::get) would need the network.
    pub fn would_download(&self, model: &str) -> bool {
        is_name(model) && !Path::new(model).is_dir() && !self.has(model)
    }

    /// The files of a model given by its folder or its name. A name is downloaded only once.
    pub fn get(&self, model: &str, progress: Progress) -> Result<Files, Error> {
        if Path::new(model).is_dir() {
            return Files::open(Path::new(model));
        }
        if !is_name(model) {
            return Err(Error("it is neither a folder nor a name of the form owner/model".to_owned()));
        }
        let folder = self.folder(model);
        if !self.has(model) {
            if self.offline {
                return Err(Error(format!(
                    "it is not in {}, and HF_HUB_OFFLINE is set",
                    self.cache.display()
                )));
            }
            self.install(model, &folder, progress)?;
        }
        Files::open(&folder)
    }

    /// The folder appears whole or not at all, and a second process waits for the first.
    fn install(&self, model: &str, folder: &Path, progress: Progress) -> Result<(), Error> {
        let unwritable = |error| {
            Error(format!("the cache {} can't be written: {error}; set AFFIANT_CACHE", self.cache.display()))
        };
        fs::create_dir_all(self.cache.join("models")).map_err(unwritable)?;
        let lock = File::create(folder.with_added_extension("lock")).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;
        if self.has(model) {
            return Ok(());
        }
        if folder.exists() {
            fs::remove_dir_all(folder).map_err(unwritable)?;
        }
        let partial = folder.with_added_extension("partial");
        fs::create_dir_all(&partial).map_err(unwritable)?;
        let installed = download::model(&self.endpoint, model, &partial, progress).and_then(|record| {
            let json = serde_json::to_vec_pretty(&record).expect("a record is strings");
            fs::write(partial.join(RECORD), json)
                .and_then(|()| fs::rename(&partial, folder))
                .map_err(unwritable)
        });
        if installed.is_err() {
            let _ = fs::remove_dir_all(&partial);
        }
        installed
    }
}

fn is_name(model: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            && !part.contains("--")
    };
    model.split_once('/').is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}
