//! Processes are killed, the database goes away and the disk fills. Nothing that was acknowledged is lost.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, RwLock};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::office::{send, until};
use super::postgres::Postgres;
use super::{ANSWERS, Office, each, form};
use crate::common::{Run, fields, rows};
use crate::model::server::{Response, Server};

fn numbered(number: usize) -> String {
    form("Ada Quill", &format!("Reference: E{number}"), ANSWERS)
}

fn with_forms(office: Office, count: usize) -> (Office, Vec<String>) {
    let names: Vec<String> = (0..count).map(|number| format!("in/{number:04}.txt")).collect();
    (
        names.iter().enumerate().fold(office, |office, (number, name)| office.with(name, numbered(number))),
        names,
    )
}

/// The files of the stored declarations, each of which must be whole.
fn stored(office: &Office) -> Vec<String> {
    let all = office.lines("export");
    let whole = [
        "securities EXTRACTED self equity_security tarn water GBP 90000",
        "directorships NIL_DECLARED",
        "outside_engagements NOT_STATED blank",
        "family_interests NIL_DECLARED",
    ];
    all.iter().for_each(|it| assert_eq!(rows(it), whole, "{}", it["source"]));
    assert_eq!(office.json("find Tarn --limit 1")["hits"]["total"], all.len());
    let mut sources = fields(&all, &["source"]);
    sources.sort();
    sources
}

/// A run of `add --format jsonl`. It is killed when it is dropped.
struct Adding {
    child: Child,
    output: PathBuf,
}

impl Adding {
    fn start(office: &Office, mut command: Command) -> Self {
        let output = office.folder.path().join("added.jsonl");
        command.stdin(Stdio::piped()).stdout(File::create(&output).unwrap()).stderr(Stdio::null());
        Self { child: command.spawn().unwrap(), output }
    }

    /// The files that it has said are stored.
    fn reported(&self) -> Vec<String> {
        let said = fs::read_to_string(&self.output).unwrap();
        let whole = said.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let lines: Vec<Value> = whole.map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(lines.iter().all(|it| it["outcome"] == "added" || it["outcome"] == "duplicate"), "{said}");
        fields(&lines, &["source"])
    }

    /// What it reported before this signal ended it.
    #[track_caller]
    fn ended_by(&mut self, signal: Signal) -> Vec<String> {
        let status = self.child.wait().unwrap();
        assert_eq!(status.signal(), Some(signal.as_raw()), "it ended with {status}");
        self.reported()
    }

    #[track_caller]
    fn kill(&mut self) -> Vec<String> {
        self.child.kill().unwrap();
        self.ended_by(Signal::KILL)
    }
}

impl Drop for Adding {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Has the system kill `add` in the write that takes SQLite's log past this many blocks of 512 bytes.
fn kill_in_the_log(office: &Office, blocks: u64) -> Vec<String> {
    let script =
        format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" add in --register register --format jsonl");
    let mut limited = Command::new("sh");
    limited.args(["-c", &script, env!("CARGO_BIN_EXE_affiant")]);
    limited.current_dir(office.folder.path()).env("AFFIANT_CONFIG", "");
    let reported = Adding::start(office, limited).ended_by(Signal::XFSZ);
    let log = office.folder.path().join("register/register.sqlite-wal");
    assert_eq!(log.metadata().unwrap().len(), blocks * 512, "the log does not end in a torn page");
    reported
}

fn psql(database: &Postgres) -> Command {
    let mut psql = Command::new("psql");
    psql.args(["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", &database.url()]);
    psql
}

/// Whether any lock, held or waited for, meets this condition.
fn is_locked(database: &Postgres, how: &str) -> bool {
    let run =
        Run::of(psql(database).args(["-c", &format!("SELECT EXISTS (SELECT FROM pg_locks WHERE {how})")]));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout.trim() == "t"
}

