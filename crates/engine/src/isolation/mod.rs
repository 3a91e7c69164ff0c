//! Parses files in child processes, so that a crash, a hang or a memory blow-up costs one file.

mod child;
mod here;
mod parser;
mod system;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use affiant_core::{Error, ErrorCode};
use affiant_document::Opened;

use self::here::failed;
pub(crate) use self::here::open_here;
use self::parser::Parser;

/// Parsing text takes many times its size in memory, so larger texts are contained too.
const LARGEST_TRUSTED_TEXT: usize = 1 << 18;
/// Reading a declaration takes up to this many bytes of memory for each byte of its text.
const READING_COST: u64 = 200;

/// A pool of child processes that parse PDFs, Office files, archives, pictures and large texts.
///
/// A child is started when a file needs one and none is free, so there is at most one for each thread that
/// reads. Clones share the pool. The children end when the last clone is dropped, or when this process ends.
///
/// ```no_run
/// use std::time::Duration;
///
/// # use affiant_engine as affiant;
/// use affiant::{Extractor, Isolation};
///
/// let isolation = Isolation::new("/usr/local/bin/affiant").time_limit(Duration::from_secs(60));
/// let results = Extractor::new().isolate(isolation).extract_path("form.pdf");
/// ```
#[derive(Debug, Clone)]
pub struct Isolation {
    program: PathBuf,
    arguments: Vec<OsString>,
    time_limit: Duration,
    memory_limit: u64,
    idle: Arc<Mutex<Vec<Parser>>>,
}

impl Isolation {
    /// The time that one file may take, unless [`time_limit`](Self::time_limit) sets another.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);
    /// The memory that one child may use, in MiB, unless [`memory_limit`](Self::memory_limit) sets another.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 4096;

    /// `program` is the `affiant` command, in the same version as this library.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            time_limit: Self::DEFAULT_TIME_LIMIT,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            idle: Arc::default(),
        }
    }

    /// What `program` needs before affiant's own arguments, where it is an interpreter.
    #[doc(hidden)]
    #[must_use]
    pub fn arguments(self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self { arguments: arguments.into_iter().map(Into::into).collect(), idle: Arc::default(), ..self }
    }

    /// How long one file may take to parse. Past it, the file gives [`ErrorCode::LimitExceeded`].
    #[must_use]
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// How many MiB a child may use, on Unix. Past them, the file gives [`ErrorCode::LimitExceeded`].
    #[must_use]
    pub fn memory_limit(self, mebibytes: u64) -> Self {
        // Children that are already running have the old limit.
        Self { memory_limit: mebibytes, idle: Arc::default(), ..self }
    }

    /// The documents in a file, parsed in a child if its format calls for that.
    pub(crate) fn open(&self, source: &str, bytes: &[u8]) -> Vec<Opened> {
        if !(affiant_document::is_binary(bytes)
            || bytes.len() > LARGEST_TRUSTED_TEXT
            || affiant_document::has_pictures(bytes))
        {
            return open_here(source, bytes);
        }
        self.ask(&wire::Request::Open(source.to_owned()), bytes).unwrap_or_else(failed)
    }

    /// Refuses a text that could not be read at once within the memory limit.
    pub(crate) fn admit(&self, text: &str) -> Result<(), Error> {
        if text.len() as u64 * READING_COST <= self.memory_limit.saturating_mul(1 << 20) {
            return Ok(());
        }
        let message = format!(
            "the file has too much text to be read within the memory limit of {} MiB; split it, or raise --memory-limit",
            self.memory_limit
        );
        Err(Error::new(ErrorCode::LimitExceeded, message))
    }

    /// A page as a PNG file, drawn in a child.
    pub(crate) fn draw(&self, bytes: &[u8], likeness: affiant_document::Likeness) -> Result<Vec<u8>, Error> {
        self.ask(&wire::Request::Draw(likeness), bytes)?
    }

    /// Does a child's work until its parent closes standard input.
    #[doc(hidden)]
    pub fn serve(version: &str, memory_limit: u64) -> std::io::Result<()> {
        child::serve(version, memory_limit)
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, request: &wire::Request, bytes: &[u8]) -> Result<T, Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        // A child that was killed while it waited is no fault of this file's.
        let waiting = std::iter::from_fn(|| idle().pop()).find(Parser::is_alive);
        let parser =
            waiting.map_or_else(|| Parser::start(&self.program, &self.arguments, self.memory_limit), Ok)?;
        let (answer, parser) = parser.ask(request, bytes, self.time_limit)?;
        idle().push(parser);
        Ok(answer)
    }
}
