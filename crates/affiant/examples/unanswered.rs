//! Lists the sections that each declaration leaves unanswered.
//!
//! ```sh
//! cargo run -p affiant --example unanswered -- examples/declarations/*
//! ```

use std::process::ExitCode;

use affiant::{Extractor, Outcome};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for result in Extractor::new().extract(std::env::args_os().skip(1)) {
        match result {
            Ok(declaration) => {
                for row in declaration.rows().iter().filter(|row| row.outcome() == Outcome::NotStated) {
                    let reason = row.reason().unwrap_or_default();
                    println!("{}: {} ({reason})", declaration.source(), row.section());
                }
            }
            // A file that can't be read is a gap too, so it must not pass in silence.
            Err(unreadable) => {
                eprintln!("error: {unreadable}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
