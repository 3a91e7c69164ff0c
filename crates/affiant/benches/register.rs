//! How soon each page of a register of 20,000 declarations answers, and the memory that its exports take.
//!
//! Run it with `cargo bench -p affiant --bench register`. A number after `--` replaces the size.

mod invented;
mod timing;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use timing::{Cost, Process, Result, json};

fn affiant(folder: &Path, arguments: &str) -> Command {
    let mut command = timing::affiant(&arguments.split(' ').collect::<Vec<_>>());
    command.current_dir(folder).env("AFFIANT_REGISTER", "register");
    command
}

/// Fills a register with two years' forms, and a roster that names a few more people than sent one.
fn fill(folder: &Path, count: usize) -> Result<Cost> {
    let half = count / 2;
    invented::write_forms(&folder.join("2024"), invented::varied().take(half))?;
    let again = invented::varied().zip(invented::varied().skip(half)).take(half);
    invented::write_forms(
        &folder.join("2025"),
        again.map(|(it, other)| invented::Facts { answers: other.answers, ..it }),
    )?;
    let people = (0..half + half / 50).map(|it| format!("DOI-{it:06},Ada {}\n", invented::word(it)));
    std::fs::write(folder.join("roster.csv"), format!("id,name\n{}", people.collect::<String>()))?;
    Cost::of(affiant(folder, "register roster roster.csv"))?;
    let first = Cost::of(affiant(folder, "add 2024 --period 2024 --quiet"))?;
    let second = Cost::of(affiant(folder, "add 2025 --period 2025 --quiet"))?;
    Ok(first.then(second))
}

fn requests(folder: &Path, count: usize) -> Result<()> {
    let server = Process::start(affiant(folder, "serve --port 0"))?;
    let (url, agent) = (&server.url, timing::agent());
    let (last, rare) = (count - 50, invented::word(1234));
    for id in (1..=count).step_by(10) {
        let record = format!("{url}/api/v1/records/{id}");
        let review =
            serde_json::json!({"action": "verify", "seen": json(agent.get(&record).call()?)?["version"]});
        agent.post(format!("{record}/reviews")).content_type("application/json").send(review.to_string())?;
    }
    let names: String = (0..20_000).map(|it| format!("{} Supplies Ltd\n", invented::word(it * 7))).collect();
    let list = json(agent.post(format!("{url}/api/v1/lists")).send(names)?)?;
    for path in [
        "/",
        "/rounds",
        "/roster",
        "/roster?name=wick",
        "/forms",
        "/queue",
        "/questions",
        "/questions/securities",
        "/links",
        "/changes",
        "/publish",
        "/publish?name=wick",
        "/export",
        "/evaluations",
        "/people/1",
        &format!("/find?list={}", list["id"].as_str().ok_or("no list")?),
        "/records",
        "/records?name=wick",
        &format!("/records?offset={last}"),
        "/records/1",
        "/people",
        "/gaps",
        &format!("/find?name={rare}+Marine"),
        "/find?name=Ambergil+Ferries",
        "/api/v1/records",
        "/api/v1/gaps?reason=blank",
    ] {
        let get = |_| {
            let started = Instant::now();
            agent.get(format!("{url}{path}")).call()?.body_mut().read_to_vec()?;
            Ok(Cost { seconds: started.elapsed().as_secs_f64(), ..Cost::default() })
        };
        let [cost] = timing::in_turns(7, get)?;
        println!("  GET {path:<36.36} {:5.0} ms", cost.seconds * 1e3);
    }
    Ok(())
}

fn main() -> Result<()> {
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let count: usize = given.pop().map_or(Ok(20_000), |it| it.parse())?;
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (tenth, all) = (fill(small.path(), count / 10)?, fill(large.path(), count)?);
    let bytes = std::fs::metadata(large.path().join("register/register.sqlite"))?.len();
    println!(
        "add: {count} declarations in {:.0} s, which is {:.1} times a tenth of them; {} MB on disk",
        all.seconds,
        all.seconds / tenth.seconds,
        bytes / 1_000_000
    );
    let extract = |year| Cost::of(timing::extract(&large.path().join(year), 2));
    println!(
        "  which is {:.1} times the CPU time of extract",
        all.cpu_seconds / extract("2024")?.then(extract("2025")?).cpu_seconds
    );
    for arguments in ["list", "list --to-review", "gaps", "find Ambergil"] {
        println!(
            "  affiant {arguments:<32} {:5.0} ms",
            timing::median(7, || affiant(large.path(), arguments))? * 1e3
        );
    }
    requests(large.path(), count)?;
    for format in ["csv", "jsonl", "xlsx", "datapackage", "ftm"] {
        let export =
            |folder: &Path| Cost::of(affiant(folder, &format!("export --format {format} --out out")));
        let (tenth, all) = (export(small.path())?, export(large.path())?);
        println!(
            "  export {format:<12} {:4.1} s, peak memory {:.0} MB, which is {:.2} times that for a tenth",
            all.seconds,
            all.peak_bytes / 1e6,
            all.peak_bytes / tenth.peak_bytes
        );
    }
    Ok(())
}
