//! How a document is to be read, once that is decided.

use std::ops::Range;

use affiant_core::date::DateOrder;

use crate::profile::Profile;
use crate::record::KnownFrom;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The profile has no printed text, so headings and guidance are told by their look.
    Outline,
    /// The profile's form is subtracted.
    Form,
    /// The document answers the profile's form without its printed text.
    Reply,
}

/// How some blocks of a document are read.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(crate) profile: Profile,
    pub(crate) known_from: KnownFrom,
    pub(crate) method: Method,
    pub(crate) blocks: Range<usize>,
    /// Which return, where the document holds several.
    pub(crate) part: Option<String>,
    /// Where a long sheet is read in steps: how many responses came before, and the order of its dates.
    pub(crate) earlier_rows: Option<(usize, Option<DateOrder>)>,
}
