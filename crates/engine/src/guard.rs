//! Keeps a bug from costing more than the input that met it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use affiant_core::{Error, ErrorCode};

/// Turns a panic into an error. `what` is the input, as in "this file".
pub fn guarded<T>(what: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let failed = |_| {
        Err(Error::new(
            ErrorCode::Internal,
            format!("affiant failed on {what}, which is a bug; please report it"),
        ))
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed)
}
