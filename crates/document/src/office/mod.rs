//! Word documents and workbooks, and which of them a ZIP or compound file is.

mod docx;
mod ink;
mod sheet;
pub(crate) mod xml;

use std::io::{Cursor, Read};

use affiant_core::{Error, ErrorCode};
use cfb::CompoundFile;

use self::xml::Element;
use crate::archive::{Archive, damaged};
use crate::limits::Budget;
use crate::model::Document;

pub(crate) enum Contents {
    One(Box<Document>),
    /// Copies of one form, each with its sheet's name.
    Sheets(Vec<(String, Document)>),
}

pub(crate) enum Kind {
    /// With the index of its main member.
    Docx(usize),
    Xlsx,
    OpenDocument,
    Unsupported(&'static str),
}

/// Which Office file an archive is, if any.
pub(crate) fn kind(archive: &Archive) -> Option<Kind> {
    let has = |name| archive.find(name).is_some();
    if has("META-INF/manifest.xml") && has("content.xml") {
        return Some(Kind::OpenDocument);
    }
    archive.find("[Content_Types].xml")?;
    // Word for the web calls it document2.xml.
    let is_main = |name: &String| name.starts_with("word/document") && name.ends_with(".xml");
    Some(match archive.names.iter().position(is_main) {
        Some(main) => Kind::Docx(main),
        None if has("xl/workbook.xml") => Kind::Xlsx,
        None if has("xl/workbook.bin") => Kind::Unsupported("a binary Excel workbook; save it as XLSX"),
        None => Kind::Unsupported("neither a Word document nor a workbook; save it as PDF"),
    })
}

pub(crate) fn read_package(
    kind: Kind,
    bytes: &[u8],
    archive: &mut Archive,
    budget: &mut Budget,
) -> Result<Contents, Error> {
    let mut package = Package { archive, budget };
    match kind {
        Kind::Docx(main) => Ok(Contents::One(Box::new(docx::read(&mut package, main)?))),
        Kind::Xlsx => sheet::xlsx::read(bytes, &mut package),
        Kind::OpenDocument => sheet::ods::read(&mut package),
        Kind::Unsupported(what) => Err(unsupported(what)),
    }
}

pub(crate) fn read_compound(bytes: &[u8]) -> Result<Contents, Error> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(locked());
    }
    if let Some(name) = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name)) {
        let mut records = Vec::new();
        let stream = file.open_stream(name).map_err(damaged)?;
        stream.take(bytes.len() as u64).read_to_end(&mut records).map_err(damaged)?;
        return sheet::xls::read(bytes, &records);
    }
    Err(unsupported(if file.exists("WordDocument") {
        "a Word 97-2003 document (.doc); save it as DOCX or PDF"
    } else if file.exists("__properties_version1.0") {
        "an Outlook message (.msg); save it as .eml, or save its attachments"
    } else {
        "in an old Office format; save it as PDF"
    }))
}

fn unsupported(what: &str) -> Error {
    Error::new(ErrorCode::UnsupportedFormat, format!("affiant does not read this file, which is {what}"))
}

fn locked() -> Error {
    let message = "the file is protected by a password; open it and save a copy without one";
    Error::new(ErrorCode::PasswordProtected, message)
}

fn empty() -> Error {
    Error::new(ErrorCode::Empty, "the file holds no text; ask for it to be sent again")
}

/// An Office file's members.
struct Package<'a, 'bytes> {
    archive: &'a mut Archive<'bytes>,
    budget: &'a mut Budget,
}

impl Package<'_, '_> {
    fn bytes(&mut self, index: usize) -> Result<Vec<u8>, Error> {
        self.archive.read(index, self.budget)
    }

    /// A member's root element, which is empty if there is no such member.
    fn xml(&mut self, name: &str) -> Result<Element, Error> {
        self.archive
            .find(name)
            .map_or_else(|| Ok(Element::default()), |index| xml::parse(&self.bytes(index)?))
    }

    /// The members whose paths start so, in order of name.
    fn under(&self, prefix: &str) -> Vec<String> {
        let mut names: Vec<_> =
            self.archive.names.iter().filter(|it| it.starts_with(prefix)).cloned().collect();
        names.retain(|name| !name.ends_with('/'));
        names.sort();
        names
    }
}
