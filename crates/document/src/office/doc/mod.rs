//! Word 97-2003 documents. The libraries for them drop a form's tick boxes, which would make each "None" a nil.

mod file;
mod lists;

use std::ops::Range;

use affiant_core::Error;
use rustc_hash::FxHashMap;

use self::file::{FONT, FibEntry, File, from, long, plex, properties, slice, units};
use self::lists::Lists;
use super::binary::word;
use super::docx::Parts;
use super::flow::{self, CellFormat, Flow, FormField, ParagraphFormat, RunFormat};
use super::xml::Element;
use crate::model::{Document, Format};

const SYMBOL: u16 = 0x6A09;
/// Where a picture's or a form field's data is.
const DATA: u16 = 0x6A03;
const CHARACTER_STYLE: u16 = 0x4A30;
const LONGEST_CHAIN: usize = 16;

/// Characters that stand for something else.
const PICTURE: u16 = 0x01;
const CELL_END: u16 = 0x07;
const SHAPE: u16 = 0x08;
const LINE_END: u16 = 0x0B;
const SECTION_END: u16 = 0x0C;
const PARAGRAPH_END: u16 = 0x0D;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_RESULT: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const HYPHEN: u16 = 0x1E;

/// `main` is the compound file's WordDocument stream, and `stream` gives another by its name.
pub(super) fn read(
    main: &[u8],
    stream: impl FnMut(&str) -> Result<Vec<u8>, Error>,
) -> Result<Document, Error> {
    let file = File::new(main, stream)?;
    let mut reader = Reader {
        file: &file,
        fonts: file.fonts(),
        styles: file.styles(),
        lists: Lists::new(&file),
        asides: asides(&file),
        parts: Parts::default(),
    };
    let body = reader.story(file.story(0));
    let margins = reader.story(file.story(2));
    Parts {
        body: Element::named("body", body),
        footers: vec![Element::named("body", margins)],
        ..reader.parts
    }
    .read(Format::Doc)
}

/// The text of each note, comment and text box, by the position of its mark in the body.
fn asides(file: &File) -> FxHashMap<usize, Range<usize>> {
    let within = |story: usize, own: Range<usize>| {
        let Range { start, end } = file.story(story);
        (start + own.start).min(end)..(start + own.end).min(end)
    };
    let notes = [
        (FibEntry::FootnoteMarks, 2, FibEntry::Footnotes, 1),
        (FibEntry::CommentMarks, 30, FibEntry::Comments, 4),
        (FibEntry::EndnoteMarks, 2, FibEntry::Endnotes, 5),
    ];
    let mut found = FxHashMap::default();
    for (marks, size, texts, story) in notes {
        let pairs = plex(file.table(marks), size).zip(plex(file.table(texts), 0));
        found.extend(pairs.map(|(mark, text)| (mark.0.start, within(story, text.0))));
    }
    let boxes: FxHashMap<usize, Range<usize>> =
        plex(file.table(FibEntry::TextBoxes), 22).map(|it| (long(it.1, 14), it.0)).collect();
    found.extend(
        plex(file.table(FibEntry::Shapes), 26)
            .filter_map(|(mark, shape)| Some((mark.start, within(6, boxes.get(&long(shape, 0))?.clone())))),
    );
    found
}

struct Reader<'a> {
    file: &'a File<'a>,
    fonts: Vec<String>,
    styles: Vec<(u16, u16, &'a [u8], &'a [u8])>,
    lists: Lists,
    asides: FxHashMap<usize, Range<usize>>,
    parts: Parts,
}

