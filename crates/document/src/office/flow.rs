//! Puts another word processor's text into the shape of a Word document, so that one reader decides what shows.

use super::docx::Parts;
use super::xml::Element;
use crate::limits::DEEPEST_XML;

/// How some text is set. Colours are in hexadecimal.
#[derive(Clone, Default, PartialEq)]
pub(super) struct RunFormat {
    pub(super) font: String,
    /// In half-points.
    pub(super) size: Option<u32>,
    pub(super) colour: Option<String>,
    pub(super) highlight: Option<String>,
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    pub(super) is_underlined: bool,
    pub(super) is_struck: bool,
    pub(super) is_deleted: bool,
    pub(super) is_hidden: bool,
    pub(super) is_raised: bool,
}

impl RunFormat {
    pub(super) fn run(&self, content: Element) -> Element {
        let switches = [
            ("b", self.is_bold),
            ("i", self.is_italic),
            ("u", self.is_underlined),
            ("strike", self.is_struck || self.is_deleted),
            ("vanish", self.is_hidden),
        ];
        let mut own: Vec<Element> =
            switches.into_iter().filter(|it| it.1).map(|it| Element::named(it.0, [])).collect();
        own.push(Element::named("rFonts", []).with("ascii", &self.font));
        own.extend(self.size.map(|it| Element::property("sz", it)));
        own.extend(self.colour.as_ref().map(|it| Element::property("color", it)));
        own.extend(self.is_raised.then(|| Element::property("vertAlign", "superscript")));
        let highlight = self.highlight.as_deref().filter(|it| super::ink::is_coloured(it));
        own.extend(
            highlight.map(|it| {
                Element::property("highlight", if super::ink::is_black(it) { "black" } else { it })
            }),
        );
        Element::named("r", [Element::named("rPr", own), content])
    }

    pub(super) fn text(&self, text: &str) -> Element {
        self.run(Element::named("t", [Element::text(text)]))
    }
}

/// What a paragraph is, apart from its text.
#[derive(Clone, Default)]
pub(super) struct ParagraphFormat {
    /// From 0.
    pub(super) heading: Option<u8>,
    /// Its number or bullet, and the font of that.
    pub(super) label: Option<(String, String)>,
    pub(super) is_shaded: bool,
}

impl ParagraphFormat {
    pub(super) fn paragraph(&self, runs: Vec<Element>) -> Element {
        let own = [
            self.heading.map(|it| Element::property("outlineLvl", it)),
            self.label.as_ref().map(|it| Element::property("label", &it.0).with("font", &it.1)),
            self.is_shaded.then(shading),
        ];
        Element::named("p", [Element::named("pPr", own.into_iter().flatten())].into_iter().chain(runs))
    }
}

fn shading() -> Element {
    Element::named("shd", []).with("fill", "808080")
}

/// How a cell stands in its table.
#[derive(Clone, Copy, Default)]
pub(super) struct CellFormat {
    pub(super) continues_above: bool,
    /// How many more columns it takes.
    pub(super) further: usize,
    pub(super) is_shaded: bool,
}

impl CellFormat {
    pub(super) fn cell(self, blocks: Vec<Element>) -> Element {
        let own = [
            self.continues_above.then(|| Element::named("vMerge", [])),
            Some(Element::property("gridSpan", self.further + 1)),
            self.is_shaded.then(shading),
        ];
        Element::named("tc", [Element::named("tcPr", own.into_iter().flatten())].into_iter().chain(blocks))
    }
}

/// A legacy form field: a tick box, a list with the entry that it shows, or a place for text.
pub(super) enum FormField {
    /// `None` where the file does not say whether it is ticked.
    Tick(Option<bool>),
    List {
        entries: Vec<String>,
        chosen: Option<usize>,
    },
    Text {
        default: String,
    },
}

