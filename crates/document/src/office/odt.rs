//! OpenDocument texts.

use affiant_core::Error;
use rustc_hash::FxHashMap;

use super::docx::Parts;
use super::docx::numbering::spell;
use super::flow::{self, CellFormat, FormField, ParagraphFormat, RunFormat};
use super::ink;
use super::length::points;
use super::opendocument::{self, Control, OpenDocument};
use super::xml::Element;
use crate::model::{Document, Format};

const LEVELS: usize = 10;
/// A row or a cell that is repeated more often than this is padding.
const MOST_REPEATS: usize = 64;

pub(super) fn read(text: &Element, shared: &Element, file: OpenDocument) -> Result<Document, Error> {
    let mut reader = Reader { file: &file, counts: FxHashMap::default(), label: None };
    let mut story = |within: &Element| Element::named("body", reader.blocks(within, None));
    let mut margins = |name: &str| {
        shared.descendants().filter(|it| it.name.split('-').next() == Some(name)).map(&mut story).collect()
    };
    let (headers, footers) = (margins("header"), margins("footer"));
    let body = story(text);
    Parts { body, headers, footers, media: file.media, ..Parts::default() }.read(Format::Odt)
}

/// A list's style and its level, from 0.
type Within<'a> = Option<(&'a str, usize)>;

struct Reader<'a> {
    file: &'a OpenDocument<'a>,
    /// For each list style, the last number at each level.
    counts: FxHashMap<String, [u32; LEVELS]>,
    /// The number or bullet of the next paragraph.
    label: Option<(String, String)>,
}

