//! The people from whom a form is expected.

pub(crate) mod matching;
pub(crate) mod member;
mod table;
