//! Rounds of returns with their blanks and keys, as `training/README.md` describes them.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use affiant_declarations::KnownForm;
use affiant_document::Document;

use crate::key::Key;

/// The returns on one form, or one declaration that is on none.
pub(crate) struct Round {
    pub(crate) blank: Option<KnownForm>,
    pub(crate) returns: Vec<(Key, Document)>,
}

fn sorted(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// A file's document, if it has only one.
fn open(path: &Path) -> Result<Option<Document>, Box<dyn Error>> {
    let mut parts = affiant_document::open(&path.to_string_lossy(), &fs::read(path)?);
    Ok(parts.pop().filter(|_| parts.is_empty()).and_then(|it| it.document.ok()))
}

/// The rounds of each batch in a folder. Files that hold several returns are left out.
pub(crate) fn load(folder: &Path) -> Result<Vec<Round>, Box<dyn Error>> {
    let mut rounds = Vec::new();
    for batch in sorted(folder)? {
        let keys = fs::read_to_string(batch.join("gold.jsonl"))?
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<Vec<Key>, _>>()?;
        let files: Vec<String> = keys.iter().map(|it| it.file.clone()).collect();
        let mut keys =
            keys.into_iter().filter(|key| files.iter().filter(|it| **it == key.file).count() == 1).peekable();
        while let Some(first) = keys.next() {
            let family = first.family.clone();
            let others = std::iter::from_fn(|| keys.next_if(|it| family.is_some() && it.family == family));
            let mut returns = Vec::new();
            for key in [first].into_iter().chain(others) {
                returns.extend(open(&batch.join(&key.file))?.map(|it| (key, it)));
            }
            let folder = family.map(|it| batch.join(it)).filter(|it| it.is_dir());
            let files = folder.map(|it| sorted(&it)).transpose()?.unwrap_or_default();
            let blank = files.iter().find(|it| it.file_stem().is_some_and(|it| it == "blank"));
            let blank = blank.map(|it| open(it)).transpose()?.flatten();
            rounds.push(Round {
                blank: blank.and_then(|it| affiant_declarations::from_blank(&it).ok()),
                returns,
            });
        }
    }
    Ok(rounds)
}
