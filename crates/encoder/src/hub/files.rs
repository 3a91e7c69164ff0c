//! A model's files on disk, checked against what was downloaded.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::names::{NEEDED, RECORD, WEIGHTS};
use super::shape;
use crate::error::Error;

/// What was downloaded.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) revision: Option<String>,
    pub(super) sha256: BTreeMap<String, String>,
}

/// The files of one model.
#[derive(Debug)]
pub struct Files {
    folder: PathBuf,
    record: Option<Record>,
}

impl Files {
    /// A folder copied from the cache keeps its record, and so is still checked.
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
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
    pub(super) fn impostor(&self) -> Option<&'static str> {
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
