//! Replies on disk, so that the same request is never paid for twice.
//!
//! An entry is named by the hash of its request, and holds the reply as it came: masked, if the request was.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::usage::Usage;

#[derive(Serialize, Deserialize)]
pub(crate) struct CachedReply {
    pub(crate) content: String,
    /// What it cost when it was first asked for.
    pub(crate) usage: Usage,
    /// Whether the prompt was found to have been read whole. Older entries do not say.
    #[serde(default)]
    pub(crate) is_whole: bool,
}

pub(crate) struct CacheFile(pub(crate) PathBuf);

impl CacheFile {
    pub(crate) fn new(folder: &Path, request: &str) -> Self {
        let hash = format!("{:x}", Sha256::digest(request));
        Self(folder.join(&hash[..2]).join(format!("{}.json", &hash[2..])))
    }

    /// A damaged entry is no entry.
    pub(crate) fn get(&self) -> Option<CachedReply> {
        serde_json::from_slice(&std::fs::read(&self.0).ok()?).ok()
    }

    /// The entry is there whole or not at all, and only its owner can read it.
    pub(crate) fn put(&self, entry: &CachedReply) -> io::Result<()> {
        let folder = self.0.with_file_name("");
        std::fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(entry)?)?;
        file.persist(&self.0)?;
        Ok(())
    }
}
