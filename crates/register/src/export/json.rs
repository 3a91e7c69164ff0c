//! Records as JSON, one a line or as one array.

use super::sink::{Exported, Out, Sink};
use crate::fault::Result;

/// Records as JSON, with what goes before the next and after the last.
pub(super) struct Json<'a> {
    out: Out<'a>,
    is_array: bool,
    is_begun: bool,
}

impl<'a> Json<'a> {
    pub(super) fn new(out: Out<'a>, is_array: bool) -> Self {
        Self { out, is_array, is_begun: false }
    }
}

impl Sink for Json<'_> {
    fn record(&mut self, exported: &Exported) -> Result<()> {
        let Exported::Record { record, .. } = exported else { return Ok(()) };
        if self.is_array {
            self.out.write_all(if std::mem::replace(&mut self.is_begun, true) { b"," } else { b"[" })?;
        }
        serde_json::to_writer(&mut self.out, record)?;
        Ok(self.out.write_all(b"\n")?)
    }

    fn end(self: Box<Self>) -> Result<()> {
        if self.is_array {
            self.out.write_all(if self.is_begun { b"]\n" } else { b"[]\n" })?;
        }
        Ok(())
    }
}
