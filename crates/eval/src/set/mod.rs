//! A golden set: documents, and the records that each should give.

pub(crate) mod case;
pub(crate) mod golden;
mod lines;
mod output;
mod packs;
mod validate;
mod write;

pub use self::case::Case;
pub use self::golden::Set;
pub use self::output::read_output;
pub use self::packs::pack_rows;
pub use self::write::{KeyFormat, write};
