//! Writes a file afresh without some of its parts.
//!
//! Members of an archive or a mailbox that stay are kept byte for byte, in a ZIP file. A document that is itself shared is
//! made again from what affiant can see in it: a sheet from its cells, pages from their pictures, and any other from its text.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::traces::Subject;
use crate::engine::{Engine, Original, Part};
use crate::fault::{Cause, Fault, Result};
use crate::record::document::is_within;
use crate::text::Text;
use crate::text::share::Share;

/// How many pixels across a page is drawn, and how well it is compressed.
const WIDTH: u32 = 1700;
const QUALITY: u8 = 85;

/// Documents of a file, by their names.
pub(super) type Parts = HashSet<Option<String>>;

/// What a file is to lose.
#[derive(Default)]
pub(super) struct Plan {
    /// The documents that have anything of the deleted records.
    pub(super) gone: Parts,
    /// The documents that other records need.
    pub(super) kept: Parts,
    pub(super) their_rows: HashSet<Vec<String>>,
    /// Other people's lines of a sheet, each with the number of its row if that is known.
    pub(super) kept_rows: HashMap<Vec<String>, Option<usize>>,
    /// What goes from each running text that is shared, and that text.
    pub(super) out: HashMap<Option<String>, (Share, Text)>,
    pub(super) subjects: Vec<Subject>,
}

pub(super) struct Rewritten {
    pub(super) bytes: Vec<u8>,
    /// The documents that were made again.
    pub(super) cut: Parts,
}

fn zipped(members: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, SimpleFileOptions::default()).map_err(io::Error::from)?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish().map_err(io::Error::from)?.into_inner())
}

/// A PDF whose pages are these PNG pictures. A page with none is empty, so that the others keep their numbers.
fn bound(pages: Vec<([f32; 2], Option<Vec<u8>>)>) -> Result<Vec<u8>> {
    use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref};
    let (mut pdf, tree, count) = (Pdf::new(), Ref::new(2), pages.len() as i32);
    pdf.catalog(Ref::new(1)).pages(tree);
    pdf.pages(tree).kids((1..=count).map(|it| Ref::new(it * 3))).count(count);
    for (([width, height], png), number) in pages.into_iter().zip(1..) {
        let [id, picture, content] = [0, 1, 2].map(|it| Ref::new(number * 3 + it));
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height));
        let Some(png) = png else { continue };
        page.contents(content).resources().x_objects().pair(Name(b"Page"), picture);
        drop(page);
        let (pixels, mut jpeg) =
            (image::load_from_memory(&png).map_err(Fault::internal)?.into_rgb8(), Vec::new());
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, QUALITY)
            .encode_image(&pixels)
            .map_err(Fault::internal)?;
        let mut image = pdf.image_xobject(picture, &jpeg);
        image.filter(Filter::DctDecode);
        image
            .width(pixels.width() as i32)
            .height(pixels.height() as i32)
            .bits_per_component(8)
            .color_space()
            .device_rgb();
        drop(image);
        let mut drawing = Content::new();
        drawing.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(Name(b"Page"));
        pdf.stream(content, &drawing.finish());
    }
    Ok(pdf.finish())
}

impl Plan {
    fn names(&self, text: &str) -> bool {
        self.subjects.iter().any(|it| it.is_named_in(text))
    }

