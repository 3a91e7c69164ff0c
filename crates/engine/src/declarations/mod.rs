//! From files to their declarations: one file, a round of them, or a batch with progress.

mod batch;
mod draft;
mod extractor;
mod reading;
mod round;

pub use self::draft::Draft;
pub use self::extractor::Extractor;
pub use self::reading::{Extracted, Reading};
pub use self::round::Round;
