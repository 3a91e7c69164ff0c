//! Measures whole runs of a program.
#![allow(dead_code, reason = "no one benchmark uses all of it")]

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The arguments after `--`, or none under `cargo test --all-targets`, which runs benchmarks unoptimised.
pub(crate) fn arguments() -> Option<Vec<String>> {
    let (flags, rest): (Vec<String>, _) = std::env::args().skip(1).partition(|it| it == "--bench");
    (!flags.is_empty()).then_some(rest)
}

/// The program that was built with the benchmark, or the one that `AFFIANT_BINARY` names.
pub(crate) fn affiant(arguments: &[&str]) -> Command {
    let mut command =
        Command::new(std::env::var("AFFIANT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_affiant").into()));
    command.args(arguments).env("AFFIANT_CONFIG", "");
    command
}

/// `affiant extract` as a pipeline would run it.
pub(crate) fn extract(path: &std::path::Path, jobs: usize) -> Command {
    let mut command = affiant(&["extract", "--format", "jsonl", "--quiet", "--jobs", &jobs.to_string()]);
    command.arg(path);
    command
}

/// What a run took, with the children that it waited for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_bytes: f64,
}

impl Cost {
    pub(crate) fn of(mut command: Command) -> Result<Self> {
        let (started, mut said) = (Instant::now(), String::new());
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child =
            child.map_err(|error| format!("{:?} can't be run: {error}", command.get_program()))?;
        child.stderr.take().ok_or("no pipe")?.read_to_string(&mut said)?;
        let ended = child.wait4()?;
        if !ended.status.success() {
            return Err(format!("{command:?} failed: {said}").into());
        }
        Ok(Self {
            seconds: started.elapsed().as_secs_f64(),
            cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            peak_bytes: ended.rusage.maxrss as f64,
        })
    }

    /// This run and then another.
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            cpu_seconds: self.cpu_seconds + next.cpu_seconds,
            peak_bytes: self.peak_bytes.max(next.peak_bytes),
        }
    }
}

pub(crate) fn middle(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median costs of `N` things. They take turns, so that a machine whose speed drifts is fair to each.
pub(crate) fn in_turns<const N: usize>(
    runs: usize,
    mut run: impl FnMut(usize) -> Result<Cost>,
) -> Result<[Cost; N]> {
    let all: Vec<Cost> = (0..runs * N).map(|turn| run(turn % N)).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|which| {
        let of = |part: fn(&Cost) -> f64| middle(all.iter().skip(which).step_by(N).map(part));
        Cost {
            seconds: of(|it| it.seconds),
            cpu_seconds: of(|it| it.cpu_seconds),
            peak_bytes: of(|it| it.peak_bytes),
        }
    }))
}

/// The median of several runs, in seconds.
pub(crate) fn median(runs: usize, mut command: impl FnMut() -> Command) -> Result<f64> {
    in_turns(runs, |_| Cost::of(command())).map(|[cost]| cost.seconds)
}

/// A server or a worker, which is killed when it is dropped.
pub(crate) struct Process {
    pub(crate) child: std::process::Child,
    pub(crate) url: String,
}

impl Process {
    /// Starts it, and waits for the first line of its log.
    pub(crate) fn start(mut command: Command) -> Result<Self> {
        let mut child = command.args(["--log-format", "json"]).stderr(Stdio::piped()).spawn()?;
        let (mut log, mut first) =
            (std::io::BufReader::new(child.stderr.take().ok_or("no pipe")?), String::new());
        std::io::BufRead::read_line(&mut log, &mut first)?;
        std::thread::spawn(move || std::io::copy(&mut log, &mut std::io::sink()));
        let url = serde_json::from_str::<serde_json::Value>(&first).map_err(|_| first)?["url"]
            .as_str()
            .unwrap_or("")
            .to_owned();
        Ok(Self { child, url })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub(crate) fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().new_agent()
}

pub(crate) fn json(mut reply: ureq::http::Response<ureq::Body>) -> Result<serde_json::Value> {
    Ok(serde_json::from_slice(&reply.body_mut().read_to_vec()?)?)
}
