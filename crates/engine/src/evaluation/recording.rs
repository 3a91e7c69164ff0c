//! A run in the making, whose replies are recorded as they come so that it can be resumed.

use std::collections::HashMap;
use std::path::PathBuf;

use affiant_eval::run::{Header, Journal, Store};
use affiant_eval::{Case, Problem, Reply, Run};

use crate::batch::{self, Progress};

/// A run in the making.
pub struct Recording {
    /// What is run.
    pub header: Header,
    journal: Option<Journal>,
    /// Readings from before, by case.
    kept: HashMap<String, Reply>,
}

impl Recording {
    /// Begins a run in a store, or resumes the last one like it. With no store nothing is recorded.
    pub fn open(mut header: Header, store: Option<&Store>, resume: bool) -> Result<Self, Problem> {
        let (journal, kept) = match store {
            None => (None, Vec::new()),
            Some(store) if resume => {
                store.resume(&mut header).map(|(journal, kept)| (Some(journal), kept))?
            }
            Some(store) => (Some(store.begin(&mut header)?), Vec::new()),
        };
        let kept = kept.into_iter().filter(|reply| reply.output.is_some() && reply.error.is_none());
        Ok(Self { header, journal, kept: kept.map(|it| (it.id.clone(), it)).collect() })
    }

    /// A reply to each item, and how many of them were kept from before.
    pub fn gather<T: Sync>(
        &mut self,
        items: &[T],
        threads: usize,
        case: impl Fn(&T) -> &Case + Sync,
        read: impl Fn(&T) -> Reply + Sync,
        mut tell: impl FnMut(Progress) + Send,
    ) -> Result<(Vec<Reply>, usize), Problem> {
        let Self { journal, kept, .. } = self;
        let work = |item: &T| match kept.get(&case(item).id).filter(|reply| reply.sha256 == case(item).sha256)
        {
            Some(reply) => (reply.clone(), false),
            None => (read(item), true),
        };
        let (mut replies, mut reused) = (Vec::new(), 0);
        batch::with_progress(items, threads, work, |(reply, is_new), progress| {
            journal.iter_mut().filter(|_| is_new).try_for_each(|journal| journal.append(&reply))?;
            reused += usize::from(!is_new);
            replies.push(reply);
            tell(progress);
            Ok::<_, Problem>(())
        })?;
        Ok((replies, reused))
    }

    /// Records the scored run, and gives its folder.
    pub fn finish(self, run: &Run) -> Result<Option<PathBuf>, Problem> {
        self.journal.map(|journal| journal.finish(run)).transpose()
    }
}
