//! The printed number or letter that opens a heading or a list item.

use std::collections::HashMap;
use std::sync::LazyLock;

use affiant_core::language::Language;

/// The way a marker counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Numbering {
    /// 1, 2, 3, and also 4a.
    Arabic,
    /// 2.1, 2.2.
    Dotted,
    /// A, B, C.
    Upper,
    /// a, b, c.
    Lower,
    /// II, III, IV, and also IIIA. A lone I, V or X counts as a letter.
    UpperRoman,
    /// ii, iii, iv. A lone i, v or x counts as a letter.
    LowerRoman,
}

/// A marker such as "1.", "(ii)", "Q3", "Part IV:" or "Schedule A -".
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// Its length in bytes, with the punctuation and space after it.
    pub length: usize,
    /// Its number in lower case, letters and digits only.
    pub number: String,
    /// How it counts.
    pub numbering: Numbering,
    /// The word before the number, such as "part", or "".
    pub word: &'static str,
    /// The bracket or stop after the number, or a space.
    pub closer: char,
}

const WORDS: [&str; 22] = [
    "pt",
    "sect",
    "cat",
    "article",
    "clause",
    "paragraph",
    "point",
    "section",
    "part",
    "schedule",
    "question",
    "item",
    "category",
    "box",
    "block",
    "step",
    "table",
    "annex",
    "heading",
    "sec.",
    "q",
    "§",
];
const ORDINALS: [&str; 6] = ["FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH", "SIXTH"];
const SPELLED: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

fn is_roman(number: &str) -> bool {
    let units = number.trim_start_matches('x');
    !number.is_empty()
        && number.len() - units.len() <= 3
        && ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"].contains(&units)
}

fn numbering(printed: &str) -> Option<Numbering> {
    let is_upper = printed.starts_with(|c: char| c.is_ascii_uppercase());
    let lower = printed.to_ascii_lowercase();
    let digits = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    let stem = lower.strip_suffix(|c: char| ('a'..='h').contains(&c)).unwrap_or(&lower).trim_end_matches('-');
    match lower.as_bytes() {
        [b'0'..=b'9', ..] if digits(stem) => Some(Numbering::Arabic),
        [b'0'..=b'9', ..] => lower.split('.').all(digits).then_some(Numbering::Dotted),
        [_] => Some(if is_upper { Numbering::Upper } else { Numbering::Lower }),
        [_, rest @ ..]
            if digits(std::str::from_utf8(rest).ok()?.trim_start_matches(['.', '-'])) && is_upper =>
        {
            Some(Numbering::Dotted)
        }
        _ if is_roman(&lower) || (is_upper && is_roman(stem)) => {
            Some(if is_upper { Numbering::UpperRoman } else { Numbering::LowerRoman })
        }
        _ => None,
    }
}

/// The English for a word such as "Abschnitt" that opens a line before a number, and that word's length.
fn foreign_word(line: &str) -> Option<(&'static str, usize)> {
    static FOREIGN: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let meanings =
            Language::others().iter().flat_map(|it| &it.words).filter(|it| WORDS.contains(&it.0.as_str()));
        let each = meanings.flat_map(|(english, own)| {
            own.split([',', '(']).map(move |it| (it.trim().to_owned(), english.as_str()))
        });
        each.filter(|it| it.0.len() > 3 && it.1 != "box").collect()
    });
    let (word, rest) = line[..line.floor_char_boundary(24)].split_once([' ', '\u{a0}'])?;
    let number = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let is_number = !number.starts_with(char::is_lowercase)
        && numbering(number).is_some()
        && !rest[number.len()..].starts_with(char::is_alphabetic);
    is_number.then(|| FOREIGN.get(&word.to_lowercase())).flatten().map(|it| (*it, word.len()))
}

