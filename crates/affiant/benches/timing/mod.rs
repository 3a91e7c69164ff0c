//! Times whole runs of a program.

use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The arguments after `--`, or none under `cargo test --all-targets`, which runs benchmarks unoptimised.
pub(crate) fn arguments() -> Option<Vec<String>> {
    let (flags, rest): (Vec<String>, _) = std::env::args().skip(1).partition(|it| it == "--bench");
    (!flags.is_empty()).then_some(rest)
}

pub(crate) fn affiant(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_affiant"));
    command.args(arguments);
    command
}

/// The median of several runs, in seconds.
pub(crate) fn median(runs: usize, mut command: impl FnMut() -> Command) -> Result<f64> {
    let mut seconds = Vec::new();
    for _ in 0..runs {
        let (mut command, started) = (command(), Instant::now());
        let output = command.stdout(Stdio::null()).output()?;
        seconds.push(started.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[runs / 2])
}
