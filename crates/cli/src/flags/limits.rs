//! The flags that say what parsing one file may cost.

use std::sync::OnceLock;
use std::time::Duration;

use affiant_engine::{Isolation, Opener};
use clap::{Args, value_parser};

/// How this command is started again as a parser. It is set before any command runs.
pub(crate) static PARSER: OnceLock<Isolation> = OnceLock::new();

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
        PARSER
            .get()
            .expect("it is set first")
            .clone()
            .time_limit(Duration::from_secs(self.time_limit))
            .memory_limit(self.memory_limit)
    }

    pub(crate) fn opener(&self) -> Opener {
        Opener::new().isolate(self.isolation())
    }
}
