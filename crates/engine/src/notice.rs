//! What a job has to say while it runs. The library itself prints nothing.

use std::fmt;
use std::sync::Arc;

/// Something that is no result, and that a person at a screen would want to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// More of a local model has arrived. A model is downloaded once.
    Downloading {
        /// The model's name.
        model: &'a str,
        /// What it does, as in "ranks passages".
        job: &'a str,
        /// Which of its files this is.
        file: &'a str,
        /// How many of that file's bytes have come.
        done: u64,
        /// How many there are, if that is known.
        size: Option<u64>,
    },
    /// The download has ended, well or not.
    DownloadEnded,
    /// A sentence, such as that a model can't be used, or where documents are about to be sent.
    Message(&'a str),
}

/// Takes [`Notice`]s, from any thread. The default one drops them.
#[derive(Clone, Default)]
pub struct Listener(Option<Arc<Take>>);

type Take = dyn Fn(Notice) + Send + Sync;

impl Listener {
    /// A listener that calls `take`.
    pub fn new(take: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(take)))
    }

    pub(crate) fn tell(&self, notice: Notice) {
        self.0.iter().for_each(|take| take(notice));
    }

    pub(crate) fn is_listening(&self) -> bool {
        self.0.is_some()
    }

    /// Runs `get`, and tells of the bytes that arrive if it has to download a model.
    pub(crate) fn downloading<T>(
        &self,
        model: &str,
        job: &str,
        get: impl FnOnce(affiant_encoder::Progress) -> T,
    ) -> T {
        let has_begun = std::cell::Cell::new(false);
        let got = get(&|file, done, size| {
            has_begun.set(true);
            self.tell(Notice::Downloading { model, job, file, done, size });
        });
        if has_begun.get() {
            self.tell(Notice::DownloadEnded);
        }
        got
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").finish_non_exhaustive()
    }
}
