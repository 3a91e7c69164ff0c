//! How much one file may unpack to. Each limit is far above any real file.

use std::io::{self, Read, Write};

use affiant_core::{Error, ErrorCode};

use crate::errors::damaged;

/// Archives and e-mails inside one another.
pub(crate) const DEEPEST_NESTING: usize = 8;
/// Members and attachments, at all depths together.
const MOST_PARTS: usize = 20_000;
/// Bytes that one member inflates to.
const LARGEST_MEMBER: u64 = 512 << 20;
/// Bytes that all members inflate to, at all depths together.
const MOST_UNZIPPED: u64 = 2 << 30;
/// Cells of one workbook, with the empty ones between them.
const MOST_CELLS: usize = 5_000_000;
/// Elements inside one another in an Office file's XML. It bounds the recursion of every walk.
pub(crate) const DEEPEST_XML: usize = 200;
/// Elements inside one another in a page of HTML. Parsing takes time by the square of this.
pub(crate) const DEEPEST_HTML: usize = 4000;
/// Elements and texts in one XML tree.
pub(crate) const MOST_XML_NODES: usize = 4_000_000;

pub(crate) fn exceeded(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::LimitExceeded, format!("{what}; unpack or split the file, and read the pieces"))
}

pub(crate) fn check_cells(count: usize) -> Result<(), Error> {
    if count > MOST_CELLS {
        return Err(exceeded(format_args!("the workbook spans more than {MOST_CELLS} cells")));
    }
    Ok(())
}

/// What one file has used so far.
#[derive(Default)]
pub(crate) struct Budget {
    parts: usize,
    unzipped: u64,
}

impl Budget {
    pub(crate) fn add_parts(&mut self, count: usize) -> Result<(), Error> {
        self.parts += count;
        if self.parts > MOST_PARTS {
            return Err(exceeded(format_args!("the file holds more than {MOST_PARTS} files")));
        }
        Ok(())
    }

    /// Whether nothing more may be unpacked.
    pub(crate) fn is_spent(&self) -> bool {
        self.unzipped > MOST_UNZIPPED || self.parts > MOST_PARTS
    }

    /// Inflates a member. Its `declared` size makes a refusal quick, but only the real bytes are trusted.
    pub(crate) fn inflate(
        &mut self,
        member: impl Read,
        declared: u64,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        let too_large = || exceeded(format_args!("it unzips to more than {} MiB", LARGEST_MEMBER >> 20));
        if declared > LARGEST_MEMBER {
            return Err(too_large());
        }
        let allowed = LARGEST_MEMBER.min(MOST_UNZIPPED.saturating_sub(self.unzipped)) + 1;
        let mut limited = member.take(allowed);
        let copied = io::copy(&mut limited, out);
        let inflated = allowed - limited.limit();
        self.unzipped += inflated;
        if self.unzipped > MOST_UNZIPPED {
            return Err(exceeded(format_args!("the file unzips to more than {} GiB", MOST_UNZIPPED >> 30)));
        }
        if inflated > LARGEST_MEMBER {
            return Err(too_large());
        }
        copied.map(drop).map_err(damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_that_understates_its_size_is_stopped() {
        let mut budget = Budget { parts: 0, unzipped: MOST_UNZIPPED - 1000 };
        let mut out = Vec::new();
        let error = budget.inflate(io::repeat(0), 10, &mut out).unwrap_err();
        assert_eq!((error.code(), out.len(), budget.is_spent()), (ErrorCode::LimitExceeded, 1001, true));
    }
}