    /// A sheet's rows without theirs. The others keep their numbers.
    fn rows(&self, text: &Text) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for row in text.rows() {
            let known = self.kept_rows.get(&row);
            let is_theirs = known.is_none() && (self.their_rows.contains(&row) || self.names(&row.join(" ")));
            let above = known.copied().flatten().map_or(0, |number| number.saturating_sub(1));
            rows.resize(rows.len().max(above), vec![String::new(); row.len()]);
            rows.push(if is_theirs { vec![String::new(); row.len()] } else { row });
        }
        rows
    }

    fn workbook(&self, sheets: &[(&Part, &Text)]) -> Result<Vec<u8>> {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (part, text) in sheets {
            let sheet = book.add_worksheet();
            if let Some(name) =
                part.name.as_deref().and_then(|it| it.rsplit(" > ").next()).filter(|it| !self.names(it))
            {
                // A name that Excel does not allow is left for its default.
                let _ = sheet.set_name(name);
            }
            for (row, down) in self.rows(text).iter().zip(0..) {
                for (cell, across) in row.iter().zip(0..).filter(|it| !it.0.is_empty()) {
                    sheet.write_string(down, across, cell).map_err(Fault::internal)?;
                }
            }
        }
        book.save_to_buffer().map_err(Fault::internal)
    }

    /// One document made again.
    fn document(&self, engine: &dyn Engine, file: &Original, part: &Part, text: &Text) -> Result<Vec<u8>> {
        let (none, shared) = (Share::default(), self.out.get(&part.name));
        let (out, text) = shared.map_or((&none, text), |it| (&it.0, &it.1));
        if !text.pages.is_empty() {
            let (file, theirs) =
                (Original { part: part.name.clone(), ..file.clone() }, text.pages_with(|at| out.has(at)));
            let page = |(size, number): (&[f32; 2], u32)| {
                Ok((
                    *size,
                    (!theirs.contains(&number)).then(|| engine.draw(&file, number, WIDTH)).transpose()?,
                ))
            };
            return bound(text.pages.iter().zip(1..).map(page).collect::<Result<_>>()?);
        }
        if shared.is_some() || self.kept_rows.is_empty() {
            let left = text.clone().blanked(|at| out.has(at)).text;
            return Ok(left.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").into_bytes());
        }
        let mut lines = csv::WriterBuilder::new().flexible(true).from_writer("\u{FEFF}".as_bytes().to_vec());
        self.rows(text).iter().try_for_each(|row| lines.write_record(row))?;
        lines.into_inner().map_err(|it| it.into_error().into())
    }

    /// What is left of the file or member `at`, if anything is.
    fn left_of(
        &self,
        whole: (&dyn Engine, &Original, &[Part]),
        at: Option<&str>,
        bytes: Vec<u8>,
        cut: &mut Parts,
    ) -> Result<Option<Vec<u8>>> {
        let (engine, file, parts) = whole;
        let has_any = |of: &Parts| of.iter().any(|it| is_within(it.as_deref(), at));
        if !has_any(&self.gone) || !has_any(&self.kept) && at.is_some() {
            return Ok((!has_any(&self.gone)).then_some(bytes));
        }
        let mut own: Vec<&Part> = parts.iter().filter(|it| is_within(it.name.as_deref(), at)).collect();
        let members = if own.iter().all(|it| it.name.as_deref() == at) {
            Vec::new()
        } else {
            affiant_document::members(&bytes)
        };
        let (is_container, mut left) = (!members.is_empty(), Vec::new());
        for (name, bytes) in members {
            let path = at.map_or(name.clone(), |at| format!("{at} > {name}"));
            own.retain(|it| !is_within(it.name.as_deref(), Some(&path)));
            left.extend(self.left_of(whole, Some(&path), bytes, cut)?.map(|bytes| (name, bytes)));
        }
        own.retain(|it| self.kept.contains(&it.name) || !is_container && !self.gone.contains(&it.name));
        if let Some(lost) = own.iter().find(|it| it.text.is_none() && self.kept.contains(&it.name)) {
            let (name, lost) = (&file.name, lost.name.as_deref().unwrap_or("the rest"));
            let message = format!(
                "{name} also holds {lost}, which can't be opened and so can't be kept apart; nothing was deleted. Delete that record too"
            );
            return Err(Fault::new(Cause::Conflict, message));
        }
        cut.extend(own.iter().map(|it| it.name.clone()));
        let own: Vec<(&Part, &Text)> =
            own.into_iter().filter_map(|it| Some((it, it.text.as_ref()?))).collect();
        let is_workbook = affiant_document::is_binary(&bytes)
            && self.out.is_empty()
            && own.iter().all(|it| it.1.pages.is_empty());
        match own[..] {
            _ if is_container => {}
            [(part, text)] if !is_workbook => return self.document(engine, file, part, text).map(Some),
            _ => return self.workbook(&own).map(Some),
        }
        for (part, text) in own {
            let name =
                part.name.as_deref().filter(|it| Some(*it) != at).and_then(|it| it.rsplit(" > ").next());
            left.push((name.unwrap_or("pages.pdf").to_owned(), self.document(engine, file, part, text)?));
        }
        zipped(left).map(Some)
    }

    pub(super) fn rewrite(&self, engine: &dyn Engine, file: &Original) -> Result<Rewritten> {
        let (parts, mut cut) = (engine.open(&file.name, &file.bytes), Parts::new());
        let bytes =
            self.left_of((engine, file, &parts), None, file.bytes.clone(), &mut cut)?.unwrap_or_default();
        Ok(Rewritten { bytes, cut })
    }
}
