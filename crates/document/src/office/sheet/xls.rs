//! Excel 97-2003 workbooks. Record layouts are those of [MS-XLS].

use std::io::Cursor;

use affiant_core::Error;
use calamine::{Reader, SheetVisible, Xls};
use rustc_hash::FxHashMap;

use super::excel::{self, CellFormat, Font, Unseen};
use super::worksheet::{CellAddress, Floating, SheetCell, Worksheet};
use super::{number, xls_runs};
use crate::errors::{damaged, locked};
use crate::limits;
use crate::model::{Format, Style};
use crate::office::binary::{string, word};
use crate::office::contents::Contents;
use crate::office::ink;

const BEGIN: u16 = 0x809;
const END: u16 = 0x0A;
const FILE_PASS: u16 = 0x2F;
const FONT: u16 = 0x31;
const NUMBER_FORMAT: u16 = 0x41E;
const CELL_FORMAT: u16 = 0xE0;
const SHEET: u16 = 0x85;
const ROW: u16 = 0x208;
const COLUMNS: u16 = 0x7D;
const MERGES: u16 = 0xE5;
const SHARED_TEXT: u16 = 0xFD;
const NUMBERS: u16 = 0xBD;
/// Formula, shared text, number, text, truth value and short number. Each opens with row, column and format.
const CELLS: [u16; 6] = [0x06, SHARED_TEXT, 0x203, 0x204, 0x205, 0x27E];
const VERSION_97: u16 = 0x600;
const WINDOW: u16 = 0x23E;
/// The last is the automatic colour of text.
const BLACKS: [u16; 3] = [0, 8, 0x7FFF];
const WHITES: [u16; 2] = [1, 9];

/// `stream` is the compound file's Workbook stream.
pub(in crate::office) fn read(bytes: &[u8], stream: &[u8]) -> Result<Contents, Error> {
    if records(stream).any(|(kind, _)| kind == FILE_PASS) {
        return Err(locked());
    }
    let (formats, runs) = (formats(stream), xls_runs::find(records(stream)));
    let fonts: Vec<Font> = records(stream).filter(|it| it.0 == FONT).map(|it| font(it.1)).collect();
    let (mut layouts, mut span) = (Vec::new(), 0);
    for (_, sheet) in records(stream).filter(|&(kind, _)| kind == SHEET) {
        let start = usize::from(word(sheet, 0)) | usize::from(word(sheet, 2)) << 16;
        let layout = Layout::new(stream.get(start..).unwrap_or_default());
        // Calamine allocates every cell up to a sheet's last.
        span += layout.span();
        limits::check_cells(span)?;
        layouts.push(layout);
    }
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for (about, layout) in workbook.sheets_metadata().to_vec().into_iter().zip(layouts) {
        let range = workbook.worksheet_range(&about.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range.used_cells().filter_map(|(row, column, value)| {
            let place = (top + row as u32, left + column as u32);
            let format = layout.formats.get(&place).and_then(|&index| formats.get(usize::from(index)));
            let own = layout.strings.get(&place).and_then(|it| runs.get(it)).filter(|_| !formats.is_empty());
            let runs = own.map_or_else(Vec::new, |it| {
                styled(&value.to_string(), it, format.map(|it| &it.font), &fonts)
            });
            Some(SheetCell { runs, ..excel::cell(place, value, format, &layout.unseen)? })
        });
        sheets.push(Worksheet {
            name: about.name,
            is_hidden: about.visible != SheetVisible::Visible,
            cells: cells.collect(),
            floating: layout.floating,
            merges: layout.unseen.merges,
        });
    }
    super::contents(sheets, Format::Xls)
}

/// The type and data of each record, to the end of the section that starts here. Charts nest inside sheets.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = word(stream, 0);
        let (record, rest) = stream.split_at_checked(4 + usize::from(word(stream, 2)))?;
        depth += i64::from(kind == BEGIN) - i64::from(kind == END);
        stream = rest;
        (depth > 0).then_some((kind, &record[4..]))
    })
}

