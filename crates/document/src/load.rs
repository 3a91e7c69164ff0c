//! A file's bytes, or a plain account of why they can't be had.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use affiant_core::{Error, ErrorCode};

/// The largest file that is read, in bytes.
const LARGEST_FILE: u64 = 512 << 20;

/// Reads a file, or standard input for `-`.
pub fn load(path: &Path) -> Result<Vec<u8>, Error> {
    let too_large = || {
        Error::new(
            ErrorCode::LimitExceeded,
            format!("the file is larger than {} MiB; split it", LARGEST_FILE >> 20),
        )
    };
    let (input, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(explain)?;
        let size = file.metadata().map_err(explain)?.len();
        (Box::new(file), size)
    };
    if size > LARGEST_FILE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    input.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(explain)?;
    if bytes.len() as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(bytes) }
}

/// An error of the file system, in words that say what to do.
pub fn explain(error: io::Error) -> Error {
    let message = match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder; check the path".to_owned(),
        ErrorKind::PermissionDenied => {
            "permission to read it was denied; check its owner and mode".to_owned()
        }
        ErrorKind::IsADirectory => "this is a folder; name a file in it".to_owned(),
        _ => format!("it could not be read: {error}"),
    };
    Error::new(ErrorCode::Io, message)
}
