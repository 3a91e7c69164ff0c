//! Keys for comparing the names of companies and other bodies.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LEGAL_FORMS: [&str; 27] = [
    "ab",
    "ag",
    "as",
    "bv",
    "co",
    "company",
    "corp",
    "corporation",
    "gmbh",
    "inc",
    "incorporated",
    "kft",
    "kk",
    "limited",
    "llc",
    "llp",
    "lp",
    "ltd",
    "nv",
    "oyj",
    "plc",
    "pte",
    "pty",
    "sa",
    "sarl",
    "sas",
    "spa",
];
const GROUP_WORDS: [&str; 5] = ["group", "holding", "holdings", "international", "worldwide"];
/// Forms that only `match_key` drops. `entity_norm` is fixed by the public contract.
const LOCAL_FORMS: [&str; 24] = [
    "pl",
    "dac",
    "clg",
    "cic",
    "cio",
    "ulc",
    "teo",
    "teoranta",
    "pvt",
    "private",
    "proprietary",
    "pllc",
    "srl",
    "sl",
    "oy",
    "asa",
    "aps",
    "se",
    "kg",
    "ug",
    "bhd",
    "sdn",
    "ltee",
    "and",
];
/// Forms that are written before a name as well as after it. Two letters there could be a person's initials.
#[rustfmt::skip]
const OPENING_FORMS: [&str; 31] = [
    "limited liability company", "public joint stock company", "open joint stock company",
    "closed joint stock company", "joint stock company", "aktiebolaget", "llc", "llp", "ltd", "plc", "gmbh", "jsc",
    "pjsc", "ojsc", "cjsc", "ooo", "oao", "zao", "pao", "uab", "sia", "too", "tov", "sarl", "sas", "sasu", "eurl",
    "sprl", "bvba", "srl", "oy",
];
const TRADING_AS: [&str; 6] = [" trading as ", " t/a ", " t/as ", " d/b/a ", " dba ", " doing business as "];

fn is_legal_form(word: &str) -> bool {
    LEGAL_FORMS.contains(&word)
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

fn drop_last(words: &mut Vec<&str>, is_dropped: impl Fn(&str) -> bool) {
    while words.len() > 1 && words.last().is_some_and(|word| is_dropped(word)) {
        words.pop();
    }
}

/// Drops a form of `OPENING_FORMS` from either end of a name.
fn drop_opening_form(name: &str, words: &mut Vec<&str>) {
    for form in OPENING_FORMS {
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
    drop_last(&mut words, |word| GROUP_WORDS.contains(&word));
    words.join(" ")
}

/// A looser key for searches. It folds spellings of one name, and claims nothing about two names being one
/// company.
pub fn match_key(name: &str) -> String {
    let mut plain = fold_spaces(&plain(name)).replace(['\'', '’', '‘', '«', '»', '„'], "");
    if let Some(at) = plain
        .match_indices(' ')
        .map(|(at, _)| at)
        .find(|&at| TRADING_AS.iter().any(|clause| plain[at..].starts_with(clause)))
    {
        plain.truncate(at);
    }
    for (letter, ascii) in [('ø', "o"), ('æ', "ae"), ('œ', "oe"), ('ß', "ss"), ('ł', "l"), ('+', " and ")]
    {
        if plain.contains(letter) {
            plain = plain.replace(letter, ascii);
        }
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
    drop_last(&mut words, |word| is_legal_form(word) || LOCAL_FORMS.contains(&word));
    drop_last(&mut words, |word| GROUP_WORDS.contains(&word));
    words.join(" ")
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
    fn initials_and_first_names_are_no_legal_forms() {
        assert_eq!(["A.B. Quill", "Sia Quill", "LLC"].map(match_key), ["ab quill", "sia quill", "llc"]);
    }
}
