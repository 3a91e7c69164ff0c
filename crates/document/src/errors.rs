//! The errors that several formats give.

use std::fmt::Display;

use affiant_core::{Error, ErrorCode};

pub(crate) fn damaged(cause: impl Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the file is damaged ({cause}); ask for it to be sent again"))
}

pub(crate) fn unsupported(what: &str) -> Error {
    Error::new(ErrorCode::UnsupportedFormat, format!("affiant does not read this file, which is {what}"))
}

pub(crate) fn locked() -> Error {
    let message = "the file is protected by a password; open it and save a copy without one";
    Error::new(ErrorCode::PasswordProtected, message)
}

pub(crate) fn empty() -> Error {
    Error::new(ErrorCode::Empty, "the file holds no text; ask for it to be sent again")
}
