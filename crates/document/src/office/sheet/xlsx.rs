//! Excel workbooks.

use std::io::{self, Cursor};

use affiant_core::Error;
use calamine::{Data, Reader, Xlsx};
use rustc_hash::FxHashMap;

use super::excel::{self, CellFormat, Font, Unseen};
use super::{Sheet, number};
use crate::archive::damaged;
use crate::limits;
use crate::model::{Format, Notice, Style};
use crate::office::xml::{self, Element};
use crate::office::{Contents, Package, ink};

pub(in crate::office) fn read(bytes: &[u8], package: &mut Package) -> Result<Contents, Error> {
    weigh(package)?;
    let formats = formats(&package.xml("xl/styles.xml")?);
    let (book, links) = (package.xml("xl/workbook.xml")?, package.xml("xl/_rels/workbook.xml.rels")?);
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
        let unseen = unseen(&package.bytes(member)?)?;
        let name = entry.attribute("name").unwrap_or_default();
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let mut cells = Vec::new();
        while let Some((cell, format)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let value = Data::from(cell.get_value().clone());
            cells.extend(excel::cell(cell.get_position(), &value, formats.get(format), &unseen));
            limits::check_cells(count + cells.len())?;
        }
        count += cells.len();
        let is_hidden = matches!(entry.attribute("state"), Some("hidden" | "veryHidden"));
        sheets.push(Sheet { name: name.to_owned(), is_hidden, cells });
    }
    let mut notices = Vec::new();
    if !package.under("xl/ctrlProps/").is_empty() || !package.under("xl/activeX/").is_empty() {
        let message = "the workbook has tick boxes or other controls over its cells, which were not read; \
                       save it as PDF to have them read";
        notices.push(Notice { code: "unread_content".into(), message: message.into() });
    }
    super::contents(sheets, Format::Xlsx, notices)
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

fn formats(styles: &Element) -> Vec<CellFormat> {
    let list = |name, item| styles.child(name).into_iter().flat_map(move |it| it.all(item));
    let codes: FxHashMap<u16, &str> = list("numFmts", "numFmt")
        .filter_map(|it| Some((it.number("numFmtId")?, it.attribute("formatCode")?)))
        .collect();
    let fonts: Vec<Font> = list("fonts", "font").map(font).collect();
    let fills: Vec<bool> = list("fills", "fill").map(is_filled).collect();
    let format = |xf: &Element| {
        let id = xf.number("numFmtId").unwrap_or(0);
        CellFormat {
            code: codes.get(&id).copied().unwrap_or(number::built_in(id)).to_owned(),
            font: fonts.get(xf.number("fontId").unwrap_or(0usize)).cloned().unwrap_or_default(),
            is_filled: fills.get(xf.number("fillId").unwrap_or(0usize)) == Some(&true),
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
        name: font.value("name").unwrap_or_default().to_owned(),
        style: flags.into_iter().filter(|it| is_on(it.0)).map(|it| it.1).collect(),
        is_white: font.child("color").is_some_and(is_white),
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
    xml::scan(sheet, &["row", "col", "mergeCell"], |element| {
        let is_hidden = matches!(element.attribute("hidden"), Some("1" | "true"));
        let index = |name| element.number::<u32>(name).unwrap_or(1).saturating_sub(1);
        match element.name.as_str() {
            "row" => {
                row = element.number("r").unwrap_or(row.saturating_add(1));
                unseen.rows.extend(row.checked_sub(1).filter(|_| is_hidden));
            }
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

/// The row and column of a name such as `B3`.
fn place(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.bytes().take(3).take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    digits.parse::<u32>().ok()?.checked_sub(1).zip(column.checked_sub(1))
}
