//! Profiles and schemas, by their names or from their files.

use std::path::Path;

use affiant_core::Error;
use affiant_declarations::Profile;
use affiant_packs::Schema;

pub(crate) fn load_text(path: &Path) -> Result<String, Error> {
    affiant_document::decode(&affiant_document::load(path)?)
}

fn is_file(name: &str) -> bool {
    name.to_lowercase().ends_with(".toml")
}

/// The profile in a TOML file.
pub fn load_profile(path: impl AsRef<Path>) -> Result<Profile, Error> {
    Profile::from_toml(&load_text(path.as_ref())?)
}

/// The schema in a TOML file.
pub fn load_schema(path: impl AsRef<Path>) -> Result<Schema, Error> {
    Schema::from_toml(&load_text(path.as_ref())?)
}

/// What `--profile` takes: a built-in profile's name, or the path of a `.toml` file. `auto` is no profile.
pub fn find_profile(name: &str) -> Result<Option<Profile>, Error> {
    match name {
        "auto" => Ok(None),
        _ if is_file(name) => load_profile(name).map(Some),
        _ => Profile::named(name).map(Some),
    }
}

/// What `--schema` takes: a built-in schema's name, or the path of a `.toml` file.
pub fn find_schema(name: &str) -> Result<Schema, Error> {
    if is_file(name) { load_schema(name) } else { Schema::named(name) }
}
