//! Keys for comparing the names of companies and other bodies.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The lists of `vocabulary/bodies.toml`, which says what each is.
#[derive(Deserialize)]
struct Bodies {
    legal_forms: Vec<String>,
    group_words: Vec<String>,
    local_forms: Vec<String>,
    opening_forms: Vec<String>,
    trading_as: Vec<String>,
    closing_forms: Vec<String>,
    abbreviations: BTreeMap<String, String>,
    rarer_forms: Vec<String>,
    everyday_forms: Vec<String>,
}

static BODIES: LazyLock<Bodies> =
    LazyLock::new(|| toml::from_str(include_str!("../vocabulary/bodies.toml")).expect("the file is valid"));

fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|it| it == word)
}

/// Whether a word, in any letter case, can only be the legal form at the end of a name.
pub fn is_closing_form(word: &str) -> bool {
    BODIES.closing_forms.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Every legal form that marks a name as a body's, in lower case.
pub fn legal_forms() -> impl Iterator<Item = &'static str> {
    let all = [&BODIES.legal_forms, &BODIES.local_forms, &BODIES.closing_forms, &BODIES.rarer_forms];
    all.into_iter().flatten().map(String::as_str).filter(|it| !has(&BODIES.everyday_forms, it))
}

/// Whether a word in lower case is one that [`entity_norm`] drops from the end of a name.
pub fn is_dropped_ending(word: &str) -> bool {
    is_legal_form(word) || has(&BODIES.group_words, word)
}

fn is_legal_form(word: &str) -> bool {
    has(&BODIES.legal_forms, word)
}

/// The name with each run of white space, line wraps included, as one space.
pub fn fold_spaces(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Lower case, no accents, `&` spelled out, and brackets gone with their contents.
fn plain(name: &str) -> String {
    let lower = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
    };
    let (mut kept, mut openings) = (String::with_capacity(lower.len()), Vec::new());
    for c in lower.chars() {
        match c {
            '&' => kept.push_str(" and "),
            '(' | '[' => {
                openings.push(kept.len());
                kept.push(' ');
            }
            ')' | ']' => {
                kept.truncate(openings.pop().unwrap_or(kept.len()));
                kept.push(' ');
            }
            _ => kept.push(c),
        }
    }
    kept
}

fn words(text: &str) -> Vec<&str> {
    let breaks = |c: char| c.is_whitespace() || ".,'\"-/‘’“”".contains(c);
    text.split(breaks).filter(|word| !word.is_empty()).collect()
}

/// The words of a name in plain letters, without apostrophes or what is in brackets.
pub fn plain_words(name: &str) -> Vec<String> {
    words(&spelled_out(&plain(name))).into_iter().map(str::to_owned).collect()
}

/// Without apostrophes, and with the letters that have no accent to drop written in ASCII.
fn spelled_out(plain: &str) -> String {
    let mut plain = plain.replace(['\'', '’', '‘', '«', '»', '„'], "");
    for (letter, ascii) in [('ø', "o"), ('æ', "ae"), ('œ', "oe"), ('ß', "ss"), ('ł', "l"), ('+', " and ")]
    {
        if plain.contains(letter) {
            plain = plain.replace(letter, ascii);
        }
    }
    plain
}

fn drop_last(words: &mut Vec<&str>, is_dropped: impl Fn(&str) -> bool) {
    while words.len() > 1 && words.last().is_some_and(|word| is_dropped(word)) {
        words.pop();
    }
}

/// Drops a form of `BODIES.opening_forms` from either end of a name.
fn drop_opening_form(name: &str, words: &mut Vec<&str>) {
    for form in BODIES.opening_forms.iter().map(String::as_str) {
        if !matches!(words[..], [first, .., last] if form.starts_with(first) || form.ends_with(last)) {
            continue;
        }
        let length = form.split(' ').count();
        let Some(rest) = words.len().checked_sub(length).filter(|&it| it > 0) else { continue };
        let [opens, closes] =
            [&words[..length], &words[rest..]].map(|it| form.split(' ').eq(it.iter().copied()));
        // "Sia" and "Zao" are people's names.
        let is_form = || {
            !["sia", "too", "tov", "zao", "pao", "sas"].contains(&form)
                || name.replace('.', "").contains(&form.to_uppercase())
        };
        if (opens || closes) && is_form() {
            words.drain(if opens { 0..length } else { rest..words.len() });
        }
    }
}