impl<'a> Reader<'a> {
    /// The lists of properties that a style inherits and has, the outermost first.
    fn inherited(&self, style: u16) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let get = |at: u16| self.styles.get(usize::from(at)).copied();
        let chain: Vec<_> = std::iter::successors(get(style), |it| get(it.1)).take(LONGEST_CHAIN).collect();
        chain.into_iter().rev().map(|it| (it.2, it.3))
    }

    fn font(&self, number: u16) -> String {
        self.fonts.get(usize::from(number)).cloned().unwrap_or_default()
    }

    fn look(&self, style: u16, own: &[u8]) -> RunFormat {
        let named = properties(own).filter(|it| it.0 == CHARACTER_STYLE).map(|it| word(it.1, 0));
        let lists = [style].into_iter().chain(named).flat_map(|it| self.inherited(it)).map(|it| it.1);
        let mut look = RunFormat::default();
        for (code, operand) in lists.chain([own]).flat_map(properties) {
            let value = operand.first().copied().unwrap_or(0);
            // 0x80 keeps what the style says, and 0x81 turns it round.
            let switch = |it: &mut bool| *it = if value < 0x80 { value == 1 } else { *it != (value == 0x81) };
            let named = || {
                Some(
                    match value {
                        1 => "000000",
                        8 => "FFFFFF",
                        _ => "0000FF",
                    }
                    .to_owned(),
                )
                .filter(|_| value != 0)
            };
            match code {
                0x0800 => switch(&mut look.is_deleted),
                0x0835 => switch(&mut look.is_bold),
                0x0836 => switch(&mut look.is_italic),
                0x0837 => switch(&mut look.is_struck),
                0x2A53 => look.is_struck |= value == 1,
                0x083C => switch(&mut look.is_hidden),
                0x2A3E => look.is_underlined = value != 0,
                0x2A48 => look.is_raised = value == 1,
                0x2A0C => look.highlight = named(),
                0x2A42 => look.colour = named(),
                0x6870 => look.colour = Some(hex::encode(&operand[..3])).filter(|_| operand[3] == 0),
                0x4A43 => look.size = Some(word(operand, 0).into()),
                FONT => look.font = self.font(word(operand, 0)),
                _ => {}
            }
        }
        look
    }

    fn story(&mut self, range: Range<usize>) -> Vec<Element> {
        let (mut flow, mut fields, mut start) = (Flow::default(), Vec::new(), range.start);
        for mark in range.clone().filter(|&at| {
            at + 1 == range.end || matches!(self.file.text[at].0, CELL_END | SECTION_END | PARAGRAPH_END)
        }) {
            let (style, own) = self.file.paragraph(mark);
            let is_mark = matches!(self.file.text[mark].0, CELL_END | SECTION_END | PARAGRAPH_END);
            self.characters(start..mark + usize::from(!is_mark), style, &mut fields, &mut flow);
            start = mark + 1;
            let all: FxHashMap<u16, &[u8]> =
                self.inherited(style).map(|it| it.0).chain([own]).flat_map(properties).collect();
            let byte = |code| all.get(&code).and_then(|it| it.first().copied());
            if byte(0x2417) == Some(1) {
                flow.end_row(&all.get(&0xD608).map_or_else(Vec::new, |it| slots(it)));
                continue;
            }
            let heading = self
                .styles
                .get(usize::from(style))
                .map(|it| it.0)
                .filter(|it| (1..=9).contains(it))
                .map(|it| it as u8 - 1);
            let label = all
                .get(&0x460B)
                .and_then(|it| self.lists.next(word(it, 0), byte(0x260A).unwrap_or(0).into()));
            let setting = ParagraphFormat {
                heading: heading.or(byte(0x2640).filter(|&it| it < 9)),
                label: label.map(|(text, font)| (text, font.map(|it| self.font(it)).unwrap_or_default())),
                // A cell's shading is not worked out, so white text in one is taken to show.
                is_shaded: byte(0x2416) == Some(1) || [0x442D, 0xC64D].iter().any(|it| all.contains_key(it)),
            };
            if self.file.text[mark].0 == CELL_END {
                flow.end_cell(&setting)
            } else {
                flow.end_paragraph(&setting, byte(0x2416) == Some(1))
            }
        }
        flow.finish()
    }

    /// `fields` says of each open field whether its code is over, and whether it is a form's.
    fn characters(
        &mut self,
        range: Range<usize>,
        style: u16,
        fields: &mut Vec<(bool, bool)>,
        flow: &mut Flow,
    ) {
        let (file, mut known) = (self.file, None);
        let mut look = RunFormat::default();
        for at in range {
            let (unit, own) = (file.text[at].0, file.character(at));
            if known.replace(own) != Some(own) {
                look = self.look(style, own);
            }
            let operand = |wanted| properties(own).find(|it| it.0 == wanted).map(|it| it.1);
            let data =
                || operand(DATA).map(|it| slice(&file.data, long(it, 0), long(&file.data, long(it, 0))));
            if let Some(aside) = self.asides.remove(&at).filter(|_| !look.is_deleted) {
                flow.push([flow::aside(self.story(aside))]);
                continue;
            }
            let is_code = fields.iter().any(|it| !it.0);
            match (unit, fields.last_mut()) {
                (FIELD_BEGIN, _) => fields.push((false, false)),
                (FIELD_RESULT, Some(field)) => field.0 = true,
                (FIELD_END, _) => flow.push(fields.pop().filter(|it| it.1).map(|_| FormField::end())),
                (PICTURE, Some((false, is_form_field))) => {
                    let own = data().and_then(form_field);
                    *is_form_field = own.is_some();
                    flow.push(own.into_iter().flat_map(|it| it.begin(&look)));
                }
                _ if is_code => {}
                (PICTURE, _) => flow.push([look.run(self.picture(data().unwrap_or_default()))]),
                (SHAPE, _) => {
                    let shape =
                        plex(file.table(FibEntry::Shapes), 26).find(|it| it.0.start == at).map(|it| it.1);
                    let side = |own: &[u8], at| {
                        (long(own, at + 8) as i32).wrapping_sub(long(own, at) as i32) as f32 / 20.0
                    };
                    flow.push([look.run(flow::drawing(None, shape.map(|it| (side(it, 4), side(it, 8)))))]);
                }
                (LINE_END, _) => flow.push([look.run(Element::named("br", []))]),
                (HYPHEN, _) => flow.text("-", &look),
                (0xDC00..=0xDFFF, _) => {
                    flow.text(&String::from_utf16_lossy(&[file.text[at.saturating_sub(1)].0, unit]), &look)
                }
                (0xD800..=0xDBFF, _) => {}
                _ => match operand(SYMBOL) {
                    Some(symbol) => flow.text(
                        &String::from_utf16_lossy(&[word(symbol, 2)]),
                        &RunFormat { font: self.font(word(symbol, 0)), ..look.clone() },
                    ),
                    None => flow.text(&String::from_utf16_lossy(&[unit]), &look),
                },
            }
        }
    }

    fn picture(&mut self, data: &[u8]) -> Element {
        let side = |at| f32::from(word(data, at)) / 20.0 * f32::from(word(data, at + 4)) / 1000.0;
        let start = data.windows(4).position(|it| it == b"\x89PNG" || it.starts_with(b"\xFF\xD8\xFF"));
        self.parts.picture(
            from(data, start.unwrap_or(data.len())).to_vec(),
            Some((side(28), side(30))).filter(|it| it.0 > 0.0),
        )
    }
}

