//! Dynamic XFA forms, whose PDF pages only ask the reader to wait.
//!
//! [`merge`] fills the template with the data and the saved state, and [`write`] writes what then shows.

mod data;
mod length;
mod merge;
mod node;
mod rich;
mod write;

use affiant_core::Error;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro::hayro_syntax::page::Page;

use super::file::corrupt;
use crate::model::Document;
use crate::office::xml;

/// `None` unless the file is a form that its pages do not show.
pub(super) fn read(pdf: &Pdf) -> Result<Option<Document>, Error> {
    let Some(root) = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id()) else { return Ok(None) };
    let packets = root.get::<Dict<'_>>(b"AcroForm").and_then(|form| form.get::<Object<'_>>(b"XFA"));
    let Some(packets) = packets.filter(|_| !pdf.pages().iter().any(has_widgets)) else { return Ok(None) };
    let needs_rendering = root.get::<bool>(b"NeedsRendering") == Some(true);
    if !needs_rendering && pdf.pages().len() > 1 {
        return Ok(None);
    }
    let package = xml::parse(&joined(packets)).unwrap_or_default();
    let rendering = package.child("config").and_then(|config| config.find("dynamicRender"));
    if !needs_rendering && rendering.is_none_or(|it| it.all_text().trim() != "required") {
        return Ok(None);
    }
    let template = package.child("template").and_then(|it| it.child("subform"));
    let template = template.ok_or_else(|| corrupt("its XFA form can't be parsed"))?;
    let data = package.child("datasets").and_then(|it| it.child("data"));
    let state = package.child("form").and_then(|it| it.child("subform"));
    Ok(Some(write::document(&merge::form(template, data, state)?)))
}

fn has_widgets(page: &Page<'_>) -> bool {
    let is_widget = |it: Dict<'_>| it.get::<Name<'_>>(b"Subtype").as_deref() == Some(b"Widget");
    let list = page.raw().get::<Array<'_>>(b"Annots");
    list.is_some_and(|list| list.iter::<Object<'_>>().filter_map(Object::into_dict).any(is_widget))
}

/// The XML, which is one stream or a list of named pieces.
fn joined(packets: Object<'_>) -> Vec<u8> {
    let streams: Vec<Stream<'_>> = match packets {
        Object::Array(list) => list.iter::<Object<'_>>().filter_map(Object::into_stream).collect(),
        other => other.into_stream().into_iter().collect(),
    };
    streams.iter().filter_map(|stream| stream.decoded().ok()).collect::<Vec<_>>().concat()
}
