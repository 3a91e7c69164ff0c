//! The parent's side: one child, and why it gave no answer.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use affiant_core::{Error, ErrorCode};
use serde::de::DeserializeOwned;

use super::{system, wire};

/// How much of the end of a child's standard error is kept, in bytes.
const LAST_WORDS: usize = 4096;
/// How long a child that has closed its output gets to finish dying, so that its own status is reported.
const GRACE: Duration = Duration::from_secs(1);

/// Threads work the pipes, because a child that hangs would block even a write to it.
#[derive(Debug)]
pub(super) struct Parser {
    process: Process,
    memory_limit: u64,
    requests: Sender<(Vec<u8>, Vec<u8>)>,
    replies: Receiver<Vec<u8>>,
    /// Sent when the child's standard error closes.
    last_words: Receiver<String>,
}

/// A child that is killed when dropped, with all that it started.
#[derive(Debug)]
struct Process(Option<Child>);

impl Process {
    /// Says how it ended.
    fn end(&mut self) -> Option<String> {
        let mut child = self.0.take()?;
        // Until it is waited for, its id can't pass to another process.
        system::kill_group(&mut child);
        Some(child.wait().ok()?.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

impl Parser {
    pub(super) fn start(program: &Path, arguments: &[OsString], memory_limit: u64) -> Result<Self, Error> {
        Self::spawn(program, arguments, memory_limit).map_err(|error| {
            internal(format_args!("the parser {} could not be started: {error}", program.display()))
        })
    }

    fn spawn(program: &Path, arguments: &[OsString], memory_limit: u64) -> io::Result<Self> {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .args(["parser", wire::VERSION, &memory_limit.to_string()])
            .env("RUST_BACKTRACE", "0");
        // What the allocator sets aside counts towards the limit, but without any it asks the system for each page.
        let set_aside = if memory_limit < 1024 { "0" } else { "64MiB" };
        command.env("MIMALLOC_ARENA_RESERVE", set_aside).env("AFFIANT_CONFIG", "");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        system::in_own_group(&mut command);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let process = Process(Some(child));
        let ((mut input, mut output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let (requests, asked) = mpsc::channel::<(Vec<u8>, Vec<u8>)>();
        let (answer, replies) = mpsc::channel();
        thread::Builder::new().spawn(move || -> io::Result<()> {
            for (request, bytes) in asked {
                wire::write(&mut input, &request)?;
                wire::write(&mut input, &bytes)?;
                drop(bytes);
                let _ = answer.send(wire::read(&mut output)?);
            }
            Ok(())
        })?;
        let (tell, last_words) = mpsc::channel();
        thread::Builder::new().spawn(move || tell.send(tail(errors)))?;
        Ok(Self { process, memory_limit, requests, replies, last_words })
    }

    pub(super) fn is_alive(&self) -> bool {
        self.last_words.try_recv() == Err(TryRecvError::Empty)
    }

    /// Hands the child back only if it is fit for another file.
    pub(super) fn ask<T: DeserializeOwned>(
        self,
        request: &wire::Request,
        bytes: &[u8],
        limit: Duration,
    ) -> Result<(T, Self), Error> {
        let request = postcard::to_stdvec(request).map_err(internal)?;
        // If this fails, so does the wait for a reply.
        let _ = self.requests.send((request, bytes.to_vec()));
        match self.replies.recv_timeout(limit) {
            Ok(reply) => match postcard::from_bytes(&reply) {
                Ok(answer) => Ok((answer, self)),
                Err(error) => Err(internal(format_args!("the parser's answer makes no sense: {error}"))),
            },
            Err(RecvTimeoutError::Timeout) => Err(Error::new(
                ErrorCode::LimitExceeded,
                format!(
                    "the file was not read within the time limit of {} s; if it is a long scan, raise \
                     --time-limit, or else get a fresh copy",
                    limit.as_secs_f64()
                ),
            )),
            Err(RecvTimeoutError::Disconnected) => Err(self.cause_of_death()),
        }
    }

    fn cause_of_death(mut self) -> Error {
        let said = self.last_words.recv_timeout(GRACE);
        let status = self.process.end().unwrap_or_else(|| "status unknown".to_owned());
        // Something that the child started may have held its standard error open until now.
        let said = said.or_else(|_| self.last_words.recv_timeout(GRACE)).unwrap_or_default();
        if said.contains("memory allocation of") || said.contains("out of memory") {
            let message = format!(
                "the file needs more than the memory limit of {} MiB; if it is very large, raise \
                 --memory-limit, or else get a fresh copy",
                self.memory_limit
            );
            return Error::new(ErrorCode::LimitExceeded, message);
        }
        if let Some(refusal) = said.lines().find_map(|line| line.strip_prefix("error: ")) {
            return internal(format_args!("the parser could not run: {refusal}"));
        }
        let cause = if said.contains("overflowed its stack") { "stack overflow" } else { &status };
        let message = format!(
            "the parser crashed or was killed while reading this file ({cause}); try again, and if it \
             happens again, save or print the file afresh"
        );
        Error::new(ErrorCode::Crashed, message)
    }
}

fn tail(mut errors: ChildStderr) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; LAST_WORDS]);
    while let Ok(length @ 1..) = errors.read(&mut buffer) {
        kept.extend_from_slice(&buffer[..length]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    String::from_utf8_lossy(&kept).into_owned()
}

fn internal(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Internal, format!("{cause}; check that affiant is installed whole, and try again"))
}
