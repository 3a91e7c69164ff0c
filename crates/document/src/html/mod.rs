//! HTML: what a browser would show, including the state of form controls.

mod nesting;
mod node;
mod picture;
mod style;
mod xbrl;

use affiant_core::Error;
use ego_tree::NodeRef;
use ego_tree::iter::Edge;
use scraper::node::Element;
use scraper::{Html, Node};

use self::node::{is, text_of};
use self::style::{Look, StyleSheet};
use self::xbrl::Facts;
use crate::builder::Builder;
use crate::model::{Document, Format, Kind, Style};

/// Elements that a browser does not show, or that are the site's and not the page's.
const UNSHOWN: [&str; 9] =
    ["nav", "head", "script", "style", "template", "noscript", "datalist", "iframe", "title"];
const BLOCKS: [&str; 19] = [
    "p",
    "div",
    "section",
    "article",
    "header",
    "footer",
    "main",
    "aside",
    "form",
    "fieldset",
    "ul",
    "blockquote",
    "address",
    "figure",
    "details",
    "hr",
    "center",
    "caption",
    "dl",
];
/// Classes, ids and roles that mark a page's footer.
const FOOTERS: [&str; 4] = ["footer", "page-footer", "site-footer", "contentinfo"];
/// A merged cell wider or taller than this is a mistake in the page.
const WIDEST_MERGE: usize = 64;

