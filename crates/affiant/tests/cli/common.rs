//! Folders of input, and what the binary makes of them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const FORM: &str = "\
Declaration of interests

Name: Zoë Pellinore
Date: 17 March 2025

1. Shares
Shares in Café Ambergill plc, worth £1,250.50.

2. Directorships
None.

3. Outside employment

4. Family interests
My wife is a director of Orlop Marine Ltd.
";

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("no signal ends affiant"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub(crate) fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The lines of CSV output, each as an object keyed by the header.
    pub(crate) fn records(&self) -> Vec<Value> {
        let mut reader = csv::Reader::from_reader(self.stdout.as_bytes());
        let header = reader.headers().unwrap().clone();
        reader.records().map(|record| header.iter().zip(&record.unwrap()).collect()).collect()
    }
}

/// The arguments are parted by spaces.
pub(crate) fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_affiant"));
    command.current_dir(folder).args(arguments.split_whitespace()).stdin(Stdio::null());
    command.env("AFFIANT_CONFIG", "");
    command
}

/// Runs in the project's root, where the README's commands do.
pub(crate) fn in_project(arguments: &str) -> Run {
    Run::of(&mut command(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), arguments))
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut command(self.path(), arguments))
    }

    /// The one declaration that these arguments give.
    #[track_caller]
    pub(crate) fn declaration(&self, arguments: &str) -> Value {
        let run = self.run(&format!("extract --format jsonl {arguments}"));
        assert_eq!((run.code, run.lines().len()), (0, 1), "{}{}", run.stdout, run.stderr);
        run.lines().remove(0)
    }
}

/// These fields of each object, parted by spaces and without the nulls.
pub(crate) fn fields(objects: &[Value], names: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |object: &Value| {
        let values = names.iter().map(|&name| &object[name]).filter(|value| !value.is_null());
        values.map(text).collect::<Vec<_>>().join(" ")
    };
    objects.iter().map(line).collect()
}

pub(crate) fn rows(declaration: &Value) -> Vec<String> {
    let names = [
        "section",
        "outcome",
        "reason",
        "holder",
        "interest_type",
        "entity_norm",
        "currency",
        "amount_cents",
        "percent",
    ];
    fields(declaration["rows"].as_array().unwrap(), &names)
}
