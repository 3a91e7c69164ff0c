//! A line that was taken as a heading, and what it opens.

use super::candidate::Candidate;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Opens {
    /// Sections of the profile, and whether the heading's words settle that.
    Known {
        sections: Vec<usize>,
        sure: bool,
    },
    /// A section that the profile does not have. `familiar` says that it is plainly another subject.
    Extra {
        familiar: bool,
    },
    /// A section of a form that is read by its own headings. A parent's sections are its sub-parts.
    Printed {
        number: Option<String>,
        is_parent: bool,
    },
    Particulars,
    Closing,
}

pub(super) struct Found<'a> {
    /// Its place among the entries.
    pub(super) at: usize,
    pub(super) candidate: Candidate<'a>,
    pub(super) opens: Opens,
}