/// The `entity_norm` of the public contract.
pub fn entity_norm(name: &str) -> String {
    let plain = plain(name);
    let mut words = words(&plain);
    drop_last(&mut words, is_legal_form);
    drop_last(&mut words, |word| has(&BODIES.group_words, word));
    words.join(" ")
}

/// A looser key for searches. It folds spellings of one name, and claims nothing about two names being one
/// company.
pub fn match_key(name: &str) -> String {
    let mut plain = spelled_out(&fold_spaces(&plain(name)));
    if let Some(at) = plain
        .match_indices(' ')
        .map(|(at, _)| at)
        .find(|&at| BODIES.trading_as.iter().any(|clause| plain[at..].starts_with(clause)))
    {
        plain.truncate(at);
    }
    // "S.A.", "L.L.C.", "S.à r.l." and "P/L" lose their marks, and so do initials: "J.P." and "JP" are one.
    let mut joined: Vec<String> = Vec::new();
    let mut after_letter = false;
    for word in words(&plain) {
        let is_letter = word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic();
        match joined.last_mut() {
            Some(last) if is_letter && after_letter => last.push_str(word),
            _ => joined.push(word.to_owned()),
        }
        after_letter = is_letter;
    }
    let mut words: Vec<&str> = joined.iter().map(String::as_str).collect();
    if words.len() > 1 && words[0] == "the" {
        words.remove(0);
    }
    drop_opening_form(name, &mut words);
    drop_last(&mut words, |word| is_legal_form(word) || has(&BODIES.local_forms, word));
    drop_last(&mut words, |word| has(&BODIES.group_words, word));
    words.join(" ")
}

/// Some words as a search compares them: plain, with common abbreviations written out.
pub fn search_words(text: &str) -> String {
    written_out(&plain_words(&text.replace(|c: char| "()[];:!?*_|".contains(c), " ")).join(" "))
}

/// A [`match_key`] with common abbreviations written out, so that "NHS FT" finds "NHS Foundation Trust".
pub fn written_out(key: &str) -> String {
    let word = |(at, word): (usize, &'_ str)| {
        // Two letters that open a name are as likely to be initials.
        let full = BODIES.abbreviations.get(word).filter(|_| at > 0 || word.len() > 2 || word == "st");
        full.cloned().unwrap_or_else(|| word.to_owned())
    };
    key.split(' ').enumerate().map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entity_norm_follows_the_contract() {
        for (name, want) in [
            ("Orrin & Vale Holdings Ltd (formerly Tesk plc)", "orrin and vale"),
            ("Lusk Capital Partners LLP", "lusk capital partners"),
            ("Établissements D'Orval, Inc.", "etablissements d orval"),
            ("Tarn Ltd Group", "tarn ltd"),
            ("Holdings Ltd", "holdings"),
            ("Verrin S.A.", "verrin s a"),
            ("Pell & Co", "pell and"),
        ] {
            assert_eq!(entity_norm(name), want);
        }
    }

    #[test]
    fn match_key_folds_spellings_of_one_name() {
        for name in [
            "The O'Verrin Group",
            "O’Verrin S.A.",
            "OVerrin, L.L.C.",
            "O'Verrin P/L",
            "O'Verrin DAC",
            "O'Verrin & Co",
            "O'Verrin Ltd t/a Quick Keys",
            "O'Verrin GmbH & Co. KG",
            "LLC O'Verrin",
            "OOO «O'Verrin»",
            "S.A.R.L. O'Verrin",
            "Joint Stock Company \"O'Verrin\"",
            "O'Verrin PJSC",
            "SIA O'Verrin",
            "Oy O'Verrin Ab",
        ] {
            assert_eq!(match_key(name), "overrin", "{name}");
        }
    }

    #[test]
    fn abbreviations_are_written_out() {
        assert_eq!(
            written_out(&match_key("St Wendle Hosp NHS F.T.")),
            "saint wendle hospital nhs foundation trust"
        );
        assert_eq!(search_words("FT Holdings (a Univ. spin-out)"), "ft holdings a university spin out");
    }

    #[test]
    fn initials_and_first_names_are_no_legal_forms() {
        assert_eq!(["A.B. Quill", "Sia Quill", "LLC"].map(match_key), ["ab quill", "sia quill", "llc"]);
    }
}
