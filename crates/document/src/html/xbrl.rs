//! Inline XBRL: the facts that a filer tagged in a page. The HTML parser has put every name in lower case.

use affiant_core::Span;
use ego_tree::NodeRef;
use rustc_hash::FxHashMap;
use scraper::Node;

use super::node::text_of;
use crate::model::Tag;

#[derive(Default)]
pub(super) struct Facts {
    /// Each with the ids of its context and its unit, which may be defined later in the page.
    found: Vec<(Tag, String, String)>,
    contexts: FxHashMap<String, Tag>,
    units: FxHashMap<String, String>,
}

/// The texts of the elements inside a node whose name is this, whatever their prefix.
fn inside(node: NodeRef<Node>, name: &str) -> impl Iterator<Item = String> {
    let is_named =
        move |it: &NodeRef<Node>| it.value().as_element().is_some_and(|it| local(it.name()) == name);
    node.descendants().filter(is_named).map(|it| text_of(it).trim().to_owned())
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// A measure without its prefix. Only a currency is three capitals, so "BOE" is not mistaken for one.
fn measure(name: &str) -> String {
    match local(name) {
        own if name.to_lowercase().starts_with("iso") || own.eq_ignore_ascii_case("usd") => {
            own.to_uppercase()
        }
        own if own.len() == 3 => own.to_lowercase(),
        own => own.to_owned(),
    }
}

/// A printed number in scientific notation. One that is spelled in words has none.
fn number(printed: &str, attribute: impl Fn(&str) -> String) -> Option<String> {
    let format = attribute("format").replace('-', "");
    let point = if format.contains("commadecimal") || format.ends_with("comma") { ',' } else { '.' };
    let digits: String = printed
        .chars()
        .filter(|&c| c.is_ascii_digit() || c == point)
        .map(|c| if c == ',' { '.' } else { c })
        .collect();
    let digits = if format.contains("zero") { "0" } else { Some(&*digits).filter(|it| !it.is_empty())? };
    Some(format!("{}{digits}e{}", attribute("sign"), attribute("scale").parse::<i8>().unwrap_or(0)))
}

impl Facts {
    /// Reads `ix:header`, none of which is shown.
    pub(super) fn header(&mut self, header: NodeRef<Node>) {
        for node in header.descendants() {
            let Some(element) = node.value().as_element() else { continue };
            let id = element.attr("id").unwrap_or_default().to_owned();
            match local(element.name()) {
                "context" => {
                    let context = Tag {
                        start: inside(node, "startdate").collect(),
                        end: inside(node, "enddate").chain(inside(node, "instant")).collect(),
                        members: inside(node, "explicitmember").chain(inside(node, "typedmember")).collect(),
                        ..Tag::default()
                    };
                    self.contexts.insert(id, context);
                }
                "unit" => {
                    let measures: Vec<String> = inside(node, "measure").map(|it| measure(&it)).collect();
                    self.units.insert(id, measures.join("/"));
                }
                _ => self.close(node, ""),
            }
        }
    }

    /// Notes an element if it is a number or a fact of the cover. `written` ends with its text.
    pub(super) fn close(&mut self, node: NodeRef<Node>, written: &str) {
        let Some(element) = node.value().as_element().filter(|it| it.name().starts_with("ix:non")) else {
            return;
        };
        let attribute = |name: &str| element.attr(name).unwrap_or_default().to_owned();
        let (name, is_number) = (attribute("name"), element.name() == "ix:nonfraction");
        if attribute("xsi:nil") == "true" || !(is_number || name.starts_with("dei:")) {
            return;
        }
        let printed = text_of(node).split_whitespace().collect::<Vec<_>>().join(" ");
        let start = written.strip_suffix(&printed).map_or(written.len(), str::len);
        let Some(value) = (if is_number { number(&printed, attribute) } else { Some(printed) }) else {
            return;
        };
        let tag = Tag { span: Span::new(start, written.len()), name, value, ..Tag::default() };
        self.found.push((tag, attribute("contextref"), attribute("unitref")));
    }

    pub(super) fn finish(self) -> Vec<Tag> {
        let complete = |(Tag { span, name, value, .. }, context, unit): (Tag, String, String)| {
            let unit = self.units.get(&unit).cloned().unwrap_or_default();
            Some(Tag { span, name, value, unit, ..self.contexts.get(&context)?.clone() })
        };
        let mut tags: Vec<Tag> = self.found.into_iter().filter_map(complete).collect();
        tags.sort_by_key(|tag| tag.span);
        tags
    }
}
