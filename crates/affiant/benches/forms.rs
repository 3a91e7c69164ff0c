//! The speed and peak memory of `affiant extract` on folders of text forms.
//!
//! Run it with `cargo bench -p affiant --bench forms`. Numbers after `--` replace the two folder sizes.

#[allow(dead_code)]
#[path = "../tests/layouts/mod.rs"]
mod layouts;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use layouts::{Layout, facts};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 2] = [5_000, 50_000];
const RUNS: usize = 3;

#[derive(Default)]
struct Figures {
    forms_per_second: f64,
    peak_bytes: f64,
}

/// Writes the house revisions in turn, and returns their mean size in bytes.
fn write_forms(folder: &Path, count: usize) -> Result<usize> {
    let (strategy, mut runner, mut bytes) = (facts(), TestRunner::deterministic(), 0);
    for (number, layout) in (0..count).zip(Layout::HOUSE.into_iter().cycle()) {
        let mut facts = strategy.new_tree(&mut runner).map_err(|reason| reason.to_string())?.current();
        facts.reference = format!("DOI-{number:06}");
        let form = layout.render(&facts);
        bytes += form.len();
        fs::write(folder.join(format!("{number:06}.txt")), form)?;
    }
    Ok(bytes / count)
}

/// The best speed and the highest memory of several runs.
fn measure(folder: &Path, count: usize, jobs: usize) -> Result<Figures> {
    let mut figures = Figures::default();
    for _ in 0..RUNS {
        let started = Instant::now();
        let ended = Command::new(env!("CARGO_BIN_EXE_affiant"))
            .args(["extract", "--format", "jsonl", "--quiet", "--jobs", &jobs.to_string()])
            .arg(folder)
            .stdout(Stdio::null())
            .spawn()?
            .wait4()?;
        let seconds = started.elapsed().as_secs_f64();
        if !ended.status.success() {
            return Err(format!("affiant did not read every form: {}", ended.status).into());
        }
        figures.forms_per_second = figures.forms_per_second.max(count as f64 / seconds);
        figures.peak_bytes = figures.peak_bytes.max(ended.rusage.maxrss as f64);
    }
    Ok(figures)
}

/// Prints the figures for one folder size, and returns its peak memory with two jobs.
fn report(count: usize) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    println!("{count} forms of {} bytes on average", write_forms(folder.path(), count)?);
    let (one, two) = (measure(folder.path(), count, 1)?, measure(folder.path(), count, 2)?);
    for (jobs, figures) in [("1 job ", &one), ("2 jobs", &two)] {
        let megabytes = figures.peak_bytes / 1e6;
        println!("  {jobs} {:>7.0} forms a second, peak memory {megabytes:.1} MB", figures.forms_per_second);
    }
    println!("  2 jobs are {:.2} times as fast as 1", two.forms_per_second / one.forms_per_second);
    Ok(two.peak_bytes)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let given: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let [small, large] = match given[..] {
        [] => SIZES,
        [small, large] if 0 < small && small < large => [small, large],
        _ => return Err("give two folder sizes, the smaller first".into()),
    };
    let (small_peak, large_peak) = (report(small)?, report(large)?);
    println!("{:.0} bytes of memory for each extra file", (large_peak - small_peak) / (large - small) as f64);
    Ok(())
}
