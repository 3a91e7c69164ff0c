//! A run: who read which set, what came back, and its score.

pub(crate) mod finished;
mod header;
pub(crate) mod reply;
mod store;
mod usage;

pub use self::finished::{Run, Ungrounded};
pub use self::header::{Guards, Header, Reader};
pub use self::reply::{Reply, null_replies};
pub use self::store::{Journal, Store};
pub use self::usage::{Cost, Latency, RateCard, Tokens};
