//! The command line's flags, checked as they are parsed.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use affiant::{Currency, DateOrder, Extractor, Isolation, Profile, Unreadable};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::model::{ModelArgs, ReaderChoice};
use crate::register;

/// Turns documents into records that someone can check.
///
/// Every value points to where it is written, and an unanswered section is never recorded as "nothing to
/// declare". affiant describes what a form says; it never judges a declaration or a person.
#[derive(Parser)]
#[command(name = "affiant", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 everything was read, 1 some input could not be read, 2 the call is wrong."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// The file that gives flags their defaults [default: ~/.config/affiant/config.toml]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings", display_order = 900)]
    config: Option<std::ffi::OsString>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Read declarations of interests into cited rows
    Extract(ExtractArgs),
    /// Merge a pack of documents, such as an insurance policy's, into one cited record
    Pack(crate::pack::PackArgs),
    /// Answer a question about 10-K filings with citations, or say what is missing
    Ask(crate::ask::AskArgs),
    /// Store documents and their readings in a register
    Add(register::add::AddArgs),
    /// Upload, review, search and export a register in the browser
    Serve(register::serve::ServeArgs),
    /// List a register's records
    List(register::lookup::ListArgs),
    /// Show who left what unanswered, and from whom no form came
    Gaps(register::lookup::GapsArgs),
    /// Look a company up in a register, and show where it would not be found
    Find(register::lookup::FindArgs),
    /// Show what changed between a person's successive declarations
    Changes(register::lookup::ChangesArgs),
    /// Write a register out, with reviewers' corrections
    Export(register::export::ExportArgs),
    /// Read a register's files again, list its forms, set its roster, delete from it, or copy it
    #[command(subcommand)]
    Register(register::upkeep::RegisterCommand),
    /// Say who may use the web app
    Account(register::accounts::AccountArgs),
    /// Read the files that wait in a register's queue
    Worker(register::serve::WorkerArgs),
    /// Print a document's text, which the offsets in evidence refer to
    Read(ReadArgs),
    /// Print documents with their personal details replaced by tokens, as a model is sent them
    Mask(crate::mask::MaskCommand),
    /// List, show, check and draft profiles
    #[command(subcommand)]
    Profile(crate::profile::ProfileCommand),
    /// List, show and check the schemas of packs
    #[command(subcommand)]
    Schema(crate::pack::schema::SchemaCommand),
    /// Print what a language model would be sent for a file, and send nothing
    Prompt(crate::prompt::PromptArgs),
    /// Measure a reader against a key, on your own documents or on invented ones
    #[command(subcommand)]
    Eval(crate::eval::EvalCommand),
    /// Check OCR, the local models, the endpoint and the register
    Doctor(crate::doctor::DoctorArgs),
    /// Print a script that completes affiant's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man {
        /// Write it to this folder, with a page for each command
        #[arg(long, short, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Parse files for another affiant process
    #[command(hide = true)]
    Parser { library: String, memory_limit: u64 },
}

#[derive(Args)]
pub(crate) struct ExtractArgs {
    /// Files, or folders to walk in sorted order; - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
    /// What reads the forms
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    pub(crate) reader: ReaderChoice,
    /// Start CSV with a byte-order mark, which Excel needs to see that it is UTF-8
    #[arg(long)]
    pub(crate) bom: bool,
    /// How many files to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Print no progress bar and no closing summary
    #[arg(long, short)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

/// How declarations are read.
#[derive(Args)]
pub(crate) struct ReadingArgs {
    /// The kind of form: auto, printed (by its own headings), a built-in profile's name, or a .toml file [default: auto]
    #[arg(long, short, value_parser = profile)]
    profile: Option<ProfileChoice>,
    /// A form as it was before anyone filled it in, in any format; give one for each form [default: forms are learned from their returns]
    #[arg(long, value_name = "FILE")]
    blank: Vec<PathBuf>,
    /// Whether 03/04/2025 has its day (dmy) or month (mdy) first, where the form does not show it
    #[arg(long, value_name = "dmy|mdy")]
    pub(crate) date_order: Option<DateOrder>,
    /// The currency that a bare $ stands for [default: the profile's, or USD]
    #[arg(long, value_name = "CODE")]
    dollar: Option<Currency>,
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

/// The rules reader, with the settings that are given.
pub(crate) fn extractor(
    isolation: Isolation,
    profile: Option<Profile>,
    order: Option<DateOrder>,
    dollar: Option<Currency>,
) -> Extractor {
    let extractor = profile.into_iter().fold(Extractor::new().isolate(isolation), Extractor::profile);
    let extractor = order.into_iter().fold(extractor, Extractor::date_order);
    dollar.into_iter().fold(extractor, Extractor::dollar)
}

impl ReadingArgs {
    fn named(&self) -> Option<&Profile> {
        self.profile.as_ref()?.0.as_ref()
    }

