//! A heading of a form, and how it is set.

use affiant_document::Numbering;

/// How a heading is set. Headings of one shape are of one rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::form::blank) enum HeadingShape {
    Numbered {
        word: &'static str,
        numbering: Numbering,
        is_lettered: bool,
        stands_out: bool,
    },
    /// Bold, in capitals, or a heading of this level.
    Marked(u8),
    /// A question or a label in ordinary type, under which no other heading stands.
    Plain,
    /// No heading: the questions end here, as they do at a signature.
    End,
}

#[derive(Debug, Clone)]
pub(in crate::form::blank) struct PrintedHeading {
    pub(in crate::form::blank) piece: usize,
    pub(in crate::form::blank) shape: HeadingShape,
    pub(in crate::form::blank) parent: Option<usize>,
    /// Whether it stands over the particulars, the signature or notes.
    pub(in crate::form::blank) is_aside: bool,
    pub(in crate::form::blank) is_after_signature: bool,
}
