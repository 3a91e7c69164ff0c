//! The properties of a paragraph or a run, through the styles that it inherits from.

use rustc_hash::FxHashMap;

use super::inherited::Inherited;
use crate::model::Style;
use crate::office::ink;
use crate::office::xml::Element;

/// Styles may be based on each other in a circle.
const LONGEST_CHAIN: usize = 16;
/// Word's size where none is given, in half-points.
const DEFAULT_SIZE: u32 = 20;

pub(super) struct Styles<'a> {
    by_id: FxHashMap<&'a str, &'a Element>,
    defaults: Option<&'a Element>,
    /// The style of a paragraph that names none.
    normal: Option<&'a str>,
    /// The size of most of the text, in half-points.
    body_size: u32,
}

/// Property lists, of which the first that has a property decides it.
pub(super) struct Layers<'a>(Vec<&'a Element>);

impl<'a> Layers<'a> {
    pub(super) fn attribute(&self, property: &str, name: &str) -> Option<&'a str> {
        self.0.iter().find_map(|layer| layer.child(property)?.attribute(name))
    }

    pub(super) fn number(&self, property: &str, name: &str) -> Option<u32> {
        self.attribute(property, name)?.parse().ok()
    }

    pub(super) fn is_on(&self, property: &str) -> bool {
        self.0.iter().find_map(|layer| layer.switch(property)).unwrap_or(false)
    }

    /// `numId` or `ilvl`.
    pub(super) fn list(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find_map(|layer| layer.child("numPr")?.value(name))
    }

    pub(super) fn is_shaded(&self) -> bool {
        let is_highlighted =
            self.attribute("highlight", "val").is_some_and(|it| !matches!(it, "none" | "white"));
        is_highlighted || self.0.iter().find_map(|layer| layer.child("shd")).is_some_and(is_shade)
    }

    pub(super) fn is_on_black(&self) -> bool {
        self.0.iter().find_map(|layer| layer.child("shd")).is_some_and(is_black)
    }

    pub(super) fn is_raised(&self) -> bool {
        self.attribute("vertAlign", "val") == Some("superscript") || self.number("position", "val") > Some(3)
    }

    pub(super) fn is_underlined(&self) -> bool {
        self.0.iter().find_map(|layer| layer.child("u")).is_some_and(|it| it.attribute("val") != Some("none"))
    }

    pub(super) fn has_bottom_border(&self) -> bool {
        let border = self.0.iter().find_map(|layer| layer.child("pBdr")?.value("bottom"));
        border.is_some_and(|it| !matches!(it, "nil" | "none"))
    }

    /// Whether a tab stop draws dots or a line up to it.
    pub(super) fn has_leader(&self) -> bool {
        let mut stops = self.0.iter().filter_map(|layer| layer.child("tabs")).flat_map(|it| it.all("tab"));
        stops.any(|stop| stop.attribute("leader").is_some_and(|it| it != "none"))
    }

    fn size(&self) -> u32 {
        self.number("sz", "val").unwrap_or(DEFAULT_SIZE)
    }
}

/// Whether white text shows on a `shd` element.
pub(super) fn is_shade(shade: &Element) -> bool {
    let is_patterned = shade.attribute("val").is_some_and(|it| !matches!(it, "clear" | "nil"));
    is_patterned || shade.attribute("fill").is_some_and(ink::is_coloured)
}

pub(super) fn is_black(shade: &Element) -> bool {
    let colour = if shade.attribute("val") == Some("solid") { "color" } else { "fill" };
    shade.attribute(colour).is_some_and(ink::is_black)
}

