//! The text of captions, labels and values, which is plain or a little XHTML.

use super::length::measure;
use super::node::{Print, RichLine};
use crate::model::Style;
use crate::office::xml::Element;

/// In points.
pub(super) const USUAL_SIZE: f32 = 10.0;

/// What a `draw` or `caption` prints. `outer` lends its font if it has none.
pub(super) fn print(element: &Element, outer: &Element) -> Print {
    let font = element.child("font").or(outer.child("font"));
    let is = |name, value| font.and_then(|it| it.attribute(name)) == Some(value);
    let mut style = Style::empty();
    style.set(Style::BOLD, is("weight", "bold"));
    style.set(Style::ITALIC, is("posture", "italic"));
    let size = font.and_then(|it| measure(it, "size")).unwrap_or(USUAL_SIZE);
    Print { lines: element.child("value").map(|value| lines(value, style)).unwrap_or_default(), size }
}

/// A value without its styles, with a line for each paragraph.
pub(super) fn plain(value: &Element) -> String {
    let text = |line: RichLine| line.into_iter().map(|run| run.0).collect::<String>().trim().to_owned();
    lines(value, Style::empty()).into_iter().map(text).collect::<Vec<_>>().join("\n")
}

fn lines(value: &Element, style: Style) -> Vec<RichLine> {
    let mut lines = vec![RichLine::new()];
    gather(value, style, false, &mut lines);
    lines.retain(|line| line.iter().any(|run| !run.0.trim().is_empty()));
    lines
}

fn gather(element: &Element, mut style: Style, is_html: bool, lines: &mut Vec<RichLine>) {
    let name = element.name.as_str();
    if name.is_empty() {
        let is_break = |c| c == '\u{2029}' || (!is_html && matches!(c, '\n' | '\r' | '\u{2028}'));
        for (at, text) in element.text.split(is_break).enumerate() {
            lines.extend((at > 0).then(RichLine::new));
            lines.last_mut().into_iter().for_each(|line| line.push((text.to_owned(), style)));
        }
    }
    if name == "image" || element.attribute("contentType").is_some_and(|it| it.starts_with("image/")) {
        return;
    }
    style |= match name {
        "b" => Style::BOLD,
        "i" => Style::ITALIC,
        _ => Style::empty(),
    };
    for rule in element.attribute("style").unwrap_or_default().split(';') {
        match rule.split_once(':').map(|(property, value)| (property.trim(), value.trim())) {
            Some(("font-weight", value)) => style.set(Style::BOLD, value == "bold"),
            Some(("font-style", value)) => style.set(Style::ITALIC, value == "italic"),
            Some(("text-decoration", value)) => style.set(Style::STRUCK, value.contains("line-through")),
            _ => {}
        }
    }
    element.children.iter().for_each(|child| gather(child, style, is_html || name == "body", lines));
    if matches!(name, "p" | "br" | "li" | "value") {
        lines.push(RichLine::new());
    }
}
