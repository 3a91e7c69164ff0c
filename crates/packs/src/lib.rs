//! Merges several documents about one thing into one record, with the place of every value.
//!
//! A [`Schema`] names the types of document and the fields. `classify` types each document, `read` finds its
//! values, and `merge` picks each field's winner and keeps the disagreements. Nothing here is about insurance.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod classify;
mod entered;
mod group;
mod members;
mod merge;
mod model;
mod pack;
mod person;
mod read;
mod record;
mod schema;
mod sums;
mod text;
mod value;

pub use entered::Entered;
pub use group::{Identity, groups, identify};
pub use model::{Mode, instructions};
pub use pack::{Input, Settings, read, tasks};
pub use record::{Conflict, FieldResult, Listed, Pack, Stated, Unstated, slot};
pub use schema::Schema;
