//! Word documents and workbooks, and which of them a ZIP or compound file is.

mod binary;
pub(crate) mod contents;
mod doc;
mod docx;
mod flow;
pub(crate) mod ink;
mod length;
mod odt;
mod opendocument;
mod package;
pub(crate) mod rtf;
mod sheet;
pub(crate) mod xml;

use std::io::{Cursor, Read};

use affiant_core::Error;
use cfb::CompoundFile;

use self::contents::Contents;
use self::opendocument::OpenDocument;
use self::package::Package;
use crate::archive::Archive;
use crate::errors::{damaged, locked, unsupported};
use crate::limits::Budget;
use crate::pasted::OpenEmbedded;

pub(crate) enum PackageKind {
    /// With the index of its main member.
    Docx(usize),
    Xlsx,
    OpenDocument,
    Unsupported(&'static str),
}

/// Which Office file an archive is, if any.
pub(crate) fn kind(archive: &Archive) -> Option<PackageKind> {
    let has = |name| archive.find(name).is_some();
    if has("META-INF/manifest.xml") && has("content.xml") {
        return Some(PackageKind::OpenDocument);
    }
    archive.find("[Content_Types].xml")?;
    // Word for the web calls it document2.xml.
    let is_main = |name: &String| name.starts_with("word/document") && name.ends_with(".xml");
    Some(match archive.names.iter().position(is_main) {
        Some(main) => PackageKind::Docx(main),
        None if has("xl/workbook.xml") => PackageKind::Xlsx,
        None if has("xl/workbook.bin") => {
            PackageKind::Unsupported("a binary Excel workbook; save it as XLSX")
        }
        None => PackageKind::Unsupported("neither a Word document nor a workbook; save it as PDF"),
    })
}

pub(crate) fn read_package(
    kind: PackageKind,
    bytes: &[u8],
    archive: &mut Archive,
    budget: &mut Budget,
    open_embedded: OpenEmbedded,
) -> Result<Contents, Error> {
    let mut package = Package { archive, budget };
    match kind {
        PackageKind::Docx(main) => {
            Ok(Contents::One(Box::new(docx::read(&mut package, main, open_embedded)?)))
        }
        PackageKind::Xlsx => sheet::xlsx::read(bytes, &mut package),
        PackageKind::OpenDocument => read_open_document(&mut package),
        PackageKind::Unsupported(what) => Err(unsupported(what)),
    }
}

fn read_open_document(package: &mut Package) -> Result<Contents, Error> {
    if package.xml("META-INF/manifest.xml")?.find("encryption-data").is_some() {
        return Err(locked());
    }
    let (content, shared) = (package.xml("content.xml")?, package.xml("styles.xml")?);
    let file = OpenDocument::new(package, &content, &shared)?;
    let body = content.child("body");
    match (body.and_then(|it| it.child("spreadsheet")), body.and_then(|it| it.child("text"))) {
        (Some(book), _) => sheet::ods::read(book, &file),
        (_, Some(text)) => Ok(Contents::One(Box::new(odt::read(text, &shared, file)?))),
        _ => Err(unsupported("an OpenDocument presentation or drawing; save it as PDF")),
    }
}

pub(crate) fn read_compound(bytes: &[u8]) -> Result<Contents, Error> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(locked());
    }
    let mut stream = |name: &str| {
        let mut content = Vec::new();
        if file.is_stream(name) {
            let stream = file.open_stream(name).map_err(damaged)?;
            stream.take(bytes.len() as u64).read_to_end(&mut content).map_err(damaged)?;
        }
        Ok(content)
    };
    let records = [stream("Workbook")?, stream("Book")?].into_iter().find(|it| !it.is_empty());
    match (records, stream("WordDocument")?) {
        (Some(records), _) => sheet::xls::read(bytes, &records),
        (None, main) if !main.is_empty() => Ok(Contents::One(Box::new(doc::read(&main, stream)?))),
        _ => Err(unsupported("in an old Office format; save it as PDF")),
    }
}

/// Whether a compound file is an e-mail that Outlook saved.
pub(crate) fn is_outlook(bytes: &[u8]) -> bool {
    CompoundFile::open(Cursor::new(bytes)).is_ok_and(|it| it.exists("__properties_version1.0"))
}
