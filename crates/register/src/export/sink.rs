//! What every shape of export is given, and has to do.

use std::io::Write;

use crate::fault::Result;
use crate::gaps::Absentee;
use crate::item::review::Review;
use crate::record::document::Document;
use crate::record::reviewed::Record;

/// What an export is made of.
pub(super) enum Exported {
    Record {
        record: Record,
        documents: Vec<Document>,
        reviews: Vec<Review>,
    },
    /// A declaration of which only the gaps are wanted.
    Gaps(Record),
    /// A form that never came.
    Absentee {
        who: Absentee,
        period: Option<String>,
    },
}

/// A file that is written record by record.
pub(super) trait Sink: Send {
    fn record(&mut self, record: &Exported) -> Result<()>;
    fn end(self: Box<Self>) -> Result<()>;
}

pub(super) type Out<'a> = &'a mut (dyn Write + Send);
