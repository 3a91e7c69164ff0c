//! A folder of files with a register, and the processes that use it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::postgres::Postgres;
use crate::common::{Folder, Run, command};

pub(super) struct Office {
    pub(super) folder: Folder,
    pub(super) postgres: Option<Postgres>,
}

/// Waits for something that another process is to do.
#[track_caller]
pub(super) fn until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(180), "this never happened: {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Office {
    pub(super) fn new(postgres: Option<Postgres>) -> Self {
        let folder = Folder::new();
        for (name, from) in [("examples", "../../examples"), ("fixtures", "tests/fixtures")] {
            std::os::unix::fs::symlink(
                format!("{}/{from}", env!("CARGO_MANIFEST_DIR")),
                folder.path().join(name),
            )
            .unwrap();
        }
        Self { folder, postgres }
    }

    pub(super) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        Self { folder: self.folder.with(name, content), ..self }
    }

    pub(super) fn command(&self, arguments: &str) -> Command {
        let mut command = command(self.folder.path(), arguments);
        command.env("AFFIANT_REGISTER", self.postgres.as_ref().map_or("register".into(), Postgres::url));
        command.env("AFFIANT_USER", "ines").env("AFFIANT_SEARCH", "lexical");
        command
    }

    pub(super) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The JSON lines of a command that must succeed.
    #[track_caller]
    pub(super) fn lines(&self, arguments: &str) -> Vec<Value> {
        let run = self.run(&format!("{arguments} --format jsonl"));
        assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
        run.lines()
    }

    #[track_caller]
    pub(super) fn json(&self, arguments: &str) -> Value {
        self.lines(arguments).pop().unwrap()
    }

    /// The id of the last record that these arguments add.
    #[track_caller]
    pub(super) fn add(&self, arguments: &str) -> i64 {
        self.json(&format!("add {arguments}"))["records"][0]["id"].as_i64().unwrap()
    }

    /// Makes an account, and gives a token of its own.
    pub(super) fn account(&self, name: &str, role: &str) -> String {
        let mut child = self
            .command(&format!("account add {name} --role {role}"))
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        writeln!(child.stdin.take().unwrap(), "password of {name}").unwrap();
        assert!(child.wait().unwrap().success());
        self.run(&format!("account token {name}")).stdout.trim().to_owned()
    }

    pub(super) fn spawn(&self, arguments: &str) -> Process {
        let mut child =
            self.command(&format!("{arguments} --log-format json")).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut first) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut first).unwrap();
        let url =
            serde_json::from_str::<Value>(&first).expect(&first)["url"].as_str().unwrap_or("").to_owned();
        let said = Arc::new(Mutex::new(first));
        let kept = said.clone();
        let keep = move |line: String| *kept.lock().unwrap() += &(line + "\n");
        let log = std::thread::spawn(move || log.lines().map_while(Result::ok).for_each(keep));
        Process { child, url, said, log: Some(log) }
    }

    pub(super) fn serve(&self, flags: &str) -> Process {
        self.spawn(&format!("serve --port 0 {flags}"))
    }
}

/// A server or a worker. It is killed when it is dropped.
pub(super) struct Process {
    child: Child,
    pub(super) url: String,
    said: Arc<Mutex<String>>,
    log: Option<std::thread::JoinHandle<()>>,
}

#[derive(Debug)]
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: ureq::http::HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Reply {
    pub(super) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub(super) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |it| it.to_str().unwrap())
    }

    #[track_caller]
    pub(super) fn ok(self) -> Value {
        assert!(self.status < 300, "{} {}", self.status, self.json());
        self.json()
    }

    #[track_caller]
    pub(super) fn refused(self, status: u16, words: &str) {
        assert!(
            self.status == status && self.json()["error"]["message"].as_str().unwrap().contains(words),
            "{} {}",
            self.status,
            self.json()
        );
    }
}

/// `request` is a method and a path.
pub(super) fn send(
    url: &str,
    request: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<Reply, ureq::Error> {
    let (method, path) = request.split_once(' ').unwrap();
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .allow_non_standard_methods(true);
    let start = ureq::http::Request::builder()
        .method(method)
        .uri(format!("{url}{path}"))
        .header("content-type", "application/json");
    let request = headers
        .iter()
        .fold(start, |request, (name, value)| request.header(*name, *value))
        .body(body)
        .unwrap();
    let (parts, mut body) = config.build().new_agent().run(request)?.into_parts();
    Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body: body.read_to_vec()? })
}

impl Process {
    pub(super) fn send(&self, request: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Reply {
        send(&self.url, request, headers, body.as_ref()).unwrap()
    }

    #[track_caller]
    pub(super) fn get(&self, path: &str) -> Value {
        self.send(&format!("GET /api/v1/{path}"), &[], "").ok()
    }

    pub(super) fn post(&self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST /api/v1/{path}"), &[], body.to_string())
    }

    /// Reviews a record as it now stands. `item` may be a number, which is its place among the items.
    pub(super) fn review(&self, record: i64, mut request: Value) -> Reply {
        let view = self.get(&format!("records/{record}"));
        if let Some(at) = request["item"].as_u64() {
            request["item"] = view["items"][at as usize]["key"].clone();
        }
        request.as_object_mut().unwrap().entry("seen").or_insert(view["version"].clone());
        self.post(&format!("records/{record}/reviews"), request)
    }

    /// Uploads files, and waits until they are read.
    pub(super) fn upload(&self, how: Value, files: &[(&str, &[u8])]) -> Value {
        let id = self.post("uploads", how).ok()["id"].clone();
        files.iter().for_each(|(name, bytes)| {
            _ = self.send(&format!("PUT /api/v1/uploads/{id}/files?name={name}"), &[], bytes).ok()
        });
        self.post(&format!("uploads/{id}/close"), json!({})).ok();
        self.finished(&id)
    }

    pub(super) fn finished(&self, upload: &Value) -> Value {
        until("the upload is done", || self.get(&format!("uploads/{upload}"))["state"] == "done");
        self.get(&format!("uploads/{upload}"))
    }

    /// Kills it with no warning, and gives its log.
    pub(super) fn kill(mut self) -> String {
        self.child.kill().unwrap();
        self.log.take().unwrap().join().unwrap();
        self.said()
    }

    /// Its log so far.
    pub(super) fn said(&self) -> String {
        self.said.lock().unwrap().clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