/// Kills `add` between writing a record and writing the names in it, where a lock holds it.
fn kill_in_a_transaction(office: &Office, database: &Postgres) -> Vec<String> {
    let mut holder = psql(database).stdin(Stdio::piped()).spawn().unwrap();
    writeln!(holder.stdin.as_ref().unwrap(), "BEGIN; LOCK names IN SHARE MODE;").unwrap();
    until("the table is held", || {
        is_locked(database, "relation = 'names'::regclass AND mode = 'ShareLock' AND granted")
    });
    let mut add = Adding::start(office, office.command("add in --format jsonl"));
    let half_written = "relation = 'readings'::regclass AND mode = 'RowExclusiveLock' \
        AND pid IN (SELECT pid FROM pg_locks WHERE relation = 'names'::regclass AND NOT granted)";
    until("a record is half written", || is_locked(database, half_written));
    let reported = add.kill();
    // Waiting closes its input, which ends its transaction.
    assert!(holder.wait().unwrap().success());
    reported
}

on_both_stores! {
    fn add_is_killed_while_it_writes(office) {
        let (office, names) = with_forms(office, 240);
        office.add(&names[0]);
        let reported = match &office.postgres {
            Some(database) => kill_in_a_transaction(&office, database),
            None => [200, 600].into_iter().flat_map(|blocks| kill_in_the_log(&office, blocks)).collect(),
        };
        let kept = stored(&office);
        assert!(kept.contains(&names[0]) && kept.len() < names.len());
        assert!(reported.iter().all(|it| kept.contains(it)));
        office.add("in");
        assert_eq!(stored(&office), names);
    }

    fn add_is_killed_once_it_has_reported_some_files(office) {
        // These are more than `add` stores together. It can't get past its input, which stays open.
        let (office, mut names) = with_forms(office, 210);
        let office = office.with("last.txt", numbered(210));
        let mut add = Adding::start(&office, office.command("add in /dev/stdin last.txt --format jsonl"));
        until("a file is reported", || !add.reported().is_empty());
        let reported = add.kill();
        if let Some(database) = &office.postgres {
            until("its last transaction has ended", || !is_locked(database, "locktype = 'advisory'"));
        }
        let kept = stored(&office);
        assert!(reported.iter().all(|it| kept.contains(it)) && names.starts_with(&kept));
        office.add("in last.txt");
        names.push("last.txt".into());
        assert_eq!(stored(&office), names);
    }

    fn serve_is_killed_while_files_and_reviews_arrive(office) {
        let office = office.with("first.txt", numbered(9999));
        let (record, server) = (office.add("first.txt"), office.serve(""));
        let (url, upload) = (server.url.clone(), server.post("uploads", json!({})).ok()["id"].clone());
        let item = server.get("records/1")["items"][1]["key"].clone();
        let (files, reviews) = (Mutex::new(Vec::new()), Mutex::new(0));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let put = |&at: &usize| send(&url, &format!("PUT /api/v1/uploads/{upload}/files?name={at}.txt"), &[], numbered(at).as_bytes());
                (0..).take_while(|at| put(at).is_ok_and(|it| it.status == 202)).for_each(|at| files.lock().unwrap().push(format!("{at}.txt")));
            });
            scope.spawn(|| {
                let flag = |seen: &usize| {
                    let request = json!({"action": "flag", "item": item, "seen": format!("1.{seen}")}).to_string();
                    send(&url, &format!("POST /api/v1/records/{record}/reviews"), &[], request.as_bytes())
                };
                (0..).take_while(|seen| flag(seen).is_ok_and(|it| it.status == 200)).for_each(|_| *reviews.lock().unwrap() += 1);
            });
            until("both are under way", || files.lock().unwrap().len() > 15 && *reviews.lock().unwrap() > 3);
            server.kill();
        });

        let server = office.serve("");
        server.post(&format!("uploads/{upload}/close"), json!({})).ok();
        assert_eq!(server.finished(&upload)["failed"], 0);
        let stored = stored(&office);
        assert!(files.into_inner().unwrap().iter().all(|it| stored.contains(it)));
        assert!(stored.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(server.get("records/1")["reviews"].as_array().unwrap().len() >= reviews.into_inner().unwrap());
    }

    fn a_file_that_always_fails_is_set_aside_with_its_cause(office) {
        let office = office.with("a.txt", numbered(1)).with("note.txt", "An attachment.").with("b.txt", numbered(2));
        let record = office.add("a.txt");
        office.lines(&format!("add note.txt --queue --to {record}"));
        office.lines("add b.txt --queue");
        office.lines(&format!("register forget --record {record} --yes"));
        let server = office.serve("");
        let failure = &server.finished(&json!(1))["failures"][0];
        assert_eq!(failure["error"]["message"], "the file was set aside after 3 attempts: there is no record 1");
        assert_eq!(each(&server.finished(&json!(2))["records"], &["source"]), ["b.txt"]);
    }
}

