//! How an element looks, from its tag, attributes and the page's simple style rules.

use rustc_hash::FxHashMap;
use scraper::node::Element;

use crate::model::Style;
use crate::ticks::may_be_empty_box;

/// Class names that common style sheets give these meanings.
const HIDING: [&str; 6] = ["hidden", "d-none", "sr-only", "visually-hidden", "invisible", "hide"];
const MUTED: [&str; 9] =
    ["muted", "text-muted", "small", "hint", "help", "help-text", "form-text", "guidance", "govuk-hint"];

/// The declarations of rules whose selector is one class or id, by that selector.
#[derive(Default)]
pub(super) struct StyleSheet(FxHashMap<String, String>);

impl StyleSheet {
    pub(super) fn add(&mut self, css: &str) {
        // Rules inside `@media` apply only sometimes, so only the top level counts.
        let (mut depth, mut start, mut selectors) = (0_usize, 0, "");
        for (at, brace) in css.match_indices(['{', '}']) {
            if brace == "{" {
                (depth, selectors) = (depth + 1, &css[start..at]);
            } else {
                for selector in selectors
                    .split(',')
                    .map(str::trim)
                    .filter(|it| depth == 1 && !it.contains([' ', ':', '>']))
                {
                    if let Some(mark) = selector.find(['.', '#']) {
                        self.0.entry(selector[mark..].to_owned()).or_default().extend([&css[start..at], ";"]);
                    }
                }
                (depth, selectors) = (depth.saturating_sub(1), "");
            }
            start = at + 1;
        }
    }
}

/// What an element passes on to its contents.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Look {
    pub(super) style: Style,
    white: bool,
    backed: bool,
    /// Whether the text is of a colour that shows on black.
    light: bool,
    on_black: bool,
    /// A dark page has light text, even where the rule that says so is not understood.
    is_page: bool,
    /// The font, where it is one of pictures.
    pub(super) symbols: Option<&'static str>,
    /// A list's bullet, where it could be a tick box.
    pub(super) bullet: Option<char>,
    /// These two are the element's own, and not passed on.
    pub(super) is_raised: bool,
    pub(super) is_box: bool,
}

impl Look {
    /// The style of text with this look. White text is hidden unless something colours the page behind it.
    pub(super) fn shown(self) -> Style {
        let mut style = self.style;
        style.set(Style::HIDDEN, style.contains(Style::HIDDEN) || self.white && !self.backed);
        style.set(Style::REDACTED, self.on_black && !self.light);
        style
    }

    pub(super) fn inside(mut self, element: &Element, sheet: &StyleSheet) -> Look {
        self.is_page = !matches!(element.name(), "span" | "font" | "mark" | "p" | "td" | "b" | "i" | "u");
        self.is_raised = element.name() == "sup";
        // An empty element that a style sheet or an icon font draws as a box.
        let own = element.attr("style").unwrap_or_default();
        self.is_box = matches!(element.name(), "span" | "i")
            && (own.contains("border") && own.contains("width") && own.contains("height")
                || element.classes().any(|it| {
                    ["box", "square", "circle", "radio", "unchecked"]
                        .iter()
                        .any(|name| it.ends_with(name) || it.contains(&format!("{name}-o")))
                }));
        self.style |= match element.name() {
            "b" | "strong" => Style::BOLD,
            "i" | "em" => Style::ITALIC,
            "small" => Style::SMALL,
            "u" | "mark" => Style::MARKED,
            "s" | "del" | "strike" => Style::STRUCK,
            _ => Style::empty(),
        };
        for (name, value) in element.attrs() {
            match name {
                "hidden" => self.style |= Style::HIDDEN,
                "color" => self.declare("color", value),
                "face" => self.declare("font-family", value),
                "bgcolor" => self.declare("background", value),
                "id" if !sheet.0.is_empty() => {
                    self.apply(sheet.0.get(&format!("#{value}")).map_or("", String::as_str))
                }
                _ => {}
            }
        }
        for class in element.attr("class").unwrap_or_default().split_whitespace() {
            match sheet.0.get(&format!(".{class}")) {
                Some(rules) if class != "sr-only" => self.apply(rules),
                _ if HIDING.contains(&class) => self.style |= Style::HIDDEN,
                _ => {}
            }
            if MUTED.contains(&class) {
                self.style |= Style::SMALL;
            }
        }
        self.apply(element.attr("style").unwrap_or_default());
        self
    }

    pub(super) fn apply(&mut self, declarations: &str) {
        for (property, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
            self.declare(&property.trim().to_ascii_lowercase(), value);
        }
    }

    fn declare(&mut self, property: &str, value: &str) {
        let value = value.to_ascii_lowercase().replace("!important", "").replace(' ', "");
        let value = value.trim();
        let is_white = matches!(value, "white" | "#fff" | "#ffffff" | "rgb(255,255,255)" | "transparent");
        let is_black = matches!(value, "black" | "#000" | "#000000" | "rgb(0,0,0)" | "windowtext");
        let size = value.trim_end_matches(char::is_alphabetic).parse::<f32>().ok();
        let is_absolute = value.ends_with("px") || value.ends_with("pt");
        match property {
            "display" if value == "none" => self.style |= Style::HIDDEN,
            "visibility" if value == "hidden" => self.style |= Style::HIDDEN,
            "opacity" if size.is_some_and(|it| it < 0.05) => self.style |= Style::HIDDEN,
            "font-size" if size.is_some_and(|it| it == 0.0 || (it < 3.0 && is_absolute)) => {
                self.style |= Style::HIDDEN
            }
            "left" | "top" | "text-indent" if size.is_some_and(|it| it < -900.0) => {
                self.style |= Style::HIDDEN
            }
            "color" => (self.white, self.light) = (is_white, !is_black),
            "vertical-align" => {
                self.is_raised |=
                    matches!(value, "super" | "top" | "text-top") || size.is_some_and(|it| it > 0.0)
            }
            "top" => self.is_raised |= size.is_some_and(|it| it < 0.0),
            "bottom" => self.is_raised |= size.is_some_and(|it| it > 0.0),
            "font-family" => {
                self.symbols = ["Wingdings 2", "Wingdings", "Webdings"]
                    .into_iter()
                    .find(|it| value.contains(&it.to_ascii_lowercase().replace(' ', "")))
            }
            "list-style" | "list-style-type" => self.bullet = value.chars().find(|&c| may_be_empty_box(c)),
            "background" | "background-color" | "background-image" => {
                self.backed = !is_white && value != "none";
                self.on_black = is_black && !self.is_page;
            }
            "font-weight" if value == "bold" || size.is_some_and(|it| it >= 600.0) => {
                self.style |= Style::BOLD
            }
            "font-style" if value == "italic" => self.style |= Style::ITALIC,
            "text-decoration" | "text-decoration-line" if value.contains("line-through") => {
                self.style |= Style::STRUCK
            }
            "text-decoration" if value.contains("underline") => self.style |= Style::MARKED,
            _ => {}
        }
    }
}
