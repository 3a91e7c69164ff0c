//! How the register's terms are put to people, in the terminal and in the browser alike.

use affiant_declarations::{Holder, RowData, flat};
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
        "deferred" => "refers to another return",
        "unparsed" => "not understood",
        "misread" => "flagged as misread",
        "words_left_out" => "some words are in no row",
        "attachment" => "an attachment could not be opened",
        other => return spaced(other),
    }
    .to_owned()
}

/// With a capital first letter.
pub fn capital(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Whose an interest is.
pub fn holder(holder: Holder) -> String {
    spaced(if holder == Holder::Declarant { "declarant" } else { holder.as_str() })
}

/// The name of a field that a reviewer can change.
pub fn field(name: &str) -> String {
    capital(&spaced(match name {
        "outcome" => "the form gives",
        "reason" => "why",
        "interest_type" => "type",
        "percent" => "percentage",
        "declared_on" => "signed",
        "email" => "e-mail",
        "heading" => "section",
        "quote" => "place",
        other => other,
    }))
}

/// An outcome, with its reason if that is known.
pub fn outcome(outcome: &str, why: Option<&str>) -> String {
    let what = match outcome {
        "EXTRACTED" => return "a named interest".to_owned(),
        "NIL_DECLARED" => return "nothing to declare".to_owned(),
        "AMBIGUOUS" => "an unclear answer",
        _ => "no answer",
    };
    why.map_or(what.to_owned(), |why| format!("{what} ({})", reason(why)))
}

/// What a row says, on one line.
pub fn row(row: &RowData) -> String {
    let said = row.entity.clone().unwrap_or_else(|| outcome(row.outcome.as_str(), row.reason.as_deref()));
    let facts =
        [row.interest_type.map(|it| spaced(it.as_str())), row.holder.map(holder), Some(flat::figures(row))];
    let facts: Vec<String> = facts.into_iter().flatten().filter(|it| !it.is_empty()).collect();
    if facts.is_empty() { said } else { format!("{said} ({})", facts.join(", ")) }
}

/// A message without any advice that is about the command line.
pub fn without_flags(message: &str) -> String {
    let is_for_terminal = |part: &str| {
        part.contains("`affiant ")
            || part.match_indices("--").any(|(at, _)| {
                part[at + 2..].starts_with(char::is_lowercase) && !part[..at].ends_with(char::is_alphanumeric)
            })
    };
    let sentence = |it: &str| it.split("; ").filter(|it| !is_for_terminal(it)).collect::<Vec<_>>().join("; ");
    let kept: Vec<String> = message.split(". ").map(sentence).filter(|it| !it.is_empty()).collect();
    if kept.is_empty() {
        "this server is not set up for that; ask whoever runs it".to_owned()
    } else {
        kept.join(". ")
    }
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
