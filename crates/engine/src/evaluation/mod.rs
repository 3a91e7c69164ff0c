//! affiant's readers, as the source of replies to the cases of a key, and the recording of a run.

mod declarations;
mod packs;
mod recording;
mod reply;

pub use self::declarations::{read_declaration, with_forms_of};
pub use self::packs::read_pack;
pub use self::recording::Recording;
pub use self::reply::{described, text};
