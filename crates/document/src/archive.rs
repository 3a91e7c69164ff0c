//! A ZIP archive, whose members are inflated one at a time and within the file's budget.

use std::borrow::Cow;
use std::io::{Cursor, Write};

use affiant_core::{Error, ErrorCode};
use rustc_hash::FxHashSet;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::errors::damaged;
use crate::limits::Budget;

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<Cow<'a, [u8]>>>,
    /// Each member's path, with `/` between folders.
    pub(crate) names: Vec<String>,
}

impl<'a> Archive<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let open = |bytes| ZipArchive::new(Cursor::new(bytes)).map_err(damaged);
        let zip = open(Cow::Borrowed(bytes))?;
        if zip.has_duplicate_names() {
            let (copy, names) = with_repeats_renamed(bytes, zip.central_directory_start() as usize);
            let zip = open(Cow::Owned(copy))?;
            let is_whole = zip.len() == names.len();
            return if is_whole { Ok(Self { zip, names }) } else { Err(damaged("its members' names clash")) };
        }
        let names =
            zip.file_names().map(|name| name.unwrap_or("unnamed".into()).replace('\\', "/")).collect();
        Ok(Self { zip, names })
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it.eq_ignore_ascii_case(name))
    }

    /// The members that a person put there, without folders and the system's own files.
    pub(crate) fn files(&self) -> Vec<usize> {
        let is_litter = |step: &str| {
            let is_dot_file = step.starts_with('.') && !matches!(step, "." | "..");
            is_dot_file || step.starts_with("~$") || matches!(step, "__MACOSX" | "Thumbs.db" | "desktop.ini")
        };
        let is_file = |name: &str| !name.ends_with('/') && !name.split('/').any(is_litter);
        (0..self.names.len()).filter(|&index| is_file(&self.names[index])).collect()
    }

    pub(crate) fn read(&mut self, index: usize, budget: &mut Budget) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.copy(index, budget, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn copy(
        &mut self,
        index: usize,
        budget: &mut Budget,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        if self.zip.by_index_raw(index).is_ok_and(|member| member.encrypted()) {
            let message = "it is protected by a password; unzip it with the password and read the result";
            return Err(Error::new(ErrorCode::PasswordProtected, message));
        }
        let member = self.zip.by_index(index).map_err(|error| match error {
            ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => Error::new(
                ErrorCode::UnsupportedFormat,
                "it is compressed by a method that affiant does not read; unzip it and read the result",
            ),
            other => damaged(other),
        })?;
        let declared = member.size();
        budget.inflate(member, declared, out)
    }
}

/// A copy whose directory has no name twice, and the true names. The zip crate keeps only the last member of
/// each name, which would lose a declaration without a word.
fn with_repeats_renamed(bytes: &[u8], directory: usize) -> (Vec<u8>, Vec<String>) {
    const HEADER: usize = 46;
    let (mut copy, mut names, mut seen) = (bytes.to_vec(), Vec::new(), FxHashSet::default());
    let mut at = directory;
    while let Some(header) = bytes.get(at..at + HEADER).filter(|it| it.starts_with(b"PK\x01\x02")) {
        let [name, extra, comment] =
            [28, 30, 32].map(|field| usize::from(u16::from_le_bytes([header[field], header[field + 1]])));
        let place = at + HEADER..at + HEADER + name;
        let Some(raw) = bytes.get(place.clone()) else { break };
        if !seen.insert(raw) {
            let serial = format!("{}\x01", names.len());
            copy[place.clone()].iter_mut().zip(serial.bytes()).for_each(|(byte, new)| *byte = new);
        }
        names.push(String::from_utf8_lossy(raw).replace('\\', "/"));
        at = place.end + extra + comment;
    }
    (copy, names)
}
