//! `affiant profile`.

use std::io::{self, Write};
use std::path::PathBuf;

use affiant_core::{Error, ErrorCode};
use affiant_declarations::Profile;
use affiant_engine::{Extractor, load_profile};
use clap::Subcommand;

use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, plain, say, text_or_error, verdicts};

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
    /// Print a profile for a form, from its blank or from returns on it
    Draft {
        /// The blank form, or returns on it: files, or folders to walk
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The form is not filled in, so all its text is the form's own and none of it is ever an answer
        #[arg(long)]
        blank: bool,
        /// The profile's name [default: the file's or the folder's]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        limits: LimitArgs,
    },
}

pub(crate) fn run(command: &ProfileCommand) -> io::Result<Ending> {
    match command {
        ProfileCommand::List => Profile::built_in()
            .iter()
            .try_for_each(|it| writeln!(io::stdout(), "{:<14} {}", it.name(), it.title()))?,
        ProfileCommand::Show { name } => io::stdout().write_all(name.toml().as_bytes())?,
        ProfileCommand::Check { files } => {
            return verdicts(files, |path| Ok(load_profile(path)?.name().to_owned()));
        }
        ProfileCommand::Draft { paths, blank, name, limits } => {
            return text_or_error(&paths[0], draft(paths, name.as_deref(), *blank, limits));
        }
    }
    Ok(Ending::AllRead)
}

/// The profile of a blank, or of the form that most of some returns are on.
fn draft(paths: &[PathBuf], name: Option<&str>, is_blank: bool, limits: &LimitArgs) -> Result<String, Error> {
    let (extractor, stem) = (
        Extractor::new().isolate(limits.isolation()),
        paths[0].file_stem().unwrap_or_default().to_string_lossy(),
    );
    let draft = match (paths, is_blank) {
        ([blank], true) => extractor.draft_from_blank(blank, name.unwrap_or(&stem))?,
        (_, true) => {
            return Err(Error::new(ErrorCode::InvalidProfile, "a profile is for one form; give one blank"));
        }
        _ => extractor.draft(paths, name.unwrap_or(&stem))?,
    };
    for title in &draft.other_forms {
        say(plain(&format!("notice: some of the files are on another form, \"{title}\", which is left out")));
    }
    Ok(draft.toml)
}
