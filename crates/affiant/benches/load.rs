//! A server's memory and pages while 30 files of 100 MiB arrive at once, the memory of adding a sheet of 20,000 responses,
//! and how the time of `changes` grows. It needs Linux, and 4 GB of disk.

mod invented;
mod timing;

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use timing::{Cost, Process, Result, agent, json};

const UPLOADS: u8 = 30;
const SIZE: usize = 100 << 20;

fn affiant(folder: &Path, arguments: &str) -> std::process::Command {
    let mut command = timing::affiant(&arguments.split(' ').collect::<Vec<_>>());
    command.current_dir(folder).env("AFFIANT_REGISTER", "register");
    command
}

fn upload(url: &str, number: u8) -> Result<()> {
    let (agent, uploads) = (agent(), format!("{url}/api/v1/uploads"));
    let id = json(agent.post(&uploads).content_type("application/json").send("{}")?)?["id"].clone();
    let mut file = b"%PDF-1.7\n".chain(std::io::repeat(number)).take(SIZE as u64);
    agent
        .put(format!("{uploads}/{id}/files?name={number}.pdf"))
        .send(ureq::SendBody::from_reader(&mut file))?;
    Ok(agent.post(format!("{uploads}/{id}/close")).send_empty().map(drop)?)
}

fn uploads() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Process::start(affiant(folder.path(), "serve --port 0"))?;
    let (url, mut slowest) = (&server.url, 0.0_f64);
    std::thread::scope(|scope| -> Result<()> {
        let senders: Vec<_> = (1..=UPLOADS)
            .map(|it| scope.spawn(move || upload(url, it + 128).expect("an upload failed")))
            .collect();
        while senders.iter().any(|it| !it.is_finished())
            || json(agent().get(format!("{url}/api/v1/overview")).call()?)?["waiting"] != 0
        {
            let started = Instant::now();
            agent().get(format!("{url}/records")).call()?;
            slowest = slowest.max(started.elapsed().as_secs_f64());
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    })?;
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id()))?;
    let peak: f64 = status
        .split("VmHWM:")
        .nth(1)
        .and_then(|it| it.split_whitespace().next())
        .ok_or("no peak")?
        .parse()?;
    println!(
        "{UPLOADS} uploads, stored and read: the server's peak is {:.0} MB, and the slowest page takes {slowest:.2} s",
        peak / 1e3
    );
    Ok(())
}

fn sheet() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let row =
        |it| format!("Ada {0},1 May 2025,Shares in {0} Marine plc,None,None,None\n", invented::word(it));
    let header = "Name,Timestamp,Shares,Directorships,Outside employment,Family interests\n";
    std::fs::write(
        folder.path().join("all.csv"),
        header.to_owned() + &(0..20_000).map(row).collect::<String>(),
    )?;
    println!(
        "add of 20,000 responses: {:.0} MB",
        Cost::of(affiant(folder.path(), "add all.csv"))?.peak_bytes / 1e6
    );
    Ok(())
}

/// The time to compare two returns in which so many rows each have another amount.
fn changes(rows: usize) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    for year in [2024, 2025] {
        let holdings: String = (0..rows)
            .map(|it| format!("Shares in {} Marine plc, worth £{year}.\n", invented::word(it)))
            .collect();
        let rest =
            "\n2. Directorships\nNone.\n\n3. Outside employment\nNone.\n\n4. Family interests\nNone.\n";
        let form = format!(
            "Declaration of interests\n\nName: Ada Quill\nReference: E1\nDate: 1 May {year}\n\n1. Shares\n{holdings}{rest}"
        );
        std::fs::write(folder.path().join("form.txt"), form)?;
        Cost::of(affiant(folder.path(), "add form.txt"))?;
    }
    timing::median(3, || affiant(folder.path(), "changes 1 --format json"))
}

fn main() -> Result<()> {
    let Some(_) = timing::arguments() else { return Ok(()) };
    let (few, many) = (changes(200)?, changes(2_000)?);
    println!("changes of 2,000 rows: {many:.2} s, which is {:.1} times that of 200", many / few);
    sheet()?;
    uploads()
}