impl<'a> Styles<'a> {
    pub(super) fn new(sheet: &'a Element, body: &'a Element) -> Self {
        let is_normal = |style: &&Element| {
            style.attribute("type") == Some("paragraph")
                && matches!(style.attribute("default"), Some("1" | "true"))
        };
        let mut styles = Self {
            by_id: sheet.all("style").filter_map(|it| Some((it.attribute("styleId")?, it))).collect(),
            defaults: sheet.child("docDefaults"),
            normal: sheet.all("style").find(is_normal).and_then(|it| it.attribute("styleId")),
            body_size: DEFAULT_SIZE,
        };
        let mut sizes: FxHashMap<u32, usize> = FxHashMap::default();
        for paragraph in body.descendants().filter(|it| it.name == "p") {
            for run in paragraph.all("r") {
                let length: usize = run.all("t").map(|it| it.all_text().len()).sum();
                *sizes.entry(styles.run(run, styles.id_of(paragraph)).size()).or_default() += length;
            }
        }
        let commonest = sizes.into_iter().max_by_key(|&(size, length)| (length, size));
        let normal = Layers(styles.inherited(styles.normal, "rPr").collect()).size();
        // On a short form the title alone can be most of the text.
        styles.body_size = commonest.map_or(normal, |(size, _)| size.min(normal));
        styles
    }

    /// The name of a paragraph's style.
    pub(super) fn id_of(&self, paragraph: &'a Element) -> Option<&'a str> {
        paragraph.child("pPr").and_then(|it| it.value("pStyle")).or(self.normal)
    }

    pub(super) fn chain(&self, id: Option<&str>) -> impl Iterator<Item = &'a Element> {
        let first = id.and_then(|id| self.by_id.get(id).copied());
        std::iter::successors(first, |style| self.by_id.get(style.value("basedOn")?).copied())
            .take(LONGEST_CHAIN)
    }

    fn inherited(&self, id: Option<&str>, list: &str) -> impl Iterator<Item = &'a Element> {
        let defaults = self.defaults.into_iter().flat_map(|it| &it.children);
        self.chain(id).chain(defaults).filter_map(move |it| it.child(list))
    }

    pub(super) fn paragraph(&self, paragraph: &'a Element) -> Layers<'a> {
        Layers(
            paragraph.child("pPr").into_iter().chain(self.inherited(self.id_of(paragraph), "pPr")).collect(),
        )
    }

    pub(super) fn run(&self, run: &'a Element, paragraph_style: Option<&str>) -> Layers<'a> {
        let own = run.child("rPr");
        let named = self.chain(own.and_then(|it| it.value("rStyle"))).filter_map(|it| it.child("rPr"));
        Layers(own.into_iter().chain(named).chain(self.inherited(paragraph_style, "rPr")).collect())
    }

    pub(super) fn heading_level(&self, paragraph: &'a Element) -> Option<u8> {
        let by_name = |name: &str| match name.to_ascii_lowercase().as_str() {
            "title" => Some(1),
            name => name.strip_prefix("heading")?.trim().parse().ok(),
        };
        match self.paragraph(paragraph).number("outlineLvl", "val") {
            Some(level) => (level < 9).then(|| level as u8 + 1),
            None => self.chain(self.id_of(paragraph)).find_map(|style| by_name(style.value("name")?)),
        }
    }

    /// How a run looks, with what it inherits.
    pub(super) fn look(&self, run: &Layers, inherited: Inherited) -> Style {
        let colour = run.attribute("color", "val").unwrap_or_default();
        let is_white_on_white = ink::is_white(colour) && !inherited.is_shaded && !run.is_shaded();
        let is_microscopic = run.size() <= 4;
        let is_smaller = u64::from(run.size()) * 100 <= u64::from(self.body_size) * 85;
        let mut style = Style::empty();
        style.set(Style::BOLD, run.is_on("b"));
        style.set(Style::ITALIC, run.is_on("i"));
        style.set(Style::SMALL, is_smaller || ink::is_grey(colour));
        style.set(Style::MARKED, run.is_underlined() || run.is_shaded());
        style.set(Style::STRUCK, run.is_on("strike") || run.is_on("dstrike"));
        // Word turns text of no stated colour white on black shading, and not under a black highlight.
        let is_highlighted = run.attribute("highlight", "val") == Some("black");
        let is_lost = ink::is_black(colour) && (is_highlighted || inherited.is_on_black || run.is_on_black());
        style.set(Style::REDACTED, is_lost || is_highlighted && matches!(colour, "" | "auto"));
        style.set(Style::HIDDEN, run.is_on("vanish") || is_white_on_white || is_microscopic);
        style
    }
}
