//! Answers questions about 10-K filings with cited figures and passages, or says what is missing.
//!
//! An [`Index`] reads each filing into an [`Entry`], and an [`Asker`] puts a question to some entries.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod amount;
mod answer;
mod ask;
mod catalogue;
pub mod corpus;
mod currency;
mod figures;
mod filing;
mod index;
mod model;
mod narrative;
mod pattern;
mod question;
mod scope;
mod search;
mod tables;
mod words;

pub use crate::amount::Unit;
pub use crate::answer::{Answer, Citation, Figure, Lack, Ranked, Status};
pub use crate::ask::Asker;
pub use crate::catalogue::Catalogue;
pub use crate::filing::{About, Metadata};
pub use crate::index::{Entry, Index, Origin};
pub use crate::model::Consult;
pub use crate::search::{Calibration, Embed, Models, Rerank, Trial};

fn regex(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
