//! A filled form as a tree.

use crate::model::Style;
use crate::office::xml::Element;

/// Styled stretches that make one paragraph.
pub(super) type RichLine = Vec<(String, Style)>;

/// Printed text.
#[derive(Default)]
pub(super) struct Print {
    pub(super) lines: Vec<RichLine>,
    /// In points.
    pub(super) size: f32,
}

/// A part of the filled form.
pub(super) struct Node<'a> {
    pub(super) template: &'a Element,
    /// The names of the subforms round it and its own, joined by dots.
    pub(super) path: String,
    pub(super) is_hidden: bool,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Group(Vec<Node<'a>>),
    Text(Print),
    Button(Print),
    Entry { caption: Print, value: String, is_entered: bool },
    Tick { caption: Print, is_on: bool, is_entered: bool },
}

impl Node<'_> {
    /// Whether a person filled in any of it.
    pub(super) fn is_answered(&self) -> bool {
        match &self.content {
            Content::Group(children) => children.iter().any(Node::is_answered),
            Content::Entry { is_entered, .. } | Content::Tick { is_entered, .. } => *is_entered,
            Content::Text(_) | Content::Button(_) => false,
        }
    }
}
