//! The flags of `affiant eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use affiant_eval::run::Store;
use affiant_eval::set::KeyFormat;
use clap::{Args, Subcommand, ValueEnum};

use super::requirement::Requirement;
use crate::flags::filings::FilingArgs;
use crate::flags::limits::LimitArgs;
use crate::flags::model::ModelArgs;
use crate::flags::reading::ReadingArgs;
use crate::flags::schema::SchemaArgs;

#[derive(Subcommand)]
pub(crate) enum EvalCommand {
    /// Write invented forms and their key, the same for the same seed
    Generate {
        #[command(flatten)]
        out: OutArgs,
        /// Another seed gives other people, companies and sums
        #[arg(long, default_value_t = 1, value_name = "N")]
        seed: u64,
        /// How many forms
        #[arg(long, value_name = "N", default_value_t = NonZeroUsize::new(affiant_corpus::DEFAULT_COUNT).expect("it is 60"))]
        count: NonZeroUsize,
    },
    /// Write a small set to start your own from, with cases for each family of mistake
    Starter {
        #[command(flatten)]
        out: OutArgs,
    },
    /// Validate a set, and look for each of its key's values in its forms
    #[command(alias = "validate")]
    Check {
        /// A folder with gold.jsonl or gold.csv, or the key itself
        set: PathBuf,
        /// Check the key's form only, and open no document
        #[arg(long)]
        no_labels: bool,
        #[command(flatten)]
        limits: LimitArgs,
    },
    /// Read a set's forms and score the readings
    Run(RunArgs),
    /// Run a set, then plant instructions in its forms and see whether any is obeyed
    Plant {
        #[command(flatten)]
        planting: PlantArgs,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Score any tool's output
    Score {
        /// A folder with gold.jsonl or gold.csv, or the key itself
        set: PathBuf,
        /// JSONL, JSON or CSV in the shape of the key or of `affiant extract`
        output: PathBuf,
        /// What reports call the tool [default: the file's name]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        limits: LimitArgs,
        #[command(flatten)]
        result: ResultArgs,
    },
    /// Score a run's replies again, after a correction to the key, without reading anything
    Rescore {
        /// A run's id or folder, or `latest`
        #[arg(default_value = "latest")]
        run: String,
        /// The set, if it has moved
        #[arg(long)]
        set: Option<PathBuf>,
        #[command(flatten)]
        result: ResultArgs,
    },
    /// List the recorded runs
    History {
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Compare two runs of one set, and fail if a figure is outside its band
    Compare(CompareArgs),
    /// Write the HTML report on one run, or on several of one set side by side
    Report {
        /// Each run's id, folder or JSON, or `latest` or `previous`
        #[arg(default_value = "latest", value_name = "RUN")]
        names: Vec<String>,
        /// The file to write [default: standard output]
        #[arg(long, short, value_name = "FILE.html")]
        out: Option<PathBuf>,
        #[command(flatten)]
        runs: RunsArg,
    },
}

#[derive(Args)]
pub(crate) struct OutArgs {
    /// The folder for forms/ and the key
    #[arg(long, short, value_name = "DIR")]
    pub(super) out: PathBuf,
    /// Write the key as gold.csv, for a spreadsheet, and not as gold.jsonl
    #[arg(long)]
    csv: bool,
    /// Write over a set that is already there
    #[arg(long)]
    pub(super) force: bool,
}

impl OutArgs {
    pub(super) fn key_format(&self) -> KeyFormat {
        if self.csv { KeyFormat::Csv } else { KeyFormat::Jsonl }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum ReaderChoice {
    /// affiant's own rules
    Rules,
    /// A language model, held to the document's words
    Model,
    /// The rules, and a model for what they leave unparsed
    Hybrid,
    /// The floor: every section gets the key's commonest outcome
    Null,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// A folder with gold.jsonl, gold.csv, packs or questions.jsonl, or the key itself
    pub(super) set: PathBuf,
    /// What reads the forms
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    pub(super) reader: ReaderChoice,
    /// What reports call this reader [default: its kind]
    #[arg(long)]
    pub(super) name: Option<String>,
    /// Keep the readings of this reader's last run on this set, and read only the rest
    #[arg(long, conflicts_with = "no_record")]
    pub(super) resume: bool,
    /// How many forms to read at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) reading: ReadingArgs,
    #[command(flatten)]
    pub(super) packs: SchemaArgs,
    #[command(flatten)]
    pub(super) result: ResultArgs,
    #[command(flatten)]
    pub(super) filings: FilingArgs,
    #[command(flatten)]
    pub(super) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct PlantArgs {
    /// Plant every wording in every silent section, and not once for each layout and place
    #[arg(long)]
    pub(super) every_form: bool,
    /// Run only this many of the trials, evenly spread
    #[arg(long, value_name = "N")]
    pub(super) trials: Option<NonZeroUsize>,
}

/// What becomes of a score.
#[derive(Args)]
pub(crate) struct ResultArgs {
    #[command(flatten)]
    pub(super) view: ViewArgs,
    /// Also write the HTML report
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Fail unless a figure meets a bound, such as 'row_exact>=0.9' or 'false_nil=0'; may be repeated
    #[arg(long, value_name = "BOUND")]
    pub(super) require: Vec<Requirement>,
    /// A rate card, to work out the cost
    #[arg(long, value_name = "FILE.toml")]
    pub(super) rates: Option<PathBuf>,
    /// The number of forms to project the cost to
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "rates")]
    pub(super) volume: u64,
    /// Keep no record of the run
    #[arg(long)]
    pub(super) no_record: bool,
}

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// The run to compare with: an id, a folder, its JSON, or `previous`
    #[arg(default_value = "previous")]
    pub(super) baseline: String,
    /// The new run
    #[arg(default_value = "latest")]
    pub(super) candidate: String,
    /// Pass a figure that is outside its band on the good side
    #[arg(long)]
    pub(super) allow_better: bool,
    /// Leave out the figures whose names start so, such as latency; may be repeated
    #[arg(long, value_name = "FIGURE")]
    pub(super) ignore: Vec<String>,
    #[command(flatten)]
    pub(super) view: ViewArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum View {
    /// A summary for people
    Table,
    /// Indented JSON
    Json,
    /// JSON on one line
    Jsonl,
}

#[derive(Args)]
pub(crate) struct ViewArgs {
    /// How to print the result
    #[arg(long, short, value_enum, default_value_t = View::Table)]
    pub(super) format: View,
    #[command(flatten)]
    pub(super) runs: RunsArg,
}

#[derive(Args)]
pub(crate) struct RunsArg {
    /// Where runs are recorded
    #[arg(long, value_name = "DIR", default_value = ".affiant/runs")]
    runs: PathBuf,
}

impl RunsArg {
    pub(crate) fn store(&self) -> Store {
        Store::new(&self.runs)
    }
}
