//! `affiant schema`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::Error;
use affiant_packs::Schema;
use clap::Subcommand;

use crate::{Ending, output};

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

fn load(path: &Path) -> Result<Schema, Error> {
    Schema::from_toml(&affiant_document::decode(&affiant_document::load(path)?)?)
}

/// A built-in schema by its name, or the one in a file.
pub(super) fn given(name: &str) -> Result<Schema, Error> {
    if name.to_lowercase().ends_with(".toml") { load(name.as_ref()) } else { Schema::named(name) }
}

pub(crate) fn run(command: &SchemaCommand) -> io::Result<Ending> {
    match command {
        SchemaCommand::List => Schema::built_in()
            .flat_map(Schema::named)
            .try_for_each(|it| writeln!(io::stdout(), "{:<14} {}", it.name(), it.title()))?,
        SchemaCommand::Show { name } => io::stdout().write_all(name.toml().as_bytes())?,
        SchemaCommand::Check { files } => {
            return output::verdicts(files, |path| Ok(load(path)?.name().to_owned()));
        }
    }
    Ok(Ending::AllRead)
}