#[test]
fn three_workers_lose_one_and_their_database_and_store_each_document_once() {
    let (office, names) = with_forms(Office::new(Some(Postgres::new())), 60);
    // A model that is made to wait holds each worker in the middle of a job.
    let gate = Arc::new(RwLock::new(()));
    let (closed, waiting) = (gate.write().unwrap(), gate.clone());
    let model = Server::new(move |_| waiting.read().map(|_| Response::rows(json!([]))).unwrap());
    office.lines("add in examples/packs/motor --queue --reader hybrid");
    office.lines("add in/0000.txt in/0001.txt --queue");
    let office = (0..3).fold(office, |office, at| office.with(&format!("held/{at}.txt"), numbered(100 + at)));
    office.lines("add held --queue --reader model");
    let [first, second, third] =
        [(); 3].map(|()| office.spawn(&format!("worker --jobs 1 {}", model.flags("rules"))));
    until("each worker is in a job", || model.requests().len() >= 3);
    first.kill();
    let database = office.postgres.as_ref().unwrap();
    database.stop().unwrap();
    drop(closed);
    // The database stays away until both have dropped the jobs that they were in.
    until("both give up", || [&second, &third].iter().all(|it| it.said().contains("lost the queue")));
    database.start().unwrap();

    let server = office.serve("--jobs 0");
    let uploads = [1, 2, 3].map(|id| server.finished(&json!(id)));
    assert_eq!(fields(&uploads, &["waiting", "failed"]), ["0 0"; 3]);
    let mut sources = fields(&office.lines("export"), &["source"]);
    sources.sort();
    assert_eq!(
        sources,
        [vec!["held/0.txt".into(), "held/1.txt".into(), "held/2.txt".into()], names].concat()
    );
    assert_eq!(office.json("export --kind packs")["documents"].as_array().unwrap().len(), 4);
    assert_eq!(server.get("overview")["packs"], 1);
}

#[test]
fn an_outage_in_the_middle_of_a_job_is_not_held_against_its_file() {
    let (is_asked, is_down) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    let flags = (is_asked.clone(), is_down.clone());
    // The model is asked while the job is under way, and answers once the database has gone.
    let model = crate::model::server::Server::new(move |_| {
        flags.0.store(true, SeqCst);
        until("the database is stopped", || flags.1.load(SeqCst));
        crate::model::server::Response::rows(json!([]))
    });
    let (office, _) = with_forms(Office::new(Some(Postgres::new())), 1);
    office.lines(&format!("add in --queue {}", model.flags("model")));
    let (worker, database) =
        (office.spawn(&format!("worker {}", model.flags("model"))), office.postgres.as_ref().unwrap());
    until("the model is asked", || is_asked.load(SeqCst));
    database.stop().unwrap();
    is_down.store(true, SeqCst);
    until("the job is cut short", || worker.said().contains("a job waits for the database"));
    database.start().unwrap();
    until("the file is read", || !office.lines("list").is_empty());
    assert_eq!(
        Run::of(psql(database).args(["-c", "SELECT attempts, state FROM arrivals"])).stdout.trim(),
        "1|added"
    );
}

#[test]
fn a_full_disk_is_named_and_the_register_still_opens() {
    let (office, names) = with_forms(Office::new(None), 250);
    office.add("in/0000.txt");
    // A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1200; exec \"$0\" add in --register register --format jsonl",
        env!("CARGO_BIN_EXE_affiant"),
    ]);
    let run = Run::of(limited.current_dir(office.folder.path()));
    assert!(run.code == 1 && run.stderr.contains("the disk is full"), "{}", run.stderr);
    let kept = stored(&office);
    assert!(kept.len() < names.len() && fields(&run.lines(), &["source"]).iter().all(|it| kept.contains(it)));
    office.add("in");
    assert_eq!(stored(&office), names);
}
