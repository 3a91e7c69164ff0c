//! What is kept of each filing between runs: its reading, its BM25 index and its vectors.
//!
//! An entry is named by the hash of the filing's content, so a changed file has a new one. Only the entries of the
//! files that a command names are ever opened. All of it can be deleted, and is made again when it is needed.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::filing::Filing;
use crate::filing::about::{About, Metadata};
use crate::search::lexical::{self, Lexical};
use crate::search::models::Embed;

/// Raised whenever the same file would be read differently, or stored in another shape.
const FORMAT: u32 = 3;
const ABOUT: &str = "about.json";
const FILING: &str = "filing";
const LEXICAL: &str = "lexical";
/// The file that an entry was last asked for by, and the hash of that file.
const SOURCE: &str = "source";
const BATCH: usize = 32;

fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The file is there whole or not at all, and only its owner can read it.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

fn keep(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    write(path, &[&Sha256::digest(&bytes)[..], &bytes].concat())
}

/// What `keep` wrote, unless it is gone or damaged.
fn kept<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (_, body) = bytes.split_at_checked(32).filter(|(sum, body)| **sum == Sha256::digest(body)[..])?;
    postcard::from_bytes(body).ok()
}

pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|it| *it /= length);
    vector
}

/// Where entries are kept. Without a folder, nothing is.
#[derive(Debug, Clone, Default)]
pub struct Index(Option<PathBuf>);

/// A file, or one text of a corpus file.
#[derive(Debug, Clone)]
pub struct Origin {
    /// What evidence calls it.
    pub name: String,
    path: PathBuf,
    file_hash: String,
}

impl Origin {
    /// A file with its content.
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.to_string_lossy().into_owned(),
            path: std::path::absolute(path).unwrap_or_default(),
            file_hash: hash(bytes),
        }
    }

    /// A file that is kept elsewhere under its hash.
    pub fn stored(name: &str, sha256: &str) -> Self {
        Self { name: name.to_owned(), path: PathBuf::new(), file_hash: sha256.to_owned() }
    }
}

/// A filing that questions can be put to. It is loaded when one is.
pub struct Entry {
    /// Whose it is.
    pub about: About,
    /// What evidence calls it.
    pub name: String,
    folder: Option<PathBuf>,
    filing: OnceLock<Option<Filing>>,
    lexical: OnceLock<Lexical>,
    /// For one embedder, a vector for each passage, which is empty until it is needed.
    vectors: Mutex<(String, Vec<Vec<f32>>)>,
}

impl Index {
    /// An index in a folder, which need not exist yet.
    pub fn at(folder: &Path) -> Self {
        Self(Some(folder.to_owned()))
    }

    fn entries(&self) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{}-{FORMAT}", env!("CARGO_PKG_VERSION"))))
    }

    /// The entry for a file, or for a `text` in it. `read` is called only if there is none yet.
    pub fn entry(
        &self,
        origin: &Origin,
        text: Option<(&str, &Metadata)>,
        read: impl FnOnce() -> Result<Document, Error>,
    ) -> Result<Entry, Error> {
        let key = text.map_or(origin.file_hash.clone(), |(text, given)| hash(format!("{given:?}{text}")));
        let mut folder = self.entries().map(|entries| entries.join(key));
        let stored =
            folder.as_ref().and_then(|it| serde_json::from_slice(&fs::read(it.join(ABOUT)).ok()?).ok());
        let (about, filing) = match stored {
            Some(about) => (about, OnceLock::new()),
            None => {
                let mut filing = Filing::read(read()?, text.map_or(&Metadata::default(), |it| it.1))?;
                filing.source.set_file(&origin.name);
                // An index that can't be written makes the next question slower, and no more.
                folder.take_if(|folder| Self::store(folder, &filing).is_err());
                (filing.about.clone(), OnceLock::from(Some(filing)))
            }
        };
        let source = format!("{}\n{}", origin.file_hash, origin.path.display());
        if let Some(path) = folder
            .as_ref()
            .map(|it| it.join(SOURCE))
            .filter(|it| fs::read_to_string(it).ok().as_ref() != Some(&source))
        {
            let _ = write(&path, source.as_bytes());
        }
        Ok(Entry {
            about,
            name: origin.name.clone(),
            folder,
            filing,
            lexical: OnceLock::new(),
            vectors: Mutex::default(),
        })
    }

    fn store(folder: &Path, filing: &Filing) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        keep(&folder.join(FILING), filing)?;
        write(&folder.join(ABOUT), &serde_json::to_vec(&filing.about)?)
    }

    /// Deletes the entries of files that are gone or have changed, and gives their number.
    pub fn prune(&self) -> usize {
        let mut hashes = rustc_hash::FxHashMap::default();
        let mut is_stale = |folder: &Path| {
            let Ok(source) = fs::read_to_string(folder.join(SOURCE)) else { return false };
            let (then, path) = source.split_once('\n').unwrap_or_default();
            hashes.entry(path.to_owned()).or_insert_with(|| fs::read(path).map(hash).ok()).as_deref()
                != Some(then)
        };
        let folders =
            self.entries().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        folders.filter(|folder| is_stale(folder) && fs::remove_dir_all(folder).is_ok()).count()
    }
}

