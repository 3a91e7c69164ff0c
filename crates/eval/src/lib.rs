//! Measures a reader against a key. Grading is plain comparison: no model grades anything.
//!
//! A [`Set`] is documents with their key, each a [`Case`], and a [`Rubric`] that says which fields are compared. A reader
//! gives a [`Reply`] for each case, and a [`Run`] is those replies scored. Every share in a score is a [`Rate`], with its
//! interval. [`compare`] sets two runs side by side, and [`report`] makes a page of them. This crate reads no document
//! itself, so it scores other tools as it does affiant.
//!
//! ```
//! use affiant_eval::run::{Header, Reader};
//! use affiant_eval::set::{self, KeyFormat};
//! use affiant_eval::{Case, Reply, Run, Set};
//!
//! let folder = tempfile::tempdir().unwrap();
//! set::write(folder.path(), affiant_corpus::generate(7, 4), KeyFormat::Jsonl, false).unwrap();
//! let set = Set::load(folder.path()).unwrap();
//!
//! // A reader that gives the key itself for three forms, and nothing for the fourth.
//! let right = |case: &Case| Reply { output: Some(case.key.clone()), ..Reply::default() }.to(case);
//! let replies: Vec<Reply> = set.cases[..3].iter().map(right).collect();
//!
//! let run = Run::new(Header::new(&set, Reader::default()), &set, &replies);
//! assert_eq!((run.score.rates.row_exact.hits, run.score.failed), (3, 1));
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

pub mod compare;
mod hash;
mod normalise;
pub mod planted;
mod problem;
pub mod questions;
mod rate;
mod record;
pub mod report;
mod rubric;
pub mod run;
pub mod score;
pub mod set;

pub use hash::sha256;
pub use problem::{Problem, Problems};
pub use rate::{ENOUGH, Rate};
pub use record::Object;
pub use rubric::Rubric;
pub use run::finished::Run;
pub use run::reply::Reply;
pub use set::case::Case;
pub use set::golden::Set;
