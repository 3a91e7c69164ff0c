//! Looks for a name in a form, whatever its case, punctuation and wrapping.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

/// How many lines down a name may resume, which leaves room for a page's footer and header.
const REACH: usize = 3;

struct Word {
    text: String,
    /// Counting only lines that have words.
    line: usize,
    starts_cell: bool,
}

pub(super) struct Page(Vec<Word>);

impl Page {
    pub(super) fn new(text: &str) -> Self {
        let mut page = Vec::new();
        let lines = text.split(['\n', '\r']).filter(|line| words(line).next().is_some());
        for (line, text) in lines.enumerate() {
            for cell in text.split(['|', '\t', '│', '║']).flat_map(|cell| cell.split("  ")) {
                page.extend(words(cell).zip(0..).map(|(text, at)| Word { text, line, starts_cell: at == 0 }));
            }
        }
        Self(page)
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        // Letters are compared without their spaces, since a wrap may split a word.
        let letters: String = words(&name.nfkc().collect::<String>()).collect();
        let mut pending: Vec<_> = (0..self.0.len()).map(|at| (at, letters.as_str())).collect();
        let mut tried = HashSet::new();
        while let Some((at, wanted)) = pending.pop() {
            match wanted.strip_prefix(self.0[at].text.as_str()) {
                Some("") => return true,
                Some(rest) if tried.insert((at, rest.len())) => {
                    pending.extend(self.successors(at).map(|next| (next, rest)));
                }
                _ => {}
            }
        }
        false
    }

    /// A person may also be printed surname first, or with each name in its own field.
    pub(super) fn has_person(&self, name: &str) -> bool {
        let parts: Vec<_> = words(&name.nfkc().collect::<String>()).collect();
        let has_all = |near: &[Word]| parts.iter().all(|part| near.iter().any(|word| word.text == *part));
        let span = (parts.len() + 3).min(self.0.len()).max(1);
        self.has_name(name) || (!parts.is_empty() && self.0.windows(span).any(has_all))
    }

    /// The next word and, at the end of a cell, the first word of each cell just below.
    fn successors(&self, at: usize) -> impl Iterator<Item = usize> {
        let line = self.0[at].line;
        let ends_cell = self.0.get(at + 1).is_some_and(|next| next.starts_cell);
        (at + 1..self.0.len())
            .take_while(move |&next| next == at + 1 || (ends_cell && self.0[next].line <= line + REACH))
            .filter(move |&next| next == at + 1 || (self.0[next].starts_cell && self.0[next].line > line))
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && letter != '&');
    pieces.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
