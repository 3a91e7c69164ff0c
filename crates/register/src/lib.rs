//! The register: originals, their readings, and what reviewers made of them.
//!
//! Originals, texts and readings never change once they are stored, and reviews are appended. Everything else
//! is derived from them in the same transaction.
//!
//! A [`Register`] is opened at a [`Location`]. An [`Engine`] reads the files of a [`Batch`], and each record that
//! they give is an [`Entry`] in lists. A reviewer opens a [`View`] of its [`Item`]s, each with an [`ItemValue`], and
//! sends a [`Request`]. What comes out is a [`Record`] with its corrections: [`Register::declarations`] gives each
//! [`DeclarationRecord`], [`Register::packs`] each [`PackRecord`], and [`Register::export`] writes them as a file.
//!
//! ```
//! use affiant_register::{Export, Location, Register};
//!
//! # #[tokio::main]
//! # async fn main() -> affiant_register::Result<()> {
//! let folder = tempfile::tempdir()?;
//! let register = Register::create(&Location::Folder(folder.path().into())).await?;
//!
//! let current = Export { current: Some(true), ..Export::default() };
//! let mut entities = Vec::new();
//! register
//!     .declarations(&current, |record| {
//!         entities.extend(record.declaration.rows.iter().filter_map(|row| row.entity.clone()));
//!         Ok(())
//!     })
//!     .await?;
//! assert!(entities.is_empty(), "nothing has been added yet");
//! # register.close().await;
//! # Ok(())
//! # }
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod accounts;
mod accuracy;
mod adding;
mod arrivals;
mod batch;
mod changes;
mod clock;
mod db;
mod digest;
mod engine;
mod erase;
mod export;
mod fault;
mod files;
mod find;
mod form;
mod form_edits;
mod forms;
mod gaps;
mod incoming;
mod intake;
mod item;
mod jobs;
mod kept_lists;
mod kind;
mod lines;
mod links;
mod list;
mod originals;
mod people;
mod periods;
mod publish;
mod questions;
mod readers;
mod record;
mod review;
mod roster;
mod rostering;
mod round_changes;
mod rounds;
mod text;
mod typed;
mod upgrade;
mod upload_files;
mod uploads;
mod vocabulary;
pub mod words;

pub use affiant_declarations::flat;

pub use crate::accounts::{Account, AccountChange, Role, Token};
pub use crate::accuracy::{Accuracy, Checked};
pub use crate::adding::{Added, Event};
pub use crate::batch::{Arrival, Batch};
pub use crate::changes::{Comparison, Difference, History, Shift};
pub use crate::db::{FORMAT, Location, Register};
pub use crate::digest::sha256;
pub use crate::engine::{Body, Engine, Found, How, Original, PackReading, Part, Sheet, blocking};
pub use crate::erase::{Erased, Erasing, Erasure, Retention};
pub use crate::export::{Export, ExportFormat};
pub use crate::fault::{Cause, Fault, Result};
pub use crate::find::likeness::Likeness;
pub use crate::find::mentions::Mention;
pub use crate::find::names::names_in;
pub use crate::find::{Blind, Findings, Hit, Search};
pub use crate::form::{Form, FormFacts};
pub use crate::form_edits::FormView;
pub use crate::forms::Remembered;
pub use crate::forms::found::{FormCount, FormsFound};
pub use crate::gaps::{Absentee, Gaps, Tally};
pub use crate::incoming::Incoming;
pub use crate::intake::recast::Recast;
pub use crate::intake::reread::Reread;
pub use crate::intake::{Duplicate, Outcome, Stored};
pub use crate::item::Item;
pub use crate::item::mark::{Decision, Mark, Reviewed, Verdict};
pub use crate::item::review::{Action, Change, Review, Standing};
pub use crate::item::value::{ItemValue, Particulars};
pub use crate::jobs::{Jobs, Worker};
pub use crate::kind::Kind;
pub use crate::links::{Link, Links, Suggestion};
pub use crate::list::{Filter, Overview, Page, Paging, Pagings};
pub use crate::periods::Period;
pub use crate::publish::{Listed, Publication, Readiness, Shape};
pub use crate::questions::{Answer, Question};
pub use crate::readers::{NO_MODEL, Readers};
pub use crate::record::document::{Document, Relation};
pub use crate::record::earlier::Earlier;
pub use crate::record::entry::{Cell, Entry, Status, Summary};
pub use crate::record::indexes::{Passage, Within};
pub use crate::record::log::{Altered, Told};
pub use crate::record::privacy::Withheld;
pub use crate::record::reading::{Failure, Filing};
pub use crate::record::reviewed::{
    Attached, DeclarationRecord, FailureRecord, FilingRecord, PackRecord, Record, Registered,
    ReviewedConflict,
};
pub use crate::record::view::View;
pub use crate::record::whose::Namesake;
pub use crate::review::Preview;
pub use crate::review::ground::Ground;
pub use crate::review::request::Request;
pub use crate::roster::matching::LinkedBy;
pub use crate::roster::member::{Member, Roster};
pub use crate::rostering::RosterChange;
pub use crate::round_changes::{Changed, RoundChanges};
pub use crate::rounds::Round;
pub use crate::text::blocks::{Block, Stretch};
pub use crate::text::{Excerpt, Place, Text};
pub use crate::upload_files::FileResult;
pub use crate::uploads::{Upload, UploadState};
pub use crate::words::word;
