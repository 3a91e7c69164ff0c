//! Word documents: what Word would show with every tracked change accepted.

mod controls;
mod drawing;
mod inherited;
mod inline;
pub(super) mod numbering;
mod styles;
mod table;

use affiant_core::{Error, ErrorCode};

use self::controls::OpenField;
use self::inherited::Inherited;
use self::numbering::{Label, Numbering};
use self::styles::{Layers, Styles};
use super::ink;
use super::package::{Media, Package};
use super::xml::{self, Element};
use crate::builder::Builder;
use crate::errors::empty;
use crate::model::{Document, Format, Kind};
use crate::pasted::OpenEmbedded;

/// About one character's width, in twentieths of a point.
const TWIPS_PER_CHARACTER: u32 = 120;

/// A Word document's parts. Other word processors' files are put into this shape to be read.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) body: Element,
    pub(super) styles: Element,
    pub(super) numbering: Element,
    /// The lists of footnotes, endnotes and comments.
    pub(super) notes: Vec<Element>,
    pub(super) headers: Vec<Element>,
    pub(super) footers: Vec<Element>,
    pub(super) media: Media,
    /// Only a DOCX file has other files embedded in its `media`.
    pub(super) open_embedded: Option<OpenEmbedded>,
}

pub(super) fn read(
    package: &mut Package,
    main: usize,
    open_embedded: OpenEmbedded,
) -> Result<Document, Error> {
    let mut all = |prefixes: &[&str]| -> Result<Vec<Element>, Error> {
        let names: Vec<String> = prefixes.iter().flat_map(|it| package.under(it)).collect();
        names.iter().filter(|it| it.ends_with(".xml")).map(|it| package.xml(it)).collect()
    };
    let parts = Parts {
        notes: all(&["word/footnotes", "word/endnotes", "word/comments.xml"])?,
        headers: all(&["word/header"])?,
        footers: all(&["word/footer"])?,
        body: xml::parse(&package.bytes(main)?)?,
        styles: package.xml("word/styles.xml")?,
        numbering: package.xml("word/numbering.xml")?,
        media: package.media(&package.archive.names[main].clone())?,
        open_embedded: Some(open_embedded),
    };
    parts.read(Format::Docx)
}

impl Parts {
    pub(super) fn read(&self, format: Format) -> Result<Document, Error> {
        let notes = self.notes.iter().flat_map(|it| &it.children);
        let mut walker = Walker {
            builder: Builder::default(),
            styles: Styles::new(&self.styles, &self.body),
            numbering: Numbering::new(&self.numbering),
            notes: notes.filter_map(|it| Some(((it.name.as_str(), it.attribute("id")?), it))).collect(),
            media: &self.media,
            open_embedded: self.open_embedded,
            fields: Vec::new(),
            boxes: Vec::new(),
            number: None,
            gap: false,
            paragraphs: 0,
            tables: 0,
        };
        let paper = self.body.child("background").and_then(|it| it.attribute("color"));
        walker.running(&self.headers);
        walker.blocks(
            &self.body,
            Inherited { is_shaded: paper.is_some_and(ink::is_coloured), ..Inherited::default() },
        );
        walker.running(&self.footers);
        let document = walker.builder.finish(format);
        let text = document.source.text().replace(affiant_scan::UNREADABLE, "");
        if (document.blocks.is_empty() || text.trim().is_empty()) && !self.media.is_empty() {
            let message = "the document holds only pictures, and no text could be read in them; save it as PDF and read that";
            return Err(Error::new(ErrorCode::NoText, message));
        }
        if text.trim().is_empty() { Err(empty()) } else { Ok(document) }
    }
}

/// The children to read. Word stores a text box twice, for new readers and old, and only one is taken.
fn children(element: &Element) -> &[Element] {
    match element.name.as_str() {
        "AlternateContent" => {
            let branch =
                element.children.iter().find(|it| it.find("t").is_some()).or(element.children.first());
            branch.map_or(&[], std::slice::from_ref)
        }
        "pPr" | "rPr" | "sdtPr" | "sdtEndPr" => &[],
        _ => &element.children,
    }
}

struct Walker<'a> {
    builder: Builder,
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    /// By their kind and id. Each is read once, where it is first referred to.
    notes: rustc_hash::FxHashMap<(&'a str, &'a str), &'a Element>,
    media: &'a Media,
    open_embedded: Option<OpenEmbedded>,
    fields: Vec<OpenField<'a>>,
    /// Text boxes and notes anchored in the open paragraph, which are read after it.
    boxes: Vec<(&'a Element, Inherited<'a>)>,
    /// The open paragraph's number, until it has visible text. The builder's `lead` would pass the number
    /// on to the next paragraph when this one opens with a deletion.
    number: Option<String>,
    /// Whether the last paragraph left space after it.
    gap: bool,
    paragraphs: usize,
    tables: usize,
}

