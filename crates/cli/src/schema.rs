//! `affiant schema`.

use std::io::{self, Write};
use std::path::PathBuf;

use affiant_engine::load_schema;
use affiant_packs::Schema;
use clap::Subcommand;

use crate::terminal::{Ending, verdicts};

#[derive(Subcommand)]
pub(crate) enum SchemaCommand {
    /// Name the built-in schemas
    List,
    /// Print a built-in schema, as a start for your own
    Show {
        #[arg(value_parser = Schema::named)]
        name: Schema,
    },
    /// Check schemas for mistakes
    Check {
        #[arg(required = true, value_name = "FILE.toml")]
        files: Vec<PathBuf>,
    },
}

pub(crate) fn run(command: &SchemaCommand) -> io::Result<Ending> {
    match command {
        SchemaCommand::List => Schema::built_in()
            .flat_map(Schema::named)
            .try_for_each(|it| writeln!(io::stdout(), "{:<14} {}", it.name(), it.title()))?,
        SchemaCommand::Show { name } => io::stdout().write_all(name.toml().as_bytes())?,
        SchemaCommand::Check { files } => {
            return verdicts(files, |path| Ok(load_schema(path)?.name().to_owned()));
        }
    }
    Ok(Ending::AllRead)
}
