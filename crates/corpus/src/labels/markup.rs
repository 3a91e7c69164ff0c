//! Takes off the HTML that would hide a value from a search.

use unicode_normalization::UnicodeNormalization;

/// Tags that can fall inside a name or a figure.
const INLINE: [&str; 9] = ["a", "b", "em", "font", "i", "mark", "span", "strong", "u"];

pub(super) fn plain(text: &str) -> String {
    let is_html = text.contains("</");
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let markup = match letter {
            '<' => tag(rest, is_html),
            '&' => reference(rest),
            _ => None,
        };
        match markup {
            Some((meaning, after)) => {
                plain += &meaning;
                rest = after;
            }
            None => {
                plain.push(letter);
                rest = &rest[letter.len_utf8()..];
            }
        }
    }
    // This also makes plain spaces of no-break and thin ones.
    plain.nfkc().collect()
}

/// What stands for the tag at the start of `text`, and the text after it.
fn tag(text: &str, is_html: bool) -> Option<(String, &str)> {
    let end = 1 + text[1..].find(['<', '>'])?;
    let after = text[end..].strip_prefix('>')?;
    let inside = text[1..end].trim_matches('/');
    let name = inside.split_whitespace().next()?.to_ascii_lowercase();
    let is_tag = inside.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric())
        && (is_html || name == "br");
    // A filled-in control keeps its answer in an attribute.
    if !is_tag || name == "input" {
        return None;
    }
    Some((if INLINE.contains(&name.as_str()) { "" } else { "\n" }.to_owned(), after))
}

/// What the character reference at the start of `text` means, and the text after it.
fn reference(text: &str) -> Option<(String, &str)> {
    let end = text.bytes().take(10).position(|byte| byte == b';')?;
    let name = &text[1..end];
    let meaning = if let Some(number) = name.strip_prefix('#') {
        let code = number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
        char::from_u32(code.ok()?)?.to_string()
    } else {
        named(name).map(str::to_owned).or_else(|| accented(name))?
    };
    Some((meaning, &text[end + 1..]))
}

fn named(name: &str) -> Option<&'static str> {
    Some(match name {
        "amp" => "&",
        "nbsp" | "thinsp" | "ensp" | "emsp" => " ",
        "apos" | "lsquo" | "rsquo" => "'",
        "quot" | "ldquo" | "rdquo" => "\"",
        "ndash" | "mdash" => "-",
        "shy" => "",
        "lt" => "<",
        "gt" => ">",
        "pound" => "£",
        "euro" => "€",
        "yen" => "¥",
        "szlig" => "ß",
        "aelig" | "AElig" => "æ",
        "oslash" | "Oslash" => "ø",
        _ => return None,
    })
}

fn accented(name: &str) -> Option<String> {
    let (letter, accent) = name.split_at_checked(1)?;
    let mark = match accent {
        "grave" => '\u{300}',
        "acute" => '\u{301}',
        "circ" => '\u{302}',
        "tilde" => '\u{303}',
        "macr" => '\u{304}',
        "uml" => '\u{308}',
        "ring" => '\u{30a}',
        "caron" => '\u{30c}',
        "cedil" => '\u{327}',
        _ => return None,
    };
    Some(format!("{letter}{mark}"))
}
