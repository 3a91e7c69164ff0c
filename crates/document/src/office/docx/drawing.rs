//! Pictures, drawn shapes, controls and embedded files.

use super::Walker;
use crate::model::Style;
use crate::office::length::points;
use crate::office::xml::Element;
use crate::{pasted, ticks};

/// English Metric Units in a point.
const UNITS: f32 = 12_700.0;

/// The width and height in points, as either kind of drawing gives them.
fn size(drawing: &Element) -> Option<(f32, f32)> {
    let extent = drawing.find("extent").and_then(|it| it.number::<f32>("cx").zip(it.number::<f32>("cy")));
    extent.map(|it| (it.0 / UNITS, it.1 / UNITS)).or_else(|| {
        let style = drawing.descendants().find_map(|it| it.attribute("style"))?;
        let side = |name| style.split(';').find_map(|it| points(it.trim().strip_prefix(name)?));
        side("width:").zip(side("height:"))
    })
}

impl<'a> Walker<'a> {
    fn file_of(&self, reference: &Element) -> Option<&'a [u8]> {
        self.media.get(reference.attribute("embed").or(reference.attribute("id"))?).map(Vec::as_slice)
    }

    /// Writes an embedded file. Returns whether it could be read.
    fn write_file(&mut self, bytes: &[u8], style: Style) -> bool {
        self.open_embedded.is_some_and(|open| pasted::file(&mut self.builder, bytes, open, style))
    }

    /// Writes a drawing that holds no text box.
    pub(super) fn drawing(&mut self, drawing: &'a Element, style: Style) {
        let picture = drawing.find("blip").or_else(|| drawing.find("imagedata"));
        let object = drawing.find("OLEObject").map(|it| self.file_of(it));
        if drawing.find("control").is_some() {
            // The caption of an ActiveX control is out of reach as well as its state.
            self.write(&format!(" {} ", ticks::UNKNOWN_MARK), style);
            if !size(drawing).is_some_and(pasted::is_box_sized) {
                pasted::unreadable(&mut self.builder, style);
            }
        } else if object.flatten().is_some_and(|bytes| self.write_file(bytes, style)) {
            self.gap = true;
        } else if object.is_some()
            && picture.and_then(|it| self.file_of(it)).and_then(affiant_scan::dimensions).is_none()
        {
            pasted::unreadable(&mut self.builder, style);
        } else if let Some(picture) = picture {
            let bytes = self.file_of(picture);
            pasted::picture(&mut self.builder, bytes, size(drawing), style);
        } else if size(drawing).is_some_and(pasted::is_box_sized) {
            self.write(&format!(" {} ", ticks::UNKNOWN_MARK), style);
        } else if ["chart", "relIds", "contentPart"].iter().any(|it| drawing.find(it).is_some()) {
            pasted::unreadable(&mut self.builder, style);
        }
    }

    /// Writes a small text box as the tick box that it is used as. Returns whether it is one.
    pub(super) fn drawn_box(&mut self, drawing: &'a Element, style: Style) -> bool {
        let text: String = drawing.descendants().filter(|it| it.name == "t").map(Element::all_text).collect();
        let is_box = size(drawing).is_some_and(pasted::is_box_sized)
            && text.trim().chars().count() <= 1
            && !text.contains(char::is_numeric);
        if is_box {
            self.tick(!text.trim().is_empty(), style);
        }
        is_box
    }

    /// Writes a page that is kept in another format until Word next saves the file.
    pub(super) fn embedded(&mut self, chunk: &'a Element, style: Style) {
        self.builder.end_paragraph();
        if !self.file_of(chunk).is_some_and(|bytes| self.write_file(bytes, style)) {
            pasted::unreadable(&mut self.builder, style);
        }
    }
}
