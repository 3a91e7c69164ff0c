//! What an element of a Word document takes from those around it.

use super::controls::{self, Control};
use crate::model::Style;
use crate::office::xml::Element;

#[derive(Clone, Copy, Default)]
pub(super) struct Inherited<'a> {
    pub(super) style: Style,
    pub(super) paragraph_style: Option<&'a str>,
    pub(super) is_shaded: bool,
    pub(super) is_on_black: bool,
    pub(super) in_cell: bool,
    pub(super) is_in_margin: bool,
    /// Inside a content control that still shows its placeholder.
    pub(super) is_unanswered: bool,
    /// The state of a tick-box control that encloses whole paragraphs or cells.
    pub(super) ticked: Option<bool>,
}

impl Inherited<'_> {
    pub(super) fn with(self, style: Style) -> Self {
        Self { style: self.style | style, ..self }
    }

    /// What a wrapper's children inherit.
    pub(super) fn inside(self, element: &Element) -> Self {
        match element.name.as_str() {
            "del" | "moveFrom" => self.with(Style::STRUCK),
            "sdt" => match controls::control(element) {
                Control::Box(ticked) => Self { ticked: Some(ticked), ..self },
                Control::Unanswered => Self { is_unanswered: true, ..self },
                Control::Answer => self.with(Style::ENTERED),
                Control::Wrapper => self,
            },
            _ => self,
        }
    }
}