/// The cells of a row, from its definition.
fn slots(definition: &[u8]) -> Vec<CellFormat> {
    let count = usize::from(definition.first().copied().unwrap_or(0));
    let slot =
        |cell: &[u8]| CellFormat { continues_above: word(cell, 0) >> 5 & 3 == 1, ..CellFormat::default() };
    from(definition, 3 + 2 * count).chunks_exact(20).map(slot).collect()
}

fn form_field(data: &[u8]) -> Option<FormField> {
    /// A result that stands for the default.
    const UNSET: u16 = 25;
    let own = from(data, word(data, 4).into()).strip_prefix(&[0xFF; 4])?;
    let text = |at: usize| String::from_utf16_lossy(&units(own, at + 2, word(own, at).into()));
    let after = |at: usize| at + 4 + 2 * usize::from(word(own, at));
    let (kind, default) = (word(own, 0) & 3, after(6));
    let result = Some(word(own, 0) >> 2 & 0x1F).filter(|&it| it != UNSET).unwrap_or(word(own, default));
    Some(match kind {
        0 => FormField::Text { default: text(default) },
        1 => FormField::Tick(Some(result == 1)),
        _ => {
            // The entries come after a format, two help texts and the names of two macros.
            let list = (0..5).fold(default + 2, |at, _| after(at));
            let starts = std::iter::successors(Some(list + 6), |&at| Some(after(at) - 2));
            FormField::List {
                entries: starts.take(word(own, list + 2).min(UNSET).into()).map(text).collect(),
                chosen: Some(result.into()),
            }
        }
    })
}
