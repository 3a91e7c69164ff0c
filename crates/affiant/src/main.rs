//! The `affiant` command.

use std::process::ExitCode;

use affiant::Isolation;

/// A reading makes thousands of small allocations, which cost less here than with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let parser = Isolation::new(std::env::current_exe().unwrap_or_else(|_| "affiant".into()));
    affiant_cli::run(std::env::args_os().collect(), parser).into()
}
