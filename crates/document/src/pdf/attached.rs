//! The documents that are attached to a PDF, or that a portfolio holds.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, Stream};

use super::paint::annotations::text;
use crate::detect::is_binary;

/// Each file's name and content.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

/// The tree of names may be a loop.
const MOST_NODES: usize = 1000;

/// The documents, and whether the PDF is a portfolio. Data that programs attach, such as an invoice's XML, is none.
pub(super) fn documents(pdf: &Pdf) -> (Files, bool) {
    let root = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id()).unwrap_or_default();
    let mut nodes =
        Vec::from_iter(root.get::<Dict<'_>>(b"Names").and_then(|it| it.get::<Dict<'_>>(b"EmbeddedFiles")));
    let (mut specifications, mut at) = (Vec::new(), 0);
    while let Some(node) = nodes.get(at).filter(|_| at < MOST_NODES).cloned() {
        specifications.extend(dictionaries(&node, b"Names"));
        nodes.extend(dictionaries(&node, b"Kids"));
        at += 1;
    }
    let annotations = pdf.pages().iter().flat_map(|page| dictionaries(page.raw(), b"Annots"));
    specifications.extend(annotations.filter_map(|it| it.get::<Dict<'_>>(b"FS")));
    let mut files = Files::new();
    for (name, bytes) in specifications.iter().filter_map(file) {
        let is_text =
            [".txt", ".csv", ".htm", ".html", ".md"].iter().any(|it| name.to_lowercase().ends_with(it));
        if (is_text || is_binary(&bytes)) && files.iter().all(|it| it.1 != bytes) {
            files.push((name, bytes));
        }
    }
    (files, root.contains_key(b"Collection"))
}

fn dictionaries<'a>(within: &Dict<'a>, key: &[u8]) -> Vec<Dict<'a>> {
    within
        .get::<Array<'a>>(key)
        .iter()
        .flat_map(Array::iter::<Object<'a>>)
        .filter_map(Object::into_dict)
        .collect()
}

fn file(specification: &Dict<'_>) -> Option<(String, Vec<u8>)> {
    let streams = specification.get::<Dict<'_>>(b"EF")?;
    let stream = streams.get::<Stream<'_>>(b"F").or_else(|| streams.get(b"UF"))?;
    let name = specification.get::<Object<'_>>(b"UF").or_else(|| specification.get(b"F"));
    Some((name.map_or_else(|| "attachment".to_owned(), text), stream.decoded().ok()?.to_vec()))
}
