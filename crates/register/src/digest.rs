//! The hash that names files, texts and items.

use sha2::{Digest, Sha256};

/// The hash that a file is stored under.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
