//! A register, for a program that has no async runtime of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use affiant_engine::{Isolation, Opener, Progress, Unreadable};
use affiant_register::{
    Added, DeclarationRecord, Event, Export, Fault, How, Kind, Location, PackRecord, Readers, Record,
};
use tokio::runtime::Runtime;

/// Stored documents, their readings and their reviews. Every method blocks, so call none from an async task.
pub struct Register {
    register: affiant_register::Register,
    opener: Opener,
    runtime: Runtime,
}

/// Which of a register's declarations are wanted. The default is all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Only this period's, such as `2025` or `2024/25`.
    pub period: Option<String>,
    /// Only those of the person with this id.
    pub person: Option<i64>,
    /// Leave out those that a later one replaces.
    pub current: bool,
}

impl Register {
    /// Opens the register in a folder, or at a `postgres://` URL.
    pub fn open(location: &str) -> Result<Self, Fault> {
        Self::connect(location, async |it| affiant_register::Register::open(it).await)
    }

    /// The same, and makes the register if there is none.
    pub fn create(location: &str) -> Result<Self, Fault> {
        Self::connect(location, async |it| affiant_register::Register::create(it).await)
    }

    fn connect(
        location: &str,
        connect: impl AsyncFnOnce(&Location) -> Result<affiant_register::Register, Fault>,
    ) -> Result<Self, Fault> {
        let (location, runtime) = (location.parse().map_err(Fault::invalid)?, Runtime::new()?);
        Ok(Self { register: runtime.block_on(connect(&location))?, opener: Opener::new(), runtime })
    }

    /// Parses binary formats in child processes.
    #[must_use]
    pub fn isolate(mut self, isolation: Isolation) -> Self {
        self.opener = Opener::new().isolate(isolation);
        self
    }

    /// Reads and stores files and folders, as `affiant add` does with no flags. `by` is who adds them. `take` is told as
    /// each file is done, and is given any file that could not even be loaded. Other [`failures`](Self::failures) are stored.
    pub fn add(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        by: &str,
        mut take: impl FnMut(Result<Progress, &Unreadable>) + Send,
    ) -> Result<Added, Fault> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|it| it.as_ref().to_owned()).collect();
        let readers = Arc::new(Readers::new(self.opener.clone(), None, None));
        let mut tell = |event: Event| {
            match event {
                Event::Progress(progress) => take(Ok(progress)),
                Event::Unreadable(failure) => take(Err(failure)),
                _ => {}
            }
            Ok(())
        };
        self.runtime.block_on(async {
            let mut batch = self.register.batch_of_files(by, How::default(), None).await?;
            self.register.add_files(&readers, &mut batch, &paths, &mut tell).await
        })
    }

    /// The declarations, with reviewers' corrections.
    pub fn declarations(&self, which: &Selection) -> Result<Vec<DeclarationRecord>, Fault> {
        let Selection { period, person, current } = which.clone();
        let which = Export { period, person, current: current.then_some(true), ..Export::default() };
        let mut all = Vec::new();
        self.runtime.block_on(self.register.declarations(&which, gathering(&mut all)))?;
        Ok(all)
    }

    /// The packs, with reviewers' corrections.
    pub fn packs(&self) -> Result<Vec<PackRecord>, Fault> {
        let mut all = Vec::new();
        self.runtime.block_on(self.register.packs(&Export::default(), gathering(&mut all)))?;
        Ok(all)
    }

    /// The stored files that could not be read. Any of them may be someone's return.
    pub fn failures(&self) -> Result<Vec<Unreadable>, Fault> {
        let which = Export { kind: Some(Kind::Failure), ..Export::default() };
        let mut all = Vec::new();
        self.runtime.block_on(self.register.records(&which, gathering(&mut all)))?;
        let failure = |record| {
            let Record::Failure(it) = record else { return None };
            Some(Unreadable::new(&it.failure.source, it.failure.error).in_part(it.failure.part))
        };
        Ok(all.into_iter().filter_map(failure).collect())
    }
}

fn gathering<T>(all: &mut Vec<T>) -> impl FnMut(T) -> Result<(), Fault> {
    |record| {
        all.push(record);
        Ok(())
    }
}

impl Drop for Register {
    fn drop(&mut self) {
        self.runtime.block_on(self.register.close());
    }
}
