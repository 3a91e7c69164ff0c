//! What goes over a child's pipes: frames, each led by its length.
//!
//! A request is two frames, a [`Request`] and the file's content. The reply is one. Both ends speak postcard.
//! postcard does not name fields, so a type in a document must never skip one only sometimes.

use std::io::{self, ErrorKind, Read, Write};

/// Both ends must be of one version.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) enum Request {
    /// The documents in the file of this name.
    Open(String),
    Draw(affiant_document::Likeness),
}

pub(super) fn write(out: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    out.write_all(&(frame.len() as u64).to_le_bytes())?;
    out.write_all(frame)?;
    out.flush()
}

pub(super) fn read(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    // The length is not trusted with an allocation.
    let mut frame = Vec::new();
    input.take(length).read_to_end(&mut frame)?;
    if frame.len() as u64 == length { Ok(frame) } else { Err(ErrorKind::UnexpectedEof.into()) }
}
