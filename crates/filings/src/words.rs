//! Words in the form in which questions, row labels and the catalogue are compared.

/// Small words that a label may have or lack, as in "cash from operations" and "cash provided by operations".
const JOINERS: [&str; 14] =
    ["a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "its", "our"];

/// The "A" of "Customer A", which is no joiner.
pub(crate) const LETTER_A: &str = "a.";

pub(crate) fn is_joiner(word: &str) -> bool {
    JOINERS.contains(&word)
}

/// A word in lower case and the singular, without accents or a footnote's number.
pub(crate) fn stem(word: &str) -> String {
    let word = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word);
    let bare = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let word = if bare.len() > 3 && bare.ends_with(char::is_alphabetic) && word.len() - bare.len() == 1 {
        bare
    } else {
        word
    };
    let mut word = word.split('&').map(affiant_grounding::fold).collect::<Vec<_>>().join("&");
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.ends_with("xes") || word.ends_with("sses") {
        word.truncate(word.len() - 2);
    } else if word.len() > 3 && word.ends_with('s') && !["ss", "us", "is"].iter().any(|it| word.ends_with(it))
    {
        word.pop();
    }
    word
}

/// The length of the word that a text starts with. "R&D", "U.S.", "non-cash" and "1,200.5" are one word each.
pub(crate) fn length(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_between = |test: fn(char) -> bool| before.ends_with(test) && after.starts_with(test);
        let is_inside = match c {
            '&' | '\'' | '’' => is_between(char::is_alphanumeric),
            ',' => is_between(char::is_numeric) && after.bytes().take_while(u8::is_ascii_digit).count() == 3,
            '.' => is_between(char::is_numeric) || at == 1 && is_between(char::is_alphabetic),
            '-' => before.eq_ignore_ascii_case("non"),
            _ => c.is_alphanumeric(),
        };
        if !is_inside {
            break;
        }
        end = at + c.len_utf8();
    }
    end
}

/// What a word is compared as, which for an abbreviation may be two words.
pub(crate) fn stems(word: &str) -> Vec<String> {
    match word {
        "US" | "U.S" | "USA" => vec!["united".to_owned(), "state".to_owned()],

        _ => vec![stem(word)],
    }
}

/// The stems of a text's words, joiners included.
pub(crate) fn all(text: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_alphanumeric() || c == '%') {
        let end = start + length(&rest[start..]).max(1);
        words.extend(stems(if &rest[start..end] == "%" { "percent" } else { &rest[start..end] }));
        if let [_, .., last] = &mut words[..]
            && &rest[start..end] == "A"
            && !rest[..start].contains('.')
        {
            *last = LETTER_A.to_owned();
        }
        rest = &rest[end..];
    }
    words
}

/// The stems of a text's words, without joiners.
pub(crate) fn content(text: &str) -> Vec<String> {
    let mut words = all(text);
    words.retain(|word| !is_joiner(word));
    words
}

/// A label's words without what it has in brackets, such as "(loss)" or "(Note 6)".
pub(crate) fn label(text: &str) -> Vec<String> {
    let mut depth = 0;
    let keep = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth > 0 || c == ')' { ' ' } else { c }
    };
    content(&text.chars().map(keep).collect::<String>())
}

pub(crate) fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| word.len() == 4 && (1980..2080).contains(year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_label_agree() {
        assert_eq!(label("Non-current Liabilities (Note 4)"), ["noncurrent", "liability"]);
        assert_eq!(
            label("U.S. income taxes per Share1"),
            ["united", "state", "income", "tax", "per", "share"]
        );
        assert_eq!(content("R&D of Décor, 1,200.5"), ["r&d", "decor", "12005"]);
    }
}
