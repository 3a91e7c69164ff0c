//! The files that some paths stand for.

use std::path::{Path, PathBuf};

use affiant::{Error, ErrorCode, Unreadable};
use walkdir::{DirEntry, WalkDir};

/// A file to read, or a folder that could not be walked.
pub(crate) type Input = Result<Box<Path>, Box<Unreadable>>;

/// Files that an operating system or an editor leaves in a folder.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with('.')
            || name.starts_with("~$")
            || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&&*name))
}

/// Whether a file is one that stands beside documents and is none itself.
pub(crate) fn is_data(path: &Path) -> bool {
    const ENDINGS: [&str; 8] = ["json", "jsonl", "toml", "yaml", "yml", "xml", "log", "ini"];
    path.extension().is_some_and(|it| ENDINGS.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
}

pub(crate) fn say_skipped(path: &Path) {
    crate::say(crate::output::plain(&format!("notice: {} is no document, and was skipped", path.display())));
}

pub(crate) fn expand(paths: &[PathBuf]) -> Vec<Input> {
    let failure = |path: &Path, error| Err(Box::new(Unreadable::new(&path.to_string_lossy(), error)));
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(Ok(path.as_path().into()));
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
