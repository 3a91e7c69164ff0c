//! Excel workbooks.

use std::io::{self, Cursor};

use affiant_core::Error;
use calamine::{Data, Reader, Xlsx};
use rustc_hash::FxHashMap;

use super::excel::{self, CellFormat, Font, Unseen};
use super::number;
use super::worksheet::{CellAddress, SheetCell, Worksheet, place};
use crate::errors::damaged;
use crate::limits;
use crate::model::{Format, Style};
use crate::office::contents::Contents;
use crate::office::ink;
use crate::office::package::Package;
use crate::office::xml::{self, Element};

pub(in crate::office) fn read(bytes: &[u8], package: &mut Package) -> Result<Contents, Error> {
    weigh(package)?;
    let formats = formats(&package.xml("xl/styles.xml")?);
    let (book, links) = (package.xml("xl/workbook.xml")?, package.xml("xl/_rels/workbook.xml.rels")?);
    let shared = shared_runs(package)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut count) = (Vec::new(), 0);
    for entry in book.child("sheets").into_iter().flat_map(|it| it.all("sheet")) {
        let link = links.all("Relationship").find(|it| it.attribute("Id") == entry.attribute("id"));
        let link = link.ok_or_else(|| damaged("a sheet is missing"))?;
        if link.attribute("Type").is_some_and(|kind| !kind.ends_with("/worksheet")) {
            continue;
        }
        let target = link.attribute("Target").unwrap_or_default();
        let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
        let member = package.archive.find(&path).ok_or_else(|| damaged("a sheet is missing"))?;
        let content = package.bytes(member)?;
        let (unseen, mut rich) = (unseen(&content)?, rich_cells(&content, &shared)?);
        drop(content);
        let name = entry.attribute("name").unwrap_or_default();
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let mut cells = Vec::new();
        while let Some((cell, format)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let value = Data::from(cell.get_value().clone());
            let (place, format) = (cell.get_position(), formats.get(format));
            let runs = rich.remove(&place).map_or_else(Vec::new, |it| runs(&it, format.map(|it| &it.font)));
            cells.extend(excel::cell(place, &value, format, &unseen).map(|it| SheetCell { runs, ..it }));
            limits::check_cells(count + cells.len())?;
        }
        count += cells.len();
        let is_hidden = matches!(entry.attribute("state"), Some("hidden" | "veryHidden"));
        let floating = super::floating::of_xlsx(package, &path)?;
        sheets.push(Worksheet { name: name.to_owned(), is_hidden, cells, floating, merges: unseen.merges });
    }
    super::contents(sheets, Format::Xlsx)
}

/// Calamine inflates the shared strings and the like by itself, so they are first held to the budget.
fn weigh(package: &mut Package) -> Result<(), Error> {
    for index in 0..package.archive.names.len() {
        if !package.archive.names[index].starts_with("xl/worksheets/") {
            package.archive.copy(index, package.budget, &mut io::sink())?;
        }
    }
    Ok(())
}

/// Whether some XML has a run whose look changes what it says. Most workbooks have none, and need no second parse.
fn has_telling_run(xml: &[u8]) -> bool {
    let text = String::from_utf8_lossy(xml);
    text.contains("rPr>") && ["strike", "dings", "vertAlign", "<u"].iter().any(|it| text.contains(it))
}

/// The shared strings that are made of runs, by their index.
fn shared_runs(package: &mut Package) -> Result<FxHashMap<usize, Element>, Error> {
    let Some(member) = package.archive.find("xl/sharedStrings.xml") else { return Ok(FxHashMap::default()) };
    let bytes = package.bytes(member)?;
    let strings = if has_telling_run(&bytes) { xml::parse(&bytes)?.children } else { Vec::new() };
    Ok(strings
        .into_iter()
        .filter(|it| it.name == "si")
        .enumerate()
        .filter(|it| it.1.child("r").is_some())
        .collect())
}

/// The cells whose text is made of runs.
fn rich_cells(
    sheet: &[u8],
    shared: &FxHashMap<usize, Element>,
) -> Result<FxHashMap<CellAddress, Element>, Error> {
    if shared.is_empty() && !has_telling_run(sheet) {
        return Ok(FxHashMap::default());
    }
    let rich = |cell: &Element| {
        let own = match cell.attribute("t")? {
            "s" => shared.get(&cell.child("v")?.all_text().parse().ok()?)?,
            _ => cell.child("is").filter(|it| it.child("r").is_some())?,
        };
        Some((place(cell.attribute("r")?)?, own.clone()))
    };
    Ok(xml::parse(sheet)?.descendants().filter(|it| it.name == "c").filter_map(rich).collect())
}

