//! One record: its current reading, with its reviews laid over it.

pub(crate) mod cursor;
mod derive;
pub(crate) mod document;
pub(crate) mod earlier;
pub(crate) mod entry;
pub(crate) mod indexes;
pub(crate) mod loaded;
pub(crate) mod log;
pub(crate) mod privacy;
pub(crate) mod reading;
pub(crate) mod reviewed;
pub(crate) mod view;
pub(crate) mod whose;