impl<'a> Walker<'a> {
    /// Writes what can be seen of each different line of some headers or footers.
    fn running(&mut self, parts: &'a [Element]) {
        let mut written = rustc_hash::FxHashSet::default();
        for part in parts {
            let (outer, counts) =
                (std::mem::take(&mut self.builder), (self.paragraphs, self.tables, self.gap));
            self.blocks(part, Inherited { is_in_margin: true, ..Inherited::default() });
            let own = std::mem::replace(&mut self.builder, outer).finish(Format::Docx);
            (self.paragraphs, self.tables, self.gap) = counts;
            for line in own.paragraphs().map(|it| own.text_of(it)).filter(|it| written.insert(it.clone())) {
                self.builder.running(line.split_whitespace().map(|word| (word, None)));
            }
        }
    }

    fn blocks(&mut self, parent: &'a Element, inherited: Inherited<'a>) {
        for child in children(parent) {
            if controls::is_emptied(child) {
                self.builder.unfilled(inherited.style);
            }
            match child.name.as_str() {
                "p" => self.paragraph(child, inherited),
                "tbl" => self.table(child, inherited),
                "altChunk" => self.embedded(child, inherited.style),
                _ => self.blocks(child, inherited.inside(child)),
            }
        }
    }

    fn paragraph(&mut self, paragraph: &'a Element, inherited: Inherited<'a>) {
        let layers = self.styles.paragraph(paragraph);
        let mark = paragraph.child("pPr").and_then(|it| it.child("rPr"));
        let is_gone = mark
            .is_some_and(|it| ["del", "moveFrom", "vanish"].iter().any(|name| it.switch(name) == Some(true)));
        let level = layers.list("ilvl").and_then(|it| it.parse().ok()).unwrap_or(0usize);
        let label = layers.list("numId").filter(|_| !is_gone).and_then(|id| self.numbering.next(id, level));
        let label =
            label.or_else(|| Some(Label::of(paragraph.child("pPr")?.child("label").filter(|_| !is_gone)?)));
        let kind = match (self.styles.heading_level(paragraph), &label) {
            (Some(level), _) => Kind::Heading(level),
            (None, Some(Label::Bullet(_))) => Kind::Item,
            (None, _) => Kind::Body,
        };
        let listed = label.as_ref().map_or(0, |_| (level as u32 + 1) * 2);
        let margin = layers.number("ind", "left").or(layers.number("ind", "start")).unwrap_or(0);
        let hanging = layers.number("ind", "hanging").unwrap_or(0);
        let indent = (margin.saturating_sub(hanging) / TWIPS_PER_CHARACTER).max(listed.saturating_sub(2));
        let is_spaced = |side| layers.number("spacing", side) > Some(0) && !layers.is_on("contextualSpacing");
        let after_gap = self.gap || is_spaced("before") || matches!(kind, Kind::Heading(_));

        if !inherited.in_cell {
            self.paragraphs += 1;
            self.builder.locate(format!("paragraph {}", self.paragraphs));
        }
        self.builder.paragraph(kind, indent.min(64) as u16, after_gap && !inherited.in_cell);
        match label {
            Some(Label::Printed(number)) => self.number = Some(number),
            Some(Label::Bullet(bullet)) => self.builder.bullet = bullet,
            None => {}
        }
        let paragraph_style = self.styles.id_of(paragraph);
        let is_shaded = inherited.is_shaded || layers.is_shaded();
        self.inline(
            paragraph,
            Inherited {
                paragraph_style,
                is_shaded,
                is_on_black: inherited.is_on_black || layers.is_on_black(),
                ..inherited
            },
        );
        let is_empty = paragraph.find("t").is_none();
        // A column of row numbers is made of empty numbered paragraphs.
        if let Some(number) = self.number.take().filter(|_| inherited.in_cell && is_empty) {
            self.builder.text(&number, inherited.style);
        }
        if !is_gone && self.is_line_to_write_on(paragraph, &layers) {
            self.builder.unfilled(inherited.style);
        }
        self.builder.end_paragraph();
        self.gap = is_empty || is_spaced("after");
        for (content, inherited) in std::mem::take(&mut self.boxes) {
            // A shape's fill is not worked out, so white text in one is taken to show.
            self.blocks(content, Inherited { is_shaded: true, ..inherited });
        }
    }

    /// Whether the paragraph just written is only a border, or has a ruled tab alone or after its label.
    fn is_line_to_write_on(&self, paragraph: &'a Element, layers: &Layers<'a>) -> bool {
        let is_ruled_tab = |run: &'a Element| {
            run.child("tab").is_some() && (layers.has_leader() || self.styles.run(run, None).is_underlined())
        };
        if controls::is_bare(paragraph) {
            return layers.has_bottom_border() || paragraph.all("r").any(is_ruled_tab);
        }
        self.builder.written().ends_with([':', '?']) && paragraph.all("r").last().is_some_and(is_ruled_tab)
    }
}
