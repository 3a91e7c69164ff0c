//! What the commands on a register share: where it is, how they print, and who is at the keyboard.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;

use affiant_register::{Cause, Fault, Kind, Location, Register, Result, Roster};
use clap::builder::TypedValueParser;
use clap::error::{ContextKind, ContextValue};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, say_error};

/// Parses a location. clap's own message would repeat a URL that is wrong, password and all.
#[derive(Clone)]
pub(super) struct LocationParser;

impl TypedValueParser for LocationParser {
    type Value = Location;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        given: &OsStr,
    ) -> Result<Location, clap::Error> {
        // A folder's name need not be UTF-8.
        let location = given.to_string_lossy().parse().map(|location| match location {
            Location::Folder(_) => Location::Folder(given.into()),
            database => database,
        });
        location.map_err(|message| command.clone().error(clap::error::ErrorKind::InvalidValue, message))
    }
}

/// A usage error without any password that it quotes, as it does when a connection string lacks its flag or quotes.
pub(crate) fn without_secrets(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if error.get(kind).is_some_and(|quoted| Location::may_hold_secret(&quoted.to_string())) {
            error.insert(kind, ContextValue::String("[connection string]".to_owned()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

#[derive(Args)]
pub(crate) struct RegisterArg {
    /// The register: a folder, or a postgres:// URL
    #[arg(long, short, value_name = "WHERE")]
    #[arg(default_value = ".affiant/register", value_parser = LocationParser, hide_default_value = true)]
    #[arg(help = "The register: a folder, or a postgres:// URL [default: .affiant/register]")]
    pub(crate) register: Location,
}

impl RegisterArg {
    /// Does some work with the register, which must exist unless `may_create`.
    pub(crate) fn with<T>(
        &self,
        may_create: bool,
        work: impl AsyncFnOnce(&Register) -> Result<T>,
    ) -> Result<T> {
        let runtime = tokio::runtime::Runtime::new()?;
        let done = runtime.block_on(async {
            let register = if may_create {
                Register::create(&self.register).await?
            } else {
                Register::open(&self.register).await?
            };
            let done = work(&register).await;
            register.close().await;
            done
        });
        runtime.shutdown_background();
        done
    }

    /// The same, as a whole command.
    pub(super) fn run(
        &self,
        may_create: bool,
        work: impl AsyncFnOnce(&Register) -> Result<Ending>,
    ) -> io::Result<Ending> {
        self.with(may_create, work).or_else(|fault| {
            if fault.cause == Cause::Closed {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            say_error(&fault);
            let is_wrong_call = matches!(fault.cause, Cause::Invalid | Cause::NotFound | Cause::Conflict);
            Ok(if is_wrong_call { Ending::Refused } else { Ending::FellShort })
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    Table,
    /// One JSON value
    Json,
    /// The same, one value a line
    Jsonl,
}

impl Format {
    /// Prints a value, or what `table` makes of it. In JSONL a list is one element a line.
    pub(crate) fn print<T: Serialize>(self, value: &T, table: impl FnOnce(&T) -> String) -> Result<Ending> {
        // By way of text, so that a box's edges keep their four places.
        let text = match (self, affiant_register::Body::of(value).tree()) {
            (Self::Table, _) => table(value),
            (Self::Json, json) => format!("{json:#}\n"),
            (Self::Jsonl, serde_json::Value::Array(all)) => all.iter().map(|it| format!("{it}\n")).collect(),
            (Self::Jsonl, json) => format!("{json}\n"),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(Ending::AllRead)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum KindChoice {
    #[value(alias = "declaration")]
    Declarations,
    #[value(alias = "pack")]
    Packs,
    #[value(alias = "filing")]
    Filings,
    /// Files that could not be read
    #[value(alias = "failure")]
    Failures,
}

impl From<KindChoice> for Kind {
    fn from(choice: KindChoice) -> Self {
        match choice {
            KindChoice::Declarations => Self::Declaration,
            KindChoice::Packs => Self::Pack,
            KindChoice::Filings => Self::Filing,
            KindChoice::Failures => Self::Failure,
        }
    }
}

/// Who is at the keyboard.
pub(super) fn local_user() -> String {
    ["AFFIANT_USER", "USER", "USERNAME"]
        .iter()
        .flat_map(std::env::var)
        .find(|it| !it.is_empty())
        .unwrap_or("local".into())
}

pub(super) fn roster(path: &Path, limits: &LimitArgs) -> Result<Roster> {
    let rows = affiant_document::load(path).and_then(|bytes| limits.opener().rows(&bytes));
    let roster = rows.map_err(Fault::from).and_then(|rows| Roster::from_rows(&rows));
    roster.map_err(|fault| Fault::invalid(format!("{}: {fault}", path.display())))
}
