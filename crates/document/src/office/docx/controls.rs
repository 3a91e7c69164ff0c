//! What content controls and legacy form fields hold.

use crate::office::xml::Element;

/// Word's own prompts, which other programs keep as text without marking them as placeholders.
const PROMPTS: [&str; 8] = [
    "click or tap here to enter text",
    "click here to enter text",
    "click or tap to enter a date",
    "click here to enter a date",
    "choose an item",
    "please select",
    "select",
    "choose",
];

pub(super) enum Control {
    Box(bool),
    Unanswered,
    Answer,
    /// It only groups or locks a part of the printed form.
    Wrapper,
}

fn is_prompt(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    PROMPTS.iter().any(|prompt| prompt.eq_ignore_ascii_case(text))
}

/// What an `sdt` element is.
pub(super) fn control(sdt: &Element) -> Control {
    let (Some(properties), Some(content)) = (sdt.child("sdtPr"), sdt.child("sdtContent")) else {
        return Control::Wrapper;
    };
    let shown: String = content.descendants().filter(|it| it.name == "t").map(Element::all_text).collect();
    if let Some(checkbox) = properties.child("checkbox") {
        return Control::Box(checkbox.switch("checked") == Some(true) || shown.contains(['☒', '☑']));
    }
    let groups = ["group", "docPartObj", "repeatingSection", "repeatingSectionItem"];
    let is_group = groups.iter().any(|name| properties.child(name).is_some());
    let holds_form = content.descendants().any(|it| matches!(it.name.as_str(), "sdt" | "tr"));
    let is_locked = matches!(properties.value("lock"), Some("contentLocked" | "sdtContentLocked"));
    if is_group || holds_form {
        Control::Wrapper
    } else if properties.switch("showingPlcHdr") == Some(true) || is_prompt(&shown) {
        Control::Unanswered
    } else if is_locked {
        Control::Wrapper
    } else {
        Control::Answer
    }
}

/// Whether an element is a content control for an answer, with nothing at all in it.
pub(super) fn is_emptied(element: &Element) -> bool {
    element.name == "sdt"
        && is_bare(element)
        && matches!(control(element), Control::Answer | Control::Unanswered)
}

/// Whether an element holds no text, symbol, field or picture.
pub(super) fn is_bare(element: &Element) -> bool {
    element.descendants().all(|it| match it.name.as_str() {
        "t" => it.all_text().trim().is_empty(),
        name => !matches!(name, "sym" | "ffData" | "drawing" | "pict" | "object"),
    })
}

/// A field that has begun and not ended.
pub(super) struct OpenField<'a> {
    /// Its `ffData`, if it is a form field.
    data: Option<&'a Element>,
    /// Whether its code is over and its result has begun.
    pub(super) in_result: bool,
    /// Where the document's text ended when it began.
    start: usize,
}

impl<'a> OpenField<'a> {
    pub(super) fn new(begin: &'a Element, start: usize) -> Self {
        Self { data: begin.child("ffData"), in_result: false, start }
    }

    /// Whether it is a text field or a list that wrote nothing, given where the document's text now ends.
    pub(super) fn is_unfilled(&self, end: usize) -> bool {
        self.start == end && self.data.is_some_and(|it| it.child("checkBox").is_none())
    }

    pub(super) fn ticked(&self) -> Option<bool> {
        let checkbox = self.data?.child("checkBox")?;
        Some(checkbox.switch("checked").or(checkbox.switch("default")).unwrap_or(false))
    }

    /// The entry that a drop-down list shows, unless that is a prompt.
    pub(super) fn chosen(&self) -> Option<&'a str> {
        let list = self.data?.child("ddList")?;
        let index = list.value("result").or(list.value("default")).map_or(Some(0), |it| it.parse().ok())?;
        list.all("listEntry").nth(index)?.attribute("val").filter(|entry| !is_prompt(entry))
    }

    pub(super) fn is_form_field(&self) -> bool {
        self.data.is_some()
    }

    /// Whether a list shows what it did when the form was made.
    pub(super) fn is_untouched(&self) -> bool {
        let list = self.data.and_then(|it| it.child("ddList"));
        list.is_some_and(|it| it.value("result").is_none_or(|own| Some(own) == it.value("default")))
    }

    /// Whether text at this point is shown. A box or a list is shown from its data.
    pub(super) fn shows_text(&self) -> bool {
        let is_drawn = self.data.is_some_and(|it| it.child("checkBox").or(it.child("ddList")).is_some());
        self.in_result && !is_drawn
    }

    /// Whether a person typed this text, which the form's own default is not.
    pub(super) fn was_typed(&self, text: &str) -> bool {
        let default = |data: &'a Element| data.child("textInput")?.value("default");
        self.data.is_some_and(|data| default(data) != Some(text))
    }
}