fn formats(stream: &[u8]) -> Vec<CellFormat> {
    if word(stream, 4) != VERSION_97 {
        return Vec::new();
    }
    let (mut fonts, mut codes, mut formats) = (Vec::new(), FxHashMap::default(), Vec::new());
    for (kind, data) in records(stream) {
        match kind {
            FONT => fonts.push(font(data)),
            NUMBER_FORMAT => drop(codes.insert(word(data, 0), string(data, 4, word(data, 2).into()))),
            CELL_FORMAT => {
                let (font, code) = (usize::from(word(data, 0)), word(data, 2));
                let (pattern, colour) = (word(data, 16) >> 10, word(data, 18) & 0x7F);
                formats.push(CellFormat {
                    code: codes.get(&code).cloned().unwrap_or_else(|| number::built_in(code).to_owned()),
                    // There is no font number 4.
                    font: fonts.get(font - usize::from(font > 4)).cloned().unwrap_or_default(),
                    is_filled: pattern != 0 && !WHITES.contains(&colour),
                    is_filled_black: pattern == 1 && BLACKS.contains(&colour),
                });
            }
            _ => {}
        }
    }
    formats
}

/// A text in its runs. Up to the first, it is in the cell's own font.
fn styled(text: &str, runs: &xls_runs::Runs, own: Option<&Font>, fonts: &[Font]) -> Vec<(String, Style)> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let named = runs.iter().map(|&(start, font)| (start, fonts.get(usize::from(font - u16::from(font > 4)))));
    let ends = runs.iter().map(|it| it.0).chain([units.len()]);
    let run = |((start, font), end): ((usize, Option<&Font>), usize)| {
        let font = font.cloned().unwrap_or_default();
        (
            ink::printed(&font.name, &String::from_utf16_lossy(units.get(start..end).unwrap_or_default())),
            font.style,
        )
    };
    [(0, own)].into_iter().chain(named).zip(ends).map(run).collect()
}

fn font(data: &[u8]) -> Font {
    let mut style = Style::empty();
    style.set(Style::ITALIC, word(data, 2) & 0x02 != 0);
    style.set(Style::STRUCK, word(data, 2) & 0x08 != 0);
    style.set(Style::MARKED, word(data, 10) & 0xFF != 0);
    style.set(Style::BOLD, word(data, 6) >= 600);
    let name = string(data, 15, (word(data, 14) & 0xFF).into());
    Font { name, style, is_white: WHITES.contains(&word(data, 4)), is_black: BLACKS.contains(&word(data, 4)) }
}

#[derive(Default)]
struct Layout {
    /// The index of each cell's format.
    formats: FxHashMap<(u32, u32), u16>,
    /// The index of each cell's shared string.
    strings: FxHashMap<(u32, u32), usize>,
    unseen: Unseen,
    floating: Vec<(CellAddress, Floating)>,
}

impl Layout {
    fn new(sheet: &[u8]) -> Self {
        let mut layout = Self { floating: super::floating::of_xls(records(sheet)), ..Self::default() };
        for (kind, data) in records(sheet) {
            let at = |offset| u32::from(word(data, offset));
            match kind {
                WINDOW => layout.unseen.hides_zeros = at(0) & 0x10 == 0,
                ROW if at(12) & 0x20 != 0 => layout.unseen.rows.extend([at(0)]),
                COLUMNS if at(8) & 1 != 0 => layout.unseen.hide_columns(at(0), at(2)),
                MERGES => (2..data.len()).step_by(8).for_each(|range| {
                    layout.unseen.merge((at(range), at(range + 4)), (at(range + 2), at(range + 6)))
                }),
                NUMBERS => {
                    let numbers = data.get(4..).unwrap_or_default().chunks_exact(6).zip(at(2)..);
                    layout.formats.extend(numbers.map(|(number, column)| ((at(0), column), word(number, 0))));
                }
                _ if CELLS.contains(&kind) => {
                    layout.formats.insert((at(0), at(2)), word(data, 4));
                    layout.strings.extend(
                        (kind == SHARED_TEXT).then_some(((at(0), at(2)), (at(6) | at(8) << 16) as usize)),
                    );
                }
                _ => {}
            }
        }
        layout
    }

    fn span(&self) -> usize {
        let last = self.formats.keys().fold((0, 0), |last, place| (place.0.max(last.0), place.1.max(last.1)));
        (last.0 as usize + 1) * (last.1 as usize + 1)
    }
}
