//! How the time for one form grows with its rows and pages, and what a small one takes from a cold start.
//!
//! Run it with `cargo bench -p affiant --bench growth`.

mod invented;
mod timing;

use std::path::Path;

use invented::Layout;
use timing::{Cost, extract, in_turns};

const ROWS: [usize; 3] = [3, 1_000, 10_000];

/// A form in a council's own words, with this answer about shares.
fn register(name: &str, shares: &str, nil: &str) -> String {
    format!(
        "Register of members' interests\nName: {name}\n\n1. Please list any companies in which you hold shares.\n\
         {shares}\n\n2. Please list any land that you own in the borough.\n{nil}\n\n\
         3. Please list any gifts that you have received.\n{nil}\n"
    )
}

/// One sentence that lists every company, on a lone form and on one that is known from its blank.
fn one_sentence(folder: &Path) -> timing::Result<()> {
    let (blank, file) = (folder.join("blank.txt"), |which: usize| folder.join(format!("{which}-list.txt")));
    std::fs::write(&blank, register("", "", ""))?;
    for (layout, is_known) in [("Sentence", false), ("OnBlank", true)] {
        for (which, &rows) in ROWS[1..].iter().enumerate() {
            let names: Vec<String> =
                (0..rows).map(|it| format!("{} Looms Ltd", invented::word(it))).collect();
            let shares = format!("I hold shares in {}.", names.join(", "));
            let lone = format!(
                "Declaration of interests\nName: Ada Quill\n\n1. Shares\n{shares}\n\n2. Directorships\nNone\n\n\
                 3. Outside employment\nNone\n\n4. Family interests\nNone\n"
            );
            std::fs::write(
                file(which),
                if is_known { register("Ada Quill", &shares, "None") } else { lone },
            )?;
        }
        let [some, more] = in_turns(5, |which| {
            let mut command = extract(&file(which), 1);
            if is_known {
                command.arg("--blank").arg(&blank);
            }
            Cost::of(command)
        })?;
        println!(
            "{layout:<11} {} rows: {:3.0} ms; 10 times the rows: {:4.1} times the time",
            ROWS[1],
            some.seconds * 1e3,
            more.seconds / some.seconds
        );
    }
    Ok(())
}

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
    one_sentence(folder.path())
}
