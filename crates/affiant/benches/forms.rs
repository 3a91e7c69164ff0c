//! The speed and peak memory of `affiant extract` on folders of text forms.
//!
//! Run it with `cargo bench -p affiant --bench forms`. A number after `--` replaces the larger folder's size.

mod invented;
mod timing;

use timing::{Cost, extract, in_turns};

fn main() -> timing::Result<()> {
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let count: usize = given.pop().map_or(Ok(50_000), |it| it.parse())?;
    let folder = tempfile::tempdir()?;
    let (few, many) = (folder.path().join("few"), folder.path().join("many"));
    invented::write_forms(&few, invented::all_facts().take(count / 10))?;
    let bytes = invented::write_forms(&many, invented::all_facts().take(count))?;
    println!("{count} forms of {} bytes on average", bytes / count);

    let runs = [(&many, 1), (&many, 2), (&few, 2)];
    let [one, two, tenth] = in_turns(3, |which| Cost::of(extract(runs[which].0, runs[which].1)))?;
    for (jobs, cost) in [("1 job ", one), ("2 jobs", two)] {
        let (speed, megabytes) = (count as f64 / cost.seconds, cost.peak_bytes / 1e6);
        println!("{jobs} {speed:>6.0} forms a second, peak memory {megabytes:.1} MB");
    }
    println!("2 jobs are {:.2} times as fast as 1", one.seconds / two.seconds);
    println!(
        "10 times the forms: {:.1} times the time and {:.2} times the memory, or {:.0} bytes for each extra file",
        two.seconds / tenth.seconds,
        two.peak_bytes / tenth.peak_bytes,
        (two.peak_bytes - tenth.peak_bytes) / (count - count / 10) as f64
    );
    Ok(())
}
