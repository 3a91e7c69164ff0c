//! OpenDocument spreadsheets. They store each cell's text as displayed, which calamine discards.

use affiant_core::Error;
use rustc_hash::FxHashMap;

use super::{Cell, Sheet};
use crate::limits;
use crate::model::{Format, Style};
use crate::office::xml::Element;
use crate::office::{Contents, Package, ink, locked, unsupported};

pub(in crate::office) fn read(package: &mut Package) -> Result<Contents, Error> {
    if package.xml("META-INF/manifest.xml")?.find("encryption-data").is_some() {
        return Err(locked());
    }
    let (content, shared) = (package.xml("content.xml")?, package.xml("styles.xml")?);
    let Some(book) = content.child("body").and_then(|it| it.child("spreadsheet")) else {
        return Err(unsupported("an OpenDocument text or presentation; save it as DOCX or PDF"));
    };
    let lists = shared.child("styles").into_iter().chain(content.child("automatic-styles"));
    let named = lists.flat_map(|it| it.all("style")).filter_map(|it| Some((it.attribute("name")?, it)));
    let mut reader = Reader { styles: named.collect(), count: 0 };
    let sheets = book.all("table").map(|table| reader.sheet(table)).collect::<Result<_, _>>()?;
    super::contents(sheets, Format::Ods, Vec::new())
}

/// A run of like columns.
struct Columns<'a> {
    end: u32,
    is_hidden: bool,
    style: Option<&'a str>,
}

struct Reader<'a> {
    styles: FxHashMap<&'a str, &'a Element>,
    count: usize,
}

fn is_hidden(line: &Element) -> bool {
    matches!(line.attribute("visibility"), Some("collapse" | "filter"))
}

/// Gives each row or column the indexes that it is repeated at.
fn placed<'a>(
    elements: impl Iterator<Item = &'a Element>,
    repeats: &'static str,
) -> impl Iterator<Item = (std::ops::Range<u32>, &'a Element)> {
    elements.scan(0u32, move |next, element| {
        let start = *next;
        *next = start.saturating_add(element.number(repeats).unwrap_or(1));
        Some((start..*next, element))
    })
}

impl<'a> Reader<'a> {
    fn sheet(&mut self, table: &'a Element) -> Result<Sheet, Error> {
        let all = |name: &'static str| table.descendants().filter(move |it| it.name == name);
        let columns: Vec<Columns> = placed(all("table-column"), "number-columns-repeated")
            .map(|(at, it)| Columns {
                end: at.end,
                is_hidden: is_hidden(it),
                style: it.attribute("default-cell-style-name"),
            })
            .collect();
        let mut cells = Vec::new();
        for (rows, line) in placed(all("table-row"), "number-rows-repeated") {
            let in_row = line.children.iter().filter(|it| it.name.ends_with("table-cell"));
            for (places, cell) in placed(in_row, "number-columns-repeated") {
                let text = shown(cell);
                if text.trim().is_empty() || rows.is_empty() {
                    continue;
                }
                self.count = self.count.saturating_add(rows.len().saturating_mul(places.len()));
                limits::check_cells(self.count)?;
                for column in places {
                    let run = columns.get(columns.partition_point(|it| it.end <= column));
                    let mut style = self.look(cell.attribute("style-name").or(run.and_then(|it| it.style)));
                    let is_covered = cell.name == "covered-table-cell";
                    if is_covered || is_hidden(line) || run.is_some_and(|it| it.is_hidden) {
                        style |= Style::HIDDEN;
                    }
                    cells.extend(rows.clone().map(|row| Cell { row, column, text: text.clone(), style }));
                }
            }
        }
        let is_hidden = self.property(table.attribute("style-name"), "display") == Some("false");
        Ok(Sheet { name: table.attribute("name").unwrap_or_default().to_owned(), is_hidden, cells })
    }

    fn property(&self, style: Option<&str>, name: &str) -> Option<&'a str> {
        let first = self.styles.get(style?).copied();
        let chain =
            std::iter::successors(first, |it| self.styles.get(it.attribute("parent-style-name")?).copied());
        // Styles may inherit in a circle.
        chain.take(16).flat_map(|style| &style.children).find_map(|list| list.attribute(name))
    }

    fn look(&self, name: Option<&str>) -> Style {
        let property = |property| self.property(name, property).unwrap_or("none");
        let mut style = Style::empty();
        style.set(Style::BOLD, property("font-weight") == "bold");
        style.set(Style::ITALIC, property("font-style") == "italic");
        style.set(Style::MARKED, property("text-underline-style") != "none");
        style.set(Style::STRUCK, property("text-line-through-style") != "none");
        style.set(
            Style::HIDDEN,
            ink::is_white(property("color")) && !ink::is_coloured(property("background-color")),
        );
        style
    }
}

fn shown(cell: &Element) -> String {
    if let Some(moment) = cell.attribute("date-value") {
        return super::iso_date(moment);
    }
    let mut text = String::new();
    for node in cell.all("p").flat_map(Element::descendants) {
        text.push_str(match node.name.as_str() {
            "p" | "line-break" => "\n",
            "s" | "tab" => " ",
            _ => &node.text,
        });
    }
    match cell.attribute("value").or(cell.attribute("string-value")) {
        Some(value) if text.is_empty() => value.to_owned(),
        _ => ink::printed("", text.trim()),
    }
}
