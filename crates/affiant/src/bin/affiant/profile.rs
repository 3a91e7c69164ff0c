//! `affiant profile`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::{Error, Profile};
use clap::Subcommand;

use crate::args::LimitArgs;
use crate::output::plain;
use crate::{Ending, say};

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
    let results: Vec<(&Path, Result<String, Error>)> = match command {
        ProfileCommand::List => {
            let lines = Profile::built_in()
                .iter()
                .map(|profile| format!("{:<14} {}\n", profile.name(), profile.title()));
            vec![(Path::new(""), Ok(lines.collect()))]
        }
        ProfileCommand::Show { name } => vec![(Path::new(""), Ok(name.toml().to_owned()))],
        ProfileCommand::Check { files } => {
            let verdict = |path: &Path| {
                load(path).map(|profile| {
                    plain(&format!("{}: `{}` has no mistakes", path.display(), profile.name())) + "\n"
                })
            };
            files.iter().map(|path| (path.as_path(), verdict(path))).collect()
        }
        ProfileCommand::Draft { file, blank, name, limits } => {
            vec![(file, draft(file, name.as_deref(), *blank, limits))]
        }
    };
    let mut ending = Ending::AllRead;
    for (path, result) in results {
        match result {
            Ok(text) => io::stdout().write_all(text.as_bytes())?,
            Err(error) => {
                say(plain(&format!("error: {}: {error}", path.display())));
                ending = Ending::SomeUnreadable;
            }
        }
    }
    Ok(ending)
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
