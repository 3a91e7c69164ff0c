//! The vocabulary that every affiant reader shares: text with its places, evidence, findings and values.
//!
//! A [`SourceText`] is a document's text, with the [`Place`] of each word. [`Evidence`] is cut from it by a [`Span`],
//! so a quote is always the document's own words. A [`Finding`] is what a document does with a question: it states a
//! value, declares that there is none, or says nothing. The modules [`money`], [`date`] and [`percent`] find values in
//! a text, and give each as a [`Found`]. An [`Error`] stops a reading, and a [`Warning`] does not.
//!
//! ```
//! use affiant_core::{SourceText, money};
//!
//! let source = SourceText::new("Zoë was paid £1,250 in May.".to_owned(), Vec::new(), Vec::new());
//! let fee = &money::find(source.text(), &money::Context::default())[0];
//! assert_eq!(fee.value.sum, money::Sum::Exact(125_000));
//!
//! let evidence = source.cite_whole(fee.span).unwrap();
//! assert_eq!((evidence.quote(), evidence.start()), ("£1,250", 13));
//! ```
//!
//! This crate does no I/O. It is a part of `affiant`, whose own crate is the stable API.

mod bbox;
pub mod date;
mod diagnostic;
mod evidence;
mod finding;
mod fnv;
mod found;
pub mod language;
mod mend;
pub mod money;
pub mod name;
mod number;
pub mod percent;
pub mod person;
mod scan;
mod source;

pub use bbox::BBox;
pub use diagnostic::{Error, ErrorCode, Warning};
pub use evidence::{Cited, Evidence};
pub use finding::{Absence, Finding, Outcome};
pub use fnv::Fnv;
pub use found::Found;
pub use number::{in_english, word_value};
pub use source::{Place, SourceText, Span, line_at};
