//! The flags that say how declarations are read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, ErrorCode};
use affiant_declarations::Profile;
use affiant_engine::{Extractor, Unreadable};
use clap::Args;

use super::limits::LimitArgs;

#[derive(Clone)]
struct ProfileChoice(Option<Profile>);

fn profile(given: &str) -> Result<ProfileChoice, Error> {
    affiant_engine::find_profile(given).map(ProfileChoice)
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

impl ReadingArgs {
    fn named(&self) -> Option<&Profile> {
        self.profile.as_ref()?.0.as_ref()
    }

    /// A profile says how every file is read, so a blank beside it would be passed over.
    pub(crate) fn blanks(&self) -> Result<&[PathBuf], Unreadable> {
        match self.blank.first().filter(|_| self.named().is_some()) {
            Some(path) => {
                let message = "a blank is not used beside a named profile; leave out --blank or --profile";
                Err(Unreadable::new(&path.to_string_lossy(), Error::new(ErrorCode::InvalidProfile, message)))
            }
            None => Ok(&self.blank),
        }
    }

    /// The error is that of a blank that could not be read.
    pub(crate) fn extractor(&self) -> Result<Extractor, Unreadable> {
        let bare = self
            .named()
            .cloned()
            .into_iter()
            .fold(Extractor::new().isolate(self.limits.isolation()), Extractor::profile);
        let bare = self
            .dollar
            .into_iter()
            .fold(self.date_order.into_iter().fold(bare, Extractor::date_order), Extractor::dollar);
        self.blanks()?.iter().try_fold(bare, |extractor, path| {
            extractor.blank(path).map_err(|error| Unreadable::new(&path.to_string_lossy(), error))
        })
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
