//! The `affiant` command. It parses arguments, calls the library, and prints.
//!
//! ```
//! use affiant_engine::Isolation;
//!
//! let arguments = ["affiant", "profile", "list"].map(Into::into).into();
//! assert_eq!(affiant_cli::run(arguments, Isolation::new("affiant")), 0);
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod ask;
mod commands;
mod config;
mod doctor;
mod eval;
mod extract;
mod flags;
mod manual;
mod mask;
mod output;
mod pack;
mod profile;
mod progress;
mod prompt;
mod read;
mod register;
mod schema;
mod terminal;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};

use affiant_engine::Isolation;
use clap::{CommandFactory, FromArgMatches};

use crate::commands::{Cli, Command};
use crate::config::Config;
use crate::terminal::{Ending, refuse, say};

/// Runs the command with these arguments, of which the first is its name, and gives its exit status. `parser` says how
/// the command is started again, to parse files in a child.
pub fn run(arguments: Vec<OsString>, parser: Isolation) -> u8 {
    flags::limits::PARSER.get_or_init(|| parser);
    let ending = dispatch(arguments).and_then(|ending| match io::stdout().flush() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
        _ => Ok(ending),
    });
    match ending {
        Ok(Ending::AllRead) => 0,
        Ok(Ending::SomeUnreadable | Ending::FellShort) => 1,
        Ok(Ending::Refused) => 2,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            say(format_args!("error: the output could not be written: {error}"));
            1
        }
    }
}

fn dispatch(arguments: Vec<OsString>) -> io::Result<Ending> {
    let command = Cli::command();
    let config = match Config::load(&command, &arguments) {
        Ok(config) => config,
        Err(why) => return Ok(refuse(why)),
    };
    let matches = config.apply(command, &[]).try_get_matches_from(arguments);
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => {
            let error = register::store::without_secrets(error);
            let _ = error.print();
            return Ok(if error.use_stderr() { Ending::Refused } else { Ending::AllRead });
        }
    };
    // The manual is the same on any machine, whatever this one's config file says.
    let documented = || Config::default().apply(Cli::command(), &[]);
    match cli.command {
        Command::Extract(args) => extract::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Ask(args) => ask::run(&args),
        Command::Add(args) => register::add::run(&args),
        Command::Serve(args) => register::serve::serve(&args),
        Command::List(args) => register::lookup::list(&args),
        Command::Show(args) => register::review::show(&args),
        Command::Review(args) => register::review::review(&args),
        Command::Questions(args) => register::review::questions(&args),
        Command::Publish(args) => register::publish::run(&args),
        Command::Accuracy(args) => register::publish::accuracy(&args),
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
        Command::Schema(command) => schema::run(&command),
        Command::Prompt(args) => prompt::run(&args),
        Command::Eval(command) => eval::run(&command),
        Command::Doctor(args) => doctor::run(&args, &config),
        Command::Completions { shell } => manual::completions(documented(), shell),
        Command::Man { out } => manual::man(documented(), out.as_deref()),
        Command::Parser { library, memory_limit } => Ok(parse(&library, memory_limit)),
    }
}

/// Serves a parent, which reports the message if this fails.
fn parse(library: &str, memory_limit: u64) -> Ending {
    Isolation::serve(library, memory_limit).map_or_else(
        |error| {
            say(format_args!("error: {error}"));
            Ending::FellShort
        },
        |()| Ending::AllRead,
    )
}
