//! Adds files from the disk: learns their forms, reads them on all cores, and stores them in order.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use affiant_engine::files::{self, Input};
use affiant_engine::{Progress, Unreadable, batch};
use tokio::runtime::Handle;

use crate::batch::{Arrival, Batch};
use crate::db::{Packed, Register, sql};
use crate::digest::sha256;
use crate::engine::{Engine, How};
use crate::fault::{Fault, Result};
use crate::forms::found::FormsFound;
use crate::incoming::Incoming;
use crate::intake::{Outcome, Stored};
use crate::jobs::Jobs;
use crate::kind::Kind;
use crate::readers::Readers;

/// Files are stored together until there are this many, or this many bytes, or the first has waited this long.
const TOGETHER: (usize, usize, Duration) = (200, 16 << 20, Duration::from_millis(250));

/// Something that happened while files were added.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// A file in a folder is no document.
    Skipped(&'a Path),
    /// A file is on the register's disk, with what was read in it.
    Stored(&'a Stored),
    /// A file is on the register's disk, and waits for a worker as part of this upload.
    Queued(&'a str, i64),
    /// A file could not be loaded, so nothing of it is stored.
    Unreadable(&'a Unreadable),
    /// This record could not be read again on its form, for this reason, and keeps its earlier reading.
    Kept(i64, &'a str),
    /// One more file is done.
    Progress(Progress),
}

/// What adding some files came to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Added {
    /// How many files were added, or queued.
    pub added: usize,
    /// How many were there already.
    pub duplicates: usize,
    /// How many could not be read.
    pub failed: usize,
    /// The forms that the returns are on.
    pub forms: FormsFound,
    /// How many returns were read again, now that their form is known.
    pub read_again: usize,
    /// How many of those had a review that is now open again.
    pub reopened: usize,
}

type Tell<'t> = &'t mut (dyn FnMut(Event) -> Result<()> + Send);

/// Counts what became of each file, and tells of it.
struct Tally<'t> {
    tell: Tell<'t>,
    added: Added,
    /// The files that failed, each with its failures.
    failures: HashMap<String, Vec<i64>>,
}

impl Tally<'_> {
    fn unreadable(&mut self, failure: &Unreadable) -> Result<()> {
        self.added.failed += 1;
        (self.tell)(Event::Unreadable(failure))
    }

    fn stored(&mut self, stored: &Stored) -> Result<()> {
        if stored.outcome == Outcome::Failed {
            let failures = stored.records.iter().filter(|it| it.kind == Kind::Failure).map(|it| it.id);
            self.failures.insert(stored.source.clone(), failures.collect());
        }
        (self.tell)(Event::Stored(stored))
    }
}

/// How the hashes of the stored files start, if so many files are added that it saves asking about each.
struct Hashes(Option<HashSet<String>>);

impl Hashes {
    fn may_have(&self, sha256: &str) -> bool {
        self.0.as_ref().is_none_or(|all| all.contains(&sha256[..12]))
    }
}

/// The files that some paths stand for. One that is no document is skipped, unless it was named.
fn documents(paths: &[PathBuf], tell: Tell) -> Result<Vec<Input>> {
    let is_skipped = |path: &&Path| files::is_data(path) && !paths.iter().any(|named| named == path);
    let mut inputs = Vec::new();
    for input in files::expand(paths) {
        match input.as_deref().ok().filter(is_skipped) {
            Some(path) => tell(Event::Skipped(path))?,
            None => inputs.push(input),
        }
    }
    Ok(inputs)
}

impl Register {
    /// A batch for files that this process adds or queues, as `by`. They may be for a `target` record.
    pub async fn batch_of_files(&self, by: &str, how: How, target: Option<i64>) -> Result<Batch> {
        self.batch(format!("add {} {:?}", std::process::id(), std::time::SystemTime::now()), by, how, target)
            .await
    }

    /// Remembers the forms of some blanks, or none of them if one can't be read.
    pub async fn remember_blanks(&self, engine: &dyn Engine, paths: &[PathBuf]) -> Result<()> {
        let form = |path: &PathBuf| {
            let name = path.to_string_lossy();
            let form = affiant_document::load(path).and_then(|bytes| engine.blank(&name, &bytes));
            form.map_err(|error| Fault::invalid(format!("{name}: {error}")))
        };
        self.remember(&paths.iter().map(form).collect::<Result<Vec<_>>>()?).await.map(drop)
    }

    /// Reads and stores files, and the files in folders. It needs a runtime with several threads.
    pub async fn add_files(
        &self,
        readers: &Arc<Readers>,
        batch: &mut Batch,
        paths: &[PathBuf],
        tell: Tell<'_>,
    ) -> Result<Added> {
        let inputs = documents(paths, tell)?;
        let mut tally = Tally { tell, added: Added::default(), failures: HashMap::new() };
        let stored = self.stored_hashes(inputs.len()).await?;
        let seen = self.learn_from_files(readers, batch, &inputs, &stored).await?;
        tokio::task::block_in_place(|| self.read_files(readers, batch, &inputs, &stored, &mut tally))?;
        let engine: Arc<dyn Engine> = readers.clone();
        for pack in self.gather(&engine, batch).await? {
            let failed = pack.errors().len().min(tally.added.added);
            (tally.added.added, tally.added.failed) =
                (tally.added.added - failed, tally.added.failed + failed);
            tally.stored(&pack)?;
        }
        if batch.learns() {
            self.read_on_new_forms(&engine, batch, seen, &mut tally).await?;
        }
        Ok(Added { forms: self.forms_found(batch).await?, ..tally.added })
    }

    /// Stores files for a worker to read, and gives the number of the upload.
    pub async fn queue_files(
        &self,
        batch: &Batch,
        paths: &[PathBuf],
        tell: Tell<'_>,
    ) -> Result<(i64, Added)> {
        let inputs = documents(paths, tell)?;
        let mut tally = Tally { tell, added: Added::default(), failures: HashMap::new() };
        let (jobs, upload, mut progress) =
            (Jobs::open(self).await?, self.begin_upload(batch).await?, Progress::of(inputs.len()));
        let mut waiting: Vec<Incoming> = Vec::new();
        for input in &inputs {
            match files::load(input) {
                Ok((name, bytes)) => waiting.push(self.incoming(&name, &bytes)?),
                Err(failure) => tally.unreadable(&failure)?,
            }
            progress.done += 1;
            let is_full =
                waiting.len() >= TOGETHER.0 || waiting.iter().map(|it| it.size).sum::<usize>() >= TOGETHER.1;
            if is_full || progress.done == progress.total {
                let names: Vec<String> = waiting.iter().map(|it| it.name.clone()).collect();
                jobs.receive(upload, std::mem::take(&mut waiting)).await?;
                tally.added.added += names.len();
                names.iter().try_for_each(|name| (tally.tell)(Event::Queued(name, upload)))?;
            }
            (tally.tell)(Event::Progress(progress))?;
        }
        jobs.close(upload).await?;
        Ok((upload, tally.added))
    }

    async fn stored_hashes(&self, inputs: usize) -> Result<Hashes> {
        if inputs < TOGETHER.0 {
            return Ok(Hashes(None));
        }
        let all = Packed::select(&mut *self.read().await?, ["substr(file, 1, 12)"], sql!("sources")).await?;
        Ok(Hashes(Some(all.rows().map(|[start]| start.to_owned()).collect())))
    }

    /// The files that are not stored yet, since only they are read.
    fn unknown_files<'i>(
        &self,
        batch: &Batch,
        inputs: &'i [Input],
        stored: &Hashes,
        threads: usize,
    ) -> Result<Vec<&'i Path>> {
        let (runtime, mut paths) =
            (Handle::current(), inputs.iter().flatten().map(|it| &**it).collect::<Vec<_>>());
        if runtime.block_on(self.is_empty())? {
            return Ok(paths);
        }
        // A pipe can be read only once.
        let is_known = |path: &&Path| {
            let bytes = path.is_file().then(|| affiant_document::load(path).ok()).flatten();
            bytes.map(sha256).is_some_and(|it| {
                stored.may_have(&it)
                    && runtime.block_on(self.knows(batch, &path.to_string_lossy(), &it)) == Ok(true)
            })
        };
        let mut known = batch::map(&paths, threads, is_known).into_iter();
        paths.retain(|_| known.next() == Some(false));
        Ok(paths)
    }

    /// Learns the files' forms, and gives the batch those and the register's. Gives the serial of the latest.
    async fn learn_from_files(
        &self,
        readers: &Readers,
        batch: &mut Batch,
        inputs: &[Input],
        stored: &Hashes,
    ) -> Result<i64> {
        let known = self.forms().await?;
        let learned = match batch.learns() {
            true => tokio::task::block_in_place(|| -> Result<_> {
                Ok(readers.learn_from(
                    &self.unknown_files(batch, inputs, stored, readers.threads(&batch.how))?,
                    &known,
                )?)
            })?,
            false => Vec::new(),
        };
        batch.how.forms = known.iter().chain(&learned).cloned().collect();
        self.remember(&learned).await
    }

    /// Reads on all cores, and stores in order.
    fn read_files(
        &self,
        readers: &Readers,
        batch: &Batch,
        inputs: &[Input],
        stored: &Hashes,
        tally: &mut Tally,
    ) -> Result<()> {
        let runtime = Handle::current();
        let work = |input: &Input| {
            let (name, bytes) = files::load(input)?;
            let sha256 = sha256(&bytes);
            Ok(match stored.may_have(&sha256).then(|| runtime.block_on(self.knows(batch, &name, &sha256))) {
                Some(Ok(true)) => Arrival { name, sha256, bytes, parts: Vec::new() },
                _ => batch.read(readers, name, bytes, sha256),
            })
        };
        let (mut waiting, mut since) = (Vec::<Arrival>::new(), Instant::now());
        let take = |read: Result<Arrival, Unreadable>, progress: Progress| {
            let failure = read.map(|arrival| waiting.push(arrival)).err();
            let is_full = waiting.len() >= TOGETHER.0
                || waiting.iter().map(|it| it.bytes.len()).sum::<usize>() >= TOGETHER.1;
            if progress.done == progress.total || failure.is_some() || is_full || since.elapsed() > TOGETHER.2
            {
                for stored in runtime.block_on(self.store(std::mem::take(&mut waiting), batch))? {
                    *match stored.outcome {
                        Outcome::Added => &mut tally.added.added,
                        Outcome::Duplicate => &mut tally.added.duplicates,
                        Outcome::Failed => &mut tally.added.failed,
                    } += 1;
                    tally.stored(&stored)?;
                }
                since = Instant::now();
            }
            (tally.tell)(Event::Progress(progress))?;
            failure.map_or(Ok(()), |failure| tally.unreadable(&failure))
        };
        batch::with_progress(inputs, readers.threads(&batch.how), work, take)
    }

    /// Reads again the returns whose form is known only now.
    async fn read_on_new_forms(
        &self,
        engine: &Arc<dyn Engine>,
        batch: &Batch,
        seen: i64,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let done = self.catch_up(engine, batch, seen).await?;
        done.kept.iter().try_for_each(|(id, why)| (tally.tell)(Event::Kept(*id, why)))?;
        for some in done.changed.chunks(500) {
            for records in self.entries(some).await?.chunk_by(|a, b| a.source == b.source) {
                let source = records[0].source.clone();
                let Some(failures) = tally.failures.get(&source) else { continue };
                if self.entries(failures).await?.is_empty() {
                    tally.failures.remove(&source);
                    (tally.added.added, tally.added.failed) =
                        (tally.added.added + 1, tally.added.failed.saturating_sub(1));
                    let notice = Some("it is read after all, now that its form is known".to_owned());
                    tally.stored(&Stored {
                        source,
                        outcome: Outcome::Added,
                        records: records.to_vec(),
                        duplicates: Vec::new(),
                        notice,
                    })?;
                }
            }
        }
        (tally.added.read_again, tally.added.reopened) = (done.changed.len(), done.reopened.len());
        Ok(())
    }
}
