//! A parser that dies, hangs or swells costs one file, and none outlives the command.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use affiant::{ErrorCode, Extractor, Isolation};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;

use crate::common::{FORM, Folder, Run, command};

/// A page whose content is the first stream. Stream N is also the XObject `/XN`.
fn pdf(streams: &[(&str, String)]) -> String {
    let names: String = (0..streams.len()).map(|at| format!("/X{at} {} 0 R ", at + 4)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        "<< /Type /Pages /Count 1 /Kids [3 0 R] >>".to_owned(),
        format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << \
             /XObject << {names} >> /Font << /R << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>"
        ),
    ];
    let stream = |(entries, data): &(&str, String)| {
        format!("<< {entries} /Length {} >>\nstream\n{data}\nendstream", data.len())
    };
    objects.extend(streams.iter().map(stream));
    let body: String =
        (1..).zip(objects).map(|(id, object)| format!("{id} 0 obj\n{object}\nendobj\n")).collect();
    format!("%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
}

fn form(name: &str) -> String {
    let text = FORM.replace("Zoë Pellinore", name).replace('é', "e").replace('£', "GBP ");
    let lines: String = text.lines().map(|line| format!("({line}) ' ")).collect();
    pdf(&[("", format!("BT /R 10 Tf 14 TL 60 700 Td {lines} ET"))])
}

/// Fifteen drawings that each draw the next ten times.
fn endless() -> String {
    let drawing = |at: usize| ("/Subtype /Form /BBox [0 0 9 9]", format!("/X{} Do ", at + 1).repeat(10));
    pdf(&(0..15).map(drawing).collect::<Vec<_>>())
}

/// Two bytes that each round of decoding makes 64 times as many.
fn swelling() -> String {
    // Each round needs its end mark, which the round before it copies out.
    let ends = (1..5).fold("80".to_owned(), |inner, _| format!("{:02x}{inner}80", inner.len() / 2 - 1));
    pdf(&[("/Filter [/ASCIIHexDecode /RL /RL /RL /RL /RL]", format!("8181{ends}>"))])
}

fn batch(second: String) -> Folder {
    Folder::new()
        .with("a.pdf", form("Ada Quill"))
        .with("b.pdf", second)
        .with("c.txt", FORM)
        .with("d.pdf", form("Dov Marsh"))
}

/// The command, which is killed if the test fails before it ends.
struct Running(Option<Child>);

