//! Issues tokens, and turns them back.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kind::Kind;

fn with_kinds(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("KIND", &Kind::ALL.map(Kind::as_str).join("|")))
        .expect("the pattern is valid")
}

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| with_kinds(r"(?i-u)\[((?:KIND)_\d+[a-z]*)\]|\b((?:KIND)_\d+[a-z]*)\b"));
static LOOKALIKE: LazyLock<Regex> = LazyLock::new(|| with_kinds(r"(?i-u)((?:KIND)_)(\d{1,12})"));

/// The tokens of one pack.
#[derive(Default)]
pub(crate) struct Tokens {
    /// Stems such as `person_1` that the documents hold themselves.
    reserved: FxHashSet<String>,
    last_number: FxHashMap<Kind, usize>,
    /// The stem and the spellings of each person or value.
    things: FxHashMap<(Kind, String), (String, Vec<String>)>,
    /// By token, in lower case and without brackets.
    originals: FxHashMap<String, String>,
}

impl Tokens {
    /// Rules out the tokens that a text already holds, so that turning back leaves those alone.
    pub(crate) fn reserve(&mut self, text: &str) {
        for found in LOOKALIKE.captures_iter(text) {
            // An excerpt may end after any of the digits.
            let stems = (1..=found[2].len()).map(|end| found[1].to_ascii_lowercase() + &found[2][..end]);
            self.reserved.extend(stems);
        }
    }

    /// The token for one spelling of the thing that `identity` stands for.
    pub(crate) fn issue(&mut self, kind: Kind, identity: &str, spelling: &str) -> String {
        let (stem, spellings) = self.things.entry((kind, identity.to_owned())).or_insert_with(|| {
            let number = self.last_number.entry(kind).or_default();
            loop {
                *number += 1;
                let stem = format!("{}_{number}", kind.as_str());
                if !self.reserved.contains(&stem) {
                    return (stem, Vec::new());
                }
            }
        });
        let index = spellings.iter().position(|known| known == spelling).unwrap_or(spellings.len());
        let suffix = suffix(index);
        if index == spellings.len() {
            spellings.push(spelling.to_owned());
            self.originals.insert(format!("{stem}{suffix}"), spelling.to_owned());
        }
        format!("[{}{suffix}]", stem.to_ascii_uppercase())
    }

    pub(crate) fn turn_back(&self, text: &str) -> String {
        let original = |found: &Captures| {
            let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
            self.originals.get(&name.to_ascii_lowercase()).map_or(&found[0], String::as_str).to_owned()
        };
        TOKEN.replace_all(text, original).into_owned()
    }
}

/// Nothing for the first spelling, then `b` to `z`, `ba`, `bb` and so on.
fn suffix(index: usize) -> String {
    if index == 0 {
        String::new()
    } else {
        format!("{}{}", suffix(index / 26), char::from(b'a' + (index % 26) as u8))
    }
}
