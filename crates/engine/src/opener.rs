//! From a file to the documents in it, in this process or in a child.

use std::path::Path;
use std::sync::Arc;

use affiant_core::{Error, ErrorCode, Span};
use affiant_document::{Block, Cell, Document, Likeness, Opened};

use crate::files::Input;
use crate::guard::guarded;
use crate::isolation::{Isolation, open_here};
use crate::kept::Kept;
use crate::text::Text;

/// Opens files, for their text or for a picture of a page.
#[derive(Debug, Clone, Default)]
pub struct Opener {
    pub(crate) isolation: Option<Isolation>,
    kept: Option<Arc<Kept>>,
}

impl Opener {
    /// An opener that parses files in this process.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses binary formats in child processes. Without this, a parser's hang or crash is the caller's own.
    #[must_use]
    pub fn isolate(self, isolation: Isolation) -> Self {
        Self { isolation: Some(isolation), ..self }
    }

    /// Leaves a copy of each file that is opened in `kept`, and parses none that is there.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping(self, kept: Arc<Kept>) -> Self {
        Self { kept: Some(kept), ..self }
    }

    /// The text that a result's evidence counts in. `part` is the result's own, where a file holds several documents.
    pub fn text(&self, path: impl AsRef<Path>, part: Option<&str>) -> Result<Text, Error> {
        self.text_of_bytes(&path.as_ref().to_string_lossy(), &affiant_document::load(path.as_ref())?, part)
    }

    /// The same for a file's content. `source` is its name.
    pub fn text_of_bytes(&self, source: &str, bytes: &[u8], part: Option<&str>) -> Result<Text, Error> {
        choose(self.open(source, bytes), part).map(Text)
    }

    /// A page of a PDF or a picture as a PNG file, at most `width` pixels across. Pages count from 1.
    pub fn page(
        &self,
        path: impl AsRef<Path>,
        part: Option<&str>,
        page: u32,
        width: u32,
    ) -> Result<Vec<u8>, Error> {
        let part = part.and_then(|name| holder_of_row(name).unwrap_or(Some(name))).map(str::to_owned);
        self.draw(&affiant_document::load(path.as_ref())?, Likeness { part, page, width })
    }

    #[doc(hidden)]
    pub fn draw(&self, bytes: &[u8], likeness: Likeness) -> Result<Vec<u8>, Error> {
        match &self.isolation {
            Some(isolation) => isolation.draw(bytes, likeness),
            None => guarded("this page", || affiant_document::draw(bytes, &likeness)),
        }
    }

    /// The documents in a file, of which there is at least one.
    #[doc(hidden)]
    pub fn open(&self, source: &str, bytes: &[u8]) -> Vec<Opened> {
        let parse = || match &self.isolation {
            Some(isolation) => isolation.open(source, bytes),
            None => open_here(source, bytes),
        };
        let Some(kept) = &self.kept else { return parse() };
        let parts = kept.take(source, bytes).unwrap_or_else(parse);
        kept.keep(source, bytes, &parts);
        parts
    }

    /// The name of one of a batch's files, and its documents if it can be loaded.
    pub(crate) fn open_input(&self, input: &Input) -> (String, Result<Vec<Opened>, Error>) {
        match crate::files::load(input) {
            Ok((source, bytes)) => {
                let parts = self.open(&source, &bytes);
                (source, Ok(parts))
            }
            Err(failure) => (failure.source().to_owned(), Err(failure.error().clone())),
        }
    }

    /// The rows of the first document in a file, such as a roster. A line of text is a row of one cell.
    #[doc(hidden)]
    pub fn rows(&self, bytes: &[u8]) -> Result<Vec<Vec<String>>, Error> {
        let document = self.open("table.csv", bytes).remove(0).document?;
        let words = |spans: &mut dyn Iterator<Item = &Span>| {
            spans.map(|&span| document.source.slice(span)).collect::<Vec<_>>().join(" ")
        };
        let cell = |cell: &Cell| {
            affiant_core::name::fold_spaces(&words(&mut cell.paragraphs.iter().flat_map(|it| &it.spans)))
        };
        let rows = |block: &Block| match block {
            Block::Table(table) => {
                table.rows.iter().map(|row| row.cells.iter().map(cell).collect()).collect()
            }
            Block::Paragraph(paragraph) => words(&mut paragraph.spans.iter())
                .lines()
                .map(|line| vec![line.to_owned()])
                .collect::<Vec<_>>(),
        };
        Ok(document.blocks.iter().flat_map(rows).collect())
    }
}

/// The part of this name, or the only one.
fn choose(mut parts: Vec<Opened>, wanted: Option<&str>) -> Result<Document, Error> {
    let find = |name: Option<&str>| parts.iter().position(|it| it.part.as_deref() == name);
    let found = match wanted {
        None => (parts.len() == 1).then_some(0),
        Some(name) => find(Some(name)).or_else(|| find(holder_of_row(name)?)),
    };
    // A file that failed as a whole says why, whichever part was asked for.
    let failed = || find(None).filter(|&at| parts[at].document.is_err());
    if let Some(at) = found.or_else(failed) {
        return parts.swap_remove(at).document;
    }
    let names: Vec<String> = parts.iter().filter_map(|it| Some(format!("`{}`", it.part.as_ref()?))).collect();
    let message = match (wanted, names.join(", ")) {
        (None, names) => format!("the file has several parts; choose one with --part: {names}"),
        (Some(part), names) if names.is_empty() => format!("the file has no part `{part}`"),
        (Some(part), names) => format!("the file has no part `{part}`; it has {names}"),
    };
    Err(Error::new(ErrorCode::Io, message))
}

/// If the name is that of one declarant in a table or in a file of several returns, the part whose text all its declarants share.
fn holder_of_row(name: &str) -> Option<Option<&str>> {
    let (holder, last) = name.rsplit_once(" > ").map_or((None, name), |(holder, last)| (Some(holder), last));
    last.strip_prefix("row ").or(last.strip_prefix("return "))?.parse::<usize>().ok().map(|_| holder)
}
