//! `affiant completions` and `affiant man`, which are made from the flags themselves.

use std::io::{self, Write};
use std::path::Path;

use clap::Command;
use clap_complete::Shell;

use crate::terminal::{Ending, say};

pub(crate) fn completions(mut command: Command, shell: Shell) -> io::Result<Ending> {
    // The generator panics if it can't write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "affiant", &mut script);
    io::stdout().write_all(&script).map(|()| Ending::AllRead)
}

pub(crate) fn man(command: Command, out: Option<&Path>) -> io::Result<Ending> {
    match out {
        None => clap_mangen::Man::new(command.disable_help_subcommand(true)).render(&mut io::stdout())?,
        Some(folder) => {
            std::fs::create_dir_all(folder)?;
            clap_mangen::generate_to(command, folder)?;
            say(format_args!("Wrote affiant.1, and a page for each command, to {}.", folder.display()));
        }
    }
    Ok(Ending::AllRead)
}
