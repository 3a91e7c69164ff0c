//! Questions about a node of a parsed page.

use ego_tree::NodeRef;
use scraper::{ElementRef, Node};

pub(super) fn is(node: NodeRef<Node>, names: &[&str]) -> bool {
    node.value().as_element().is_some_and(|element| names.contains(&element.name()))
}

pub(super) fn text_of(node: NodeRef<Node>) -> String {
    ElementRef::wrap(node).map(|element| element.text().collect()).unwrap_or_default()
}
