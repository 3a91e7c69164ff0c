//! Files that are read together, so that each form is learned from the returns on it.
//!
//! Forms are learned from a sample of the files, which their names decide and their order does not. The first
//! file to fit none of those forms sets off one search of the files for others like it. So a round of any
//! size on one form is parsed once, and what is held in memory does not grow with it.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hasher;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use affiant_core::ErrorCode;
use affiant_declarations::{KnownForm, KnownFrom};
use affiant_document::{Document, Opened};

use super::extractor::{Extractor, Part};
use super::reading::{Extracted, Reading};
use crate::unreadable::Unreadable;

/// Forms are learned from this many files at most, and from as many documents.
const SAMPLE: usize = 96;
/// A document with more bytes of text than this is no single return.
const LONGEST_RETURN: usize = 200_000;

/// Files that are read together. [`Extractor::round`] makes one, and it can serve many threads.
#[derive(Debug)]
pub struct Round<'p> {
    paths: Vec<&'p Path>,
    threads: usize,
    /// With the forms of the sample.
    first: Extractor,
    /// With those of all the files; `None` where a search could find no more.
    later: Option<OnceLock<Extractor>>,
    /// The files of the sample, until they are read.
    opened: Mutex<HashMap<&'p Path, Vec<Opened>>>,
}

/// A file of a round that is parsed and not yet read.
#[derive(Debug)]
pub(super) struct OpenFile {
    source: String,
    parts: Vec<Part>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An order of files that has nothing to do with how they were listed or named.
fn rank(path: &Path) -> u64 {
    let mut hasher = affiant_core::Fnv::default();
    hasher.write(path.as_os_str().as_encoded_bytes());
    (hasher.finish() ^ (hasher.finish() >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn is_return(document: &Document) -> bool {
    document.source.text().len() <= LONGEST_RETURN
}

/// Opens files on several threads, and hands each to `take`. A file that can't be loaded is passed over.
fn open_each<'p>(
    extractor: &Extractor,
    paths: &[&'p Path],
    threads: usize,
    take: impl Fn(&'p Path, Vec<Opened>) + Sync,
) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(&path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
            // A pipe can be read only once.
            if let Some(Ok(bytes)) = path.is_file().then(|| affiant_document::load(path)) {
                take(path, extractor.opener.open(&path.to_string_lossy(), &bytes));
            }
        }
    };
    std::thread::scope(|scope| {
        (1..threads.min(paths.len())).for_each(|_| _ = scope.spawn(work));
        work();
    });
}

impl Extractor {
    /// Takes files as one round, and learns each form of which they have three or more returns. The files are
    /// opened on `threads` threads.
    pub fn round<'p>(&self, paths: impl IntoIterator<Item = &'p Path>, threads: usize) -> Round<'p> {
        Round::new(self, paths.into_iter().collect(), threads)
    }
}

impl<'p> Round<'p> {
    fn new(extractor: &Extractor, paths: Vec<&'p Path>, threads: usize) -> Self {
        let mut sample = paths.clone();
        if sample.len() > SAMPLE {
            sample.select_nth_unstable_by_key(SAMPLE, |path| rank(path));
            sample.truncate(SAMPLE);
        }
        sample.retain(|_| extractor.learns());
        let opened = Mutex::new(HashMap::new());
        open_each(extractor, &sample, threads, |path, parts| {
            if parts.iter().flat_map(|it| &it.document).all(is_return) || sample.len() == 1 {
                lock(&opened).insert(path, parts);
            }
        });
        let (first, strays) = {
            let opened = lock(&opened);
            let mut parts: Vec<&Opened> = opened.values().flatten().collect();
            parts.sort_by_key(|it| (&it.sha256, &it.part));
            parts.dedup_by_key(|it| {
                (
                    &it.sha256,
                    it.part.as_deref().filter(|_| it.document.as_ref().is_ok_and(|it| it.pages.is_empty())),
                )
            });
            let documents: Vec<&Document> = parts
                .iter()
                .flat_map(|it| &it.document)
                .filter(|it| is_return(it) || it.pages.len() > 1)
                .take(2 * SAMPLE)
                .collect();
            let first = extractor.learning_from(&documents);
            let strays = if paths.len() > SAMPLE {
                documents.iter().filter(|it| first.needs_round(it)).count()
            } else {
                0
            };
            (first, strays)
        };
        // Where many of the sample are on no common form, a second sample would be the same.
        let later = (paths.len() > SAMPLE && extractor.learns() && strays * 4 < SAMPLE).then(OnceLock::new);
        Round { paths, threads, first, later, opened }
    }

