//! Why a register could not do what was asked.

use std::{fmt, io};

/// What a caller can do about a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// There is no such thing.
    NotFound,
    /// The request is wrong.
    Invalid,
    /// The account may not do this.
    Forbidden,
    /// Someone else changed the same thing first.
    Conflict,
    /// Too many attempts were made; it may work later.
    Limited,
    /// The disk is full.
    Full,
    /// The store can't be reached; it may work later.
    Unavailable,
    /// What is stored, or affiant itself, is at fault.
    Internal,
    /// Whoever was reading the output has gone.
    Closed,
}

/// A cause, and a message that says what to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// The kind of fault.
    pub cause: Cause,
    /// For a person.
    pub message: String,
}

/// The result of anything that touches a register.
pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    /// A fault of any cause.
    pub fn new(cause: Cause, message: impl fmt::Display) -> Self {
        Self { cause, message: message.to_string() }
    }

    /// The request is wrong.
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(Cause::Invalid, message)
    }

    /// There is no `what`.
    pub fn absent(what: impl fmt::Display) -> Self {
        Self::new(Cause::NotFound, format!("there is no {what}"))
    }

    /// Something that should not happen did.
    pub fn internal(message: impl fmt::Display) -> Self {
        Self::new(Cause::Internal, message)
    }

    fn full(detail: impl fmt::Display) -> Self {
        let advice = "What was stored before is safe; free some space and try again";
        Self::new(Cause::Full, format!("the disk is full or can't be written ({detail}). {advice}"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        let unavailable = |detail: &dyn fmt::Display| {
            Self::new(Cause::Unavailable, format!("the register's database can't be reached: {detail}"))
        };
        match &error {
            // The short codes are SQLite's, and those of five characters PostgreSQL's.
            sqlx::Error::Database(said) => match said.code().as_deref().unwrap_or("") {
                "13" | "778" | "1034" | "4874" | "53100" => Self::full(said.message()),
                "5" | "6" | "261" | "517" | "25006" | "40001" | "40P01" | "53300" => {
                    unavailable(&said.message())
                }
                code if code.len() == 5 && ["08", "57"].contains(&&code[..2]) => unavailable(&said.message()),
                "11" | "26" => Self::internal(format!(
                    "the register's database is damaged ({}); restore it from a backup",
                    said.message()
                )),
                _ => Self::internal(format!("the register's database refused: {}", said.message())),
            },
            sqlx::Error::Io(_)
            | sqlx::Error::Tls(_)
            | sqlx::Error::Protocol(_)
            | sqlx::Error::PoolClosed
            | sqlx::Error::WorkerCrashed
            | sqlx::Error::PoolTimedOut => unavailable(&error),
            _ => Self::internal(format!("the register's database failed: {error}")),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::full(error),
            BrokenPipe => Self::new(Cause::Closed, error),
            _ => Self::internal(error),
        }
    }
}

impl From<csv::Error> for Fault {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => Self::internal(format!("a line of CSV could not be written: {other:?}")),
        }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        match error.is_io() {
            true => io::Error::from(error).into(),
            // The error's own words could quote a document.
            false => Self::internal(format!("stored JSON can't be read at column {}", error.column())),
        }
    }
}

impl From<affiant_core::Error> for Fault {
    fn from(error: affiant_core::Error) -> Self {
        Self::invalid(error)
    }
}
