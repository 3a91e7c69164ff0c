//! Answers questions about 10-K filings with cited figures and passages, or says what is missing.
//!
//! An [`Index`] reads each filing into an [`Entry`], and an [`Asker`] puts a question to some entries. The
//! [`Catalogue`] holds the measures that can be asked for, and [`Models`] may help to rank passages. An [`Answer`] has
//! a [`Citation`] for each figure and quote, or else names its [`Lack`].
//!
//! ```
//! use affiant_filings::{Asker, Catalogue, Index, Models, Origin};
//!
//! let text = "FORM 10-K
//! For the fiscal year ended December 31, 2023
//!
//! Tarn Water Inc.
//! (Exact name of registrant as specified in its charter)
//!
//! Consolidated Statements of Income
//! (in millions)
//!                       2023       2022
//! Revenue            $ 1,200    $ 1,000
//! Cost of sales          700        600
//! Net income             150        120
//! ";
//! let origin = Origin::new("tarn.txt".as_ref(), text.as_bytes());
//! let entry = Index::default().entry(&origin, None, || Ok(affiant_document::plain(text.to_owned())))?;
//!
//! let (catalogue, models) = (Catalogue::built_in(), Models::default());
//! let asker =
//!     Asker { catalogue: &catalogue, models: &|| &models, calibrations: &[], is_plain: false, consult: None };
//! let answer = asker.ask("What was revenue in 2023?", &[&entry])?;
//! assert_eq!(answer.value.as_deref(), Some("1200000000"));
//! assert_eq!(answer.citations[0].label.as_deref(), Some("Revenue"));
//! # Ok::<(), affiant_core::Error>(())
//! ```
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
mod regexes;
mod scope;
mod search;
mod tables;
mod user_measures;
mod words;

pub use crate::amount::Unit;
pub use crate::answer::{Answer, Citation, Figure, Lack, Ranked, Status};
pub use crate::ask::Asker;
pub use crate::catalogue::Catalogue;
pub use crate::filing::about::{About, Metadata};
pub use crate::index::{Entry, Index, Origin};
pub use crate::model::Consult;
pub use crate::search::models::{Embed, Models, Rerank};
pub use crate::search::threshold::{Calibration, Trial};
