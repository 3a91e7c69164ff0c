//! A model's files: from a folder, from the cache, or downloaded into the cache.

mod download;
mod shape;

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub(crate) const VOCABULARY: &str = "vocab.txt";
pub(crate) const WEIGHTS: &str = "model.safetensors";
const NEEDED: [&str; 4] = [CONFIG, TOKENIZER_CONFIG, VOCABULARY, WEIGHTS];
const RECORD: &str = "affiant-model.json";

/// Is told a file's name, the bytes received so far, and the file's size if that is known.
pub type Progress<'a> = &'a dyn Fn(&str, u64, Option<u64>);

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// `AFFIANT_CACHE`, or else affiant's folder in the platform's cache. It may not exist yet.
pub fn cache_dir() -> PathBuf {
    let platform = if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        env::home_dir().map(|home| home.join("Library/Caches"))
    } else {
        variable("XDG_CACHE_HOME").or_else(|| env::home_dir().map(|home| home.join(".cache")))
    };
    // Never the temporary folder, where another user could plant a model.
    variable("AFFIANT_CACHE").unwrap_or_else(|| platform.unwrap_or_else(|| ".cache".into()).join("affiant"))
}

/// What was downloaded.
#[derive(Debug, Serialize, Deserialize)]
struct Record {
    name: String,
    revision: Option<String>,
    sha256: BTreeMap<String, String>,
}

/// The files of one model.
#[derive(Debug)]
pub struct Files {
    folder: PathBuf,
    record: Option<Record>,
}

impl Files {
    /// A folder copied from the cache keeps its record, and so is still checked.
    fn open(folder: &Path) -> Result<Self, Error> {
        let mut files = Self { folder: folder.to_owned(), record: None };
        if folder.join(RECORD).exists() {
            files.record = Some(files.json(RECORD)?);
        }
        Ok(files)
    }

    /// The hub's commit that the files came from, if that is known.
    pub fn revision(&self) -> Option<&str> {
        self.record.as_ref()?.revision.as_deref()
    }

    /// The SHA-256 of the weights.
    pub fn identity(&self) -> Result<String, Error> {
        let recorded = self.record.as_ref().and_then(|record| record.sha256.get(WEIGHTS).cloned());
        recorded.map_or_else(|| Ok(format!("{:x}", Sha256::digest(self.read(WEIGHTS)?))), Ok)
    }

    /// A file that is as it was downloaded, and yet is no part of a model.
    fn impostor(&self) -> Option<&'static str> {
        self.record.as_ref()?;
        NEEDED.into_iter().find(|name| !shape::is_right(&self.folder, name) && self.read(name).is_ok())
    }

    /// A file's bytes, checked against the recorded hash.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.folder.join(name);
        let again = || match self.record {
            Some(_) => format!("; delete {} to download the model again", self.folder.display()),
            None => String::new(),
        };
        let bytes = fs::read(&path)
            .map_err(|error| Error(format!("{} can't be read: {error}{}", path.display(), again())))?;
        match self.record.as_ref().and_then(|record| record.sha256.get(name)) {
            Some(recorded) if *recorded != format!("{:x}", Sha256::digest(&bytes)) => {
                Err(Error(format!("{name} no longer has its recorded SHA-256{}", again())))
            }
            _ => Ok(bytes),
        }
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        serde_json::from_slice(&self.read(name)?).map_err(|error| {
            Error(format!("{} is not understood: {error}", self.folder.join(name).display()))
        })
    }
}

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
