//! The native half of the Python package. Each function does one of the library's jobs without the GIL, and gives its
//! results as JSON, from which `python/affiant` makes typed objects.

mod errors;
mod jobs;
mod running;
mod settings;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::jobs::{Filings, command, extract, mask, pack, page, records, text};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