/// `attached` gives the picture that an e-mail attaches under an id.
pub(crate) fn read(source: &str, attached: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Document, Error> {
    nesting::check(source)?;
    let page = Html::parse_document(source);
    let mut walker = Walker::default();
    for sheet in page.tree.nodes().filter(|node| is(*node, &["style"])) {
        walker.sheet.add(&text_of(sheet));
    }
    // A walk with its own stack, since a page may nest deeper than a thread can recurse.
    let mut skipping = None;
    for edge in page.tree.root().traverse() {
        match edge {
            Edge::Open(node) if skipping.is_none() && is(node, &["img", "svg"]) => {
                let look = walker.looks.last().copied().unwrap_or_default();
                if let Some(element) = node.value().as_element() {
                    picture::write(
                        &mut walker.builder,
                        element,
                        look.inside(element, &walker.sheet).shown(),
                        attached,
                    );
                }
                skipping = Some(node.id());
            }
            Edge::Open(node) if skipping.is_none() => skipping = (!walker.open(node)).then(|| node.id()),
            Edge::Close(node) if skipping.is_none() => walker.close(node),
            Edge::Close(node) if skipping == Some(node.id()) => skipping = None,
            _ => {}
        }
    }
    Ok(Document {
        tags: walker.facts.finish(),
        page_breaks: walker.page_breaks,
        ..walker.builder.finish(Format::Html)
    })
}

/// The style that an opening tag such as `<span style="display:none">` gives its contents, if any.
pub(crate) fn style_of_tag(tag: &str) -> Option<Style> {
    let fragment = Html::parse_fragment(tag);
    let element = fragment.root_element().children().find_map(|node| node.value().as_element())?;
    Some(Look::default().inside(element, &StyleSheet::default()).shown()).filter(|style| !style.is_empty())
}

#[derive(Default)]
struct Walker {
    builder: Builder,
    sheet: StyleSheet,
    facts: Facts,
    page_breaks: Vec<usize>,
    looks: Vec<Look>,
    /// For each open table, whether it holds data. One that only lays out the page is read as blocks.
    tables: Vec<bool>,
    /// For each column of the open table, how many more rows a merged cell above takes.
    merged: Vec<usize>,
    column: usize,
    /// For each open list, its last number and its `type`; `None` for bullets.
    lists: Vec<Option<(usize, char)>>,
}

impl Walker {
    /// Returns whether to walk the node's children.
    fn open(&mut self, node: NodeRef<Node>) -> bool {
        let look = self.looks.last().copied().unwrap_or_default();
        match node.value() {
            Node::Text(text) => match look.symbols {
                Some(font) => self.builder.text(&crate::office::ink::printed(font, text), look.shown()),
                None => self.builder.text(text, look.shown()),
            },
            Node::Comment(comment)
                if comment.split_whitespace().nth(4).is_some() && !comment.contains('<') =>
            {
                self.builder.space();
                self.builder.text(comment, Style::HIDDEN);
                self.builder.space();
            }
            Node::Element(element) if element.name() == "ix:header" => {
                self.facts.header(node);
                return false;
            }
            Node::Element(element) => {
                if breaks_page(element, "break-before") {
                    self.page_breaks.push(self.builder.written().len());
                }
                let look = look.inside(element, &self.sheet);
                if UNSHOWN.contains(&element.name())
                    || self.footer(node, look.shown())
                    || self.control(node, element, look.shown())
                {
                    return false;
                }
                // A footnote's number is no part of the word before it.
                if look.is_raised
                    && node.descendants().nth(8).is_none()
                    && crate::ticks::is_note_mark(&text_of(node))
                {
                    self.builder.space();
                }
                if look.is_box
                    && node.first_child().is_none_or(|it| {
                        it.next_sibling().is_none()
                            && it.value().as_text().is_some_and(|it| it.trim().is_empty())
                    })
                {
                    self.builder.text(&format!(" {} ", crate::ticks::UNKNOWN_MARK), look.shown());
                }
                self.looks.push(look);
                self.structure(node, element);
            }
            _ => {}
        }
        true
    }

    /// Writes a page's footer as running text, unless the form is signed or answered there. Returns whether it did.
    fn footer(&mut self, node: NodeRef<Node>, style: Style) -> bool {
        let is_footer = node.value().as_element().is_some_and(|element| {
            element.name() == "footer"
                || element.attrs().any(|(name, value)| {
                    matches!(name, "class" | "id" | "role")
                        && value.split(' ').any(|it| FOOTERS.contains(&it))
                })
        });
        if !is_footer || !self.tables.is_empty() || style.is_left_out() {
            return false;
        }
        let text = text_of(node);
        let signs = text.to_lowercase().split_whitespace().any(|word| {
            matches!(word, "i" | "my")
                || ["signed", "signature", "date", "declar", "submitted", "name", "nil", "none"]
                    .iter()
                    .any(|it| word.starts_with(it))
        }) || node.descendants().any(|it| is(it, &["input", "textarea", "select"]));
        if !signs {
            self.builder.running(text.split_whitespace().map(|word| (word, None)));
        }
        !signs
    }

    fn in_data_table(&self) -> bool {
        self.tables.last() == Some(&true)
    }

    fn indent(&self) -> u16 {
        (self.lists.len().min(32) * 2) as u16
    }

    fn structure(&mut self, node: NodeRef<Node>, element: &Element) {
        let indent = self.indent();
        match element.name() {
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.builder.paragraph(Kind::Heading(name.as_bytes()[1] - b'0'), indent, true)
            }
            _ if element.attr("role") == Some("heading") => {
                let level = element.attr("aria-level").and_then(|it| it.parse().ok()).unwrap_or(2);
                self.builder.paragraph(Kind::Heading(level), indent, true)
            }
            "legend" | "summary" => self.builder.paragraph(Kind::Heading(4), indent, true),
            "br" => self.builder.line_break(),
            "ol" | "ul" => {
                let before = element
                    .attr("start")
                    .and_then(|it| it.parse::<u16>().ok())
                    .map_or(0, |it| usize::from(it).saturating_sub(1));
                let style = element.attr("type").and_then(|it| it.chars().next()).unwrap_or('1');
                self.lists.push((element.name() == "ol").then_some((before, style)));
            }
            "li" => match self.lists.last_mut() {
                Some(Some((count, style))) => {
                    *count += 1;
                    self.builder.paragraph(Kind::Body, indent, false);
                    self.builder.lead(list_number(*count, *style));
                }
                _ => {
                    self.builder.paragraph(Kind::Item, indent, false);
                    self.builder.bullet = self.looks.last().and_then(|it| it.bullet);
                }
            },
            "table" => {
                let lays_out =
                    node.descendants().skip(1).any(|it| is(it, &["table", "h1", "h2", "h3", "h4", "pre"]));
                self.tables.push(!lays_out);
                self.merged.clear();
            }
            "tr" if self.in_data_table() => {
                let mut cells = node.children().filter(|it| is(*it, &["td", "th"])).peekable();
                let all_headings = cells.peek().is_some() && cells.all(|it| is(it, &["th"]));
                self.builder.row(all_headings || node.parent().is_some_and(|it| is(it, &["thead"])));
                self.column = 0;
            }
            "td" | "th" if self.in_data_table() => self.cell(element),
            "dt" => self.builder.paragraph(Kind::Heading(6), indent, true),
            "tr" | "td" | "th" | "dd" => self.builder.paragraph(Kind::Body, indent, false),
            "label" => self.builder.space(),
            _ if is_quoted_mail(element) => {
                self.builder.block(indent, true);
                self.builder.quoted += 1;
            }
            name if BLOCKS.contains(&name) => {
                let opens_definition = || {
                    node.parent().is_some_and(|it| is(it, &["dd"]))
                        && !node.prev_siblings().any(|it| it.value().is_element())
                };
                self.builder.block(indent, name != "div" && !opens_definition())
            }
            _ => {}
        }
    }

    /// Writes the cells that merged ones above take, from the open column on.
    fn cells_from_above(&mut self) {
        while let Some(rows) = self.merged.get_mut(self.column).filter(|rows| **rows > 0) {
            *rows -= 1;
            self.column += 1;
            self.builder.cell();
            self.builder.cell_as_above();
        }
    }

    fn cell(&mut self, element: &Element) {
        self.cells_from_above();
        self.builder.cell();
        let (columns, rows) = (merge(element, "colspan"), merge(element, "rowspan"));
        self.merged.resize(self.merged.len().max(self.column + columns), 0);
        self.merged[self.column..self.column + columns].fill(rows - 1);
        self.column += columns;
    }

    /// Writes an element whose children are not walked. Returns whether it is one.
    fn control(&mut self, node: NodeRef<Node>, element: &Element, style: Style) -> bool {
        let entered =
            match (element.name(), element.attr("type").unwrap_or_default().to_ascii_lowercase().as_str()) {
                ("pre", _) if !self.in_data_table() && !style.is_left_out() => {
                    self.builder.verbatim(&text_of(node));
                    return true;
                }
                ("input", "checkbox" | "radio") => {
                    self.builder.text(if element.attr("checked").is_some() { " ☒ " } else { " ☐ " }, style);
                    return true;
                }
                ("input", "hidden" | "submit" | "button" | "reset" | "image" | "password")
                | ("button", "" | "submit" | "reset") => return true,
                ("input", _) => element.attr("value").unwrap_or_default().to_owned(),
                ("textarea", _) => text_of(node),
                // A list left on its first option was not answered, whatever that option says.
                ("select", _) => {
                    let is_chosen = |it: &NodeRef<Node>| {
                        it.value()
                            .as_element()
                            .is_some_and(|it| it.attr("selected").is_some() && it.attr("disabled").is_none())
                    };
                    node.descendants().filter(is_chosen).map(text_of).collect::<Vec<_>>().join("\n")
                }
                _ => return false,
            };
        self.builder.end_label();
        self.builder.lines(&entered, style | Style::ENTERED);
        if entered.trim().is_empty() {
            self.builder.unfilled(style);
        }
        if !entered.trim().is_empty() || element.name() == "textarea" || !self.in_data_table() {
            self.builder.end_paragraph();
        }
        true
    }

    fn close(&mut self, node: NodeRef<Node>) {
        let Node::Element(element) = node.value() else { return };
        self.looks.pop();
        self.facts.close(node, self.builder.written());
        if breaks_page(element, "break-after") {
            self.page_breaks.push(self.builder.written().len());
        }
        match element.name() {
            "table" => {
                self.tables.pop();
                self.builder.end_table();
            }
            "td" | "th" if self.in_data_table() => {
                (1..merge(element, "colspan")).for_each(|_| self.builder.cell())
            }
            "tr" => {
                if self.in_data_table() {
                    self.cells_from_above();
                }
                self.merged.iter_mut().skip(self.column).for_each(|rows| *rows = rows.saturating_sub(1));
            }
            "ol" | "ul" => {
                self.lists.pop();
                self.builder.end_paragraph();
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "legend" | "summary" | "li" | "dt" | "dd" => {
                self.builder.end_paragraph()
            }
            _ if is_quoted_mail(element) => {
                self.builder.end_paragraph();
                self.builder.quoted -= 1;
            }
            name if BLOCKS.contains(&name) => self.builder.end_paragraph(),
            _ => {}
        }
    }
}

/// Whether an element holds the message that an e-mail replies to, as mail programs mark it.
fn is_quoted_mail(element: &Element) -> bool {
    element.name() == "blockquote"
        && (element.attr("type") == Some("cite") || element.classes().any(|class| class.ends_with("_quote")))
}

fn breaks_page(element: &Element, property: &str) -> bool {
    let style =
        element.attr("style").filter(|it| it.contains(['k', 'K'])).unwrap_or_default().to_ascii_lowercase();
    let value = style.split_once(property).map(|(_, rest)| rest.trim_start_matches([':', ' ']));
    value.is_some_and(|it| it.starts_with("always") || it.starts_with("page"))
}

fn merge(element: &Element, attribute: &str) -> usize {
    element.attr(attribute).and_then(|it| it.trim().parse().ok()).unwrap_or(1).clamp(1, WIDEST_MERGE)
}

fn list_number(count: usize, style: char) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let number = match style.to_ascii_lowercase() {
        'a' if count <= 26 => char::from(b'a' + count as u8 - 1).to_string(),
        'i' if count < 40 => "x".repeat(count / 10) + UNITS[count % 10],
        _ => count.to_string(),
    };
    format!("{}.", if style.is_ascii_uppercase() { number.to_uppercase() } else { number })
}
