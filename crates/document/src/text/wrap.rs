//! Whether a line carries on the one before it.

use super::marker::marker;
use crate::pairs::arrow;
use crate::ticks;

/// No sentence, name or heading ends with one of these.
const OPEN_ENDS: [&str; 44] = [
    "a", "an", "the", "of", "in", "at", "to", "for", "with", "by", "from", "and", "or", "nor", "as", "on",
    "my", "our", "your", "his", "her", "their", "is", "are", "am", "was", "has", "have", "that", "which",
    "who", "any", "i", "but", "about", "worth", "between", "than", "under", "over", "its", "de", "also",
    "not",
];
const SHORT_ANSWERS: [&str; 14] = [
    "none", "nil", "n/a", "na", "no", "yes", "nothing", "not", "tbc", "tba", "tbd", "see", "nope", "pending",
];
const OPENERS: [&str; 10] = ["i", "i'm", "i’m", "i've", "i’ve", "my", "we", "please", "he", "she"];

fn is_legal_form(word: &str) -> bool {
    affiant_core::name::is_closing_form(bare(word))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

fn among(word: &str, list: &[&str]) -> bool {
    let word = bare(word);
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

fn last_word(line: &str) -> &str {
    line.split_whitespace().next_back().unwrap_or_default()
}

fn has_open_bracket(line: &str) -> bool {
    line.rfind('(').is_some_and(|open| !line[open..].contains(')'))
}

/// Whether the line stops where no phrase can.
fn ends_open(line: &str) -> bool {
    let last = last_word(line);
    let is_word = last.chars().all(char::is_alphabetic)
        && (last.len() > 1 || last == "a" || (last == "I" && line.len() > 20));
    (is_word && among(last, &OPEN_ENDS))
        || last == "&"
        || has_open_bracket(line)
        || (last.len() > 2 && last.ends_with('-') && !last.ends_with("--"))
}

fn is_short_answer(line: &str) -> bool {
    among(first_word(line), &SHORT_ANSWERS) && line.split_whitespace().nth(4).is_none()
}

fn has_label(line: &str) -> bool {
    // A chat's line opens with its date and time.
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let unbracketed = line.split_once('(').zip(line.split_once("):")).is_some_and(|((head, _), _)| {
        head.split_whitespace().nth(8).is_none() && head.starts_with(char::is_uppercase)
    });
    let is_label = |(label, rest): (&str, &str)| {
        let is_short = label.split_whitespace().nth(5).is_none();
        let is_one_phrase = !label.trim_end_matches(['.', ' ']).contains(". ") && !label.contains(',');
        is_short && is_one_phrase && !rest.starts_with(|c: char| c.is_ascii_digit() || c == '/')
    };
    unbracketed || line.contains("....") || line.split_once(':').is_some_and(is_label)
}

/// What is known of the room that the earlier line had.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Room {
    /// The next line's first word would not have fitted on it.
    pub(crate) full: bool,
    /// The next line is indented under it, as under a bullet or a label.
    pub(crate) hanging: bool,
}

/// Whether `next` carries on `before` in running text.
pub(crate) fn continues(before: &str, next: &str, room: Room) -> bool {
    let (first, last) = (first_word(next), last_word(before));
    let words = before.split_whitespace().count();
    // "… in band" and then "A."
    if words > 4
        && first.len() <= 3
        && among(last, &["band", "category", "class", "code", "tier"])
        && last.ends_with(char::is_alphabetic)
        && marker(before).is_none_or(|_| words > 8)
        && (room.full || first == next)
    {
        return true;
    }
    if ticks::starts(next)
        || (marker(next)
            .is_some_and(|it| it.closer != ' ' || !it.word.is_empty() || marker(before).is_some())
            && !(room.full && ends_open(before)))
    {
        return false;
    }
    // A heading may end in a preposition: "Boards I sit on".
    let is_stranded = among(
        last,
        &["on", "for", "with", "in", "to", "from", "at", "any", "have", "by", "about", "is", "are"],
    ) && words < 12
        && (!before.contains([',', '\n']) || last == "any")
        && !has_open_bracket(before)
        && first.starts_with(char::is_uppercase)
        && (!room.full && !room.hanging
            || among(first, &OPENERS)
            || last == "any"
            || marker(before).is_some()
                && words < 9
                && !before.split_whitespace().nth(1).is_some_and(|word| among(word, &OPENERS)));
    if ends_open(before)
        && !is_stranded
        && !(has_label(next) && first.starts_with(char::is_uppercase))
        && !(words < 7 && is_short_answer(next) && first.starts_with(char::is_uppercase))
    {
        return true;
    }
    if is_stranded {
        return false;
    }
    let has_dash_label = |line: &str| {
        line.split_whitespace()
            .take(4)
            .skip(1)
            .any(|word| matches!(word, "-" | "–" | "—" | "=" | ">") || arrow(word).is_some())
    };
    if has_dash_label(before) && has_dash_label(next) {
        return false;
    }
    let lower = first.starts_with(char::is_lowercase);
    if has_label(next) && !(lower && room.full && !has_label(before)) {
        return false;
    }
    if is_legal_form(first)
        && (first.len() > 2
            || first == next
            || first.chars().all(char::is_uppercase) && last.starts_with(char::is_uppercase) && room.full)
        && !first.starts_with('(')
        || first == "&"
    {
        return !before.ends_with([':', '?']);
    }
    if is_legal_form(last)
        && first.starts_with('(')
        && among(first, &["formerly", "previously", "trading", "t/a"])
    {
        return true;
    }
    // "… shares in 7" and then "Herons Ltd".
    let before_last = before.split_whitespace().nth_back(1).unwrap_or_default();
    if room.full
        && words > 6
        && last.len() <= 3
        && last.bytes().all(|byte| byte.is_ascii_digit())
        && among(before_last, &OPEN_ENDS)
    {
        return true;
    }
    if before.ends_with(',') {
        return words > 4;
    }
    if before.ends_with([':', '?', '!']) || (is_short_answer(next) && !(room.full && words > 8 && lower)) {
        return false;
    }
    let ends_name = is_legal_form(last);
    if before.ends_with('.') {
        return lower && (ends_name || among(last, &["e.g", "i.e", "approx", "co", "etc"]))
            || among(last, &["st", "mr", "mrs", "dr", "approx", "rs", "e.g"]);
    }
    let is_sentence = (before.split_whitespace().any(|word| among(word, &OPENERS)) && words >= 5)
        || (words >= 10
            && (before.contains('\n') || before.split_whitespace().skip(1).any(|word| word.ends_with('.'))));
    let is_title = marker(before).is_some() && words < 9 && !is_sentence;
    if among(first, &OPENERS) || ["The", "There", "This", "It"].contains(&first) {
        return lower && room.full && words > 8;
    }
    if lower {
        let joins = among(first, &OPEN_ENDS)
            && !among(first, &["a", "an", "the", "i", "any", "not", "also", "as"])
            || among(first, &["valued", "held"]);
        // Someone who types all in lower case starts each new line that way.
        let uses_capitals =
            before.starts_with(|c: char| !c.is_lowercase()) && before.contains(char::is_uppercase);
        return (joins && words > 2)
            || (room.full && words > 5)
            || (!is_title && (is_sentence || room.hanging || words > 7) && uses_capitals);
    }
    if first.starts_with(['(', '£', '$', '€']) {
        return !is_title && (is_sentence || room.hanging || room.full) && words > 3;
    }
    let in_capitals = !before.contains(char::is_lowercase);
    let is_complete =
        ends_name || last.ends_with([')', '%', '"', '”']) || last.ends_with(|c: char| c.is_ascii_digit());
    let next_ends_sentence = next.ends_with('.') || next.contains(". ");
    let finishes_name = next
        .split_whitespace()
        .take_while(|word| !word.starts_with(char::is_lowercase) || is_legal_form(word))
        .any(is_legal_form);
    match () {
        () if is_complete => false,
        () if (is_sentence || (room.full && !is_title && words > 4)) && finishes_name && !in_capitals => true,
        () if in_capitals => {
            room.full
                && !is_title
                && !next.contains(char::is_lowercase)
                && (is_sentence || next_ends_sentence)
        }
        () if !next.contains(char::is_lowercase) && !next_ends_sentence => false,
        () => {
            (is_sentence && (room.full || room.hanging || next_ends_sentence))
                || (!is_title && words > 4 && (room.hanging || (room.full && next_ends_sentence)))
        }
    }
}

/// Whether `next` carries on `before` in one cell of a typed table: `Some` where the words settle it.
pub(super) fn continues_cell(before: &str, next: &str) -> Option<bool> {
    let first = first_word(next);
    if (ends_open(before) && !among(last_word(before), &["by", "to", "from", "as"]))
        || before.ends_with([',', '/', '-', '–']) && before.len() > 1
        || first.starts_with(['(', '&'])
        || is_legal_form(first)
    {
        return Some(true);
    }
    if is_short_answer(next) || marker(next).is_some() || ticks::starts(next) || first == "-" {
        return Some(false);
    }
    if first.starts_with(char::is_lowercase) && !before.starts_with(char::is_lowercase) {
        return Some(true);
    }
    let is_figure = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit()) && text.chars().filter(|c| c.is_alphabetic()).count() < 4
    };
    let is_complete = is_legal_form(last_word(before))
        || is_short_answer(before)
        || (is_figure(before) && is_figure(next))
        || (before.contains(' ')
            && is_figure(last_word(before))
            && last_word(before).contains(['£', '$', '€', '%']));
    (is_complete && !first.starts_with(char::is_lowercase)).then_some(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_wrapped_sentences_and_keeps_listed_lines_apart() {
        for (before, next, joined) in [
            ("I am a director of Tarn Learning", "Resources Limited.", true),
            ("Trustee of the", "Orrin Trust", true),
            ("Shares in Tarn Water", "plc, £500", true),
            ("Director of Tarn Ltd", "Trustee of Orrin Trust", false),
            ("2. Directorships held", "none", false),
            ("Dear Ada,", "thanks for the form", false),
            ("Name: Ada Quill", "Post: Clerk", false),
        ] {
            assert_eq!(continues(before, next, Room::default()), joined, "{before} / {next}");
        }
    }
}
