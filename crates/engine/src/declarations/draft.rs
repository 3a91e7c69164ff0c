//! Writes a form down as a profile, from its blank or from returns on it.

use std::path::Path;

use affiant_core::{Error, ErrorCode};

use super::extractor::Extractor;
use crate::{batch, files};

/// A form as a profile that can be saved and edited.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// The profile.
    pub toml: String,
    /// The titles of the other forms that some of the returns are on.
    pub other_forms: Vec<String>,
}

impl Extractor {
    /// The profile of a blank form, with this name.
    pub fn draft_from_blank(&self, path: impl AsRef<Path>, name: &str) -> Result<Draft, Error> {
        let (source, bytes) = match &files::expand([path])[..] {
            [only] => files::load(only).map_err(|it| it.error().clone())?,
            _ => {
                return Err(Error::new(
                    ErrorCode::InvalidProfile,
                    "a profile is for one form; give one blank",
                ));
            }
        };
        Ok(Draft { toml: self.form_of_blank(&source, &bytes)?.toml_named(name), other_forms: Vec::new() })
    }

    /// The profile of the form that most of some returns are on, with this name. The paths are files or folders.
    pub fn draft(&self, paths: impl IntoIterator<Item: AsRef<Path>>, name: &str) -> Result<Draft, Error> {
        let inputs = files::expand(paths);
        let files = inputs.iter().map(|it| it.as_deref().map_err(|it| it.error().clone()));
        let files: Vec<&Path> = files.collect::<Result<_, _>>()?;
        let round = self.round(files.iter().copied(), batch::threads(self.jobs));
        let mut forms: Vec<_> = round.forms().iter().collect();
        forms.sort_by_key(|it| std::cmp::Reverse(it.returns()));
        let toml = match (forms.first(), inputs.first()) {
            (Some(form), _) => form.toml_named(name),
            (None, first) => {
                let first = first.ok_or_else(|| Error::new(ErrorCode::Empty, "no file was given"))?;
                let parts = self.opener.open_input(first).1?.into_iter();
                let forms = parts.map(|it| affiant_declarations::from_return(&it.document?));
                forms.reduce(Result::or).expect("a file has a part")?.toml_named(name)
            }
        };
        Ok(Draft {
            toml,
            other_forms: forms.iter().skip(1).map(|it| it.profile().title().to_owned()).collect(),
        })
    }
}
