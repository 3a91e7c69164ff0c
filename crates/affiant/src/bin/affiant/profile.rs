//! `affiant profile`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant::{Error, ErrorCode, Extractor, Profile};
use clap::Subcommand;

use crate::args::LimitArgs;
use crate::{Ending, batch, inputs, output, say};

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
        ProfileCommand::Draft { paths, blank, name, limits } => {
            return output::text_or_error(&paths[0], draft(paths, name.as_deref(), *blank, limits));
        }
    }
    Ok(Ending::AllRead)
}

/// The profile of a blank, or of the form that most of some returns are on.
fn draft(paths: &[PathBuf], name: Option<&str>, is_blank: bool, limits: &LimitArgs) -> Result<String, Error> {
    let (extractor, inputs) = (Extractor::new().isolate(limits.isolation()), inputs::expand(paths));
    let files = inputs.iter().map(|it| it.as_deref().map_err(|it| it.error().clone()));
    let files: Vec<&Path> = files.collect::<Result<_, _>>()?;
    let load =
        |file: &Path| Ok::<_, Error>((file.to_string_lossy().into_owned(), affiant_document::load(file)?));
    let form = match (&files[..], is_blank) {
        ([file], true) => load(file).and_then(|(source, bytes)| extractor.form_of_blank(&source, &bytes))?,
        (_, true) => {
            return Err(Error::new(ErrorCode::InvalidProfile, "a profile is for one form; give one blank"));
        }
        _ => {
            let round = extractor.round(files.iter().copied(), batch::threads(None));
            let mut forms: Vec<_> = round.forms().iter().collect();
            forms.sort_by_key(|it| std::cmp::Reverse(it.returns()));
            for other in forms.iter().skip(1) {
                say(output::plain(&format!(
                    "notice: some of the files are on another form, \"{}\", which is left out",
                    other.profile().title()
                )));
            }
            match forms.first() {
                Some(&form) => form.clone(),
                None => {
                    let (source, bytes) = load(files[0])?;
                    let parts = limits.isolation().open(&source, &bytes).into_iter();
                    parts
                        .map(|it| affiant_declarations::from_return(&it.document?))
                        .reduce(Result::or)
                        .expect("a file has a part")?
                }
            }
        }
    };
    Ok(form.toml_named(name.unwrap_or(&paths[0].file_stem().unwrap_or_default().to_string_lossy())))
}
