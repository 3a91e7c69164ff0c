//! Runs on disk. Each has a folder with `header.json`, `replies.jsonl` and, once it has finished, `run.json`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::finished::Run;
use super::header::{FORMAT, Header};
use super::reply::Reply;
use crate::problem::{Problem, read_text};

const HEADER: &str = "header.json";
const REPLIES: &str = "replies.jsonl";
const RECORD: &str = "run.json";

/// A folder of runs.
#[derive(Debug, Clone)]
pub struct Store(PathBuf);

/// A run in progress. Each reply is on disk as soon as it has come.
#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
    replies: File,
}

fn unwritable(file: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| {
        Problem::in_file(file, format!("the run can't be recorded here: {error}; use --runs or --no-record"))
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T, Problem> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    let text = read_text(file)?;
    if serde_json::from_str::<Version>(&text).is_ok_and(|version| version.format > FORMAT) {
        return Err(Problem::in_file(file, "a later affiant wrote this run; upgrade to open it"));
    }
    serde_json::from_str(&text)
        .map_err(|error| Problem::at(file, error.line(), format!("this is no run record: {error}")))
}

/// The file is there whole or not at all.
fn write(file: &Path, value: &impl Serialize) -> Result<(), Problem> {
    let draft = file.with_extension("part");
    let written =
        serde_json::to_vec_pretty(value).map_err(io::Error::from).and_then(|json| fs::write(&draft, json));
    written.and_then(|()| fs::rename(&draft, file)).map_err(unwritable(file))
}

/// A line that a kill cut short is left out, so its document is read again.
fn replies(folder: &Path) -> Vec<Reply> {
    let bytes = fs::read(folder.join(REPLIES)).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

impl Store {
    /// The folder is made when the first run starts.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Starts a run, under an id that no other has.
    pub fn begin(&self, header: &mut Header) -> Result<Journal, Problem> {
        if !self.0.exists() {
            // Replies hold the documents' text, which does not belong in a repository.
            fs::create_dir_all(&self.0)
                .and_then(|()| fs::write(self.0.join(".gitignore"), "*\n"))
                .map_err(unwritable(&self.0))?;
        }
        let stem = header.id.clone();
        for attempt in 2.. {
            match fs::create_dir(self.0.join(&header.id)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    header.id = format!("{stem}-{attempt}")
                }
                made => {
                    made.map_err(unwritable(&self.0))?;
                    break;
                }
            }
        }
        self.journal(header)
    }

    fn journal(&self, header: &Header) -> Result<Journal, Problem> {
        let folder = self.0.join(&header.id);
        write(&folder.join(HEADER), header)?;
        let file = folder.join(REPLIES);
        let mut replies =
            OpenOptions::new().create(true).append(true).open(&file).map_err(unwritable(&file))?;
        if replies.metadata().is_ok_and(|it| it.len() > 0) {
            replies.write_all(b"\n").map_err(unwritable(&file))?;
        }
        Ok(Journal { folder, replies })
    }

    /// Goes on from this reader's latest run on this set, and returns the replies that it had. An unfinished
    /// run is continued; a finished one stays as it is, and a new one starts from its replies.
    pub fn resume(&self, header: &mut Header) -> Result<(Journal, Vec<Reply>), Problem> {
        let is_alike = |other: &Header| {
            other.reader == header.reader && (other.set == header.set || other.guards == header.guards)
        };
        let Some(last) = self.headers().into_iter().rfind(is_alike) else {
            return Ok((self.begin(header)?, Vec::new()));
        };
        let folder = self.0.join(&last.id);
        let kept = replies(&folder);
        if folder.join(RECORD).exists() {
            let mut journal = self.begin(header)?;
            kept.iter().try_for_each(|reply| journal.append(reply))?;
            return Ok((journal, kept));
        }
        (header.id, header.started) = (last.id, last.started);
        Ok((self.journal(header)?, kept))
    }

    /// Every run that was started, the oldest first.
    pub fn headers(&self) -> Vec<Header> {
        let header = |entry: fs::DirEntry| {
            let header: Header = read(&entry.path().join(HEADER)).ok()?;
            Some(Header { id: entry.file_name().into_string().ok()?, ..header })
        };
        let mut headers: Vec<Header> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(header).collect();
        headers.sort_by(|a, b| (&a.started, &a.id).cmp(&(&b.started, &b.id)));
        headers
    }

    /// A run's record, or `None` if it has not finished.
    pub fn finished(&self, header: &Header) -> Option<Result<Run, Problem>> {
        let file = self.0.join(&header.id).join(RECORD);
        file.exists().then(|| read(&file))
    }

    /// Finds a run by its id, as `latest` or `previous`, or by the path of its folder or its JSON.
    pub fn find(&self, name: &str) -> Result<Run, Problem> {
        self.locate(name).and_then(|file| read(&file))
    }

    /// The replies of such a run. A record that was copied out of its folder has none.
    pub fn replies(&self, name: &str, run: &Run) -> Vec<Reply> {
        let beside =
            self.locate(name).ok().filter(|file| file.ends_with(RECORD)).map(|file| file.with_file_name(""));
        replies(&beside.unwrap_or_else(|| self.0.join(&run.header.id)))
    }

    fn locate(&self, name: &str) -> Result<PathBuf, Problem> {
        let record = |id: &str| self.0.join(id).join(RECORD);
        let found = match ["latest", "previous"].iter().position(|&word| word == name) {
            Some(back) => {
                self.headers().iter().rev().map(|it| record(&it.id)).filter(|it| it.exists()).nth(back)
            }
            None => [PathBuf::from(name), Path::new(name).join(RECORD), record(name)]
                .into_iter()
                .find(|it| it.is_file()),
        };
        found.ok_or_else(|| {
            Problem::in_file(
                &self.0,
                format!("there is no finished run `{name}`; `affiant eval history` lists them"),
            )
        })
    }
}

impl Journal {
    /// Records a reply. A later one for the same case replaces it.
    pub fn append(&mut self, reply: &Reply) -> Result<(), Problem> {
        let line = serde_json::to_string(reply).map_err(io::Error::from);
        line.and_then(|line| self.replies.write_all((line + "\n").as_bytes()))
            .map_err(unwritable(&self.folder))
    }

    /// Records the score, and returns the run's folder.
    pub fn finish(self, run: &Run) -> Result<PathBuf, Problem> {
        write(&self.folder.join(RECORD), run).map(|()| self.folder)
    }
}
