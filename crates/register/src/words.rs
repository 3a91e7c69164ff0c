//! How the register's terms are put to people, in the terminal and in the browser alike.

use serde::Serialize;

/// The name that a variant has in JSON and in the store.
pub fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|it| it.as_str().map(str::to_owned)).unwrap_or_default()
}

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
