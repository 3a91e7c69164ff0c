//! One record: its current reading, with its reviews laid over it.

mod derive;
pub(crate) mod document;
pub(crate) mod entry;
pub(crate) mod loaded;
pub(crate) mod reading;
pub(crate) mod reviewed;
pub(crate) mod view;
pub(crate) mod whose;