    /// The forms that were given, and those that the sample shows.
    #[doc(hidden)]
    pub fn forms(&self) -> &[KnownForm] {
        self.first.forms()
    }

    /// The same with the forms of all the files, for which every file may be opened.
    #[cfg(feature = "evaluation")]
    pub(crate) fn all_forms(&self) -> &[KnownForm] {
        self.later().unwrap_or(&self.first).forms()
    }

    fn later(&self) -> Option<&Extractor> {
        let search = || {
            let (mut paths, strays) = (self.paths.clone(), Mutex::new(BTreeMap::new()));
            paths.sort_unstable_by_key(|path| rank(path));
            for paths in paths.chunks(2 * SAMPLE).take_while(|_| lock(&strays).len() < 2 * SAMPLE) {
                open_each(&self.first, paths, self.threads, |_, parts| {
                    for part in parts {
                        if let Some(document) =
                            part.document.ok().filter(|it| is_return(it) && self.first.needs_round(it))
                        {
                            let mut strays = lock(&strays);
                            strays.insert((part.sha256, part.part), document);
                            if strays.len() > 2 * SAMPLE {
                                strays.pop_last();
                            }
                        }
                    }
                });
            }
            self.first.learning_from(&lock(&strays).values().collect::<Vec<_>>())
        };
        Some(self.later.as_ref()?.get_or_init(search))
    }

    /// Reads one of the files, as [`Extractor::extract_path`] does.
    pub fn extract_path(&self, path: impl AsRef<Path>) -> Vec<Extracted> {
        self.open(path.as_ref()).map_or_else(|failure| vec![Err(failure)], |file| self.read(file))
    }

    /// The first step of [`extract_path`](Self::extract_path).
    pub(super) fn open(&self, path: &Path) -> Result<OpenFile, Unreadable> {
        let source = &path.to_string_lossy();
        let cached = lock(&self.opened).remove(path);
        let mut parts = cached
            .map_or_else(|| affiant_document::load(path).map(|it| self.first.opener.open(source, &it)), Ok)
            .map_err(|error| Unreadable::new(source, error))?;
        parts.iter_mut().flat_map(|it| &mut it.document).for_each(|it| it.source.set_file(source));
        Ok(OpenFile { source: source.to_string(), parts: parts.into_iter().map(Part::from).collect() })
    }

    /// The second step.
    pub(super) fn read(&self, file: OpenFile) -> Vec<Extracted> {
        self.readings(file).into_iter().map(|it| it.result).collect()
    }

    fn readings(&self, OpenFile { source, parts }: OpenFile) -> Vec<Reading> {
        if self.later.is_none() {
            return self.first.read_parts(&source, &parts);
        }
        let is_stray = |it: &Reading| match &it.result {
            Ok(declaration) => declaration.form().known_from() == KnownFrom::File,
            Err(failure) => failure.error().code() == ErrorCode::NotADeclaration,
        };
        // No model is paid for a reading that may be made again.
        let by_rules = self.first.read_by_rules(&source, &parts);
        let later = by_rules.iter().any(is_stray).then(|| self.later()).flatten();
        match later.filter(|it| it.forms().len() > self.first.forms().len()) {
            Some(later) => later.read_parts(&source, &parts),
            None if self.first.reader.has_model() => self.first.read_parts(&source, &parts),
            None => by_rules,
        }
    }

    /// The second step for a long sheet of responses, whose results come a few hundred at a time.
    pub(super) fn read_in_steps<'r>(
        &'r self,
        file: &OpenFile,
    ) -> Option<impl Iterator<Item = Vec<Extracted>> + Send + use<'r>> {
        self.first.read_in_steps(&file.parts)
    }
}
