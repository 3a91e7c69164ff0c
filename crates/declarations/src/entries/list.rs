//! A document's entries in order, and whose they are.

use affiant_layout::{Phrase, PhraseExt};

use super::entry::Entry;
use super::line::EntryLine;

/// A form's letterhead and title are among this many of its first lines.
pub(super) const TITLE_LINES: usize = 3;

/// A document's entries, each with the declarant whose row it came from, if any.
#[derive(Default)]
pub(crate) struct Entries<'a> {
    pub(super) list: Vec<(Option<usize>, Entry<'a>)>,
    /// What tells each declarant's part from the others.
    pub(super) parts: Vec<String>,
    pub(super) owner: Option<usize>,
    /// Whether the first lines are a table's header, and so no title.
    pub(super) starts_with_table: bool,
    /// Whether they are what somebody else wrote down, put into the first person.
    pub(crate) is_reported: bool,
    /// Every paragraph and cell, whatever became of it.
    pub(crate) printed: Vec<Phrase<'a>>,
}

impl<'a> Entries<'a> {
    pub(super) fn push(&mut self, entry: Entry<'a>) {
        self.list.push((self.owner, entry));
    }

    pub(super) fn push_lines(&mut self, lines: impl IntoIterator<Item = EntryLine<'a>>) {
        lines.into_iter().for_each(|line| self.push(Entry::Line(line)));
    }

    /// Whether the words are the form's first lines again, as at the top of a typed page.
    pub(super) fn repeats_title(&self, words: Phrase<'a>) -> bool {
        let is_title = |line: &Phrase<'a>| line.len() == words.len() && line.same_words(words);
        !self.starts_with_table
            && self.printed.len() > TITLE_LINES
            && words.size() >= 3
            && self.printed[..TITLE_LINES]
                .iter()
                .take_while(|line| {
                    !line.has(":") && !line[..line.len().min(1)].iter().any(|word| word.is_number())
                })
                .any(is_title)
    }

    /// The entries of each declarant, with those that belong to all of them.
    pub(crate) fn by_declarant(self) -> impl Iterator<Item = (Option<String>, Vec<Entry<'a>>)> {
        let several = self.parts.len() > 1;
        let (mut shared, mut own) = (Vec::new(), vec![Vec::new(); self.parts.len().max(1)]);
        for (at, (owner, entry)) in self.list.into_iter().enumerate() {
            match owner {
                None if several => shared.push((at, entry)),
                _ => own[owner.unwrap_or(0)].push((at, entry)),
            }
        }
        let mut parts = self.parts.into_iter().filter(move |_| several);
        own.into_iter().map(move |mut entries| {
            if !shared.is_empty() {
                entries.extend(shared.iter().cloned());
                entries.sort_by_key(|entry| entry.0);
            }
            (parts.next(), entries.into_iter().map(|entry| entry.1).collect())
        })
    }
}