impl FormField {
    /// The runs that stand before the field's text. [`Field::end`] comes after it.
    pub(super) fn begin(self, look: &RunFormat) -> Vec<Element> {
        let data = match self {
            FormField::Tick(None) => {
                return vec![look.text(&format!(" {} ", crate::ticks::UNKNOWN_MARK)), mark("begin", None)];
            }
            FormField::Tick(Some(is_ticked)) => {
                Element::named("checkBox", [Element::property("checked", is_ticked)])
            }
            FormField::List { entries, chosen } => {
                let entries = entries.into_iter().map(|it| Element::property("listEntry", it));
                Element::named(
                    "ddList",
                    entries.chain(chosen.filter(|&it| it > 0).map(|it| Element::property("result", it))),
                )
            }
            FormField::Text { default } => {
                Element::named("textInput", [Element::property("default", default)])
            }
        };
        vec![mark("begin", Some(Element::named("ffData", [data]))), mark("separate", None)]
    }

    pub(super) fn end() -> Element {
        mark("end", None)
    }
}

fn mark(kind: &str, data: Option<Element>) -> Element {
    Element::named("r", [Element::named("fldChar", data).with("fldCharType", kind)])
}

/// A run that holds a text box or a note, which is read after its paragraph.
pub(super) fn aside(blocks: Vec<Element>) -> Element {
    Element::named("r", [Element::named("txbxContent", blocks)])
}

/// A picture or a shape, with its width and height in points. A picture's bytes are in the parts' media under `id`.
pub(super) fn drawing(id: Option<&str>, size: Option<(f32, f32)>) -> Element {
    let shape = Element::named("shape", id.map(|it| Element::named("imagedata", []).with("id", it)));
    let style = size.map_or_else(String::new, |(width, height)| format!("width:{width}pt;height:{height}pt"));
    Element::named("pict", [shape.with("style", style)])
}

impl Parts {
    /// A picture as a run's content.
    pub(super) fn picture(&mut self, bytes: Vec<u8>, size: Option<(f32, f32)>) -> Element {
        let id = self.media.len().to_string();
        self.media.insert(id.clone(), bytes);
        drawing(Some(&id), size)
    }
}

/// Gathers a story that comes as a stream, with marks at the ends of its paragraphs, cells and rows.
#[derive(Default)]
pub(super) struct Flow {
    blocks: Vec<Element>,
    runs: Vec<Element>,
    /// The open cell's paragraphs, the open row's cells and the open table's rows.
    cell: Vec<Element>,
    row: Vec<Vec<Element>>,
    table: Vec<Element>,
    /// The text since the look last changed.
    open: (String, RunFormat),
}

impl Flow {
    /// Stories inside one another, as a text box in a note is, nest no deeper than this.
    pub(super) const DEEPEST: usize = DEEPEST_XML / 10;

    pub(super) fn text(&mut self, text: &str, look: &RunFormat) {
        if self.open.1 != *look {
            self.close();
            self.open.1 = look.clone();
        }
        self.open.0.push_str(text);
    }

    fn close(&mut self) {
        let text = std::mem::take(&mut self.open.0);
        self.runs.extend((!text.is_empty()).then(|| self.open.1.text(&text)));
    }

    pub(super) fn push(&mut self, runs: impl IntoIterator<Item = Element>) {
        self.close();
        self.runs.extend(runs);
    }

    pub(super) fn end_paragraph(&mut self, setting: &ParagraphFormat, is_in_cell: bool) {
        self.close();
        let paragraph = setting.paragraph(std::mem::take(&mut self.runs));
        if is_in_cell {
            self.cell.push(paragraph);
        } else {
            self.end_table();
            self.blocks.push(paragraph);
        }
    }

    pub(super) fn end_cell(&mut self, setting: &ParagraphFormat) {
        self.end_paragraph(setting, true);
        self.row.push(std::mem::take(&mut self.cell));
    }

    pub(super) fn end_row(&mut self, slots: &[CellFormat]) {
        let slots = slots.iter().copied().chain(std::iter::repeat(CellFormat::default()));
        self.table.push(Element::named(
            "tr",
            self.row.drain(..).zip(slots).map(|(blocks, slot)| slot.cell(blocks)),
        ));
    }

    fn end_table(&mut self) {
        if !self.row.is_empty() {
            self.end_row(&[]);
        }
        if !self.table.is_empty() {
            self.blocks.push(Element::named("tbl", self.table.drain(..)));
        }
        self.blocks.append(&mut self.cell);
    }

    pub(super) fn finish(mut self) -> Vec<Element> {
        self.end_paragraph(&ParagraphFormat::default(), false);
        self.blocks
    }
}
