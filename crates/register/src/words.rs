//! How the register's terms are put to people, in the terminal and in the browser alike.

use crate::{Cell, Likeness, Shift, Status};

/// A name from JSON with spaces for its underscores.
pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// Why a section gives no clear answer.
pub fn reason(code: &str) -> String {
    match code {
        "blank" => "left blank",
        "missing" => "not on the form",
        "family_only" => "relatives only",
        "unnamed" => "no name given",
        "unparsed" => "not understood",
        "misread" => "flagged as misread",
        "words_left_out" => "some words are in no row",
        "attachment" => "an attachment or covering message is not searched",
        other => return spaced(other),
    }
    .to_owned()
}

/// Such as "3 files".
pub fn counted(count: impl ToString, one: &str, many: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().flat_map(str::from_utf8).collect();
    format!("{} {}", groups.join(","), if digits == "1" { one } else { many })
}

/// Such as "3 files are yet to be read.", if any are.
pub fn waiting(count: i64) -> Option<String> {
    (count > 0).then(|| format!("{} yet to be read.", counted(count, "file is", "files are")))
}

impl Cell {
    /// The reasons why it could hide a name.
    pub fn holes(&self) -> impl Iterator<Item = &String> {
        self.unanswered.iter().chain(&self.unclear)
    }
}

impl Status {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Open => "to review",
            Self::Reopened => "reopened",
            Self::Flagged => "misread",
            Self::Reviewed => "reviewed",
            Self::Stored => "stored",
        }
    }
}

impl Likeness {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "same name",
            Self::Contains => "part of the name",
            Self::Near => "near spelling",
        }
    }
}

impl Shift {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Added => "new",
            Self::FirstStated => "first stated",
            Self::NoLongerListed => "no longer listed",
            Self::NotKnown => "not known, as no clear answer is given",
            Self::Changed => "changed",
            Self::NowUnanswered => "now unanswered",
            Self::NowNil => "now nil",
        }
    }
}