fn runs(string: &Element, cell_font: Option<&Font>) -> Vec<(String, Style)> {
    let run = |run: &Element| {
        let own = run.child("rPr");
        let font = own.map(font).or(cell_font.cloned()).unwrap_or_default();
        let text = ink::printed(&font.name, &run.child("t").map(Element::all_text).unwrap_or_default());
        let is_mark = own.and_then(|it| it.value("vertAlign")) == Some("superscript")
            && crate::ticks::is_note_mark(&text);
        (if is_mark { format!(" {text}") } else { text }, font.style)
    };
    string.all("r").map(run).collect()
}

fn is_black(colour: &Element) -> bool {
    colour.attribute("theme") == Some("1") && colour.attribute("tint").is_none()
        || matches!(colour.attribute("indexed"), Some("0" | "8"))
        || colour.attribute("rgb").is_some_and(ink::is_black)
}

fn formats(styles: &Element) -> Vec<CellFormat> {
    let list = |name, item| styles.child(name).into_iter().flat_map(move |it| it.all(item));
    let codes: FxHashMap<u16, &str> = list("numFmts", "numFmt")
        .filter_map(|it| Some((it.number("numFmtId")?, it.attribute("formatCode")?)))
        .collect();
    let fonts: Vec<Font> = list("fonts", "font").map(font).collect();
    let fills: Vec<&Element> = list("fills", "fill").collect();
    let format = |xf: &Element| {
        let (id, fill) =
            (xf.number("numFmtId").unwrap_or(0), fills.get(xf.number("fillId").unwrap_or(0usize)));
        let solid = fill
            .and_then(|it| it.child("patternFill"))
            .filter(|it| it.attribute("patternType") == Some("solid"));
        CellFormat {
            code: codes.get(&id).copied().unwrap_or(number::built_in(id)).to_owned(),
            font: fonts.get(xf.number("fontId").unwrap_or(0usize)).cloned().unwrap_or_default(),
            is_filled: fill.is_some_and(|it| is_filled(it)),
            is_filled_black: solid.and_then(|it| it.child("fgColor")).is_some_and(is_black),
        }
    };
    list("cellXfs", "xf").map(format).collect()
}

fn is_white(colour: &Element) -> bool {
    let is_paper = colour.attribute("theme") == Some("0") && colour.attribute("tint").is_none();
    is_paper
        || matches!(colour.attribute("indexed"), Some("1" | "9"))
        || colour.attribute("rgb").is_some_and(ink::is_white)
}

fn font(font: &Element) -> Font {
    let flags = [("b", Style::BOLD), ("i", Style::ITALIC), ("strike", Style::STRUCK), ("u", Style::MARKED)];
    let is_on = |name| font.switch(name) == Some(true) && font.value(name) != Some("none");
    Font {
        name: font.value("name").or(font.value("rFont")).unwrap_or_default().to_owned(),
        style: flags.into_iter().filter(|it| is_on(it.0)).map(|it| it.1).collect(),
        is_white: font.child("color").is_some_and(is_white),
        is_black: font.child("color").is_none_or(is_black),
    }
}

fn is_filled(fill: &Element) -> bool {
    let Some(pattern) = fill.child("patternFill") else { return fill.child("gradientFill").is_some() };
    !matches!(pattern.attribute("patternType"), None | Some("none"))
        && !pattern.child("fgColor").is_some_and(is_white)
}

fn unseen(sheet: &[u8]) -> Result<Unseen, Error> {
    let mut unseen = Unseen::default();
    let mut row = 0u32;
    xml::scan(sheet, &["row", "col", "mergeCell", "sheetView"], |element| {
        let is_hidden = matches!(element.attribute("hidden"), Some("1" | "true"));
        let index = |name| element.number::<u32>(name).unwrap_or(1).saturating_sub(1);
        match element.name.as_str() {
            "row" => {
                row = element.number("r").unwrap_or(row.saturating_add(1));
                unseen.rows.extend(row.checked_sub(1).filter(|_| is_hidden));
            }
            "sheetView" => unseen.hides_zeros = matches!(element.attribute("showZeros"), Some("0" | "false")),
            "col" if is_hidden => unseen.hide_columns(index("min"), index("max")),
            _ => {
                let corners = element.attribute("ref").and_then(|it| it.split_once(':'));
                if let Some((first, last)) = corners.and_then(|(first, last)| place(first).zip(place(last))) {
                    unseen.merge(first, last);
                }
            }
        }
    })?;
    Ok(unseen)
}
