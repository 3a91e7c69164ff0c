//! The `affiant` command.

mod args;
mod ask;
mod batch;
mod config;
mod doctor;
mod eval;
mod extract;
mod inputs;
mod manual;
mod mask;
mod model;
mod output;
mod pack;
mod profile;
mod progress;
mod prompt;
mod read;
mod register;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use affiant::{Error, ErrorCode, Isolation};
use clap::{CommandFactory, FromArgMatches};

use crate::args::{Cli, Command};
use crate::config::Config;

/// A reading makes thousands of small allocations, which cost less here than with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended, when it ran to its end.
enum Ending {
    AllRead,
    SomeUnreadable,
    /// A check or a gate failed.
    FellShort,
    /// What the call named can't be used, so nothing was done.
    Refused,
}

fn main() -> ExitCode {
    let command = Cli::command();
    let config = match Config::load(&command) {
        Ok(config) => config,
        Err(why) => {
            say(output::plain(&format!("error: {why}")));
            return ExitCode::from(2);
        }
    };
    let cli =
        config.apply(command, &[]).try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = cli.unwrap_or_else(|error| register::without_secrets(error).exit());
    let ending = match cli.command {
        Command::Extract(args) => extract::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Ask(args) => ask::run(&args),
        Command::Add(args) => register::add::run(&args),
        Command::Serve(args) => register::serve::serve(&args),
        Command::List(args) => register::lookup::list(&args),
        Command::Gaps(args) => register::lookup::gaps(&args),
        Command::Find(args) => register::lookup::find(&args),
        Command::Changes(args) => register::lookup::changes(&args),
        Command::Export(args) => register::export::run(&args),
        Command::Register(command) => register::upkeep::run(&command),
        Command::Account(args) => register::accounts::run(&args),
        Command::Worker(args) => register::serve::worker(&args),
        Command::Read(args) => read::run(&args),
        Command::Mask(args) => mask::run(&args),
        Command::Profile(command) => profile::run(&command),
        Command::Schema(command) => pack::schema::run(&command),
        Command::Prompt(args) => prompt::run(&args),
        Command::Eval(command) => eval::run(&command),
        Command::Doctor(args) => doctor::run(&args, &config),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { out } => manual::man(out.as_deref()),
        Command::Parser { library, memory_limit } => return parse(&library, memory_limit),
    };
    match ending {
        Ok(Ending::AllRead) => ExitCode::SUCCESS,
        Ok(Ending::SomeUnreadable | Ending::FellShort) => ExitCode::from(1),
        Ok(Ending::Refused) => ExitCode::from(2),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: the output could not be written: {error}"));
            ExitCode::from(1)
        }
    }
}

/// Serves a parent, which reports the message if this fails.
fn parse(library: &str, memory_limit: u64) -> ExitCode {
    match Isolation::serve(library, memory_limit) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(format_args!("error: {error}"));
            ExitCode::from(1)
        }
    }
}

/// Turns a panic into an error, so that a bug costs only `what`.
fn guarded<T>(what: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let failed = |_| {
        Err(Error::new(
            ErrorCode::Internal,
            format!("affiant failed on {what}, which is a bug; please report it"),
        ))
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(failed)
}

/// Writes a message to standard error, which may well be closed.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
