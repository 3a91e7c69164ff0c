//! Merges several documents about one thing into one record, with the place of every value.
//!
//! A [`Schema`] names the types of document and the fields. [`read()`] takes each [`Input`], tells its type and finds
//! its values. It gives a [`Pack`], which has a [`FieldResult`] for each field and a [`Conflict`] wherever documents
//! disagree. [`groups`] sorts loose documents into packs. Nothing here is about insurance.
//!
//! ```
//! use affiant_packs::{Input, Schema, Settings};
//!
//! let schema = Schema::from_toml(
//!     r#"
//!     name = "tenancy"
//!     order = ["agreement"]
//!     document = [{ type = "agreement", titles = ["tenancy agreement"] }]
//!     field = [
//!         { path = "reference", type = "code", labels = ["reference"] },
//!         { path = "rent", type = "money", labels = ["rent"] },
//!         { path = "deposit", type = "money", labels = ["deposit"] },
//!     ]
//!     "#,
//! )?;
//! let text = "Tenancy agreement\n\nReference: T-1042\nRent: £950\nDeposit: £1,100\n";
//! let document = affiant_document::read("lease.txt", text.as_bytes());
//! let input = Input { file: "lease.txt".to_owned(), part: None, sha256: None, document };
//!
//! let pack = affiant_packs::read("flat", &[input], &Settings { schema, as_of: None, date_order: None }, None)?;
//! assert_eq!(pack.record["reference"], "T-1042");
//! assert!(pack.fields["rent"].evidence[0].quote().contains("£950"));
//! # Ok::<(), affiant_core::Error>(())
//! ```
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
mod typed;
mod value;
mod words;

pub use entered::Entered;
pub use group::{Identity, groups, identify};
pub use model::{Mode, instructions};
pub use pack::{Input, Settings, read, tasks};
pub use record::{Conflict, FieldResult, Listed, Pack, Stated, Unstated, slot};
pub use schema::Schema;