impl Running {
    fn new(folder: &Folder, arguments: &str) -> Self {
        let mut command = command(folder.path(), arguments);
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0).spawn().ok())
    }

    fn pid(&self) -> Pid {
        Pid::from_child(self.0.as_ref().unwrap())
    }

    /// Its child, once that has worked for longer than a good file takes.
    fn busy_parser(&self) -> Pid {
        let is_busy = |pid: &Pid| {
            status(*pid).is_some_and(|it| {
                it[1] == self.pid().as_raw_nonzero().to_string() && it[11].parse::<u32>().unwrap() > 40
            })
        };
        let all = || fs::read_dir("/proc").unwrap().flatten();
        wait_for(|| {
            all().filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)).find(is_busy)
        })
    }

    fn finish(mut self) -> Run {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        Run { code: output.status.code().unwrap(), stdout, stderr: String::new() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// The fields of `/proc/PID/stat` after the name: the state is first, then the parent, and CPU time is twelfth.
fn status(pid: Pid) -> Option<Vec<String>> {
    let line = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
    Some(line.rsplit_once(')')?.1.split_whitespace().map(str::to_owned).collect())
}

#[track_caller]
fn wait_for<T>(find: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn assert_ends(pid: Pid) {
    wait_for(|| status(pid).is_none_or(|fields| fields[0] == "Z").then_some(()));
}

#[track_caller]
fn assert_costs_one_file(run: &Run, code: &str, cause: &str) {
    let lines = run.lines();
    let gist =
        |line: &Value| line["declarant"].as_str().or(line["error"]["code"].as_str()).unwrap().to_owned();
    assert_eq!(lines.iter().map(gist).collect::<Vec<_>>(), ["Ada Quill", code, "Zoë Pellinore", "Dov Marsh"]);
    assert!(lines[1]["error"]["message"].as_str().unwrap().contains(cause), "{}", lines[1]);
    assert_eq!(run.code, 1);
}

#[test]
fn a_killed_parser_costs_one_file() {
    let folder = batch(endless());
    let running = Running::new(&folder, "extract . --format jsonl --jobs 1");
    kill_process(running.busy_parser(), Signal::KILL).unwrap();
    assert_costs_one_file(&running.finish(), "crashed", "SIGKILL");
}

#[test]
fn a_hung_parser_costs_one_file_and_is_killed() {
    let folder = batch(endless());
    let running = Running::new(&folder, "extract . --format jsonl --jobs 1 --time-limit 8");
    let parser = running.busy_parser();
    kill_process(parser, Signal::STOP).unwrap();
    assert_costs_one_file(&running.finish(), "limit_exceeded", "time limit of 8 s");
    assert_ends(parser);
}

#[test]
fn a_file_that_needs_too_much_memory_costs_only_itself() {
    let folder = batch(swelling());
    let run = folder.run("extract . --format jsonl --jobs 2 --memory-limit 64");
    assert_costs_one_file(&run, "limit_exceeded", "memory limit of 64 MiB");
    let run = folder.run("read b.pdf --memory-limit 64");
    assert!(run.code == 1 && run.stderr.contains("memory limit"), "{}", run.stderr);
}

#[test]
fn no_parser_outlives_the_command() {
    let folder = Folder::new().with("a.pdf", endless());
    // TERM stands for Ctrl-C too: neither has a handler, and a shell's background job ignores INT.
    for (signal, is_stopped) in [(Signal::TERM, false), (Signal::KILL, false), (Signal::KILL, true)] {
        let running = Running::new(&folder, "read a.pdf");
        let parser = running.busy_parser();
        if is_stopped {
            kill_process(parser, Signal::STOP).unwrap();
        }
        kill_process_group(running.pid(), signal).unwrap();
        assert_ends(parser);
    }
}

#[test]
fn what_a_parser_started_is_killed_with_it() {
    let folder = Folder::new().with("script", "#!/bin/sh\nsleep 60 &\necho $! > \"$0.pid\"\nwait\n");
    // A file that this process wrote may still be open in another test's fork, and could then not be run.
    Command::new("install").args(["script", "parser"]).current_dir(folder.path()).status().unwrap();
    let isolation = Isolation::new(folder.path().join("parser")).time_limit(Duration::from_secs(2));
    let result = Extractor::new().isolate(isolation).extract_bytes("a.pdf", endless().as_bytes()).remove(0);
    assert_eq!(result.unwrap_err().error().code(), ErrorCode::LimitExceeded);
    let pid = fs::read_to_string(folder.path().join("parser.pid")).unwrap();
    assert_ends(Pid::from_raw(pid.trim().parse().unwrap()).unwrap());
}

#[test]
fn isolation_changes_no_result() {
    let json = |extractor: Extractor| {
        let declaration = extractor.extract_bytes("a.pdf", form("Ada Quill").as_bytes()).remove(0).unwrap();
        serde_json::to_value(declaration).unwrap()
    };
    let isolated = json(Extractor::new().isolate(Isolation::new(env!("CARGO_BIN_EXE_affiant"))));
    assert_eq!(isolated["rows"][0]["amount_cents"], 125_050);
    assert_eq!(isolated, json(Extractor::new()));
}

#[test]
fn only_binary_files_and_large_html_need_a_parser() {
    let folder = Folder::new();
    let extractor = Extractor::new().isolate(Isolation::new(folder.path().join("missing")));
    let html = |padding: usize| format!("<html><pre>{FORM}</pre>{}</html>", " ".repeat(padding));
    let read = |content: &str| extractor.extract_bytes("a", content.as_bytes()).remove(0);
    assert!(read(FORM).is_ok() && read(&html(0)).is_ok());
    for content in [form("Ada Quill"), html(1 << 20)] {
        assert!(read(&content).unwrap_err().error().message().contains("could not be started"));
    }
}

#[test]
fn a_text_too_long_for_the_memory_limit_is_refused() {
    let folder = Folder::new().with("long.txt", "I hold shares in Tarn Water plc.\n".repeat(5000).as_bytes());
    let run = folder.run("extract long.txt --format jsonl --memory-limit 16");
    assert_eq!(run.lines()[0]["error"]["code"], "limit_exceeded");
}
