//! What some words say, wherever they stand. Both ways of reading ask these questions.

pub(crate) mod holder;
pub(crate) mod kinds;
pub(crate) mod label;
pub(crate) mod nil;
pub(crate) mod sentence;
pub(crate) mod subject;
pub(crate) mod ticks;
pub(crate) mod voice;
