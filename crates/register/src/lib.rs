//! The register: originals, their readings, and what reviewers made of them.
//!
//! Originals, texts and readings never change once they are stored, and reviews are appended. Everything else
//! is derived from them in the same transaction. An [`Engine`] does the reading.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod accounts;
mod adding;
mod changes;
mod db;
mod engine;
mod erase;
mod export;
mod fault;
mod find;
mod forms;
mod gaps;
mod intake;
mod jobs;
mod list;
mod people;
mod readers;
mod record;
mod review;
mod roster;
mod text;
mod uploads;
pub mod words;

pub use affiant_declarations::flat;
use sha2::{Digest, Sha256};

pub use crate::accounts::{Account, Role, Token};
pub use crate::adding::{Added, Event};
pub use crate::changes::{Comparison, Difference, History, Shift};
pub use crate::db::{FORMAT, Location, Register};
pub use crate::engine::{Body, Engine, Found, How, Original, PackReading, Part, Sheet, blocking};
pub use crate::erase::{Erased, Erasure, Retention};
pub use crate::export::{Export, ExportFormat};
pub use crate::fault::{Cause, Fault, Result};
pub use crate::find::{Blind, Findings, Hit, Likeness, Search};
pub use crate::forms::{Form, FormCount, FormFacts, FormsFound, Remembered};
pub use crate::gaps::{Gaps, Tally};
pub use crate::intake::{Arrival, Batch, Outcome, Reread, Stored};
pub use crate::jobs::{Jobs, Worker};
pub use crate::list::{Filter, Overview, Page, Paging};
pub use crate::people::Namesake;
pub use crate::readers::{NO_MODEL, Readers};
pub use crate::record::{Cell, Document, Entry, Kind, Relation, Status, Summary, View, word};
pub use crate::review::{Action, Change, Item, Mark, Request, Review, Standing, Verdict};
pub use crate::roster::{Absentee, Member, Roster};
pub use crate::text::{Place, Text};
pub use crate::uploads::{Upload, UploadState};

fn stamp(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// The time in UTC, in a form that sorts.
fn now() -> String {
    stamp(jiff::Timestamp::now())
}

/// The time some seconds from now.
fn after(seconds: i64) -> String {
    stamp(jiff::Timestamp::now() + jiff::SignedDuration::from_secs(seconds))
}

/// The hash that a file is stored under.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
