//! `affiant profile`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::{Error, Profile};
use clap::Subcommand;

use crate::args::LimitArgs;
use crate::{Ending, output};

#[derive(Subcommand)]
pub(crate) enum ProfileCommand {
    /// Name the built-in profiles
    List,
    /// Print a built-in profile, as a start for your own
    Show {
        #[arg(value_parser = Profile::named)]
        name: Profile,
    },
    /// Check profiles for mistakes
    Check {
        #[arg(required = true, value_name = "FILE.toml")]
        files: Vec<PathBuf>,
    },
    /// Print a profile for a form, from a filled-in sample or a blank
    Draft {
        /// The form
        file: PathBuf,
        /// The form is not filled in, so all its text is the form's own and none of it is ever an answer
        #[arg(long)]
        blank: bool,
        /// The profile's name [default: the file's]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        limits: LimitArgs,
    },
}

pub(crate) fn load(path: &Path) -> Result<Profile, Error> {
    Profile::from_toml(&affiant_document::decode(&affiant_document::load(path)?)?)
}

pub(crate) fn run(command: &ProfileCommand) -> io::Result<Ending> {
    match command {
        ProfileCommand::List => Profile::built_in()
            .iter()
            .try_for_each(|it| writeln!(io::stdout(), "{:<14} {}", it.name(), it.title()))?,
        ProfileCommand::Show { name } => io::stdout().write_all(name.toml().as_bytes())?,
        ProfileCommand::Check { files } => {
            return output::verdicts(files, |path| Ok(load(path)?.name().to_owned()));
        }
        ProfileCommand::Draft { file, blank, name, limits } => {
            return output::text_or_error(file, draft(file, name.as_deref(), *blank, limits));
        }
    }
    Ok(Ending::AllRead)
}

fn draft(file: &Path, name: Option<&str>, is_blank: bool, limits: &LimitArgs) -> Result<String, Error> {
    let document =
        limits.isolation().open(&file.to_string_lossy(), &affiant_document::load(file)?).remove(0).document?;
    affiant_declarations::draft(
        &document,
        name.unwrap_or(&file.file_stem().unwrap_or_default().to_string_lossy()),
        is_blank,
    )
}
