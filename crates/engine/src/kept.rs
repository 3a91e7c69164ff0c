//! Files that were parsed to learn their forms, kept so that reading them need not parse them again.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use affiant_document::Opened;

/// The oldest files make way once there are more than this, or they have more bytes of text than that.
const MOST_FILES: usize = 128;
const MOST_TEXT: usize = 8 << 20;

#[derive(Debug)]
struct File {
    source: String,
    hash: u64,
    parts: Vec<Opened>,
}

/// The documents of the last few files, by their names and content.
#[derive(Debug, Default)]
pub struct Kept {
    hasher: RandomState,
    files: Mutex<VecDeque<File>>,
}

fn text_length(parts: &[Opened]) -> usize {
    parts.iter().flat_map(|it| &it.document).map(|it| it.source.text().len()).sum()
}

impl Kept {
    fn files(&self) -> MutexGuard<'_, VecDeque<File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file's documents if they are kept, which they then no longer are.
    pub fn take(&self, source: &str, bytes: &[u8]) -> Option<Vec<Opened>> {
        let is_named = self.files().iter().any(|it| it.source == source);
        let (hash, mut files) = (is_named.then(|| self.hasher.hash_one(bytes))?, self.files());
        let at = files.iter().position(|it| it.source == source && it.hash == hash)?;
        files.remove(at).map(|it| it.parts)
    }

    pub(crate) fn keep(&self, source: &str, bytes: &[u8], parts: &[Opened]) {
        if text_length(parts) > MOST_TEXT {
            return;
        }
        let file =
            File { source: source.to_owned(), hash: self.hasher.hash_one(bytes), parts: parts.to_vec() };
        let mut files = self.files();
        files.push_back(file);
        while files.len() > MOST_FILES
            || files.iter().map(|it| text_length(&it.parts)).sum::<usize>() > MOST_TEXT
        {
            files.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isolation::open_here;

    #[test]
    fn a_file_is_given_back_once_for_the_same_content_and_the_oldest_makes_way() {
        let (kept, bytes) = (Kept::default(), b"Shares: none");
        (0..=MOST_FILES).for_each(|at| kept.keep(&at.to_string(), bytes, &open_here("a.txt", bytes)));
        assert!(kept.take("0", bytes).is_none() && kept.take("1", b"Shares: some").is_none());
        assert!(kept.take("1", bytes).is_some() && kept.take("1", bytes).is_none());
    }
}
