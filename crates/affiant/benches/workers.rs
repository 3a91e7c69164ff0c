//! How 1, 2 and 4 workers share PostgreSQL: their speed, and the share of the time in which one writer keeps all others out.
//!
//! Run it with `cargo bench -p affiant --bench workers`. Two numbers after `--` replace the counts of text returns and scans.

mod invented;
#[path = "../tests/cli/register/postgres.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod postgres;
mod timing;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use postgres::Postgres;
use timing::{Cost, Process, Result};

/// Says every 20 ms whether the writers' lock is held alone, and whether the upload is done.
const WATCH: &str = "SELECT (SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 1767992948 \
    AND mode = 'ExclusiveLock' AND granted), state FROM uploads \\watch 0.02\n";

fn work(files: &Path, count: usize, workers: usize) -> Result<String> {
    let database = Postgres::new();
    let affiant = |arguments: &[&str]| {
        let mut command = timing::affiant(arguments);
        command.env("AFFIANT_REGISTER", database.url());
        command
    };
    Cost::of(affiant(&["add", "--queue", "--quiet", files.to_str().ok_or("no name")?]))?;
    let mut psql = Command::new(postgres::program("psql"));
    let mut psql =
        psql.args(["-At", &database.url()]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    psql.stdin.as_ref().ok_or("no pipe")?.write_all(WATCH.as_bytes())?;
    let started = Instant::now();
    let running: Vec<Process> =
        (0..workers).map(|_| Process::start(affiant(&["worker", "--jobs", "1"]))).collect::<Result<_>>()?;
    let lines = std::io::BufRead::lines(std::io::BufReader::new(psql.stdout.take().ok_or("no pipe")?));
    let looks: Vec<String> = lines
        .map_while(|it| it.ok())
        .take_while(|it| !it.ends_with("done"))
        .filter(|it| it.contains('|'))
        .collect();
    let (took, serial): (Duration, _) =
        (started.elapsed(), looks.iter().filter(|it| it.starts_with('1')).count());
    drop(running);
    psql.kill().and_then(|()| psql.wait())?;
    Ok(format!(
        "{:.1} a second, {:.1}% serial",
        count as f64 / took.as_secs_f64(),
        100.0 * serial as f64 / looks.len() as f64
    ))
}

fn main() -> Result<()> {
    let Some(given) = timing::arguments() else { return Ok(()) };
    let count = |at: usize, default: usize| given.get(at).map_or(Ok(default), |it| it.parse());
    let (texts, scans, folder) = (count(0, 200_000)?, count(1, 60)?, tempfile::tempdir()?);
    invented::write_forms(&folder.path().join("text returns"), invented::varied().take(texts))?;
    std::fs::create_dir(folder.path().join("scans"))?;
    let pdf = std::fs::read(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/register/returns/pellow-2025.pdf"
    ))?;
    for number in 0..scans {
        let likeness = affiant_document::Likeness { part: None, page: 1, width: 1650 + number as u32 };
        std::fs::write(
            folder.path().join(format!("scans/{number}.png")),
            affiant_document::draw(&pdf, &likeness)?,
        )?;
    }
    for (name, count) in [("text returns", texts), ("scans", scans)].into_iter().filter(|it| it.1 > 0) {
        for workers in [1, 2, 4] {
            println!(
                "{count} {name}, {workers} at work: {}",
                work(&folder.path().join(name), count, workers)?
            );
        }
    }
    Ok(())
}
