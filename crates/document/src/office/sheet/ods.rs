//! OpenDocument spreadsheets. They store each cell's text as displayed, which calamine discards.

use affiant_core::Error;

use super::worksheet::{CellAddress, Floating, SheetCell, Worksheet};
use crate::limits;
use crate::model::{Format, Style};
use crate::office::contents::Contents;
use crate::office::ink;
use crate::office::opendocument::{self, Control, OpenDocument};
use crate::office::xml::Element;

pub(in crate::office) fn read(book: &Element, file: &OpenDocument) -> Result<Contents, Error> {
    let mut reader = Reader { file, count: 0 };
    let sheets = book.all("table").map(|table| reader.sheet(table)).collect::<Result<_, _>>()?;
    super::contents(sheets, Format::Ods)
}

/// A run of like columns.
struct Columns<'a> {
    end: u32,
    is_hidden: bool,
    style: Option<&'a str>,
}

struct Reader<'a> {
    file: &'a OpenDocument<'a>,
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

impl Reader<'_> {
    fn sheet(&mut self, table: &Element) -> Result<Worksheet, Error> {
        let all = |name: &'static str| table.descendants().filter(move |it| it.name == name);
        let columns: Vec<Columns> = placed(all("table-column"), "number-columns-repeated")
            .map(|(at, it)| Columns {
                end: at.end,
                is_hidden: is_hidden(it),
                style: it.attribute("default-cell-style-name"),
            })
            .collect();
        let (mut cells, mut floating, mut merges) = (Vec::new(), Vec::new(), Vec::new());
        for (rows, line) in placed(all("table-row"), "number-rows-repeated") {
            let in_row = line.children.iter().filter(|it| it.name.ends_with("table-cell"));
            for (places, cell) in placed(in_row, "number-columns-repeated") {
                let (text, place) = (shown(cell), (rows.start, places.start));
                self.floating(cell, place, &mut floating);
                merges.extend(
                    cell.number::<u32>("number-rows-spanned")
                        .filter(|&it| it > 1)
                        .map(|it| (place, rows.start.saturating_add(it - 1))),
                );
                if text.trim().is_empty() || rows.is_empty() {
                    continue;
                }
                self.count = self.count.saturating_add(rows.len().saturating_mul(places.len()));
                limits::check_cells(self.count)?;
                for column in places {
                    let run = columns.get(columns.partition_point(|it| it.end <= column));
                    let name = cell.attribute("style-name").or(run.and_then(|it| it.style));
                    let (mut style, runs) = (self.look(&[name]), self.runs(cell, name));
                    let text =
                        ink::printed(self.file.property(&[name], "font-name").unwrap_or_default(), &text);
                    let is_covered = cell.name == "covered-table-cell";
                    if is_covered || is_hidden(line) || run.is_some_and(|it| it.is_hidden) {
                        style |= Style::HIDDEN;
                    }
                    cells.extend(rows.clone().map(|row| SheetCell {
                        row,
                        column,
                        text: text.clone(),
                        style,
                        runs: runs.clone(),
                    }));
                }
            }
        }
        // What is anchored to the page has no cell, and is read after the last.
        let below = cells.last().map_or(0, |it| it.row.saturating_add(1));
        table.all("shapes").for_each(|it| self.floating(it, (below, 0), &mut floating));
        let is_hidden = self.file.property(&[table.attribute("style-name")], "display") == Some("false");
        Ok(Worksheet {
            name: table.attribute("name").unwrap_or_default().to_owned(),
            is_hidden,
            cells,
            floating,
            merges,
        })
    }

    /// Adds what is anchored in a cell.
    fn floating(&self, within: &Element, place: CellAddress, found: &mut Vec<(CellAddress, Floating)>) {
        for drawn in within.children.iter().filter(|it| it.name != "p") {
            let picture = drawn.child("image").and_then(|it| self.file.media.get(it.attribute("href")?));
            let own = match (self.file.control(drawn), picture) {
                (Some(Control::Tick(is_ticked, label)), _) => Floating::Tick(is_ticked, label.to_owned()),
                (Some(Control::Entry(text)), _) => Floating::Text(text.to_owned()),
                (None, Some(bytes)) => Floating::Picture(bytes.clone(), opendocument::size(drawn)),
                (None, None) if drawn.name == "annotation" => {
                    let author = drawn.child("creator").map(Element::all_text).unwrap_or_default();
                    Floating::Text(super::floating::comment(&shown(drawn), &author))
                }
                (None, None) => Floating::Text(shown(drawn.child("text-box").unwrap_or(drawn))),
            };
            found.extend(
                Some((place, own)).filter(|it| !matches!(&it.1, Floating::Text(text) if text.is_empty())),
            );
        }
    }

    /// A cell's text in runs, if a part of it has a style of its own.
    fn runs(&self, cell: &Element, style: Option<&str>) -> Vec<(String, Style)> {
        let mut runs = Vec::new();
        for paragraph in cell.all("p").filter(|_| cell.all("p").any(|it| it.child("span").is_some())) {
            runs.extend((!runs.is_empty()).then(|| ("\n".to_owned(), Style::empty())));
            for run in &paragraph.children {
                let styles = [run.attribute("style-name"), style];
                let text =
                    ink::printed(self.file.property(&styles, "font-name").unwrap_or_default(), &text(run));
                let is_mark = self.file.is_raised(&styles) && crate::ticks::is_note_mark(&text);
                runs.push((if is_mark { format!(" {text}") } else { text }, self.look(&styles)));
            }
        }
        runs
    }

    fn look(&self, styles: &[Option<&str>]) -> Style {
        let property = |property| self.file.property(styles, property).unwrap_or("none");
        let (colour, paper) = (property("color"), property("background-color"));
        let mut style = Style::empty();
        style.set(Style::BOLD, property("font-weight") == "bold");
        style.set(Style::ITALIC, property("font-style") == "italic");
        style.set(Style::MARKED, property("text-underline-style") != "none");
        style.set(
            Style::STRUCK,
            ["text-line-through-style", "text-line-through-type"].iter().any(|it| property(it) != "none"),
        );
        style.set(Style::HIDDEN, ink::is_white(colour) && !ink::is_coloured(paper));
        style.set(Style::REDACTED, ink::is_black(colour) && ink::is_black(paper));
        style
    }
}

fn text(element: &Element) -> String {
    let text = element.descendants().map(|node| match node.name.as_str() {
        "p" | "line-break" => "\n",
        "s" | "tab" => " ",
        _ => &node.text,
    });
    text.collect()
}

fn shown(cell: &Element) -> String {
    if let Some(moment) = cell.attribute("date-value") {
        return super::iso_date(moment);
    }
    if let Some(truth) = cell.attribute("boolean-value") {
        return crate::ticks::of_truth(&truth.to_uppercase()).to_owned();
    }
    // A format may show nothing for a value, and then the cell has an empty paragraph.
    match cell.attribute("value").or(cell.attribute("string-value")) {
        Some(value) if cell.child("p").is_none() => value.to_owned(),
        _ => cell.all("p").map(text).collect::<String>().trim().to_owned(),
    }
}
