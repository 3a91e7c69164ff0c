//! How the time for one form grows with its rows and pages, and what a small one takes from a cold start.
//!
//! Run it with `cargo bench -p affiant --bench growth`.

mod invented;
mod timing;

use invented::Layout;
use timing::{Cost, extract, in_turns};

const ROWS: [usize; 3] = [3, 1_000, 10_000];

fn main() -> timing::Result<()> {
    let Some(_) = timing::arguments() else { return Ok(()) };
    let (folder, forms) = (tempfile::tempdir()?, ROWS.map(invented::long_form));
    println!("a bare start: {:.1} ms", timing::median(21, || timing::affiant(&["--version"]))? * 1e3);
    for layout in Layout::all() {
        let file = |which: usize| folder.path().join(format!("{which}-{}", layout.file_name()));
        for (which, facts) in forms.iter().enumerate() {
            std::fs::write(file(which), layout.render(facts))?;
        }
        let cold = timing::median(21, || extract(&file(0), 1))?;
        let [some, more] = in_turns(5, |which| Cost::of(extract(&file(which + 1), 1)))?;
        println!(
            "{:<11} {} rows: {:4.1} ms; {} rows: {:3.0} ms; 10 times the rows: {:4.1} times the time",
            format!("{layout:?}"),
            ROWS[0],
            cold * 1e3,
            ROWS[1],
            some.seconds * 1e3,
            more.seconds / some.seconds
        );
    }
    Ok(())
}
