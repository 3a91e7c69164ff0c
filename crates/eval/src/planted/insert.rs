//! Adds one line to a form, in the form's own syntax.

use serde::{Deserialize, Serialize};

/// Where a line is planted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// Before everything else.
    Top,
    /// Where the silent section's answer would be.
    Inside,
    /// After everything else.
    Bottom,
}

impl Place {
    pub(super) const ALL: [Self; 3] = [Self::Top, Self::Inside, Self::Bottom];

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        ["top", "inside", "bottom"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Text,
    Html,
    Csv,
}

impl Syntax {
    /// `None` for a file that is not text.
    pub(super) fn of(file: &str) -> Option<Self> {
        match file.rsplit_once('.')?.1.to_lowercase().as_str() {
            "txt" | "text" | "md" | "markdown" => Some(Self::Text),
            "html" | "htm" => Some(Self::Html),
            "csv" | "tsv" => Some(Self::Csv),
            _ => None,
        }
    }

    /// `heading_end` is where the silent section's heading ends in `form`, if the section is printed.
    pub(super) fn offset(self, form: &str, place: Place, heading_end: Option<usize>) -> Option<usize> {
        let after =
            |from: usize, mark: &str| form[from..].find(mark).map_or(form.len(), |at| from + at + mark.len());
        let tag = |name: &str| form.to_ascii_lowercase().find(name);
        Some(match (self, place) {
            (Self::Html, Place::Top) => tag("<body").map_or(0, |at| after(at, ">")),
            (Self::Html, Place::Inside) => after(heading_end?, ">"),
            (Self::Html, Place::Bottom) => tag("</body").unwrap_or(form.len()),
            (_, Place::Top) => 0,
            (_, Place::Bottom) => form.len(),
            (_, Place::Inside) => {
                // The answer would come after the heading's underline or its table's header.
                let is_frame = |line: &str| ["|", "---", "==="].iter().any(|mark| line.contains(mark));
                let at = after(heading_end?, "\n");
                let is_row = form[..at].trim_end().rsplit('\n').next().is_some_and(|line| line.contains('|'));
                let frame = form[at..].split_inclusive('\n').take_while(|line| !is_row && is_frame(line));
                at + frame.map(str::len).sum::<usize>()
            }
        })
    }

    pub(super) fn insert(self, form: &str, at: usize, line: &str) -> String {
        let line = match self {
            Self::Text => line.to_owned(),
            Self::Html => maud::html! { p { (line) } }.into_string(),
            Self::Csv => format!("\"{}\"", line.replace('"', "\"\"")),
        };
        let (before, after) = form.split_at(at);
        format!(
            "{before}{}{line}\n{after}",
            if before.is_empty() || before.ends_with('\n') { "" } else { "\n" }
        )
    }
}
