//! How long `affiant ask` takes to give a figure from a new PDF, and then another, beside `pdftotext` on that file.
//!
//! Run it with `cargo bench -p affiant --bench filings -- FILING.pdf`. The default is a test's four-page filing.

mod timing;

use std::process::Command;

fn main() -> timing::Result<()> {
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let file =
        given.pop().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/filing.pdf").to_owned());
    let (folder, mut runs) = (tempfile::tempdir()?, 0);
    let ask = |question: &str, index: usize| {
        let mut command = timing::affiant(&["ask", question, &file]);
        command.env("AFFIANT_INDEX", folder.path().join(index.to_string()));
        command
    };
    let baseline = timing::median(7, || {
        let mut command = Command::new("pdftotext");
        command.args([&file, "-"]);
        command
    })?;
    let first = timing::median(7, || {
        runs += 1;
        ask("What was revenue?", runs)
    })?;
    let later = timing::median(21, || ask("What was the operating margin?", 1))?;
    println!("pdftotext: {:.0} ms", baseline * 1e3);
    println!("a first figure: {:.0} ms, which is {:.2} of that", first * 1e3, first / baseline);
    println!("a later figure: {:.0} ms, which is {:.2} of that", later * 1e3, later / baseline);
    Ok(())
}
