//! XML as a small tree. Names lose their prefixes, which differ between producers.

use std::borrow::Cow;
use std::str::FromStr;

use affiant_core::Error;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::errors::damaged;
use crate::limits::{DEEPEST_XML, MOST_XML_NODES, exceeded};

/// An element, or with no name a piece of text.
#[derive(Clone, Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn new(tag: &BytesStart) -> Self {
        let mut attributes = tag.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok).filter_map(|it| {
            let value = it.normalized_value(XmlVersion::Implicit1_0).ok()?;
            Some((local(it.key.as_ref()), value.into_owned()))
        });
        Self { name: local(tag.name().as_ref()), attributes: attributes.collect(), ..Self::default() }
    }

    /// An element that was not parsed, but stands for what another format says.
    pub(crate) fn named(name: &str, children: impl IntoIterator<Item = Element>) -> Self {
        Self { name: name.to_owned(), children: children.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn text(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// An element with no children, and a `val`.
    pub(crate) fn property(name: &str, value: impl ToString) -> Self {
        Self::named(name, []).with("val", value)
    }

    pub(crate) fn with(mut self, attribute: &str, value: impl ToString) -> Self {
        self.attributes.push((attribute.to_owned(), value.to_string()));
        self
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn number<T: FromStr>(&self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.parse().ok()
    }

    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |it| it.name == name)
    }

    pub(crate) fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|it| it.name == name)
    }

    /// The `val` attribute of a child, which is how Office writes a property.
    pub(crate) fn value(&self, child: &str) -> Option<&str> {
        self.child(child)?.attribute("val")
    }

    /// A property that is on by being there, unless its value says otherwise.
    pub(crate) fn switch(&self, child: &str) -> Option<bool> {
        Some(!matches!(self.child(child)?.attribute("val"), Some("0" | "false" | "off")))
    }

    /// The element and all inside it, in order.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            stack.extend(next.children.iter().rev());
            Some(next)
        })
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Element> {
        self.descendants().find(|it| it.name == name)
    }

    pub(crate) fn all_text(&self) -> String {
        self.descendants().map(|it| it.text.as_str()).collect()
    }
}

fn local(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_owned()
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The root element.
pub(crate) fn parse(bytes: &[u8]) -> Result<Element, Error> {
    let source = decode(bytes);
    let mut reader = Reader::from_str(&source);
    let mut open: Vec<Element> = Vec::new();
    let text = |text: String| Element { text, ..Element::default() };
    for _ in 0..MOST_XML_NODES {
        let node = loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(_) if open.len() == DEEPEST_XML => {
                    return Err(exceeded(format_args!("its XML is nested more than {DEEPEST_XML} deep")));
                }
                Event::Start(tag) => open.push(Element::new(&tag)),
                Event::End(_) => break open.pop().unwrap_or_default(),
                Event::Empty(tag) => break Element::new(&tag),
                Event::Text(it) if !open.is_empty() => break text(it.xml10_content().into_owned()),
                Event::CData(it) => break text(it.xml10_content().into_owned()),
                Event::GeneralRef(it) => {
                    let named = || resolve_predefined_entity(&it).unwrap_or_default().to_owned();
                    break text(it.resolve_char_ref().ok().flatten().map_or_else(named, String::from));
                }
                Event::Eof => return Err(damaged("its XML is cut short")),
                _ => {}
            }
        };
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => return Ok(node),
        }
    }
    Err(exceeded(format_args!("its XML has more than {MOST_XML_NODES} elements")))
}

/// Visits the elements of these names, without their children, in XML that is too large for a tree.
pub(crate) fn scan(bytes: &[u8], names: &[&str], mut visit: impl FnMut(Element)) -> Result<(), Error> {
    let source = decode(bytes);
    let mut reader = Reader::from_str(&source);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) if names.contains(&tag.local_name().as_ref()) => {
                visit(Element::new(&tag))
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
