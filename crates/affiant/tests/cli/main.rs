//! Runs the real binary, as a person or a script would.

mod ask;
mod bad_input;
mod common;
#[cfg(target_os = "linux")]
mod containment;
mod eval;
mod mask;
mod model;
mod options;
mod output;
mod pack;
mod pdf_form;
mod profile;
mod read;
#[cfg(unix)]
mod register;
mod round;
mod saved_files;
mod scans;
mod setup;