impl Reader<'_> {
    fn blocks(&mut self, parent: &Element, list: Within) -> Vec<Element> {
        let mut blocks = Vec::new();
        for child in &parent.children {
            let style = child.attribute("style-name");
            match child.name.as_str() {
                "p" | "h" => blocks.push(self.paragraph(child, list)),
                "table" => blocks.push(Element::named("tbl", self.rows(child))),
                "list" => {
                    let (name, level) =
                        (style.or(list.map(|it| it.0)).unwrap_or_default(), list.map_or(0, |it| it.1 + 1));
                    if level == 0
                        && child
                            .attribute("continue-numbering")
                            .or(child.attribute("continue-list"))
                            .is_none()
                    {
                        self.counts.remove(name);
                    }
                    blocks.extend(self.blocks(child, Some((name, level))));
                }
                "list-item" => {
                    let is_numbered = child
                        .children
                        .iter()
                        .find(|it| !it.name.is_empty())
                        .is_none_or(|it| it.name != "list");
                    self.label = list
                        .filter(|_| is_numbered)
                        .and_then(|it| self.next_label(it, child.number("start-value")));
                    blocks.extend(self.blocks(child, list));
                }
                "frame" | "custom-shape" | "control" => {
                    let mut runs = Vec::new();
                    self.drawn(child, &RunFormat::default(), &mut runs);
                    blocks.push(ParagraphFormat::default().paragraph(runs));
                }
                "tracked-changes" | "forms" => {}
                _ if child.attribute("display") == Some("none") => {}
                _ => blocks.extend(self.blocks(child, list)),
            }
        }
        blocks
    }

    fn next_label(&mut self, (name, level): (&str, usize), start: Option<u32>) -> Option<(String, String)> {
        let levels = &self.file.styles.get(name).filter(|_| level < LEVELS)?.children;
        let style = |level: usize| levels.iter().find(|it| it.number("level") == Some(level + 1));
        let own = style(level)?;
        if let Some(bullet) = own.attribute("bullet-char") {
            let font =
                own.descendants().find_map(|it| it.attribute("font-name").or(it.attribute("font-family")));
            return Some((bullet.to_owned(), font.unwrap_or_default().to_owned()));
        }
        let counts = self.counts.entry(name.to_owned()).or_default();
        let next = if counts[level] == 0 {
            own.number("start-value").unwrap_or(1)
        } else {
            counts[level].saturating_add(1)
        };
        counts[level] = start.unwrap_or(next);
        counts[level + 1..].fill(0);
        own.attribute("num-format").filter(|it| !it.is_empty())?;
        let number = |at: usize| {
            let formats =
                [("a", "lowerLetter"), ("A", "upperLetter"), ("i", "lowerRoman"), ("I", "upperRoman")];
            let own = style(at).and_then(|it| it.attribute("num-format"));
            spell(counts[at].max(1), formats.iter().find(|it| Some(it.0) == own).map_or("", |it| it.1))
        };
        let numbers: Vec<String> = ((level + 1).saturating_sub(own.number("display-levels").unwrap_or(1))
            ..=level)
            .map(number)
            .collect();
        let [before, after] = ["num-prefix", "num-suffix"].map(|it| own.attribute(it).unwrap_or_default());
        Some((format!("{before}{}{after}", numbers.join(".")), String::new()))
    }

    fn is_shaded(&self, element: &Element) -> bool {
        self.file
            .property(&[element.attribute("style-name")], "background-color")
            .is_some_and(ink::is_coloured)
    }

    fn paragraph(&mut self, paragraph: &Element, list: Within) -> Element {
        let heading = (paragraph.name == "h")
            .then(|| paragraph.number::<u8>("outline-level").unwrap_or(1).saturating_sub(1));
        let is_counted = list.is_none() && paragraph.attribute("is-list-header").is_none();
        let label = self
            .label
            .take()
            .or_else(|| self.next_label(("Outline", heading.filter(|_| is_counted)?.into()), None));
        let mut runs = Vec::new();
        self.inline(paragraph, &[paragraph.attribute("style-name")], &mut runs);
        ParagraphFormat { heading, label, is_shaded: self.is_shaded(paragraph) }.paragraph(runs)
    }

    fn rows(&mut self, within: &Element) -> Vec<Element> {
        let (mut rows, mut merged_to) = (Vec::new(), FxHashMap::<usize, usize>::default());
        let own = within
            .children
            .iter()
            .flat_map(|it| if it.name == "table-row" { std::slice::from_ref(it) } else { &it.children });
        for (at, row) in own.filter(|it| it.name == "table-row").enumerate() {
            let cells = row.children.iter().filter(|it| it.name.ends_with("table-cell"));
            let repeats = |it: &Element| it.number("number-columns-repeated").unwrap_or(1).min(MOST_REPEATS);
            let cells = cells.flat_map(|it| std::iter::repeat_n(it, repeats(it))).enumerate().map(
                |(column, cell)| {
                    let continues_above = merged_to.get(&column).is_some_and(|&end| at < end);
                    merged_to.extend(
                        cell.number::<usize>("number-rows-spanned").map(|it| (column, at.saturating_add(it))),
                    );
                    let blocks = if cell.name == "table-cell" { self.blocks(cell, None) } else { Vec::new() };
                    CellFormat { continues_above, further: 0, is_shaded: self.is_shaded(cell) }.cell(blocks)
                },
            );
            rows.push(Element::named("tr", cells.collect::<Vec<_>>()));
        }
        rows
    }

    fn look(&self, styles: &[Option<&str>]) -> RunFormat {
        let property = |name| self.file.property(styles, name);
        let is_on = |name| property(name).is_some_and(|it| it != "none");
        RunFormat {
            font: property("font-name").unwrap_or_default().to_owned(),
            size: property("font-size").and_then(points).map(|it| (2.0 * it) as u32),
            colour: property("color").map(str::to_owned),
            highlight: self.file.property(&styles[..styles.len() - 1], "background-color").map(str::to_owned),
            is_bold: property("font-weight") == Some("bold"),
            is_italic: property("font-style") == Some("italic"),
            is_underlined: is_on("text-underline-style"),
            is_struck: is_on("text-line-through-style") || is_on("text-line-through-type"),
            is_deleted: false,
            is_hidden: property("display") == Some("none"),
            is_raised: self.file.is_raised(styles),
        }
    }

    /// `styles` has the innermost first, and the paragraph's last.
    fn inline(&mut self, parent: &Element, styles: &[Option<&str>], runs: &mut Vec<Element>) {
        let look = self.look(styles);
        for child in &parent.children {
            match child.name.as_str() {
                "" => runs.push(look.text(&child.text)),
                "s" | "tab" => runs.push(look.text(" ")),
                "line-break" => runs.push(look.run(Element::named("br", []))),
                "note" | "annotation" => runs.push(flow::aside(self.blocks(child, None))),
                "fieldmark" | "fieldmark-start" | "fieldmark-end" => runs.extend(field(child, &look)),
                "content-control" if child.attribute("showing-place-holder") == Some("true") => {}
                "placeholder" | "hidden-text" => {}
                "frame" | "custom-shape" | "rect" | "ellipse" | "control" | "g" => {
                    self.drawn(child, &look, runs)
                }
                _ => self.inline(child, &[&[child.attribute("style-name")], styles].concat(), runs),
            }
        }
    }

    fn drawn(&mut self, drawn: &Element, look: &RunFormat, runs: &mut Vec<Element>) {
        let size = opendocument::size(drawn);
        match (self.file.control(drawn), drawn.child("image")) {
            (Some(Control::Tick(is_ticked, label)), _) => {
                runs.push(look.text(&format!(" {} {label} ", if is_ticked { '☒' } else { '☐' })))
            }
            (Some(Control::Entry(text)), _) => {
                runs.extend(FormField::Text { default: String::new() }.begin(look));
                runs.extend([look.text(text), FormField::end()]);
            }
            (None, Some(image)) => runs.push(look.run(flow::drawing(image.attribute("href"), size))),
            (None, None) if drawn.all_text().trim().is_empty() => {
                runs.push(look.run(flow::drawing(None, size)))
            }
            (None, None) => runs.push(flow::aside(self.blocks(drawn, None))),
        }
    }
}

/// A form field as Word has them.
fn field(mark: &Element, look: &RunFormat) -> Vec<Element> {
    let values = |name| {
        mark.all("param")
            .filter(move |it| it.attribute("name") == Some(name))
            .filter_map(|it| it.attribute("value"))
    };
    let own = match mark.attribute("type").and_then(|it| it.rsplit('.').next()) {
        Some("FORMCHECKBOX") => FormField::Tick(Some(values("Checkbox_Checked").any(|it| it == "true"))),
        Some("FORMDROPDOWN") => FormField::List {
            entries: values("Dropdown_ListEntry").map(str::to_owned).collect(),
            chosen: values("Dropdown_Selected").find_map(|it| it.parse().ok()),
        },
        Some("FORMTEXT") => FormField::Text { default: String::new() },
        None => return vec![FormField::end()],
        Some(_) => return Vec::new(),
    };
    own.begin(look).into_iter().chain((mark.name == "fieldmark").then(FormField::end)).collect()
}
