//! BERT's WordPiece tokenizer. It never cuts a text short.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::error::Error;
use crate::hub::files::Files;
use crate::hub::names::{TOKENIZER_CONFIG, VOCABULARY};

/// A word of more characters than this is one unknown token.
const LONGEST_WORD: usize = 100;

/// The byte ranges of a text's words: runs of letters and digits, and each other visible character alone.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for (at, c) in text.char_indices() {
        let is_ideograph =
            matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FA1F}');
        let is_letter = c.is_alphanumeric() && !is_ideograph;
        let joins = is_open && (is_letter || is_combining_mark(c) || is_invisible(c));
        match words.last_mut() {
            Some(word) if joins => word.end = at + c.len_utf8(),
            _ if c.is_whitespace() || c.is_control() || is_invisible(c) => {}
            _ => words.push(at..at + c.len_utf8()),
        }
        is_open = joins || is_letter;
    }
    words
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

#[derive(Deserialize)]
struct Config {
    do_lower_case: Option<bool>,
}

/// Cuts words into the pieces that a model knows.
pub struct Tokenizer {
    ids: FxHashMap<String, u32>,
    size: usize,
    is_caseless: bool,
    unknown: u32,
    frame: [u32; 2],
}

impl Tokenizer {
    /// Reads a model's vocabulary.
    pub fn load(files: &Files) -> Result<Self, Error> {
        let config: Config = files.json(TOKENIZER_CONFIG)?;
        let vocabulary = String::from_utf8_lossy(&files.read(VOCABULARY)?).into_owned();
        let ids: FxHashMap<_, _> = vocabulary.lines().map(str::to_owned).zip(0..).collect();
        let special =
            |name: &str| ids.get(name).copied().ok_or_else(|| Error(format!("{VOCABULARY} lacks {name}")));
        Ok(Self {
            size: vocabulary.lines().count(),
            is_caseless: config.do_lower_case.unwrap_or(true),
            unknown: special("[UNK]")?,
            frame: [special("[CLS]")?, special("[SEP]")?],
            ids,
        })
    }

    /// How many different tokens it can give.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether the model sees all text in lower case.
    pub fn is_caseless(&self) -> bool {
        self.is_caseless
    }

    /// The tokens that open and close a sequence.
    pub fn frame(&self) -> [u32; 2] {
        self.frame
    }

    /// The token for a word that is known whole and in this case. Commoner words have lower numbers.
    pub fn id(&self, word: &str) -> Option<u32> {
        self.ids.get(word).copied()
    }

    /// The tokens of one of a text's [`words`]. There is at least one.
    pub fn pieces(&self, word: &str) -> Vec<u32> {
        let visible = word.chars().filter(|&c| !is_invisible(c));
        let word: String = if self.is_caseless {
            visible.flat_map(char::to_lowercase).nfd().filter(|&c| !is_combining_mark(c)).collect()
        } else {
            visible.nfc().collect()
        };
        if !(1..=LONGEST_WORD).contains(&word.chars().count()) {
            return vec![self.unknown];
        }
        let (mut pieces, mut rest) = (Vec::new(), word.as_str());
        while !rest.is_empty() {
            let mut piece = format!("{}{rest}", if pieces.is_empty() { "" } else { "##" });
            let lead = piece.len() - rest.len();
            while piece.len() > lead && !self.ids.contains_key(&piece) {
                piece.pop();
            }
            let Some(id) = self.id(&piece).filter(|_| piece.len() > lead) else { return vec![self.unknown] };
            pieces.push(id);
            rest = &rest[piece.len() - lead..];
        }
        pieces
    }
}
