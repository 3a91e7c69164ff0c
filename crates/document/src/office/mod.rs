//! Word documents and workbooks, and which of them a ZIP or compound file is.

mod doc;
mod docx;
mod flow;
pub(crate) mod ink;
mod odt;
mod opendocument;
pub(crate) mod rtf;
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
        Kind::OpenDocument => opendocument::read(&mut package),
        Kind::Unsupported(what) => Err(unsupported(what)),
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

/// Pictures and embedded files, by the ids that a document gives them.
type Media = rustc_hash::FxHashMap<String, Vec<u8>>;

struct Link {
    id: String,
    kind: String,
    member: String,
}

/// A length such as `2.5cm`, in points.
fn points(length: &str) -> Option<f32> {
    let units = [("pt", 1.0), ("in", 72.0), ("cm", 28.35), ("mm", 2.835), ("px", crate::pasted::PIXEL)];
    units
        .into_iter()
        .find_map(|(unit, size)| Some(length.trim().strip_suffix(unit)?.parse::<f32>().ok()? * size))
}

/// The 16-bit number at an offset of a binary record, or 0 past its end.
fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]))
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

    /// The relationships of a member: each id with its kind, such as `image`, and the member that it leads to.
    fn links(&mut self, member: &str) -> Result<Vec<Link>, Error> {
        let (folder, name) = member.rsplit_once('/').unwrap_or_default();
        let link = |it: &Element| {
            let target = it.attribute("Target")?;
            let mut path: Vec<&str> = folder.split('/').filter(|_| !target.starts_with('/')).collect();
            for step in target.split('/').filter(|it| !matches!(*it, "" | ".")) {
                if step == ".." {
                    path.pop();
                } else {
                    path.push(step);
                }
            }
            let kind = it.attribute("Type")?.rsplit('/').next()?;
            Some(Link { id: it.attribute("Id")?.to_owned(), kind: kind.to_owned(), member: path.join("/") })
        };
        Ok(self.xml(&format!("{folder}/_rels/{name}.rels"))?.all("Relationship").filter_map(link).collect())
    }

    /// The pictures and embedded files that a member refers to.
    fn media(&mut self, member: &str) -> Result<Media, Error> {
        let mut media = Media::default();
        for link in self.links(member)? {
            let is_wanted = matches!(link.kind.as_str(), "image" | "package" | "oleObject" | "aFChunk");
            if let Some(index) = self.archive.find(&link.member).filter(|_| is_wanted) {
                media.insert(link.id, self.bytes(index)?);
            }
        }
        Ok(media)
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