    /// A profile says how every file is read, so a blank beside it would be passed over.
    pub(crate) fn blanks(&self) -> Result<&[PathBuf], Unreadable> {
        match self.blank.first().filter(|_| self.named().is_some()) {
            Some(path) => {
                let message = "a blank is not used beside a named profile; leave out --blank or --profile";
                Err(Unreadable::new(
                    &path.to_string_lossy(),
                    affiant::Error::new(affiant::ErrorCode::InvalidProfile, message),
                ))
            }
            None => Ok(&self.blank),
        }
    }

    /// The error is that of a blank that could not be read.
    pub(crate) fn extractor(&self) -> Result<Extractor, Unreadable> {
        let bare = extractor(self.limits.isolation(), self.named().cloned(), self.date_order, self.dollar);
        self.blanks()?.iter().try_fold(bare, |extractor, path| {
            extractor.blank(path).map_err(|error| Unreadable::new(&path.to_string_lossy(), error))
        })
    }

    /// The same, with the error said.
    pub(crate) fn extractor_or_say(&self) -> Option<Extractor> {
        self.extractor()
            .inspect_err(|error| crate::say(crate::output::plain(&format!("error: {error}"))))
            .ok()
    }

    /// The flags as a register stores them. A built-in profile goes by its name, so that it can improve.
    pub(crate) fn how(&self) -> affiant_register::How {
        let is_built_in = |it: &Profile| Profile::named(it.name()).is_ok_and(|own| own.toml() == it.toml());
        affiant_register::How {
            profile: self.profile.as_ref().map(|choice| {
                choice
                    .0
                    .as_ref()
                    .map_or("auto", |it| if is_built_in(it) { it.name() } else { it.toml() })
                    .to_owned()
            }),
            date_order: self
                .date_order
                .map(|it| if "dmy".parse() == Ok(it) { "dmy" } else { "mdy" }.to_owned()),
            dollar: self.dollar.map(|it| it.to_string()),
            ..Default::default()
        }
    }

    /// The hash of the prompts that may be used.
    pub(crate) fn prompt_hash(&self) -> String {
        let profiles = self.named().map_or(Profile::built_in(), std::slice::from_ref);
        affiant_eval::sha256(
            profiles.iter().map(affiant_declarations::model::instructions).collect::<String>(),
        )
    }

    /// The flags that change a reading, as a run records them.
    pub(crate) fn settings(&self) -> BTreeMap<String, String> {
        let profile = self.named();
        let settings = [
            ("profile", profile.map(|it| format!("{} {:.8}", it.name(), affiant_eval::sha256(it.toml())))),
            ("date_order", self.date_order.map(|order| format!("{order:?}"))),
            ("dollar", self.dollar.map(|code| code.to_string())),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

/// What parsing one file may cost.
#[derive(Args)]
pub(crate) struct LimitArgs {
    /// Give up on a PDF, Office file, archive or picture that takes longer than this to parse
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..))]
    #[arg(default_value_t = Isolation::DEFAULT_TIME_LIMIT.as_secs())]
    time_limit: u64,
    /// Give up on such a file if it needs more memory than this; each job may use as much
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(16..))]
    #[arg(default_value_t = Isolation::DEFAULT_MEMORY_LIMIT)]
    memory_limit: u64,
}

impl LimitArgs {
    pub(crate) fn isolation(&self) -> Isolation {
        Isolation::new(std::env::current_exe().unwrap_or_else(|_| "affiant".into()))
            .time_limit(Duration::from_secs(self.time_limit))
            .memory_limit(self.memory_limit)
    }
}

#[derive(Clone)]
struct ProfileChoice(Option<Profile>);

fn profile(given: &str) -> Result<ProfileChoice, String> {
    let path = Path::new(given);
    let profile = match given {
        "auto" => return Ok(ProfileChoice(None)),
        _ if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) => {
            crate::profile::load(path)
        }
        _ => Profile::named(given),
    };
    profile.map(|profile| ProfileChoice(Some(profile))).map_err(|error| error.to_string())
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// A table for people
    Table,
    /// One JSON array
    Json,
    /// One JSON object a line
    Jsonl,
    /// One line a row, for spreadsheets
    Csv,
}

#[derive(Args)]
pub(crate) struct ReadArgs {
    /// The document; - for standard input
    pub(crate) file: PathBuf,
    /// The part that a result's `part` names
    #[arg(long, value_name = "PART")]
    pub(crate) part: Option<String>,
    /// The text alone, or with its structure and the place of each word
    #[arg(long, short, value_enum, default_value_t = ReadFormat::Text)]
    pub(crate) format: ReadFormat,
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ReadFormat {
    Text,
    Json,
    Jsonl,
}
