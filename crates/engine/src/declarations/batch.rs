//! Reads files and folders as one round, on all cores, and gives the results in order.

use std::convert::{Infallible, identity};
use std::path::Path;

use super::extractor::Extractor;
use super::reading::Extracted;
use super::round::OpenFile;
use crate::batch::{self, Progress};
use crate::files::{self, Input};
use crate::unreadable::Unreadable;

impl Extractor {
    /// Reads files, and the files in folders, as `affiant extract` does. Each form with three or more returns among
    /// them is learned first.
    pub fn extract(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<Extracted> {
        let mut all = Vec::new();
        let Ok(()) = self.extract_each(paths, |results, _| {
            all.extend(results);
            Ok::<_, Infallible>(())
        });
        all
    }

    /// The same, with each file's results handed to `take` in order, so that any number of files take the same memory.
    /// A long sheet of responses is handed over a few hundred rows at a time. An error from `take` ends the work.
    pub fn extract_each<E: Send>(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        take: impl FnMut(Vec<Extracted>, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        self.extract_mapped(paths, identity, take)
    }

    /// The same, with the results first put through `map` on the threads that read.
    pub fn extract_mapped<T: Send, E: Send>(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        map: impl Fn(Vec<Extracted>) -> T + Sync,
        mut take: impl FnMut(T, Progress) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let inputs = files::expand(paths);
        let round = self.round(inputs.iter().flatten().map(|it| &**it), batch::threads(self.jobs));
        let open = |input: &Input| round.open(input.as_ref().map_err(|failure| (**failure).clone())?);
        // The rows of a long sheet are read only as they are taken.
        let work = |file: Result<OpenFile, Unreadable>| {
            let steps = file.as_ref().ok().and_then(|it| round.read_in_steps(it));
            let whole = steps
                .is_none()
                .then(|| map(file.map_or_else(|failure| vec![Err(failure)], |it| round.read(it))));
            whole.into_iter().chain(steps.into_iter().flatten().map(&map))
        };
        // A model is slow, so each thread asks it about one file at a time.
        let at_once = if self.reader.has_model() { 1 } else { batch::MOST_OPEN };
        let mut progress = Progress::of(inputs.len());
        batch::opened_in_order(&inputs, self.reader.threads(self.jobs), at_once, open, work, |mut steps| {
            progress.done += 1;
            steps.try_for_each(|step| take(step, progress))
        })
    }
}
