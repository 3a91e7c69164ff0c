//! The flags that several commands share, and the library's settings that they stand for.

pub(crate) mod filings;
pub(crate) mod limits;
pub(crate) mod masking;
pub(crate) mod model;
pub(crate) mod reading;
pub(crate) mod schema;
