//! A file on its way into a register. Only a small one is held in memory.

use std::io::{Read, Seek, Write};

use sha2::{Digest, Sha256};
use tempfile::SpooledTempFile;

use crate::db::{Location, Register};
use crate::fault::Result;

pub(crate) const MOST_HELD: usize = 1 << 20;

/// A file that is being received. What does not fit in memory is in a file with no name, so a crash leaves nothing.
pub struct Incoming {
    pub(crate) name: String,
    pub(crate) size: usize,
    hash: Sha256,
    spool: SpooledTempFile,
}

impl Incoming {
    /// Adds its next bytes.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.hash.update(bytes);
        self.size += bytes.len();
        Ok(self.spool.write_all(bytes)?)
    }

    pub(crate) fn sha256(&self) -> String {
        format!("{:x}", self.hash.clone().finalize())
    }

    pub(crate) fn content(&mut self) -> Result<impl Read + Send> {
        self.spool.rewind()?;
        Ok(&mut self.spool)
    }
}

impl Register {
    /// The folder for nameless temporary files. The system's own may be held in memory.
    pub fn scratch(&self) -> std::path::PathBuf {
        match self.location() {
            Location::Folder(folder) => folder.clone(),
            Location::Postgres(_) => std::env::temp_dir(),
        }
    }

    /// Begins to receive a file, with its first bytes.
    pub fn incoming(&self, name: &str, bytes: &[u8]) -> Result<Incoming> {
        let spool = tempfile::spooled_tempfile_in(MOST_HELD, self.scratch());
        let mut file = Incoming { name: name.to_owned(), size: 0, hash: Sha256::new(), spool };
        file.push(bytes).map(|()| file)
    }
}