/// The marker at the start of a line, if it has one.
pub fn marker(line: &str) -> Option<Marker> {
    let opened = line.strip_prefix(['(', '[']);
    let start = opened.unwrap_or(line);
    if let Some((at, rest)) = ORDINALS
        .iter()
        .enumerate()
        .find_map(|(at, word)| Some((at, line.strip_prefix(word)?.strip_prefix([':', '.'])?)))
    {
        return Some(Marker {
            length: line.len() - rest.trim_start().len(),
            number: (at + 1).to_string(),
            numbering: Numbering::Arabic,
            word: "",
            closer: ':',
        });
    }
    if let Some((word, length)) = foreign_word(start) {
        let english = format!("{word}{}", &start[length..]);
        let own = marker(&english).filter(|it| !it.word.is_empty());
        if let Some(own) = own {
            return Some(Marker { length: line.len() - (english.len() - own.length), ..own });
        }
    }
    // "z. B." and "i. e."
    if matches!(line.as_bytes(), [a, b'.', b' ', b, b'.', ..] if a.is_ascii_lowercase() && b.is_ascii_alphabetic())
    {
        return None;
    }
    // Most lines open with a word too long for a number, and none of those that come before one.
    let letters = start.bytes().take_while(u8::is_ascii_alphabetic).count();
    if letters > 5 && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(&start[..letters])) {
        return None;
    }
    let has_word = |word: &&str| {
        let head = (word.len() == letters || !word.ends_with(|c: char| c.is_ascii_alphabetic()))
            && start.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
        head && start[word.len()..]
            .starts_with(|c: char| c.is_ascii_digit() || c == ' ' || (c == '.' && word.len() <= 4))
    };
    let word = WORDS.into_iter().find(has_word).unwrap_or_default();
    let rest =
        start[word.len()..].trim_start_matches(|c| !word.is_empty() && matches!(c, ' ' | '.' | '\u{a0}'));
    let bytes = rest.as_bytes();
    // "2.1", "A-1" and "III-A" are one number; "J.P." and "Part-time" are none.
    let inner = |at: usize| {
        let letter_ends = bytes[at] == b'-'
            && !word.is_empty()
            && bytes.get(at + 2).is_none_or(|b| !b.is_ascii_alphabetic());
        at > 0
            && matches!(bytes[at], b'.' | b'-')
            && bytes
                .get(at + 1)
                .is_some_and(|next| next.is_ascii_digit() || (letter_ends && next.is_ascii_uppercase()))
    };
    let (printed, mut after) = rest.split_at(
        (0..bytes.len()).find(|&at| !bytes[at].is_ascii_alphanumeric() && !inner(at)).unwrap_or(bytes.len()),
    );
    let spelled = SPELLED.iter().position(|it| !word.is_empty() && it.eq_ignore_ascii_case(printed));
    let numbering = if spelled.is_some() { Numbering::Arabic } else { numbering(printed)? };
    let mut number = spelled
        .map_or_else(|| printed.to_ascii_lowercase().replace(['.', '-'], ""), |at| (at + 1).to_string());
    // "2(a)"
    if let Some((part, tail)) = after.strip_prefix('(').and_then(|it| it.split_once(')'))
        && numbering == Numbering::Arabic
        && (is_roman(part) || (part.len() == 1 && part.as_bytes()[0].is_ascii_lowercase()))
    {
        number.push_str(part);
        after = tail;
    }
    // "1°" and "1.º" are "1.".
    let ordinal = after
        .trim_start_matches('.')
        .strip_prefix(['°', 'º', 'ª'])
        .filter(|_| numbering == Numbering::Arabic);
    let closer =
        ordinal.map(|_| '.').or(after.chars().next().filter(|c| ").]:/".contains(*c))).unwrap_or(' ');
    let tail = ordinal.or(after.strip_prefix([')', '.', ']', ':', '/'])).unwrap_or(after);
    let tail = tail.strip_prefix([')', '.']).unwrap_or(tail);
    let text = tail.trim_start_matches(|c: char| c.is_whitespace() || "-–—:·|".contains(c));
    let gap = &tail[..tail.len() - text.len()];
    let set_off = gap.chars().count() >= 2 || gap.contains('\t');
    let is_marker = match (word, closer, numbering) {
        _ if gap.is_empty() && !text.is_empty() => {
            closer != ' ' && numbering == Numbering::Arabic && text.starts_with(char::is_uppercase)
        }
        ("", _, _) if opened.is_some() => matches!(closer, ')' | ']'),
        ("", ' ', Numbering::Arabic | Numbering::Dotted) => set_off || text.starts_with(char::is_uppercase),
        ("", ' ', _) => set_off && gap.contains(['-', '–', '—', '\t']) || gap.starts_with("  "),
        _ => true,
    };
    is_marker.then(|| Marker { length: line.len() - text.len(), number, numbering, word, closer })
}

#[cfg(test)]
mod tests {
    use super::marker;

    #[test]
    fn reads_numbers_as_the_contract_spells_them() {
        for (line, number) in [
            ("1. Land", "1"),
            ("[2] Land", "2"),
            ("(ii) Land", "ii"),
            ("Part 4a. Land", "4a"),
            ("Q3 Land", "3"),
            ("PART III-A: Land", "iiia"),
            ("Schedule B - Land", "b"),
            ("2(a) Land", "2a"),
            ("3  Land", "3"),
            ("Section Two: Land", "2"),
            ("2.1 Land", "21"),
            ("B2. Land", "b2"),
        ] {
            let found = marker(line).unwrap_or_else(|| panic!("{line}"));
            assert_eq!((found.number.as_str(), &line[found.length..]), (number, "Land"));
        }
    }

    #[test]
    fn ordinary_openings_are_no_markers() {
        for line in [
            "I hold none",
            "A small holding",
            "500 shares",
            "20 shares",
            "J.P. Tarn",
            "Part-time work",
            "3M Tarn",
            "1.5% of it",
            "N/A",
        ] {
            assert_eq!(marker(line), None, "{line}");
        }
    }
}
