//! The CPU time from PDF to cited rows, beside what `pdftotext -bbox` and pdfplumber take to list the words.
//!
//! Run it with `scripts/bench-pdf.sh FOLDER`, which installs those two.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use timing::{Cost, Result, extract, in_turns};

const PLUMB: &str = "import sys, pdfplumber
for name in sys.argv[1:]:
    with pdfplumber.open(name) as pdf:
        for page in pdf.pages: print(page.extract_words())";
/// The folder is named this many times where two cores are compared with one, so that starting up is a small part.
const REPEATS: usize = 20;

fn pdftotext(file: &Path) -> Command {
    let mut command = Command::new("pdftotext");
    command.arg("-bbox").arg(file).arg("-");
    command
}

fn main() -> Result<()> {
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/register/returns");
    let folder = PathBuf::from(given.pop().unwrap_or(examples.to_owned()));
    let paths = std::fs::read_dir(&folder)?.flatten().map(|it| it.path());
    let files: Vec<PathBuf> = paths.filter(|it| it.extension().is_some_and(|it| it == "pdf")).collect();
    let (first, rest) = files.split_first().ok_or("the folder has no PDF")?;
    let all = |times: usize, jobs: usize| {
        let mut command = extract(first, jobs);
        command.args(rest).args(files.iter().cycle().take(files.len() * (times - 1)));
        Cost::of(command)
    };
    let each = |command: &dyn Fn(&Path) -> Command| {
        files.iter().try_fold(Cost::default(), |sum, file| Cost::of(command(file)).map(|it| sum.then(it)))
    };

    let [poppler, one, two, apart] = in_turns(11, |which| match which {
        0 => each(&pdftotext),
        3 => each(&|file| extract(file, 1)),
        jobs => all(1, jobs),
    })?;
    let mut results = vec![
        ("pdftotext -bbox, a process for each", poppler),
        ("affiant extract, 1 job", one),
        ("affiant extract, 2 jobs", two),
        ("affiant extract, a process for each", apart),
    ];
    if let Some(python) = std::env::var_os("PDFPLUMBER_PYTHON") {
        let mut command = Command::new(python);
        command.args(["-c", PLUMB]).args(&files);
        results.push(("pdfplumber, one process", Cost::of(command)?));
    }
    println!("CPU time for {} files, with child processes", files.len());
    for (name, cost) in results {
        println!(
            "  {name:<36} {:6.0} ms {:6.2}",
            cost.cpu_seconds * 1e3,
            cost.cpu_seconds / poppler.cpu_seconds
        );
    }
    let [one, two] = in_turns(3, |which| all(REPEATS, which + 1))?;
    println!(
        "on {} files, 2 jobs are {:.2} times as fast as 1",
        REPEATS * files.len(),
        one.seconds / two.seconds
    );
    Ok(())
}