/// A filing that is loaded.
#[derive(Clone, Copy)]
pub(crate) struct LoadedFiling<'a> {
    pub(crate) filing: &'a Filing,
    entry: &'a Entry,
}

impl Entry {
    pub(crate) fn open(&self) -> Result<LoadedFiling<'_>, Error> {
        let load = || {
            let mut filing: Filing = kept(&self.folder.as_ref()?.join(FILING))?;
            filing.source.set_file(&self.name);
            Some(filing)
        };
        let damaged = || {
            self.folder.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
            Error::new(
                ErrorCode::Corrupt,
                format!("the index's entry for {} was damaged and has been deleted; ask again", self.name),
            )
        };
        Ok(LoadedFiling { filing: self.filing.get_or_init(load).as_ref().ok_or_else(damaged)?, entry: self })
    }

    /// Indexes every passage, so that a search by meaning covers the whole filing. Gives their number.
    pub fn complete(&self, embedder: Option<&dyn Embed>) -> Result<usize, Error> {
        let open = self.open()?;
        let all: Vec<usize> = (0..open.filing.passages.len()).collect();
        open.lexical();
        for (embedder, some) in
            embedder.into_iter().flat_map(|it| all.chunks(4 * BATCH).map(move |some| (it, some)))
        {
            open.vectors(embedder, some)?;
        }
        Ok(all.len())
    }
}

impl<'a> LoadedFiling<'a> {
    pub(crate) fn lexical(&self) -> &'a Lexical {
        let path = self.entry.folder.as_ref().map(|it| it.join(LEXICAL));
        let build = || {
            let index = Lexical::of(self.filing);
            path.iter().for_each(|path| _ = keep(path, &index));
            index
        };
        self.entry.lexical.get_or_init(|| path.as_deref().and_then(kept).unwrap_or_else(build))
    }

    /// The passages that best hold some words.
    pub(crate) fn search(&self, words: &str, most: usize) -> Vec<usize> {
        let terms: Vec<String> = lexical::terms(words).into_iter().map(|it| it.0).collect();
        self.lexical().search(&terms, most).into_iter().map(|it| it.0).collect()
    }

    /// Every passage's vector, after making those that are `needed`. The others may be empty.
    pub(crate) fn vectors(&self, embedder: &dyn Embed, needed: &[usize]) -> Result<Vec<Vec<f32>>, Error> {
        let (key, count) = (embedder.key(), self.filing.passages.len());
        let path =
            self.entry.folder.as_ref().map(|folder| folder.join(format!("vectors-{:.16}", hash(&key))));
        let mut kept = self.entry.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.0 != key {
            let stored = path
                .as_ref()
                .and_then(|path| postcard::from_bytes::<Vec<Vec<f32>>>(&fs::read(path).ok()?).ok());
            *kept = (key, stored.filter(|it| it.len() == count).unwrap_or(vec![Vec::new(); count]));
        }
        let lacking: Vec<usize> = needed.iter().copied().filter(|&at| kept.1[at].is_empty()).collect();
        for some in lacking.chunks(BATCH) {
            let texts: Vec<String> = some.iter().map(|&at| self.filing.text_of(at)).collect();
            some.iter()
                .zip(embedder.embed(&texts, false)?)
                .for_each(|(&at, vector)| kept.1[at] = unit(vector));
        }
        if let Some((path, bytes)) = path
            .filter(|_| !lacking.is_empty())
            .and_then(|path| Some((path, postcard::to_stdvec(&kept.1).ok()?)))
        {
            let _ = write(&path, &bytes);
        }
        Ok(kept.1.clone())
    }
}
