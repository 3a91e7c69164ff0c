//! The files that some paths stand for.

use std::path::Path;

use affiant_core::{Error, ErrorCode};
use walkdir::{DirEntry, WalkDir};

use crate::unreadable::Unreadable;

/// A file to read, or a folder that could not be walked.
pub type Input = Result<Box<Path>, Box<Unreadable>>;

/// Files that an operating system or an editor leaves in a folder.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with('.')
            || name.starts_with("~$")
            || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&&*name))
}

/// Whether a file is one that stands beside documents and is none itself.
pub fn is_data(path: &Path) -> bool {
    const ENDINGS: [&str; 8] = ["json", "jsonl", "toml", "yaml", "yml", "xml", "log", "ini"];
    path.extension().is_some_and(|it| ENDINGS.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
}

/// A file's name and content.
pub fn load(input: &Input) -> Result<(String, Vec<u8>), Unreadable> {
    let path = input.as_ref().map_err(|failure| (**failure).clone())?;
    let name = path.to_string_lossy().into_owned();
    affiant_document::load(path).map_err(|error| Unreadable::new(&name, error)).map(|bytes| (name, bytes))
}

/// The files that are named, and those in the folders that are, in sorted order.
pub fn expand(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<Input> {
    let failure = |path: &Path, error| Err(Box::new(Unreadable::new(&path.to_string_lossy(), error)));
    let mut inputs = Vec::new();
    for path in paths {
        let path = path.as_ref();
        if !path.is_dir() {
            inputs.push(Ok(path.into()));
            continue;
        }
        let before = inputs.len();
        for entry in WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_litter(entry))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => inputs.push(Ok(entry.into_path().into())),
                Ok(_) => {}
                // A link back to a folder above it holds nothing that is not read anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let at = error.path().unwrap_or(path).to_owned();
                    inputs.push(failure(&at, affiant_document::explain(error.into())));
                }
            }
        }
        if inputs.len() == before {
            inputs.push(failure(
                path,
                Error::new(ErrorCode::Empty, "the folder holds no files; check the path"),
            ));
        }
    }
    inputs
}
